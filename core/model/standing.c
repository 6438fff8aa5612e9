#include "model/standing.h"

#include <math.h>

#include "model/estimate.h"

const char *const tb_tie_names[] = {"sole", "shared", "split", NULL};

const tb_measure tb_standing_measures[TB_STANDING_PARTS] = {
    {"sole_first_rate", TB_MEASURE_RATE},   {"shared_first_rate", TB_MEASURE_RATE},
    {"split_first_rate", TB_MEASURE_SHARE}, {"avg_rank", TB_MEASURE_MEAN},
    {"avg_points", TB_MEASURE_MEAN},
};

double tb_finish_value(tb_placing finish, tb_standing_part part)
{
    switch (part) {
    case TB_SOLE_FIRST:
        return finish.rank == 1 && finish.sharing == 1;
    case TB_SHARED_FIRST:
        return finish.rank == 1;
    case TB_SPLIT_FIRST:
        return finish.rank == 1 ? 1.0 / finish.sharing : 0;
    case TB_AVERAGE_RANK:
        return finish.rank;
    default:
        return finish.points;
    }
}

void tb_count_finish(tb_standing *standing, tb_placing finish, double matches)
{
    for (tb_standing_part part = 0; part < TB_STANDING_PARTS; part++) {
        double value = tb_finish_value(finish, part);
        if (!isnan(value))
            tb_tally_merge(&standing->tallies[part], (tb_tally){matches, matches * value, 0});
    }
}

void tb_put_standing(tb_arena *arena, const tb_standing *standing, tb_standing_part ties, tb_value *entry)
{
    tb_figure figures[TB_STANDING_PARTS];
    for (tb_standing_part part = 0; part < TB_STANDING_PARTS; part++)
        figures[part] = tb_estimate(&tb_standing_measures[part], standing->tallies[part]);
    tb_put_standing_figures(arena, figures, ties, entry);
}

static const tb_value *write_interval(tb_arena *arena, tb_figure figure)
{
    return tb_write_interval(arena, (tb_interval){figure.low, figure.high});
}

void tb_put_standing_figures(tb_arena *arena, const tb_figure *figures, tb_standing_part ties, tb_value *entry)
{
    tb_value *intervals = tb_object(arena);
    double matches = figures[TB_SOLE_FIRST].count;
    tb_put(arena, entry, "matches", tb_number(arena, matches));
    tb_put(arena, entry, "win_rate", tb_number(arena, tb_round_digits(figures[ties].mean)));
    tb_put(arena, intervals, "win_rate", write_interval(arena, figures[ties]));
    for (tb_standing_part part = 0; part < TB_STANDING_PARTS; part++) {
        if (matches > 0 && figures[part].count == 0)
            continue;
        const char *name = tb_standing_measures[part].name;
        tb_put(arena, entry, name, tb_number(arena, tb_round_digits(figures[part].mean)));
        tb_put(arena, intervals, name, write_interval(arena, figures[part]));
    }
    tb_put(arena, entry, "intervals", intervals);
}
