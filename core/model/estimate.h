// From the tally of a measure to its figure, and how an interval is written.
#ifndef TB_MODEL_ESTIMATE_H
#define TB_MODEL_ESTIMATE_H

#include "math/statistics.h"
#include "model/model.h"

// The mean and its 95% interval, which stops where the measure must: a rate at 0 and 1, a count at 0 and a rank at 1.
tb_figure tb_estimate(const tb_measure *measure, tb_tally tally);

// [low, high], or null if there is no interval.
const tb_value *tb_write_interval(tb_arena *arena, tb_interval interval);

#endif
