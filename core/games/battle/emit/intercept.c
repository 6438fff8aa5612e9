// Turning a strike aside, by `on_targeted` and `intercept`. Those scripts only store whom the strike is to land on, and
// it is written afterwards, once for each side that they were seen to name.
#include "games/battle/emit/strike.h"

enum { CANCELLED = -1 };

typedef struct tb_aiming {
    tb_frame strike; // as it was aimed
    tb_random_key random_key;
    int is_open;            // a variable: no script has called cancel() or redirect()
    int side, index[2];     // variables: the target, with an index for each side
    uint32_t candidates[2]; // what those may be
} tb_aiming;

tb_ref tb_may_strike(tb_fight *fight, const tb_action *action, tb_unit user)
{
    tb_builder *builder = fight->builder;
    return action->is_relentless ? tb_and(builder, builder->mask, tb_is_going(fight)) : tb_is_able(fight, user);
}

static bool needs_standing_target(const tb_action *action)
{
    return !action->is_relentless && !action->target.down;
}

tb_ref tb_may_be_struck(const tb_action *action, tb_unit target)
{
    return needs_standing_target(action) ? tb_is_standing(target) : TB_TRUE;
}

static uint32_t holders_of_trigger(const tb_fight *fight, const tb_side *side, tb_trigger trigger)
{
    uint32_t units = 0;
    for (int i = 0; i < fight->rules->status_count; i++)
        if (fight->rules->statuses[i].scripts[trigger])
            units |= tb_holders(side, i);
    return units;
}

static void offer(tb_aiming *aiming, tb_trigger trigger, tb_unit holder, tb_random_key random_key)
{
    tb_fight *fight = aiming->strike.fight;
    tb_builder *builder = fight->builder;
    for (int i = 0; i < fight->rules->status_count; i++) {
        uint32_t holders = holder.candidates & tb_holders(holder.side, i);
        if (!fight->rules->statuses[i].scripts[trigger] || !holders)
            continue;
        tb_ref holds = tb_and(builder, tb_load(builder, aiming->is_open), tb_has(holder, i));
        tb_frame frame = {fight, tb_one_of(holder, holders), aiming->strike.a, .status = &fight->rules->statuses[i],
                          .aiming = aiming};
        if (trigger == TB_ON_TARGETED && aiming->strike.action->is_relentless)
            tb_fire_even_if_down(frame, trigger, holds, random_key);
        else
            tb_fire_one(frame, trigger, holds, random_key);
    }
}

static void offer_to_ally(void *context, tb_unit ally)
{
    tb_aiming *aiming = context;
    offer(aiming, TB_INTERCEPT, ally, tb_random_key_of(ally.side->builder, aiming->random_key, ally.index));
}

static tb_aiming take_aim(const tb_scope *scope)
{
    tb_builder *builder = scope->builder;
    tb_aiming aiming = {*(const tb_frame *)scope->context, .random_key = scope->random_key};
    tb_unit target = aiming.strike.b;
    aiming.is_open = tb_declare_one(builder, TB_TRUTH, TB_TRUE);
    aiming.side = tb_declare_one(builder, tb_wholes(CANCELLED, 1), tb_constant(builder, target.side->number));
    for (int side = 0; side < 2; side++)
        aiming.index[side] = tb_declare_one(builder, tb_wholes(0, TB_MOST_UNITS - 1),
                                            side == target.side->number ? target.index : TB_FALSE);
    aiming.candidates[target.side->number] = target.candidates;
    return aiming;
}

static void land_on_side(const tb_aiming *aiming, tb_side *side, tb_scope scope)
{
    tb_builder *builder = scope.builder;
    tb_frame frame = aiming->strike;
    uint32_t candidates = aiming->candidates[side->number];
    tb_ref is_here = tb_is(builder, tb_load(builder, aiming->side), side->number);
    tb_if(builder, tb_and(builder, tb_may_strike(frame.fight, frame.action, frame.a), is_here));
    frame.b =
        tb_one_of((tb_unit){side, tb_load(builder, aiming->index[side->number]), .candidates = candidates}, candidates);
    tb_narrow(builder, tb_may_be_struck(frame.action, frame.b));
    frame.b = needs_standing_target(frame.action) ? tb_seen_standing(frame.b) : frame.b;
    scope.context = &frame;
    tb_strike(scope, true);
    tb_end(builder);
}

void tb_aim_strike(tb_scope scope)
{
    const tb_frame *frame = scope.context;
    tb_fight *fight = frame->fight;
    tb_side *side = frame->b.side;
    uint32_t guards = holders_of_trigger(fight, side, TB_INTERCEPT);
    bool is_watched = guards || holders_of_trigger(fight, side, TB_ON_TARGETED) & frame->b.candidates;
    if (!is_watched || tb_leaves_out_statuses(fight)) {
        tb_strike(scope, true);
        return;
    }
    tb_aiming aiming = take_aim(&scope);
    const tb_at_hand *outer = fight->at_hand;
    fight->at_hand = &(tb_at_hand){frame->action, .locals = scope.locals};
    offer(&aiming, TB_ON_TARGETED, frame->b, scope.random_key);
    tb_for_each_unit(side, guards, offer_to_ally, &aiming);
    fight->at_hand = outer;
    for (int number = 0; number < 2; number++)
        if (aiming.candidates[number])
            land_on_side(&aiming, fight->sides[number], scope);
}

bool tb_write_aimed_unit(tb_scope *scope, tb_term *term)
{
    const tb_frame *frame = scope->context;
    if (!frame->aiming && !(scope->library->only_checking && frame->status && frame->b.side))
        return false;
    *term = tb_unit_term(scope, frame->aiming ? frame->aiming->strike.b : frame->b);
    return true;
}

// Narrows the mask to where this call is the first. NULL if there is no strike to turn aside.
static tb_aiming *close_search(const tb_call *made)
{
    tb_builder *builder = made->fight->builder;
    tb_aiming *aiming = made->frame->aiming;
    if (!aiming && !(made->scope->library->only_checking && made->frame->status))
        tb_complain(made->scope, "invalid_formula",
                    "only a status's on_targeted or intercept may call cancel() or redirect()");
    if (!aiming)
        return NULL;
    tb_narrow(builder, tb_load(builder, aiming->is_open));
    tb_store(builder, aiming->is_open, TB_FALSE);
    return tb_is_live(builder) ? aiming : NULL;
}

static tb_cause cause_of_turning(const tb_call *made, const tb_aiming *aiming)
{
    return (tb_cause){made->frame->a, aiming->strike.action, made->frame->status};
}

tb_term tb_call_cancel(const tb_call *made)
{
    tb_builder *builder = made->fight->builder;
    const tb_aiming *aiming = close_search(made);
    if (aiming) {
        tb_store(builder, aiming->side, tb_constant(builder, CANCELLED));
        tb_tell(made->fight, (tb_event){TB_EVENT_CANCEL, cause_of_turning(made, aiming), .target = aiming->strike.b});
    }
    return tb_no_term();
}

tb_term tb_call_redirect(const tb_call *made)
{
    tb_builder *builder = made->fight->builder;
    tb_aiming *aiming = close_search(made);
    tb_unit unit = made->units[0];
    if (!aiming)
        return tb_no_term();
    tb_store(builder, aiming->side, tb_constant(builder, unit.side->number));
    tb_store(builder, aiming->index[unit.side->number], unit.index);
    aiming->candidates[unit.side->number] |= unit.candidates;
    tb_tell_if(made->fight, tb_not(builder, tb_is_same_unit(unit, aiming->strike.b)),
               (tb_event){TB_EVENT_REDIRECT, cause_of_turning(made, aiming), .target = unit});
    return tb_no_term();
}
