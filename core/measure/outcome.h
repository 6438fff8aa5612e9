// Measuring the variant that a probe stands at, by any method, and writing what was found as a result.
#ifndef TB_MEASURE_OUTCOME_H
#define TB_MEASURE_OUTCOME_H

#include "measure/learning.h"
#include "measure/sampling.h"
#include "measure/settings.h"
#include "model/estimate.h"

typedef struct tb_outcome {
    tb_method method; // never auto
    double trials;    // 0 if exact
    double work;      // that an exact answer took; see tb_model
    tb_figure *figures;
    double *counters;
    tb_figure metric; // the one that the analysis is about, as the answer shows it
    tb_pairs pairs;   // of that metric, unless exact; `after` is this outcome's own tally
    tb_seated seated;
    bool has_doubt;    // its player is not that of the first variant of its group
    tb_interval doubt; // then the change from that may as well lie here; see crossplay.c
} tb_outcome;

// Solves if the method allows and the answer fits, and else samples.
bool tb_measure_variant(tb_probe *probe, const tb_settings *settings, tb_workplace at, tb_outcome *outcome);

// Samples up to TB_MOST_SAMPLED_TOGETHER variants on the same trials, each paired with the first.
bool tb_measure_paired(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes);

// Turns `precision`, if it was given, into a number of trials, by a pilot run with a seed of its own.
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

#endif
