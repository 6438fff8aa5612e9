// Going down, and leaving the fight. A unit at 0 HP is only marked as wounded, and goes down when the strike or script
// that hurt it ends, so that the rest of that may still heal it.
//
// Going down may set off triggers that fell or raise others, whose own triggers do the same. Writing one inside another
// would never end, so these scripts only wound, and a loop in the program takes the next unit until none is left. Whom
// they may wound is learnt as ranges are (side.h). The fight's end is decided after the loop.
#include "games/battle/emit/life.h"

#include "base/memory.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/gauges.h"

enum { MOST_FALLS = 1000 };

void tb_mark_wounded(tb_fight *fight, tb_unit unit)
{
    tb_wounds *wounds = &fight->wounds;
    tb_range_analysis *learnt = unit.side->range_analysis;
    if (!tb_is_live(fight->builder))
        return;
    if (fight->is_settling) {
        learnt->are_new |= (unit.candidates & ~learnt->caught_in_falls) != 0;
        learnt->caught_in_falls |= unit.candidates;
    } else if (unit.side == wounds->focus.side && unit.index == wounds->focus.index) {
        wounds->focus_is_hurt = true;
    } else {
        wounds->units[unit.side->number] |= unit.candidates;
    }
}

tb_wounds tb_watch_wounds(tb_fight *fight, tb_unit focus)
{
    tb_wounds outer = fight->wounds;
    fight->wounds.focus = focus;
    fight->wounds.focus_is_hurt = false;
    if (outer.focus_is_hurt && outer.focus.side)
        tb_mark_wounded(fight, outer.focus);
    return outer;
}

static void end_if_beaten(tb_fight *fight)
{
    if (!fight->rules->ends_between_actions)
        tb_end_if_beaten(fight);
}

void tb_end_if_emptied(tb_fight *fight)
{
    if (fight->wounds.may_be_beaten && !fight->is_settling && !(fight->firing && fight->firing->is_reaction))
        end_if_beaten(fight);
}

static void clear_cooldowns(tb_fight *fight, tb_unit unit)
{
    for (int action = 0; action < fight->rules->action_count; action++)
        tb_row_set(&unit.side->cooldowns[action], unit, TB_FALSE);
    tb_spend(fight->builder, (fight->rules->status_count + fight->rules->action_count) / 8.0);
}

// Of the statuses that have a part in going down: whether each was held, and whether it has just been lost.
typedef struct losses {
    tb_ref *held, *lost;
} losses;

static bool is_told_of_loss(const tb_status *status)
{
    return status->scripts[TB_ON_LOSE] || status->scripts[TB_ON_DOWN];
}

static losses clear_passing_state(tb_fight *fight, tb_unit unit)
{
    const tb_rules *rules = fight->rules;
    losses it = {0};
    if (tb_uses_trigger(rules, TB_ON_LOSE) || tb_uses_trigger(rules, TB_ON_DOWN))
        it = (losses){TB_ARRAY(fight->builder->arena, tb_ref, rules->status_count),
                      TB_ARRAY(fight->builder->arena, tb_ref, rules->status_count)};
    for (int status = 0; status < rules->status_count; status++) {
        if (!it.held || !is_told_of_loss(&rules->statuses[status])) {
            tb_drop_status(fight, unit, status);
            continue;
        }
        it.held[status] = tb_has(unit, status);
        it.lost[status] = tb_holds_for_now(unit, status);
        tb_end_status(unit, status);
    }
    clear_cooldowns(fight, unit);
    if (rules->has_undying) // it may go down in the midst of a simultaneous round
        tb_forget_coming_changes(fight, unit);
    return it;
}

static void run_on_lose(tb_fight *fight, tb_unit unit, losses it)
{
    for (int i = 0; it.lost && i < fight->rules->status_count; i++)
        tb_react((tb_frame){fight, unit, .status = &fight->rules->statuses[i]}, TB_ON_LOSE, it.lost[i]);
}

static void release_the_lost(tb_fight *fight, tb_unit unit, losses it)
{
    for (int i = 0; it.lost && i < fight->rules->status_count; i++) {
        tb_ref outer = tb_narrow(fight->builder, it.lost[i]);
        if (tb_is_live(fight->builder))
            tb_release_status(fight, unit, i);
        fight->builder->mask = outer;
    }
}

void tb_clear_for_next_wave(tb_fight *fight, tb_unit unit)
{
    tb_wounds wounds = tb_watch_wounds(fight, unit);
    if (tb_is_undying(fight, unit) != TB_FALSE)
        tb_mark_wounded(fight, unit);
    losses it = clear_passing_state(fight, unit);
    run_on_lose(fight, unit, it);
    release_the_lost(fight, unit, it);
    tb_settle_wounds(fight, wounds);
}

void tb_unlink_enemies(tb_fight *fight, tb_unit unit)
{
    tb_row_set(&unit.side->feller.to[1], unit, TB_FALSE);
    for (int status = 0; status < fight->rules->status_count; status++)
        tb_row_set(&unit.side->statuses[status].source.to[1], unit, TB_FALSE);
}

static tb_ref must_fall(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref is_out = tb_and(builder, tb_is_standing(unit), tb_is(builder, tb_hp(unit), 0));
    return tb_and_not(builder, is_out, tb_is_undying(fight, unit));
}

// Where going down sets off no trigger.
static void settle(void *context, tb_unit unit)
{
    tb_fight *fight = context;
    tb_builder *builder = fight->builder;
    if (!tb_is_live(builder))
        return;
    tb_if(builder, must_fall(fight, unit));
    if (fight->has_felled)
        tb_store(builder, *fight->has_felled, TB_TRUE);
    tb_ref left = tb_set_standing(unit, TB_FALSE), outer = tb_narrow(builder, tb_is(builder, left, 0));
    if (!fight->rules->ends_between_actions)
        tb_store(builder, fight->going, TB_FALSE);
    builder->mask = outer;
    clear_passing_state(fight, unit);
    tb_leave_timeline(fight, unit);
    tb_leave_gauges(fight, unit);
    tb_tell(fight, (tb_event){TB_EVENT_DOWN, .target = unit});
    tb_end(builder);
}

static bool asks_who(const tb_fight *fight, const tb_formula *script)
{
    return script && tb_leads_to_name(&fight->rules->library, script, "b", fight->builder->arena);
}

// Nobody, unless a trigger wants to know.
static tb_unit_value find_feller(tb_fight *fight, tb_unit unit, losses it)
{
    const tb_rules *rules = fight->rules;
    bool is_wanted = tb_uses_trigger(rules, TB_ON_KILL);
    for (int i = 0; it.held && i < rules->status_count && !is_wanted; i++)
        is_wanted = it.held[i] != TB_FALSE && asks_who(fight, rules->statuses[i].scripts[TB_ON_DOWN]);
    bool may_be_of_past_wave = rules->has_undying && fight->wave > 0 && unit.side->number == 0;
    return is_wanted ? tb_linked(fight, &unit.side->feller, unit, may_be_of_past_wave) : (tb_unit_value){0};
}

static void run_on_down(tb_frame frame, tb_ref held, const tb_unit_value *feller)
{
    if (held == TB_FALSE)
        return;
    if (!asks_who(frame.fight, frame.status->scripts[TB_ON_DOWN])) {
        tb_react(frame, TB_ON_DOWN, held);
        return;
    }
    for (int number = 0; number < 2; number++) {
        frame.b = feller->units[number];
        tb_react(frame, TB_ON_DOWN, tb_and(frame.fight->builder, held, feller->holds[number]));
    }
}

static void run_on_kill(tb_fight *fight, tb_unit victim, const tb_unit_value *feller)
{
    tb_builder *builder = fight->builder;
    for (int number = 0; number < 2; number++) {
        tb_unit killer = feller->units[number];
        tb_ref outer = tb_narrow(builder, tb_and_not(builder, feller->holds[number], tb_is_same_unit(killer, victim)));
        if (tb_is_live(builder))
            tb_react_to(fight, TB_ON_KILL, killer, victim);
        builder->mask = outer;
    }
}

static void go_down(tb_fight *fight, tb_unit unit)
{
    tb_set_standing(unit, TB_FALSE);
    losses it = clear_passing_state(fight, unit);
    tb_leave_timeline(fight, unit);
    tb_leave_gauges(fight, unit);
    tb_tell(fight, (tb_event){TB_EVENT_DOWN, .target = unit});
    tb_unit_value feller = find_feller(fight, unit, it);
    tb_unlink(&unit.side->feller, unit);
    run_on_lose(fight, unit, it);
    for (int i = 0; it.held && i < fight->rules->status_count; i++)
        run_on_down((tb_frame){fight, unit, .status = &fight->rules->statuses[i]}, it.held[i], &feller);
    release_the_lost(fight, unit, it);
    run_on_kill(fight, unit, &feller);
}

// The first of these units of each side that must go down, the player's side first.
static tb_unit_value next_to_fall(tb_fight *fight, const uint32_t *units)
{
    tb_builder *builder = fight->builder;
    tb_unit_value next = {0};
    for (int number = 0; number < 2; number++) {
        if (!units[number])
            continue;
        tb_side *side = fight->sides[number];
        tb_ref index = tb_constant(builder, __builtin_ctz(units[number])), found = TB_FALSE;
        TB_EACH_BIT (i, units[number]) {
            tb_ref falls = must_fall(fight, tb_unit_at(side, i));
            index = tb_select(builder, tb_and_not(builder, falls, found), tb_constant(builder, i), index);
            found = tb_or(builder, found, falls);
        }
        next.units[number] = (tb_unit){side, index, .candidates = units[number]};
        next.holds[number] = found;
    }
    next.holds[1] = tb_and_not(builder, next.holds[1], next.holds[0]);
    return next;
}

static tb_ref must_anyone_fall(tb_fight *fight, const uint32_t *units)
{
    tb_unit_value next = next_to_fall(fight, units);
    return tb_or(fight->builder, next.holds[0], next.holds[1]);
}

static void fell_one_by_one(tb_fight *fight, const uint32_t *units)
{
    tb_builder *builder = fight->builder;
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, MOST_FALLS));
    tb_unit_value next = next_to_fall(fight, units);
    for (int number = 0; number < 2; number++) {
        if (next.holds[number] == TB_FALSE)
            continue;
        tb_if(builder, next.holds[number]);
        go_down(fight, next.units[number]);
        tb_end(builder);
    }
    tb_ref goes_on = must_anyone_fall(fight, units);
    tb_failure failure = {"scenario.statuses",
                          .before = TB_PHRASE("units went down 1000 times in a row, as their triggers raised and "
                                              "felled one another; limit how often on_down revives")};
    tb_fail_if(builder, tb_and(builder, goes_on, tb_is(builder, loop.pass, MOST_FALLS - 1)), failure, TB_FALSE);
    tb_count_on(builder, loop, goes_on);
}

static void settle_with_triggers(tb_fight *fight, tb_wounds wounds)
{
    tb_builder *builder = fight->builder;
    bool is_focus_alone = wounds.focus_is_hurt && !wounds.units[0] && !wounds.units[1];
    if (wounds.focus_is_hurt)
        wounds.units[wounds.focus.side->number] |= wounds.focus.candidates;
    tb_ref falls = is_focus_alone ? must_fall(fight, wounds.focus) : must_anyone_fall(fight, wounds.units);
    if (!tb_may_happen(builder, falls))
        return;
    for (int number = 0; number < 2; number++) {
        uint32_t caught = fight->sides[number]->range_analysis->caught_in_falls;
        wounds.units[number] |= caught;
        is_focus_alone &= !caught;
    }
    tb_if(builder, falls);
    if (fight->has_felled)
        tb_store(builder, *fight->has_felled, TB_TRUE);
    fight->is_settling = true;
    fight->wounds = (tb_wounds){0};
    if (is_focus_alone)
        go_down(fight, wounds.focus);
    else
        fell_one_by_one(fight, wounds.units);
    fight->is_settling = false;
    end_if_beaten(fight);
    tb_end(builder);
}

void tb_settle_wounds(tb_fight *fight, tb_wounds outer)
{
    tb_wounds wounds = fight->wounds;
    if (fight->is_settling) {
        fight->wounds = outer;
        return;
    }
    if (tb_has_triggers_of_falling(fight->rules)) {
        settle_with_triggers(fight, wounds);
    } else {
        if (wounds.focus_is_hurt && wounds.focus.candidates & ~wounds.units[wounds.focus.side->number])
            settle(fight, wounds.focus);
        for (int side = 0; side < 2; side++)
            tb_for_each_unit(fight->sides[side], wounds.units[side], settle, fight);
    }
    if (wounds.may_be_beaten)
        end_if_beaten(fight);
    fight->wounds = outer;
}

// The script that calls this may still bring another unit in, so the fight's end waits for that of the script.
void tb_leave(tb_fight *fight, tb_cause cause, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_if(builder, tb_is_standing(unit));
    if (tb_is_live(builder)) {
        tb_range_analysis *learnt = unit.side->range_analysis;
        learnt->are_new |= (unit.candidates & ~learnt->leavers) != 0;
        learnt->leavers |= unit.candidates;
        fight->wounds.may_be_beaten = true;
    }
    tb_set_standing(unit, TB_FALSE);
    tb_row_set(&unit.side->is_waiting, unit, TB_TRUE);
    tb_leave_timeline(fight, unit);
    tb_leave_gauges(fight, unit);
    tb_tell(fight, (tb_event){TB_EVENT_LEAVE, cause, .target = unit});
    tb_end(builder);
}
