// What a program with learned units asks of whoever plays them. Before such a unit acts, the program shows the state
// (`look`), and then tries each legal choice on separate luck and asks what the state after it is worth (`value`). The
// best is played for real, and the state that it really leads to is shown again (`observe`).
#ifndef TB_BACKEND_SAMPLER_PLAYER_H
#define TB_BACKEND_SAMPLER_PLAYER_H

#include "ir/features.h"

// The state of some lanes. What any other lane holds is arbitrary, and may not be a number.
typedef struct tb_sight {
    const uint16_t *lanes; // in rising order, each below the schedule's `lanes`
    int count;
    const float *const *features; // features[feature][lane], mostly from 0 to 1 and always from -4 to 4
    const uint32_t *trials;       // trials[lane]: the low half of the trial's number

    // For `value`: the features as they were at the last `look`, which took in these lanes, and the few that may
    // differ from them, in rising order.
    const float *const *before;
    const int *changed;
    int changed_count;

    const int32_t *explored; // for `observe`: explored[lane] is 1 if the choice that led here was made at random
} tb_sight;

typedef struct tb_player {
    void (*look)(void *context, const tb_sight *sight);                 // may be NULL
    void (*value)(void *context, const tb_sight *sight, float *values); // sets values[lane]; more is better
    void (*observe)(void *context, const tb_sight *sight); // may be NULL. A trial's last has TB_FEATURE_OVER
    void *context;
    double exploration;    // the chance of choosing evenly among the legal choices
    bool ignores_mistakes; // as in training

    // How often a choice that involves luck is tried, up to TB_MOST_SAMPLES; 0 means 1. The tries are stratified: of 8,
    // one falls in each eighth of every draw. So a power of two is best.
    int samples;
} tb_player;

#endif
