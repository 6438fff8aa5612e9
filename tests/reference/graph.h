// Every state that a battle can reach, and the steps between them.
#ifndef TB_REFERENCE_GRAPH_H
#define TB_REFERENCE_GRAPH_H

#include "battle.h"

typedef struct tb_slow_edge {
    struct tb_slow_place *to; // NULL if the step fails
    double probability;
    const tb_slow_gain *gains;
    int gain_count;
    struct tb_slow_edge *next;
} tb_slow_edge;

typedef struct tb_slow_place {
    const tb_slow_state *state;        // only as long as tb_slow_state_size
    tb_slow_edge *edges;               // after a question, just the best answer
    double win_chance, turns, hp_left; // means from here on, with the HP of a fight that is not won as 0
    bool explored;
    int index;
    struct tb_slow_place *next, *next_in_bucket;
} tb_slow_place;

typedef struct tb_slow_graph {
    tb_slow_place *first; // the start; every edge leads to a place later in this list
    int count;
    const char *failure; // an error that some play reaches, even play that an optimal unit avoids
} tb_slow_graph;

// False if it takes more than `most_plays` steps, or where tb_slow_enumerate gives up.
bool tb_slow_explore(tb_arena *arena, const tb_slow_battle *battle, int most_plays, tb_slow_graph *graph);

#endif
