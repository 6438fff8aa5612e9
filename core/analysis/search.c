// A search takes a coarse look (over a given range, or growing outward until the goal is passed), a closer one if the
// curve turns back, and then halves every gap that holds the goal or borders the best point.
#include "analysis/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

enum { DOWN, UP };
enum { WHOLE_POINTS = 256, RANGE_SCAN_POINTS = 33, GROWN_SCAN_POINTS = 5, CLOSER_POINTS = 256 };

// Where the position is, or would go.
static int rank_of(const tb_search *search, int64_t position)
{
    int low = 0, high = search->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (search->points[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const tb_point *tb_search_find(const tb_search *search, int64_t position)
{
    int rank = rank_of(search, position);
    return rank < search->count && search->points[rank].position == position ? &search->points[rank] : NULL;
}

const tb_point *tb_search_visit(tb_search *search, int64_t position)
{
    const tb_point *seen = tb_search_find(search, position);
    tb_point point = {.position = position};
    if (seen || !search->measure(search->context, &point))
        return seen;
    int rank = rank_of(search, position);
    (void)TB_PUSH(search->arena, search->points, search->count);
    memmove(&search->points[rank + 1], &search->points[rank], (size_t)(search->count - 1 - rank) * sizeof point);
    search->points[rank] = point;
    return &search->points[rank];
}

static double miss_of(const tb_point *point)
{
    return isnan(point->gap) ? INFINITY : fabs(point->gap);
}

static bool is_better(const tb_point *point, const tb_point *other)
{
    if (isnan(point->gap) == isnan(other->gap) && point->wrong_side != other->wrong_side)
        return other->wrong_side;
    if (miss_of(point) != miss_of(other))
        return miss_of(point) < miss_of(other);
    return point->distance < other->distance;
}

const tb_point *tb_search_best(const tb_search *search)
{
    const tb_point *best = search->points;
    for (int i = 1; i < search->count; i++)
        if (is_better(&search->points[i], best))
            best = &search->points[i];
    return best;
}

// Each point is held against the extremes before it, so that many small steps back count as one large one would.
bool tb_search_is_monotone(const tb_search *search)
{
    double lowest = INFINITY, highest = -INFINITY;
    bool rose = false, fell = false;
    for (int i = 0; i < search->count; i++) {
        const tb_point *point = &search->points[i];
        if (isnan(point->level + point->noise))
            continue;
        rose = rose || point->level - point->noise > lowest;
        fell = fell || point->level + point->noise < highest;
        lowest = fmin(lowest, point->level + point->noise);
        highest = fmax(highest, point->level - point->noise);
    }
    return !(rose && fell);
}

bool tb_search_is_exhaustive(const tb_search *search)
{
    return search->count == search->ends[UP].limit - search->ends[DOWN].limit + 1 && !search->ends[DOWN].cut_short &&
           !search->ends[UP].cut_short;
}

// Of the gap after the point of this rank.
static int64_t width_after(const tb_search *search, int rank)
{
    return rank >= 0 && rank + 1 < search->count ? search->points[rank + 1].position - search->points[rank].position
                                                 : 0;
}

static bool crosses_after(const tb_search *search, int rank)
{
    double left = search->points[rank].gap, right = search->points[rank + 1].gap;
    return (left < 0 && right > 0) || (left > 0 && right < 0);
}

bool tb_search_has_crossing(const tb_search *search)
{
    for (int i = 0; i + 1 < search->count; i++)
        if (width_after(search, i) == 1 && crosses_after(search, i))
            return true;
    return false;
}

static bool has_met_goal(const tb_search *search)
{
    for (int i = 0; i < search->count; i++)
        if (search->points[i].gap == 0 || (i + 1 < search->count && crosses_after(search, i)))
            return true;
    return false;
}

static const tb_point *outermost(const tb_search *search, int side)
{
    return &search->points[side == UP ? search->count - 1 : 0];
}

// Only a curve that was seen to move away from the goal rules a direction out: a flat one may start to move later.
bool tb_search_was_cut_short(const tb_search *search)
{
    for (int side = DOWN; side <= UP; side++) {
        const tb_point *edge = outermost(search, side);
        if (search->ends[side].cut_short && !(miss_of(edge) - edge->noise > miss_of(tb_search_best(search))))
            return true;
    }
    return false;
}

static bool halve_after(tb_search *search, int rank)
{
    return tb_search_visit(search, search->points[rank].position + width_after(search, rank) / 2) != NULL;
}

// Halves every gap, again and again, until so many points have been seen or none is left.
static bool scan(tb_search *search, int64_t points)
{
    for (int before = 0; search->count < points && search->count > before;) {
        before = search->count;
        for (int i = before - 2; i >= 0; i--)
            if (width_after(search, i) > 1 && !halve_after(search, i))
                return false;
    }
    return true;
}

static int64_t room_beyond(const tb_search *search, int side)
{
    return llabs(search->ends[side].limit - outermost(search, side)->position);
}

// A value that nobody asked for and that the scenario cannot take is no failure: it shows where the line ends.
static bool step_outward(tb_search *search, int side, int64_t stride)
{
    tb_end *end = &search->ends[side];
    int64_t edge = outermost(search, side)->position, direction = side == UP ? 1 : -1;
    int64_t position = edge + direction * stride;
    if (tb_search_visit(search, position))
        return true;
    if (end->given || tb_failed_with(search->error, TB_ERROR_STOPPED) || tb_failed_with(search->error, "use_a_job"))
        return false;
    end->cut_short = tb_failed_with(search->error, TB_ERROR_NOT_EXACT);
    end->limit = end->cut_short ? edge : position - direction; // finding out that exact does not fit is slow
    end->stride = 0;
    *search->error = (tb_error){0};
    return true;
}

// Strides double until a value is refused; from then on each takes half the room that is left.
static bool grow(tb_search *search, int side)
{
    tb_end *end = &search->ends[side];
    int64_t room = room_beyond(search, side);
    if (room == 0)
        return true;
    int64_t stride = end->stride ? end->stride : (room + 1) / 2;
    if (end->stride < room)
        end->stride *= 2;
    return step_outward(search, side, stride < room ? stride : room);
}

static bool look_outward(tb_search *search)
{
    if (!tb_search_visit(search, 0))
        return false;
    while (room_beyond(search, DOWN) + room_beyond(search, UP) > 0 && !has_met_goal(search))
        if (!grow(search, DOWN) || (!has_met_goal(search) && !grow(search, UP)))
            return false;
    return scan(search, GROWN_SCAN_POINTS);
}

static bool look_over_range(tb_search *search)
{
    int64_t low = search->ends[DOWN].limit, high = search->ends[UP].limit;
    if (!search->whole && high - low >= WHOLE_POINTS)
        return tb_search_visit(search, low) && tb_search_visit(search, high) && scan(search, RANGE_SCAN_POINTS);
    for (int64_t position = low; position <= high; position++)
        if (!tb_search_visit(search, position))
            return false;
    return true;
}

static bool close_in_on_crossings(tb_search *search)
{
    for (int i = 0; i + 1 < search->count; i++)
        while (width_after(search, i) > 1 && crosses_after(search, i))
            if (!halve_after(search, i))
                return false;
    return true;
}

// Tries one more position beside the best point. False once its neighbours are known, and on failure.
static bool look_beside_best(tb_search *search)
{
    const tb_point *best = tb_search_best(search);
    int rank = (int)(best - search->points);
    for (int side = DOWN; side <= UP; side++) {
        if (width_after(search, rank - 1 + side) > 1)
            return halve_after(search, rank - 1 + side);
        if (best == outermost(search, side) && room_beyond(search, side) > 0)
            return best->gap == 0 ? step_outward(search, side, 1) : grow(search, side);
    }
    return false;
}

static bool close_in(tb_search *search)
{
    while (close_in_on_crossings(search) && look_beside_best(search))
        continue;
    return !tb_failed(search->error);
}

bool tb_search_run(tb_search *search)
{
    bool given = search->ends[DOWN].given && search->ends[UP].given;
    if (!(given ? look_over_range(search) : look_outward(search)) || !close_in(search))
        return false;
    return tb_search_is_monotone(search) || (scan(search, search->count + CLOSER_POINTS) && close_in(search));
}
