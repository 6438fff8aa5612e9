// The distribution of a whole number, kept in a model's counters. Each value to 4,095 has a counter of its own; larger
// ones share them, 512 to a doubling, and so are placed to within 0.2%.
#ifndef TB_MODEL_HISTOGRAM_H
#define TB_MODEL_HISTOGRAM_H

#include "tenbin/value.h"

typedef struct tb_histogram {
    int first, count; // of the counters
} tb_histogram;

// Takes the next counters, enough for values from 0 to `most`.
tb_histogram tb_histogram_new(int *counter_count, double most);

void tb_histogram_add(tb_histogram histogram, double *counters, double value, double weight);

// {percentiles, histogram}, or null if next to nothing was added.
const tb_value *tb_describe_histogram(tb_histogram histogram, const double *counters, tb_arena *arena);

#endif
