// What statuses do while they are held.
#include "games/battle/emit/fight.h"

static tb_random_key random_key_for_status(tb_random_key random_key, const tb_status *status, tb_trigger trigger)
{
    random_key = tb_random_key_for(tb_random_key_for(random_key, "status"), status->name);
    random_key.site += trigger;
    return tb_random_key_for(random_key, "script");
}

// Narrows the frame's `a` to those that can hold its status. False if none can.
static bool find_holder(tb_frame *frame, tb_ref *holds)
{
    int status = (int)(frame->status - frame->fight->rules->statuses);
    uint32_t holders = frame->a.candidates & tb_holders(frame->a.side, status);
    if (!holders)
        return false;
    *holds = tb_has(frame->a, status);
    frame->a = tb_one_of(frame->a, holders);
    return true;
}

static void perform(tb_scope *scope, const tb_frame *frame, tb_trigger trigger)
{
    tb_fight *fight = frame->fight;
    tb_firing firing = {frame->status, .outer = fight->firing};
    fight->firing = &firing;
    tb_perform(scope, frame->status->scripts[trigger]);
    fight->firing = firing.outer;
    if (firing.may_be_lost)
        tb_forget_lost_status(frame->a, (int)(frame->status - fight->rules->statuses));
}

void tb_fire_one(tb_frame frame, tb_trigger trigger, tb_ref condition, tb_random_key random_key)
{
    tb_fight *fight = frame.fight;
    if (!frame.status->scripts[trigger])
        return;
    tb_if(fight->builder, tb_and(fight->builder, tb_is_able(fight, frame.a), condition));
    frame.a = tb_seen_standing(frame.a);
    tb_wounds outer = tb_watch_wounds(fight, frame.a);
    tb_scope scope = tb_scope_of(&frame, random_key_for_status(random_key, frame.status, trigger));
    perform(&scope, &frame, trigger);
    tb_settle_wounds(fight, outer);
    tb_end(fight->builder);
}

void tb_fire(tb_fight *fight, tb_trigger trigger, tb_unit holder, tb_unit other, tb_random_key random_key)
{
    for (int i = 0; i < fight->rules->status_count; i++) {
        tb_frame frame = {fight, holder, other, .status = &fight->rules->statuses[i]};
        tb_ref holds = TB_FALSE;
        if (frame.status->scripts[trigger] && find_holder(&frame, &holds))
            tb_fire_one(frame, trigger, holds, random_key);
    }
}

static tb_ref run_on_damage(tb_frame *frame, tb_ref amount, tb_random_key random_key)
{
    tb_builder *builder = frame->fight->builder;
    tb_scope scope = tb_scope_of(frame, random_key_for_status(random_key, frame->status, TB_ON_DAMAGE));
    tb_bind(&scope, "amount", tb_number_term(amount));
    perform(&scope, frame, TB_ON_DAMAGE);
    tb_ref changed = tb_as_hp(&scope, tb_find_local(scope.locals, "amount")->term);
    return tb_select(builder, builder->mask, tb_max(builder, tb_rounded(builder, changed), TB_FALSE), amount);
}

tb_ref tb_pass_through_statuses(tb_fight *fight, tb_unit holder, tb_unit attacker, tb_ref amount,
                                tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    for (int i = 0; i < fight->rules->status_count; i++) {
        tb_frame frame = {fight, holder, attacker, .status = &fight->rules->statuses[i]};
        tb_ref holds = TB_FALSE;
        if (!frame.status->scripts[TB_ON_DAMAGE] || !find_holder(&frame, &holds))
            continue;
        tb_ref outer = tb_narrow(builder, tb_and(builder, tb_is_able(fight, holder), holds));
        amount = run_on_damage(&frame, amount, random_key);
        builder->mask = outer;
    }
    return amount;
}

tb_ref tb_must_skip(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    tb_ref skips = TB_FALSE;
    for (int i = 0; i < fight->rules->status_count; i++) {
        tb_frame frame = {fight, unit, .status = &fight->rules->statuses[i]};
        tb_ref holds = TB_FALSE;
        if (!frame.status->skip || !find_holder(&frame, &holds))
            continue;
        holds = tb_and_not(builder, holds, skips);
        tb_ref outer = tb_narrow(builder, holds);
        tb_scope scope = tb_scope_of(&frame, random_key_for_status(random_key, frame.status, TB_TRIGGERS));
        tb_ref stopped = tb_evaluate_truth(&scope, frame.status->skip, TB_TRUE);
        tb_tell_if(fight, stopped, (tb_event){TB_EVENT_SKIP, .cause = tb_cause_of(&frame)});
        builder->mask = outer;
        skips = tb_or(builder, skips, tb_and(builder, holds, stopped));
    }
    return skips;
}

uint32_t tb_round_watchers(const tb_fight *fight, const tb_side *side)
{
    uint32_t units = 0;
    for (int i = 0; i < fight->rules->status_count; i++)
        if (fight->rules->statuses[i].scripts[TB_ON_ROUND_END] || fight->rules->statuses[i].on_round_clock)
            units |= tb_holders(side, i);
    return units;
}

static tb_random_key round_random_key(tb_fight *fight, tb_unit unit)
{
    return tb_random_key_of_unit(fight, unit, "round", tb_load(fight->builder, fight->turn));
}

static void fire_round_end(void *fight, tb_unit unit)
{
    tb_fire(fight, TB_ON_ROUND_END, unit, (tb_unit){0}, round_random_key(fight, unit));
}

static void run_round_clock(void *fight, tb_unit unit)
{
    tb_run_down_statuses(fight, unit, true, round_random_key(fight, unit));
}

void tb_end_round(tb_fight *fight)
{
    for (int side = 0; side < 2; side++)
        tb_for_each_unit(fight->sides[side], tb_round_watchers(fight, fight->sides[side]), fire_round_end, fight);
    for (int side = 0; side < 2; side++)
        tb_for_each_unit(fight->sides[side], tb_round_watchers(fight, fight->sides[side]), run_round_clock, fight);
}
