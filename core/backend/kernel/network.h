// A value network as the kernels see it: inputs, one hidden layer of leaky rectifiers, and a few heads.
#ifndef TB_BACKEND_KERNEL_NETWORK_H
#define TB_BACKEND_KERNEL_NETWORK_H

#include "backend/kernel/instruction.h"

enum { TB_HIDDEN = 64, TB_MINIBATCH = 64 };

// The inputs of an example are fixed-point numbers with this for 1.
enum { TB_FIXED_ONE = 4096 };

// What a fight is expected to come to. The first is a logistic unit, and the rest are linear.
enum { TB_HEAD_WIN, TB_HEAD_PROGRESS, TB_HEAD_STYLE, TB_HEADS };

// Weights are rows of TB_HIDDEN floats: one for each input, and then these.
enum { TB_ROW_BIAS, TB_ROW_HEADS, TB_ROW_HEAD_BIAS = TB_ROW_HEADS + TB_HEADS, TB_OTHER_ROWS };

enum { TB_MOST_RAMPED = 4 };

// The inputs are the features, and then `ramps` more for each of a few that are seen finely (a thermometer code).
typedef struct tb_encoding {
    int features, inputs;
    int ramped[TB_MOST_RAMPED], ramped_count, ramps;
} tb_encoding;

// Rises from 0 to 1 over its own part of a feature's way from 0 to 1.
static inline float tb_ramp(const tb_encoding *encoding, float feature, int ramp)
{
    float x = feature * (float)encoding->ramps - (float)ramp;
    x = x > 0 ? x : 0;
    return x < 1 ? x : 1;
}

// A network made ready for play. A score is the chance of a win plus `extra`, which is a mix of the linear heads.
typedef struct tb_scoring {
    tb_encoding encoding;
    const float *weights;
    float *extra, extra_bias; // a row
} tb_scoring;

// Some lanes' positions, and the first layer's sums for them. All is indexed by lane.
typedef struct tb_positions {
    const uint16_t *lanes;
    int count;
    const float *const *features; // a column each
    float *sums;                  // a row each

    // For scoring: the features that the sums were made from, and those that may have changed since.
    const float *const *before;
    const int *changed;
    int changed_count;
} tb_positions;

typedef struct tb_example {
    const int16_t *inputs;
    float targets[TB_HEADS];
} tb_example;

// One step of Adam on one minibatch. It is taken as if the inputs had been centred and scaled, which makes the descent
// far better conditioned, while the weights go on applying to the inputs as they are.
typedef struct tb_descent {
    int inputs;
    float *weights, *first_moments, *second_moments;
    const float *means, *gains; // of each input; a gain multiplies its row's step
    float rate;                 // with the correction for Adam's bias
} tb_descent;

#define TB_FIRST_DECAY 0.9F
#define TB_SECOND_DECAY 0.998F

#endif
