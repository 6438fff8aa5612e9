// The real engines, run from a scenario to its metrics in one call.
#ifndef TB_REFERENCE_ENGINES_H
#define TB_REFERENCE_ENGINES_H

#include "model/model.h"
#include "reference.h"

// One whole block and one that ends part of the way through a vector.
enum { TB_RUN_TRIALS = TB_BLOCK_TRIALS + 1003 };

// Metrics are in the reference's order. After a failure there is only the error.
typedef struct tb_run {
    tb_error error;
    double means[TB_SLOW_METRICS];
    tb_tally tallies[TB_SLOW_METRICS]; // if sampled
    uint64_t watched_hash;             // of the bits of the watched metric, trial by trial
    tb_tally watched;                  // its count and sum
} tb_run;

tb_run tb_run_model(tb_model *model);
tb_run tb_run_exact(const tb_value *scenario, bool detail);
tb_run tb_run_sampled(const tb_value *scenario, tb_kernel kernel, uint64_t seed, int watched);

// How far a mean of samples may stray, by Bernstein's inequality, bar a chance of about 1e-11.
double tb_sampling_slack(double variance, double range, double samples);

#endif
