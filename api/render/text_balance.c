// A balance as text: the verdict and what is in conflict, the values that changed, and each encounter before and after.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

static const char *word_level(const tb_value *level, const char *metric, bool exact, tb_arena *arena)
{
    tb_line_figure figure = {metric, metric, metric, level, .role = TB_FIGURE_METRIC, .exact = exact};
    return level ? tb_word_figure(&figure, metric, arena) : "";
}

static const char *word_result(const tb_value *result, const char *metric, tb_arena *arena)
{
    return word_level(tb_get(tb_get(result, "metrics"), metric), metric, !tb_get(result, "trials"), arena);
}

static const char *word_target(const tb_value *target, const char *metric, tb_arena *arena)
{
    if (!target || target->type != TB_LIST)
        return target ? tb_word_target(target, metric, arena) : "";
    return tb_message(arena, "%s to %s", tb_word_target(target->items[0], metric, arena),
                      tb_word_target(target->items[1], metric, arena));
}

static void write_verdict(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows"), *conflicts = tb_get(answer, "conflicts");
    int targets = 0, met = 0, met_before = 0;
    for (int i = 0; i < rows->count; i++) {
        const tb_value *on_target = tb_get(rows->items[i], "on_target");
        targets += on_target != NULL;
        met += on_target && on_target->number != 0;
        met_before += on_target && tb_get(tb_get(rows->items[i], "before"), "on_target")->number != 0;
    }
    write_line(out,
               tb_message(arena,
                          conflicts->count ? "CONFLICT: %d of %d on target (%d before). Values changed: %d of %d"
                                           : "Tuned: %d of %d on target (%d before). Values changed: %d of %d",
                          met, targets, met_before, tb_get(answer, "changes")->count, tb_get(answer, "values")->count));
    for (int i = 0; i < conflicts->count; i++) {
        const tb_value *ids = conflicts->items[i];
        const char *names = ids->items[0]->text;
        for (int j = 1; j < ids->count; j++)
            names = tb_format(arena, "%s, %s", names, ids->items[j]->text);
        write_line(out,
                   tb_message(arena, ids->count > 1 ? "These pull against each other: %s" : "Out of reach: %s", names));
    }
}

static void end_table(tb_buffer *out, tb_grid *grid)
{
    if (grid->row_count) {
        tb_start_paragraph(out, "");
        tb_terminal_table(out, grid, (tb_table_style){.headings = true});
    }
    tb_grid_end(grid, out);
}

static void put(tb_grid *grid, const char *key, const char *label, bool is_numeric, const char *text)
{
    tb_grid_put(grid, (tb_grid_column){key, label, true, is_numeric}, text);
}

static void write_changes(tb_buffer *out, const tb_value *changes, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; i < changes->count; i++) {
        const tb_value *own = changes->items[i], *change = tb_get(own, "change");
        put(&grid, "path", TB_PHRASE("path"), false, tb_get(own, "path")->text);
        put(&grid, "before", TB_PHRASE("before"), true, tb_format(arena, "%.12g", tb_get(own, "before")->number));
        put(&grid, "after", TB_PHRASE("after"), true, tb_format(arena, "%.12g", tb_get(own, "after")->number));
        put(&grid, "change", TB_PHRASE("change"), true,
            change->type == TB_NUMBER ? tb_format(arena, "%+.1f%%", 100 * change->number) : "");
        tb_grid_end_row(&grid, NAN);
    }
    end_table(out, &grid);
}

// A line for each metric of its target.
static void add_encounter(tb_grid *grid, const tb_value *row, const char *usual_metric, tb_arena *arena)
{
    const tb_value *target = tb_get(row, "target"), *on_target = tb_get(row, "on_target");
    bool is_named = target && target->type == TB_OBJECT;
    for (int i = 0; i < (is_named ? target->count : 1); i++) {
        const char *metric = is_named ? target->keys[i] : target ? "win_rate" : usual_metric;
        put(grid, "encounter", TB_PHRASE("encounter"), false, tb_get(row, "encounter")->text);
        tb_grid_put(grid, (tb_grid_column){"metric", .label = TB_PHRASE("metric")}, metric);
        put(grid, "target", TB_PHRASE("target"), true,
            word_target(is_named ? target->items[i] : target, metric, arena));
        put(grid, "before", TB_PHRASE("before"), true, word_result(tb_get(row, "before"), metric, arena));
        put(grid, "after", TB_PHRASE("after"), true, word_result(tb_get(row, "after"), metric, arena));
        if (on_target && on_target->number == 0 && i == 0)
            put(grid, "verdict", "", false, TB_PHRASE("OFF TARGET"));
        tb_grid_end_row(grid, NAN);
    }
}

bool tb_write_balance(tb_printout *report, const tb_value *answer)
{
    const tb_value *rows = tb_get(answer, "rows");
    if (!tb_get(answer, "conflicts") || !rows)
        return false;
    tb_arena *arena = tb_arena_new();
    write_verdict(report->out, answer, arena);
    write_changes(report->out, tb_get(answer, "changes"), arena);
    tb_grid grid = tb_grid_start(report->out);
    for (int missed = 1; missed >= 0; missed--) {
        for (int i = 0; i < rows->count; i++) {
            const tb_value *on_target = tb_get(rows->items[i], "on_target");
            if ((on_target && on_target->number == 0) == missed)
                add_encounter(&grid, rows->items[i], report->metric, arena);
        }
    }
    end_table(report->out, &grid);
    tb_arena_free(arena);
    return true;
}
