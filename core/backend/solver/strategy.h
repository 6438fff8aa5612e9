// Best play: for each CHOICE in a program, what to choose in each state that play can bring it.
#ifndef TB_BACKEND_SOLVER_STRATEGY_H
#define TB_BACKEND_SOLVER_STRATEGY_H

#include "backend/solver/solver.h"
#include "backend/solver/states.h"

typedef struct tb_decision tb_decision;

struct tb_strategy {
    tb_states *choices; // by the position of the CHOICE; each state's number leads to its decisions
    tb_decision *decisions;
    int count, decision_count;
};

// Finds the choices that make the first output's mean the highest. Ties go by the outputs that have a `tie_break`,
// and then to the first listed. If the solving has `sums`, they are then filled in by those choices. The strategy
// starts as {0}, is left in the solving, and is to be released whether or not this succeeds.
bool tb_solve_best_play(tb_solver *solver, tb_solving *solving, tb_strategy *strategy, tb_error *error);
void tb_release_strategy(tb_strategy *strategy);

// Plays one trial by the solving's strategy, drawing each step from among the paths that the solver would follow.
// Its outputs are left in the solving's `chances` and `sums`.
bool tb_play_out(tb_solver *solver, tb_solving *solving, uint64_t seed, uint64_t trial, tb_error *error);

#endif
