// A band is the range that each of some metrics should stay in: {metric: [low, high]}.
#ifndef TB_ANALYSIS_BAND_H
#define TB_ANALYSIS_BAND_H

#include "study/study.h"

typedef struct tb_bound {
    const char *name, *field;
    int metric; // its position in the model
    double low, high;
} tb_bound;

typedef struct tb_band {
    tb_bound *bounds;
    int count; // 0 if none was given
} tb_band;

tb_band tb_read_band(tb_field field, const tb_model *model);

// Adds `band` and `in_band` to a result, and warns where luck may have decided it. True if it is met, or empty.
bool tb_judge_band(tb_study *study, tb_band band, const tb_outcome *outcome, tb_value *result);

#endif
