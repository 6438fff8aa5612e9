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
    uint64_t totals_hash;              // of the bits of every tally and counter
    const tb_value *answer;            // if an arena was given: `metrics`, and what the model reports
} tb_run;

tb_run tb_run_model(tb_model *model);
tb_run tb_run_exact(const tb_value *scenario, bool detail);
tb_run tb_run_sampled(const tb_value *scenario, tb_kernel kernel, uint64_t seed, int watched);

typedef struct tb_run_request {
    tb_arena *arena; // for the answer, or NULL
    const tb_value *scenario;
    bool detail;
    tb_effort effort; // if exact
    tb_kernel kernel; // the rest, if sampled
    uint64_t seed;
    int watched;
} tb_run_request;

tb_run tb_answer_exactly(tb_run_request request);
tb_run tb_answer_by_sampling(tb_run_request request);

// What each of the first trials gave for each metric; NaN where it gave none.
enum { TB_FIRST_TRIALS = 12 };
bool tb_first_trials(const tb_value *scenario, uint64_t seed, double values[TB_SLOW_METRICS][TB_FIRST_TRIALS],
                     tb_error *error);

// How far a mean of samples may stray, by Bernstein's inequality, bar a chance of about 1e-11.
double tb_sampling_slack(double variance, double range, double samples);

#endif
