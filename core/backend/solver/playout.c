// Sampling best play. The strategy knows states only as the solver packs them, so the trial is played in the solver.
#include "backend/solver/strategy.h"

#include <string.h>

#include "backend/solver/walk.h"
#include "base/memory.h"
#include "math/random.h"

// The way on which the running total of weights passes the drawn fraction is the one taken.
static void take_if_drawn(tb_solver *solver, tb_ref at)
{
    if (solver->fraction_left < 0)
        return;
    solver->fraction_left -= solver->path.weight;
    if (solver->fraction_left >= 0)
        return;
    solver->earliest = at;
    solver->path.weight = 1;
    tb_hand_over(solver, at);
    if (at < solver->program->node_count)
        memcpy(solver->taken, solver->key, (size_t)solver->junctions[at]->layout->words * sizeof *solver->key);
}

// Weights may add up to a hair under 1, and a fraction past them is drawn again.
static bool take_step(tb_solver *solver, const uint64_t *key, uint64_t random_key, uint32_t trial, uint32_t *draws)
{
    tb_ref from = solver->earliest;
    tb_begin_leaving(solver, from, 1);
    solver->repeats += tb_repeats_on_leaving(solver, from);
    do {
        solver->fraction_left = (double)(tb_random_bits(random_key, trial, (*draws)++) >> 11) * 0x1p-53;
        if (!tb_walk(solver, from, key, 1, take_if_drawn))
            return false;
    } while (solver->fraction_left >= 0);
    return true;
}

bool tb_play_out(tb_solver *solver, tb_solving *solving, uint64_t seed, uint64_t trial, tb_error *error)
{
    const tb_program *program = solver->program;
    if (!solver->taken)
        solver->taken = TB_ARRAY(solver->arena, uint64_t, program->node_count + program->cell_count);
    tb_start_solving(solver, solving, error);
    solver->earliest = TB_FALSE;
    uint32_t draws = 0;
    for (const uint64_t *key = NULL; solver->earliest < program->node_count; key = solver->leaving) {
        if (!take_step(solver, key, tb_seed_key(seed, trial), (uint32_t)trial, &draws))
            return false;
        uint64_t *arrived = solver->taken;
        solver->taken = solver->leaving;
        solver->leaving = arrived;
    }
    return true;
}
