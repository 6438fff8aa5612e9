#include "measure/outcome.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/crossplay.h"
#include "measure/journal.h"

enum { FEWEST_PILOT_TRIALS = 1024, FEWEST_TRIALS = 100 };

// A pilot's spread is itself an estimate, and falling short of the precision is worse than a few trials too many.
static const double pilot_margin = 1.15;

static double shown(tb_method method, double mean)
{
    return method == TB_METHOD_CLASSIC ? mean : tb_round_digits(mean);
}

static void single_out(tb_outcome *outcome, int metric)
{
    outcome->metric = outcome->figures[metric];
    outcome->metric.mean = shown(outcome->method, outcome->metric.mean);
}

static tb_outcome summarise(tb_arena *arena, const tb_model *model, const tb_settings *settings, int metric,
                            const tb_totals *totals)
{
    tb_outcome outcome = {.trials = settings->trials, .counters = totals->counters, .pairs = *totals->pairs};
    outcome.method = settings->method == TB_METHOD_CLASSIC ? TB_METHOD_CLASSIC : TB_METHOD_SAMPLED;
    outcome.pairs.after = totals->tallies[metric];
    outcome.figures = TB_ARRAY(arena, tb_figure, model->measure_count);
    for (int i = 0; i < model->measure_count; i++)
        outcome.figures[i] = tb_estimate(&model->measures[i], totals->tallies[i]);
    single_out(&outcome, metric);
    return outcome;
}

// What the journal keeps of a solution, before its figures and its counters.
enum { IS_SOLVED, WORK, FIGURES, FIGURE_NUMBERS = sizeof(tb_figure) / sizeof(double) };

// The next HP of a duel as a rule takes less than this, which is not worth an entry.
static const double least_seconds_journalled = 1e-4;

// A quick try that did not fit is kept too, since it is as slow as any and its reason is shown to nobody. But solving
// leaves a player's plan, or an adventure's table of checks, in the model, where the journal cannot put them back.
static bool is_worth_keeping(const tb_probe *probe, const tb_settings *settings, const tb_error *error)
{
    if (!tb_failed(error))
        return !probe->options.lists_checks;
    return tb_failed_with(error, TB_ERROR_NOT_EXACT) && settings->effort == TB_EFFORT_QUICK &&
           !probe->model->horizon.chooses;
}

static tb_journal_key key_of_solution(const tb_probe *probe, const tb_settings *settings)
{
    tb_journal_key key = tb_key_start("exact");
    tb_key_add(&key, settings->effort);
    tb_key_add_number(&key, settings->allowance.work);
    tb_key_add_number(&key, settings->allowance.trials);
    tb_key_add_variant(&key, probe);
    return key;
}

static bool solve_or_find(const tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_journal_entry *entry,
                          tb_outcome *outcome)
{
    bool has_journal = at.runtime->journal != NULL;
    double usual = has_journal ? tb_usual_seconds(at.meter, TB_WORK_SOLVING) : 0;
    bool looks = has_journal && !(probe->adjusted && usual > 0 && usual < least_seconds_journalled);
    entry->began = has_journal ? tb_seconds_now() : 0;
    entry->key = looks ? key_of_solution(probe, settings) : entry->key;
    if (looks && !tb_entry_open(entry, at))
        return false;
    if (entry->is_found)
        return entry->numbers[IS_SOLVED] != 0 ||
               tb_fail(at.error, TB_ERROR_NOT_EXACT, "method", "an exact answer would take too long");
    probe->model->allowance = settings->allowance;
    bool solved =
        tb_model_solve(probe->model, settings->effort, at.runtime, outcome->figures, outcome->counters, at.error);
    entry->numbers[IS_SOLVED] = solved;
    entry->numbers[WORK] = probe->model->work;
    if (!has_journal || (!looks && tb_seconds_now() < entry->began + least_seconds_journalled))
        return solved;
    entry->key = looks ? entry->key : key_of_solution(probe, settings);
    entry->count = solved ? entry->count : 0;
    tb_entry_close(entry, is_worth_keeping(probe, settings, at.error), at);
    return solved;
}

static bool solve(const tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome)
{
    const tb_model *model = probe->model;
    int metric = tb_find_metric(model, settings->metric, "metric", at.error);
    size_t counters = FIGURES + (size_t)model->measure_count * FIGURE_NUMBERS;
    tb_journal_entry entry = {.count = counters + (size_t)model->counter_count, .kind = TB_WORK_SOLVING, .units = 1};
    entry.numbers = TB_ARRAY(at.arena, double, entry.count);
    *outcome = (tb_outcome){TB_METHOD_EXACT, .figures = (tb_figure *)(entry.numbers + FIGURES),
                            .counters = entry.numbers + counters};
    if (metric < 0 || !solve_or_find(probe, settings, at, &entry, outcome))
        return false;
    outcome->work = entry.numbers[WORK];
    single_out(outcome, metric);
    tb_meter_add(at.meter, 1, settings->weight);
    return true;
}

bool tb_measure_paired(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes)
{
    if (!tb_require_time(settings, settings->trials, at.error))
        return false;
    tb_sampling sampling = {probes, .count = count, settings->seed, (uint64_t)settings->trials, settings->weight};
    for (int i = 0; i < count; i++) {
        sampling.watched[i] = tb_find_metric(probes[i].model, settings->metric, "metric", at.error);
        if (sampling.watched[i] < 0 || !tb_seat_player(&probes[i], i, settings, at))
            return false;
        if (tb_must_learn(&probes[i], i, settings))
            sampling.weight -= TB_LEARNING_SHARE * settings->weight / count;
    }
    tb_totals totals[TB_MOST_SAMPLED_TOGETHER];
    if (!tb_sample(&sampling, at, totals))
        return false;
    for (int i = 0; i < count; i++) {
        outcomes[i] = summarise(at.arena, probes[i].model, settings, sampling.watched[i], &totals[i]);
        outcomes[i].seated = probes[i].seated;
    }
    return tb_cross_play(probes, count, settings, at, outcomes);
}

uint64_t tb_derive_seed(uint64_t seed, const char *purpose)
{
    return tb_hash_text(seed, purpose) & TB_LARGEST_SEED;
}

bool tb_accept_trials(tb_settings *settings, double needed, tb_error *error)
{
    if (needed > tb_most_trials(settings->method))
        return tb_fail(error, "limit_exceeded", "precision",
                       "this precision needs about %.3g trials and the most is %.0f; ask for a wider one", needed,
                       tb_most_trials(settings->method));
    if (!tb_require_time(settings, needed, error))
        return false;
    settings->trials = fmax(needed, FEWEST_TRIALS);
    settings->precision = 0;
    return true;
}

bool tb_settle_trials(tb_probe *probe, tb_settings *settings, tb_workplace at)
{
    if (settings->precision == 0)
        return true;
    tb_settings pilot = *settings;
    pilot.trials = fmax(FEWEST_PILOT_TRIALS, 2 * tb_block_trials(probe->model));
    pilot.weight = 0;
    pilot.seed = tb_derive_seed(settings->seed, "pilot");
    tb_outcome seen;
    if (!tb_seat_player(probe, 0, settings, at) || !tb_measure_paired(probe, 1, &pilot, at, &seen))
        return false;
    double needed = ceil(pilot_margin * tb_trials_for_mean(seen.pairs.after, pilot.trials, settings->precision));
    if (probe->model->measures[tb_find_metric(probe->model, settings->metric, "", at.error)].kind == TB_MEASURE_RATE) {
        // Of the rates that the pilot leaves well possible, the one nearest a half needs the most trials.
        double reach = seen.metric.high - seen.metric.low;
        double hardest = fmax(seen.metric.mean - reach, fmin(0.5, seen.metric.mean + reach));
        needed = tb_trials_for_rate(hardest, settings->precision) * pilot.trials / seen.metric.count;
    }
    return tb_accept_trials(settings, isfinite(needed) ? ceil(needed) : pilot.trials, at.error);
}

bool tb_raise_trials(tb_probe *probe, tb_settings settings, tb_workplace at, double *most)
{
    if (!tb_settle_trials(probe, &settings, at))
        return false;
    *most = fmax(*most, settings.trials);
    return true;
}

static bool measure(tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome)
{
    if (settings->method == TB_METHOD_AUTO || settings->method == TB_METHOD_EXACT) {
        if (solve(probe, settings, at, outcome))
            return true;
        if (settings->method == TB_METHOD_EXACT || !tb_failed_with(at.error, TB_ERROR_NOT_EXACT))
            return false;
        *at.error = (tb_error){0};
    }
    tb_settings settled = *settings;
    return tb_settle_trials(probe, &settled, at) && tb_measure_paired(probe, 1, &settled, at, outcome);
}

bool tb_measure_variant(tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome)
{
    return tb_may_continue(at.runtime, at.error) &&
           (measure(probe, settings, at, outcome) || tb_blame(probe->changes, at.error));
}

void tb_write_result(tb_arena *arena, const tb_model *model, const tb_outcome *outcome, tb_value *result,
                     tb_value *warnings)
{
    tb_value *metrics = tb_object(arena), *intervals = tb_object(arena);
    for (int i = 0; i < model->metric_count; i++) {
        const char *name = tb_copy_text(arena, model->measures[i].name, strlen(model->measures[i].name));
        const tb_figure *figure = &outcome->figures[i];
        tb_put(arena, metrics, name, tb_number(arena, shown(outcome->method, figure->mean)));
        if (outcome->trials > 0)
            tb_put(arena, intervals, name, tb_write_interval(arena, (tb_interval){figure->low, figure->high}));
    }
    tb_put(arena, result, "metrics", metrics);
    tb_put(arena, result, "method", tb_text(arena, tb_method_name(outcome->method)));
    if (outcome->trials > 0) {
        tb_put(arena, result, "trials", tb_number(arena, outcome->trials));
        tb_put(arena, result, "intervals", intervals);
    }
    tb_write_learning(arena, &outcome->seated, result, warnings);
    for (int i = 0; model->warnings && i < model->warnings->count; i++)
        tb_append(arena, warnings, tb_copy_deep(arena, model->warnings->items[i]));
    tb_model_report(model, &(tb_report){outcome->figures, outcome->counters, outcome->trials, arena, result, warnings});
}
