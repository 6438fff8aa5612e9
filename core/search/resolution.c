// Inverse regression. All points share their luck, so a sampled curve is the true one moved up or down, 95% of the time
// by less than the chosen point's interval. The range is of the values that such a move would have had chosen: those
// whose levels lie in a window of that size round the goal, or round the chosen level if the goal was missed.
//
// Each end lies between the last point inside the window and the first outside, and is interpolated there. A straight
// line is trusted only over a few windows' height, so a few more points are measured if none is that near.
#include "search/resolution.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "search/race.h"

enum { MOST_PROBES = 8 };

// In widths of the window, past its edge.
static const double trusted_height = 6, probed_height = 3;

typedef struct window {
    double low, high;
} window;

typedef struct end_search {
    tb_tuner *tuner;
    window windows[TB_MOST_GOALS];
    int dimension, direction;
    tb_point inside, outside; // the latter has no readings until there is one
} end_search;

// An infinite one if the metric has no interval.
static window window_of(const tb_tuner *tuner, const tb_reading *chosen)
{
    double aim = chosen->level - (chosen->met && !tuner->goals.extreme ? chosen->gap : 0);
    if (isnan(aim + chosen->noise))
        return (window){-INFINITY, INFINITY};
    return (window){aim - chosen->noise, aim + chosen->noise};
}

static bool is_outside(const end_search *search, const tb_point *point)
{
    for (int i = 0; i < search->tuner->goals.count; i++) {
        const tb_reading *reading = &point->readings[i];
        double chosen = tb_tuner_beside(search->tuner, 0, 0)->readings[i].level;
        if ((point->hope ? reading->least : reading->level) > fmax(chosen, search->windows[i].high) ||
            (point->hope ? reading->most : reading->level) < fmin(chosen, search->windows[i].low) ||
            (!point->hope && isnan(reading->level) != isnan(chosen)))
            return true;
    }
    return false;
}

// The share of the way from inside to outside at which some metric is so many widths past its window. A rough point was
// stopped when it looked far off, so it is taken to be a standard error nearer.
static double share_at(const end_search *search, double height)
{
    double share = INFINITY;
    for (int i = 0; i < search->tuner->goals.count; i++) {
        const tb_reading *far = &search->outside.readings[i];
        double near = search->inside.readings[i].level, rise = far->level - near;
        window own = search->windows[i];
        double room = (rise > 0 ? own.high - near : near - own.low) + height * (own.high - own.low);
        double climb = fabs(rise) - (search->outside.hope ? far->noise / 2 : 0);
        if (isnan(far->level) != isnan(near))
            return 0;
        if (climb > 0)
            share = fmin(share, fmax(0, room) / climb);
    }
    return share;
}

// How many positions past the last point inside to measure next; 0 if none is needed.
static int64_t next_probe(const end_search *search, int64_t limit, int probes)
{
    const tb_tuner *tuner = search->tuner;
    int64_t position = search->inside.position, reach = llabs(position - tuner->chosen.at[search->dimension]);
    if (!search->outside.readings) {
        const tb_axis *axis = &tuner->dimensions.items[search->dimension].axis;
        double stride = axis->labels ? 1 : 1 + fabs(tb_axis_number(axis, position) / axis->step) / 16;
        return (int64_t)fmin((double)llabs(limit - position), fmax(stride, 3 * (double)reach));
    }
    double width = (double)llabs(search->outside.position - position);
    const tb_point *chosen = tb_tuner_beside(tuner, 0, 0);
    if (reach > 0 && search->inside.miss == chosen->miss && search->inside.turns == chosen->turns)
        return (int64_t)(width / 2); // on a stair, which may end anywhere
    if (width <= 1 || share_at(search, trusted_height) >= 1)
        return 0;
    // A straight line that has guessed wrong is on stairs or a peak.
    return (int64_t)fmin(width - 1, ceil(width * fmax(probes ? 0.5 : 0, share_at(search, probed_height))));
}

// A value that the scenario cannot take ends the range.
static bool probe(end_search *search, int64_t *limit, int64_t position)
{
    tb_tuner *tuner = search->tuner;
    tb_spot spot = tuner->chosen;
    tb_point point = {.position = spot.at[search->dimension] = position};
    while (tb_race_advance(tuner, spot, &point)) {
        bool is_out = is_outside(search, &point);
        if (is_out || !point.hope) {
            *(is_out ? &search->outside : &search->inside) = point;
            return true;
        }
    }
    if (!tuner->was_misled && !tb_is_refusal(tuner->study->error))
        return false;
    tuner->was_misled = false;
    *tuner->study->error = (tb_error){0};
    search->outside = (tb_point){0};
    *limit = search->inside.position;
    return true;
}

static bool find_end(end_search *search, int64_t *end)
{
    const tb_tuner *tuner = search->tuner;
    const tb_search *line = &tuner->lines[search->dimension];
    const tb_point *chosen = tb_tuner_beside(tuner, search->dimension, 0);
    const tb_end *ends = tuner->dimensions.count == 1 ? line->ends : tuner->dimensions.items[search->dimension].ends;
    int64_t limit = ends[search->direction > 0].limit;
    search->inside = *chosen;
    search->outside = (tb_point){0};
    for (int64_t i = chosen - line->points + search->direction; i >= 0 && i < line->count && !search->outside.readings;
         i += search->direction) {
        if (is_outside(search, &line->points[i]))
            search->outside = line->points[i];
        else if (!line->points[i].hope)
            search->inside = line->points[i];
    }
    for (int64_t probes = 0, ahead = 0; probes < MOST_PROBES && (ahead = next_probe(search, limit, (int)probes));
         probes++)
        if (!probe(search, &limit, search->inside.position + search->direction * ahead))
            return false;
    *end = search->inside.position;
    if (search->outside.readings)
        *end += llround((double)(search->outside.position - *end) * fmin(1, share_at(search, 0)));
    return true;
}

bool tb_write_resolution(tb_tuner *tuner, tb_value *answer)
{
    if (tb_search_has_conceded(tuner->lines)) // its plateau would be measured to the end, with all the trials
        return true;
    tb_arena *arena = tuner->study->arena;
    tb_value *ranges = tb_object(arena);
    end_search search = {.tuner = tuner};
    for (int i = 0; i < tuner->goals.count; i++)
        search.windows[i] = window_of(tuner, &tb_tuner_beside(tuner, 0, 0)->readings[i]);
    for (; search.dimension < tuner->dimensions.count; search.dimension++) {
        const tb_dimension *dimension = &tuner->dimensions.items[search.dimension];
        if (dimension->unordered || !dimension->axis.place)
            continue;
        double values[2];
        for (int side = 0; side < 2; side++) {
            int64_t end = 0;
            search.direction = side ? 1 : -1;
            if (!find_end(&search, &end))
                return false;
            values[side] = tb_axis_number(&dimension->axis, end);
        }
        tb_put(arena, ranges, dimension->axis.place->path,
               tb_write_interval(arena, (tb_interval){fmin(values[0], values[1]), fmax(values[0], values[1])}));
    }
    if (ranges->count)
        tb_put(arena, answer, "indistinguishable", ranges);
    return true;
}
