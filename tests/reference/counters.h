// Every figure of the reference interpreter comes from counters, which start a fight at 0 and are only added to.
#ifndef TB_REFERENCE_COUNTERS_H
#define TB_REFERENCE_COUNTERS_H

#include "rules.h"

// The first counters. The scenario's own metrics follow them.
enum {
    TB_SLOW_WIN_RATE,
    TB_SLOW_LOSS_RATE,
    TB_SLOW_DRAW_RATE,
    TB_SLOW_FLED_RATE,
    TB_SLOW_TIMEOUT_RATE,
    TB_SLOW_AVG_TURNS,
    TB_SLOW_AVG_HP_LEFT,
    TB_SLOW_AVG_DEATHS,
    TB_SLOW_AVG_TURNS_TO_WIN,
    TB_SLOW_METRICS
};

enum { TB_SLOW_CLEARED, TB_SLOW_WAVE_HP, TB_SLOW_WAVE_OWN, TB_SLOW_PER_WAVE = TB_SLOW_WAVE_OWN + TB_SLOW_OWN_METRICS };
enum { TB_SLOW_FELL, TB_SLOW_DEALT, TB_SLOW_TAKEN, TB_SLOW_GIVEN, TB_SLOW_RECEIVED, TB_SLOW_PER_UNIT };
enum { TB_SLOW_USES, TB_SLOW_STRIKES, TB_SLOW_HITS, TB_SLOW_DAMAGE, TB_SLOW_HEALING, TB_SLOW_PER_ACTION };

enum {
    TB_SLOW_SIDE_USES = TB_SLOW_METRICS + TB_SLOW_OWN_METRICS, // one for each side
    TB_SLOW_WAVE_COUNTERS = TB_SLOW_SIDE_USES + 2,
    TB_SLOW_UNIT_COUNTERS = TB_SLOW_WAVE_COUNTERS + TB_SLOW_WAVES * TB_SLOW_PER_WAVE,
    TB_SLOW_ACTION_COUNTERS = TB_SLOW_UNIT_COUNTERS + TB_SLOW_UNITS * TB_SLOW_PER_UNIT,
    TB_SLOW_COUNTERS = TB_SLOW_ACTION_COUNTERS + 2 * TB_SLOW_ACTIONS * TB_SLOW_PER_ACTION,
};

static inline int tb_slow_of_wave(int wave, int counter)
{
    return TB_SLOW_WAVE_COUNTERS + wave * TB_SLOW_PER_WAVE + counter;
}

static inline int tb_slow_of_unit(int unit, int counter)
{
    return TB_SLOW_UNIT_COUNTERS + unit * TB_SLOW_PER_UNIT + counter;
}

static inline int tb_slow_of_action(int side, int action, int counter)
{
    return TB_SLOW_ACTION_COUNTERS + (side * TB_SLOW_ACTIONS + action) * TB_SLOW_PER_ACTION + counter;
}

typedef struct tb_slow_gain {
    int counter;
    double amount;
} tb_slow_gain;

// What some play has added, with each counter listed once at most.
typedef struct tb_slow_gains {
    int count;
    tb_slow_gain items[TB_SLOW_COUNTERS];
} tb_slow_gains;

#endif
