// The solver's state, and the one move that all its passes are made of: from a state to each place it can get to.
#ifndef TB_BACKEND_SOLVER_WALK_H
#define TB_BACKEND_SOLVER_WALK_H

#include "backend/solver/graph.h"
#include "backend/solver/layout.h"
#include "backend/solver/path.h"
#include "backend/solver/solver.h"
#include "backend/solver/strategy.h"

// The best option seldom changes before the turns run short, so only its changes are kept, earliest pass first.
struct tb_decision {
    int last_pass, option;
    int next; // a position plus one
};

// What to take at a CHOICE, in that pass of the limited loop around it: an option, or TB_FIRST_OPTION.
int tb_option_of(const tb_strategy *strategy, tb_ref at, const uint64_t *key, int pass);

typedef struct tb_junction {
    const tb_layout *layout;
    tb_ref loop;       // the AGAIN of the limited loop that it is in, or 0
    tb_states waiting; // in the plain sweep: each with its probability, and that times its `repeats`
    tb_states known;   // in the graph: each with the number of its vertex
    tb_vector queue;   // the vertices at which something waits
} tb_junction;

struct tb_solver {
    const tb_program *program;
    tb_arena *arena;
    tb_liveness liveness;
    bool fits, has_rounds, has_choices;
    tb_junction **junctions; // by position, each made when first reached
    tb_path path;
    uint64_t *key, *leaving; // each has room for any state
    double *figures;         // room for the outputs

    tb_solving *solving;
    double bytes_left, next_poll;
    double next_forecast; // in steps spent
    double walks;
    double waiting;
    double largest_figure; // that any path has ended with
    tb_ref earliest;       // nothing waits at a junction before this

    int *passes;    // for each limited loop, by the position of its AGAIN: how many have ended
    double repeats; // the mean number of passes that limited loops have repeated, in the trials being walked
    tb_graph graph;

    // For finding a strategy.
    int objectives[TB_OBJECTIVES], objective_count; // outputs, in order of importance
    tb_score *values;                               // of each vertex, in the stage valued last
    tb_score option_values[32];
    uint32_t options; // that have a value

    // For playing one trial.
    double fraction_left;
    uint64_t *taken; // the state come to
};

// Hears that the path has come to a junction, with its state in `key`, or to `node_count`.
typedef void tb_arrival(tb_solver *solver, tb_ref at);

// Runs every path from a state; from the program's start if `key` is NULL. False if the solving has failed.
bool tb_walk(tb_solver *solver, tb_ref from, const uint64_t *key, double weight, tb_arrival *arrive);

void tb_start_solving(tb_solver *solver, tb_solving *solving, tb_error *error);

// Counts a pass if the junction ends one. Gives the weight that a state must pass to be worth following, given the
// total of those that leave together.
double tb_begin_leaving(tb_solver *solver, tb_ref at, double total);
int tb_pass_at(const tb_solver *solver, tb_ref at);

// What leaving that junction adds to `repeats`, once tb_begin_leaving has been called for it.
static inline int tb_repeats_on_leaving(const tb_solver *solver, tb_ref at)
{
    const tb_node *node = &solver->program->nodes[at];
    return node->op == TB_OP_AGAIN && node->count && !solver->path.is_last_pass;
}

// Adds what the path has gained for each objective on its path to `at`, times `weight`.
void tb_add_gains(const tb_solver *solver, tb_ref at, double weight, tb_score *score);

// Charges the budget, and polls the runtime now and then. False if the solving has failed.
bool tb_take_steps(tb_solver *solver, double steps);

// Tells the solving of the notes on the path, and of its outputs if `at` is the end.
void tb_report_path(tb_solver *solver, tb_ref at);

bool tb_too_many_states(tb_solver *solver);

#endif
