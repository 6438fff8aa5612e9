// Best play is a finite-horizon Markov decision process, solved by backward induction. A forward sweep that takes every
// option of every choice finds the states, and the stages in which they leave their junctions. Stages lead only to
// later stages, so going through them in reverse gives each state its value: the expectation at a draw, and the best
// option's at a choice. Values are compared lexicographically over the objectives. A last forward sweep under the
// policy found gives the figures.
#include "backend/solver/strategy.h"

#include <math.h>
#include <string.h>

#include "backend/solver/walk.h"
#include "base/memory.h"
#include "math/random.h"

// Options this close are equal but for rounding.
static const double same_chance = 1e-12, same_amount = 1e-9;

static bool decide(tb_solver *solver, tb_strategy *strategy, const tb_stage *stage, const uint64_t *key, int option)
{
    if (tb_option_of(strategy, stage->at, key, stage->pass) == option)
        return true;
    tb_states *choices = &strategy->choices[stage->at];
    choices->words = solver->junctions[stage->at]->layout->words;
    solver->bytes_left -= 4.0 * sizeof(tb_decision);
    int position = solver->bytes_left < 0 ? -1 : tb_states_add(choices, key, &solver->bytes_left);
    if (position < 0)
        return tb_too_many_states(solver);
    *TB_PUSH(solver->arena, strategy->decisions, strategy->decision_count) =
        (tb_decision){stage->pass, option, (int)choices->numbers[position]};
    choices->numbers[position] = strategy->decision_count;
    return true;
}

static void add_score(tb_score *sum, double weight, const tb_score *score)
{
    for (int i = 0; i < TB_OBJECTIVES; i++)
        sum->of[i] += weight * score->of[i];
}

static bool is_better(const tb_score *score, const tb_score *best)
{
    for (int i = 0; i < TB_OBJECTIVES; i++) {
        double margin = i == 0 ? same_chance : same_amount * fmax(1, fabs(best->of[i]));
        if (fabs(score->of[i] - best->of[i]) > margin)
            return score->of[i] > best->of[i];
    }
    return false;
}

static void add_value(tb_solver *solver, tb_ref at)
{
    const tb_path *path = &solver->path;
    int vertex = at < solver->program->node_count ? tb_find_vertex(solver, at) : -1;
    tb_add_gains(solver, at, path->weight, &solver->option_values[path->option]);
    if (vertex >= 0)
        add_score(&solver->option_values[path->option], path->weight, &solver->values[vertex]);
    solver->options |= 1U << path->option;
}

static bool value_by_walking(tb_solver *solver, const tb_stage *stage, int vertex, tb_strategy *strategy,
                             tb_score *value)
{
    const uint64_t *key = tb_key_of(solver, tb_vertex_at(&solver->graph, vertex));
    solver->options = 0;
    solver->path.option = 0;
    if (!tb_walk(solver, stage->at, key, 1, add_value))
        return false;
    int best = solver->options ? __builtin_ctz(solver->options) : 0, first = best;
    TB_EACH_BIT (option, solver->options)
        best = is_better(&solver->option_values[option], &solver->option_values[best]) ? option : best;
    *value = solver->option_values[best];
    TB_EACH_BIT (option, solver->options)
        solver->option_values[option] = (tb_score){0};
    return solver->path.is_last_pass || decide(solver, strategy, stage, key, best == first ? TB_FIRST_OPTION : best);
}

static bool value_by_edges(tb_solver *solver, int number, tb_score *value)
{
    const tb_graph *graph = &solver->graph;
    const tb_vertex *vertex = tb_vertex_at(graph, number);
    const int *targets = graph->targets.items;
    const double *chances = graph->chances.items;
    tb_score sum = ((const tb_score *)graph->gains.items)[number];
    for (int edge = vertex->first_edge, end = edge + vertex->edge_count; edge < end; edge++)
        add_score(&sum, chances[edge], &solver->values[targets[edge]]);
    *value = sum;
    return tb_take_steps(solver, 2 + 0.5 * vertex->edge_count);
}

// The new values wait in `fresh` until all are known, since a stage may lead to its own states a pass later.
static bool value_stage(tb_solver *solver, const tb_stage *stage, tb_strategy *strategy, tb_score *fresh)
{
    const tb_node *node = &solver->program->nodes[stage->at];
    const int *numbers = (const int *)solver->graph.history.items + stage->first;
    solver->path.is_last_pass = node->op == TB_OP_AGAIN && node->count && stage->pass == node->count;
    bool walks = solver->path.is_last_pass || node->op == TB_OP_CHOICE;
    for (int i = 0; i < stage->count; i++)
        if (!(walks ? value_by_walking(solver, stage, numbers[i], strategy, &fresh[i])
                    : value_by_edges(solver, numbers[i], &fresh[i])))
            return false;
    for (int i = 0; i < stage->count; i++)
        solver->values[numbers[i]] = fresh[i];
    return true;
}

static bool value_stages(tb_solver *solver, tb_strategy *strategy)
{
    const tb_graph *graph = &solver->graph;
    const tb_stage *stages = graph->stages.items;
    int widest = 0;
    for (int i = 0; i < graph->stages.count; i++)
        widest = stages[i].count > widest ? stages[i].count : widest;
    tb_arena *arena = tb_arena_new();
    tb_score *fresh = TB_ARRAY(arena, tb_score, widest);
    solver->values = TB_ARRAY(arena, tb_score, graph->vertices.count);
    bool fine = true;
    for (int i = graph->stages.count - 1; fine && i >= 0; i--)
        fine = value_stage(solver, &stages[i], strategy, fresh);
    tb_arena_free(arena);
    return fine;
}

static bool find_strategy(tb_solver *solver, tb_strategy *strategy)
{
    tb_graph *graph = &solver->graph;
    strategy->count = solver->program->node_count;
    strategy->choices = TB_ARRAY(solver->arena, tb_states, strategy->count);
    graph->keeps_history = true;
    bool fine = solver->fits ? tb_sweep_graph(solver) : tb_too_many_states(solver);
    graph->keeps_history = false;
    return fine && value_stages(solver, strategy);
}

bool tb_solve_best_play(tb_solver *solver, tb_solving *solving, tb_strategy *strategy, tb_error *error)
{
    tb_solving exploring = {solving->budget, .runtime = solving->runtime, .inputs = solving->inputs};
    tb_start_solving(solver, &exploring, error);
    bool fine = find_strategy(solver, strategy);
    solving->budget.steps = solver->path.steps_left;
    solving->budget.bytes = solver->bytes_left;
    solving->strategy = strategy;
    solving->possible = exploring.possible;
    solving->states = solver->graph.vertices.count;
    tb_start_solving(solver, solving, error);
    fine = fine && (!solving->sums || tb_sweep_graph(solver));
    solving->budget.steps = solver->path.steps_left;
    tb_forget_graph(solver);
    return fine;
}

void tb_release_strategy(tb_strategy *strategy)
{
    double bytes = 0;
    for (int i = 0; i < strategy->count; i++)
        tb_states_clear(&strategy->choices[i], &bytes);
    *strategy = (tb_strategy){0};
}

// Sampling best play. The strategy knows states only as the solver packs them, so the trial is played in the solver.

// The path on which the running total of weights passes the drawn fraction is the one taken.
static void take_if_drawn(tb_solver *solver, tb_ref at)
{
    if (solver->fraction_left < 0)
        return;
    solver->fraction_left -= solver->path.weight;
    if (solver->fraction_left >= 0)
        return;
    solver->earliest = at;
    solver->path.weight = 1;
    tb_report_path(solver, at);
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
