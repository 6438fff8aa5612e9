// Drives a model through model.h, as an analysis would.
#include "engines.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

static int measure_of(const tb_model *model, int metric)
{
    for (int i = 0; i < model->metric_count; i++)
        if (strcmp(model->measures[i].name, tb_slow_metric_names[metric]) == 0)
            return i;
    return -1;
}

tb_run tb_run_model(tb_model *model)
{
    tb_run run = {0};
    tb_arena *arena = tb_arena_new();
    tb_runtime runtime = tb_runtime_defaults();
    tb_figure *figures = TB_ARRAY(arena, tb_figure, model->measure_count);
    double *counters = TB_ARRAY(arena, double, model->counter_count + 1);
    if (tb_model_solve(model, TB_EFFORT_FULL, &runtime, figures, counters, &run.error))
        for (int i = 0; i < TB_SLOW_METRICS; i++)
            run.means[i] = measure_of(model, i) < 0 ? INFINITY : figures[measure_of(model, i)].mean;
    tb_arena_free(arena);
    return run;
}

tb_run tb_run_exact(const tb_value *scenario, bool detail)
{
    tb_run run = {0};
    tb_model *model = tb_model_compile(scenario, (tb_model_options){.detail = detail}, &run.error);
    if (model)
        run = tb_run_model(model);
    tb_model_free(model);
    return run;
}

static void add_block(tb_run *run, const tb_model *model, const tb_block *block)
{
    for (int i = 0; i < TB_SLOW_METRICS; i++) {
        if (measure_of(model, i) >= 0)
            tb_tally_merge(&run->tallies[i], block->tallies[measure_of(model, i)]);
        run->means[i] = run->tallies[i].count > 0 ? run->tallies[i].sum / run->tallies[i].count : NAN;
    }
    for (int trial = 0; trial < block->trials; trial++) {
        uint64_t bits = 1;
        if (!isnan(block->values[trial])) {
            memcpy(&bits, &block->values[trial], sizeof bits);
            run->watched.count++;
            run->watched.sum += block->values[trial];
        }
        run->watched_hash = (run->watched_hash ^ bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U + 1;
    }
}

static void sample(tb_run *run, const tb_model *model, const tb_runtime *runtime, uint64_t seed, int watched)
{
    tb_arena *arena = tb_arena_new();
    tb_sampler *sampler = tb_sampler_new(model, runtime);
    tb_block block = {
        .seed = seed,
        .tallies = TB_ARRAY(arena, tb_tally, model->measure_count),
        .counters = TB_ARRAY(arena, double, model->counter_count + 1),
        .watched = measure_of(model, watched),
        .values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS),
    };
    for (int first = 0; first < TB_RUN_TRIALS; first += TB_BLOCK_TRIALS) {
        block.first_trial = (uint64_t)first;
        block.trials = (int)fmin(TB_BLOCK_TRIALS, TB_RUN_TRIALS - first);
        if (!tb_sampler_run(sampler, &block, &run->error))
            break;
        add_block(run, model, &block);
    }
    tb_sampler_free(sampler);
    tb_arena_free(arena);
}

tb_run tb_run_sampled(const tb_value *scenario, tb_kernel kernel, uint64_t seed, int watched)
{
    tb_run run = {0};
    tb_runtime runtime = tb_runtime_defaults();
    runtime.kernel = kernel;
    tb_model *model = tb_model_compile(scenario, (tb_model_options){0}, &run.error);
    if (model && tb_model_prepare(model, &runtime, &run.error))
        sample(&run, model, &runtime, seed, watched);
    tb_model_free(model);
    return run;
}

double tb_sampling_slack(double variance, double range, double samples)
{
    const double surprise = 26; // minus the logarithm of the chance
    return sqrt(2 * variance * surprise / samples) + 2 * range * surprise / (3 * samples);
}
