// Drives a model through model.h, as an analysis would.
#include "engines.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static int measure_of(const tb_model *model, int metric)
{
    for (int i = 0; i < model->metric_count; i++)
        if (strcmp(model->measures[i].name, tb_slow_metric_names[metric]) == 0)
            return i;
    return -1;
}

static void write_answer(tb_run *run, const tb_model *model, tb_report report)
{
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        run->means[i] = measure_of(model, i) < 0 ? INFINITY : report.figures[measure_of(model, i)].mean;
    tb_arena *arena = report.arena;
    if (!arena)
        return;
    tb_value *metrics = tb_object(arena);
    for (int i = 0; i < model->metric_count; i++)
        tb_put(arena, metrics, tb_format(arena, "%s", model->measures[i].name),
               tb_number(arena, report.figures[i].mean));
    run->answer = report.fields = tb_object(arena);
    report.warnings = tb_list(arena);
    tb_put(arena, report.fields, "metrics", metrics);
    tb_model_report(model, &report);
}

static tb_run solve(tb_model *model, tb_effort effort, tb_arena *answer_arena)
{
    tb_run run = {0};
    tb_arena *arena = tb_arena_new();
    tb_runtime runtime = tb_runtime_defaults();
    tb_figure *figures = TB_ARRAY(arena, tb_figure, model->measure_count);
    double *counters = TB_ARRAY(arena, double, model->counter_count + 1);
    if (tb_model_solve(model, effort, &runtime, figures, counters, &run.error))
        write_answer(&run, model, (tb_report){.figures = figures, .counters = counters, .arena = answer_arena});
    tb_arena_free(arena);
    return run;
}

tb_run tb_run_model(tb_model *model)
{
    return solve(model, TB_EFFORT_FULL, NULL);
}

tb_run tb_answer_exactly(tb_run_request request)
{
    tb_run run = {0};
    tb_model *model = tb_model_compile(request.scenario, (tb_model_options){.detail = request.detail}, &run.error);
    if (model)
        run = solve(model, request.effort, request.arena);
    tb_model_free(model);
    return run;
}

tb_run tb_run_exact(const tb_value *scenario, bool detail)
{
    return tb_answer_exactly((tb_run_request){.scenario = scenario, .detail = detail, .effort = TB_EFFORT_FULL});
}

static void mix_in(uint64_t *hash, double number)
{
    uint64_t bits = 1;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    *hash = (*hash ^ bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U + 1;
}

static tb_block new_block(tb_arena *arena, const tb_model *model, uint64_t seed)
{
    return (tb_block){
        .seed = seed,
        .tallies = TB_ARRAY(arena, tb_tally, model->measure_count),
        .counters = TB_ARRAY(arena, double, model->counter_count + 1),
        .values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS),
    };
}

static void add_block(tb_run *run, const tb_model *model, const tb_block *block, tb_tally *totals)
{
    for (int i = 0; i < model->measure_count; i++)
        tb_tally_merge(&totals[i], block->tallies[i]);
    for (int trial = 0; trial < block->trials; trial++) {
        if (!isnan(block->values[trial])) {
            run->watched.count++;
            run->watched.sum += block->values[trial];
        }
        mix_in(&run->watched_hash, block->values[trial]);
    }
}

static const tb_figure *sum_up(tb_run *run, tb_arena *arena, const tb_model *model, const tb_tally *totals,
                               const double *counters)
{
    tb_figure *figures = TB_ARRAY(arena, tb_figure, model->measure_count);
    for (int i = 0; i < model->measure_count; i++) {
        double mean = totals[i].count > 0 ? totals[i].sum / totals[i].count : NAN;
        figures[i] = (tb_figure){mean, mean, mean, totals[i].count};
        mix_in(&run->totals_hash, totals[i].count);
        mix_in(&run->totals_hash, totals[i].sum);
        mix_in(&run->totals_hash, totals[i].squared_deviations);
    }
    for (int i = 0; i < model->counter_count; i++)
        mix_in(&run->totals_hash, counters[i]);
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        if (measure_of(model, i) >= 0)
            run->tallies[i] = totals[measure_of(model, i)];
    return figures;
}

static void sample(tb_run *run, const tb_model *model, const tb_runtime *runtime, const tb_run_request *request)
{
    tb_arena *arena = tb_arena_new();
    tb_sampler *sampler = tb_sampler_new(model, runtime);
    tb_tally *totals = TB_ARRAY(arena, tb_tally, model->measure_count);
    tb_block block = new_block(arena, model, request->seed);
    block.watched = measure_of(model, request->watched);
    for (int first = 0; first < TB_RUN_TRIALS; first += TB_BLOCK_TRIALS) {
        block.first_trial = (uint64_t)first;
        block.trials = (int)fmin(TB_BLOCK_TRIALS, TB_RUN_TRIALS - first);
        if (!tb_sampler_run(sampler, &block, &run->error))
            break;
        add_block(run, model, &block, totals);
    }
    if (!tb_failed(&run->error))
        write_answer(run, model,
                     (tb_report){.figures = sum_up(run, arena, model, totals, block.counters),
                                 .counters = block.counters,
                                 .trials = TB_RUN_TRIALS,
                                 .arena = request->arena});
    tb_sampler_free(sampler);
    tb_arena_free(arena);
}

tb_run tb_answer_by_sampling(tb_run_request request)
{
    tb_run run = {0};
    tb_runtime runtime = tb_runtime_defaults();
    runtime.kernel = request.kernel;
    tb_model *model = tb_model_compile(request.scenario, (tb_model_options){.detail = request.detail}, &run.error);
    if (model && tb_model_prepare(model, &runtime, &run.error))
        sample(&run, model, &runtime, &request);
    tb_model_free(model);
    return run;
}

tb_run tb_run_sampled(const tb_value *scenario, tb_kernel kernel, uint64_t seed, int watched)
{
    return tb_answer_by_sampling(
        (tb_run_request){.scenario = scenario, .kernel = kernel, .seed = seed, .watched = watched});
}

bool tb_first_trials(const tb_value *scenario, uint64_t seed, double values[TB_SLOW_METRICS][TB_FIRST_TRIALS],
                     tb_error *error)
{
    tb_runtime runtime = tb_runtime_defaults();
    tb_model *model = tb_model_compile(scenario, (tb_model_options){0}, error);
    if (model && tb_model_prepare(model, &runtime, error)) {
        tb_arena *arena = tb_arena_new();
        tb_sampler *sampler = tb_sampler_new(model, &runtime);
        tb_block block = new_block(arena, model, seed);
        block.trials = TB_FIRST_TRIALS;
        for (int metric = 0; metric < TB_SLOW_METRICS && !tb_failed(error); metric++) {
            block.watched = measure_of(model, metric);
            block.values = values[metric];
            tb_sampler_run(sampler, &block, error);
        }
        tb_sampler_free(sampler);
        tb_arena_free(arena);
    }
    tb_model_free(model);
    return !tb_failed(error);
}

double tb_sampling_slack(double variance, double range, double samples)
{
    const double surprise = 26; // minus the logarithm of the chance
    return sqrt(2 * variance * surprise / samples) + 2 * range * surprise / (3 * samples);
}
