// A row is stored as its cells, each a column number and a text with its NUL, and then END_OF_ROW and the weight.
#include "render/grid.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { END_OF_ROW = -1 };

tb_grid tb_grid_start(const tb_buffer *out)
{
    return (tb_grid){.cells = {.most = out->most, .allowance = out->allowance, .language = out->language}};
}

void tb_grid_end(tb_grid *grid, tb_buffer *out)
{
    tb_buffer_release_into(&grid->cells, out);
    tb_arena_free(grid->arena);
    *grid = tb_grid_start(out);
}

int tb_grid_add_column(tb_grid *grid, tb_grid_column column)
{
    if (!grid->arena)
        grid->arena = tb_arena_new();
    column.key = tb_copy_text(grid->arena, column.key, strlen(column.key));
    column.label =
        tb_translate(grid->arena, tb_copy_text(grid->arena, column.label, strlen(column.label)), grid->cells.language);
    for (int i = 0; i < grid->column_count; i++) {
        if (strcmp(grid->columns[i].label, column.label) == 0) {
            grid->columns[i].label = grid->columns[i].key;
            column.label = column.key;
        }
    }
    *TB_PUSH(grid->arena, grid->columns, grid->column_count) = column;
    return grid->column_count - 1;
}

static int find_column(tb_grid *grid, tb_grid_column column)
{
    for (int tried = 0; tried < grid->column_count; tried++) {
        int index = (grid->likely + tried) % grid->column_count;
        if (strcmp(grid->columns[index].key, column.key) == 0)
            return index;
    }
    return tb_grid_add_column(grid, column);
}

void tb_grid_put(tb_grid *grid, tb_grid_column column, const char *text)
{
    int index = find_column(grid, column);
    grid->columns[index].numeric |= column.numeric;
    grid->likely = index + 1;
    tb_buffer_write(&grid->cells, &index, sizeof index);
    tb_buffer_say(&grid->cells, text);
    tb_buffer_write(&grid->cells, "", 1);
}

void tb_grid_end_row(tb_grid *grid, double weight)
{
    tb_buffer_write(&grid->cells, &(int){END_OF_ROW}, sizeof(int));
    tb_buffer_write(&grid->cells, &weight, sizeof weight);
    grid->row_count++;
    grid->likely = 0;
}

static void read_bytes(const tb_grid *grid, tb_grid_row *row, void *into, size_t size)
{
    memcpy(into, grid->cells.bytes + row->next, size);
    row->next += size;
}

bool tb_grid_next(const tb_grid *grid, tb_grid_row *row)
{
    if (grid->cells.state != TB_BUFFER_SOUND || grid->column_count == 0 || row->next >= grid->cells.length)
        return false;
    if (!row->texts)
        row->texts = TB_ARRAY(grid->arena, const char *, grid->column_count);
    for (int i = 0; i < grid->column_count; i++)
        row->texts[i] = "";
    int index = 0;
    for (read_bytes(grid, row, &index, sizeof index); index != END_OF_ROW;
         read_bytes(grid, row, &index, sizeof index)) {
        row->texts[index] = grid->cells.bytes + row->next;
        row->next += strlen(row->texts[index]) + 1;
    }
    read_bytes(grid, row, &row->weight, sizeof row->weight);
    return true;
}
