// Rows of text whose columns are discovered as the rows arrive, packed so that a large table takes little more room
// than its text.
#ifndef TB_RENDER_GRID_H
#define TB_RENDER_GRID_H

#include "buffer.h"
#include "tenbin/arena.h"

typedef struct tb_grid_column {
    const char *key;   // tells columns apart
    const char *label; // the heading: the key instead, if two columns would share it
    bool essential;    // worth showing even where every row says the same
    bool numeric;
} tb_grid_column;

typedef struct tb_grid {
    tb_arena *arena;
    tb_buffer cells;
    tb_grid_column *columns;
    int column_count, row_count;
    int likely; // the column after the last one used, since most rows are alike
} tb_grid;

// A grid with the limits of the buffer that it will be written to. Ending it passes any lack of room on.
tb_grid tb_grid_start(const tb_buffer *out);
void tb_grid_end(tb_grid *grid, tb_buffer *out);

// Adds a column before any row has a cell in it, and returns its position.
int tb_grid_add_column(tb_grid *grid, tb_grid_column column);

void tb_grid_put(tb_grid *grid, tb_grid_column column, const char *text);

// `weight` is the size of the row's bar, or NaN for none.
void tb_grid_end_row(tb_grid *grid, double weight);

typedef struct tb_grid_row {
    size_t next;
    const char **texts; // one for each column; empty where the row has nothing
    double weight;
} tb_grid_row;

// Steps through the rows, starting from a row that is {0}. False after the last.
bool tb_grid_next(const tb_grid *grid, tb_grid_row *row);

#endif
