// Pushes the distribution over the state graph forward, a turn at a time, as in any absorbing Markov chain. What
// reaches a win or a loss is added to the totals, and what is left at the last turn is the timeouts.
#include "base/memory.h"
#include "games/adventure/adventure.h"

// What is still going is dropped below this. Even 100,000 more turns of it would not show in the average.
static const double negligible = 1e-18;

typedef struct distribution {
    tb_edge *items; // each a vertex, with the probability of being there
    int count, most;
} distribution;

typedef struct flow {
    tb_state_graph *graph;
    double *totals, *counters;
    tb_histogram turns;
    int turn;
    distribution now, next;
} flow;

static void join(tb_arena *arena, distribution *into, int vertex)
{
    if (into->count == into->most)
        TB_PUSH(arena, into->items, into->most)->to = 0;
    into->items[into->count++].to = vertex;
}

static void finish(flow *by, int ending, double weight)
{
    by->totals[ending] += weight;
    if (by->counters)
        tb_histogram_add(by->turns, by->counters, by->turn, weight);
}

static void follow(flow *by, const tb_move *move, double weight)
{
    tb_state_graph *graph = by->graph;
    double lost = 0;
    for (int i = 0; i < move->edge_count; i++) {
        tb_edge edge = graph->edges[move->first_edge + i];
        double share = weight * edge.chance;
        if (edge.to == TB_GO_WIN) {
            finish(by, TB_STORY_WIN, share);
        } else if (edge.to == TB_GO_LOSE) {
            lost += share;
        } else if (share > 0) {
            if (graph->vertices[edge.to].arriving == 0)
                join(graph->arena, &by->next, edge.to);
            graph->vertices[edge.to].arriving += share;
        }
    }
    finish(by, TB_STORY_LOSS, lost);
    tb_count_option(graph->play->story, move->option, by->counters, weight, lost);
    graph->play->context.steps += move->edge_count;
}

static bool leave(flow *by, int vertex, double weight)
{
    tb_state_graph *graph = by->graph;
    if (!tb_explore(graph, vertex))
        return false;
    tb_story_vertex from = graph->vertices[vertex];
    by->totals[TB_STORY_TURNS] += weight;
    if (from.move_count == 0)
        finish(by, TB_STORY_LOSS, weight);
    else if (graph->plans)
        follow(by, tb_planned_move(graph, vertex, by->turn), weight);
    else
        for (int i = 0; i < from.move_count; i++)
            follow(by, &graph->moves[from.first_move + i], weight / from.move_count);
    return tb_afford(graph, 4);
}

// Gives the probability that play is still going.
static double begin_turn(flow *by)
{
    distribution spent = by->now;
    by->now = by->next;
    by->next = (distribution){spent.items, 0, spent.most};
    double going = 0;
    for (int i = 0; i < by->now.count; i++) {
        tb_story_vertex *vertex = &by->graph->vertices[by->now.items[i].to];
        going += by->now.items[i].chance = vertex->arriving;
        vertex->arriving = 0;
    }
    return going;
}

bool tb_flow(tb_state_graph *graph, double *totals, double *counters, tb_histogram turns)
{
    flow by = {.graph = graph, .turns = turns};
    by.totals = totals;
    by.counters = counters;
    join(graph->arena, &by.next, 0);
    graph->vertices[0].arriving = 1;
    while (by.turn < graph->play->story->max_turns) {
        by.turn++;
        if (begin_turn(&by) < negligible)
            return true;
        for (int i = 0; i < by.now.count; i++)
            if (!leave(&by, by.now.items[i].to, by.now.items[i].chance))
                return false;
    }
    finish(&by, TB_STORY_TIMEOUT, begin_turn(&by));
    return true;
}
