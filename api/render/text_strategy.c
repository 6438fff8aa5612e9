// How a player plays: a few sentences and a table for each unit.
#include "render/text.h"

#include <math.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/wording.h"

static void put_figure(tb_grid *grid, const tb_value *action, const char *key, tb_arena *arena)
{
    tb_line_figure figure = {.name = key, .value = tb_get(action, key), .role = TB_FIGURE_OTHER, .exact = true};
    const char *words = figure.value->type == TB_NULL ? "" : tb_word_figure(&figure, "use_rate", arena);
    tb_grid_put(grid, (tb_grid_column){key, key, true, figure.value->type == TB_NUMBER}, words);
}

static void write_actions(tb_buffer *out, const tb_value *actions, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; i < actions->count; i++) {
        const tb_value *action = actions->items[i], *on = tb_get(action, "on");
        put_figure(&grid, action, "action", arena);
        if (tb_get(action, "title"))
            put_figure(&grid, action, "title", arena);
        put_figure(&grid, action, "uses", arena);
        put_figure(&grid, action, "use_rate", arena);
        put_figure(&grid, action, "usable_rate", arena);
        if (on->type == TB_TEXT)
            tb_grid_put(&grid, (tb_grid_column){"on", "on", true, false}, tb_message_of(on));
        const tb_value *share = tb_get(action, "use_rate");
        tb_grid_end_row(&grid, share->type == TB_NUMBER ? share->number : NAN);
    }
    tb_terminal_table(out, &grid, (tb_table_style){.headings = true, .full_bar = 1});
    tb_grid_end(&grid, out);
}

void tb_write_strategy(tb_buffer *out, const tb_value *units, tb_arena *arena)
{
    for (int i = 0; i < units->count; i++) {
        const tb_value *unit = units->items[i], *summary = tb_get(unit, "summary");
        tb_start_paragraph(out, tb_message(arena, "How %s plays, in order of priority", tb_get(unit, "unit")->text));
        for (int line = 0; line < summary->count; line++) {
            tb_buffer_print(out, "  ");
            tb_terminal_print(out, tb_message_of(summary->items[line]));
            tb_buffer_print(out, "\n");
        }
        tb_buffer_print(out, "\n");
        write_actions(out, tb_get(unit, "actions"), arena);
    }
}
