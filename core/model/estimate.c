#include "model/estimate.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/standing.h"

static double least_of(const tb_measure *measure)
{
    static const char *const counts[] = {"avg_turns", "avg_hp_left", "avg_deaths", "avg_turns_to_win"};
    if (measure->kind != TB_MEASURE_MEAN)
        return 0;
    for (int i = 0; i < TB_COUNT(counts); i++)
        if (strcmp(measure->name, counts[i]) == 0)
            return 0;
    // By address, since a battle may give this name to a metric of its own that has no such limit.
    return measure->name == tb_standing_measures[TB_AVERAGE_RANK].name ? 1 : -INFINITY;
}

tb_figure tb_estimate(const tb_measure *measure, tb_tally tally)
{
    tb_interval interval = measure->kind == TB_MEASURE_RATE ? tb_rate_interval(tally) : tb_mean_interval(tally);
    double least = least_of(measure);
    if (interval.low < least)
        interval.low = least;
    if (interval.high > 1 && measure->kind != TB_MEASURE_MEAN)
        interval.high = 1;
    return (tb_figure){tally.count > 0 ? tally.sum / tally.count : NAN, interval.low, interval.high, tally.count};
}

const tb_value *tb_write_interval(tb_arena *arena, tb_interval interval)
{
    if (isnan(interval.low))
        return tb_null();
    tb_value *ends = tb_list(arena);
    tb_append(arena, ends, tb_number(arena, tb_round_digits(interval.low)));
    tb_append(arena, ends, tb_number(arena, tb_round_digits(interval.high)));
    return ends;
}
