// convergence: how far a sampled figure strays from seed to seed, at each number of trials.
#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "study/study.h"

enum { MOST_SIZES = 100, MOST_SEEDS = 10000, DEFAULT_SEEDS = 20, SEED_STRIDE = 7919 };

typedef struct convergence_plan {
    double *sizes;
    uint64_t *seeds;
    int size_count, seed_count;
    bool trials_given, seed_given;
    double total_trials;
    tb_tally pooled; // the metric over every seed of the largest size so far
    double pooled_trials;

    tb_interval range; // of the means at the present size
    tb_tally means, trials_of_size;
} convergence_plan;

static int read_length(tb_field list, int most, int fallback, const char *wanted)
{
    int count = list.value ? tb_read_count(list, TB_LIST, most) : fallback;
    return count ? count : tb_field_fail(list, wanted);
}

static void read_sizes(const tb_study *study, tb_field sizes, convergence_plan *plan)
{
    static const double defaults[] = {100, 1000, 10000};
    plan->size_count = read_length(sizes, MOST_SIZES, TB_COUNT(defaults), TB_PHRASE("one or more numbers of trials"));
    plan->sizes = TB_ARRAY(study->arena, double, plan->size_count);
    for (int i = 0; i < plan->size_count; i++) {
        if (!sizes.value)
            plan->sizes[i] = defaults[i % TB_COUNT(defaults)];
        else if (tb_require(tb_item(sizes, i), TB_PHRASE("a number of trials")))
            plan->sizes[i] = tb_read_whole(tb_item(sizes, i), 1, tb_most_trials(study->settings.method), 1);
    }
}

static void read_seeds(tb_field seeds, convergence_plan *plan)
{
    plan->seed_count = read_length(seeds, MOST_SEEDS, DEFAULT_SEEDS, TB_PHRASE("one or more seeds"));
    plan->seeds = TB_ARRAY(seeds.arena, uint64_t, plan->seed_count);
    for (int i = 0; i < plan->seed_count; i++) {
        if (!seeds.value)
            plan->seeds[i] = (uint64_t)(i + 1) * SEED_STRIDE;
        else if (tb_require(tb_item(seeds, i), TB_PHRASE("a seed")))
            plan->seeds[i] = tb_read_seed(tb_item(seeds, i));
    }
}

// Runs of the same fights would make the spread too small.
static void require_distinct_seeds(const tb_study *study, const convergence_plan *plan)
{
    uint64_t used_bits = study->settings.script ? study->settings.script->seed_bits : UINT64_MAX;
    for (int i = 0; i < plan->seed_count && !tb_failed(study->error); i++)
        for (int earlier = 0; earlier < i; earlier++)
            if (((plan->seeds[i] ^ plan->seeds[earlier]) & used_bits) == 0)
                tb_fail(study->error, "invalid_value", tb_path_index(study->arena, "seeds", i),
                        "this seed gives the same fights as seeds.%d, so the spread would come out too small; remove "
                        "it or give another",
                        earlier);
}

static void warn_of_misleading_fields(tb_study *study, const convergence_plan *plan)
{
    if (plan->trials_given)
        tb_study_warn(study, "unused_field", "trials",
                      TB_PHRASE("convergence does not use 'trials'; list the counts in 'sizes'"));
    if (plan->seed_given)
        tb_study_warn(study, "unused_field", "seed",
                      TB_PHRASE("convergence does not use 'seed'; list the seeds in 'seeds'"));
}

static void *read_convergence(tb_study *study, tb_field request)
{
    convergence_plan *plan = TB_NEW(study->arena, convergence_plan);
    read_sizes(study, tb_member(request, "sizes"), plan);
    read_seeds(tb_member(request, "seeds"), plan);
    require_distinct_seeds(study, plan);
    plan->trials_given = tb_member(request, "trials").value != NULL;
    plan->seed_given = tb_member(request, "seed").value != NULL;
    for (int i = 0; i < plan->size_count; i++)
        plan->total_trials += plan->sizes[i] * plan->seed_count;
    if (tb_study_open(study, (tb_changes){0}) && tb_study_expect_runs(study, 1) &&
        plan->total_trials > study->settings.most_trials_in_time)
        tb_fail(study->error, TB_ERROR_USE_A_JOB, "sizes",
                "%.0f trials in all would take longer than a direct request may; give smaller sizes or fewer seeds, "
                "or run it as a job or with the tenbin command",
                plan->total_trials);
    return plan;
}

// NaN where no exact figure fits, which is a failure only if the exact method was asked for.
static bool solve(tb_study *study, tb_probe *probe, double *exact)
{
    tb_settings settings = study->settings;
    settings.weight = 0;
    settings.method = TB_METHOD_EXACT;
    settings.script = NULL;
    settings.allowance.work = INFINITY; // no sample could stand in for this figure
    tb_outcome outcome;
    *exact = NAN;
    if (tb_measure_variant(probe, &settings, tb_study_workplace(study, study->arena), &outcome)) {
        *exact = outcome.metric.mean;
        tb_study_write_result(study, probe->model, &outcome, tb_object(study->arena)); // for its warnings
    } else if (study->settings.method != TB_METHOD_EXACT && tb_failed_with(study->error, TB_ERROR_NOT_EXACT)) {
        *study->error = (tb_error){0};
        tb_study_add_warnings(study, probe->model->warnings);
    }
    return !tb_failed(study->error);
}

// A script only samples, so its runs are held to the exact figure of the game that it plays.
static bool find_exact(tb_study *study, double *exact)
{
    if (!study->settings.script)
        return solve(study, &study->probe, exact);
    tb_probe game = {.scenario = study->scenario};
    bool fine = tb_probe_move(&game, (tb_changes){0}, study->error) && solve(study, &game, exact);
    tb_probe_close(&game);
    return fine;
}

static void describe_run(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    (void)arena;
    const convergence_plan *plan = context;
    group->is_paired = true;
    group->settings.seed = plan->seeds[index];
    group->settings.weight = group->settings.trials / plan->total_trials;
}

static const tb_value *write_row(tb_arena *arena, double trials, tb_interval range, tb_tally means)
{
    tb_value *row = tb_object(arena);
    tb_put(arena, row, "trials", tb_number(arena, trials));
    tb_put(arena, row, "min", tb_number(arena, tb_round_digits(range.low)));
    tb_put(arena, row, "max", tb_number(arena, tb_round_digits(range.high)));
    tb_put(arena, row, "spread", tb_number(arena, tb_round_sum(range.high, -range.low)));
    tb_put(
        arena, row, "stddev",
        tb_number(arena, means.count > 1 ? tb_round_digits(sqrt(means.squared_deviations / (means.count - 1))) : NAN));
    return row;
}

static bool record_run(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)index, (void)scratch;
    convergence_plan *plan = context;
    tb_tally tally = measured->outcome.pairs.after;
    if (tally.count == 0)
        return true;
    double mean = tally.sum / tally.count;
    plan->range = (tb_interval){fmin(plan->range.low, mean), fmax(plan->range.high, mean)};
    tb_tally_merge(&plan->means, (tb_tally){1, mean, 0});
    tb_tally_merge(&plan->trials_of_size, tally);
    return true;
}

static bool run_size(tb_study *study, convergence_plan *plan, double trials, tb_value *rows)
{
    tb_settings settings = study->settings;
    settings.method = settings.script ? settings.method : TB_METHOD_SAMPLED;
    settings.trials = trials;
    plan->range = (tb_interval){NAN, NAN};
    plan->means = plan->trials_of_size = (tb_tally){0};
    if (!tb_study_measure(study,
                          (tb_variants){plan, 0, plan->seed_count, describe_run, record_run, .settings = &settings}))
        return false;
    if (plan->means.count < plan->seed_count)
        tb_study_warn(study, "metric_missing", "sizes",
                      TB_PHRASE("some runs had no trial that gives this metric, and are left out"));
    if (trials * plan->seed_count > plan->pooled_trials) {
        plan->pooled = plan->trials_of_size;
        plan->pooled_trials = trials * plan->seed_count;
    }
    return tb_study_add_row(study, rows, write_row(study->arena, trials, plan->range, plan->means));
}

static double trials_needed(const tb_study *study, const convergence_plan *plan, double exact)
{
    if (study->metric_kind != TB_MEASURE_RATE)
        return tb_trials_for_mean(plan->pooled, plan->pooled_trials, study->settings.precision);
    return tb_trials_for_rate(isnan(exact) ? plan->pooled.sum / plan->pooled.count : exact, study->settings.precision);
}

static bool run_convergence(tb_study *study, void *data, tb_value *answer)
{
    convergence_plan *plan = data;
    tb_arena *arena = study->arena;
    double exact = NAN;
    if (!find_exact(study, &exact))
        return false;
    if (tb_model_learns(study->probe.model)) { // once, on all the threads
        tb_study_guess_runs(study, 1 + TB_LEARNING_SHARE);
        if (!tb_seat_player(&study->probe, 0, &study->settings, tb_study_workplace(study, arena)))
            return false;
    }
    tb_value *rows = tb_list(arena);
    for (int i = 0; i < plan->size_count; i++)
        if (!run_size(study, plan, plan->sizes[i], rows))
            return false;
    warn_of_misleading_fields(study, plan);
    tb_method method = study->settings.script ? study->settings.method : TB_METHOD_SAMPLED;
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "method", tb_text(arena, tb_method_name(method)));
    tb_put(arena, answer, "rows", rows);
    if (!isnan(exact))
        tb_put(arena, answer, "exact", tb_number(arena, exact));
    if (study->settings.precision > 0)
        tb_put(arena, answer, "trials_needed", tb_number(arena, trials_needed(study, plan, exact)));
    return true;
}

static void cut_convergence(tb_study *study, void *data, tb_cutting *cutting)
{
    const convergence_plan *plan = data;
    double runs = plan->size_count * plan->seed_count;
    study->settings.method = study->settings.script ? study->settings.method : TB_METHOD_SAMPLED;
    study->settings.trials = plan->total_trials / runs;
    study->settings.precision = 0;
    cutting->workers = tb_useful_workers(study, runs);
    cutting->rows = plan->size_count;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "sizes", "seeds", NULL};
const tb_analysis tb_convergence = {"convergence", fields, read_convergence, run_convergence, cut_convergence};
