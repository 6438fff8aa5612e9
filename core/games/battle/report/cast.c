#include "games/battle/report/cast.h"

#include "base/memory.h"
#include "base/text.h"

const char *tb_side_name(bool is_enemy)
{
    return is_enemy ? "enemy" : "player";
}

// Names that several units share are numbered, passing over any number that would make another unit's name.
static void tell_apart(tb_cast *cast, tb_arena *arena)
{
    tb_texts taken = {.arena = arena};
    int *sharers = TB_ARRAY(arena, int, cast->count), *last_numbers = TB_ARRAY(arena, int, cast->count);
    for (int i = 0; i < cast->count; i++)
        sharers[tb_text_number(&taken, cast->names[i])]++;
    for (int i = 0; i < cast->count; i++) {
        const char *shared = cast->names[i];
        int text = tb_find_text(&taken, shared);
        while (sharers[text] > 1 && tb_find_text(&taken, cast->names[i]) >= 0)
            cast->names[i] = tb_format(arena, "%s %d", shared, ++last_numbers[text]);
        tb_text_number(&taken, cast->names[i]);
    }
}

tb_cast tb_gather_cast(const tb_rules *rules, tb_arena *arena)
{
    tb_cast cast = {rules, .firsts = TB_ARRAY(arena, int, rules->roster_count)};
    for (int roster = 0; roster < rules->roster_count; roster++) {
        cast.firsts[roster] = cast.count;
        for (int i = 0; i < rules->rosters[roster].unit_count; i++) {
            const tb_stat_block *block = tb_block_of(&rules->rosters[roster], i);
            const char *name = block->name ? block->name : block->id;
            *TB_PUSH(arena, cast.names, cast.count) = name ? tb_shortened(arena, name) : tb_side_name(roster > 0);
        }
    }
    tell_apart(&cast, arena);
    return cast;
}

int tb_number_in_cast(const tb_cast *cast, const tb_side *side, double index)
{
    return side ? cast->firsts[side->roster_index] + (int)index : -1;
}

tb_value *tb_introduce(const tb_cast *cast, int roster, int index, tb_arena *arena)
{
    tb_value *unit = tb_object(arena);
    tb_put(arena, unit, "name", tb_text(arena, cast->names[cast->firsts[roster] + index]));
    tb_put(arena, unit, "side", tb_text(arena, tb_side_name(roster > 0)));
    if (roster > 0 && cast->rules->has_waves)
        tb_put(arena, unit, "wave", tb_number(arena, roster));
    return unit;
}
