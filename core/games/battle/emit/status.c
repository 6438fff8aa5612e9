// Statuses: gaining and losing them, and what their scripts do while they are held. Each status is a few rows of its
// side (tb_status_rows), and a script is written only where range analysis shows that some unit may hold it.
#include "games/battle/emit/life.h"

#include "base/memory.h"

// In the place of a trigger's number. It is fixed, so that a seed keeps its figures when triggers are added.
static const tb_trigger luck_of_skipping = (tb_trigger)6;

uint32_t tb_holders(const tb_side *side, int status)
{
    return side->statuses[status].for_good | side->statuses[status].turns.varying;
}

tb_ref tb_has(tb_unit unit, int status)
{
    const tb_status_rows *rows = &unit.side->statuses[status];
    if (!(unit.candidates & ~rows->for_good & rows->turns.varying))
        return tb_is_among(unit, rows->for_good);
    return tb_truth(unit.side->builder, tb_row_get(&rows->turns, unit));
}

tb_ref tb_narrow_to_duration(tb_builder *builder, tb_ref turns)
{
    turns = tb_min(builder, tb_rounded(builder, turns), tb_constant(builder, TB_LONGEST_DURATION));
    tb_narrow(builder, tb_positive(builder, turns));
    return tb_assume(builder, turns, tb_wholes(1, TB_LONGEST_DURATION));
}

// Where that depends on the unit's form.
static tb_ref is_part_of_form(tb_unit unit, int status)
{
    const tb_status_rows *rows = &unit.side->statuses[status];
    if (!(rows->by_form & unit.candidates))
        return TB_FALSE;
    return tb_is(unit.side->builder, tb_row_get(&rows->turns, unit), TB_WHILE_IN_FORM);
}

static void take_hold(tb_fight *fight, tb_unit unit, int status, tb_dose dose, tb_ref times)
{
    tb_builder *builder = fight->builder;
    const tb_status_rows *rows = &unit.side->statuses[status];
    const tb_status *applied = &fight->rules->statuses[status];
    tb_ref had = tb_has(unit, status), held = tb_select(builder, had, tb_row_get(&rows->stacks, unit), TB_FALSE);
    tb_row_set(&rows->stacks, unit,
               tb_min(builder, tb_add(builder, held, times), tb_constant(builder, applied->max_stacks)));
    tb_row_set(&rows->power, unit, dose.power);
    tb_row_set(&rows->age, unit, TB_FALSE);
    tb_ref outer =
        tb_narrow(builder, tb_and_not(builder, tb_is_among(unit, ~rows->for_good), is_part_of_form(unit, status)));
    if (tb_is_live(builder))
        tb_row_set(&rows->turns, tb_one_of(unit, ~rows->for_good), dose.turns);
    tb_narrow(builder, applied->on_round_clock || applied->on_script_clock || fight->has_counted_down
                           ? TB_FALSE
                           : tb_is_same_unit(unit, fight->actor));
    if (tb_is_live(builder))
        tb_row_set(&rows->is_fresh, tb_one_of(unit, fight->actor.candidates), TB_TRUE);
    builder->mask = outer;
    if (applied->scripts[TB_ON_GAIN])
        tb_react((tb_frame){fight, unit, .status = applied}, TB_ON_GAIN, tb_not(builder, had));
}

static void send(tb_fight *fight, tb_unit unit, int status, tb_dose dose)
{
    tb_builder *builder = fight->builder;
    const tb_status_rows *rows = &unit.side->statuses[status];
    tb_ref most = tb_constant(builder, fight->rules->statuses[status].max_stacks);
    tb_row_set(&rows->coming_turns, unit, dose.turns);
    tb_row_set(&rows->coming_power, unit, dose.power);
    tb_row_set(&rows->coming_times, unit,
               tb_min(builder, tb_add(builder, tb_row_get(&rows->coming_times, unit), TB_TRUE), most));
}

void tb_apply(tb_fight *fight, tb_cause cause, tb_unit unit, int status, tb_dose dose)
{
    tb_builder *builder = fight->builder;
    tb_ref outer = tb_narrow(builder, tb_is_standing(unit));
    tb_tell(fight, (tb_event){TB_EVENT_APPLY, cause, unit, dose.turns, .name = fight->rules->status_names[status]});
    tb_link(&unit.side->statuses[status].source, unit, cause.unit);
    tb_ref at_once = fight->rules->order.kind == TB_SIMULTANEOUS && !fight->is_settling && !fight->is_landing
                         ? tb_is_same_unit(unit, cause.unit)
                         : TB_TRUE;
    tb_ref standing = tb_narrow(builder, at_once);
    take_hold(fight, unit, status, dose, TB_TRUE);
    builder->mask = tb_and_not(builder, standing, at_once);
    send(fight, unit, status, dose);
    builder->mask = outer;
}

static void forget_coming_status(tb_unit unit, int status)
{
    const tb_status_rows *rows = &unit.side->statuses[status];
    tb_row_set(&rows->coming_turns, unit, TB_FALSE);
    tb_row_set(&rows->coming_power, unit, TB_FALSE);
    tb_row_set(&rows->coming_times, unit, TB_FALSE);
}

void tb_forget_coming_changes(tb_fight *fight, tb_unit unit)
{
    tb_row_set(&unit.side->coming_hp, unit, TB_FALSE);
    for (int status = 0; status < fight->rules->status_count; status++)
        forget_coming_status(unit, status);
}

void tb_land_statuses(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    for (int status = 0; status < fight->rules->status_count; status++) {
        const tb_status_rows *rows = &unit.side->statuses[status];
        if (!(rows->coming_times.varying & unit.candidates))
            continue;
        tb_ref times = tb_row_get(&rows->coming_times, unit);
        tb_if(builder, tb_positive(builder, times));
        tb_unit holder = tb_one_of(unit, rows->coming_times.varying);
        tb_dose dose = {tb_row_get(&rows->coming_turns, holder), tb_row_get(&rows->coming_power, holder)};
        take_hold(fight, holder, status, dose, times);
        forget_coming_status(holder, status);
        tb_end(builder);
    }
}

// What is left of a status would tell apart states that have the same future.
static void forget(tb_unit unit, int status)
{
    const tb_status_rows *rows = &unit.side->statuses[status];
    tb_row_set(&rows->power, unit, TB_FALSE);
    tb_row_set(&rows->stacks, unit, TB_FALSE);
    tb_row_set(&rows->age, unit, TB_FALSE);
    tb_row_set(&rows->is_fresh, unit, TB_FALSE);
    if (!tb_is_link_kept(&rows->source))
        return;
    tb_builder *builder = unit.side->builder;
    tb_ref outer = tb_narrow(builder, tb_is(builder, tb_row_get(&rows->coming_times, unit), 0));
    tb_unlink(&rows->source, unit);
    builder->mask = outer;
}

static uint32_t passing_holders(tb_unit unit, int status)
{
    return unit.candidates & unit.side->statuses[status].turns.varying & ~unit.side->statuses[status].for_good;
}

tb_ref tb_holds_for_now(tb_unit unit, int status)
{
    tb_builder *builder = unit.side->builder;
    tb_ref holds = tb_and(builder, tb_has(unit, status), tb_is_among(unit, passing_holders(unit, status)));
    return tb_and_not(builder, holds, is_part_of_form(unit, status));
}

void tb_forget_lost_status(tb_unit unit, int status)
{
    tb_builder *builder = unit.side->builder;
    uint32_t holders = passing_holders(unit, status);
    if (!holders)
        return;
    tb_ref outer = tb_narrow(builder, tb_not(builder, tb_has(unit, status)));
    forget(tb_one_of(unit, holders), status);
    builder->mask = outer;
}

// A script that cures its own status can still read it, so what is left is kept until the outermost such script ends.
static bool is_still_read(const tb_fight *fight, int status)
{
    tb_firing *outermost = NULL;
    for (tb_firing *firing = fight->firing; firing; firing = firing->outer)
        outermost = firing->status == &fight->rules->statuses[status] ? firing : outermost;
    if (outermost)
        outermost->may_be_lost = true;
    return outermost != NULL;
}

// `is_kept`: what is left of it can still be read.
static void remove_status(tb_unit unit, int status, bool is_kept)
{
    tb_builder *builder = unit.side->builder;
    uint32_t holders = passing_holders(unit, status);
    if (!holders)
        return;
    tb_ref outer = tb_narrow(builder, tb_and_not(builder, tb_is_among(unit, holders), is_part_of_form(unit, status)));
    unit = tb_one_of(unit, holders);
    tb_row_set(&unit.side->statuses[status].turns, unit, TB_FALSE);
    if (is_kept)
        tb_row_set(&unit.side->statuses[status].is_fresh, unit, TB_FALSE);
    else
        forget(unit, status);
    builder->mask = outer;
}

void tb_drop_status(tb_fight *fight, tb_unit unit, int status)
{
    if (passing_holders(unit, status))
        remove_status(unit, status, is_still_read(fight, status));
}

void tb_end_status(tb_unit unit, int status)
{
    remove_status(unit, status, true);
}

void tb_release_status(tb_fight *fight, tb_unit unit, int status)
{
    if (!is_still_read(fight, status))
        tb_forget_lost_status(unit, status);
}

void tb_hold_by_form(tb_fight *fight, tb_unit unit, int status, bool holds)
{
    tb_builder *builder = fight->builder;
    const tb_status_rows *rows = &unit.side->statuses[status];
    if (!(rows->by_form & unit.candidates))
        return;
    tb_ref outer = tb_narrow(builder, holds ? tb_is_among(unit, rows->by_form) : is_part_of_form(unit, status));
    unit = tb_one_of(unit, rows->by_form);
    if (holds) // it may have only just lost it
        tb_forget_lost_status(unit, status);
    tb_row_set(&rows->turns, unit, holds ? tb_constant(builder, TB_WHILE_IN_FORM) : TB_FALSE);
    if (holds)
        tb_row_set(&rows->stacks, unit, tb_max(builder, tb_row_get(&rows->stacks, unit), TB_TRUE));
    else
        tb_release_status(fight, unit, status);
    if (!holds && fight->rules->statuses[status].is_undying)
        tb_mark_wounded(fight, unit);
    builder->mask = outer;
}

void tb_cure(tb_fight *fight, tb_cause cause, tb_unit unit, int status)
{
    const tb_status *cured = &fight->rules->statuses[status];
    tb_ref held = tb_holds_for_now(unit, status);
    tb_tell_if(fight, held, (tb_event){TB_EVENT_CURE, cause, unit, .name = cured->name});
    if (cured->is_undying && held != TB_FALSE)
        tb_mark_wounded(fight, unit);
    if (!cured->scripts[TB_ON_LOSE]) {
        tb_drop_status(fight, unit, status);
        return;
    }
    tb_end_status(unit, status);
    tb_react((tb_frame){fight, unit, .status = cured}, TB_ON_LOSE, held);
    tb_release_status(fight, unit, status);
}

static void grow_older(tb_unit unit, int status)
{
    tb_builder *builder = unit.side->builder;
    const tb_row *age = &unit.side->statuses[status].age;
    uint32_t holders = unit.candidates & tb_holders(unit.side, status);
    if (!holders)
        return;
    tb_ref outer = tb_narrow(builder, tb_has(unit, status));
    unit = tb_one_of(unit, holders);
    tb_row_set(age, unit, tb_assume(builder, tb_add(builder, tb_row_get(age, unit), TB_TRUE), age->range));
    builder->mask = outer;
}

// Gives whether that was its last.
static tb_ref lose_a_turn(tb_unit unit, int status)
{
    tb_builder *builder = unit.side->builder;
    const tb_status_rows *rows = &unit.side->statuses[status];
    uint32_t holders = passing_holders(unit, status);
    if (!holders)
        return TB_FALSE;
    tb_ref outer = tb_narrow(builder, tb_is_among(unit, holders));
    unit = tb_one_of(unit, holders);
    tb_ref turns = tb_row_get(&rows->turns, unit);
    tb_narrow(builder, tb_and_not(builder, tb_positive(builder, turns), tb_row_get(&rows->is_fresh, unit)));
    tb_row_set(&rows->turns, unit, tb_assume(builder, tb_subtract(builder, turns, TB_TRUE), tb_wholes(0, INT32_MAX)));
    tb_ref ends = tb_and(builder, builder->mask, tb_is(builder, turns, 1));
    builder->mask = outer;
    return ends;
}

static void expire(tb_fight *fight, tb_unit unit, int status, tb_ref ends, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    tb_if(builder, ends);
    tb_frame frame = {fight, tb_one_of(unit, passing_holders(unit, status)), .status = &fight->rules->statuses[status]};
    tb_tell_if(fight, tb_is_able(fight, frame.a),
               (tb_event){TB_EVENT_EXPIRE, .target = frame.a, .name = frame.status->name});
    tb_fire_one(frame, TB_ON_EXPIRE, TB_TRUE, random_key);
    if (frame.status->scripts[TB_ON_LOSE]) {
        tb_wounds wounds = tb_watch_wounds(fight, frame.a);
        tb_react(frame, TB_ON_LOSE, TB_TRUE);
        tb_settle_wounds(fight, wounds);
    }
    tb_forget_lost_status(frame.a, status);
    tb_end(builder);
}

void tb_run_down_statuses(tb_fight *fight, tb_unit unit, bool round_clock, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    int count = fight->rules->status_count;
    tb_ref *ends = TB_ARRAY(builder->arena, tb_ref, count), outer = tb_narrow(builder, tb_is_able(fight, unit));
    for (int status = 0; status < count; status++) {
        if (!round_clock)
            grow_older(unit, status);
        if (fight->rules->statuses[status].on_round_clock == round_clock &&
            !fight->rules->statuses[status].on_script_clock)
            ends[status] = lose_a_turn(unit, status);
    }
    tb_wounds wounds = tb_watch_wounds(fight, unit);
    for (int status = 0; status < count; status++)
        if (ends[status] != TB_FALSE && fight->rules->statuses[status].is_undying)
            tb_mark_wounded(fight, unit);
    for (int status = 0; status < count; status++)
        if (ends[status] != TB_FALSE)
            expire(fight, unit, status, ends[status], random_key);
    tb_settle_wounds(fight, wounds);
    builder->mask = outer;
    for (int status = 0; status < count && !round_clock; status++)
        tb_row_set(&unit.side->statuses[status].is_fresh, unit, TB_FALSE);
}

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

void tb_run_status_script(tb_scope *scope, const tb_formula *script, bool is_reaction)
{
    const tb_frame *frame = scope->context;
    tb_fight *fight = frame->fight;
    tb_firing firing = {frame->status, script, is_reaction, fight->is_settling, .outer = fight->firing};
    fight->firing = &firing;
    tb_perform(scope, script);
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
    bool is_settled = trigger == TB_ON_TURN_START || trigger == TB_ON_ROUND_END; // no wound is waiting
    if (is_settled && !fight->rules->has_undying)
        frame.a.seen_unhurt = frame.a.seen_standing;
    tb_wounds outer = tb_watch_wounds(fight, frame.a);
    tb_scope scope = tb_scope_of(&frame, random_key_for_status(random_key, frame.status, trigger));
    tb_run_status_script(&scope, frame.status->scripts[trigger], false);
    tb_settle_wounds(fight, outer);
    tb_end(fight->builder);
}

void tb_fire_even_if_down(tb_frame frame, tb_trigger trigger, tb_ref condition, tb_random_key random_key)
{
    tb_fight *fight = frame.fight;
    tb_if(fight->builder, tb_and(fight->builder, tb_is_going(fight), condition));
    tb_wounds outer = tb_watch_wounds(fight, frame.a);
    tb_scope scope = tb_scope_of(&frame, random_key_for_status(random_key, frame.status, trigger));
    tb_run_status_script(&scope, frame.status->scripts[trigger], false);
    tb_settle_wounds(fight, outer);
    tb_end(fight->builder);
}

void tb_fire(tb_fight *fight, tb_trigger trigger, tb_unit holder, tb_unit other, tb_random_key random_key)
{
    if (tb_leaves_out_statuses(fight))
        return;
    for (int i = 0; i < fight->rules->status_count; i++) {
        if (!fight->rules->statuses[i].scripts[trigger] || !tb_holders(holder.side, i))
            continue;
        tb_frame frame = {fight, holder, other, .status = &fight->rules->statuses[i]};
        tb_ref holds = TB_FALSE;
        if (find_holder(&frame, &holds))
            tb_fire_one(frame, trigger, holds, random_key);
    }
}

static tb_ref run_on_damage(tb_frame *frame, tb_ref amount, tb_random_key random_key)
{
    tb_builder *builder = frame->fight->builder;
    tb_scope scope = tb_scope_of(frame, random_key_for_status(random_key, frame->status, TB_ON_DAMAGE));
    tb_bind(&scope, "amount", tb_number_term(amount));
    tb_run_status_script(&scope, frame->status->scripts[TB_ON_DAMAGE], false);
    tb_ref changed = tb_as_hp(&scope, tb_find_local(scope.locals, "amount")->term);
    return tb_select(builder, builder->mask, tb_max(builder, tb_rounded(builder, changed), TB_FALSE), amount);
}

tb_ref tb_pass_through_statuses(tb_fight *fight, tb_unit holder, tb_unit attacker, tb_ref amount,
                                tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    if (tb_leaves_out_statuses(fight))
        return amount;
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
        tb_scope scope = tb_scope_of(&frame, random_key_for_status(random_key, frame.status, luck_of_skipping));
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
