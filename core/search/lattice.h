// Several dimensions at once: the grid of their positions, the spots of it that have been measured, and the best of
// those.
#ifndef TB_SEARCH_LATTICE_H
#define TB_SEARCH_LATTICE_H

#include "search/dimension.h"
#include "search/goal.h"

// A joint search starts nothing new once it has measured this many spots.
enum { TB_MOST_JOINT_EVALUATIONS = 2000 };

typedef struct tb_spot {
    int64_t at[TB_MOST_DIMENSIONS]; // 0 beyond the dimensions that there are
} tb_spot;

typedef struct tb_visit {
    tb_spot spot;
    tb_point point; // with nothing `found` and an infinite miss if the scenario refused the values
} tb_visit;

typedef struct tb_lattice {
    // Fills in the point, or leaves a failure in `error`.
    bool (*measure)(void *context, tb_spot spot, tb_point *point);
    void *context;
    tb_arena *arena;
    tb_error *error;
    const tb_dimensions *dimensions;
    const tb_goals *goals;

    bool (*is_cheap)(void *context); // whether the spots so far took little enough work to try many more

    tb_visit **visits;
    int count;
    const tb_visit *best;
} tb_lattice;

// Measures a spot unless it has been seen. The visit lives as long as the arena. NULL on and after a failure.
const tb_visit *tb_lattice_visit(tb_lattice *lattice, tb_spot spot);

// The spot with one dimension turned by so many positions, or as far as its end.
tb_spot tb_lattice_shift(const tb_lattice *lattice, tb_spot spot, int dimension, double positions);

// The points seen along one dimension through a spot, its two neighbours included, as a search that has been run.
bool tb_lattice_line(tb_lattice *lattice, tb_spot spot, int dimension, tb_search *line);

// Follows the dimensions that can be refined, which have just been. A copy of the lattice made before stays as it was.
void tb_lattice_refine(tb_lattice *lattice);

// Whether the best spot meets every goal from the side that was asked for.
bool tb_lattice_is_tuned(const tb_lattice *lattice);

// Moves all dimensions together from the best spot towards the goals, for as long as their slopes show a way
// (descent.c).
void tb_lattice_descend(tb_lattice *lattice);

// A dimension that moves the metrics smoothly, and what has been learnt of its slopes. Start one with `dimension`.
typedef struct tb_corrector {
    int dimension;
    double rises[TB_MOST_GOALS];
} tb_corrector;

// The better of a visit and one secant step from it along that dimension towards the goals (descent.c).
const tb_visit *tb_lattice_correct(tb_lattice *lattice, const tb_visit *here, tb_corrector *corrector);

// Searches the whole grid until the goals are met or the lattice has so many visits (evolution.c).
void tb_lattice_evolve(tb_lattice *lattice, tb_spot start, int most_visits);

// Improves on the best spot by moves near it (joint.c).
bool tb_lattice_close_in(tb_lattice *lattice);

// The whole joint search (joint.c).
bool tb_lattice_search(tb_lattice *lattice);

#endif
