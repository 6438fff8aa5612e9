// The parts of the text format that know a shape of answer by name. Any other shape is laid out by text.c.
#ifndef TB_API_TEXT_H
#define TB_API_TEXT_H

#include "buffer.h"
#include "tenbin/value.h"

// A blank line unless nothing has been written, and the title unless it is empty.
void tb_start_paragraph(tb_buffer *out, const char *title);

// For each member of `distributions`, its percentiles on a line and its histogram as bars.
void tb_write_distributions(tb_buffer *out, const tb_value *distributions, bool exact, tb_arena *arena);

// A replay's sentences, under a heading for each turn.
void tb_write_log(tb_buffer *out, const tb_value *log, tb_arena *arena);

#endif
