// Blocks are sampled in rounds. In each, workers take the next block until none is left and write its totals to a slot
// of its own; then the slots are merged in order. So memory is one round's, however many trials there are.
#include "measure/sampling.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_ROUND_BLOCKS = 1024, MOST_ROUND_BYTES = 4 << 20 };

typedef struct block_worker {
    tb_sampler *samplers[TB_MOST_SAMPLED_TOGETHER];
    double *first_values, *values; // NULL unless models are paired
    tb_error error;
    int failed_slot;
} block_worker;

typedef struct sample_run {
    const tb_sampling *sampling;
    const tb_runtime *runtime;
    block_worker *workers;
    int worker_count;
    tb_totals *slots; // for each block of a round, one for each model
    tb_totals span[TB_MOST_SAMPLED_TOGETHER];
    uint64_t first_block; // of this round
    int round_blocks;
    atomic_int next_slot;
    atomic_bool failed;
    atomic_uint_fast64_t trials_done;
} sample_run;

void tb_run_tasks(const tb_runtime *runtime, tb_task *task, void *data, int count)
{
    if (runtime->run && count > 1)
        runtime->run(runtime->context, task, data, count);
    else
        for (int i = 0; i < count; i++)
            task(data, i);
}

void tb_tell_share(const tb_runtime *runtime, double results, double share)
{
    if (runtime->share_done && share > 0)
        runtime->share_done(runtime->context, results * share, share >= 1);
}

int tb_worker_count(const tb_runtime *runtime, double pieces)
{
    return runtime->run ? (int)fmax(1, fmin(runtime->threads, pieces)) : 1;
}

int tb_most_partners(const tb_model *model)
{
    static const double most_bytes = 24e6; // making them ready to sample takes as much again, and more
    double bytes = (double)(tb_arena_size(model->arena) + model->program_bytes);
    return (int)fmax(1, fmin(TB_MOST_SAMPLED_TOGETHER - 1, most_bytes / bytes));
}

tb_totals tb_totals_new(tb_arena *arena, const tb_model *model)
{
    return (tb_totals){.tallies = TB_ARRAY(arena, tb_tally, model->measure_count),
                       .counters = TB_ARRAY(arena, double, model->counter_count)};
}

// Adds `more` and leaves it empty.
static void pour(const tb_model *model, tb_totals *into, tb_totals *more)
{
    for (int i = 0; i < model->measure_count; i++)
        tb_tally_merge(&into->tallies[i], more->tallies[i]);
    for (int i = 0; i < model->counter_count; i++)
        into->counters[i] += more->counters[i];
    tb_tally_merge(&into->pairs.before, more->pairs.before);
    tb_tally_merge(&into->pairs.after, more->pairs.after);
    tb_tally_merge(&into->pairs.shared_before, more->pairs.shared_before);
    tb_tally_merge(&into->pairs.shared_after, more->pairs.shared_after);
    tb_tally_merge(&into->pairs.differences, more->pairs.differences);
    memset(more->tallies, 0, (size_t)model->measure_count * sizeof *more->tallies);
    memset(more->counters, 0, (size_t)model->counter_count * sizeof *more->counters);
    more->pairs = (tb_pairs){0};
}

static double square(double number)
{
    return number * number;
}

static void tally_shared(const double *before, const double *after, int trials, tb_pairs *pairs)
{
    tb_tally first = {0}, second = {0}, gaps = {0};
    for (int i = 0; i < trials; i++) {
        if (isnan(after[i] - before[i]))
            continue;
        gaps.count++;
        first.sum += before[i];
        second.sum += after[i];
        gaps.sum += after[i] - before[i];
    }
    first.count = second.count = gaps.count;
    double share = 1 / fmax(gaps.count, 1), mean_gap = gaps.sum / fmax(gaps.count, 1);
    for (int i = 0; i < trials; i++) {
        if (isnan(after[i] - before[i]))
            continue;
        first.squared_deviations += square(before[i] - first.sum * share);
        second.squared_deviations += square(after[i] - second.sum * share);
        gaps.squared_deviations += square(after[i] - before[i] - mean_gap);
    }
    pairs->shared_before = first;
    pairs->shared_after = second;
    pairs->differences = gaps;
}

static bool sample_block(sample_run *run, block_worker *worker, int slot)
{
    const tb_sampling *sampling = run->sampling;
    tb_totals *totals = &run->slots[(size_t)slot * (size_t)sampling->count];
    tb_block block = {.seed = sampling->seed, .first_trial = (run->first_block + (uint64_t)slot) * TB_BLOCK_TRIALS};
    block.trials = (int)fmin(TB_BLOCK_TRIALS, (double)(sampling->trials - block.first_trial));
    for (int i = 0; i < sampling->count; i++) {
        if (!worker->samplers[i])
            worker->samplers[i] = tb_sampler_new(sampling->models[i], run->runtime);
        block.tallies = totals[i].tallies;
        block.counters = totals[i].counters;
        block.watched = sampling->watched[i];
        block.values = i ? worker->values : worker->first_values;
        if (!tb_may_continue(run->runtime, &worker->error) ||
            !tb_sampler_run(worker->samplers[i], &block, &worker->error))
            return false;
        totals[i].pairs.before = totals[0].tallies[sampling->watched[0]];
        totals[i].pairs.after = totals[i].tallies[block.watched];
        if (i)
            tally_shared(worker->first_values, worker->values, block.trials, &totals[i].pairs);
    }
    uint64_t done = atomic_fetch_add(&run->trials_done, (uint64_t)block.trials) + (uint64_t)block.trials;
    tb_tell_share(run->runtime, (double)sampling->count * block.trials / (double)sampling->trials, sampling->share);
    if (run->runtime->progress)
        run->runtime->progress(run->runtime->context, (double)done, (double)sampling->trials);
    return true;
}

// Blocks are taken in order and a block once taken is finished, so the lowest that fails is always met.
static void work(void *data, int index)
{
    sample_run *run = data;
    block_worker *worker = &run->workers[index];
    while (!atomic_load(&run->failed)) {
        int slot = atomic_fetch_add(&run->next_slot, 1);
        if (slot >= run->round_blocks)
            return;
        if (!sample_block(run, worker, slot)) {
            worker->failed_slot = slot;
            atomic_store(&run->failed, true);
        }
    }
}

static bool report_lowest_failure(const sample_run *run, tb_error *error)
{
    int lowest = run->round_blocks;
    for (int i = 0; i < run->worker_count; i++) {
        if (tb_failed(&run->workers[i].error) && run->workers[i].failed_slot < lowest) {
            lowest = run->workers[i].failed_slot;
            *error = run->workers[i].error;
        }
    }
    return false;
}

static void merge_round(sample_run *run, uint64_t blocks, tb_totals *totals)
{
    const tb_sampling *sampling = run->sampling;
    tb_totals *slot = run->slots;
    for (uint64_t done = run->first_block + 1; done <= run->first_block + (uint64_t)run->round_blocks; done++) {
        for (int i = 0; i < sampling->count; i++) {
            pour(sampling->models[i], &run->span[i], slot++);
            if (done % TB_SPAN_BLOCKS == 0 || done == blocks)
                pour(sampling->models[i], &totals[i], &run->span[i]);
        }
    }
}

static int slots_that_fit(const sample_run *run, uint64_t blocks)
{
    size_t bytes = 1;
    for (int i = 0; i < run->sampling->count; i++) {
        const tb_model *model = run->sampling->models[i];
        bytes += (size_t)model->measure_count * sizeof(tb_tally) + (size_t)model->counter_count * sizeof(double);
    }
    double fitting = fmax(2.0 * run->worker_count, fmin(MOST_ROUND_BLOCKS, MOST_ROUND_BYTES / (double)bytes));
    return (int)fmin((double)blocks, fitting);
}

static void allocate(tb_arena *arena, sample_run *run, int slots)
{
    const tb_sampling *sampling = run->sampling;
    run->workers = TB_ARRAY(arena, block_worker, run->worker_count);
    for (int i = 0; i < run->worker_count && sampling->count > 1; i++) {
        run->workers[i].first_values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS);
        run->workers[i].values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS);
    }
    run->slots = TB_ARRAY(arena, tb_totals, slots * sampling->count);
    for (int i = 0; i < slots * sampling->count; i++)
        run->slots[i] = tb_totals_new(arena, sampling->models[i % sampling->count]);
    for (int i = 0; i < sampling->count; i++)
        run->span[i] = tb_totals_new(arena, sampling->models[i]);
}

static bool run_rounds(sample_run *run, uint64_t blocks, int slots, tb_totals *totals, tb_error *error)
{
    for (; run->first_block < blocks; run->first_block += (uint64_t)slots) {
        run->round_blocks = (int)fmin(slots, (double)(blocks - run->first_block));
        atomic_store(&run->next_slot, 0);
        tb_run_tasks(run->runtime, work, run, run->worker_count);
        if (atomic_load(&run->failed))
            return report_lowest_failure(run, error);
        merge_round(run, blocks, totals);
    }
    return true;
}

bool tb_sample(const tb_sampling *sampling, const tb_runtime *runtime, tb_totals *totals, tb_error *error)
{
    uint64_t blocks = (sampling->trials + TB_BLOCK_TRIALS - 1) / TB_BLOCK_TRIALS;
    sample_run run = {.sampling = sampling, .runtime = runtime, .first_block = sampling->first_trial / TB_BLOCK_TRIALS};
    run.worker_count = tb_worker_count(runtime, (double)(blocks - run.first_block));
    int slots = slots_that_fit(&run, blocks - run.first_block);
    tb_arena *arena = tb_arena_new();
    allocate(arena, &run, slots);
    bool sampled = run_rounds(&run, blocks, slots, totals, error);
    for (int i = 0; i < run.worker_count; i++)
        for (int j = 0; j < sampling->count; j++)
            tb_sampler_free(run.workers[i].samplers[j]);
    tb_arena_free(arena);
    return sampled;
}
