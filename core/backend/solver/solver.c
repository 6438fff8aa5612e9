// Carries probability forward. The earliest junction at which any states wait goes first, so all the trials that will
// come to a junction in this pass of its loop have been merged before it is left.
#include "backend/solver/walk.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

// As TB_NEGLIGIBLE_TAIL, for one state of the millions that there may be.
static const double negligible_state = 1e-22;

// A figure that doubles while its chance halves is never negligible, so past this size less is dropped in proportion.
static const double ordinary_figure = 1e4;

tb_solver *tb_solver_new(const tb_program *program, tb_arena *arena)
{
    tb_solver *solver = TB_NEW(arena, tb_solver);
    int registers = program->node_count + program->cell_count, notes = 0;
    for (const tb_node *node = program->nodes; node < program->nodes + program->node_count; node++) {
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
    solver->path.heard = TB_ARRAY(arena, tb_heard, notes);
    return solver;
}

// The mean of a value that is linear in an even fraction is its value at the middle of the span.
static double expected(const tb_path *path, tb_ref ref)
{
    tb_slope slope = path->slopes[ref];
    if (slope.slope == 0)
        return path->registers[ref];
    return path->registers[ref] +
           slope.slope * (path->spans[slope.fraction].low + path->spans[slope.fraction].high) / 2;
}

static void notice_size(tb_solver *solver, double figure)
{
    if (fabs(figure) > solver->largest_figure)
        solver->largest_figure = fabs(figure);
}

static void finish(tb_solver *solver)
{
    tb_solving *solving = solver->solving;
    const tb_path *path = &solver->path;
    for (int i = 0; i < solver->program->output_count; i++) {
        tb_output output = solver->program->outputs[i];
        solver->figures[i] = expected(path, output.value);
        solving->possible |= (uint64_t)(solver->figures[i] != 0 && i < 64) << i % 64;
        if (solving->sums && path->registers[output.given] != 0) {
            notice_size(solver, solver->figures[i]);
            solving->chances[i] += path->weight;
            solving->sums[i] += path->weight * solver->figures[i];
        }
    }
    if (solving->endings.hear)
        solving->endings.hear(solving->endings.context, 0, solver->figures, path->weight);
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

void tb_hand_over(tb_solver *solver, tb_ref at)
{
    const tb_path *path = &solver->path;
    const tb_solving *solving = solver->solving;
    for (const tb_heard *heard = path->heard; heard < path->heard + path->heard_count; heard++) {
        if (!heard->is_part && solving->notes.hear) {
            solving->notes.hear(solving->notes.context, heard->what, heard->figures, path->weight);
        } else if (heard->is_part && solving->sums) {
            double value = heard->figures[0] + heard->figures[2] * solver->repeats;
            notice_size(solver, value);
            solving->sums[heard->what] += path->weight * value;
            solving->chances[heard->what] += path->weight * heard->figures[1];
        }
    }
    if (at == solver->program->node_count)
        finish(solver);
}

void tb_add_gains(const tb_solver *solver, tb_ref at, double weight, tb_score *score)
{
    const tb_path *path = &solver->path;
    for (int i = 0; i < solver->objective_count; i++) {
        tb_output output = solver->program->outputs[solver->objectives[i]];
        double gain = 0;
        for (const tb_heard *heard = path->heard; heard < path->heard + path->heard_count; heard++)
            gain += heard->is_part && heard->what == solver->objectives[i] ? heard->figures[0] : 0;
        if (at == solver->program->node_count && path->registers[output.given] != 0)
            gain += expected(path, output.value);
        score->of[i] += weight * (output.tie_break < 0 ? -gain : gain);
    }
}

static void carry(tb_solver *solver, tb_ref at)
{
    tb_hand_over(solver, at);
    if (at < solver->program->node_count)
        wait_at(solver, at);
}

static double smallest_denominator(const tb_solver *solver)
{
    const tb_solving *solving = solver->solving;
    if (solving->endings.hear)
        return 0;
    double smallest = solver->graph.keeps_history ? 0 : 1;
    for (int i = 0; solving->chances && i < solver->program->output_count; i++)
        smallest = fmin(smallest, solving->chances[i]);
    return fmax(smallest, TB_RAREST) * ordinary_figure / solver->largest_figure;
}

double tb_begin_leaving(tb_solver *solver, tb_ref at, double total)
{
    const tb_node *node = &solver->program->nodes[at];
    double denominator = smallest_denominator(solver);
    solver->path.is_last_pass = node->op == TB_OP_AGAIN && node->count && ++solver->passes[at] == node->count;
    tb_listener passes = solver->solving->passes;
    if (passes.hear && tb_repeats_on_leaving(solver, at))
        passes.hear(passes.context, TB_PASS_NOTE, &(double){solver->passes[at]}, total);
    return node->op == TB_OP_AGAIN && total < TB_NEGLIGIBLE_TAIL * denominator ? INFINITY
                                                                               : negligible_state * denominator;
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

void tb_start_solving(tb_solver *solver, tb_solving *solving, tb_error *error)
{
    const tb_program *program = solver->program;
    solver->solving = solving;
    solver->path.error = error;
    solver->path.steps_left = solver->next_poll = solving->budget.steps;
    solver->bytes_left = solving->budget.bytes;
    solver->waiting = solver->repeats = 0;
    solver->largest_figure = ordinary_figure;
    for (tb_ref at = 0; at < program->node_count; at++) {
        solver->passes[at] = 0;
        if (program->nodes[at].op == TB_OP_CONSTANT)
            solver->path.registers[at] = program->nodes[at].range.low;
    }
    for (int i = 0; solving->sums && i < program->output_count; i++)
        solving->sums[i] = solving->chances[i] = 0;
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
