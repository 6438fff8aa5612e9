// Carries probability over the map, a turn at a time.
#include "base/memory.h"
#include "games/adventure/adventure.h"

// What is still going is dropped below this. Even 100,000 more turns of it would not show in the average.
static const double negligible = 1e-18;

typedef struct crowd {
    tb_road *items; // each a stop, with the probability of being there
    int count, most;
} crowd;

typedef struct flow {
    tb_map *map;
    double *totals, *counters;
    tb_histogram turns;
    int turn;
    crowd now, next;
} flow;

static void join(tb_arena *arena, crowd *into, int stop)
{
    if (into->count == into->most)
        TB_PUSH(arena, into->items, into->most)->to = 0;
    into->items[into->count++].to = stop;
}

static void finish(flow *by, int ending, double weight)
{
    by->totals[ending] += weight;
    if (by->counters)
        tb_histogram_add(by->turns, by->counters, by->turn, weight);
}

static void follow(flow *by, const tb_option *option, double weight)
{
    tb_map *map = by->map;
    double lost = 0;
    for (int i = 0; i < option->road_count; i++) {
        tb_road road = map->roads[option->first_road + i];
        double share = weight * road.chance;
        if (road.to == TB_GO_WIN) {
            finish(by, TB_STORY_WIN, share);
        } else if (road.to == TB_GO_LOSE) {
            lost += share;
        } else if (share > 0) {
            if (map->stops[road.to].arriving == 0)
                join(map->arena, &by->next, road.to);
            map->stops[road.to].arriving += share;
        }
    }
    finish(by, TB_STORY_LOSS, lost);
    tb_count_way(map->play->story, option->way, by->counters, weight, lost);
    map->play->runner.steps += option->road_count;
}

static bool leave(flow *by, int stop, double weight)
{
    tb_map *map = by->map;
    if (!tb_explore(map, stop))
        return false;
    tb_stop from = map->stops[stop];
    by->totals[TB_STORY_TURNS] += weight;
    if (from.option_count == 0)
        finish(by, TB_STORY_LOSS, weight);
    else if (map->plans)
        follow(by, tb_planned_option(map, stop, by->turn), weight);
    else
        for (int i = 0; i < from.option_count; i++)
            follow(by, &map->options[from.first_option + i], weight / from.option_count);
    return tb_afford(map, 4);
}

// Gives the probability that play is still going.
static double begin_turn(flow *by)
{
    crowd spent = by->now;
    by->now = by->next;
    by->next = (crowd){spent.items, 0, spent.most};
    double going = 0;
    for (int i = 0; i < by->now.count; i++) {
        tb_stop *stop = &by->map->stops[by->now.items[i].to];
        going += by->now.items[i].chance = stop->arriving;
        stop->arriving = 0;
    }
    return going;
}

bool tb_flow(tb_map *map, double *totals, double *counters, tb_histogram turns)
{
    flow by = {.map = map, .turns = turns};
    by.totals = totals;
    by.counters = counters;
    join(map->arena, &by.next, 0);
    map->stops[0].arriving = 1;
    while (by.turn < map->play->story->max_turns) {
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
