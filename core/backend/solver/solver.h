// Exact figures for a program. At a draw the solver follows every outcome with its probability, and trials that have
// come to the same state are merged, so the work grows with the states and not with the ways of reaching them.
#ifndef TB_BACKEND_SOLVER_SOLVER_H
#define TB_BACKEND_SOLVER_SOLVER_H

#include "ir/program.h"
#include "tenbin/runtime.h"

// An average over anything rarer than this is not reported.
#define TB_RAREST 1e-9

// What is still going is dropped once it is this small a part of the rarest thing that is averaged over.
#define TB_NEGLIGIBLE_TAIL 1e-15

enum { TB_PASS_NOTE = -1 }; // what `passes` hears, so that one listener may serve for both

// Counts, never a clock, so that a program always fits or never does.
typedef struct tb_budget {
    double steps;  // nodes run
    double states; // waiting at once
    double bytes;  // that those states take
} tb_budget;

typedef struct tb_solver tb_solver;
typedef struct tb_strategy tb_strategy;

// The program is pruned, and lives as long as the solver. So does the arena.
tb_solver *tb_solver_new(const tb_program *program, tb_arena *arena);

typedef struct tb_solving {
    tb_budget budget;          // `steps` is left at what remains
    const tb_runtime *runtime; // may be NULL
    tb_listener notes;
    double first_forecast; // unless 0, from this many steps on it gives up once it is clearly going to pass its budget
    const double *inputs;  // for the program's INPUT nodes, if it has any

    // If set, hears the probability that a limited loop goes on, with the number of its passes so far as the figure.
    tb_listener passes;

    // If set, hears how each path ends, with a figure for each output, and no unlikely path is cut short.
    tb_listener endings;

    // Out, unless NULL, for each output: the probability that it is given, and its expected value times that.
    double *chances, *sums;

    uint64_t possible; // out, of best play: a bit for each of the first outputs that some play leaves other than 0
    int states;        // out, of best play: how many any play can reach

    const tb_strategy *strategy; // see strategy.h for a program that has a CHOICE
} tb_solving;

// Fails with TB_ERROR_NOT_EXACT and the reason, or with the error that play reached.
// It may be called again with other inputs.
bool tb_solve(tb_solver *solver, tb_solving *solving, tb_error *error);

#endif
