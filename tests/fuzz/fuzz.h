// What the fuzz targets share. Each target is a function, so that one test can replay the corpus of them all.
#ifndef TB_FUZZ_FUZZ_H
#define TB_FUZZ_FUZZ_H

#include "answer.h"

// Aborts unless there is an answer or a reason.
void tb_fuzz_ask(const char *analysis, const tb_answer_format *format, const tb_buffer *body);
void tb_fuzz_ask_with(const struct tb_simulators *simulators, const char *analysis, const tb_answer_format *format,
                      const tb_buffer *body);

typedef void tb_fuzz_target(const char *bytes, size_t length);

tb_fuzz_target tb_fuzz_formula;   // the bytes are a formula, tried as a script and as a value
tb_fuzz_target tb_fuzz_request;   // a request, whose "analysis" and "format" say what to do with the rest
tb_fuzz_target tb_fuzz_path;      // a path into each kind of scenario
tb_fuzz_target tb_fuzz_sheet;     // a sheet
tb_fuzz_target tb_fuzz_project;   // a file of an RPG Maker project
tb_fuzz_target tb_fuzz_simulator; // what a simulator writes

#endif
