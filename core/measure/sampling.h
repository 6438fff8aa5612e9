// Sampling on all threads. Blocks are merged in order into spans, and spans in order into the total, so neither the
// number of threads nor a cut between spans changes a bit of the answer.
#ifndef TB_MEASURE_SAMPLING_H
#define TB_MEASURE_SAMPLING_H

#include "math/statistics.h"
#include "model/model.h"

enum { TB_SPAN_BLOCKS = 64, TB_MOST_SAMPLED_TOGETHER = 9 };

typedef struct tb_totals {
    tb_tally *tallies; // one for each measure
    double *counters;
    tb_pairs pairs; // of the watched measure, against the first model's
} tb_totals;

// Prepared models that are played on the same luck.
typedef struct tb_sampling {
    const tb_model *models[TB_MOST_SAMPLED_TOGETHER];
    int watched[TB_MOST_SAMPLED_TOGETHER];
    int count;
    uint64_t seed, trials;
    uint64_t first_trial; // those before it are left out; it starts a span
    double share;         // of the request's work that one model's trials are
} tb_sampling;

// How many more models of this one's size to sample beside it: fewer if it is large, but at least one.
int tb_most_partners(const tb_model *model);

tb_totals tb_totals_new(tb_arena *arena, const tb_model *model);

// Adds to the totals of each model. Of several failures, that of the lowest block is reported.
bool tb_sample(const tb_sampling *sampling, const tb_runtime *runtime, tb_totals *totals, tb_error *error);

// Tells the host that so many results are done, each being that share of the work. Part of one will do.
void tb_tell_share(const tb_runtime *runtime, double results, double share);

// Runs `count` tasks on the runtime's threads, or in turn if it has none.
void tb_run_tasks(const tb_runtime *runtime, tb_task *task, void *data, int count);

// How many tasks are worth starting for so many pieces of work.
int tb_worker_count(const tb_runtime *runtime, double pieces);

#endif
