// What an import prints for a person to keep and read.
#ifndef TB_RENDER_LINES_H
#define TB_RENDER_LINES_H

#include "buffer.h"
#include "tenbin/value.h"

// JSON in which each member has a line of its own, down to that depth, so that two versions can be compared.
void tb_write_lines(tb_buffer *out, const tb_value *value, int depth);

// A line for standard error. The path may be empty.
void tb_write_note(tb_buffer *notes, const char *path, const char *message);

#endif
