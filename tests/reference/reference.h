// A slow, obvious interpreter of scenarios, to which the engines are held.
#ifndef TB_REFERENCE_REFERENCE_H
#define TB_REFERENCE_REFERENCE_H

#include <stdint.h>

#include "tenbin/value.h"

enum {
    TB_SLOW_WIN_RATE,
    TB_SLOW_LOSS_RATE,
    TB_SLOW_DRAW_RATE,
    TB_SLOW_FLED_RATE,
    TB_SLOW_TIMEOUT_RATE,
    TB_SLOW_AVG_TURNS,
    TB_SLOW_AVG_HP_LEFT,
    TB_SLOW_AVG_DEATHS,
    TB_SLOW_METRICS
};

extern const char *const tb_slow_metric_names[TB_SLOW_METRICS];

typedef struct tb_slow_metric {
    double share;          // of the fights that give it a value
    double mean, variance; // over those; NaN if there are none
    double largest;
} tb_slow_metric;

typedef struct tb_slow_figures {
    tb_slow_metric metrics[TB_SLOW_METRICS];
    const char *failure; // an error that play reaches, or NULL; if there is one the metrics mean nothing
    double failure_rate;
} tb_slow_figures;

// Follows every path of luck but for states less likely than `negligible`. False where tb_slow_enumerate gives up.
bool tb_slow_solve(const tb_value *scenario, double negligible, tb_slow_figures *figures);

tb_slow_figures tb_slow_sample(const tb_value *scenario, uint64_t seed, int trials);

#endif
