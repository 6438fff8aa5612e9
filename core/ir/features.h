// What a program with learned units and its player agree on.
#ifndef TB_IR_FEATURES_H
#define TB_IR_FEATURES_H

#include <stdbool.h>
#include <stdint.h>

// Every such program's features start with these, from which a player works out its reward. Once the fight is over,
// the rest mean nothing.
enum {
    TB_FEATURE_OVER,     // 1 if the whole fight has ended
    TB_FEATURE_WON,      // 1 if it has ended in a win
    TB_FEATURE_HEALTH,   // the share of its HP that the player's side has
    TB_FEATURE_PROGRESS, // the share of the enemy's HP that is gone, each wave counting alike
    TB_FEATURE_TIME,     // t / (t + 20) in turn t, counted over all waves
    TB_LEADING_FEATURES,
};

enum { TB_MOST_FEATURES = 1024, TB_MOST_SAMPLES = 64 };

static inline float tb_bounded_feature(float x)
{
    const float most = 4;
    x = x < most ? x : most;
    return x > -most ? x : -most;
}

static inline float tb_feature_of_integer(int32_t value, double scale)
{
    return tb_bounded_feature((float)value * (float)scale);
}

static inline float tb_feature_of_real(double value, double scale)
{
    return tb_bounded_feature((float)(value * scale));
}

// The program's inputs.
enum { TB_INPUT_EXPLORATION, TB_INPUT_MAKES_MISTAKES, TB_INPUT_SAMPLES, TB_INPUT_OBSERVES };

#endif
