// An answer for a person to read: what is wrong, then its own figures one to a line, then each list as a table.
#include "render/text.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/flatten.h"
#include "render/format.h"
#include "render/terminal.h"
#include "render/wording.h"

static bool is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static const char *text_at(const tb_value *object, const char *key)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_TEXT ? tb_message_of(value) : "";
}

// Whether a row's bar stands for this figure.
static bool is_headline(const tb_line_figure *figure, const char *metric)
{
    if (figure->role == TB_FIGURE_SETTING || figure->value->type != TB_NUMBER)
        return false;
    const char *label = figure->label;
    return is(label, metric) || is(label, "swing") || is(label, "spread") || is(label, "probability");
}

static bool is_wanted_in_a_row(const tb_line_figure *figure, const char *metric)
{
    if (figure->role == TB_FIGURE_WAVE) // the result's own waves, whose labels have one dot, by their chief figure
        return is(figure->name, "cleared_rate") && is(strchr(figure->label, '.') + 1, figure->name);
    bool belongs_to_inner_result = figure->role == TB_FIGURE_METRIC && !is(figure->label, figure->name);
    return !belongs_to_inner_result || is(figure->name, metric);
}

// A table shows the interval of the metric that it is about, and of changes. All of them would not fit a screen.
static void put_in_row(tb_printout *report, const tb_line_figure *figure, tb_arena *arena)
{
    bool essential = figure->role == TB_FIGURE_SETTING || is_headline(figure, report->metric);
    tb_grid_put(&report->grid,
                (tb_grid_column){figure->key, figure->label, essential, figure->value->type == TB_NUMBER},
                tb_word_figure(figure, report->metric, arena));
    if (!figure->interval || figure->role == TB_FIGURE_WAVE ||
        (figure->role == TB_FIGURE_METRIC && !is(figure->name, report->metric)))
        return;
    const char *key = tb_format(arena, "%s 95%%", figure->key), *label = tb_format(arena, "%s 95%%", figure->label);
    tb_grid_put(&report->grid, (tb_grid_column){key, label, essential, true},
                tb_word_interval(figure, report->metric, arena));
}

static void add_line(void *context, tb_line line, tb_arena *arena)
{
    tb_printout *report = context;
    double weight = NAN;
    for (int i = 0; i < line.count; i++) {
        if (is_wanted_in_a_row(&line.items[i], report->metric))
            put_in_row(report, &line.items[i], arena);
        if (is_headline(&line.items[i], report->metric))
            weight = line.items[i].value->number;
    }
    tb_grid_end_row(&report->grid, weight);
}

static void add_row(tb_printout *report, const tb_value *row)
{
    tb_note_miss(report, row);
    if (!tb_write_comparison(report, row))
        tb_each_line(row, add_line, report);
}

// Prints the rows gathered so far. A rate's bar is full at 100%, and any other at the largest in its table.
static void flush_table(tb_printout *report, const char *title)
{
    tb_table_style style = {.headings = true};
    for (int i = 0; i < report->grid.column_count; i++)
        if (is(report->grid.columns[i].label, report->metric) && tb_names_a_rate(report->metric))
            style.full_bar = 1;
    if (report->grid.column_count > 0)
        tb_start_paragraph(report->out, title);
    tb_terminal_table(report->out, &report->grid, style);
    tb_grid_end(&report->grid, report->out);
}

static void write_figures(tb_printout *report, tb_line figures, tb_arena *arena)
{
    tb_grid grid = tb_grid_start(report->out);
    for (int i = 0; i < figures.count; i++) {
        const tb_line_figure *figure = &figures.items[i];
        bool is_shown_below = figure->role == TB_FIGURE_WAVE || strstr(figure->key, "distributions.") == figure->key;
        if (is_shown_below || !is_wanted_in_a_row(figure, report->metric))
            continue;
        const char *interval = tb_word_interval(figure, report->metric, arena);
        tb_grid_put(&grid, (tb_grid_column){"name", "name", true, false}, figure->label);
        tb_grid_put(&grid, (tb_grid_column){"value", "value", true, true},
                    tb_word_figure(figure, report->metric, arena));
        if (*interval)
            tb_grid_put(&grid, (tb_grid_column){"interval", "interval", true, false},
                        tb_format(arena, "(95%%: %s)", interval));
        bool has_bar = figure->role == TB_FIGURE_METRIC && tb_names_a_rate(figure->name);
        tb_grid_end_row(&grid, has_bar ? figure->value->number : NAN);
    }
    tb_terminal_table(report->out, &grid, (tb_table_style){.full_bar = 1});
    tb_grid_end(&grid, report->out);
}

static void write_tables_within(tb_printout *report, const tb_value *object, const char *title, tb_arena *arena);

// The figure that a table's bars stand for.
static const char *subject_of(const char *key, const char *metric)
{
    static const char *const subjects[][2] = {{"waves", "cleared_rate"},
                                              {"units", "survival_rate"},
                                              {"actions", "use_rate"},
                                              {"checks", "success_rate"},
                                              {"ways", "loss_rate"}};
    for (int i = 0; i < TB_COUNT(subjects); i++)
        if (is(key, subjects[i][0]))
            return subjects[i][1];
    return metric;
}

static void write_table(tb_printout *report, const tb_value *owner, const char *key, const char *title, tb_arena *arena)
{
    const tb_value *table = tb_get(owner, key);
    const char *metric = report->metric;
    report->metric = subject_of(key, metric);
    for (int i = 0; i < table->count; i++) {
        tb_arena *scratch = tb_arena_new();
        if (is(key, "waves"))
            tb_grid_put(&report->grid, (tb_grid_column){"#", TB_PHRASE("wave"), true, true},
                        tb_format(scratch, "%d", i + 1));
        add_line(report, tb_flatten_entry(table->items[i], tb_part_is_exact(owner, key), scratch), scratch);
        tb_arena_free(scratch);
    }
    flush_table(report, title);
    report->metric = metric;
    for (int i = 0; i < table->count; i++) {
        const char *name = text_at(table->items[i], "name");
        name = *name ? name : text_at(table->items[i], "path");
        if (!is(key, "neighbours")) // their lines say enough
            write_tables_within(report, table->items[i], *name ? name : tb_path_index(arena, title, i), arena);
    }
}

static void write_tables_within(tb_printout *report, const tb_value *object, const char *title, tb_arena *arena)
{
    for (int i = 0; object->type == TB_OBJECT && i < object->count; i++) {
        const char *key = object->keys[i];
        if (is(key, "warnings") || is(key, "provenance") || is(key, "at") || is(key, "values"))
            continue;
        if (tb_write_standings(report->out, object, key, title, arena))
            continue;
        if (is(key, "log") && tb_is_table(object->items[i]))
            tb_write_log(report->out, object->items[i], arena);
        else if (is(key, "strategy") && tb_is_table(object->items[i]))
            tb_write_strategy(report->out, object->items[i], arena);
        else if (is(key, "jobs") && tb_get(object, "checks"))
            tb_write_adventure_jobs(report->out, object->items[i], arena);
        else if (is(key, "distributions") && object->items[i]->type == TB_OBJECT)
            tb_write_distributions(report->out, object->items[i], tb_part_is_exact(object, key), arena);
        else if (tb_is_table(object->items[i]))
            write_table(report, object, key, is(key, "rows") ? title : tb_path_key(arena, title, key), arena);
        else if (object->items[i]->type == TB_OBJECT)
            write_tables_within(report, object->items[i], tb_path_key(arena, title, key), arena);
    }
}

static void finish(tb_printout *report, const tb_value *answer)
{
    tb_arena *arena = tb_arena_new();
    if (!tb_write_balance(report, answer) && !tb_write_impact(report, answer) && !tb_write_worth(report, answer) &&
        !tb_write_survey(report->out, answer) && !tb_write_comparison(report, answer) &&
        !tb_write_matchups(report->out, answer)) {
        write_figures(report, tb_flatten(answer, arena), arena);
        flush_table(report, "");
        write_tables_within(report, answer, "", arena);
    }
    tb_lead_with_faults(report, answer, arena);
    tb_arena_free(arena);
}

const tb_answer_format tb_text_format = {"text", "text/plain; charset=utf-8", add_row, finish};
