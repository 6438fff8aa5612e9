// A slow, obvious interpreter of scenarios, to which the engines are held.
#ifndef TB_REFERENCE_REFERENCE_H
#define TB_REFERENCE_REFERENCE_H

#include <stdint.h>

#include "counters.h"
#include "tenbin/value.h"

extern const char *const tb_slow_metric_names[TB_SLOW_METRICS];

typedef struct tb_slow_metric {
    double share;          // of the fights that give it a value
    double mean, variance; // over those; NaN if there are none
    double largest;        // in size
} tb_slow_metric;

// The share of all fights that end with each whole number. The last entry takes all the larger ones too.
enum { TB_SLOW_VALUES = 256 };

typedef struct tb_slow_figures {
    tb_slow_metric metrics[TB_SLOW_COUNTERS]; // one for each counter of counters.h
    double turns[TB_SLOW_VALUES], hp_left[TB_SLOW_VALUES];
    const char *failure; // an error that play reaches, or NULL; if there is one the metrics mean nothing
    double failure_rate;
} tb_slow_figures;

// Follows every path of luck but for states less likely than `negligible`. False if there are too many.
bool tb_slow_solve(const tb_value *scenario, double negligible, tb_slow_figures *figures);

// Leaves nothing out, and gives up after playing so many steps.
bool tb_slow_solve_within(const tb_value *scenario, int most_plays, tb_slow_figures *figures);

// Not for optimal play, which can only be solved.
tb_slow_figures tb_slow_sample(const tb_value *scenario, uint64_t seed, int trials);

#endif
