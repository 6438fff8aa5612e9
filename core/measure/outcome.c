#include "measure/outcome.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/spans.h"

enum { PILOT_TRIALS = 2 * TB_BLOCK_TRIALS, FEWEST_TRIALS = 100 };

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
    tb_outcome outcome = {.trials = settings->trials, .counters = totals->counters, .pairs = totals->pairs};
    outcome.method = settings->method == TB_METHOD_CLASSIC ? TB_METHOD_CLASSIC : TB_METHOD_SAMPLED;
    outcome.pairs.after = totals->tallies[metric];
    outcome.figures = TB_ARRAY(arena, tb_figure, model->measure_count);
    for (int i = 0; i < model->measure_count; i++)
        outcome.figures[i] = tb_estimate(&model->measures[i], totals->tallies[i]);
    single_out(&outcome, metric);
    return outcome;
}

static bool solve(const tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome)
{
    tb_model *model = probe->model;
    int metric = tb_find_metric(model, settings->metric, "metric", at.error);
    *outcome = (tb_outcome){.method = TB_METHOD_EXACT};
    outcome->figures = TB_ARRAY(at.arena, tb_figure, model->measure_count);
    outcome->counters = TB_ARRAY(at.arena, double, model->counter_count);
    if (metric < 0 ||
        !tb_model_solve(model, settings->effort, at.runtime, outcome->figures, outcome->counters, at.error))
        return false;
    single_out(outcome, metric);
    tb_tell_share(at.runtime, 1, settings->share);
    return true;
}

static bool play_whole_runs(const tb_sampling *sampling, tb_workplace at, tb_totals *totals)
{
    for (int i = 0; i < sampling->count; i++) {
        if (!tb_model_sample_run(sampling->models[i], sampling->seed, (int)sampling->trials, at.runtime,
                                 totals[i].tallies, at.error))
            return false;
        totals[i].pairs.before = totals[0].tallies[sampling->watched[0]];
        tb_tell_share(at.runtime, 1, sampling->share);
    }
    return true;
}

static bool play(const tb_sampling *sampling, const tb_settings *settings, tb_workplace at, tb_totals *totals)
{
    if (settings->script)
        return play_whole_runs(sampling, at, totals);
    if (settings->spans)
        return tb_sample_spans(settings->spans, sampling, at.runtime, totals, at.error);
    return tb_sample(sampling, at.runtime, totals, at.error);
}

bool tb_measure_paired(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes)
{
    if (!tb_require_time(settings, settings->trials, at.error))
        return false;
    tb_sampling sampling = {.count = count, .seed = settings->seed, .trials = (uint64_t)settings->trials};
    sampling.share = settings->share;
    tb_totals totals[TB_MOST_SAMPLED_TOGETHER];
    for (int i = 0; i < count; i++) {
        probes[i].options.script = settings->script;
        if (!tb_probe_prepare(&probes[i], at.runtime, at.error))
            return false;
        sampling.models[i] = probes[i].model;
        sampling.watched[i] = tb_find_metric(probes[i].model, settings->metric, "metric", at.error);
        if (sampling.watched[i] < 0)
            return false;
        totals[i] = tb_totals_new(at.arena, probes[i].model);
    }
    if (!play(&sampling, settings, at, totals))
        return false;
    for (int i = 0; i < count; i++)
        outcomes[i] = summarise(at.arena, probes[i].model, settings, sampling.watched[i], &totals[i]);
    return true;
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
    pilot.trials = PILOT_TRIALS;
    pilot.share = 0;
    pilot.seed = tb_derive_seed(settings->seed, "pilot");
    tb_runtime quiet = tb_runtime_for_part(at.runtime);
    tb_outcome seen;
    if (!tb_measure_paired(probe, 1, &pilot, (tb_workplace){&quiet, at.arena, at.error}, &seen))
        return false;
    double needed = ceil(pilot_margin * tb_trials_for_mean(seen.pairs.after, PILOT_TRIALS, settings->precision));
    if (probe->model->measures[tb_find_metric(probe->model, settings->metric, "", at.error)].kind == TB_MEASURE_RATE) {
        // Of the rates that the pilot leaves well possible, the one nearest a half needs the most trials.
        double reach = seen.metric.high - seen.metric.low;
        double hardest = fmax(seen.metric.mean - reach, fmin(0.5, seen.metric.mean + reach));
        needed = tb_trials_for_rate(hardest, settings->precision) * PILOT_TRIALS / seen.metric.count;
    }
    return tb_accept_trials(settings, isfinite(needed) ? ceil(needed) : PILOT_TRIALS, at.error);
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
    for (int i = 0; model->warnings && i < model->warnings->count; i++)
        tb_append(arena, warnings, tb_copy_deep(arena, model->warnings->items[i]));
    tb_model_report(model, &(tb_report){outcome->figures, outcome->counters, outcome->trials, arena, result, warnings});
}

void tb_study_write_result(tb_study *study, const tb_model *model, const tb_outcome *outcome, tb_value *result)
{
    tb_value *warnings = tb_list(study->arena);
    tb_write_result(study->arena, model, outcome, result, warnings);
    tb_study_add_warnings(study, warnings);
}

void tb_check_precision(tb_study *study, const tb_outcome *outcome, double precision)
{
    if (precision > 0 && outcome->trials > 0 && !(outcome->metric.high - outcome->metric.low <= 2 * precision))
        tb_study_warn(study, "precision_not_met", "precision",
                      "an interval came out wider than the pilot run promised; give 'trials' to sample more");
}
