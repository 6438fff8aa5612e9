// Going down, and coming into play.
#include "games/battle/emit/turn.h"

void tb_mark_wounded(tb_fight *fight, tb_unit unit)
{
    tb_wounds *wounds = &fight->wounds;
    if (!tb_is_live(fight->builder))
        return;
    if (unit.side == wounds->focus.side && unit.index == wounds->focus.index)
        wounds->focus_is_hurt = true;
    else
        wounds->units[unit.side->number] |= unit.candidates;
}

tb_wounds tb_watch_wounds(tb_fight *fight, tb_unit focus)
{
    tb_wounds outer = fight->wounds;
    fight->wounds.focus = focus;
    fight->wounds.focus_is_hurt = false;
    if (outer.focus_is_hurt)
        tb_mark_wounded(fight, outer.focus);
    return outer;
}

void tb_clear_passing_state(tb_fight *fight, tb_unit unit)
{
    for (int status = 0; status < fight->rules->status_count; status++)
        tb_drop_status(fight, unit, status);
    for (int action = 0; action < fight->rules->action_count; action++)
        tb_row_set(&unit.side->cooldowns[action], unit, TB_FALSE);
    tb_spend(fight->builder, (fight->rules->status_count + fight->rules->action_count) / 8.0);
}

// Gives the new headcount.
static tb_ref set_standing(tb_unit unit, tb_ref standing)
{
    tb_side *side = unit.side;
    tb_builder *builder = side->builder;
    tb_row_set(&side->standing, unit, standing);
    if (side->roster->unit_count == 1)
        return standing;
    tb_ref count = tb_add(builder, tb_headcount(side), tb_constant(builder, standing == TB_TRUE ? 1 : -1));
    tb_store(builder, side->headcount, count);
    return count;
}

static void settle(void *context, tb_unit unit)
{
    tb_fight *fight = context;
    tb_builder *builder = fight->builder;
    tb_ref falls = tb_and(builder, tb_is_standing(unit), tb_is(builder, tb_hp(unit), 0));
    tb_if(builder, falls);
    tb_ref left = set_standing(unit, TB_FALSE), outer = tb_narrow(builder, tb_is(builder, left, 0));
    tb_store(builder, fight->going, TB_FALSE);
    builder->mask = outer;
    tb_clear_passing_state(fight, unit);
    tb_leave_timeline(fight, unit);
    tb_tell(fight, (tb_event){TB_EVENT_DOWN, .target = unit});
    tb_end(builder);
}

void tb_settle_wounds(tb_fight *fight, tb_wounds outer)
{
    tb_wounds wounds = fight->wounds;
    if (wounds.focus_is_hurt && wounds.focus.candidates & ~wounds.units[wounds.focus.side->number])
        settle(fight, wounds.focus);
    for (int side = 0; side < 2; side++)
        tb_for_each_unit(fight->sides[side], wounds.units[side], settle, fight);
    fight->wounds = outer;
}

// `returning` is what has been learnt of who may stand up in this way.
static void stand_up(tb_fight *fight, tb_unit unit, uint32_t *returning, tb_random_key random_key)
{
    if (tb_is_live(fight->builder) && unit.candidates & ~*returning) {
        *returning |= unit.candidates;
        unit.side->range_analysis->are_new = true;
    }
    set_standing(unit, TB_TRUE);
    if (fight->plans)
        tb_store_at(fight->builder, fight->plans[unit.side->number].action, unit.index, unit.candidates,
                    tb_constant(fight->builder, TB_NO_ACTION));
    tb_join_timeline(fight, unit, random_key);
}

// A unit that has come to 0 in this very strike has yet to go down, and only needs the HP.
void tb_revive(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref hp, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    const tb_row *row = &unit.side->stats[TB_STAT_HP].value;
    hp = tb_min(builder, tb_rounded(builder, hp), tb_plain_stat(unit, TB_STAT_MAX_HP).value);
    tb_if(builder, tb_and(builder, tb_is(builder, tb_hp(unit), 0), tb_positive(builder, hp)));
    tb_row_set(row, unit, tb_assume(builder, hp, row->range));
    tb_tell(fight, (tb_event){TB_EVENT_REVIVE, cause, unit, .x = hp});
    tb_narrow(builder, tb_not(builder, tb_is_standing(unit)));
    stand_up(fight, unit, &unit.side->range_analysis->revivable, random_key);
    tb_end(builder);
}

void tb_summon(tb_fight *fight, tb_cause cause, uint32_t reserves, tb_random_key random_key)
{
    tb_side *side = cause.unit.side;
    tb_builder *builder = fight->builder;
    if (!reserves)
        return;
    tb_unit next = {side, tb_constant(builder, __builtin_ctz(reserves)), .candidates = reserves};
    tb_ref found = TB_FALSE;
    TB_EACH_BIT (i, reserves) {
        tb_ref waits = tb_row_get(&side->is_waiting, tb_unit_at(side, i));
        next.index = tb_select(builder, tb_and_not(builder, waits, found), tb_constant(builder, i), next.index);
        found = tb_or(builder, found, waits);
    }
    tb_if(builder, found);
    tb_row_set(&side->is_waiting, next, TB_FALSE);
    tb_tell(fight, (tb_event){TB_EVENT_SUMMON, cause, next, .x = tb_hp(next)});
    stand_up(fight, next, &side->range_analysis->summonable, random_key);
    tb_end(builder);
}
