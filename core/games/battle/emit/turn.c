// A unit's turn: picking its foe, and using the actions that it chooses. The foe is picked once and kept in a variable,
// so that every formula of the turn sees the same `b` until that unit falls.
#include "games/battle/emit/learned.h"

#include "base/memory.h"

static tb_selection pick_by_own_target(const tb_turn *turn, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_unit actor = turn->actor;
    tb_selection foe = {0};
    for (uint32_t left = actor.candidates; left;) {
        const tb_stat_block *block = tb_block_of(actor.side->roster, __builtin_ctz(left));
        tb_ref is_alike = tb_is_among(actor, block->same_target), outer = tb_narrow(builder, is_alike);
        tb_selection pick = tb_pick_unit(turn->fight, &block->target, tb_one_of(actor, block->same_target), random_key);
        builder->mask = outer;
        is_alike = left == actor.candidates ? TB_TRUE : is_alike;
        foe.index = tb_select(builder, is_alike, pick.index, foe.index);
        foe.found = tb_select(builder, is_alike, pick.found, foe.found);
        left &= ~block->same_target;
    }
    return foe;
}

void tb_keep_foe(tb_turn *turn, tb_selection foe)
{
    tb_builder *builder = turn->fight->builder;
    bool is_sure = true;
    TB_EACH_BIT (i, turn->actor.candidates)
        is_sure &= tb_always_finds(&tb_block_of(turn->actor.side->roster, i)->target);
    int last = tb_foes_of(turn->fight, turn->actor)->roster->unit_count - 1;
    turn->foe = tb_declare_one(builder, tb_wholes(0, last), foe.index);
    turn->has_foe = tb_declare_one(builder, tb_wholes(is_sure, 1), is_sure ? TB_TRUE : foe.found);
    if (!tb_may_be_learned(turn->actor))
        return;
    turn->aim = tb_declare_one(builder, tb_wholes(TB_NOBODY, TB_MOST_UNITS - 1), tb_constant(builder, TB_NOBODY));
    turn->explored = tb_declare_one(builder, TB_TRUTH, TB_FALSE);
}

void tb_pick_foe(tb_turn *turn, tb_random_key random_key)
{
    tb_keep_foe(turn, pick_by_own_target(turn, tb_random_key_for(random_key, "foe")));
    turn->foe_seen_standing = turn->fight->builder->program.node_count;
}

tb_unit tb_foe_of(const tb_turn *turn)
{
    tb_side *foes = tb_foes_of(turn->fight, turn->actor);
    return (tb_unit){foes, tb_load(foes->builder, turn->foe), foes->everyone, .seen_standing = turn->foe_seen_standing};
}

void tb_replace_fallen_foe(tb_turn *turn, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_unit foe = tb_foe_of(turn);
    tb_ref has_fallen = tb_and_not(builder, tb_load(builder, turn->has_foe), tb_is_standing(foe));
    if (has_fallen == TB_FALSE || tb_is_single(foe.candidates))
        return;
    tb_if(builder, has_fallen);
    tb_selection next = pick_by_own_target(turn, tb_random_key_for(random_key, "next foe")); // not a message
    tb_store(builder, turn->has_foe, next.found);
    tb_narrow(builder, next.found);
    tb_store(builder, turn->foe, next.index);
    tb_end(builder);
}

tb_frame tb_frame_of(const tb_turn *turn, const tb_action *action)
{
    return (tb_frame){turn->fight, turn->actor, tb_foe_of(turn), .action = action};
}

// After a free action the unit chooses again, by rules that are written later than the uses.
static tb_ref is_chosen(const tb_turn *turn, tb_ref chosen, int action)
{
    if (action != TB_NO_ACTION && !turn->is_spent &&
        !(turn->fight->actions[action].may_choose[turn->actor.side->number] & turn->actor.candidates))
        return TB_FALSE;
    return tb_is(turn->fight->builder, chosen, action);
}

static void use_one(tb_turn *turn, int action, uint32_t choosers, tb_random_key random_key)
{
    tb_turn narrowed = *turn;
    narrowed.actor = tb_seen_standing(tb_one_of(turn->actor, choosers));
    tb_use(&narrowed, &turn->fight->rules->actions[action], random_key);
}

static void use_the_chosen(tb_turn *turn, tb_ref chosen, const uint32_t *choosers, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    tb_tell_if(fight, is_chosen(turn, chosen, TB_NO_ACTION), (tb_event){TB_EVENT_PASS, .cause.unit = turn->actor});
    bool foe_stands = tb_is_standing(tb_foe_of(turn)) == TB_TRUE;
    for (int action = 0; action < fight->rules->action_count; action++) {
        if (!(choosers[action] & turn->actor.candidates))
            continue;
        // What the actions written so far have done, they have done in other trials.
        turn->foe_seen_standing = foe_stands ? builder->program.node_count + 1 : 0;
        tb_if(builder, is_chosen(turn, chosen, action));
        use_one(turn, action, choosers[action], random_key);
        tb_end(builder);
    }
    turn->foe_seen_standing = 0;
}

// NULL if none of the actions is free.
static int *declare_spent(const tb_turn *turn, const uint32_t *choosers)
{
    const tb_rules *rules = turn->fight->rules;
    int *is_spent = TB_ARRAY(turn->fight->builder->arena, int, rules->action_count);
    bool any = false;
    for (int action = 0; action < rules->action_count; action++) {
        bool is_free = rules->actions[action].is_free && choosers[action] & turn->actor.candidates;
        is_spent[action] = is_free ? tb_declare_one(turn->fight->builder, TB_TRUTH, TB_FALSE) : -1;
        any |= is_free;
    }
    return any ? is_spent : NULL;
}

// Gives whether the action was a free one.
static tb_ref spend(const tb_turn *turn, tb_ref chosen)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref was_free = TB_FALSE;
    for (int action = 0; action < turn->fight->rules->action_count; action++) {
        if (turn->is_spent[action] < 0)
            continue;
        tb_ref used = is_chosen(turn, chosen, action);
        tb_store(builder, turn->is_spent[action], tb_or(builder, tb_load(builder, turn->is_spent[action]), used));
        was_free = tb_or(builder, was_free, used);
    }
    return was_free;
}

// Each free action is spent by its use, so the loop ends.
static void act_until_not_free(tb_turn *turn, tb_ref first, uint32_t *choosers, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    int action = tb_declare_one(builder, tb_wholes(TB_NO_ACTION, fight->rules->action_count - 1), first);
    int again = tb_declare_one(builder, TB_TRUTH, TB_FALSE);
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, fight->rules->action_count + 1));
    random_key = tb_random_key_of(builder, random_key, loop.pass);
    tb_ref chosen = tb_load(builder, action);
    use_the_chosen(turn, chosen, choosers, random_key);
    tb_store(builder, again, TB_FALSE);
    tb_ref was_free = spend(turn, chosen), goes_on = tb_and(builder, tb_is_able(fight, turn->actor), was_free);
    tb_observe_action(turn, goes_on);
    tb_if(builder, goes_on);
    random_key = tb_random_key_for(random_key, "again");
    tb_narrow(builder, tb_not(builder, tb_must_skip(fight, turn->actor, random_key)));
    tb_replace_fallen_foe(turn, random_key);
    tb_store(builder, action, tb_choose(turn, choosers, random_key));
    tb_store(builder, again, TB_TRUE);
    tb_end(builder);
    tb_count_on(builder, loop, tb_load(builder, again));
}

static tb_ref choose_afresh(tb_turn *turn, uint32_t *choosers, tb_random_key random_key)
{
    tb_pick_foe(turn, random_key);
    tb_draw_mistake(turn, random_key);
    return tb_choose(turn, choosers, random_key);
}

static tb_ref take_up_plan(tb_turn *turn, const tb_plans *plans, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_unit actor = turn->actor;
    tb_ref planned = tb_load_at(builder, plans->action, actor.index, actor.candidates), action = planned;
    tb_ref foe = tb_load_at(builder, plans->foe, actor.index, actor.candidates);
    tb_keep_foe(turn, (tb_selection){foe, .found = tb_load_at(builder, plans->has_foe, actor.index, actor.candidates)});
    turn->is_mistake = tb_load_at(builder, plans->is_mistake, actor.index, actor.candidates);
    if (tb_may_be_learned(actor))
        tb_store(builder, turn->aim, tb_load_at(builder, plans->aim, actor.index, actor.candidates));
    tb_replace_fallen_foe(turn, random_key);
    turn->foe_seen_standing = builder->program.node_count;
    for (int i = 0; i < turn->fight->rules->action_count; i++) {
        if (!(plans->choosers[i] & actor.candidates))
            continue;
        tb_turn narrowed = *turn;
        narrowed.actor = tb_one_of(actor, plans->choosers[i]);
        tb_ref outer = tb_narrow(builder, is_chosen(turn, planned, i));
        tb_ref usable =
            tb_is_usable(&narrowed, &turn->fight->rules->actions[i], tb_random_key_for(random_key, "still"));
        builder->mask = outer;
        action = tb_select(builder, tb_and_not(builder, is_chosen(turn, planned, i), usable),
                           tb_constant(builder, TB_NO_ACTION), action);
    }
    return action;
}

static void act(tb_fight *fight, tb_unit actor, tb_random_key random_key)
{
    tb_turn turn = {fight, .actor = actor};
    const tb_plans *plans = fight->plans ? &fight->plans[actor.side->number] : NULL;
    uint32_t *choosers =
        plans ? plans->choosers : TB_ARRAY(fight->builder->arena, uint32_t, fight->rules->action_count);
    tb_ref chosen = plans ? take_up_plan(&turn, plans, random_key) : choose_afresh(&turn, choosers, random_key);
    turn.is_spent = declare_spent(&turn, choosers);
    if (turn.is_spent) {
        act_until_not_free(&turn, chosen, choosers, random_key);
        return;
    }
    use_the_chosen(&turn, chosen, choosers, random_key);
    if (!plans)
        tb_observe_action(&turn, TB_FALSE);
}

void tb_follow_plan(tb_fight *fight, tb_unit actor, tb_random_key random_key)
{
    tb_turn turn = {fight, .actor = actor};
    const tb_plans *plans = &fight->plans[actor.side->number];
    tb_ref chosen = take_up_plan(&turn, plans, random_key);
    if (declare_spent(&turn, plans->choosers)) // as the first pass of act_until_not_free
        random_key = tb_random_key_of(fight->builder, random_key, TB_FALSE);
    use_the_chosen(&turn, chosen, plans->choosers, random_key);
}

static void cool_down(tb_fight *fight, tb_unit actor)
{
    tb_builder *builder = fight->builder;
    for (const tb_row *row = actor.side->cooldowns; row < actor.side->cooldowns + fight->rules->action_count; row++) {
        if (!(row->varying & actor.candidates))
            continue;
        tb_ref outer = tb_narrow(builder, tb_is_among(actor, row->varying));
        tb_unit user = tb_one_of(actor, row->varying);
        tb_row_set(row, user, tb_max(builder, tb_subtract(builder, tb_row_get(row, user), TB_TRUE), TB_FALSE));
        builder->mask = outer;
    }
}

void tb_take_turn(tb_fight *fight, tb_unit actor, tb_ref clock)
{
    tb_builder *builder = fight->builder;
    tb_random_key random_key = tb_random_key_of_unit(fight, actor, "turn", clock);
    tb_if(builder, tb_is_able(fight, actor));
    fight->actor = actor = tb_seen_standing(actor);
    tb_tell(fight,
            (tb_event){TB_EVENT_TURN, .cause.unit = actor, .x = fight->timeline ? fight->timeline->now : TB_FALSE});
    tb_fire(fight, TB_ON_TURN_START, actor, (tb_unit){0}, random_key);
    tb_ref outer = tb_narrow(builder, tb_is_able(fight, actor));
    tb_ref acts = tb_and_not(builder, builder->mask, tb_must_skip(fight, actor, random_key));
    builder->mask = outer;
    tb_if(builder, acts);
    act(fight, tb_seen_standing(actor), random_key);
    tb_end(builder);
    tb_fire(fight, TB_ON_TURN_END, actor, (tb_unit){0}, random_key);
    tb_run_down_statuses(fight, actor, false, random_key);
    cool_down(fight, actor);
    fight->actor = (tb_unit){0};
    tb_end(builder);
}

static tb_ref priority_of(const tb_turn *turn, tb_ref chosen, const uint32_t *choosers, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref priority = TB_FALSE;
    for (int i = 0; i < turn->fight->rules->action_count; i++) {
        tb_frame frame = tb_frame_of(turn, &turn->fight->rules->actions[i]);
        if (!frame.action->priority || !(choosers[i] & turn->actor.candidates))
            continue;
        tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "priority"));
        tb_ref outer = tb_narrow(builder, is_chosen(turn, chosen, i));
        priority = tb_select(builder, builder->mask, tb_evaluate_number(&scope, frame.action->priority), priority);
        builder->mask = outer;
    }
    return priority;
}

tb_ref tb_plan_turn(tb_fight *fight, tb_unit actor)
{
    tb_builder *builder = fight->builder;
    const tb_plans *plans = &fight->plans[actor.side->number];
    tb_random_key random_key = tb_random_key_of_unit(fight, actor, "plan", tb_load(builder, fight->turn));
    tb_ref outer = tb_narrow(builder, tb_is_standing(actor));
    tb_turn turn = {fight, .actor = tb_seen_standing(actor), .is_planning = true};
    tb_ref chosen = choose_afresh(&turn, plans->choosers, random_key);
    tb_store_at(builder, plans->action, actor.index, actor.candidates, chosen);
    tb_store_at(builder, plans->foe, actor.index, actor.candidates, tb_load(builder, turn.foe));
    tb_store_at(builder, plans->has_foe, actor.index, actor.candidates, tb_load(builder, turn.has_foe));
    tb_store_at(builder, plans->is_mistake, actor.index, actor.candidates, turn.is_mistake);
    if (tb_may_be_learned(actor))
        tb_store_at(builder, plans->aim, actor.index, actor.candidates, tb_load(builder, turn.aim));
    tb_observe_plan(&turn);
    tb_ref priority = priority_of(&turn, chosen, plans->choosers, random_key);
    builder->mask = outer;
    return priority;
}
