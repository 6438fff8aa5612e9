// A survey for a person to read: the verdict and what is wrong, then a line for each row.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

enum { MOST_LISTED = 10 }; // of each kind of finding; the table marks them all

// A sentence about a row, or NULL if there is nothing of this kind to say of it.
typedef const char *finding(const tb_value *row, tb_arena *arena);

static bool is_true(const tb_value *row, const char *key)
{
    const tb_value *value = tb_get(row, key);
    return value && value->number != 0;
}

static bool is_off_target(const tb_value *row)
{
    return tb_get(row, "on_target") && !is_true(row, "on_target");
}

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

static const char *word_setting(const tb_value *value, tb_arena *arena)
{
    return tb_word_figure(&(tb_line_figure){.name = "", .value = value, .role = TB_FIGURE_SETTING}, "", arena);
}

// "den", or "den (mode hard, params.level 3)".
static const char *word_row(const tb_value *row, tb_arena *arena)
{
    const tb_value *at = tb_get(row, "at");
    const char *text = word_setting(at->items[0], arena);
    for (int i = 1; i < at->count; i++)
        text =
            tb_format(arena, "%s%s%s %s", text, i == 1 ? " (" : ", ", at->keys[i], word_setting(at->items[i], arena));
    return at->count > 1 ? tb_format(arena, "%s)", text) : text;
}

static tb_line_figure figure_of(const tb_value *row, const char *metric, tb_arena *arena)
{
    tb_line line = tb_flatten(row, arena);
    for (int i = 0; i < line.count; i++)
        if (line.items[i].role == TB_FIGURE_METRIC && strcmp(line.items[i].label, metric) == 0)
            return line.items[i];
    return (tb_line_figure){.name = metric, .value = tb_null(), .role = TB_FIGURE_METRIC};
}

static const char *word_level(const tb_value *row, const char *metric, tb_arena *arena)
{
    tb_line_figure figure = figure_of(row, metric, arena);
    return tb_word_figure(&figure, metric, arena);
}

static const char *word_band(const tb_value *row, const char *metric, tb_arena *arena)
{
    const tb_value *ends = tb_get(tb_get(row, "band"), metric);
    return ends ? tb_message(arena, "%s to %s", tb_word_target(ends->items[0], metric, arena),
                             tb_word_target(ends->items[1], metric, arena))
                : "";
}

static const char *find_error(const tb_value *row, tb_arena *arena)
{
    const tb_value *error = tb_get(row, "error");
    if (!error)
        return NULL;
    const char *path = tb_get(error, "path")->text;
    return tb_message(arena, "Not played: %s: %s%s%s", word_row(row, arena), path, *path ? ": " : "",
                      tb_message_of(tb_get(error, "detail")));
}

static const char *find_miss(const tb_value *row, tb_arena *arena)
{
    if (!is_off_target(row))
        return NULL;
    if (is_true(row, "stalemate"))
        return tb_message(arena, "Stalemate: %s has fights that do not end (timeout_rate %s)", word_row(row, arena),
                          word_level(row, "timeout_rate", arena));
    const tb_value *missed = tb_get(row, "out_of_band");
    const char *misses = "";
    for (int i = 0; i < missed->count; i++) {
        const char *metric = missed->items[i]->text;
        const char *miss =
            tb_message(arena, "%s %s, not %s", metric, word_level(row, metric, arena), word_band(row, metric, arena));
        misses = i ? tb_format(arena, "%s; %s", misses, miss) : miss;
    }
    return tb_message(arena, "Off target: %s has %s", word_row(row, arena), misses);
}

static const char *find_spike(const tb_value *row, tb_arena *arena)
{
    const tb_value *drop = tb_get(row, "spike");
    return drop ? tb_message(arena, "Spike: %s is won %.0f points less often than its neighbours", word_row(row, arena),
                             100 * drop->number)
                : NULL;
}

static void list_findings(tb_buffer *out, const tb_value *rows, finding *find)
{
    int found = 0;
    for (int i = 0; i < rows->count; i++) {
        tb_arena *arena = tb_arena_new();
        const char *sentence = find(rows->items[i], arena);
        if (sentence && found++ < MOST_LISTED)
            write_line(out, sentence);
        if (i == rows->count - 1 && found > MOST_LISTED)
            write_line(out, tb_message(arena, "  and %d more, marked in the table", found - MOST_LISTED));
        tb_arena_free(arena);
    }
}

static const char *word_verdict(const tb_value *answer, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows");
    int checked = (int)tb_get(answer, "checked")->number, off = 0, failed = 0, uncertain = 0;
    for (int i = 0; i < rows->count; i++) {
        off += is_off_target(rows->items[i]);
        failed += tb_get(rows->items[i], "error") != NULL;
        uncertain += is_true(rows->items[i], "uncertain");
    }
    if (checked + failed == 0)
        return TB_PHRASE("Nothing checked: give the encounters a 'target', such as [0.6, 0.8]");
    const char *counts = off ? tb_message(arena, "%d of %d off target", off, checked)
                             : tb_message(arena, "%d of %d on target", checked, checked);
    if (failed) {
        const char *unplayed = tb_message(arena, "%d not played", failed);
        counts = checked ? tb_format(arena, "%s, %s", unplayed, counts) : unplayed;
    }
    if (uncertain)
        counts = tb_message(arena, "%s, %d too near to tell", counts, uncertain);
    if (checked + failed < rows->count)
        counts = tb_message(arena, "%s, %d without a target", counts, rows->count - checked - failed);
    return tb_format(arena, "%s: %s", off || failed ? TB_PHRASE("FAILED") : TB_PHRASE("Passed"), counts);
}

// Only a win rate has a harder and an easier side.
static const char *word_miss(const tb_value *row)
{
    const tb_value *rate = tb_get(tb_get(row, "metrics"), "win_rate"), *ends = tb_get(tb_get(row, "band"), "win_rate");
    if (ends && rate->type == TB_NUMBER && rate->number < ends->items[0]->number)
        return TB_PHRASE("TOO HARD");
    return ends && rate->number > ends->items[1]->number ? TB_PHRASE("TOO EASY") : TB_PHRASE("OFF TARGET");
}

static const char *word_check(const tb_value *row, tb_arena *arena)
{
    const char *check = is_true(row, "on_target") ? TB_PHRASE("on target") : is_off_target(row) ? word_miss(row) : "";
    if (tb_get(row, "error"))
        check = TB_PHRASE("NOT PLAYED");
    if (is_true(row, "stalemate"))
        check = TB_PHRASE("STALEMATE");
    if (is_true(row, "uncertain"))
        check = tb_format(arena, "%s?", check);
    return tb_get(row, "spike") ? tb_format(arena, "%s%s%s", check, *check ? ", " : "", TB_PHRASE("SPIKE")) : check;
}

static const char *word_fair(const tb_value *row, tb_arena *arena)
{
    const tb_value *status = tb_get(row, "fair_status");
    if (!status || strcmp(status->text, "unknown") == 0)
        return "-";
    if (strcmp(status->text, "never") == 0)
        return TB_PHRASE("never fair");
    const char *value = word_setting(tb_get(row, "fair"), arena);
    if (strcmp(status->text, "always") == 0)
        return tb_message(arena, "even %s", value);
    return is_true(row, "fair_uncertain") ? tb_format(arena, "%s?", value) : value;
}

static void put(tb_grid *grid, const char *key, const char *label, bool numeric, const char *text)
{
    tb_grid_put(grid, (tb_grid_column){key, label, true, numeric}, text);
}

static void add_row(tb_grid *grid, const tb_value *answer, const tb_value *row, bool has_intervals, tb_arena *arena)
{
    const tb_value *at = tb_get(row, "at"), *fair_path = tb_get(answer, "fair_path");
    const char *metric = tb_get(answer, "metric")->text;
    for (int i = 0; i < at->count; i++)
        put(grid, tb_format(arena, "at.%s", at->keys[i]), at->keys[i], at->items[i]->type == TB_NUMBER,
            word_setting(at->items[i], arena));
    tb_line_figure level = figure_of(row, metric, arena);
    put(grid, "level", metric, true, tb_word_figure(&level, metric, arena));
    if (has_intervals)
        put(grid, "interval", "95%", true, tb_word_interval(&level, metric, arena));
    if (is_true(answer, "checked"))
        put(grid, "band", TB_PHRASE("target"), true, word_band(row, metric, arena));
    if (tb_get(answer, "passed")->type != TB_NULL || tb_get(answer, "spikes")->count > 0)
        put(grid, "check", TB_PHRASE("check"), false, word_check(row, arena));
    if (fair_path)
        put(grid, "fair", tb_message(arena, "fair %s", fair_path->text), true, word_fair(row, arena));
    tb_grid_end_row(grid, level.value->type == TB_NUMBER ? level.value->number : NAN);
}

static void write_rows(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows");
    int sampled = 0, played = 0, uncertain = 0;
    for (int i = 0; i < rows->count; i++) {
        sampled += tb_get(rows->items[i], "trials") != NULL;
        played += tb_get(rows->items[i], "method") != NULL;
        uncertain += is_true(rows->items[i], "uncertain") || is_true(rows->items[i], "fair_uncertain");
    }
    tb_grid grid = tb_grid_start(out);
    for (int i = 0; i < rows->count; i++) {
        tb_arena *scratch = tb_arena_new();
        add_row(&grid, answer, rows->items[i], sampled > 0, scratch);
        tb_arena_free(scratch);
    }
    tb_start_paragraph(out, "");
    tb_terminal_table(out, &grid, (tb_table_style){true, tb_names_a_rate(tb_get(answer, "metric")->text)});
    tb_grid_end(&grid, out);
    if (played)
        write_line(out, tb_message(arena, "Method: %d exact, %d sampled", played - sampled, sampled));
    if (uncertain)
        write_line(out, TB_PHRASE("A ? marks what is too near to tell with these trials."));
}

bool tb_write_survey(tb_buffer *out, const tb_value *answer)
{
    if (!tb_get(answer, "spikes"))
        return false;
    tb_arena *arena = tb_arena_new();
    write_line(out, word_verdict(answer, arena));
    list_findings(out, tb_get(answer, "rows"), find_error);
    list_findings(out, tb_get(answer, "rows"), find_miss);
    list_findings(out, tb_get(answer, "rows"), find_spike);
    write_rows(out, answer, arena);
    tb_arena_free(arena);
    return true;
}
