// Gauss-Newton descent on a lattice. One evaluation a dimension gives the slope of every goal, and the move that meets
// them all by those slopes runs along a diagonal valley as readily as along a dimension. Of many such moves it takes
// the smallest in proportion to the values.
#include <math.h>

#include "math/number.h"
#include "search/lattice.h"

enum { MOST_MOVES = 24, MOST_TRIES = 4, LONGEST_MOVE = 5 }; // in strides

// Keeps the odds of a rate of 0 or 1 finite.
static const double least_rate = 1e-4;

// Keeps the equations solvable where goals move together or outnumber the dimensions.
static const double damping = 1e-6;

typedef struct slopes {
    int goals, dimensions;
    double gaps[TB_MOST_GOALS];
    double rises[TB_MOST_DIMENSIONS][TB_MOST_GOALS]; // of each gap over one stride of each dimension
    double strides[TB_MOST_DIMENSIONS];              // in positions
} slopes;

// A level on a scale where it is nearly straight in the stats (log odds, for a rate), in tolerances at the goal.
static double straightened(const tb_goal *goal, double level)
{
    if (!goal->is_rate)
        return level / goal->scale;
    double aim = fmax(0.02, fmin(0.98, (goal->low + goal->high) / 2));
    return tb_logarithm((level + least_rate) / (1 - level + least_rate)) * aim * (1 - aim) / goal->scale;
}

// A band is aimed at in its middle half, so that rounding to whole positions does not leave the spot just outside.
static double gap_of(const tb_goal *goal, double level)
{
    double margin = goal->high / 4 - goal->low / 4;
    return straightened(goal, level) - straightened(goal, fmax(goal->low + margin, fmin(goal->high - margin, level)));
}

// NaN where a metric has no value.
static double squared_gaps(const tb_goals *goals, const tb_visit *visit)
{
    double sum = 0;
    for (int i = 0; i < goals->count; i++) {
        double gap = gap_of(&goals->items[i], visit->point.readings[i].level);
        sum += gap * gap;
    }
    return sum;
}

static bool measure_rises(tb_lattice *lattice, const tb_visit *here, int dimension, slopes *found)
{
    for (int direction = 1; direction >= -1; direction -= 2) {
        tb_spot spot =
            tb_lattice_shift(lattice, here->spot, dimension, direction * ceil(found->strides[dimension] / 2));
        const tb_visit *there = tb_lattice_visit(lattice, spot);
        if (!there)
            return false;
        if (there == here || !isfinite(squared_gaps(lattice->goals, there)))
            continue;
        double strides = (double)(spot.at[dimension] - here->spot.at[dimension]) / found->strides[dimension];
        for (int i = 0; i < found->goals; i++) {
            const tb_goal *goal = &lattice->goals->items[i];
            double before = here->point.readings[i].level, after = there->point.readings[i].level;
            found->rises[dimension][i] = (straightened(goal, after) - straightened(goal, before)) / strides;
        }
        break;
    }
    return true;
}

static bool measure_slopes(tb_lattice *lattice, const tb_visit *here, slopes *found)
{
    *found = (slopes){.goals = lattice->goals->count, .dimensions = lattice->dimensions->count};
    for (int i = 0; i < found->goals; i++)
        found->gaps[i] = gap_of(&lattice->goals->items[i], here->point.readings[i].level);
    for (int i = 0; i < found->dimensions; i++) {
        const tb_dimension *dimension = &lattice->dimensions->items[i];
        found->strides[i] = tb_dimension_stride(dimension, here->spot.at[i]);
        if (!dimension->unordered && !measure_rises(lattice, here, i, found))
            return false;
    }
    return true;
}

static double dot(const double *left, const double *right, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
static void solve(double matrix[][TB_MOST_GOALS], double *vector, int count)
{
    for (int pivot = 0; pivot < count; pivot++) {
        for (int row = 0; row < count; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = pivot; column < count; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            vector[row] -= factor * vector[pivot];
        }
    }
    for (int row = 0; row < count; row++)
        vector[row] /= matrix[row][row];
}

// The least move, in strides, that closes the gaps: with R the rises, R (R'R + damping)^-1 times minus the gaps.
static void find_move(const slopes *known, double *move)
{
    double matrix[TB_MOST_GOALS][TB_MOST_GOALS] = {0}, weights[TB_MOST_GOALS] = {0};
    for (int row = 0; row < known->goals; row++) {
        for (int column = 0; column < known->goals; column++)
            for (int dimension = 0; dimension < known->dimensions; dimension++)
                matrix[row][column] += known->rises[dimension][row] * known->rises[dimension][column];
        matrix[row][row] += damping * (1 + matrix[row][row]);
        weights[row] = -known->gaps[row];
    }
    solve(matrix, weights, known->goals);
    for (int dimension = 0; dimension < known->dimensions; dimension++)
        move[dimension] = dot(known->rises[dimension], weights, known->goals);
}

// The dimension to settle next: one that would pass its end, or else the one whose single position matters most. -1 if
// none.
static int coarsest_dimension(const tb_lattice *lattice, tb_spot spot, const slopes *known, const double *move)
{
    int coarsest = -1;
    double most = 0;
    for (int i = 0; i < known->dimensions; i++) {
        double positions = round(move[i] * known->strides[i]);
        double effect = sqrt(dot(known->rises[i], known->rises[i], known->goals)) / known->strides[i];
        if (effect > 0 && (double)(tb_lattice_shift(lattice, spot, i, positions).at[i] - spot.at[i]) != positions)
            return i;
        coarsest = effect > most ? i : coarsest;
        most = fmax(most, effect);
    }
    return coarsest;
}

// Dimensions are settled one at a time, so that the finer ones make up for the rounding and the ends of the coarser.
static tb_spot spot_closing(const tb_lattice *lattice, tb_spot spot, slopes known, double share)
{
    for (int i = 0; i < known.goals; i++)
        known.gaps[i] *= share;
    for (;;) {
        double move[TB_MOST_DIMENSIONS] = {0};
        find_move(&known, move);
        int dimension = coarsest_dimension(lattice, spot, &known, move);
        if (dimension < 0)
            return spot;
        double strides = fmax(-LONGEST_MOVE, fmin(LONGEST_MOVE, move[dimension]));
        tb_spot next = tb_lattice_shift(lattice, spot, dimension, strides * known.strides[dimension]);
        for (int i = 0; i < known.goals; i++) {
            known.gaps[i] += known.rises[dimension][i] * (double)(next.at[dimension] - spot.at[dimension]) /
                             known.strides[dimension];
            known.rises[dimension][i] = 0;
        }
        spot = next;
    }
}

// A spot with smaller gaps, or NULL. Slopes hold only nearby, so a move that does not help is tried again shorter.
static const tb_visit *move_from(tb_lattice *lattice, const tb_visit *here)
{
    slopes known;
    if (!isfinite(squared_gaps(lattice->goals, here)) || !measure_slopes(lattice, here, &known))
        return NULL;
    double move[TB_MOST_DIMENSIONS] = {0}, share = 1;
    find_move(&known, move);
    for (int i = 0; i < known.dimensions; i++)
        share = fmin(share, LONGEST_MOVE / fabs(move[i]));
    for (int i = 0; i < MOST_TRIES; i++) {
        const tb_visit *there = tb_lattice_visit(lattice, spot_closing(lattice, here->spot, known, ldexp(share, -i)));
        if (!there || squared_gaps(lattice->goals, there) < squared_gaps(lattice->goals, here))
            return there;
    }
    return NULL;
}

void tb_lattice_descend(tb_lattice *lattice)
{
    const tb_visit *here = lattice->goals->extreme ? NULL : lattice->best;
    int last_start = TB_MOST_JOINT_EVALUATIONS - 2 * lattice->dimensions->count - MOST_TRIES;
    for (int i = 0; here && i < MOST_MOVES && lattice->count <= last_start && !tb_lattice_is_tuned(lattice); i++)
        here = move_from(lattice, here);
}

const tb_visit *tb_lattice_correct(tb_lattice *lattice, const tb_visit *here, tb_corrector *corrector)
{
    const tb_goals *goals = lattice->goals;
    double gaps[TB_MOST_GOALS] = {0}, *rises = corrector->rises;
    if (!isfinite(squared_gaps(goals, here)))
        return here;
    for (int i = 0; i < goals->count; i++)
        gaps[i] = gap_of(&goals->items[i], here->point.readings[i].level);
    int dimension = corrector->dimension;
    double stride = tb_dimension_stride(&lattice->dimensions->items[dimension], here->spot.at[dimension]);
    double steepness = dot(rises, rises, goals->count);
    double move = steepness > 0 ? -dot(rises, gaps, goals->count) / steepness : -stride;
    move = fmax(-LONGEST_MOVE * stride, fmin(LONGEST_MOVE * stride, move));
    const tb_visit *there = tb_lattice_visit(lattice, tb_lattice_shift(lattice, here->spot, dimension, move));
    if (!there || there == here || !isfinite(squared_gaps(goals, there)))
        return here;
    for (int i = 0; i < goals->count; i++) {
        const tb_goal *goal = &goals->items[i];
        double rise =
            straightened(goal, there->point.readings[i].level) - straightened(goal, here->point.readings[i].level);
        rise /= (double)(there->spot.at[dimension] - here->spot.at[dimension]);
        rises[i] = steepness > 0 ? (rises[i] + rise) / 2 : rise;
    }
    return squared_gaps(goals, there) < squared_gaps(goals, here) ? there : here;
}
