// An adventure's jobs, as a character sheet shows them: abilities in stars, and the ways that suit each.
#include <math.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"

enum { STARS = 5 };

// Abilities on a scale larger than five are drawn against the highest that any job has.
static double worth_of_a_star(const tb_value *jobs)
{
    double highest = STARS;
    for (int i = 0; i < jobs->count; i++) {
        const tb_value *abilities = tb_get(jobs->items[i], "abilities");
        for (int k = 0; k < abilities->count; k++)
            highest = fmax(highest, abilities->items[k]->number);
    }
    return highest / STARS;
}

static const char *draw_stars(double ability, double worth, tb_arena *arena)
{
    const char *stars = "";
    for (int i = 0; i < STARS; i++)
        stars = tb_format(arena, "%s%s", stars, i < round(ability / worth) ? "\u2605" : "\u2606");
    return tb_format(arena, "%s %.6g", stars, ability);
}

static void put_suits(tb_grid *grid, const tb_value *types)
{
    tb_buffer list = {0};
    for (int i = 0; i < types->count; i++) {
        tb_buffer_print(&list, i > 0 ? ", " : "");
        tb_buffer_print(&list, types->items[i]->text);
    }
    tb_grid_put(grid, (tb_grid_column){"suits", TB_PHRASE("suits"), true, false},
                types->count ? tb_buffer_text(&list) : TB_PHRASE("nothing"));
    tb_buffer_release_into(&list, &grid->cells);
}

void tb_write_adventure_jobs(tb_buffer *out, const tb_value *jobs, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(out);
    double worth = worth_of_a_star(jobs);
    for (int i = 0; i < jobs->count; i++) {
        const tb_value *abilities = tb_get(jobs->items[i], "abilities");
        tb_grid_put(&grid, (tb_grid_column){"job", "job", true, false}, tb_get(jobs->items[i], "job")->text);
        for (int k = 0; k < abilities->count; k++) {
            tb_grid_column column = {tb_path_key(arena, "abilities", abilities->keys[k]), abilities->keys[k], true,
                                     false};
            tb_grid_put(&grid, column, draw_stars(abilities->items[k]->number, worth, arena));
        }
        put_suits(&grid, tb_get(jobs->items[i], "suits"));
        tb_grid_end_row(&grid, NAN);
    }
    tb_start_paragraph(out, "jobs");
    tb_terminal_table(out, &grid, (tb_table_style){.headings = true});
    tb_grid_end(&grid, out);
}
