// The states that the solver has met, each with where it leads. A fight comes to the same states round after round, and
// following a remembered edge takes a fiftieth of the time of running the program again.
#ifndef TB_BACKEND_SOLVER_GRAPH_H
#define TB_BACKEND_SOLVER_GRAPH_H

#include "backend/solver/solver.h"

// An array that grows against the solver's budget. Start it as {0}.
typedef struct tb_vector {
    void *items;
    int count, capacity;
} tb_vector;

// What best play makes as high as it can. Each figure counts only where those before it are equal.
enum { TB_OBJECTIVES = 3 };
typedef struct tb_score {
    double of[TB_OBJECTIVES];
} tb_score;

// Some trials: their probability, and that times the mean of their `repeats`.
typedef struct tb_mass {
    double weight, moment;
} tb_mass;

typedef struct tb_vertex {
    tb_mass waiting;
    tb_mass deferred; // what has followed its edges, whose notes and endings are yet to be told
    tb_ref at;
    int position;               // among its junction's known states
    int first_edge, edge_count; // the count is -1 until they are known
} tb_vertex;

// The vertices that left a junction together, as a run of the graph's `history`.
typedef struct tb_stage {
    tb_ref at;
    int first, count, pass;
} tb_stage;

typedef struct tb_graph {
    tb_vector vertices;
    tb_vector targets, chances; // of the edges: vertex numbers, and doubles
    int recording;              // the vertex whose edges are being found, or -1
    double weight;              // with which it is being left
    double reuses;

    bool keeps_history;
    tb_vector stages, history;
    tb_vector gains; // with the history: for each vertex, the mean score of the paths from it
} tb_graph;

static inline tb_vertex *tb_vertex_at(const tb_graph *graph, int number)
{
    return (tb_vertex *)graph->vertices.items + number;
}

// Sweeps from the program's start. If remembering does not pay or does not fit, and there is no choice to be made, it
// stops early and leaves what is still going at the junctions, for the plain sweep to finish.
bool tb_sweep_graph(tb_solver *solver);
void tb_forget_graph(tb_solver *solver);

const uint64_t *tb_key_of(const tb_solver *solver, const tb_vertex *vertex);

// The vertex of the state that the path has come to, or -1.
int tb_find_vertex(const tb_solver *solver, tb_ref at);

#endif
