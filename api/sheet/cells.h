// One tab's cells, kept compactly: what a cell means depends on the rest of its column.
#ifndef TB_SHEET_CELLS_H
#define TB_SHEET_CELLS_H

#include <stdint.h>

#include "sheet/sheet.h"

typedef struct tb_kept_cell {
    uint32_t start; // in the text
    uint16_t column, kind;
} tb_kept_cell;

typedef struct tb_kept_row {
    int number;
    int width;        // with blank cells
    int first, count; // of the cells that are not blank
} tb_kept_row;

// Start one as {0}, or with `allowance` set.
typedef struct tb_kept_cells {
    tb_allowance *allowance;
    const tb_kept_row *rows;
    const tb_kept_cell *cells;
    int row_count, width;
    tb_buffer text, row_room, cell_room;
} tb_kept_cells;

// Replaces what is kept by the tab's rows: all of them if `most_rows` is 0, or that many from the row `first_row`.
bool tb_keep_cells(tb_kept_cells *kept, tb_sheet *sheet, int tab, int first_row, int most_rows);
void tb_release_cells(tb_kept_cells *kept);

// Gives each row that `wants` it the value of every merged cell that covers it and starts below the row `below`. The
// rows stay where they are. The merges are sorted in passing.
typedef bool tb_row_test(const void *context, const tb_kept_row *row);
bool tb_fill_merged_cells(tb_kept_cells *kept, tb_sheet *sheet, int below, tb_row_test *wants, const void *context);

// The row's nth cell that is not blank, and its column.
tb_sheet_cell tb_nth_kept_cell(const tb_kept_cells *kept, const tb_kept_row *row, int nth, int *column);

// Blank if there is none, or if the column is -1.
tb_sheet_cell tb_kept_cell_at(const tb_kept_cells *kept, const tb_kept_row *row, int column);

#endif
