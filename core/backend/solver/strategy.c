// Backward induction. A sweep that takes every option of every choice finds the states, and the stages in which they
// leave their junctions. Stages lead only to later stages, so going through them in reverse gives each state its worth.
#include "backend/solver/strategy.h"

#include <math.h>

#include "backend/solver/walk.h"
#include "base/memory.h"

// Options this close are equal but for rounding.
static const double same_chance = 1e-12, same_amount = 1e-9;

// The best option seldom changes before the turns run short, so only its changes are kept, earliest pass first.
struct tb_decision {
    int last_pass, option;
    int next; // a position plus one
};

int tb_option_of(const tb_strategy *strategy, tb_ref at, const uint64_t *key, int pass)
{
    int position = tb_states_find(&strategy->choices[at], key);
    int decision = position < 0 ? 0 : (int)strategy->choices[at].numbers[position];
    while (decision && strategy->decisions[decision - 1].last_pass < pass)
        decision = strategy->decisions[decision - 1].next;
    return decision ? strategy->decisions[decision - 1].option : TB_FIRST_OPTION;
}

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

static void add_worth(tb_solver *solver, tb_ref at)
{
    const tb_path *path = &solver->path;
    int vertex = at < solver->program->node_count ? tb_find_vertex(solver, at) : -1;
    tb_add_gains(solver, at, path->weight, &solver->option_worths[path->option]);
    if (vertex >= 0)
        add_score(&solver->option_worths[path->option], path->weight, &solver->worths[vertex]);
    solver->options |= 1U << path->option;
}

static bool value_by_walking(tb_solver *solver, const tb_stage *stage, int vertex, tb_strategy *strategy,
                             tb_score *worth)
{
    const uint64_t *key = tb_key_of(solver, tb_vertex_at(&solver->graph, vertex));
    solver->options = 0;
    solver->path.option = 0;
    if (!tb_walk(solver, stage->at, key, 1, add_worth))
        return false;
    int best = solver->options ? __builtin_ctz(solver->options) : 0, first = best;
    TB_EACH_BIT (option, solver->options)
        best = is_better(&solver->option_worths[option], &solver->option_worths[best]) ? option : best;
    *worth = solver->option_worths[best];
    TB_EACH_BIT (option, solver->options)
        solver->option_worths[option] = (tb_score){0};
    return solver->path.is_last_pass || decide(solver, strategy, stage, key, best == first ? TB_FIRST_OPTION : best);
}

static bool value_by_edges(tb_solver *solver, int number, tb_score *worth)
{
    const tb_graph *graph = &solver->graph;
    const tb_vertex *vertex = tb_vertex_at(graph, number);
    const int *targets = graph->targets.items;
    const double *chances = graph->chances.items;
    tb_score sum = ((const tb_score *)graph->gains.items)[number];
    for (int edge = vertex->first_edge, end = edge + vertex->edge_count; edge < end; edge++)
        add_score(&sum, chances[edge], &solver->worths[targets[edge]]);
    *worth = sum;
    return tb_take_steps(solver, 2 + 0.5 * vertex->edge_count);
}

// The new worths wait in `fresh` until all are known, since a stage may lead to its own states a pass later.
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
        solver->worths[numbers[i]] = fresh[i];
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
    solver->worths = TB_ARRAY(arena, tb_score, graph->vertices.count);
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
    tb_solving exploring = {solving->budget, .runtime = solving->runtime};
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
