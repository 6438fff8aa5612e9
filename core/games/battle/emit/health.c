// HP, and coming into play. A unit at 0 HP is only marked as wounded (see falling.c). In a simultaneous round, changes
// wait for its end.
#include "games/battle/emit/gauges.h"
#include "games/battle/emit/life.h"
#include "games/battle/emit/turn.h"

// The row's range is that of the whole side, and a unit's own is often enough to spare a bound or a check.
tb_ref tb_hp(tb_unit unit)
{
    tb_builder *builder = unit.side->builder;
    const tb_row *row = &unit.side->stats[TB_STAT_HP].value, *most = &unit.side->stats[TB_STAT_MAX_HP].value;
    tb_ref hp = tb_row_get(row, unit);
    if (!unit.seen_unhurt || tb_last_change(builder, row->variable, unit.candidates) >= unit.seen_unhurt)
        return hp;
    tb_range max_hp = most->varying ? most->range : tb_range_at(builder, tb_row_get(most, unit));
    return tb_assume(builder, hp, tb_wholes(1, max_hp.high));
}

static tb_ref max_hp_of(tb_unit unit)
{
    return tb_row_get(&unit.side->stats[TB_STAT_MAX_HP].value, unit);
}

tb_unit tb_seen_standing(tb_unit unit)
{
    unit.seen_standing = unit.side->builder->program.node_count;
    return unit;
}

tb_ref tb_is_standing(tb_unit unit)
{
    const tb_row *standing = &unit.side->standing;
    if (tb_last_change(unit.side->builder, standing->variable, unit.candidates) < unit.seen_standing)
        return TB_TRUE;
    return tb_row_get(standing, unit);
}

tb_ref tb_is_fallen(tb_unit unit)
{
    tb_builder *builder = unit.side->builder;
    return tb_not(builder, tb_or(builder, tb_is_standing(unit), tb_row_get(&unit.side->is_waiting, unit)));
}

tb_ref tb_is_undying(tb_fight *fight, tb_unit unit)
{
    tb_ref is_undying = TB_FALSE;
    for (int i = 0; fight->rules->has_undying && i < fight->rules->status_count; i++)
        if (fight->rules->statuses[i].is_undying)
            is_undying = tb_or(fight->builder, is_undying, tb_has(unit, i));
    return is_undying;
}

tb_ref tb_has_life(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref is_undying = tb_is_undying(fight, unit);
    if (is_undying != TB_FALSE)
        is_undying = tb_and(builder, is_undying, tb_is_standing(unit));
    return tb_and_not(builder, tb_or(builder, tb_positive(builder, tb_hp(unit)), is_undying),
                      tb_row_get(&unit.side->is_waiting, unit));
}

tb_ref tb_is_able(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref going = tb_and(builder, builder->mask, tb_is_going(fight));
    bool ends_with_it = tb_is_single(unit.side->everyone) && !unit.side->may_be_empty;
    return ends_with_it ? going : tb_and(builder, going, tb_is_standing(unit));
}

tb_ref tb_headcount(const tb_side *side)
{
    return tb_load(side->builder, side->headcount);
}

bool tb_is_hp_deferred(const tb_fight *fight)
{
    return fight->rules->order.kind == TB_SIMULTANEOUS && fight->sides[1]->roster_index == fight->wave + 1 &&
           !fight->is_settling;
}

static void store_hp(tb_unit unit, tb_ref hp)
{
    const tb_row *row = &unit.side->stats[TB_STAT_HP].value;
    tb_row_set(row, unit, tb_assume(unit.side->builder, hp, row->range));
}

static tb_ref within_bounds(tb_unit unit, tb_ref hp)
{
    tb_builder *builder = unit.side->builder;
    return tb_assume(builder, tb_min(builder, tb_max(builder, hp, TB_FALSE), max_hp_of(unit)),
                     tb_wholes(0, TB_MOST_HP));
}

// A change is kept within what a sum of doubles counts exactly, which is still far more than any HP.
static void defer(tb_unit unit, tb_ref change)
{
    tb_builder *builder = unit.side->builder;
    const tb_row *row = &unit.side->coming_hp;
    tb_ref sum = tb_add(builder, tb_row_get(row, unit), change);
    sum = tb_max(builder, tb_min(builder, sum, tb_constant(builder, row->range.high)),
                 tb_constant(builder, row->range.low));
    tb_row_set(row, unit, tb_assume(builder, sum, row->range));
}

// In a simultaneous round, any loss may be the one that counts.
static void note_feller(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref before, tb_ref after)
{
    tb_builder *builder = fight->builder;
    if (!tb_is_link_kept(&unit.side->feller))
        return;
    tb_ref is_last = tb_is_hp_deferred(fight) ? TB_TRUE : tb_at_most(builder, after, TB_FALSE);
    tb_ref outer = tb_narrow(builder, tb_and(builder, tb_less(builder, after, before), is_last));
    tb_link(&unit.side->feller, unit, cause.unit);
    builder->mask = outer;
}

tb_ref tb_hurt(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount)
{
    tb_builder *builder = fight->builder;
    if (unit.side->range_analysis->leavers & unit.candidates)
        amount = tb_select(builder, tb_is_standing(unit), amount, TB_FALSE);
    tb_ref hp = tb_hp(unit), lost = tb_min(builder, amount, hp);
    if (amount == TB_FALSE)
        return lost;
    if (tb_is_link_kept(&unit.side->feller))
        note_feller(fight, cause, unit, hp, tb_subtract(builder, hp, lost));
    if (tb_is_hp_deferred(fight)) {
        defer(unit, tb_select(builder, tb_is_standing(unit), tb_subtract(builder, TB_FALSE, amount), TB_FALSE));
        return lost;
    }
    store_hp(unit, tb_subtract(builder, hp, lost));
    tb_mark_wounded(fight, unit);
    return lost;
}

static void change_hp(tb_fight *fight, tb_event event, tb_ref wanted)
{
    tb_builder *builder = fight->builder;
    tb_ref outer = tb_narrow(builder, tb_is_standing(event.target)), hp = tb_hp(event.target);
    tb_ref bounded = within_bounds(event.target, wanted);
    event.is_deferred = tb_is_hp_deferred(fight);
    event.x = tb_subtract(builder, bounded, hp);
    event.y = event.is_deferred ? tb_subtract(builder, wanted, hp) : bounded;
    if (event.kind == TB_EVENT_HP)
        note_feller(fight, event.cause, event.target, hp, bounded);
    if (event.is_deferred)
        defer(event.target, event.y);
    else if (bounded != hp)
        store_hp(event.target, event.y);
    tb_tell(fight, event);
    builder->mask = outer;
}

void tb_heal(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount)
{
    change_hp(fight, (tb_event){TB_EVENT_HEAL, cause, .target = unit}, tb_add(fight->builder, tb_hp(unit), amount));
}

void tb_set_hp(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref hp)
{
    hp = tb_rounded(fight->builder, hp);
    change_hp(fight, (tb_event){TB_EVENT_HP, cause, .target = unit}, hp);
    if (!tb_is_hp_deferred(fight) && tb_range_at(fight->builder, hp).low < 1)
        tb_mark_wounded(fight, unit);
}

void tb_set_max_hp(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref max_hp)
{
    tb_builder *builder = fight->builder;
    max_hp = tb_min(builder, tb_max(builder, tb_rounded(builder, max_hp), TB_TRUE), tb_constant(builder, TB_MOST_HP));
    tb_row_set(&unit.side->stats[TB_STAT_MAX_HP].value, unit, max_hp);
    tb_tell(fight, (tb_event){TB_EVENT_STAT, cause, unit, max_hp, .name = "max_hp"});
    tb_ref hp = tb_hp(unit), capped = tb_min(builder, hp, max_hp);
    store_hp(unit, capped);
    tb_tell(fight, (tb_event){TB_EVENT_HP, cause, unit, tb_subtract(builder, capped, hp), .y = capped});
}

static void land(void *context, tb_unit unit)
{
    tb_fight *fight = context;
    tb_builder *builder = fight->builder;
    if (!tb_uses_trigger(fight->rules, TB_ON_GAIN))
        tb_land_statuses(fight, unit);
    tb_ref hp = tb_hp(unit), landed = within_bounds(unit, tb_add(builder, hp, tb_row_get(&unit.side->coming_hp, unit)));
    store_hp(unit, landed);
    tb_row_set(&unit.side->coming_hp, unit, TB_FALSE);
    tb_tell(fight, (tb_event){TB_EVENT_LAND, .target = unit, tb_subtract(builder, landed, hp), landed});
    tb_mark_wounded(fight, unit);
}

static void land_statuses(void *fight, tb_unit unit)
{
    tb_land_statuses(fight, unit);
}

// What `on_gain` does then must land in this round, whichever side its holder is on.
static void land_statuses_first(tb_fight *fight)
{
    fight->is_landing = true;
    for (int side = 0; side < 2; side++)
        tb_for_each_unit(fight->sides[side], fight->sides[side]->everyone, land_statuses, fight);
    fight->is_landing = false;
}

// Also where end() has cut the round short, which does not undo what was done in it.
void tb_land_changes(tb_fight *fight)
{
    tb_wounds wounds = tb_watch_wounds(fight, (tb_unit){0});
    if (tb_uses_trigger(fight->rules, TB_ON_GAIN))
        land_statuses_first(fight);
    for (int side = 0; side < 2; side++)
        tb_for_each_unit(fight->sides[side], fight->sides[side]->everyone, land, fight);
    tb_settle_wounds(fight, wounds);
}

tb_ref tb_set_standing(tb_unit unit, tb_ref standing)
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

// `returning` is what has been learnt of who may stand up in this way.
static void stand_up(tb_fight *fight, tb_unit unit, uint32_t *returning, tb_random_key random_key)
{
    if (tb_is_live(fight->builder) && unit.candidates & ~*returning) {
        *returning |= unit.candidates;
        unit.side->range_analysis->are_new = true;
    }
    tb_set_standing(unit, TB_TRUE);
    if (fight->plans)
        tb_interrupt(fight, unit);
    tb_join_timeline(fight, unit, random_key);
}

// A unit that has come to 0 in this very strike has yet to go down, and only needs the HP.
void tb_revive(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref hp, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    const tb_row *row = &unit.side->stats[TB_STAT_HP].value;
    hp = tb_min(builder, tb_rounded(builder, hp), tb_plain_stat(unit, TB_STAT_MAX_HP).value);
    tb_ref is_out = tb_is(builder, tb_hp(unit), 0);
    if (unit.side->range_analysis->leavers & unit.candidates) // it may have left with no HP
        is_out = tb_and_not(builder, is_out, tb_row_get(&unit.side->is_waiting, unit));
    tb_if(builder, tb_and(builder, is_out, tb_positive(builder, hp)));
    tb_row_set(row, unit, tb_assume(builder, hp, row->range));
    tb_tell(fight, (tb_event){TB_EVENT_REVIVE, cause, unit, .x = hp});
    tb_narrow(builder, tb_not(builder, tb_is_standing(unit)));
    stand_up(fight, unit, &unit.side->range_analysis->revivable, random_key);
    tb_end(builder);
}

void tb_bring_in(tb_fight *fight, tb_cause cause, tb_unit unit, tb_random_key random_key)
{
    tb_side *side = unit.side;
    unit.seen_standing = unit.seen_unhurt = 0;
    tb_row_set(&side->is_waiting, unit, TB_FALSE);
    tb_tell(fight, (tb_event){TB_EVENT_SUMMON, cause, unit, .x = tb_hp(unit)});
    stand_up(fight, unit, &side->range_analysis->summonable, random_key);
    if (side->range_analysis->leavers & unit.candidates) // who may have left with no HP
        tb_mark_wounded(fight, unit);
    tb_react_to(fight, TB_ON_ENTER, unit, (tb_unit){0});
}

void tb_summon(tb_fight *fight, tb_cause cause, tb_side *side, uint32_t reserves, tb_random_key random_key)
{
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
    tb_bring_in(fight, cause, next, random_key);
    tb_end(builder);
}
