#include "sheet/cells.h"

#include <string.h>

#include "base/fail.h"
#include "problem.h"

enum { MOST_ROWS = 250000, MOST_CELLS = 2500000, MOST_TEXT_BYTES = 40 * 1024 * 1024 };

typedef struct keeping {
    tb_kept_cells *kept;
    tb_error *error;
    int first_row, most_rows, cell_count;
} keeping;

static bool keep_row(void *context, const tb_sheet_row *row)
{
    keeping *state = context;
    tb_kept_cells *kept = state->kept;
    if (row->number < state->first_row)
        return true;
    tb_kept_row added = {row->number, row->count, .first = state->cell_count};
    for (int i = 0; i < row->count; i++) {
        if (!*row->cells[i].text)
            continue;
        tb_kept_cell cell = {(uint32_t)kept->text.length, (uint16_t)i, (uint16_t)row->cells[i].kind};
        tb_buffer_write(&kept->cell_room, &cell, sizeof cell);
        tb_buffer_write(&kept->text, row->cells[i].text, strlen(row->cells[i].text) + 1);
        kept->width = i < kept->width ? kept->width : i + 1;
        added.count++;
    }
    tb_buffer_write(&kept->row_room, &added, sizeof added);
    state->cell_count += added.count;
    if (++kept->row_count > MOST_ROWS || state->cell_count > MOST_CELLS || kept->text.state == TB_BUFFER_TOO_LONG)
        return tb_fail(state->error, "too_large", "",
                       "by row %d the roster is past 250,000 rows, 2,500,000 filled cells or 40 MiB of text; split it",
                       row->number);
    if (kept->text.state || kept->row_room.state || kept->cell_room.state)
        return tb_fail_no_memory(state->error, "this sheet");
    return kept->row_count != state->most_rows;
}

bool tb_keep_cells(tb_kept_cells *kept, tb_sheet *sheet, int tab, int first_row, int most_rows)
{
    tb_release_cells(kept);
    kept->text.most = MOST_TEXT_BYTES;
    kept->text.allowance = kept->row_room.allowance = kept->cell_room.allowance = kept->allowance;
    if (!tb_sheet_visit(sheet, tab, keep_row, &(keeping){kept, sheet->error, first_row, .most_rows = most_rows}))
        return false;
    kept->rows = (const void *)kept->row_room.bytes;
    kept->cells = (const void *)kept->cell_room.bytes;
    return true;
}

void tb_release_cells(tb_kept_cells *kept)
{
    tb_buffer_release(&kept->text);
    tb_buffer_release(&kept->row_room);
    tb_buffer_release(&kept->cell_room);
    *kept = (tb_kept_cells){.allowance = kept->allowance};
}

tb_sheet_cell tb_nth_kept_cell(const tb_kept_cells *kept, const tb_kept_row *row, int nth, int *column)
{
    tb_kept_cell cell = kept->cells[row->first + nth];
    *column = cell.column;
    return (tb_sheet_cell){kept->text.bytes + cell.start, (tb_sheet_cell_kind)cell.kind};
}

tb_sheet_cell tb_kept_cell_at(const tb_kept_cells *kept, const tb_kept_row *row, int column)
{
    for (int low = 0, high = row->count; low < high;) {
        int middle = (low + high) / 2, found = 0;
        tb_sheet_cell cell = tb_nth_kept_cell(kept, row, middle, &found);
        if (found == column)
            return cell;
        if (found < column)
            low = middle + 1;
        else
            high = middle;
    }
    return (tb_sheet_cell){"", TB_CELL_TYPED};
}
