// Measuring the variant that a probe stands at, by any method, and writing what was found as a result.
#ifndef TB_MEASURE_OUTCOME_H
#define TB_MEASURE_OUTCOME_H

#include "measure/sampling.h"
#include "model/estimate.h"
#include "study/study.h"

typedef struct tb_outcome {
    tb_method method; // never auto
    double trials;    // 0 if exact
    tb_figure *figures;
    double *counters;
    tb_figure metric; // the one that the analysis is about, as the answer shows it
    tb_pairs pairs;   // of that metric, unless exact; `after` is this outcome's own tally
} tb_outcome;

// Where a measurement runs, and where what it finds or fails with goes.
typedef struct tb_workplace {
    const tb_runtime *runtime;
    tb_arena *arena;
    tb_error *error;
} tb_workplace;

bool tb_measure_variant(tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome);

// Samples up to TB_MOST_SAMPLED_TOGETHER variants on the same luck, each paired with the first.
bool tb_measure_paired(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes);

// Turns `precision`, if it was given, into a number of trials, by a pilot run on luck of its own.
bool tb_settle_trials(tb_probe *probe, tb_settings *settings, tb_workplace at);

// Pairing needs one number of trials, so the variant that needs the most decides. Raises `most` to what this one needs.
bool tb_raise_trials(tb_probe *probe, tb_settings settings, tb_workplace at, double *most);

// Takes the trials that were found to meet `precision`, failing if they are past a limit.
bool tb_accept_trials(tb_settings *settings, double needed, tb_error *error);

// A seed whose luck has nothing to do with that of `seed`, one for each purpose.
uint64_t tb_derive_seed(uint64_t seed, const char *purpose);

// Adds a result's fields to `result` and its warnings to `warnings`. The model stands where the outcome was measured.
// Nothing that is added points into the model.
void tb_write_result(tb_arena *arena, const tb_model *model, const tb_outcome *outcome, tb_value *result,
                     tb_value *warnings);

// The same, in the study's arena and with its warnings going to the study.
void tb_study_write_result(tb_study *study, const tb_model *model, const tb_outcome *outcome, tb_value *result);

// Warns if `precision` was asked for and the interval of a sampled metric is wider.
void tb_check_precision(tb_study *study, const tb_outcome *outcome, double precision);

#endif
