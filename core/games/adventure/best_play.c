// Works back from the last turn allowed: a stop is worth the chance of winning from it in the turns that are left.
// Among options of equal chance the one that ends soonest is taken, and then the first listed.
#include <math.h>

#include "base/memory.h"
#include "games/adventure/map.h"

// Figures this close are equal. All the turns there can be lose under 1e-9 of the chance by it.
static const double same_chance = 1e-14, same_turns = 1e-9;

typedef struct prospect {
    double chance, turns;
} prospect;

static prospect worth_of(tb_map *map, const tb_option *option, const prospect *later)
{
    prospect worth = {0, 1};
    for (int i = 0; i < option->road_count; i++) {
        tb_road road = map->roads[option->first_road + i];
        prospect after = road.to >= 0 ? later[road.to] : (prospect){road.to == TB_GO_WIN, 0};
        worth.chance += road.chance * after.chance;
        worth.turns += road.chance * after.turns;
    }
    map->play->runner.steps += option->road_count;
    return worth;
}

static bool is_better(prospect worth, prospect best)
{
    if (fabs(worth.chance - best.chance) > same_chance * best.chance)
        return worth.chance > best.chance;
    return worth.turns < best.turns * (1 - same_turns);
}

static prospect choose(tb_map *map, const tb_stop *stop, const prospect *later, uint8_t *choice)
{
    prospect best = {0, 1};
    for (int i = 0; i < stop->option_count; i++) {
        prospect worth = worth_of(map, &map->options[stop->first_option + i], later);
        if (i == 0 || is_better(worth, best)) {
            best = worth;
            *choice = (uint8_t)i;
        }
    }
    return best;
}

// Stops are explored in the order they were found, so each one's depth is the least, and depths never fall.
bool tb_plan_best_play(tb_map *map)
{
    int max_turns = map->play->story->max_turns, count = 0;
    for (; count < map->stop_count && map->stops[count].depth < max_turns; count++)
        if (!tb_explore(map, count))
            return false;
    prospect *later = TB_ARRAY(map->arena, prospect, map->stop_count);
    prospect *now = TB_ARRAY(map->arena, prospect, map->stop_count);
    bool is_settled = false; // once a further turn changes nothing, the last plan serves for any number
    for (int left = 1; left <= max_turns && !is_settled; left++) {
        while (map->stops[count - 1].depth > max_turns - left)
            count--;
        uint8_t *plan = TB_ARRAY(map->arena, uint8_t, count);
        *TB_PUSH(map->arena, map->plans, map->plan_count) = plan;
        is_settled = true;
        for (int stop = 0; stop < count; stop++) {
            now[stop] = choose(map, &map->stops[stop], later, &plan[stop]);
            is_settled &= now[stop].chance == later[stop].chance && now[stop].turns == later[stop].turns;
        }
        prospect *spare = later;
        later = now;
        now = spare;
        if (!tb_afford(map, count))
            return false;
    }
    map->is_hurried = !is_settled || count < map->stop_count;
    return true;
}

const tb_option *tb_planned_option(const tb_map *map, int stop, int turn)
{
    int left = map->play->story->max_turns - turn + 1;
    const uint8_t *plan = map->plans[(left < map->plan_count ? left : map->plan_count) - 1];
    return &map->options[map->stops[stop].first_option + plan[stop]];
}
