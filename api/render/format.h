// The forms an answer can take. A format sees each row once, as it is computed, and then the rest of the answer.
#ifndef TB_RENDER_FORMAT_H
#define TB_RENDER_FORMAT_H

#include "buffer.h"
#include "render/grid.h"
#include "tenbin/error.h"
#include "tenbin/value.h"

typedef struct tb_printout tb_printout;

typedef struct tb_answer_format {
    const char *name;
    const char *content_type;
    void (*add_row)(tb_printout *report, const tb_value *row);
    void (*finish)(tb_printout *report, const tb_value *answer);
} tb_answer_format;

extern const tb_answer_format tb_json_format, tb_csv_format, tb_text_format;

// NULL, with the error filled, if there is none of that name.
const tb_answer_format *tb_format_named(const char *name, tb_error *error);

// The one that an Accept header likes best. If it likes none, or is NULL, JSON; but NULL if it rules JSON out.
const tb_answer_format *tb_format_accepted(const char *accept);

// One answer on its way into a buffer.
struct tb_printout {
    const tb_answer_format *format;
    tb_buffer *out;
    const char *metric; // the one that the request is about
    long rows;          // added so far
    tb_grid grid;       // a sheet's rows wait here, since its columns are known only at the end
    long missed;        // of the rows, those that were not tuned or did not pass
    tb_buffer misses;   // a line of text for each of the first few
};

tb_printout tb_printout_start(const tb_answer_format *format, const tb_value *request, tb_buffer *out);

// False once there is no room for more.
bool tb_printout_row(tb_printout *report, const tb_value *row);

// Writes the answer, unless it is NULL, and frees what the report holds. A lack of room shows in the buffer's state.
void tb_printout_end(tb_printout *report, const tb_value *answer);

#endif
