// Looking through the trials of a sampled run for one of a kind.
#ifndef TB_SEARCH_TRIAL_SEARCH_H
#define TB_SEARCH_TRIAL_SEARCH_H

#include "measure/executor.h"
#include "variant/probe.h"

// A trial's score is the value that it gives a measure, times `sign`.
typedef struct tb_trial_search {
    const tb_probe *probe; // prepared
    uint64_t seed, trials;
    int measure;
    double sign;
    double enough; // the search ends at the first trial that scores this
} tb_trial_search;

typedef struct tb_found_trial {
    uint64_t trial;
    double score; // minus infinity if no trial gave the measure
} tb_found_trial;

// Finds the first trial with the highest score, whatever the number of threads.
bool tb_search_trials(const tb_trial_search *search, tb_workplace at, tb_found_trial *best);

#endif
