// From the bytes of a request to the bytes of its answer: all that the HTTP routes and the command have in common.
#ifndef TB_API_ANSWER_H
#define TB_API_ANSWER_H

#include "render/format.h"
#include "sheet/options.h"
#include "tenbin/runtime.h"

typedef struct tb_question {
    const char *analysis;
    const tb_buffer *body;
    const tb_answer_format *format;
    double most_seconds; // work that would plainly take longer is refused; 0 for no limit
    bool *failed_check;  // unless NULL, set to whether the answer says "passed": false

    // Gives a request that names a stored scenario the scenario itself, or fails. NULL where there is no store.
    const tb_value *(*resolve)(void *context, const tb_value *request, tb_arena *arena, tb_error *error);
    void *context;

    tb_sheet_options sheet_options; // for a body that is a sheet
} tb_question;

// Fills the empty buffer `out`, or leaves it empty and fills the error.
bool tb_answer(const tb_question *question, const tb_runtime *runtime, tb_buffer *out, tb_error *error);

// The library's own copy of an analysis's name, or NULL if there is no such analysis.
const char *tb_analysis_named(const char *name);

// Whether the analysis takes a sheet in place of JSON.
bool tb_takes_sheets(const char *analysis);

// The largest body that the analysis takes.
size_t tb_most_bytes_for(const char *analysis);

// Whether the body is a sheet, which only some analyses take in place of JSON.
bool tb_is_sheet_request(const char *analysis, const tb_buffer *body);

// Whether the answer, which may be NULL, says "passed": false.
bool tb_failed_its_check(const tb_value *answer);

#endif
