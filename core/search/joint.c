// The search of several dimensions together. A small grid is tried whole. Otherwise cheap means come first, and each
// dearer one only while the goals are not met:
//
// 1. Gauss-Newton descent by slopes (descent.c).
// 2. Coordinate search along each dimension, which gets off a plateau where a rate is stuck at 0 or 1.
// 3. Where different spots gave the very same figures, differential evolution (evolution.c), which copes best with the
//    stairs and saw teeth that fixed damage makes.
// 4. For each pair of dimensions, a search of one nested in a search of the other, which needs no slopes at all.
// 5. Multistart: descent again from the best of some scattered spots.
// 6. Differential evolution with what is left, stairs or not.
//
// Between them the best spot is polished, by stepping one dimension while another makes up for it.
//
// A small grid is one of up to 256 spots. A larger search takes some tens of evaluations with rolled damage and some
// hundreds with fixed damage, and gives up at about 2,000. An end that the request left out starts 20 times the present
// value away, or 100 steps if that is more, and moves further out if the best spot lies on it.
#include <math.h>
#include <stdlib.h>

#include "search/lattice.h"

// Rounding makes a valley's floor uneven, so a walk that has not met the goals goes on past so many worse steps.
enum { LONG_PATIENCE = 8, MOST_DIMENSIONS_POLISHED_IN_PAIRS = 3, NO_DIMENSION = -1 };
enum { SCATTERED_SPOTS = 48, EVALUATIONS_ELSEWHERE = 112 };

// Evolution never knows when to give up. It leaves some evaluations for other means, for polishing and for finer steps,
// and on a smooth grid it stops while the search is still much cheaper than a table.
enum { EVALUATIONS_ON_STAIRS = 1500, SPARED_EVALUATIONS = 100, SPOTS_AN_EVALUATION = 20 };

static const double least_moving_rate = 0.01;

typedef struct line_search {
    tb_lattice *lattice;
    tb_spot origin;
    int dimension;
    int inner; // searched afresh at each position, unless it is NO_DIAL
    tb_search search;
} line_search;

static bool may_go_on(const tb_lattice *lattice)
{
    return !tb_failed(lattice->error) && lattice->count < TB_MOST_JOINT_EVALUATIONS;
}

static bool must_go_on(const tb_lattice *lattice)
{
    return may_go_on(lattice) && !tb_lattice_is_tuned(lattice);
}

static const tb_visit *search_line(tb_lattice *lattice, tb_spot origin, int dimension, int inner, tb_look look);

// What a line's points have found is their visit. An inner search starts where that of the nearest point ended.
static bool measure_on_line(void *context, tb_point *point)
{
    line_search *line = context;
    int64_t position = point->position, nearest = INT64_MAX;
    tb_spot spot = line->origin;
    for (const tb_point *seen = line->search.points; seen && seen < line->search.points + line->search.count; seen++) {
        if (llabs(seen->position - position) < nearest) {
            nearest = llabs(seen->position - position);
            spot = ((const tb_visit *)seen->found)->spot;
        }
    }
    spot.at[line->dimension] = line->origin.at[line->dimension] + position;
    const tb_visit *visit = line->lattice->best;
    if (may_go_on(line->lattice))
        visit = line->inner == NO_DIMENSION
                    ? tb_lattice_visit(line->lattice, spot)
                    : search_line(line->lattice, spot, line->inner, NO_DIMENSION, TB_LOOK_OUTWARD);
    if (tb_failed(line->lattice->error))
        return false;
    *point = visit->point;
    point->position = position;
    point->found = visit;
    return true;
}

// The best spot found along a dimension, or NULL on failure. With the evaluations spent, all spots pass for the best so
// far.
static const tb_visit *search_line(tb_lattice *lattice, tb_spot origin, int dimension, int inner, tb_look look)
{
    const tb_dimension *along = &lattice->dimensions->items[dimension];
    line_search line = {lattice, origin, dimension, inner,
                        .search = {.measure = measure_on_line,
                                   .context = &line,
                                   .arena = tb_arena_new(),
                                   .error = lattice->error,
                                   .goal_count = lattice->goals->count,
                                   .look = look,
                                   .whole = along->unordered}};
    int64_t stride = look == TB_LOOK_NEARBY ? 1 : (int64_t)tb_dimension_stride(along, origin.at[dimension]);
    for (int side = 0; side < 2; side++)
        line.search.ends[side] =
            (tb_end){along->ends[side].limit - origin.at[dimension], .given = true, .stride = stride};
    const tb_visit *best = tb_search_run(&line.search) ? tb_search_best(&line.search)->found : NULL;
    tb_arena_free(line.search.arena);
    return best;
}

// Steps one dimension away from the best spot, and lets another find the valley's floor again after each step.
static void walk_valley(tb_lattice *lattice, int leader, int follower, int direction, int patience)
{
    const tb_visit *from = lattice->best;
    double stride = 1, drift = 0; // of the follower for each position of the leader
    for (int worse = 0; worse < patience && may_go_on(lattice);) {
        tb_spot spot = tb_lattice_shift(lattice, from->spot, leader, direction * stride);
        double steps = (double)llabs(spot.at[leader] - from->spot.at[leader]);
        if (steps == 0)
            return;
        spot = tb_lattice_shift(lattice, spot, follower, drift * steps);
        const tb_visit *found = search_line(lattice, spot, follower, NO_DIMENSION, TB_LOOK_NEARBY);
        bool better = found == lattice->best;
        if (!found || (!better && stride > 1))
            return;
        drift = (double)(found->spot.at[follower] - from->spot.at[follower]) / steps;
        stride *= better ? 2 : 1;
        worse = better ? 0 : worse + 1;
        from = found;
    }
}

// One goal is met all along a valley, where a walk would trade nearness to the present values for luck in rounding.
static bool is_worth_walking(const tb_lattice *lattice)
{
    return !tb_lattice_is_tuned(lattice) ||
           (lattice->goals->count > 1 && lattice->dimensions->count <= MOST_DIMENSIONS_POLISHED_IN_PAIRS);
}

static void search_each_nearby(tb_lattice *lattice)
{
    for (int dimension = 0; dimension < lattice->dimensions->count; dimension++)
        search_line(lattice, lattice->best->spot, dimension, NO_DIMENSION, TB_LOOK_NEARBY);
}

// Until no dimension, alone or leading another, finds anything better nearby.
static void polish(tb_lattice *lattice, int patience)
{
    int count = lattice->dimensions->count;
    for (const tb_visit *before = NULL; before != lattice->best && may_go_on(lattice);) {
        before = lattice->best;
        search_each_nearby(lattice);
        for (int leader = 0; leader < count; leader++)
            for (int follower = 0; follower < count && is_worth_walking(lattice); follower++)
                for (int direction = -1; direction <= 1 && follower != leader; direction += 2)
                    walk_valley(lattice, leader, follower, direction, tb_lattice_is_tuned(lattice) ? 1 : patience);
    }
}

// The finer dimension goes inside, since it can bring the metrics nearer to the valley's floor.
static void search_pair(tb_lattice *lattice, int first, int second)
{
    const tb_dimension *dimensions = lattice->dimensions->items;
    tb_spot spot = lattice->best->spot;
    bool first_is_finer = tb_dimension_stride(&dimensions[first], spot.at[first]) >
                          tb_dimension_stride(&dimensions[second], spot.at[second]);
    search_line(lattice, spot, first_is_finer ? second : first, first_is_finer ? first : second, TB_LOOK_OUTWARD);
}

// Halton's sequence, which covers every dimension evenly however few of its terms are taken.
static double scattered_fraction(int term, int dimension)
{
    static const int bases[TB_MOST_DIMENSIONS] = {2, 3, 5, 7, 11, 13, 17, 19};
    double fraction = 0, unit = 1;
    for (int rest = term + 1; rest > 0; rest /= bases[dimension]) {
        unit /= bases[dimension];
        fraction += unit * (rest % bases[dimension]);
    }
    return fraction;
}

// An end that was left out is far beyond any likely answer, so spots thin out towards it.
static tb_spot scattered_spot(const tb_lattice *lattice, tb_spot start, int term)
{
    for (int dimension = 0; dimension < lattice->dimensions->count; dimension++) {
        double offset = 2 * scattered_fraction(term, dimension) - 1;
        const tb_end *end = &lattice->dimensions->items[dimension].ends[offset > 0];
        double share = end->given ? fabs(offset) : offset * offset;
        start = tb_lattice_shift(lattice, start, dimension, share * (double)(end->limit - start.at[dimension]));
    }
    return start;
}

static const tb_visit *take_best(const tb_visit **visits, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (tb_point_is_better(&visits[i]->point, &visits[best]->point))
            best = i;
    const tb_visit *taken = visits[best];
    visits[best] = visits[count - 1];
    return taken;
}

// Fixed damage makes stairs and hollows, and a search from the present values can end in one far from the goals.
static void start_afresh_elsewhere(tb_lattice *lattice, tb_spot start)
{
    const tb_visit *scattered[SCATTERED_SPOTS];
    int count = 0, enough = lattice->count + EVALUATIONS_ELSEWHERE;
    for (; count < SCATTERED_SPOTS && must_go_on(lattice); count++)
        scattered[count] = tb_lattice_visit(lattice, scattered_spot(lattice, start, count));
    for (; count > 0 && lattice->count < enough && must_go_on(lattice); count--) {
        const tb_visit *champion = lattice->best, *fresh = take_best(scattered, count);
        if (!isfinite(fresh->point.miss))
            return;
        lattice->best = fresh;
        tb_lattice_descend(lattice);
        search_each_nearby(lattice);
        if (tb_point_is_better(&lattice->best->point, &champion->point))
            polish(lattice, LONG_PATIENCE);
        else
            lattice->best = champion;
    }
}

// A rate that is stuck at 0 or 1 is level too, but there is one slope to find beyond it.
static bool share_a_stair(const tb_lattice *lattice, const tb_visit *left, const tb_visit *right)
{
    for (int i = 0; i < lattice->goals->count; i++) {
        double level = left->point.readings[i].level;
        if (level != right->point.readings[i].level ||
            (lattice->goals->items[i].is_rate && fmin(level, 1 - level) < least_moving_rate))
            return false;
    }
    return true;
}

static bool has_seen_stairs(const tb_lattice *lattice)
{
    for (int i = 0; i < lattice->count && !lattice->goals->extreme; i++)
        for (int j = 0; j < i; j++)
            if (share_a_stair(lattice, lattice->visits[i], lattice->visits[j]))
                return true;
    return false;
}

static bool visit_all(tb_lattice *lattice, tb_spot spot, int dimension)
{
    if (dimension == lattice->dimensions->count)
        return tb_lattice_visit(lattice, spot) != NULL;
    const tb_end *ends = lattice->dimensions->items[dimension].ends;
    for (spot.at[dimension] = ends[0].limit; spot.at[dimension] <= ends[1].limit; spot.at[dimension]++)
        if (!visit_all(lattice, spot, dimension + 1))
            return false;
    return true;
}

bool tb_lattice_close_in(tb_lattice *lattice)
{
    tb_lattice_descend(lattice);
    polish(lattice, 1);
    return !tb_failed(lattice->error);
}

bool tb_lattice_search(tb_lattice *lattice)
{
    int count = lattice->dimensions->count;
    tb_spot start = {0};
    for (int dimension = 0; dimension < count; dimension++)
        start.at[dimension] = tb_dimension_start(&lattice->dimensions->items[dimension]);
    if (!tb_lattice_visit(lattice, start))
        return false;
    if (tb_dimensions_size(lattice->dimensions) <= TB_WHOLE_POINTS)
        return visit_all(lattice, start, 0);
    tb_lattice_descend(lattice);
    for (int dimension = 0; dimension < count && must_go_on(lattice); dimension++) {
        search_line(lattice, lattice->best->spot, dimension, NO_DIMENSION, TB_LOOK_OUTWARD);
        tb_lattice_descend(lattice);
    }
    if (must_go_on(lattice) && has_seen_stairs(lattice))
        tb_lattice_evolve(lattice, start, EVALUATIONS_ON_STAIRS);
    polish(lattice, 1);
    for (int first = 0; first < count; first++) {
        for (int second = first + 1; second < count && must_go_on(lattice); second++) {
            search_pair(lattice, first, second);
            tb_lattice_descend(lattice);
        }
    }
    polish(lattice, lattice->goals->extreme ? 1 : LONG_PATIENCE);
    if (!lattice->goals->extreme) {
        start_afresh_elsewhere(lattice, start);
        double share = tb_dimensions_size(lattice->dimensions) / SPOTS_AN_EVALUATION;
        tb_lattice_evolve(lattice, start, (int)fmin(share, TB_MOST_JOINT_EVALUATIONS - SPARED_EVALUATIONS));
        polish(lattice, 1);
    }
    return !tb_failed(lattice->error);
}
