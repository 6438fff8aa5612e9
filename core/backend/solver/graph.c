// The forward sweep with memoised transitions. The first visit to a state runs the program and records its edges, as a
// row of a sparse transition matrix; later visits only multiply by that row. Notes and outputs are linear in the
// weight, so a vertex adds up the weight that has gone by its edges, and one more walk at the end reports it all.
#include "backend/solver/graph.h"

#include <math.h>
#include <stdlib.h>

#include "backend/solver/walk.h"

// So many states with none met twice show that they hold a count of the turns, or something else that only grows.
enum { MOST_WITHOUT_REUSE = 20000 };

static const double steps_an_edge = 0.5, steps_a_visit = 3;
static const double share_kept_free = 0.25; // of the bytes, for the plain sweep to take over in

// NULL, after giving up, if there is no room.
static void *push(tb_solver *solver, tb_vector *vector, size_t size)
{
    if (vector->count == vector->capacity) {
        int added = vector->capacity / 4 + 16;
        double bytes = (double)added * (double)size;
        void *items =
            bytes <= solver->bytes_left ? realloc(vector->items, (size_t)(vector->capacity + added) * size) : NULL;
        if (!items)
            return tb_too_many_states(solver), NULL;
        *vector = (tb_vector){items, vector->count, vector->capacity + added};
        solver->bytes_left -= bytes;
    }
    return (char *)vector->items + (size_t)vector->count++ * size;
}

static void push_number(tb_solver *solver, tb_vector *vector, int number)
{
    int *added = push(solver, vector, sizeof number);
    if (added)
        *added = number;
}

static void clear(tb_solver *solver, tb_vector *vector, size_t size)
{
    solver->bytes_left += (double)vector->capacity * (double)size;
    free(vector->items);
    *vector = (tb_vector){0};
}

const uint64_t *tb_key_of(const tb_solver *solver, const tb_vertex *vertex)
{
    return tb_state_at(&solver->junctions[vertex->at]->known, vertex->position);
}

int tb_find_vertex(const tb_solver *solver, tb_ref at)
{
    const tb_states *known = &solver->junctions[at]->known;
    int position = tb_states_find(known, solver->key);
    return position < 0 ? -1 : (int)known->numbers[position];
}

static int vertex_for(tb_solver *solver, tb_ref at)
{
    tb_states *known = &solver->junctions[at]->known;
    int before = known->count, position = tb_states_add(known, solver->key, &solver->bytes_left);
    if (position >= 0 && position < before)
        return (int)known->numbers[position];
    tb_vertex *vertex = position < 0 ? NULL : push(solver, &solver->graph.vertices, sizeof *vertex);
    tb_score *gain = solver->graph.keeps_history ? push(solver, &solver->graph.gains, sizeof *gain) : &(tb_score){0};
    if (!vertex || !gain)
        return tb_too_many_states(solver), -1;
    *gain = (tb_score){0};
    *vertex = (tb_vertex){.at = at, position, .edge_count = -1};
    known->numbers[position] = solver->graph.vertices.count - 1;
    return solver->graph.vertices.count - 1;
}

static inline void add_weight(tb_solver *solver, int number, double weight)
{
    tb_vertex *vertex = tb_vertex_at(&solver->graph, number);
    if (vertex->waiting.weight == 0 && weight > 0) {
        push_number(solver, &solver->junctions[vertex->at]->queue, number);
        solver->earliest = vertex->at < solver->earliest ? vertex->at : solver->earliest;
        if (++solver->waiting > solver->solving->budget.states)
            tb_too_many_states(solver);
    }
    vertex->waiting.weight += weight;
    vertex->waiting.moment += weight * solver->repeats;
}

// Paths to the same state mostly come one after another, as do all the blows that are more than enough.
static void add_edge(tb_solver *solver, int target, double chance)
{
    tb_graph *graph = &solver->graph;
    tb_vertex *from = tb_vertex_at(graph, graph->recording);
    if (from->edge_count && ((int *)graph->targets.items)[graph->targets.count - 1] == target) {
        ((double *)graph->chances.items)[graph->chances.count - 1] += chance;
        return;
    }
    push_number(solver, &graph->targets, target);
    double *added = push(solver, &graph->chances, sizeof chance);
    if (added && graph->targets.count == graph->chances.count) {
        *added = chance;
        from->edge_count++;
    }
}

static void arrive(tb_solver *solver, tb_ref at)
{
    tb_graph *graph = &solver->graph;
    double chance = solver->path.weight;
    solver->path.weight *= graph->weight;
    tb_report_path(solver, at);
    if (graph->keeps_history && graph->recording >= 0)
        tb_add_gains(solver, at, chance, (tb_score *)graph->gains.items + graph->recording);
    if (at == solver->program->node_count)
        return;
    int target = vertex_for(solver, at);
    if (target < 0)
        return;
    add_weight(solver, target, solver->path.weight);
    if (graph->recording >= 0)
        add_edge(solver, target, chance);
}

// The key is copied, since the states of its junction may move as the walk adds to them.
static bool walk_from(tb_solver *solver, int number, double weight, bool records)
{
    tb_graph *graph = &solver->graph;
    tb_vertex *vertex = tb_vertex_at(graph, number);
    for (int i = 0; i < solver->junctions[vertex->at]->layout->words; i++)
        solver->leaving[i] = tb_key_of(solver, vertex)[i];
    graph->recording = records ? number : -1;
    graph->weight = weight;
    if (records) {
        vertex->first_edge = graph->targets.count;
        vertex->edge_count = 0;
    }
    return tb_walk(solver, vertex->at, solver->leaving, 1, arrive);
}

static bool is_short_of_memory(const tb_solver *solver)
{
    return !solver->has_choices && solver->bytes_left < share_kept_free * solver->solving->budget.bytes;
}

// Where a state leads is the same every time, except out of a loop's last pass and by a strategy's choice.
static bool visit(tb_solver *solver, int number, double weight)
{
    tb_graph *graph = &solver->graph;
    tb_vertex *vertex = tb_vertex_at(graph, number);
    if (solver->path.is_last_pass ||
        (solver->solving->strategy && solver->program->nodes[vertex->at].op == TB_OP_CHOICE))
        return walk_from(solver, number, weight, false);
    if (vertex->edge_count < 0)
        return walk_from(solver, number, weight, !is_short_of_memory(solver));
    const int *targets = graph->targets.items;
    const double *chances = graph->chances.items;
    for (int edge = vertex->first_edge, end = edge + vertex->edge_count; edge < end; edge++)
        add_weight(solver, targets[edge], weight * chances[edge]);
    if (solver->solving->sums) {
        vertex->deferred.weight += weight;
        vertex->deferred.moment += weight * solver->repeats;
    }
    graph->reuses++;
    return tb_take_steps(solver, steps_a_visit + steps_an_edge * vertex->edge_count);
}

static void begin_stage(tb_solver *solver, tb_ref at)
{
    tb_graph *graph = &solver->graph;
    tb_stage *stage = graph->keeps_history ? push(solver, &graph->stages, sizeof *stage) : NULL;
    if (stage)
        *stage = (tb_stage){at, graph->history.count, 0, tb_pass_at(solver, at)};
}

static bool note_in_history(tb_solver *solver, int number)
{
    tb_graph *graph = &solver->graph;
    if (graph->keeps_history && !tb_failed(solver->path.error)) {
        push_number(solver, &graph->history, number);
        ((tb_stage *)graph->stages.items)[graph->stages.count - 1].count++;
    }
    return !solver->path.error->code[0];
}

// The weights are taken out first, since a loop with no draw in it leads straight back to this junction. While every
// option is being taken, a weight only bounds the state's probability under any one strategy, as 1 does too.
static bool leave(tb_solver *solver, tb_ref at)
{
    tb_vector queue = solver->junctions[at]->queue, masses = {0};
    const int *numbers = queue.items;
    solver->junctions[at]->queue = (tb_vector){0};
    solver->waiting -= queue.count;
    double total = 0;
    tb_mass *mass = NULL;
    for (int i = 0; i < queue.count && (mass = push(solver, &masses, sizeof *mass)); i++) {
        *mass = tb_vertex_at(&solver->graph, numbers[i])->waiting;
        tb_vertex_at(&solver->graph, numbers[i])->waiting = (tb_mass){0};
        total += mass->weight;
    }
    double least = tb_begin_leaving(solver, at, total);
    begin_stage(solver, at);
    bool fine = !tb_failed(solver->path.error);
    mass = masses.items;
    for (int i = 0; fine && i < masses.count; i++) {
        if (mass[i].weight <= least)
            continue;
        solver->repeats = mass[i].moment / mass[i].weight + tb_repeats_on_leaving(solver, at);
        fine = note_in_history(solver, numbers[i]) && visit(solver, numbers[i], fmin(mass[i].weight, 1));
    }
    clear(solver, &queue, sizeof(int));
    clear(solver, &masses, sizeof(tb_mass));
    return fine;
}

static bool report_deferred(tb_solver *solver)
{
    solver->path.is_last_pass = false;
    for (int i = 0; i < solver->graph.vertices.count; i++) {
        const tb_vertex *vertex = tb_vertex_at(&solver->graph, i);
        if (vertex->deferred.weight == 0)
            continue;
        solver->repeats = vertex->deferred.moment / vertex->deferred.weight;
        if (!tb_walk(solver, vertex->at, tb_key_of(solver, vertex), vertex->deferred.weight, tb_report_path))
            return false;
    }
    return true;
}

static bool leave_to_plain_sweep(tb_solver *solver)
{
    for (int i = 0; i < solver->graph.vertices.count; i++) {
        const tb_vertex *vertex = tb_vertex_at(&solver->graph, i);
        if (vertex->waiting.weight == 0)
            continue;
        tb_states *waiting = &solver->junctions[vertex->at]->waiting;
        int position = tb_states_add(waiting, tb_key_of(solver, vertex), &solver->bytes_left);
        if (position < 0)
            return tb_too_many_states(solver);
        waiting->numbers[position] = vertex->waiting.weight;
        waiting->moments[position] = vertex->waiting.moment;
    }
    return true;
}

static bool is_worth_going_on(const tb_solver *solver)
{
    const tb_graph *graph = &solver->graph;
    return solver->has_choices ||
           (!is_short_of_memory(solver) && (graph->reuses > 0 || graph->vertices.count < MOST_WITHOUT_REUSE));
}

bool tb_sweep_graph(tb_solver *solver)
{
    solver->graph.recording = -1;
    solver->graph.weight = 1;
    tb_ref end = solver->earliest = solver->program->node_count;
    bool fine = tb_walk(solver, TB_FALSE, NULL, 1, arrive);
    while (fine && solver->earliest < end && is_worth_going_on(solver)) {
        const tb_junction *junction = solver->junctions[solver->earliest++];
        solver->path.steps_left -= 0.25;
        if (junction && junction->queue.count)
            fine = leave(solver, solver->earliest - 1);
    }
    return fine && report_deferred(solver) && leave_to_plain_sweep(solver);
}

void tb_forget_graph(tb_solver *solver)
{
    tb_graph *graph = &solver->graph;
    for (tb_ref at = 0; at < solver->program->node_count; at++) {
        if (solver->junctions[at]) {
            tb_states_clear(&solver->junctions[at]->known, &solver->bytes_left);
            clear(solver, &solver->junctions[at]->queue, sizeof(int));
        }
    }
    clear(solver, &graph->vertices, sizeof(tb_vertex));
    clear(solver, &graph->targets, sizeof(int));
    clear(solver, &graph->chances, sizeof(double));
    clear(solver, &graph->stages, sizeof(tb_stage));
    clear(solver, &graph->history, sizeof(int));
    clear(solver, &graph->gains, sizeof(tb_score));
    *graph = (tb_graph){0};
}
