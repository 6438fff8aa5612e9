// A comparison for a person to read: what is wrong, and then a line and a bar for each case.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

static const tb_line_figure *find_figure(tb_line line, const char *key)
{
    for (int i = 0; i < line.count; i++)
        if (strcmp(line.items[i].key, key) == 0)
            return &line.items[i];
    return NULL;
}

static const tb_line_figure *find_metric(tb_line line, const char *metric, tb_arena *arena)
{
    return find_figure(line, tb_format(arena, "metrics.%s", metric));
}

static void put(tb_grid *grid, const char *key, const char *label, bool numeric, const char *text)
{
    tb_grid_put(grid, (tb_grid_column){key, label, true, numeric}, text);
}

static const char *word_as(const char *name, const tb_value *value, const char *metric, tb_arena *arena)
{
    return tb_word_figure(&(tb_line_figure){.name = name, .value = value, .role = TB_FIGURE_OTHER, .exact = true},
                          metric, arena);
}

static const char *word_band(const tb_value *ends, const char *metric, tb_arena *arena)
{
    return tb_message(arena, "%s to %s", word_as(metric, ends->items[0], "", arena),
                      word_as(metric, ends->items[1], "", arena));
}

static bool has_items(const tb_value *list)
{
    return list && list->count > 0;
}

static const char *word_verdict(const tb_value *result)
{
    bool inverted = has_items(tb_get(result, "out_of_order_with"));
    if (has_items(tb_get(result, "out_of_band")))
        return inverted ? TB_PHRASE("INVERTED, OUT OF BAND") : TB_PHRASE("OUT OF BAND");
    if (inverted)
        return TB_PHRASE("INVERTED");
    return tb_get(result, "band") ? TB_PHRASE("in band") : "";
}

static void add_case(tb_grid *grid, const tb_value *result, const char *metric, bool judged, tb_arena *arena)
{
    tb_line line = tb_flatten(result, arena);
    const tb_line_figure *level = find_metric(line, metric, arena), *change = find_figure(line, "change");
    const tb_value *trials = tb_get(result, "trials");
    put(grid, "case", TB_PHRASE("case"), false, tb_get(result, "name")->text);
    put(grid, "level", metric, true, tb_word_figure(level, metric, arena));
    if (trials)
        put(grid, "interval", "95%", true, tb_word_interval(level, metric, arena));
    put(grid, "change", TB_PHRASE("change"), true, tb_word_figure(change, metric, arena));
    if (trials)
        put(grid, "change_interval", TB_PHRASE("change 95%"), true, tb_word_interval(change, metric, arena));
    if (judged)
        put(grid, "check", TB_PHRASE("check"), false, word_verdict(result));
    tb_grid_end_row(grid, level->value->type == TB_NUMBER ? level->value->number : NAN);
}

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

static void write_cases(tb_printout *report, const tb_value *cases, tb_arena *arena)
{
    bool judged = false;
    for (int i = 0; i < cases->count; i++)
        judged |= *word_verdict(cases->items[i]) != '\0';
    tb_grid grid = tb_grid_start(report->out);
    for (int i = 0; i < cases->count; i++)
        add_case(&grid, cases->items[i], report->metric, judged, arena);
    tb_terminal_table(report->out, &grid, (tb_table_style){true, tb_names_a_rate(report->metric)});
    tb_grid_end(&grid, report->out);
    write_line(report->out, tb_word_method(cases->items[0], arena));
}

static void write_missed_bands(tb_buffer *out, const tb_value *result, tb_arena *arena)
{
    const tb_value *missed = tb_get(result, "out_of_band");
    for (int i = 0; missed && i < missed->count; i++) {
        const char *metric = missed->items[i]->text;
        const char *level = tb_word_figure(find_metric(tb_flatten(result, arena), metric, arena), metric, arena);
        write_line(out, tb_message(arena, "Out of band: %s has %s %s, not %s", tb_get(result, "name")->text, metric,
                                   level, word_band(tb_get(tb_get(result, "band"), metric), metric, arena)));
    }
}

static void write_inversion(tb_printout *report, const tb_value *inversion, tb_arena *arena)
{
    write_line(report->out, tb_message(arena, "Inversion: %s and %s are out of order by %s",
                                       tb_get(inversion, "earlier")->text, tb_get(inversion, "later")->text,
                                       word_as("gap", tb_get(inversion, "gap"), report->metric, arena)));
}

static const char *word_row(const tb_value *at, tb_arena *arena)
{
    tb_line_figure setting = {.name = at->keys[0], .value = at->items[0], .role = TB_FIGURE_SETTING};
    return tb_format(arena, "%s = %s", setting.name, tb_word_figure(&setting, "", arena));
}

bool tb_write_comparison(tb_printout *report, const tb_value *answer)
{
    const tb_value *passed = tb_get(answer, "passed"), *cases = tb_get(answer, "cases"), *at = tb_get(answer, "at");
    if (!passed)
        return false;
    tb_arena *arena = tb_arena_new();
    tb_start_paragraph(report->out, at ? word_row(at, arena) : "");
    if (cases && passed->number == 0) {
        write_line(report->out, TB_PHRASE("FAILED"));
        for (int i = 0; i < cases->count; i++)
            write_missed_bands(report->out, cases->items[i], arena);
        const tb_value *inversions = tb_get(answer, "inversions");
        for (int i = 0; i < inversions->count; i++)
            write_inversion(report, inversions->items[i], arena);
        tb_buffer_print(report->out, at ? "" : "\n");
    }
    if (cases)
        write_cases(report, cases, arena);
    if (!cases || passed->number != 0) {
        tb_buffer_say(report->out, cases ? "" : TB_PHRASE("Overall: "));
        write_line(report->out, passed->number != 0 ? TB_PHRASE("Passed") : TB_PHRASE("FAILED"));
    }
    tb_arena_free(arena);
    return true;
}

const char *tb_word_method(const tb_value *result, tb_arena *arena)
{
    const tb_value *trials = tb_get(result, "trials");
    const char *method = tb_get(result, "method")->text;
    return trials ? tb_message(arena, "Method: %s, %.0f trials each", method, trials->number)
                  : tb_message(arena, "Method: %s", method);
}
