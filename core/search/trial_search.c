// Blocks are sampled as for any run, and their best trials compared in order. All that the search knows is how far it
// has looked and the best so far, which is its checkpoint in the journal. The first block's counters are kept with it,
// since a simulator's say which version of it was searched.
#include "search/trial_search.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/learning.h"

enum { WINDOW_BLOCKS = 64 };
enum { BLOCKS_SEEN, BEST_TRIAL, BEST_SCORE, FIRST_COUNTERS };

typedef struct search_worker {
    tb_sampler *sampler;
    tb_block block;
    double *counters;
} search_worker;

typedef struct search_run {
    const tb_trial_search *search;
    const tb_runtime *runtime;
    tb_meter *meter;
    search_worker *workers;
    double *state;
    size_t state_numbers;
    tb_journal_key key;
    double checkpointed_at;
} search_run;

static bool search_block(void *context, tb_work_item *item, tb_workplace at)
{
    const search_run *run = context;
    const tb_trial_search *search = run->search;
    search_worker *worker = &run->workers[item->worker];
    tb_block *block = &worker->block;
    int size = tb_block_trials(search->probe->model);
    block->first_trial = (uint64_t)item->index * (uint64_t)size;
    block->trials = (int)fmin(size, (double)(search->trials - block->first_trial));
    block->counters = item->index == 0 ? run->state + FIRST_COUNTERS : worker->counters;
    if (!worker->sampler)
        worker->sampler = tb_sampler_new(search->probe->model, run->runtime);
    if (!tb_may_continue(at.runtime, at.error) || !tb_sampler_run(worker->sampler, block, at.error))
        return false;
    tb_found_trial *best = item->result = TB_NEW(at.arena, tb_found_trial);
    best->score = -INFINITY;
    for (int i = 0; i < block->trials; i++)
        if (search->sign * block->values[i] > best->score)
            *best = (tb_found_trial){block->first_trial + (uint64_t)i, search->sign * block->values[i]};
    item->ends_batch = best->score >= search->enough;
    tb_meter_add(at.meter, block->trials / (double)search->trials, 1);
    return true;
}

static void write_checkpoint(search_run *run)
{
    tb_journal_write(run->runtime->journal, run->key, run->state, run->state_numbers);
    run->checkpointed_at = tb_seconds_now();
}

static bool compare_block(void *context, int64_t block, void *result, tb_arena *scratch)
{
    (void)scratch;
    search_run *run = context;
    const tb_found_trial *best = result;
    run->state[BLOCKS_SEEN] = (double)block + 1;
    if (best->score > run->state[BEST_SCORE]) {
        run->state[BEST_TRIAL] = (double)best->trial;
        run->state[BEST_SCORE] = best->score;
    }
    if (run->runtime->journal && tb_seconds_now() > run->checkpointed_at + tb_checkpoint_seconds(run->meter))
        write_checkpoint(run);
    return true;
}

static bool read_checkpoint(search_run *run)
{
    const tb_trial_search *search = run->search;
    const double terms[] = {(double)search->seed, (double)search->trials, search->measure, search->sign,
                            search->enough};
    run->key = tb_key_start("trial search"); // not a message
    tb_key_add_variant(&run->key, search->probe);
    tb_key_add_player(&run->key, search->probe);
    for (int i = 0; i < TB_COUNT(terms); i++)
        tb_key_add_number(&run->key, terms[i]);
    run->checkpointed_at = tb_seconds_now();
    if (!tb_journal_read(run->runtime->journal, run->key, run->state, run->state_numbers))
        return false;
    tb_merge_counters(search->probe->model, run->runtime, run->workers->counters, run->state + FIRST_COUNTERS);
    return true;
}

bool tb_search_trials(const tb_trial_search *search, tb_workplace at, tb_found_trial *best)
{
    const tb_model *model = search->probe->model;
    double blocks = ceil((double)search->trials / tb_block_trials(model));
    int worker_count = tb_worker_count(at.runtime, blocks);
    tb_arena *arena = tb_arena_new();
    search_run run = {search, at.runtime, at.meter, .workers = TB_ARRAY(arena, search_worker, worker_count)};
    run.state_numbers = FIRST_COUNTERS + (size_t)model->counter_count;
    run.state = TB_ARRAY(arena, double, run.state_numbers);
    for (int i = 0; i < worker_count; i++) {
        run.workers[i].counters = TB_ARRAY(arena, double, model->counter_count);
        run.workers[i].block = (tb_block){.seed = search->seed,
                                          .tallies = TB_ARRAY(arena, tb_tally, model->measure_count),
                                          .watched = search->measure,
                                          .values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS)};
    }
    if (at.runtime->journal && read_checkpoint(&run))
        tb_meter_add(at.meter, run.state[BLOCKS_SEEN] / blocks, 1);
    else
        run.state[BEST_SCORE] = -INFINITY;
    tb_workload rest = {&run,          (int64_t)run.state[BLOCKS_SEEN], (int64_t)blocks, search_block,
                        compare_block, .window = WINDOW_BLOCKS};
    rest.most_seconds = at.runtime->journal ? tb_checkpoint_seconds(at.meter) : 0;
    bool searched = run.state[BEST_SCORE] >= search->enough || tb_execute(&rest, at);
    if (at.runtime->journal)
        write_checkpoint(&run);
    *best = (tb_found_trial){(uint64_t)run.state[BEST_TRIAL], run.state[BEST_SCORE]};
    for (int i = 0; i < worker_count; i++)
        tb_sampler_free(run.workers[i].sampler);
    tb_arena_free(arena);
    return searched;
}
