#include "sheet/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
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
        return tb_fail_no_memory(state->error, TB_PHRASE("this sheet"));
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

static int by_first_row(const void *left, const void *right)
{
    return ((const tb_merge *)left)->first_row - ((const tb_merge *)right)->first_row;
}

// The merged cell that a column is under, as the rows go by.
typedef struct cover {
    tb_kept_cell cell;
    int last_row;
} cover;

static void write_covered_row(const tb_kept_cells *kept, const tb_kept_row *row, const cover *covers, tb_buffer *out)
{
    const tb_kept_cell *own = kept->cells + row->first, *end = own + row->count;
    for (int column = 0; column < kept->width; column++) {
        if (own < end && own->column == column)
            tb_buffer_write(out, own++, sizeof *own);
        else if (covers[column].last_row >= row->number)
            tb_buffer_write(out, &covers[column].cell, sizeof *own);
    }
}

bool tb_fill_merged_cells(tb_kept_cells *kept, tb_sheet *sheet, int below, tb_row_test *wants, const void *context)
{
    tb_merge *merges = (void *)sheet->workbook.merges.bytes;
    size_t count = sheet->workbook.merges.length / sizeof *merges, next = 0;
    if (!count)
        return true;
    qsort(merges, count, sizeof *merges, by_first_row);
    cover covers[TB_SHEET_MOST_COLUMNS] = {0};
    tb_buffer filled = {.most = MOST_CELLS * sizeof(tb_kept_cell), .allowance = kept->allowance};
    tb_kept_row *rows = (void *)kept->row_room.bytes;
    size_t copied_text = 0;
    for (tb_kept_row *row = rows; row < TB_END(rows, kept->row_count) && !filled.state; row++) {
        for (; next < count && merges[next].first_row <= row->number; next++) {
            tb_merge merge = merges[next];
            tb_sheet_cell top = tb_kept_cell_at(kept, row, merge.column);
            if (merge.first_row != row->number || merge.first_row <= below || !*top.text)
                continue;
            tb_kept_cell cell = {(uint32_t)(top.text - kept->text.bytes), (uint16_t)merge.column, (uint16_t)top.kind};
            covers[merge.column] = (cover){cell, merge.last_row};
            copied_text += strlen(top.text) * (size_t)(merge.last_row - merge.first_row);
        }
        int first = (int)(filled.length / sizeof(tb_kept_cell));
        if (wants(context, row))
            write_covered_row(kept, row, covers, &filled);
        else
            tb_buffer_write(&filled, kept->cells + row->first, (size_t)row->count * sizeof(tb_kept_cell));
        row->first = first;
        row->count = (int)(filled.length / sizeof(tb_kept_cell)) - first;
    }
    tb_buffer_release(&kept->cell_room);
    kept->cell_room = filled;
    kept->cells = (const void *)filled.bytes;
    if (filled.state == TB_BUFFER_TOO_LONG || copied_text > MOST_TEXT_BYTES)
        return tb_fail(sheet->error, "too_large", "",
                       "with its merged cells the roster is past 2,500,000 filled cells or 40 MiB of text; split it");
    return !filled.state || tb_fail_no_memory(sheet->error, TB_PHRASE("this sheet"));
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
