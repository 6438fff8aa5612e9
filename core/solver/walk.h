// The solver's state, and the one move that all its passes are made of: from a state to each place it can get to.
#ifndef TB_SOLVER_WALK_H
#define TB_SOLVER_WALK_H

#include "solver/layout.h"
#include "solver/path.h"
#include "solver/solver.h"
#include "solver/states.h"

typedef struct tb_junction {
    const tb_layout *layout;
    tb_states waiting; // each with its probability
} tb_junction;

// The states that left a junction together.
typedef struct tb_stage {
    tb_ref at;
    tb_states states;
} tb_stage;

struct tb_solver {
    const tb_program *program;
    tb_arena *arena;
    tb_liveness liveness;
    bool fits;
    tb_junction **junctions; // by position, each made when first reached
    tb_path path;
    uint64_t *key;   // room for any state
    double *figures; // room for the outputs

    tb_solving *solving;
    double bytes_left, next_poll;
    double waiting;
    tb_ref earliest; // nothing waits at a junction before this

    // For finding a strategy.
    bool keeps_stages;
    tb_stage *stages;
    int stage_count;
    double worths[32];
    uint32_t options; // that have a worth

    // For playing one trial.
    double fraction_left;
    uint64_t *taken[2]; // the state come to, and the one being left
};

// Hears that the path has come to a junction, with its state in `key`, or to `node_count`.
typedef void tb_arrival(tb_solver *solver, tb_ref at);

// Runs every way on from a state; from the program's start if `key` is NULL. False if the solving has failed.
bool tb_walk(tb_solver *solver, tb_ref from, const uint64_t *key, double weight, tb_arrival *arrive);

void tb_start_solving(tb_solver *solver, tb_solving *solving, tb_error *error);
void tb_clear_junctions(tb_solver *solver);

// Tells the solving of the notes on the path, and of its outputs if `at` is the end.
void tb_hand_over(tb_solver *solver, tb_ref at);

bool tb_too_many_states(tb_solver *solver);

#endif
