// Text that is safe to show on a terminal, and tables that line up there.
#ifndef TB_RENDER_TERMINAL_H
#define TB_RENDER_TERMINAL_H

#include "buffer.h"
#include "render/grid.h"

enum { TB_TERMINAL_WIDTH = 100 };

// Appends the text with anything that would move the cursor, recolour or reorder the line spelt as \uXXXX.
void tb_terminal_print(tb_buffer *out, const char *text);

// The cells of a terminal that the text takes when printed that way.
int tb_terminal_width(const char *text);

// Appends whole lines that were printed that way, breaking those that are too wide between words.
void tb_terminal_wrap(tb_buffer *out, const char *text, size_t length);

typedef struct tb_table_style {
    bool headings;   // with them, a column that says the same in every row becomes a note under the table
    double full_bar; // the weight that fills a bar, or 0 for the largest in the table
} tb_table_style;

// To fit, the bars shrink and then go. A table that is still too wide is cut into panels, one under another.
void tb_terminal_table(tb_buffer *out, const tb_grid *grid, tb_table_style style);

#endif
