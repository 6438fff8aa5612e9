// What every sweep is made of. A walk unpacks one state, enumerates the paths from it (path.c), and packs the state in
// which each reaches a junction. The sweep decides what becomes of that state; this file charges the budget, adds a
// path's notes and outputs to the answer, and says when a probability is too small to follow.
#include "backend/solver/walk.h"

#include <math.h>

#include "backend/solver/forecast.h"
#include "base/fail.h"
#include "base/memory.h"

// Packing and finding a state costs about as much as this many nodes, and one more for each value in it.
static const double steps_an_arrival = 12, steps_between_polls = 1e5;

// Forecasts are made as the steps spent grow by this factor.
static const double steps_between_forecasts = 1.5;

// As TB_NEGLIGIBLE_TAIL, for one state of the millions that there may be.
static const double negligible_state = 1e-22;

// A figure that doubles while its chance halves is never negligible, so past this size less is dropped in proportion.
static const double ordinary_figure = 1e4;

int tb_option_of(const tb_strategy *strategy, tb_ref at, const uint64_t *key, int pass)
{
    int position = tb_states_find(&strategy->choices[at], key);
    int decision = position < 0 ? 0 : (int)strategy->choices[at].numbers[position];
    while (decision && strategy->decisions[decision - 1].last_pass < pass)
        decision = strategy->decisions[decision - 1].next;
    return decision ? strategy->decisions[decision - 1].option : TB_FIRST_OPTION;
}

bool tb_too_many_states(tb_solver *solver)
{
    return tb_path_give_up(&solver->path, TB_PHRASE("play can be in too many different states to keep them all"));
}

static tb_ref limited_loop_around(const tb_program *program, tb_ref at)
{
    for (tb_ref end = at; end < program->node_count; end++)
        if (program->nodes[end].op == TB_OP_AGAIN && program->nodes[end].count && program->nodes[end].partner < at)
            return end;
    return 0;
}

int tb_pass_at(const tb_solver *solver, tb_ref at)
{
    return solver->passes[solver->junctions[at]->loop];
}

static tb_junction *junction_at(tb_solver *solver, tb_ref at)
{
    if (!solver->junctions[at]) {
        tb_junction *junction = solver->junctions[at] = TB_NEW(solver->arena, tb_junction);
        junction->layout = tb_layout_at(&solver->liveness, at, solver->arena);
        junction->waiting.words = junction->known.words = junction->layout->words;
        junction->waiting.has_moments = true;
        junction->loop = solver->has_choices ? limited_loop_around(solver->program, at) : 0;
        solver->path.steps_left -= at + solver->program->cell_count;
        solver->bytes_left -= 4.0 * junction->layout->field_count * sizeof(tb_packed_field);
    }
    return solver->junctions[at];
}

static bool holds_open_fraction(const tb_path *path, const tb_layout *layout)
{
    for (int i = 0; path->fraction_count && i < layout->field_count; i++)
        if (path->slopes[layout->fields[i].source].slope != 0)
            return true;
    return false;
}

// A state with an open fraction in it cannot be merged, so the path goes on until that has been rounded or compared.
static tb_ref run_to_merge(tb_solver *solver, tb_ref at)
{
    tb_path *path = &solver->path;
    for (;;) {
        at = tb_path_run(path, at);
        if (at == TB_PATH_LOST || at == solver->program->node_count)
            return at;
        const tb_layout *layout = junction_at(solver, at)->layout;
        if (!holds_open_fraction(path, layout)) {
            path->steps_left -= layout->field_count;
            tb_pack(layout, path->registers, solver->key);
            return at;
        }
        if (solver->program->nodes[at].op == TB_OP_AGAIN || solver->program->nodes[at].op == TB_OP_CHOICE)
            return tb_path_not_linear(path), TB_PATH_LOST;
    }
}

static void look_ahead(tb_solver *solver)
{
    double budget = solver->solving->budget.steps, spent = budget - solver->path.steps_left;
    solver->next_forecast = spent * steps_between_forecasts;
    if (tb_forecast_steps(solver, spent) > budget)
        tb_path_too_long(&solver->path);
}

static void plan_poll(tb_solver *solver)
{
    double next_forecast = solver->solving->budget.steps - solver->next_forecast;
    solver->next_poll = fmax(0, fmax(solver->path.steps_left - steps_between_polls, next_forecast));
}

bool tb_take_steps(tb_solver *solver, double steps)
{
    tb_path *path = &solver->path;
    path->steps_left -= steps;
    if (path->steps_left < solver->next_poll) {
        if (path->steps_left < 0)
            tb_path_too_long(path);
        else if (solver->solving->budget.steps - path->steps_left >= solver->next_forecast)
            look_ahead(solver);
        plan_poll(solver);
        if (solver->solving->runtime)
            tb_may_continue(solver->solving->runtime, path->error);
    }
    return !path->error->code[0];
}

bool tb_walk(tb_solver *solver, tb_ref from, const uint64_t *key, double weight, tb_arrival *arrive)
{
    tb_path *path = &solver->path;
    bool fine = true;
    solver->walks++;
    const tb_strategy *strategy = solver->solving->strategy;
    if (solver->program->nodes[from].op == TB_OP_CHOICE)
        path->plan = strategy ? tb_option_of(strategy, from, key, tb_pass_at(solver, from)) : TB_EVERY_OPTION;
    do {
        if (key)
            tb_unpack(solver->junctions[from]->layout, key, path->registers);
        path->weight = weight;
        tb_ref at = run_to_merge(solver, from);
        if (at != TB_PATH_LOST)
            arrive(solver, at);
        fine = tb_take_steps(solver, steps_an_arrival);
        path->fork_count *= fine;
    } while (tb_path_next(path));
    return fine;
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

void tb_report_path(tb_solver *solver, tb_ref at)
{
    const tb_path *path = &solver->path;
    const tb_solving *solving = solver->solving;
    for (const tb_pending_note *pending = path->pending; pending < TB_END(path->pending, path->pending_count);
         pending++) {
        if (!pending->is_part && solving->notes.hear) {
            solving->notes.hear(solving->notes.context, pending->what, pending->figures, path->weight);
        } else if (pending->is_part && solving->sums) {
            double value = pending->figures[0] + pending->figures[2] * solver->repeats;
            notice_size(solver, value);
            solving->sums[pending->what] += path->weight * value;
            solving->chances[pending->what] += path->weight * pending->figures[1];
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
        for (const tb_pending_note *pending = path->pending; pending < TB_END(path->pending, path->pending_count);
             pending++)
            gain += pending->is_part && pending->what == solver->objectives[i] ? pending->figures[0] : 0;
        if (at == solver->program->node_count && path->registers[output.given] != 0)
            gain += expected(path, output.value);
        score->of[i] += weight * (output.tie_break < 0 ? -gain : gain);
    }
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

void tb_start_solving(tb_solver *solver, tb_solving *solving, tb_error *error)
{
    const tb_program *program = solver->program;
    solver->solving = solving;
    solver->path.error = error;
    solver->path.inputs = solving->inputs;
    solver->path.steps_left = solver->next_poll = solving->budget.steps;
    solver->next_forecast = solving->first_forecast > 0 ? solving->first_forecast : INFINITY;
    solver->bytes_left = solving->budget.bytes;
    solver->waiting = solver->walks = solver->repeats = 0;
    solver->largest_figure = ordinary_figure;
    for (tb_ref at = 0; at < program->node_count; at++) {
        solver->passes[at] = 0;
        if (program->nodes[at].op == TB_OP_CONSTANT)
            solver->path.registers[at] = program->nodes[at].range.low;
        else if (program->nodes[at].op == TB_OP_INPUT)
            solver->path.registers[at] = solving->inputs[program->nodes[at].count];
    }
    for (int i = 0; solving->sums && i < program->output_count; i++)
        solving->sums[i] = solving->chances[i] = 0;
}
