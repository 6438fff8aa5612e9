// Root finding on a line of whole positions, for curves that may have stairs, plateaus and several roots.
//
// 1. Bracket. A list, or a range of up to 256 positions, is tried whole, and a longer range at 33. An open one is
//    searched exponentially: strides double on both sides of position 0 until every goal is passed. A side ends at its
//    limit (zero, the stat's own, or 1e9), at a value that the scenario refuses, where the curve has moved and then
//    lies level, or where fights grow endless.
// 2. Close in. Each gap that holds a goal is narrowed by false position, or by bisection once that guesses poorly, and
//    the gaps beside the best point are halved until its neighbours are known.
// 3. If that met nothing, the brackets held only jumps, so the strides go on outward in search of others. The edge
//    where a metric runs out of values is bisected too.
// 4. A curve that was seen to turn back is scanned at 256 more positions, or all that are left. A spike narrower than
//    that grid can be missed.
// 5. Where points are dear and all fall short, telling a plateau's points apart would take all the trials at each. So
//    the search concedes: it accepts the end that the curve leans to, or the top of a peak once that is level.
//
// The points stay in order of position, and none is visited twice. Sampled ones may be rough, so each closing in ends
// by having the caller settle which is best (race.c), and goes on if that has moved.
#include "search/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "variant/probe.h"

enum { DOWN, UP };
enum { GROWN_SCAN_POINTS = 5, CLOSER_POINTS = 256, MOST_POOR_GUESSES = 2, MOST_LEVEL_STRIDES = 5 };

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

const tb_point *tb_search_add(tb_search *search, tb_point point)
{
    int rank = rank_of(search, point.position);
    (void)TB_PUSH(search->arena, search->points, search->count);
    memmove(&search->points[rank + 1], &search->points[rank], (size_t)(search->count - 1 - rank) * sizeof point);
    search->points[rank] = point;
    return &search->points[rank];
}

const tb_point *tb_search_visit(tb_search *search, int64_t position)
{
    const tb_point *seen = tb_search_find(search, position);
    tb_point point = {.position = position};
    return seen || !search->measure(search->context, &point) ? seen : tb_search_add(search, point);
}

bool tb_point_is_tuned(const tb_point *point)
{
    return point->met && !point->wrong_side;
}

bool tb_point_is_better(const tb_point *point, const tb_point *other)
{
    if (point->is_accepted != other->is_accepted)
        return point->is_accepted;
    if (isfinite(point->miss) == isfinite(other->miss) && point->stalemate != other->stalemate)
        return other->stalemate;
    if (isfinite(point->miss) == isfinite(other->miss) && point->wrong_side != other->wrong_side)
        return other->wrong_side;
    if (point->met != other->met)
        return point->met;
    if (point->met && point->doubtful != other->doubtful)
        return other->doubtful;
    return point->miss != other->miss ? point->miss < other->miss : point->distance < other->distance;
}

const tb_point *tb_search_best(const tb_search *search)
{
    const tb_point *best = search->points;
    for (int i = 1; i < search->count; i++)
        if (tb_point_is_better(&search->points[i], best))
            best = &search->points[i];
    return best;
}

// Each point is held against the extremes before it, so that many small steps back count as one large one would.
static bool turns_back(const tb_search *search, int goal)
{
    double lowest = INFINITY, highest = -INFINITY;
    bool rose = false, fell = false;
    for (int i = 0; i < search->count; i++) {
        const tb_reading *point = &search->points[i].readings[goal];
        if (isnan(point->least + point->most))
            continue;
        rose = rose || point->least > lowest;
        fell = fell || point->most < highest;
        lowest = fmin(lowest, point->most);
        highest = fmax(highest, point->least);
    }
    return rose && fell;
}

int tb_search_turning_goal(const tb_search *search)
{
    for (int goal = 0; goal < search->goal_count; goal++)
        if (turns_back(search, goal))
            return goal;
    return -1;
}

bool tb_search_is_exhaustive(const tb_search *search)
{
    for (int side = DOWN; side <= UP; side++)
        if (search->ends[side].cut_short || search->ends[side].levelled_off || search->ends[side].dragged_on)
            return false;
    return search->count == search->ends[UP].limit - search->ends[DOWN].limit + 1;
}

// Of the gap after the point of this rank.
static int64_t width_after(const tb_search *search, int rank)
{
    return rank >= 0 && rank + 1 < search->count ? search->points[rank + 1].position - search->points[rank].position
                                                 : 0;
}

bool tb_points_straddle(const tb_point *left, const tb_point *right, int goal)
{
    double first = left->readings[goal].gap, second = right->readings[goal].gap;
    return (first < 0 && second > 0) || (first > 0 && second < 0);
}

// On trials that both have played.
static double level_beside(const tb_point *point, const tb_point *other, int goal)
{
    return point->trials == other->trials ? point->readings[goal].level : point->readings[goal].first_level;
}

double tb_points_rise(const tb_point *left, const tb_point *right, int goal)
{
    return level_beside(right, left, goal) - level_beside(left, right, goal);
}

static bool crosses_after(const tb_search *search, int rank)
{
    for (int goal = 0; goal < search->goal_count; goal++)
        if (tb_points_straddle(&search->points[rank], &search->points[rank + 1], goal))
            return true;
    return false;
}

const tb_point *tb_search_crossing(const tb_search *search)
{
    for (int i = 0; i + 1 < search->count; i++)
        if (width_after(search, i) == 1 && crosses_after(search, i) && !search->points[i].stalemate &&
            !search->points[i + 1].stalemate)
            return &search->points[i];
    return NULL;
}

static bool has_passed(const tb_search *search, int goal)
{
    const tb_point *last = NULL; // whose side is sure
    for (const tb_point *point = search->points; point < TB_END(search->points, search->count); point++) {
        bool is_sure = !point->hope || point->is_placed;
        if (point->readings[goal].gap == 0 || (is_sure && last && tb_points_straddle(last, point, goal)))
            return true;
        last = is_sure ? point : last;
    }
    return false;
}

static bool has_passed_all(const tb_search *search)
{
    for (int goal = 0; goal < search->goal_count; goal++)
        if (!has_passed(search, goal))
            return false;
    return true;
}

static const tb_point *outermost(const tb_search *search, int side)
{
    return &search->points[side == UP ? search->count - 1 : 0];
}

// Only a curve that was seen to move away from the goal rules a direction out: a flat one may start to move later.
bool tb_search_rules_out(const tb_search *search, int side)
{
    const tb_point *edge = outermost(search, side);
    return edge->miss - edge->noise > tb_search_best(search)->miss;
}

const tb_error *tb_search_was_cut_short(const tb_search *search)
{
    for (int side = DOWN; side <= UP; side++)
        if (search->ends[side].cut_short && !tb_search_rules_out(search, side))
            return search->ends[side].cut_short;
    return NULL;
}

bool tb_search_falls_short(const tb_search *search)
{
    for (int i = 0; i < search->count; i++)
        if (search->points[i].met)
            return false;
    return !has_passed_all(search);
}

bool tb_search_has_conceded(const tb_search *search)
{
    const tb_point *best = tb_search_best(search);
    return search->concedes && best->is_accepted && !best->met;
}

static bool is_as_good(const tb_point *point, const tb_point *best)
{
    return isfinite(point->miss) && point->miss - point->noise <= best->miss && point->wrong_side == best->wrong_side &&
           point->stalemate == best->stalemate;
}

const tb_point *tb_search_hopeful_end(const tb_search *search, int side)
{
    const tb_point *edge = outermost(search, side);
    return is_as_good(edge, tb_search_best(search)) && !edge->stalemate && !edge->drags ? edge : NULL;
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

int64_t tb_scan_position(int64_t low, int64_t high, int rank)
{
    for (int gaps = TB_RANGE_SCAN_POINTS - 1; gaps > 1; gaps /= 2) {
        bool is_above = rank >= gaps / 2;
        *(is_above ? &low : &high) = low + (high - low) / 2;
        rank -= is_above ? gaps / 2 : 0;
    }
    return rank ? high : low;
}

static int64_t room_beyond(const tb_search *search, int side)
{
    return llabs(search->ends[side].limit - outermost(search, side)->position);
}

static bool has_room(const tb_search *search)
{
    return room_beyond(search, DOWN) + room_beyond(search, UP) > 0;
}

static bool is_too_large_to_solve(const tb_error *error)
{
    return tb_failed_with(error, TB_ERROR_NOT_EXACT) || tb_failed_with(error, TB_ERROR_OPTIMAL);
}

bool tb_is_refusal(const tb_error *error)
{
    return !is_too_large_to_solve(error) && !tb_failed_with(error, TB_ERROR_STOPPED) &&
           !tb_failed_with(error, TB_ERROR_USE_A_JOB);
}

// A value that nobody asked for and that the scenario cannot take is no failure: it shows where the line ends.
static bool step_outward(tb_search *search, int side, int64_t stride)
{
    tb_end *end = &search->ends[side];
    int64_t edge = outermost(search, side)->position, direction = side == UP ? 1 : -1;
    int64_t position = edge + direction * stride;
    if (tb_search_visit(search, position))
        return true;
    if (!end->given && is_too_large_to_solve(search->error))
        end->cut_short = tb_arena_copy(search->arena, search->error, 1, sizeof(tb_error));
    else if (end->given || !tb_is_refusal(search->error))
        return false;
    end->limit = end->cut_short ? edge : position - direction; // finding out that exact does not fit is slow
    end->stride = 0;
    *search->error = (tb_error){0};
    return true;
}

// Sampled points share their luck, so on the same trials they too are equal where the value has ceased to matter.
static bool are_level(const tb_search *search, const tb_point *left, const tb_point *right)
{
    for (int goal = 0; goal < search->goal_count; goal++) {
        double first = level_beside(left, right, goal), second = level_beside(right, left, goal);
        if (isnan(first) != isnan(second) || fabs(first - second) > 1e-9 * fmax(1, fabs(first)))
            return false;
    }
    return true;
}

// A curve that has moved and then lies level has as a rule run its course, and values far beyond that are the slowest
// to measure. One that has never moved may be yet to start.
static void watch_for_plateau(tb_search *search, int side)
{
    tb_end *end = &search->ends[side];
    const tb_point *edge = outermost(search, side);
    bool is_level = are_level(search, edge, side == UP ? edge - 1 : edge + 1);
    end->has_moved |= !is_level;
    end->level_strides = is_level ? end->level_strides + 1 : 0;
    end->levelled_off = end->has_moved && end->level_strides >= MOST_LEVEL_STRIDES && room_beyond(search, side) > 0;
    if (end->levelled_off)
        end->limit = edge->position;
}

// Each stride makes such fights twice as slow to play. One stalemate may be a narrow balance with an end beyond it.
static void watch_for_endless_fights(tb_search *search, int side)
{
    tb_end *end = &search->ends[side];
    const tb_point *edge = outermost(search, side), *inner = side == UP ? edge - 1 : edge + 1;
    end->left_behind_endings |= !inner->stalemate;
    bool is_endless = edge->stalemate ? inner->stalemate && end->left_behind_endings
                                      : edge->drags && !inner->stalemate && edge->miss >= inner->miss;
    end->dragged_on = is_endless && room_beyond(search, side) > 0;
    if (end->dragged_on)
        end->limit = edge->position;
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
    if (!step_outward(search, side, stride < room ? stride : room))
        return false;
    if (end->stride && !end->given) {
        watch_for_plateau(search, side);
        watch_for_endless_fights(search, side);
    }
    return true;
}

// A search that starts on a plateau sees the curve move on the other side only. To sample on from where exact answers
// gave out would then find nothing but noise.
static void accept_plateau_at_start(tb_search *search)
{
    for (int side = DOWN; side <= UP; side++) {
        tb_end *end = &search->ends[side];
        if (end->cut_short && end->level_strides >= MOST_LEVEL_STRIDES && search->ends[!side].has_moved) {
            end->cut_short = NULL;
            end->levelled_off = true;
        }
    }
}

static bool look_outward(tb_search *search)
{
    if (!tb_search_visit(search, 0))
        return false;
    while (has_room(search) && !has_passed_all(search))
        if (!grow(search, DOWN) || (!has_passed_all(search) && !grow(search, UP)))
            return false;
    accept_plateau_at_start(search);
    return search->look != TB_LOOK_CLOSELY || scan(search, GROWN_SCAN_POINTS);
}

static bool look_over_range(tb_search *search)
{
    int64_t low = search->ends[DOWN].limit, high = search->ends[UP].limit;
    if (!search->whole && (search->is_dear || high - low >= TB_WHOLE_POINTS))
        return tb_search_visit(search, low) && tb_search_visit(search, high) &&
               scan(search, search->is_dear ? GROWN_SCAN_POINTS : TB_RANGE_SCAN_POINTS);
    for (int64_t position = low; position <= high; position++)
        if (!tb_search_visit(search, position))
            return false;
    return true;
}

// Where a straight line across the gap meets the first goal, or else the middle.
static int64_t guess_after(const tb_search *search, int rank)
{
    const tb_point *left = &search->points[rank], *right = left + 1;
    double share = left->readings->gap / (left->readings->gap - right->readings->gap);
    int64_t width = width_after(search, rank);
    if (!(share > 0 && share < 1))
        return left->position + width / 2;
    int64_t offset = llround(share * (double)width);
    return left->position + (offset < 1 ? 1 : offset < width ? offset : width - 1);
}

// A guess is poor if it leaves more of the gap than halving would, as it does at a cliff.
static bool close_in_on_crossings(tb_search *search)
{
    int poor_guesses = 0;
    for (int i = 0; i + 1 < search->count; i++) {
        for (int64_t width = 0; (width = width_after(search, i)) > 1 && crosses_after(search, i);) {
            if (search->approach && tb_search_best(search)->is_accepted)
                return true;
            bool guesses = poor_guesses < MOST_POOR_GUESSES;
            if (guesses ? !tb_search_visit(search, guess_after(search, i)) : !halve_after(search, i))
                return false;
            poor_guesses += 2 * width_after(search, crosses_after(search, i) ? i : i + 1) > width + 1;
        }
    }
    return true;
}

// Then nothing is likely to be better, and only its other neighbour is wanted.
static bool borders_the_only_goal(const tb_search *search, int rank, int side)
{
    int opposite = rank - side;
    return search->goal_count == 1 && width_after(search, opposite) == 1 && crosses_after(search, opposite);
}

// Tries one more position beside the best point. False once its neighbours are known, and on failure.
static bool look_beside_best(tb_search *search)
{
    const tb_point *best = tb_search_best(search);
    int rank = (int)(best - search->points);
    bool cannot_improve = search->look == TB_LOOK_CLOSELY && best->met && (best->miss <= 0 || best->is_accepted);
    for (int side = DOWN; side <= UP; side++) {
        if (width_after(search, rank - 1 + side) > 1)
            return best->is_accepted || borders_the_only_goal(search, rank, side)
                       ? tb_search_visit(search, best->position + (side == UP ? 1 : -1)) != NULL
                       : halve_after(search, rank - 1 + side);
        if (best == outermost(search, side) && room_beyond(search, side) > 0)
            return cannot_improve ? step_outward(search, side, 1) : grow(search, side);
    }
    return false;
}

// NULL while a peak may yet rise between the points. Of a plateau that runs to the end, its nearest point serves.
static const tb_point *point_to_concede(const tb_search *search)
{
    const tb_point *best = tb_search_best(search);
    const tb_point *down = tb_search_hopeful_end(search, DOWN), *up = tb_search_hopeful_end(search, UP);
    const tb_point *end = !down || (up && tb_point_is_better(up, down)) ? up : down;
    int inward = end == up ? -1 : 1, rank = (int)(best - search->points);
    while (end && end != outermost(search, inward > 0) && end[inward].distance < end->distance &&
           are_level(search, end, end + inward))
        end += inward;
    if (end)
        return end;
    bool is_level = (width_after(search, rank - 1) <= 1 || is_as_good(best - 1, best)) &&
                    (width_after(search, rank) <= 1 || is_as_good(best + 1, best));
    return is_level && isfinite(best->miss) ? best : NULL;
}

// More trials or more points may show that the goals are in reach after all, which takes the concession back.
static void review_concession(tb_search *search)
{
    tb_point *best = &search->points[tb_search_best(search) - search->points];
    if (!tb_search_falls_short(search)) {
        best->is_accepted &= best->met;
        return;
    }
    const tb_point *conceded = best->is_accepted ? NULL : point_to_concede(search);
    if (conceded)
        search->points[conceded - search->points].is_accepted = true;
}

// Whether it tried anything new, or took a concession back.
static bool narrow(tb_search *search)
{
    int seen = search->count;
    bool had_conceded = tb_search_has_conceded(search);
    do {
        if (search->concedes)
            review_concession(search);
    } while ((search->look == TB_LOOK_NEARBY || close_in_on_crossings(search)) && look_beside_best(search));
    return search->count > seen || (had_conceded && !tb_search_has_conceded(search));
}

bool tb_search_close_in(tb_search *search)
{
    if (search->approach && !search->approach(search->context, search))
        return false;
    narrow(search);
    while (search->settle && !tb_failed(search->error) && search->settle(search->context, search) && narrow(search))
        continue;
    return !tb_failed(search->error);
}

static bool loses_a_value_after(const tb_search *search, int rank)
{
    return isfinite(search->points[rank].miss) != isfinite(search->points[rank + 1].miss);
}

// A metric can run out of values, as the HP left does when nobody wins, and pass its goal on the way there.
static bool close_in_on_last_values(tb_search *search)
{
    int seen = search->count;
    for (int i = 0; i + 1 < search->count; i++)
        while (width_after(search, i) > 1 && loses_a_value_after(search, i) && !tb_search_best(search)->met)
            if (!halve_after(search, i))
                return false;
    return search->count == seen || tb_search_close_in(search);
}

// A curve that jumps across a goal may come back to it more gently. Having jumped, it has moved, so a plateau on
// either side ends the look.
static bool look_past_cliffs(tb_search *search)
{
    for (int side = DOWN; side <= UP && !tb_point_is_tuned(tb_search_best(search)) && has_room(search); side++) {
        search->ends[side].has_moved = true;
        search->ends[side].level_strides = 0;
    }
    while (!tb_point_is_tuned(tb_search_best(search)) && has_room(search))
        if (!grow(search, DOWN) || !grow(search, UP) || !tb_search_close_in(search))
            return false;
    return true;
}

static bool look_first(tb_search *search)
{
    if (search->whole || (search->look == TB_LOOK_CLOSELY && search->ends[DOWN].given && search->ends[UP].given))
        return look_over_range(search);
    return search->look == TB_LOOK_NEARBY ? tb_search_visit(search, 0) != NULL : look_outward(search);
}

bool tb_search_run(tb_search *search)
{
    if (!look_first(search) || !tb_search_close_in(search))
        return false;
    if (search->look != TB_LOOK_CLOSELY)
        return true;
    if (search->is_dear && tb_point_is_tuned(tb_search_best(search)))
        return true;
    return look_past_cliffs(search) && close_in_on_last_values(search) &&
           (tb_search_turning_goal(search) < 0 ||
            (scan(search, search->count + (search->is_dear ? TB_RANGE_SCAN_POINTS : CLOSER_POINTS)) &&
             tb_search_close_in(search)));
}
