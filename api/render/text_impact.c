// An impact and a worth for a person to read: what is wrong first, then a line for each fight that moved, or each
// action.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

enum { MOST_NAMED = 10 };

static bool says(const tb_value *object, const char *key, const char *text)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_TEXT && strcmp(value->text, text) == 0;
}

static int count_saying(const tb_value *list, const char *key, const char *text)
{
    int count = 0;
    for (int i = 0; i < list->count; i++)
        count += says(list->items[i], key, text);
    return count;
}

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

static void put(tb_grid *grid, const char *key, const char *label, bool numeric, const char *text)
{
    tb_grid_put(grid, (tb_grid_column){key, label, true, numeric}, text);
}

// A member of an entry, to be worded as the figure called `name` would be.
static tb_line_figure figure_at(const tb_value *entry, const char *key, const char *name)
{
    return (tb_line_figure){
        .name = name, .value = tb_get(entry, key), .role = TB_FIGURE_OTHER, .exact = !tb_get(entry, "trials")};
}

static const char *word_member(const tb_value *entry, const char *key, const char *name, const char *metric,
                               tb_arena *arena)
{
    tb_line_figure figure = figure_at(entry, key, name);
    return tb_word_figure(&figure, metric, arena);
}

static void put_interval(tb_grid *grid, const tb_value *entry, const char *metric, tb_arena *arena)
{
    tb_line_figure figure = figure_at(entry, "interval", "change");
    figure.interval = figure.value && figure.value->type == TB_LIST ? figure.value : NULL;
    if (figure.interval)
        put(grid, "interval", "95%", true, tb_word_interval(&figure, metric, arena));
}

static const char *word_fight(const tb_value *row, tb_arena *arena)
{
    const tb_value *id = tb_get(tb_get(row, "at"), "encounter"), *mode = tb_get(tb_get(row, "at"), "mode");
    const char *name = id ? id->text : TB_PHRASE("the fight");
    return mode ? tb_format(arena, "%s (%s)", name, mode->text) : name;
}

static const char *word_entry(const tb_value *entry, tb_arena *arena)
{
    if (entry->type == TB_TEXT)
        return entry->text;
    const tb_value *name = tb_get(entry, "name"), *title = tb_get(entry, "title");
    if (title)
        return tb_format(arena, "%s (%s)", title->text, name->text);
    return name ? name->text : word_fight(entry, arena);
}

// The names of the first few entries whose `key` is `text`, or of any if that is NULL. NULL if there are none.
static const char *name_those(const tb_value *list, const char *key, const char *text, tb_arena *arena)
{
    const char *names = NULL;
    int count = 0;
    for (int i = 0; i < list->count; i++) {
        if ((key && !says(list->items[i], key, text)) || ++count > MOST_NAMED)
            continue;
        const char *name = word_entry(list->items[i], arena);
        names = names ? tb_format(arena, "%s, %s", names, name) : name;
    }
    return count > MOST_NAMED ? tb_message(arena, "%s and %d more", names, count - MOST_NAMED) : names;
}

static void write_names(tb_buffer *out, const char *label, const char *names, tb_arena *arena)
{
    if (names)
        write_line(out, tb_format(arena, "%s: %s", label, names));
}

static const char *word_gate(const tb_value *answer, const char *limit, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows"), *passed = tb_get(answer, "passed");
    int within = count_saying(rows, "check", "within");
    int faults = count_saying(rows, "check", "beyond") + count_saying(rows, "check", "uncertain") +
                 count_saying(rows, "status", "broken");
    if (passed && passed->number == 0)
        return faults ? TB_PHRASE("FAILED") : TB_PHRASE("FAILED: no fight could be compared, so nothing was checked");
    if (tb_get(answer, "compared")->number == 0)
        return TB_PHRASE("Nothing to compare: no fight that both versions can play has changed");
    return passed ? tb_message(arena, "Passed: %d checked, and none moves by more than %s", within, limit)
                  : TB_PHRASE("Not checked against a limit; give 'max_change' for that");
}

static void write_verdict(tb_printout *report, const tb_value *answer, tb_arena *arena)
{
    const tb_value *rows = tb_get(answer, "rows");
    const char *limit =
        tb_get(answer, "max_change") ? word_member(answer, "max_change", "gap", report->metric, arena) : "";
    write_line(report->out, word_gate(answer, limit, arena));
    for (int i = 0, shown = 0; i < rows->count && shown < MOST_NAMED; i++) {
        const tb_value *row = rows->items[i], *error = tb_get(row, "error");
        if (says(row, "status", "broken") && ++shown)
            write_line(report->out, tb_message(arena, "%s cannot be played: %s: %s", word_fight(row, arena),
                                               tb_get(error, "path")->text, tb_message_of(tb_get(error, "detail"))));
    }
    if (count_saying(rows, "status", "broken") > MOST_NAMED)
        write_line(report->out,
                   tb_message(arena, "In all, %d cannot be played", count_saying(rows, "status", "broken")));
    write_names(report->out, tb_message(arena, "Moved by more than %s", limit),
                name_those(rows, "check", "beyond", arena), arena);
    write_names(report->out, tb_message(arena, "May have moved by more than %s; give more 'trials'", limit),
                name_those(rows, "check", "uncertain", arena), arena);
    write_names(report->out, TB_PHRASE("Added"), name_those(rows, "status", "added", arena), arena);
    write_names(report->out, TB_PHRASE("Removed"), name_those(rows, "status", "removed", arena), arena);
    write_names(report->out, TB_PHRASE("Could not be played before"), name_those(rows, "status", "repaired", arena),
                arena);
    write_names(report->out, TB_PHRASE("Modes not checked (give 'modes')"),
                name_those(tb_get(answer, "unchecked_modes"), NULL, NULL, arena), arena);
}

static const char *word_remark(const tb_value *row)
{
    if (says(row, "check", "beyond"))
        return TB_PHRASE("TOO FAR");
    if (says(row, "check", "uncertain"))
        return TB_PHRASE("UNCERTAIN");
    return says(row, "status", "added") ? TB_PHRASE("Added") : "";
}

static bool has_moved(const tb_value *row)
{
    const tb_value *change = tb_get(row, "change"), *significant = tb_get(row, "significant");
    if (change->type != TB_NUMBER)
        return tb_get(row, "before")->type != TB_NULL || tb_get(row, "after")->type != TB_NULL;
    return *word_remark(row) || (significant ? significant->number != 0 : fabs(change->number) > 2e-9);
}

bool tb_write_impact(tb_printout *report, const tb_value *answer)
{
    if (!tb_get(answer, "unchecked_modes"))
        return false;
    tb_arena *arena = tb_arena_new();
    const tb_value *rows = tb_get(answer, "rows");
    const char *metric = report->metric;
    write_verdict(report, answer, arena);
    tb_grid grid = tb_grid_start(report->out);
    int still = 0;
    for (int i = 0; i < rows->count; i++) {
        const tb_value *row = rows->items[i];
        still += !has_moved(row) && says(row, "status", "changed") && tb_get(row, "change")->type == TB_NUMBER;
        if (!has_moved(row))
            continue;
        put(&grid, "fight", TB_PHRASE("encounter"), false, word_fight(row, arena));
        put(&grid, "before", tb_message(arena, "%s before", metric), true,
            word_member(row, "before", metric, metric, arena));
        put(&grid, "after", TB_PHRASE("after"), true, word_member(row, "after", metric, metric, arena));
        put(&grid, "change", TB_PHRASE("change"), true, word_member(row, "change", "change", metric, arena));
        put_interval(&grid, row, metric, arena);
        if (*word_remark(row))
            put(&grid, "check", TB_PHRASE("check"), false, word_remark(row));
        tb_grid_end_row(&grid, NAN);
    }
    tb_start_paragraph(report->out, "");
    tb_terminal_table(report->out, &grid, (tb_table_style){.headings = true});
    tb_grid_end(&grid, report->out);
    write_line(report->out, tb_message(arena, "Played with no change found: %d. Untouched, and not played: %.0f.",
                                       still, tb_get(answer, "untouched")->number));
    tb_arena_free(arena);
    return true;
}

static const char *word_verdict(const tb_value *action)
{
    static const char *const words[][2] = {{"unused", TB_PHRASE("unused")},
                                           {"harmful", TB_PHRASE("harmful")},
                                           {"minor", TB_PHRASE("minor")},
                                           {"useful", TB_PHRASE("useful")},
                                           {"essential", TB_PHRASE("essential")}};
    for (int i = 0; i < TB_COUNT(words); i++)
        if (says(action, "verdict", words[i][0]))
            return words[i][1];
    return "-";
}

// The encounter in which it makes the most difference, either way; NULL if there is none.
static const tb_value *where_it_matters(const tb_value *encounters)
{
    const tb_value *found = NULL;
    double most = 2e-9;
    for (int i = 0; i < encounters->count; i++) {
        double size = fabs(tb_get(encounters->items[i], "worth")->number);
        if (size > most && tb_get(encounters->items[i], "encounter")->type == TB_TEXT) {
            found = encounters->items[i];
            most = size;
        }
    }
    return found;
}

static bool is_worth(const tb_value *answer)
{
    return tb_get(answer, "better") && tb_get(answer, "actions");
}

bool tb_write_worth(tb_printout *report, const tb_value *answer)
{
    if (!is_worth(answer))
        return false;
    tb_arena *arena = tb_arena_new();
    const tb_value *actions = tb_get(answer, "actions");
    const char *metric = report->metric, *harmful = name_those(actions, "verdict", "harmful", arena);
    const char *unused = name_those(actions, "verdict", "unused", arena);
    write_names(report->out, TB_PHRASE("The player does better without"), harmful, arena);
    write_names(report->out, TB_PHRASE("Never used"), unused, arena);
    if (!harmful && !unused)
        write_line(report->out, TB_PHRASE("Nothing was found to be harmful or unused"));
    tb_grid grid = tb_grid_start(report->out);
    for (int i = 0; i < actions->count; i++) {
        const tb_value *action = actions->items[i], *most = where_it_matters(tb_get(action, "encounters"));
        put(&grid, "name", TB_PHRASE("name"), false, word_entry(action, arena));
        put(&grid, "verdict", TB_PHRASE("verdict"), false, word_verdict(action));
        put(&grid, "worth", tb_message(arena, "worth in %s", metric), true,
            word_member(action, "worth", "change", metric, arena));
        put_interval(&grid, action, metric, arena);
        if (most)
            put(&grid, "most", TB_PHRASE("matters most in"), false,
                tb_format(arena, "%s (%s)", tb_get(most, "encounter")->text,
                          word_member(most, "worth", "change", metric, arena)));
        tb_grid_end_row(&grid, NAN);
    }
    tb_start_paragraph(report->out, "");
    tb_terminal_table(report->out, &grid, (tb_table_style){.headings = true});
    tb_grid_end(&grid, report->out);
    tb_arena_free(arena);
    return true;
}

// The interval becomes two columns, as those of other figures do.
static const tb_value *worth_row(const tb_value *action, const tb_value *entry, tb_arena *arena)
{
    tb_value *row = tb_object(arena), *intervals = tb_object(arena);
    tb_put(arena, row, "name", tb_get(action, "name"));
    tb_put(arena, row, "kind", tb_get(action, "kind"));
    tb_put(arena, row, "part", tb_text(arena, entry == action ? "mean" : "encounter"));
    tb_put(arena, row, "encounter", entry == action ? tb_null() : tb_get(entry, "encounter"));
    for (int i = 0; i < entry->count; i++) {
        if (strcmp(entry->keys[i], "interval") == 0)
            tb_put(arena, intervals, "worth", entry->items[i]);
        else if (!tb_get(row, entry->keys[i]) && entry->items[i]->type != TB_LIST)
            tb_put(arena, row, entry->keys[i], entry->items[i]);
    }
    tb_put(arena, row, "intervals", intervals);
    return row;
}

const tb_value *tb_worth_as_rows(const tb_value *answer, tb_arena *arena)
{
    if (!is_worth(answer))
        return answer;
    const tb_value *actions = tb_get(answer, "actions");
    tb_value *rows = tb_list(arena), *sheet = tb_copy_shallow(arena, answer);
    for (int i = 0; i < actions->count; i++)
        tb_append(arena, rows, worth_row(actions->items[i], actions->items[i], arena));
    for (int i = 0; i < actions->count; i++) {
        const tb_value *encounters = tb_get(actions->items[i], "encounters");
        for (int j = 0; j < encounters->count; j++)
            tb_append(arena, rows, worth_row(actions->items[i], encounters->items[j], arena));
    }
    tb_put(arena, sheet, "rows", rows);
    return sheet;
}
