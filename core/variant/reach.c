// Which encounters a place can affect. Each is resolved again with a mark at the place, and compared with itself. A
// place in one unit is tried only in the encounters that use that unit, so the work grows with the game and not with
// its square.
#include "base/memory.h"
#include "base/value.h"
#include "variant/stage.h"

static bool affects(const tb_value *scenario, const tb_encounter *encounter, const tb_value *fight,
                    const tb_place *place)
{
    static const double mark = 0.7310585786; // that no designer writes
    tb_arena *arena = tb_arena_new();
    tb_change changes[] = {encounter->change, {place, .number = mark}};
    const tb_value *marked = tb_resolve(arena, scenario, (tb_changes){changes, 2}, &(tb_error){0});
    bool differs = !marked || !tb_same_value(fight, marked);
    tb_arena_free(arena);
    return differs;
}

static bool is_in_one_unit(const tb_place *place)
{
    return tb_starts_at(place, "units") && place->depth > 1 && !place->is_pattern;
}

tb_reach *tb_find_reach(tb_arena *arena, const tb_value *scenario, tb_places places, tb_encounters encounters)
{
    tb_reach *reach = TB_ARRAY(arena, tb_reach, places.count);
    const tb_runtime *runtime = encounters.count ? tb_stage_of(scenario)->game->runtime : NULL;
    for (int i = 0; i < encounters.count; i++) {
        tb_arena *scratch = tb_arena_new();
        tb_error fault = {0};
        tb_change choice = encounters.items[i].change;
        tb_resolved fight =
            tb_resolve_stage(scratch, tb_stage_of(scenario), (tb_changes){&choice, 1}, TB_TO_PLAY, &fault);
        bool is_stopped = runtime && runtime->should_stop && runtime->should_stop(runtime->context);
        for (int j = 0; j < places.count; j++) {
            const tb_place *place = places.items[j];
            if (is_in_one_unit(place) && tb_find_text(&fight.units, place->steps[1].key) < 0)
                continue;
            if (tb_failed(&fault) || is_stopped || affects(scenario, &encounters.items[i], fight.scenario, place))
                *TB_PUSH(arena, reach[j].items, reach[j].count) = i;
        }
        tb_arena_free(scratch);
    }
    return reach;
}
