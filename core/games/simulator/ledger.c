#include "games/simulator/ledger.h"

#include <math.h>

#include "base/text.h"

// Past this, a spread could overflow.
static const double largest_number = 1e100;

static const char mean_prefix[] = "avg_", rate_suffix[] = "_rate";

const char *tb_metric_of_field(const tb_ledger_field *field, tb_arena *arena)
{
    return field->is_truth != 0 ? tb_format(arena, "%s%s", field->name, rate_suffix)
                                : tb_format(arena, "%s%s", mean_prefix, field->name);
}

static bool set_name(char *name, const char *text, size_t length)
{
    if (length <= TB_MOST_FIELD_BYTES)
        memcpy(name, text, length);
    return length <= TB_MOST_FIELD_BYTES;
}

// `avg_crit_rate` is the mean of a number called crit_rate.
bool tb_field_of_metric(const char *metric, tb_ledger_field *field)
{
    size_t length = strlen(metric), prefix = strlen(mean_prefix), suffix = strlen(rate_suffix);
    *field = (tb_ledger_field){.is_truth = strncmp(metric, mean_prefix, prefix) != 0};
    if (field->is_truth == 0)
        return set_name(field->name, metric + prefix, length - prefix);
    return length >= suffix && tb_same_text(metric + length - suffix, rate_suffix) &&
           set_name(field->name, metric, length - suffix);
}

static int position_of_field(const tb_ledger *ledger, const char *name, bool is_truth)
{
    int i = 0;
    while (i < ledger->field_count &&
           !(tb_same_text(ledger->fields[i].name, name) && (ledger->fields[i].is_truth != 0) == is_truth))
        i++;
    return i;
}

const tb_ledger_field *tb_find_ledger_field(const tb_ledger *ledger, const tb_ledger_field *wanted)
{
    int position = position_of_field(ledger, wanted->name, wanted->is_truth != 0);
    return position < ledger->field_count ? &ledger->fields[position] : NULL;
}

double tb_value_of_field(const tb_value *result, const tb_ledger_field *field)
{
    const tb_value *value = tb_get(result, field->name);
    return value && value->type == (field->is_truth != 0 ? TB_BOOLEAN : TB_NUMBER) ? value->number : NAN;
}

static const char *too_long(const char *name, tb_arena *arena)
{
    return tb_message(arena, "the name '%.40s' is longer than %d bytes", name, TB_MOST_FIELD_BYTES);
}

static const char *add_to_field(tb_ledger *ledger, const char *name, bool is_truth, tb_tally tally, tb_arena *arena)
{
    int position = position_of_field(ledger, name, is_truth);
    if (position == TB_MOST_FIELDS)
        return tb_message(arena, "its results have more than %d different fields", TB_MOST_FIELDS);
    tb_ledger_field *field = &ledger->fields[position];
    if (position == ledger->field_count) {
        if (!set_name(field->name, name, strlen(name)))
            return too_long(name, arena);
        field->is_truth = is_truth;
        ledger->field_count++;
    }
    tb_tally_merge(&field->tally, tally);
    return NULL;
}

static void merge_standings(tb_standing *into, const tb_standing *more)
{
    for (int part = 0; part < TB_STANDING_PARTS; part++)
        tb_tally_merge(&into->tallies[part], more->tallies[part]);
}

static const char *add_to_character(tb_ledger *ledger, const char *name, const tb_standing *standing, tb_arena *arena)
{
    int position = 0;
    while (position < ledger->character_count && !tb_same_text(ledger->characters[position].name, name))
        position++;
    if (position == TB_MOST_CHARACTERS)
        return tb_message(arena, "its seats have more than %d different names", TB_MOST_CHARACTERS);
    if (position == ledger->character_count) {
        if (!set_name(ledger->characters[position].name, name, strlen(name)))
            return too_long(name, arena);
        ledger->character_count++;
    }
    merge_standings(&ledger->characters[position].standing, standing);
    return NULL;
}

static double number_at(const tb_value *object, const char *key)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_NUMBER && fabs(value->number) <= largest_number ? value->number : NAN;
}

// Only the order of the ranks counts, so they may start at 0, and ties may be followed by a gap or not.
static tb_placing placing_of(const tb_value *seats, int seat)
{
    double rank = number_at(seats->items[seat], "rank");
    tb_placing placing = {1, 0, number_at(seats->items[seat], "points")};
    for (int i = 0; i < seats->count; i++) {
        placing.rank += number_at(seats->items[i], "rank") < rank;
        placing.sharing += number_at(seats->items[i], "rank") == rank;
    }
    return placing;
}

static const char *enter_seats(tb_ledger *ledger, const tb_value *seats, tb_arena *arena)
{
    if (seats->count > TB_MOST_SEATED)
        return tb_message(arena, "a result has more than %d seats", TB_MOST_SEATED);
    const char *fault = NULL;
    for (int i = 0; i < seats->count && !fault; i++) {
        const tb_value *name = tb_get(seats->items[i], "name");
        if (!name || name->type != TB_TEXT || isnan(number_at(seats->items[i], "rank")))
            return TB_PHRASE("each of `seats` needs a `name` that is text and a `rank` that is a number");
        tb_standing standing = {0};
        tb_count_finish(&standing, placing_of(seats, i), 1);
        merge_standings(&ledger->seats[i], &standing);
        fault = add_to_character(ledger, name->text, &standing, arena);
    }
    return fault;
}

// Python's and GDScript's numbers pass for truths, so a `win` of another type is a slip that would lose the win rate.
static const char *find_fault(const tb_value *result, tb_arena *arena)
{
    const tb_value *win = tb_get(result, "win"), *error = tb_get(result, "error");
    if (result->type != TB_OBJECT)
        return TB_PHRASE("a result is not an object such as {\"win\": true}");
    if (error && error->type == TB_TEXT && *error->text)
        return tb_message(arena, "a result has the error '%.200s'", error->text);
    return win && win->type != TB_BOOLEAN && win->type != TB_NULL ? TB_PHRASE("`win` is neither true nor false") : NULL;
}

const char *tb_enter_result(tb_ledger *ledger, const tb_value *result, tb_arena *arena)
{
    const char *fault = find_fault(result, arena);
    bool has_figure = false;
    for (int i = 0; i < result->count && !fault; i++) {
        const tb_value *value = result->items[i];
        bool is_seats = value->type == TB_LIST && value->count > 0 && tb_same_text(result->keys[i], "seats");
        if (value->type == TB_NUMBER && fabs(value->number) > largest_number)
            fault = tb_message(arena, "'%.60s' is beyond 1e100", result->keys[i]);
        else if (value->type == TB_BOOLEAN || value->type == TB_NUMBER)
            fault = add_to_field(ledger, result->keys[i], value->type == TB_BOOLEAN, (tb_tally){1, value->number, 0},
                                 arena);
        else if (is_seats)
            fault = enter_seats(ledger, value, arena);
        else
            continue;
        has_figure = true;
    }
    ledger->trials++;
    return fault || has_figure ? fault : TB_PHRASE("a result has no number, no true or false and no `seats`");
}

const char *tb_merge_ledgers(tb_ledger *into, const tb_ledger *more, tb_arena *arena)
{
    const char *fault = NULL;
    if (into->trials == 0)
        memcpy(into->version, more->version, sizeof into->version);
    into->trials += more->trials;
    for (int i = 0; i < more->field_count && !fault; i++)
        fault = add_to_field(into, more->fields[i].name, more->fields[i].is_truth != 0, more->fields[i].tally, arena);
    for (int i = 0; i < more->character_count && !fault; i++)
        fault = add_to_character(into, more->characters[i].name, &more->characters[i].standing, arena);
    for (int i = 0; i < TB_MOST_SEATED && more->character_count > 0; i++)
        merge_standings(&into->seats[i], &more->seats[i]);
    return fault;
}
