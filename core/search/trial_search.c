// Blocks are sampled in rounds, as for any run, and their best trials compared in order.
#include "search/trial_search.h"

#include <math.h>
#include <stdatomic.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/sampling.h"
#include "study/study.h"

enum { ROUND_BLOCKS = 64 };

typedef struct hunter {
    tb_sampler *sampler;
    tb_block block;
} hunter;

typedef struct block_finding {
    tb_found_trial best;
    tb_error error;
} block_finding;

typedef struct search_run {
    const tb_trial_search *search;
    const tb_runtime *runtime;
    hunter *hunters;
    int hunter_count;
    block_finding *findings; // one for each block of a round
    uint64_t first_trial;    // of this round
    int round_blocks;
    atomic_int next_slot;
    atomic_bool over;
} search_run;

static bool search_block(const search_run *run, hunter *own, int slot, block_finding *finding)
{
    const tb_trial_search *search = run->search;
    tb_block *block = &own->block;
    block->first_trial = run->first_trial + (uint64_t)slot * TB_BLOCK_TRIALS;
    block->trials = (int)fmin(TB_BLOCK_TRIALS, (double)(search->trials - block->first_trial));
    if (!own->sampler)
        own->sampler = tb_sampler_new(search->model, run->runtime);
    if (!tb_may_continue(run->runtime, &finding->error) || !tb_sampler_run(own->sampler, block, &finding->error))
        return false;
    finding->best = (tb_found_trial){.score = -INFINITY};
    for (int i = 0; i < block->trials; i++)
        if (search->sign * block->values[i] > finding->best.score)
            finding->best = (tb_found_trial){block->first_trial + (uint64_t)i, search->sign * block->values[i]};
    tb_tell_share(run->runtime, block->trials / (double)search->trials, search->share);
    return true;
}

// Blocks are taken in order and a block once taken is finished, so all before the one that ends the search are known.
static void work(void *data, int index)
{
    search_run *run = data;
    while (!atomic_load(&run->over)) {
        int slot = atomic_fetch_add(&run->next_slot, 1);
        if (slot >= run->round_blocks)
            return;
        block_finding *finding = &run->findings[slot];
        if (!search_block(run, &run->hunters[index], slot, finding) || finding->best.score >= run->search->enough)
            atomic_store(&run->over, true);
    }
}

static void run_round(search_run *run, tb_found_trial *best, tb_error *error)
{
    double trials = (double)run->search->trials, done = (double)run->first_trial;
    run->round_blocks = (int)fmin(ROUND_BLOCKS, ceil((trials - done) / TB_BLOCK_TRIALS));
    tb_tell_progress(run->runtime, done, trials);
    atomic_store(&run->next_slot, 0);
    tb_run_tasks(run->runtime, work, run, run->hunter_count);
    for (int i = 0; i < run->round_blocks && best->score < run->search->enough && !tb_failed(error); i++) {
        if (tb_failed(&run->findings[i].error))
            *error = run->findings[i].error;
        else if (run->findings[i].best.score > best->score)
            *best = run->findings[i].best;
    }
}

bool tb_search_trials(const tb_trial_search *search, const tb_runtime *runtime, tb_found_trial *best, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    search_run run = {search, runtime, .findings = TB_ARRAY(arena, block_finding, ROUND_BLOCKS)};
    run.hunter_count = tb_worker_count(runtime, ceil((double)search->trials / TB_BLOCK_TRIALS));
    run.hunters = TB_ARRAY(arena, hunter, run.hunter_count);
    for (int i = 0; i < run.hunter_count; i++) {
        tb_totals unused = tb_totals_new(arena, search->model);
        run.hunters[i].block = (tb_block){.seed = search->seed,
                                          .tallies = unused.tallies,
                                          .counters = unused.counters,
                                          .watched = search->measure,
                                          .values = TB_ARRAY(arena, double, TB_BLOCK_TRIALS)};
    }
    *best = (tb_found_trial){.score = -INFINITY};
    for (; run.first_trial < search->trials && !atomic_load(&run.over);
         run.first_trial += (uint64_t)ROUND_BLOCKS * TB_BLOCK_TRIALS)
        run_round(&run, best, error);
    for (int i = 0; i < run.hunter_count; i++)
        tb_sampler_free(run.hunters[i].sampler);
    tb_arena_free(arena);
    return !tb_failed(error);
}
