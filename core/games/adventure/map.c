#include "games/adventure/map.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

static const double steps_a_road = 20;

// The roads that one grade of one way leads to, as they are found.
typedef struct survey {
    tb_map *map;
    const tb_sequel *sequel;
    double chance;
    int depth;
} survey;

static bool give_up(tb_map *map)
{
    return tb_fail(map->play->runner.error, TB_ERROR_NOT_EXACT, "method",
                   "the flags and abilities can be in too many different states to follow them all");
}

bool tb_afford(tb_map *map, double steps)
{
    tb_evaluation_context *runner = &map->play->runner;
    bool fits = runner->steps + steps <= map->budget.steps && map->stop_count <= map->budget.states &&
                (double)tb_arena_size(map->arena) <= map->budget.bytes;
    return tb_count_steps(runner, steps) && (fits || give_up(map));
}

static int stop_at(tb_map *map, int event, const double *slots, int depth)
{
    uint64_t key[TB_ROUTINE_INPUTS];
    map->states.words = tb_pack_state(map->play->story, event, slots, key);
    int stop = tb_states_add(&map->states, key, &map->budget.bytes);
    if (stop < 0)
        return give_up(map);
    if (stop == map->stop_count)
        *TB_PUSH(map->arena, map->stops, map->stop_count) = (tb_stop){.option_count = -1, .depth = depth};
    return stop;
}

bool tb_begin_map(tb_map *map, const tb_story *story, tb_budget budget, const tb_runtime *runtime, tb_error *error)
{
    *map = (tb_map){tb_arena_new(), .budget = budget};
    map->play = tb_play_new(story, runtime, map->arena, error);
    map->play->must_be_exact = true;
    stop_at(map, 0, map->play->slots, 0);
    return !tb_failed(error);
}

void tb_release_map(tb_map *map)
{
    tb_states_clear(&map->states, &map->budget.bytes);
    tb_arena_free(map->arena);
    *map = (tb_map){0};
}

static void add_road(void *context, int what, const double *values, double weight)
{
    (void)what;
    const survey *from = context;
    tb_map *map = from->map;
    int count = tb_slot_count(map->play->story), to = from->sequel->go;
    if (!tb_afford(map, steps_a_road + 2 * count))
        return;
    if (to >= 0) {
        double slots[TB_MOST_SLOTS];
        memcpy(slots, map->play->slots, (size_t)count * sizeof *slots);
        for (int i = 0; values && i < from->sequel->count; i++)
            slots[from->sequel->slots[i]] = values[i];
        to = stop_at(map, to, slots, from->depth + 1);
    }
    *TB_PUSH(map->arena, map->roads, map->road_count) = (tb_road){to, from->chance * weight};
}

static bool add_option(tb_map *map, const tb_way *way, int depth)
{
    tb_play *play = map->play;
    tb_odds odds;
    if (!tb_face_check(play, way) || !tb_find_odds(play, &odds))
        return false;
    int first = map->road_count;
    for (int grade = 0; grade < TB_GRADES && !tb_failed(play->runner.error); grade++) {
        survey from = {map, way->sequels[grade], odds.of[grade], depth};
        if (from.chance > 0 && from.sequel->count)
            tb_list_endings(&play->runner, &from.sequel->values, play->slots, (tb_listener){add_road, &from});
        else if (from.chance > 0)
            add_road(&from, 0, NULL, 1);
    }
    *TB_PUSH(map->arena, map->options, map->option_count) = (tb_option){way, first, map->road_count - first};
    return !tb_failed(play->runner.error);
}

bool tb_explore(tb_map *map, int stop)
{
    if (map->stops[stop].option_count >= 0)
        return true;
    tb_play *play = map->play;
    const tb_story *story = play->story;
    const tb_story_event *event = &story->events[tb_unpack_state(story, tb_state_at(&map->states, stop), play->slots)];
    uint32_t ways = tb_narrow_ways(play, event, tb_open_ways(play, event));
    map->stops[stop].first_option = map->option_count;
    map->stops[stop].option_count = __builtin_popcount(ways);
    TB_EACH_BIT (i, ways)
        if (!add_option(map, &event->ways[i], map->stops[stop].depth))
            return false;
    return tb_afford(map, tb_slot_count(story));
}
