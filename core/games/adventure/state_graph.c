#include "games/adventure/state_graph.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

static const double steps_an_edge = 20;

// The edges that one grade of one option leads to, as they are found.
typedef struct expansion {
    tb_state_graph *graph;
    const tb_story_transition *transition;
    double chance;
    int depth;
} expansion;

static bool give_up(tb_state_graph *graph)
{
    return tb_fail(graph->play->context.error, TB_ERROR_NOT_EXACT, "method",
                   "the flags and abilities can be in too many different states to follow them all");
}

bool tb_afford(tb_state_graph *graph, double steps)
{
    tb_evaluation_context *context = &graph->play->context;
    bool fits = context->steps + steps <= graph->budget.steps && graph->vertex_count <= graph->budget.states &&
                (double)tb_arena_size(graph->arena) <= graph->budget.bytes;
    return tb_count_steps(context, steps) && (fits || give_up(graph));
}

static int vertex_at(tb_state_graph *graph, int event, const double *slots, int depth)
{
    uint64_t key[TB_STORY_INPUTS];
    graph->states.words = tb_pack_state(graph->play->story, event, slots, key);
    int vertex = tb_states_add(&graph->states, key, &graph->budget.bytes);
    if (vertex < 0)
        return give_up(graph);
    if (vertex == graph->vertex_count)
        *TB_PUSH(graph->arena, graph->vertices, graph->vertex_count) =
            (tb_story_vertex){.move_count = -1, .depth = depth};
    return vertex;
}

bool tb_begin_state_graph(tb_state_graph *graph, const tb_story *story, tb_budget budget, const tb_runtime *runtime,
                          tb_error *error)
{
    *graph = (tb_state_graph){tb_arena_new(), .budget = budget};
    graph->play = tb_play_new(story, runtime, graph->arena, error);
    graph->play->must_be_exact = true;
    vertex_at(graph, 0, graph->play->slots, 0);
    return !tb_failed(error);
}

void tb_release_state_graph(tb_state_graph *graph)
{
    tb_states_clear(&graph->states, &graph->budget.bytes);
    tb_arena_free(graph->arena);
    *graph = (tb_state_graph){0};
}

static void add_edge(void *context, int what, const double *values, double weight)
{
    (void)what;
    const expansion *from = context;
    tb_state_graph *graph = from->graph;
    int count = tb_slot_count(graph->play->story), to = from->transition->go;
    if (!tb_afford(graph, steps_an_edge + 2 * count))
        return;
    if (to >= 0) {
        double slots[TB_MOST_SLOTS];
        memcpy(slots, graph->play->slots, (size_t)count * sizeof *slots);
        for (int i = 0; values && i < from->transition->count; i++)
            slots[from->transition->slots[i]] = values[i];
        to = vertex_at(graph, to, slots, from->depth + 1);
    }
    *TB_PUSH(graph->arena, graph->edges, graph->edge_count) = (tb_edge){to, from->chance * weight};
}

static bool add_move(tb_state_graph *graph, const tb_story_option *option, int depth)
{
    tb_play *play = graph->play;
    tb_odds odds;
    if (!tb_face_check(play, option) || !tb_find_odds(play, &odds))
        return false;
    int first = graph->edge_count;
    for (int grade = 0; grade < TB_GRADES && !tb_failed(play->context.error); grade++) {
        expansion from = {graph, option->transitions[grade], odds.of[grade], depth};
        if (from.chance > 0 && from.transition->count)
            tb_list_results(&play->context, &from.transition->values, play->slots, (tb_listener){add_edge, &from});
        else if (from.chance > 0)
            add_edge(&from, 0, NULL, 1);
    }
    *TB_PUSH(graph->arena, graph->moves, graph->move_count) = (tb_move){option, first, graph->edge_count - first};
    return !tb_failed(play->context.error);
}

bool tb_explore(tb_state_graph *graph, int vertex)
{
    if (graph->vertices[vertex].move_count >= 0)
        return true;
    tb_play *play = graph->play;
    const tb_story *story = play->story;
    const tb_story_event *event =
        &story->events[tb_unpack_state(story, tb_state_at(&graph->states, vertex), play->slots)];
    uint32_t options = tb_narrow_options(play, event, tb_open_options(play, event));
    graph->vertices[vertex].first_move = graph->move_count;
    graph->vertices[vertex].move_count = __builtin_popcount(options);
    TB_EACH_BIT (i, options)
        if (!add_move(graph, &event->options[i], graph->vertices[vertex].depth))
            return false;
    return tb_afford(graph, tb_slot_count(story));
}
