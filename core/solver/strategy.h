// Best play: for each CHOICE in a program, what to choose in each state that play can bring it.
#ifndef TB_SOLVER_STRATEGY_H
#define TB_SOLVER_STRATEGY_H

#include "math/tally.h"
#include "solver/solver.h"
#include "solver/states.h"

struct tb_strategy {
    tb_states *choices; // by the position of the CHOICE; each state's number is the option to take
    int count;
};

// Finds the choices that make the first output's mean the highest, and the first listed among equals. The strategy
// starts as {0}, and is to be released whether or not this succeeds.
bool tb_find_strategy(tb_solver *solver, tb_solving *solving, tb_strategy *strategy, tb_error *error);
void tb_release_strategy(tb_strategy *strategy);

// Plays one trial by the solving's strategy, drawing each step from among the ways on that the solver would follow.
// Its outputs are left in the solving's `chances` and `sums`.
bool tb_play_out(tb_solver *solver, tb_solving *solving, uint64_t seed, uint64_t trial, tb_error *error);

#endif
