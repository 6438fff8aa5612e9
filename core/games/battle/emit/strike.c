// One strike on one target.
#include "games/battle/emit/strike.h"

#include "backend/solver/fold.h"
#include "base/memory.h"
#include "games/battle/read/fields.h"

// Folding keeps only the result, so it cannot be done if a variable bound on the way is wanted later.
static bool may_fold(const tb_scope *scope, const tb_local *before, const tb_formula *next)
{
    const tb_frame *frame = scope->context;
    const tb_action *action = frame->action;
    if (frame->fight->is_draft)
        return false;
    for (const tb_local *local = scope->locals; local && local != before; local = local->next) {
        const tb_local *old = tb_find_local(before, local->name);
        bool is_new = !old || old->term.value != local->term.value || old->term.is_text != local->term.is_text;
        if (is_new && (tb_mentions(next, local->name) || tb_is_asked_of_action(frame->fight, local->name) ||
                       tb_action_says(action, TB_PHASE_HEAL + 1, TB_PHASE_FOLLOW_UP, tb_mentions, local->name)))
            return false;
    }
    return true;
}

static tb_ref evaluate_amount(tb_scope *scope, const tb_formula *formula)
{
    tb_ref amount = tb_as_hp(scope, tb_evaluate_term(scope, formula));
    return tb_max(scope->builder, tb_rounded(scope->builder, amount), TB_FALSE);
}

static void run_on_hit(tb_scope *scope, tb_at_hand *at_hand, tb_random_key random_key)
{
    ((tb_frame *)scope->context)->is_built_in = false;
    scope->random_key = tb_random_key_for(random_key, "on_hit");
    tb_perform(scope, at_hand->action->on_hit);
    at_hand->locals = scope->locals;
}

// Hit and damage as one number, -1 for a miss, so that both come from a single draw.
static tb_roll roll_blow(tb_scope *scope, tb_at_hand *at_hand, tb_random_key random_key)
{
    const tb_action *action = at_hand->action;
    tb_builder *builder = scope->builder;
    tb_frame *frame = scope->context;
    const tb_local *before = scope->locals;
    tb_ref start = builder->program.node_count;
    frame->is_built_in = action->built_in_hit;
    scope->random_key = tb_random_key_for(random_key, "hit");
    tb_ref hit = tb_evaluate_truth(scope, action->hit, TB_TRUE), outer = tb_narrow(builder, hit);
    *at_hand = (tb_at_hand){action, scope->locals, .on_a_miss = scope->locals, hit};
    if (action->on_hit)
        run_on_hit(scope, at_hand, random_key);
    frame->is_built_in = action->built_in_damage;
    scope->random_key = tb_random_key_for(random_key, "damage");
    tb_ref damage = action->damage ? evaluate_amount(scope, action->damage) : TB_FALSE;
    frame->is_built_in = false;
    builder->mask = outer;
    tb_roll blow = {tb_select(builder, hit, damage, tb_constant(builder, -1)),
                    scope->proc_flags ? scope->proc_flags->random_key : TB_FALSE};
    at_hand->locals = scope->locals;
    bool folds = action->damage && !action->on_hit && may_fold(scope, before, action->heal);
    return folds ? tb_fold(builder, start, blow, random_key) : blow;
}

// A miss is dealt as 0, which changes nothing and spares a mask.
static tb_ref deal_damage(tb_frame *frame, tb_ref blow, tb_ref hit, tb_random_key random_key)
{
    tb_fight *fight = frame->fight;
    tb_builder *builder = fight->builder;
    tb_ref amount = tb_max(builder, blow, TB_FALSE), outer = tb_narrow(builder, hit);
    amount = tb_pass_through_statuses(fight, frame->b, frame->a, amount, random_key);
    builder->mask = outer;
    tb_narrow(builder, tb_is_going(fight));
    tb_ref dealt = tb_hurt(fight, tb_cause_of(frame), frame->b, amount);
    tb_tell_if(fight, hit,
               (tb_event){TB_EVENT_DAMAGE, tb_cause_of(frame), frame->b, dealt, tb_hp(frame->b),
                          .is_deferred = tb_is_hp_deferred(fight)});
    return dealt;
}

static void give_healing(tb_scope *scope, const tb_action *action, tb_random_key random_key)
{
    const tb_frame *frame = scope->context;
    const tb_local *before = scope->locals;
    tb_ref start = scope->builder->program.node_count;
    scope->random_key = tb_random_key_for(random_key, "heal");
    tb_roll healing = {evaluate_amount(scope, action->heal), TB_FALSE};
    if (may_fold(scope, before, NULL))
        healing = tb_fold(scope->builder, start, healing, scope->random_key);
    tb_heal(frame->fight, tb_cause_of(frame), frame->b, healing.value);
}

// What these formulas bind stays with them, since the later ones are not always evaluated.
static void try_to_apply(tb_scope scope, const tb_application *application, tb_random_key random_key)
{
    tb_builder *builder = scope.builder;
    const tb_frame *frame = scope.context;
    tb_dose dose = {tb_constant(builder, TB_UNTIL_CURED), TB_FALSE};
    tb_ref outer = builder->mask;
    scope.random_key = tb_random_key_for(random_key, "chance");
    if (application->chance)
        tb_narrow(builder, tb_chance(builder, random_key, tb_evaluate_chance(&scope, application->chance)));
    scope.random_key = tb_random_key_for(random_key, "turns");
    if (application->turns)
        dose.turns = tb_narrow_to_duration(builder, tb_evaluate_number(&scope, application->turns));
    scope.random_key = tb_random_key_for(random_key, "power");
    if (application->power)
        dose.power = tb_evaluate_number(&scope, application->power);
    tb_apply(frame->fight, tb_cause_of(frame), frame->b, application->status, dose);
    builder->mask = outer;
}

// The rest of the strike is dropped if the trigger has ended the fight.
static void after_trigger(const tb_frame *frame, int status, tb_trigger trigger)
{
    if (frame->fight->rules->statuses[status].scripts[trigger])
        tb_narrow(frame->fight->builder, tb_is_going(frame->fight));
}

static void follow_up(tb_scope *scope, const tb_action *action, tb_random_key random_key)
{
    const tb_frame *frame = scope->context;
    if (action->heal)
        give_healing(scope, action, random_key);
    tb_random_key applying = random_key;
    for (int i = 0; i < action->application_count; i++) {
        applying = tb_random_key_for(applying, "apply");
        try_to_apply(*scope, &action->applications[i], applying);
        after_trigger(frame, action->applications[i].status, TB_ON_GAIN);
    }
    for (int i = 0; i < action->cure_count; i++) {
        tb_cure(frame->fight, tb_cause_of(frame), frame->b, action->cures[i]);
        after_trigger(frame, action->cures[i], TB_ON_LOSE);
    }
    scope->random_key = tb_random_key_for(random_key, "effect");
    tb_perform(scope, action->effect);
}

void tb_strike(tb_scope scope, bool provokes)
{
    tb_builder *builder = scope.builder;
    tb_frame *frame = scope.context;
    tb_fight *fight = frame->fight;
    if (tb_is_idle_draft(fight))
        return;
    const tb_action *action = frame->action;
    tb_random_key random_key = scope.random_key;
    const tb_at_hand *under_way = fight->at_hand;
    tb_at_hand at_hand = {action, .locals = scope.locals};
    fight->at_hand = &at_hand;
    tb_wounds wounds = tb_watch_wounds(fight, frame->b);
    tb_proc_flags *proc_flags = scope.proc_flags = fight->is_lean ? NULL : TB_NEW(builder->arena, tb_proc_flags);
    tb_roll blow = roll_blow(&scope, &at_hand, random_key);
    scope.proc_flags = NULL;
    fight->blows[frame->a.side->number] = tb_is_live(builder) ? blow.value : fight->blows[frame->a.side->number];
    tb_ref hit = tb_at_most(builder, TB_FALSE, blow.value), outer = builder->mask;
    at_hand.hit = hit;
    tb_tell(fight,
            (tb_event){TB_EVENT_STRIKE, tb_cause_of(frame), frame->b, hit, blow.proc_flags, .proc_flags = proc_flags});
    tb_bind(&scope, "dealt",
            tb_number_term(action->damage ? deal_damage(frame, blow.value, hit, random_key) : TB_FALSE));
    at_hand.locals = scope.locals;
    tb_narrow(builder, hit);
    follow_up(&scope, action, random_key);
    builder->mask = outer;
    tb_settle_wounds(fight, wounds);
    if (provokes && frame->b.side != frame->a.side)
        tb_fire(fight, TB_ON_ATTACKED, frame->b, frame->a, random_key);
    fight->at_hand = under_way;
}

static tb_ref count_hits(tb_scope scope, const tb_action *action)
{
    scope.random_key = tb_random_key_for(scope.random_key, "hits");
    tb_ref count = tb_rounded(scope.builder, tb_evaluate_number(&scope, action->hits));
    return tb_check_within(&scope, tb_max(scope.builder, count, TB_FALSE), 0, TB_MOST_REPEATS,
                           TB_PHRASE("the number of strikes"));
}

void tb_strike_target(tb_scope scope)
{
    tb_builder *builder = scope.builder;
    const tb_frame *frame = scope.context;
    const tb_action *action = frame->action;
    if (!action->hits) {
        tb_aim_strike(scope);
        return;
    }
    tb_ref count = count_hits(scope, action);
    tb_ref passes = tb_subtract(builder, tb_find_local(scope.locals, "nth")->term.value, TB_TRUE);
    tb_ref first = tb_add(builder, tb_multiply(builder, passes, count), TB_TRUE);
    tb_counted_loop loop = tb_count_from(builder, 0, count);
    tb_bind(&scope, "nth", tb_number_term(tb_add(builder, first, loop.pass)));
    scope.random_key = tb_random_key_of(builder, scope.random_key, loop.pass);
    tb_aim_strike(scope);
    tb_count_on(builder, loop,
                tb_and(builder, tb_may_strike(frame->fight, action, frame->a), tb_may_be_struck(action, frame->b)));
}
