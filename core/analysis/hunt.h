// Looking through the trials of a sampled run for one of a kind.
#ifndef TB_ANALYSIS_HUNT_H
#define TB_ANALYSIS_HUNT_H

#include "model/model.h"

// A trial's score is the value that it gives a measure, times `sign`.
typedef struct tb_hunt {
    const tb_model *model; // prepared
    uint64_t seed, trials;
    int measure;
    double sign;
    double enough; // the hunt ends at the first trial that scores this
    double share;  // of the request's work that all the trials are; 0 if it may end sooner
} tb_hunt;

typedef struct tb_quarry {
    uint64_t trial;
    double score; // minus infinity if no trial gave the measure
} tb_quarry;

// Finds the first trial with the highest score, whatever the number of threads.
bool tb_run_hunt(const tb_hunt *hunt, const tb_runtime *runtime, tb_quarry *best, tb_error *error);

#endif
