// Works back from the last turn allowed: a stop is worth the chance of winning from it in the turns that are left.
#include "adventure/map.h"
#include "base/memory.h"

// Options this close are equal, and the first listed is taken. All the turns there can be lose under 1e-9 by it.
static const double rounding = 1e-14;

static double worth_of(tb_map *map, const tb_option *option, const double *later)
{
    double worth = 0;
    for (int i = 0; i < option->road_count; i++) {
        tb_road road = map->roads[option->first_road + i];
        worth += road.chance * (road.to >= 0 ? later[road.to] : road.to == TB_GO_WIN);
    }
    map->play->runner.steps += option->road_count;
    return worth;
}

static double choose(tb_map *map, const tb_stop *stop, const double *later, uint8_t *choice)
{
    double best = 0;
    for (int i = 0; i < stop->option_count; i++) {
        double worth = worth_of(map, &map->options[stop->first_option + i], later);
        if (worth > best * (1 + rounding)) {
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
    double *later = TB_ARRAY(map->arena, double, map->stop_count), *now = TB_ARRAY(map->arena, double, map->stop_count);
    bool is_settled = false; // once a further turn changes nothing, the last plan serves for any number
    for (int left = 1; left <= max_turns && !is_settled; left++) {
        while (map->stops[count - 1].depth > max_turns - left)
            count--;
        uint8_t *plan = TB_ARRAY(map->arena, uint8_t, count);
        *TB_PUSH(map->arena, map->plans, map->plan_count) = plan;
        is_settled = true;
        for (int stop = 0; stop < count; stop++) {
            now[stop] = choose(map, &map->stops[stop], later, &plan[stop]);
            is_settled &= now[stop] == later[stop];
        }
        double *spare = later;
        later = now;
        now = spare;
        if (!tb_afford(map, count))
            return false;
    }
    return true;
}

const tb_option *tb_planned_option(const tb_map *map, int stop, int turn)
{
    int left = map->play->story->max_turns - turn + 1;
    const uint8_t *plan = map->plans[(left < map->plan_count ? left : map->plan_count) - 1];
    return &map->options[map->stops[stop].first_option + plan[stop]];
}
