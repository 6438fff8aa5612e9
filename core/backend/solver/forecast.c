// Extrapolates the size of the state graph. A fight's states are points in a box, with a side for each value that
// drains, such as a unit's HP. The sweep starts in the top corner and has so far filled a smaller box. If the rest is
// filled as densely, the states grow by the product, over the sides, of the whole length over the length covered. Going
// by density tells blows of one size, which leave a sparse lattice, from blows of many sizes, which leave no gaps.
//
// A side counts only for the share of the states that have moved along it. So foes who are fought one after another add
// their lengths, and foes who are all struck at random multiply them. Values that rise, and those that have not moved
// yet, are left out, and the growth fades as trials end. A wrong forecast changes which method answers, and never an
// exact figure.
#include "backend/solver/forecast.h"

#include <math.h>

#include "backend/solver/walk.h"

enum { MOST_STATES_READ = 128 };

// A sturdy unit's HP is seldom all used up before the fight ends.
static const double most_growth_of_a_side = 8;

// Of the draws that the first round has yet to come to, many are under a condition that few states meet.
static const double share_of_draws_met = 0.5;

// A state is walked once to find its edges, followed in later rounds, and walked again to report (graph.c).
static const double walks_a_state = 3;

static const tb_states *states_at(const tb_junction *junction)
{
    return junction->known.count ? &junction->known : &junction->waiting;
}

static double growth_along(const tb_packed_field *field, const tb_states *states)
{
    double highest = 0, lowest = INFINITY, at_highest = 0;
    int read = 0;
    for (int i = 0; i < states->count; i += states->count / MOST_STATES_READ + 1, read++) {
        double offset = (double)(tb_state_at(states, i)[field->word] >> field->shift & field->bits);
        at_highest = offset > highest ? 1 : at_highest + (offset == highest);
        highest = fmax(highest, offset);
        lowest = fmin(lowest, offset);
    }
    if (highest <= lowest)
        return 1;
    return 1 + (fmin(highest / (highest - lowest), most_growth_of_a_side) - 1) * (1 - at_highest / read);
}

// Only variables count, since a live node is mostly a copy of one.
static double growth_at(const tb_program *program, const tb_junction *junction)
{
    double growth = 1;
    for (int i = 0; i < junction->layout->field_count; i++) {
        const tb_packed_field *field = &junction->layout->fields[i];
        if (field->source >= program->node_count && field->bits != UINT64_MAX && field->low >= 0)
            growth *= growth_along(field, states_at(junction));
    }
    return growth;
}

// The draws from `at` to the end of its round, if that is the first; otherwise 0.
static int draws_ahead(const tb_solver *solver, tb_ref at)
{
    int draws = 0;
    for (; at < solver->program->node_count; at++) {
        const tb_node *node = &solver->program->nodes[at];
        if (node->op == TB_OP_AGAIN && node->count)
            return solver->passes[at] ? 0 : draws;
        draws += tb_is_draw(node->op) && !solver->junctions[at];
    }
    return 0;
}

double tb_forecast_steps(const tb_solver *solver, double spent)
{
    tb_ref fullest = 0;
    int most = 0;
    for (tb_ref at = 0; at < solver->program->node_count; at++) {
        if (solver->junctions[at] && states_at(solver->junctions[at])->count > most) {
            most = states_at(solver->junctions[at])->count;
            fullest = at;
        }
    }
    if (most == 0 || solver->waiting == 0)
        return spent;
    double states = solver->graph.vertices.count ? solver->graph.vertices.count : solver->walks + solver->waiting;
    states += share_of_draws_met * draws_ahead(solver, fullest) * most;
    double going = 1 - fmin(1, solver->solving->chances[0]);
    states *= 1 + (growth_at(solver->program, solver->junctions[fullest]) - 1) * going;
    return spent + walks_a_state * fmax(0, states - solver->walks) * spent / solver->walks;
}
