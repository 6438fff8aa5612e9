// A simulator's ledger as a result: every field that its trials gave, and the standings of its characters.
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "games/simulator/simulator.h"
#include "math/statistics.h"
#include "model/estimate.h"

enum { FEWEST_TRIALS_JUDGED = 30 };

static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

// Fields and characters both start with their names. The order in which trials brought them is left to chance.
static const void *sorted(tb_arena *arena, const void *items, double count, size_t size)
{
    void *copy = tb_arena_copy(arena, items, (size_t)count, size);
    if (count > 1)
        qsort(copy, (size_t)count, size, by_name);
    return copy;
}

static void warn_of_gaps(const tb_ledger_field *field, const char *metric, const tb_report *report)
{
    bool is_never_false = field->is_truth != 0 && field->tally.sum == field->tally.count;
    if (is_never_false || tb_same_text(metric, "win_rate"))
        tb_warn(report->arena, report->warnings, "partial_field", tb_path_key(report->arena, "metrics", metric),
                tb_message(report->arena,
                           "some results lack '%s', and %s leaves those trials out; to count them, have the simulator "
                           "give false",
                           field->name, metric));
}

static void put_metrics(const tb_ledger *ledger, const tb_report *report)
{
    tb_arena *arena = report->arena;
    tb_value *metrics = tb_copy_shallow(arena, tb_get(report->fields, "metrics")), *counts = tb_object(arena);
    tb_value *intervals = tb_copy_shallow(arena, tb_get(report->fields, "intervals"));
    const tb_ledger_field *fields = sorted(arena, ledger->fields, ledger->field_count, sizeof *fields);
    for (int i = 0; i < ledger->field_count; i++) {
        const char *name = tb_metric_of_field(&fields[i], arena);
        tb_measure measure = {name, fields[i].is_truth != 0 ? TB_MEASURE_RATE : TB_MEASURE_MEAN};
        tb_figure figure = tb_estimate(&measure, fields[i].tally);
        tb_set(arena, metrics, name, tb_number(arena, tb_round_digits(figure.mean)));
        tb_set(arena, intervals, name, tb_write_interval(arena, (tb_interval){figure.low, figure.high}));
        if (figure.count < ledger->trials) {
            tb_set(arena, counts, name, tb_number(arena, figure.count));
            warn_of_gaps(&fields[i], name, report);
        }
    }
    tb_set(arena, report->fields, "metrics", metrics);
    tb_set(arena, report->fields, "intervals", intervals);
    if (counts->count)
        tb_put(arena, report->fields, "counts", counts);
}

static void put_standings(const tb_simulated *game, const tb_ledger *ledger, const tb_report *report)
{
    tb_arena *arena = report->arena;
    tb_value *characters = tb_list(arena), *seats = tb_list(arena);
    const tb_ledger_character *all = sorted(arena, ledger->characters, ledger->character_count, sizeof *all);
    for (int i = 0; i < ledger->character_count; i++) {
        tb_value *entry = tb_object(arena);
        tb_put(arena, entry, "name", tb_text(arena, all[i].name));
        tb_put_standing(arena, &all[i].standing, game->ties, entry);
        tb_append(arena, characters, entry);
    }
    double seated = 0;
    for (int i = 0; i < TB_MOST_SEATED && ledger->seats[i].tallies->count > 0; i++) {
        tb_value *entry = tb_object(arena);
        tb_put(arena, entry, "seat", tb_number(arena, i + 1));
        tb_put_standing(arena, &ledger->seats[i], game->ties, entry);
        tb_append(arena, seats, entry);
        seated += ledger->seats[i].tallies->count;
    }
    tb_put(arena, report->fields, "ties", tb_text(arena, tb_tie_names[game->ties]));
    tb_put(arena, report->fields, "fair_share",
           tb_number(arena, tb_round_digits(ledger->seats->tallies->count / seated)));
    tb_put(arena, report->fields, "characters", characters);
    tb_put(arena, report->fields, "seats", seats);
}

static void warn_of_absent_metrics(const tb_simulated *game, const tb_ledger *ledger, const tb_report *report)
{
    tb_arena *arena = report->arena;
    const char **given = TB_ARRAY(arena, const char *, (int)ledger->field_count);
    for (int i = 0; i < ledger->field_count; i++)
        given[i] = tb_metric_of_field(&ledger->fields[i], arena);
    for (int i = 1; i < game->model.metric_count; i++) {
        const char *name = game->model.measures[i].name;
        if (report->figures[i].count > 0)
            continue;
        const char *nearest = tb_nearest_name(name, given, (int)ledger->field_count);
        tb_warn(arena, report->warnings, "metric_missing", tb_path_key(arena, "metrics", name),
                tb_message(arena, "no result of the simulator gives %s%s", name,
                           nearest ? tb_message(arena, ", or did you mean '%.200s'?", nearest) : ""));
    }
}

// Truths alone may well all be the same, in a fight that is always won.
static bool never_varies(const tb_ledger *ledger)
{
    bool has_number = ledger->character_count > 0;
    for (int i = 0; i < ledger->field_count; i++) {
        const tb_tally *tally = &ledger->fields[i].tally;
        has_number |= ledger->fields[i].is_truth == 0;
        if (tally->count < ledger->trials || tally->squared_deviations > 1e-20 * tally->sum * tally->sum)
            return false;
    }
    for (int i = 0; i < ledger->character_count; i++)
        if (ledger->characters[i].standing.tallies[TB_AVERAGE_RANK].squared_deviations > 0)
            return false;
    return has_number && ledger->trials >= FEWEST_TRIALS_JUDGED;
}

void tb_report_simulated(const tb_model *model, const tb_report *report)
{
    const tb_simulated *game = (const tb_simulated *)model;
    const tb_ledger *ledger = (const tb_ledger *)report->counters;
    put_metrics(ledger, report);
    if (ledger->character_count > 0)
        put_standings(game, ledger, report);
    warn_of_absent_metrics(game, ledger, report);
    if (never_varies(ledger))
        tb_warn(report->arena, report->warnings, "no_variation", "scenario.simulator",
                TB_PHRASE("every seed gave the same result; if this game has chance in it, the simulator is ignoring "
                          "its seeds"));
}
