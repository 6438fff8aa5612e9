// The exact side of an adventure: a map of the states that play reaches, drawn as it is needed.
#ifndef TB_GAMES_ADVENTURE_MAP_H
#define TB_GAMES_ADVENTURE_MAP_H

#include "backend/solver/solver.h"
#include "backend/solver/states.h"
#include "games/adventure/play.h"

typedef struct tb_road {
    int to; // a stop, TB_GO_WIN or TB_GO_LOSE
    double chance;
} tb_road;

// A way that the player may take from a stop.
typedef struct tb_option {
    const tb_way *way;
    int first_road, road_count;
} tb_option;

typedef struct tb_stop {
    int first_option, option_count; // the count is -1 until the stop has been explored
    int depth;                      // the events met before it, on the road by which it was found
    double arriving;                // the probability of being here next turn
} tb_stop;

// Start it as {0}. The first stop is the start.
typedef struct tb_map {
    tb_arena *arena;
    tb_play *play;
    tb_budget budget;
    tb_states states; // in the order of the stops
    tb_stop *stops;
    tb_option *options;
    tb_road *roads;
    int stop_count, option_count, road_count;
    uint8_t **plans; // best play: by the turns left less one, then by stop, the option to take
    int plan_count;
    bool is_hurried; // best play might be another with more turns
} tb_map;

// All of these fail with TB_ERROR_NOT_EXACT past the budget. A map is to be released even so.
bool tb_begin_map(tb_map *map, const tb_story *story, tb_budget budget, const tb_runtime *runtime, tb_error *error);
void tb_release_map(tb_map *map);
bool tb_explore(tb_map *map, int stop);
bool tb_afford(tb_map *map, double steps);

// Explores every stop, and plans for the highest chance of winning, and then for the fewest turns.
bool tb_plan_best_play(tb_map *map);

// `turn` is from 1, and the stop has options.
const tb_option *tb_planned_option(const tb_map *map, int stop, int turn);

#endif
