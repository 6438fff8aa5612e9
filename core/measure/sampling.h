// Sampling on all threads and through the journal. Blocks are merged in order into spans, and spans in order into the
// total, so neither the threads nor who sampled a span changes a bit of the answer.
#ifndef TB_MEASURE_SAMPLING_H
#define TB_MEASURE_SAMPLING_H

#include "math/statistics.h"
#include "measure/executor.h"
#include "variant/probe.h"

enum { TB_SPAN_BLOCKS = 64, TB_MOST_SAMPLED_TOGETHER = 9 };

typedef struct tb_totals {
    tb_tally *tallies; // one for each measure
    double *counters;
    tb_pairs *pairs; // of the watched measure, against the first variant's
} tb_totals;

// Variants that play the same trials (common random numbers).
typedef struct tb_sampling {
    tb_probe *probes;
    int watched[TB_MOST_SAMPLED_TOGETHER];
    int count;
    uint64_t seed, trials;
    double weight; // of one variant, on the meter
} tb_sampling;

static inline int tb_span_trials(const tb_model *model)
{
    return TB_SPAN_BLOCKS * tb_block_trials(model);
}

// Whether a run of so many trials keeps all the threads busy by itself. The model may be NULL.
static inline bool tb_is_long_run(const tb_model *model, double trials)
{
    return trials > 16 * tb_block_trials(model);
}

// How many more models of this one's size to sample beside it: fewer if it is large, but at least one.
int tb_most_partners(const tb_model *model);

// Gives the totals of each variant, in the workplace's arena. The probes are prepared if any trial has to be played.
// Of several failures, that of the lowest block is reported.
bool tb_sample(const tb_sampling *sampling, tb_workplace at, tb_totals *totals);

#endif
