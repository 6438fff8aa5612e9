// The characters or seats of a contest, or of records, as a table that fits a screen.
#include "render/text.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/terminal.h"
#include "render/wording.h"

// Only win_rate shows its interval. The three ways of counting a tie follow it under short headings.
static const char *const columns[][2] = {
    {"name", "name"},
    {"seat", "seat"},
    {"matches", "matches"},
    {"win_rate", "win_rate"},
    {"sole_first_rate", TB_PHRASE("sole")},
    {"shared_first_rate", TB_PHRASE("shared")},
    {"split_first_rate", TB_PHRASE("split")},
    {"avg_rank", "avg_rank"},
    {"avg_points", "avg_points"},
};

static void put_figure(tb_grid *grid, const tb_line_figure *figure, const char *heading, tb_arena *arena)
{
    tb_grid_put(grid, (tb_grid_column){heading, heading, true, figure->value->type != TB_TEXT},
                tb_word_figure(figure, "win_rate", arena));
    if (strcmp(figure->name, "win_rate") == 0)
        tb_grid_put(grid, (tb_grid_column){"95%", "95%", true, true}, tb_word_interval(figure, "win_rate", arena));
}

static void put_standing(tb_grid *grid, const tb_value *standing)
{
    tb_arena *arena = tb_arena_new();
    tb_line line = tb_flatten(standing, arena);
    for (int column = 0; column < TB_COUNT(columns); column++)
        for (int i = 0; i < line.count; i++)
            if (strcmp(line.items[i].name, columns[column][0]) == 0)
                put_figure(grid, &line.items[i], columns[column][1], arena);
    const tb_value *rate = tb_get(standing, "win_rate");
    tb_grid_end_row(grid, rate && rate->type == TB_NUMBER ? rate->number : NAN);
    tb_arena_free(arena);
}

bool tb_write_standings(tb_buffer *out, const tb_value *owner, const char *key, const char *title, tb_arena *arena)
{
    const tb_value *list = tb_get(owner, key);
    if (!tb_is_table(list) || !tb_get(list->items[0], "sole_first_rate"))
        return false;
    if (*title && tb_get(owner, "metrics")) // one result among several, whose own line says enough
        return true;
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; i < list->count; i++)
        put_standing(&grid, list->items[i]);
    tb_start_paragraph(out, tb_path_key(arena, title, key));
    tb_terminal_table(out, &grid, (tb_table_style){.headings = true, .full_bar = 1});
    tb_grid_end(&grid, out);
    return true;
}
