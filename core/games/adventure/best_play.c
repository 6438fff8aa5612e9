// Best play is a finite-horizon Markov decision process, solved by backward induction (value iteration) from the last
// turn allowed. A vertex's value is the chance of winning from it in the turns that are left. Among moves of equal
// chance the one that ends soonest is taken, and then the first listed.
#include <math.h>

#include "base/memory.h"
#include "games/adventure/state_graph.h"

// Figures this close are equal. All the turns there can be lose under 1e-9 of the chance by it.
static const double same_chance = 1e-14, same_turns = 1e-9;

typedef struct state_value {
    double chance, turns;
} state_value;

static state_value value_of(tb_state_graph *graph, const tb_move *move, const state_value *later)
{
    state_value value = {0, 1};
    for (int i = 0; i < move->edge_count; i++) {
        tb_edge edge = graph->edges[move->first_edge + i];
        state_value after = edge.to >= 0 ? later[edge.to] : (state_value){edge.to == TB_GO_WIN, 0};
        value.chance += edge.chance * after.chance;
        value.turns += edge.chance * after.turns;
    }
    graph->play->context.steps += move->edge_count;
    return value;
}

static bool is_better(state_value value, state_value best)
{
    if (fabs(value.chance - best.chance) > same_chance * best.chance)
        return value.chance > best.chance;
    return value.turns < best.turns * (1 - same_turns);
}

static state_value choose(tb_state_graph *graph, const tb_story_vertex *vertex, const state_value *later,
                          uint8_t *choice)
{
    state_value best = {0, 1};
    for (int i = 0; i < vertex->move_count; i++) {
        state_value value = value_of(graph, &graph->moves[vertex->first_move + i], later);
        if (i == 0 || is_better(value, best)) {
            best = value;
            *choice = (uint8_t)i;
        }
    }
    return best;
}

// Vertices are explored in the order they were found, so each one's depth is the least, and depths never fall.
bool tb_plan_best_play(tb_state_graph *graph)
{
    int max_turns = graph->play->story->max_turns, count = 0;
    for (; count < graph->vertex_count && graph->vertices[count].depth < max_turns; count++)
        if (!tb_explore(graph, count))
            return false;
    state_value *later = TB_ARRAY(graph->arena, state_value, graph->vertex_count);
    state_value *now = TB_ARRAY(graph->arena, state_value, graph->vertex_count);
    bool is_settled = false; // once a further turn changes nothing, the last plan serves for any number
    for (int left = 1; left <= max_turns && !is_settled; left++) {
        while (graph->vertices[count - 1].depth > max_turns - left)
            count--;
        uint8_t *plan = TB_ARRAY(graph->arena, uint8_t, count);
        *TB_PUSH(graph->arena, graph->plans, graph->plan_count) = plan;
        is_settled = true;
        for (int vertex = 0; vertex < count; vertex++) {
            now[vertex] = choose(graph, &graph->vertices[vertex], later, &plan[vertex]);
            is_settled &= now[vertex].chance == later[vertex].chance && now[vertex].turns == later[vertex].turns;
        }
        state_value *spare = later;
        later = now;
        now = spare;
        if (!tb_afford(graph, count))
            return false;
    }
    graph->is_hurried = !is_settled || count < graph->vertex_count;
    return true;
}

const tb_move *tb_planned_move(const tb_state_graph *graph, int vertex, int turn)
{
    int left = graph->play->story->max_turns - turn + 1;
    const uint8_t *plan = graph->plans[(left < graph->plan_count ? left : graph->plan_count) - 1];
    return &graph->moves[graph->vertices[vertex].first_move + plan[vertex]];
}
