// The change in a metric from a baseline to other variants, which need not be of the same scenario. It is exact where
// both ends fit the solver. Otherwise both are sampled on the same luck, so no change mixes two methods.
#ifndef TB_MEASURE_CONTRAST_H
#define TB_MEASURE_CONTRAST_H

#include "measure/outcome.h"

typedef struct tb_contrast {
    double before, after, change; // NaN where no trial gives the metric
    tb_interval interval;         // of the change; both ends are the change itself if that is exact
    tb_method method;
    double trials;     // 0 if exact
    bool is_identical; // in every metric
} tb_contrast;

// The first probe is the baseline. Start one as zeros, and keep it while that probe stays, to solve it only once.
typedef struct tb_contrasting {
    tb_probe probes[TB_MOST_SAMPLED_TOGETHER];
    tb_outcome outcomes[TB_MOST_SAMPLED_TOGETHER]; // the latest of each
    bool is_tried, is_solved;
    tb_outcome solution;
} tb_contrasting;

// Gives a contrast for each of the `count` probes after the first. They all stand at their variants.
bool tb_measure_contrasts(tb_contrasting *run, int count, const tb_settings *settings, tb_workplace at,
                          tb_contrast *contrasts);

void tb_contrasting_close(tb_contrasting *run);

// Whether two compiled variants are sure to play alike: they differ only in labels, and in params that neither reads.
bool tb_play_alike(const tb_model *first, const tb_model *second, tb_arena *arena);

// Runs a task for each fight, each of which measures its own contrasts. See tb_workload for the members to fill in.
bool tb_execute_contrasts(tb_workload fights, const tb_settings *settings, tb_workplace at);

#endif
