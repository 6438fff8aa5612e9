// Stands in for tb_sample in an analysis that samples one model once and is cut between spans. A piece samples its own
// spans and goes no further. When all have been added up, the analysis runs once more and is handed their totals.
#ifndef TB_MEASURE_SPANS_H
#define TB_MEASURE_SPANS_H

#include "measure/sampling.h"

enum { TB_SPAN_TRIALS = TB_SPAN_BLOCKS * TB_BLOCK_TRIALS };

typedef struct tb_spans {
    tb_arena *arena;
    uint64_t first_trial, end_trial; // of a piece
    const tb_value *sampled;         // out: the totals of each of its spans
    tb_totals sum;                   // of those added so far
    int measure_count, counter_count;
} tb_spans;

// A piece that has sampled its spans sets `sampled` and fails with TB_ERROR_STOPPED.
bool tb_sample_spans(tb_spans *spans, const tb_sampling *sampling, const tb_runtime *runtime, tb_totals *totals,
                     tb_error *error);

// Adds what the next piece sampled.
bool tb_add_spans(tb_spans *spans, const tb_value *sampled, tb_error *error);

#endif
