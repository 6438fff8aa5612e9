// The steps of the CSV format, for a sheet too large to hold whole, whose columns are gathered beforehand.
#ifndef TB_RENDER_CSV_STEPS_H
#define TB_RENDER_CSV_STEPS_H

#include "render/grid.h"
#include "tenbin/value.h"

typedef struct tb_csv_columns {
    tb_arena *arena;
    tb_value *labels;     // an object: the label of each key, in the order in which they were met
    tb_buffer last_shape; // to be released after tb_csv_note_columns
} tb_csv_columns;

// Each adds only the columns that are new.
void tb_csv_add_column(tb_csv_columns *columns, const char *key, const char *label);
void tb_csv_note_columns(tb_csv_columns *columns, const tb_value *row);

// Fills `tail` with the end of every line: what the answer says of all its rows.
void tb_csv_write_heading(const tb_grid *rows, const tb_value *answer, tb_buffer *out, tb_buffer *tail);
void tb_csv_write_lines(const tb_grid *rows, const tb_buffer *tail, tb_buffer *out);

#endif
