// A unit's turn: picking its foe, and using the actions that it chooses. The foe is picked once and kept in a variable,
// so that every formula of the turn sees the same `b` until that unit falls.
#include "games/battle/emit/learned.h"

#include "base/memory.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/forms.h"
#include "games/battle/emit/gauges.h"

static tb_selection pick_by_own_target(const tb_turn *turn, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_selection foe = {0};
    tb_guise guise;
    for (tb_guises guises = tb_guises_of(turn->actor, true); tb_next_guise(&guises, &guise);) {
        tb_ref outer = tb_narrow(builder, guise.holds);
        tb_selection pick = tb_pick_unit(turn->fight, &guise.block->target, guise.unit, random_key);
        builder->mask = outer;
        tb_ref is_alike = guises.count == 1 ? TB_TRUE : guise.holds;
        foe.index = tb_select(builder, is_alike, pick.index, foe.index);
        foe.found = tb_select(builder, is_alike, pick.found, foe.found);
    }
    return foe;
}

tb_range tb_range_of_aims(const tb_rules *rules)
{
    return tb_wholes(TB_NOBODY, (rules->aims_at_everyone ? TB_MOST_TARGETS : TB_MOST_UNITS) - 1);
}

void tb_keep_foe(tb_turn *turn, tb_selection foe)
{
    tb_builder *builder = turn->fight->builder;
    bool is_sure = !tb_may_outlast_a_side(turn->fight);
    const tb_side *side = turn->actor.side;
    for (int i = 0; i < side->roster->block_count; i++)
        if (tb_wearers(side->roster, side->range_analysis, i) & turn->actor.candidates)
            is_sure &= tb_always_finds(&side->roster->blocks[i].target);
    int last = tb_foes_of(turn->fight, turn->actor)->roster->unit_count - 1;
    turn->foe = tb_declare_one(builder, tb_wholes(0, last), foe.index);
    turn->has_foe = tb_declare_one(builder, tb_wholes(is_sure, 1), is_sure ? TB_TRUE : foe.found);
    if (!tb_may_have_aim(turn))
        return;
    turn->aim = tb_declare_one(builder, tb_range_of_aims(turn->fight->rules), tb_constant(builder, TB_NOBODY));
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
    if (has_fallen == TB_FALSE || (tb_is_single(foe.candidates) && !foe.side->may_be_empty))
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
tb_ref tb_is_chosen(const tb_turn *turn, tb_ref chosen, int action)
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
    tb_tell_if(fight, tb_is_chosen(turn, chosen, TB_NO_ACTION), (tb_event){TB_EVENT_PASS, .cause.unit = turn->actor});
    bool foe_stands = tb_is_standing(tb_foe_of(turn)) == TB_TRUE;
    for (int action = 0; action < fight->rules->action_count; action++) {
        if (!(choosers[action] & turn->actor.candidates))
            continue;
        // What the actions written so far have done, they have done in other trials.
        turn->foe_seen_standing = foe_stands ? builder->program.node_count + 1 : 0;
        tb_if(builder, tb_is_chosen(turn, chosen, action));
        use_one(turn, action, choosers[action], random_key);
        tb_end(builder);
    }
    turn->foe_seen_standing = 0;
    tb_judge_sides(fight);
}

static tb_ref moves_left(const tb_turn *turn)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    if (!fight->next_move)
        return TB_FALSE;
    tb_ref next = tb_load(builder, *fight->next_move);
    tb_ref left = fight->plans ? TB_FALSE : tb_max(builder, tb_subtract(builder, turn->move_count, next), TB_FALSE);
    for (int i = 0; fight->plans && i < fight->plans[turn->actor.side->number].move_count; i++) {
        tb_ref move = tb_constant(builder, i);
        left = tb_add(builder, left, tb_and(builder, tb_at_most(builder, next, move), tb_has_planned(turn, move)));
    }
    return tb_select(builder, tb_is_able(fight, turn->actor), left, TB_FALSE);
}

// It comes after a learned player has seen what its action did, since its lookahead stops there too.
static void follow_use(const tb_turn *turn, tb_ref chosen, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (turn->fight->rules->scripts[TB_AFTER_ACTION].count && !turn->is_foreseen)
        tb_run_after_action(turn->fight, tb_not(builder, tb_is(builder, chosen, TB_NO_ACTION)), moves_left(turn),
                            tb_random_key_for(random_key, "used"));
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
        tb_ref used = tb_is_chosen(turn, chosen, action);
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
    follow_use(turn, chosen, random_key);
    tb_if(builder, tb_and(builder, tb_is_able(fight, turn->actor), was_free));
    random_key = tb_random_key_for(random_key, "again");
    tb_narrow(builder, tb_not(builder, tb_must_skip(fight, turn->actor, random_key)));
    tb_replace_fallen_foe(turn, random_key);
    if (tb_may_have_aim(turn) && (fight->rules->has_fixed_targets || fight->rules->has_forcing))
        tb_store(builder, turn->aim, tb_constant(builder, TB_NOBODY));
    tb_store(builder, action, tb_choose(turn, choosers, random_key));
    tb_store(builder, again, TB_TRUE);
    tb_end(builder);
    tb_count_on(builder, loop, tb_load(builder, again));
}

static void make_move(tb_turn turn, tb_ref move, uint32_t *choosers, tb_random_key random_key)
{
    tb_fight *fight = turn.fight;
    tb_ref chosen =
        fight->plans ? tb_take_up_plan(&turn, move, random_key) : tb_choose_afresh(&turn, choosers, random_key);
    turn.is_spent = turn.is_spent ? turn.is_spent : declare_spent(&turn, choosers);
    if (turn.is_foreseen) // it stops at the first pass of act_until_not_free, and has the same luck
        use_the_chosen(&turn, chosen, choosers,
                       turn.is_spent ? tb_random_key_of(fight->builder, random_key, TB_FALSE) : random_key);
    else if (turn.is_spent)
        act_until_not_free(&turn, chosen, choosers, random_key);
    else
        use_the_chosen(&turn, chosen, choosers, random_key);
    if (!fight->plans && !turn.is_spent)
        tb_observe_action(&turn, TB_FALSE);
    if (!turn.is_spent)
        follow_use(&turn, chosen, random_key);
}

tb_ref tb_count_moves(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    if (!fight->rules->moves)
        return TB_TRUE;
    tb_frame frame = {fight, .a = unit};
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "moves"));
    tb_ref stands = tb_is_standing(unit), outer = tb_narrow(builder, stands);
    tb_ref count = tb_max(builder, tb_rounded(builder, tb_evaluate_number(&scope, fight->rules->moves)), TB_FALSE);
    count = tb_check_within(&scope, count, 0, TB_MOST_MOVES, TB_PHRASE("the number of moves"));
    builder->mask = outer;
    return tb_select(builder, stands, tb_min(builder, count, tb_constant(builder, TB_MOST_MOVES)), TB_FALSE);
}

// Plans are followed by a counter of their own, which rechoose() sets back. The loop's count bounds even that.
static void make_several_moves(tb_turn turn, tb_ref count, uint32_t *choosers, tb_random_key random_key)
{
    tb_fight *fight = turn.fight;
    tb_builder *builder = fight->builder;
    tb_note_choosers(turn.actor, choosers);
    tb_forced_action(&turn, choosers);
    turn.is_spent = declare_spent(&turn, choosers);
    turn.move_count = count;
    int next = tb_declare_one(builder, tb_wholes(0, TB_MOST_MOVES + 1), TB_FALSE);
    const int *outer_next = fight->next_move;
    tb_ref outer_moves = fight->moves_to_come;
    tb_counted_loop loop = tb_count_from(builder, 0, fight->plans ? tb_constant(builder, TB_MOST_MOVES) : count);
    random_key = tb_random_key_of(builder, random_key, loop.pass);
    tb_ref move = tb_min(builder, tb_load(builder, next), tb_constant(builder, TB_MOST_MOVES));
    tb_store(builder, next, tb_add(builder, move, TB_TRUE));
    fight->next_move = &next;
    if (!fight->plans)
        fight->moves_to_come = tb_subtract(builder, count, tb_load(builder, next));
    tb_ref is_due = fight->plans ? tb_has_planned(&turn, move) : TB_TRUE;
    tb_ref is_later = tb_and(builder, is_due, tb_positive(builder, loop.pass)), outer = tb_narrow(builder, is_later);
    is_due = tb_and_not(builder, is_due, tb_and(builder, is_later, tb_must_skip(fight, turn.actor, random_key)));
    builder->mask = outer;
    tb_if(builder, is_due);
    turn.actor = tb_seen_standing(turn.actor);
    make_move(turn, move, choosers, random_key);
    tb_end(builder);
    fight->next_move = outer_next;
    fight->moves_to_come = outer_moves;
    tb_ref goes_on = tb_and(builder, is_due, tb_less(builder, tb_load(builder, next), count));
    tb_count_on(builder, loop, tb_and(builder, goes_on, tb_is_able(fight, turn.actor)));
}

static void make_moves(tb_turn turn, tb_random_key random_key)
{
    tb_fight *fight = turn.fight;
    tb_builder *builder = fight->builder;
    const tb_plans *plans = fight->plans ? &fight->plans[turn.actor.side->number] : NULL;
    uint32_t *choosers = plans ? plans->choosers : TB_ARRAY(builder->arena, uint32_t, fight->rules->action_count);
    tb_ref count = plans ? tb_constant(builder, plans->move_count) : tb_count_moves(fight, turn.actor, random_key);
    if (tb_range_at(builder, count).high > 1) {
        make_several_moves(turn, count, choosers, random_key);
        return;
    }
    tb_ref outer = tb_narrow(builder, plans && fight->rules->moves ? tb_has_planned(&turn, TB_FALSE) : count);
    make_move(turn, TB_FALSE, choosers, random_key);
    builder->mask = outer;
}

static void act(tb_fight *fight, tb_unit actor, tb_random_key random_key)
{
    make_moves((tb_turn){fight, .actor = actor}, random_key);
}

void tb_follow_plan(tb_fight *fight, tb_unit actor, tb_random_key random_key)
{
    make_moves((tb_turn){fight, .actor = actor, .is_foreseen = true}, random_key);
}

static void cool_down(tb_fight *fight, tb_unit actor)
{
    tb_builder *builder = fight->builder;
    for (const tb_row *row = actor.side->cooldowns; row < TB_END(actor.side->cooldowns, fight->rules->action_count);
         row++) {
        if (!(row->varying & actor.candidates))
            continue;
        tb_ref outer = tb_narrow(builder, tb_is_among(actor, row->varying));
        tb_unit user = tb_one_of(actor, row->varying);
        tb_row_set(row, user, tb_max(builder, tb_subtract(builder, tb_row_get(row, user), TB_TRUE), TB_FALSE));
        builder->mask = outer;
    }
}

static tb_ref time_now(const tb_fight *fight)
{
    if (fight->gauges)
        return tb_load(fight->builder, fight->gauges->now);
    return fight->timeline ? fight->timeline->now : TB_FALSE;
}

void tb_take_turn(tb_fight *fight, tb_unit actor, tb_ref clock)
{
    tb_builder *builder = fight->builder;
    tb_random_key random_key = tb_random_key_of_unit(fight, actor, "turn", clock);
    tb_if(builder, tb_is_able(fight, actor));
    fight->actor = actor = tb_seen_standing(actor);
    tb_tell(fight, (tb_event){TB_EVENT_TURN, .cause.unit = actor, .x = time_now(fight)});
    tb_fire(fight, TB_ON_TURN_START, actor, (tb_unit){0}, random_key);
    tb_judge_sides(fight);
    tb_ref outer = tb_narrow(builder, tb_is_able(fight, actor));
    tb_ref acts = tb_and_not(builder, builder->mask, tb_must_skip(fight, actor, random_key));
    builder->mask = outer;
    tb_if(builder, acts);
    act(fight, tb_seen_standing(actor), random_key);
    tb_end(builder);
    tb_fire(fight, TB_ON_TURN_END, actor, (tb_unit){0}, random_key);
    tb_run_down_statuses(fight, actor, false, random_key);
    cool_down(fight, actor);
    tb_judge_sides(fight);
    fight->has_counted_down = true;
    tb_run_after_action(fight, TB_TRUE, TB_FALSE, random_key);
    fight->has_counted_down = false;
    fight->actor = (tb_unit){0};
    tb_end(builder);
}
