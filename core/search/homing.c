// Stochastic approximation, for one value and one number to reach. Where a step of the value moves the metric by less
// than luck does, halving a bracket would spend all the trials on point after point that cannot be told apart. Here
// each guess gets four times the trials of the last, and the next is a Newton step from it. The slope comes from the
// nearest points on either side that are surely off the goal, so the cheap points say how far to move and the dear one
// says from where. One or two guesses with all the trials then come within a standard error of the goal, which is
// accepted. If none does, as on a coarse grid or at a cliff, the search closes in as usual.
#include <math.h>

#include "search/race.h"

#include "base/memory.h"

enum { MOST_GUESSES = 40, MOST_FULL_GUESSES = 5, GROWTH = 4 };

// Of a 95% interval either way. The true miss then grows by about 7%.
static const double accepted_share = 0.45;

bool tb_can_home(const tb_tuner *tuner)
{
    const tb_goals *goals = &tuner->goals;
    return tuner->races && tuner->dimensions.count == 1 && !tuner->dimensions.items->unordered && goals->count == 1 &&
           !goals->extreme && goals->items->low == goals->items->high;
}

static double gap_at(const tb_point *point)
{
    return point->readings->gap;
}

static bool is_off_by(const tb_point *point, double bounds)
{
    const tb_reading *reading = point->readings;
    return !point->stalemate && fabs(reading->gap) > bounds * (reading->gap > 0 ? reading->level - reading->least
                                                                                : reading->most - reading->level);
}

static bool is_surely_off(const tb_point *point)
{
    return is_off_by(point, 1);
}

typedef struct bracket {
    const tb_point *left, *right;
} bracket;

// Of several, that nearest to the present value.
static bracket find_bracket(const tb_search *line)
{
    bracket found = {0};
    const tb_point *left = NULL;
    for (const tb_point *right = line->points; right < TB_END(line->points, line->count); right++) {
        if (!is_surely_off(right))
            continue;
        if (left && tb_points_straddle(left, right, 0) &&
            (!found.left || left->distance + right->distance < found.left->distance + found.right->distance))
            found = (bracket){left, right};
        left = right;
    }
    return found;
}

// The point with the most trials, and of those the nearest to the goal.
static const tb_point *surest_of(bracket ends)
{
    const tb_point *surest = ends.left;
    for (const tb_point *point = ends.left + 1; point <= ends.right; point++)
        if (isfinite(point->miss) &&
            (point->trials > surest->trials || (point->trials == surest->trials && point->miss < surest->miss)))
            surest = point;
    return surest;
}

// A rough end was stopped as soon as it looked far off, so beside a point with all the trials it makes the slope too
// steep. The slope is then taken from further out.
static double slope_at(const tb_search *line, bracket ends, const tb_point *from)
{
    while (!from->hope && ends.left > line->points && !is_off_by(ends.left, 2) &&
           gap_at(ends.left - 1) * gap_at(ends.left) > 0)
        ends.left--;
    while (!from->hope && ends.right + 1 < line->points + line->count && !is_off_by(ends.right, 2) &&
           gap_at(ends.right + 1) * gap_at(ends.right) > 0)
        ends.right++;
    return (gap_at(ends.right) - gap_at(ends.left)) / (double)(ends.right->position - ends.left->position);
}

// A step from inside the bracket goes at most half the way to its end.
static int64_t next_guess(const tb_search *line, bracket ends, const tb_point *from, bool halves)
{
    double low = (double)ends.left->position, high = (double)ends.right->position, start = (double)from->position;
    double guess = start - gap_at(from) / slope_at(line, ends, from);
    if (!is_surely_off(from))
        guess = fmax((low + start) / 2, fmin((start + high) / 2, guess));
    else if (halves && from->hope)
        guess = (low + high) / 2;
    return llround(fmax(low + 1, fmin(high - 1, guess)));
}

bool tb_is_near_enough(const tb_point *point)
{
    return !point->hope && tb_point_is_tuned(point) && fabs(gap_at(point)) <= accepted_share * point->readings->noise;
}

static bool home_in(tb_tuner *tuner, tb_search *line)
{
    for (int guesses = 0, full = 0, far = 0; guesses < MOST_GUESSES && full < MOST_FULL_GUESSES; guesses++) {
        bracket ends = find_bracket(line);
        if (!ends.left || ends.right->position - ends.left->position < 2)
            break;
        const tb_point *from = surest_of(ends);
        double trials = is_surely_off(from) ? from->trials : GROWTH * from->trials;
        int64_t position = next_guess(line, ends, from, far % 3 == 2);
        if (!tb_search_visit(line, position))
            return false;
        tb_point *point = &line->points[tb_search_find(line, position) - line->points];
        if (!point->hope)
            break;
        while (point->hope && point->trials < trials && !is_surely_off(point))
            if (!tb_race_advance(tuner, (tb_spot){{point->position}}, point))
                return false;
        far += is_surely_off(point);
        full += !point->hope;
        point->is_accepted = tb_is_near_enough(point);
        if (point->is_accepted)
            break;
    }
    return true;
}

bool tb_race_home(tb_tuner *tuner, tb_search *line)
{
    tuner->is_homing = !tuner->has_homed && tb_can_home(tuner) && find_bracket(line).left;
    tuner->has_homed |= tuner->is_homing;
    bool homed = !tuner->is_homing || home_in(tuner, line);
    tuner->is_homing = false;
    return homed;
}
