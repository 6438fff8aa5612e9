// The exact side of an adventure: the graph of the states that play reaches, built as it is needed. A vertex is an
// event with the slots that are live there. It has a move for each option that the player may take, and a move has an
// edge, with its probability, for each result of the check and of the transition that follows.
#ifndef TB_GAMES_ADVENTURE_STATE_GRAPH_H
#define TB_GAMES_ADVENTURE_STATE_GRAPH_H

#include "backend/solver/solver.h"
#include "backend/solver/states.h"
#include "games/adventure/play.h"

typedef struct tb_edge {
    int to; // a vertex, TB_GO_WIN or TB_GO_LOSE
    double chance;
} tb_edge;

// An option that the player may take from a vertex.
typedef struct tb_move {
    const tb_story_option *option;
    int first_edge, edge_count;
} tb_move;

typedef struct tb_story_vertex {
    int first_move, move_count; // the count is -1 until the vertex has been explored
    int depth;                  // the events met before it, on the edge by which it was found
    double arriving;            // the probability of being here next turn
} tb_story_vertex;

// Start it as {0}. The first vertex is the start.
typedef struct tb_state_graph {
    tb_arena *arena;
    tb_play *play;
    tb_budget budget;
    tb_states states; // in the order of the vertices
    tb_story_vertex *vertices;
    tb_move *moves;
    tb_edge *edges;
    int vertex_count, move_count, edge_count;
    uint8_t **plans; // best play: by the turns left less one, then by vertex, the move to take
    int plan_count;
    bool is_hurried; // best play might be another with more turns
} tb_state_graph;

// All of these fail with TB_ERROR_NOT_EXACT past the budget. A graph is to be released even so.
bool tb_begin_state_graph(tb_state_graph *graph, const tb_story *story, tb_budget budget, const tb_runtime *runtime,
                          tb_error *error);
void tb_release_state_graph(tb_state_graph *graph);
bool tb_explore(tb_state_graph *graph, int vertex);
bool tb_afford(tb_state_graph *graph, double steps);

// Explores every vertex, and plans for the highest chance of winning, and then for the fewest turns.
bool tb_plan_best_play(tb_state_graph *graph);

// `turn` is from 1, and the vertex has moves.
const tb_move *tb_planned_move(const tb_state_graph *graph, int vertex, int turn);

#endif
