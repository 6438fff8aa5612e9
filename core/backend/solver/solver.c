// The forward sweep. The program is a Markov chain whose states are the live values at a junction: a draw, or the end
// of a pass through a loop. The solver pushes a probability distribution through it, by dynamic programming. It takes
// the states that wait at a junction, follows every path from each to the next junction (walk.c), and adds the weights
// of those that arrive in the same state. The earliest junction at which any wait goes first, so all the trials that
// will come to a junction in this pass of its loop have been merged before it is left.
//
// A program with rounds starts in graph.c, which remembers transitions, and ends here if that stops paying. States are
// kept in order of arrival and budgets are counts, so the same program always gives the same bits or the same refusal.
#include "backend/solver/walk.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

tb_solver *tb_solver_new(const tb_program *program, tb_arena *arena)
{
    tb_solver *solver = TB_NEW(arena, tb_solver);
    int registers = program->node_count + program->cell_count, notes = 0;
    for (const tb_node *node = program->nodes; node < TB_END(program->nodes, program->node_count); node++) {
        notes += node->op == TB_OP_NOTE;
        solver->has_rounds |= node->op == TB_OP_LOOP && node->count;
        solver->has_choices |= node->op == TB_OP_CHOICE;
    }
    for (int i = 0; i < program->output_count && solver->objective_count < TB_OBJECTIVES; i++)
        if (i == 0 || program->outputs[i].tie_break)
            solver->objectives[solver->objective_count++] = i;
    solver->program = solver->path.program = program;
    solver->arena = solver->path.arena = arena;
    solver->fits = tb_find_liveness(&solver->liveness, program, arena);
    solver->junctions = TB_ARRAY(arena, tb_junction *, program->node_count);
    solver->key = TB_ARRAY(arena, uint64_t, registers);
    solver->leaving = TB_ARRAY(arena, uint64_t, registers);
    solver->passes = TB_ARRAY(arena, int, program->node_count);
    solver->figures = TB_ARRAY(arena, double, program->output_count);
    solver->path.registers = TB_ARRAY(arena, double, registers);
    solver->path.slopes = TB_ARRAY(arena, tb_slope, registers);
    solver->path.sloped = TB_ARRAY(arena, int, program->node_count);
    solver->path.pending = TB_ARRAY(arena, tb_pending_note, notes);
    return solver;
}

static void wait_at(tb_solver *solver, tb_ref at)
{
    tb_states *waiting = &solver->junctions[at]->waiting;
    int before = waiting->count, position = tb_states_add(waiting, solver->key, &solver->bytes_left);
    solver->waiting += waiting->count - before;
    if (position < 0 || solver->waiting > solver->solving->budget.states) {
        tb_too_many_states(solver);
        return;
    }
    waiting->numbers[position] += solver->path.weight;
    waiting->moments[position] += solver->path.weight * solver->repeats;
    solver->earliest = at < solver->earliest ? at : solver->earliest;
}

static void carry(tb_solver *solver, tb_ref at)
{
    tb_report_path(solver, at);
    if (at < solver->program->node_count)
        wait_at(solver, at);
}

// The states are taken out first, since a loop with no draw in it leads straight back to this junction.
static bool leave(tb_solver *solver, tb_ref at)
{
    tb_states leaving = solver->junctions[at]->waiting;
    solver->junctions[at]->waiting = (tb_states){.words = leaving.words, .has_moments = true};
    solver->waiting -= leaving.count;
    double total = 0;
    for (int i = 0; i < leaving.count; i++)
        total += leaving.numbers[i];
    double least = tb_begin_leaving(solver, at, total);
    bool fine = true;
    for (int i = 0; fine && i < leaving.count; i++) {
        if (leaving.numbers[i] <= least)
            continue;
        solver->repeats = leaving.moments[i] / leaving.numbers[i] + tb_repeats_on_leaving(solver, at);
        fine = tb_walk(solver, at, tb_state_at(&leaving, i), leaving.numbers[i], carry);
    }
    tb_states_clear(&leaving, &solver->bytes_left);
    return fine;
}

static bool begin_sweep(tb_solver *solver)
{
    solver->earliest = solver->program->node_count;
    if (!solver->has_rounds)
        return tb_walk(solver, TB_FALSE, NULL, 1, carry);
    bool fine = tb_sweep_graph(solver);
    tb_forget_graph(solver);
    return fine;
}

static bool sweep(tb_solver *solver)
{
    bool fine = begin_sweep(solver);
    while (fine && solver->earliest < solver->program->node_count) {
        tb_junction *junction = solver->junctions[solver->earliest++];
        solver->path.steps_left -= 0.25;
        if (junction && junction->waiting.count)
            fine = leave(solver, solver->earliest - 1);
    }
    return fine;
}

static void clear_junctions(tb_solver *solver)
{
    for (tb_ref at = 0; at < solver->program->node_count; at++)
        if (solver->junctions[at])
            tb_states_clear(&solver->junctions[at]->waiting, &solver->bytes_left);
}

bool tb_solve(tb_solver *solver, tb_solving *solving, tb_error *error)
{
    tb_start_solving(solver, solving, error);
    bool fine = solver->fits ? sweep(solver) : tb_too_many_states(solver);
    solving->budget.steps = solver->path.steps_left;
    if (!fine)
        clear_junctions(solver);
    return fine;
}
