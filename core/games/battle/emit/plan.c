// Plans: what units choose ahead of their turns, under `choose_first` or gauges. A side has room for as many moves as
// any of its units can have. Choosing and acting are each written once, as a loop over the moves where there may be
// several.
#include "games/battle/emit/learned.h"

#include "base/memory.h"
#include "games/battle/emit/calls.h"
#include "games/battle/emit/gauges.h"

enum { NO_MOVE = -2 };

// Having no move differs from having one with no action only where another move may follow, or a status may fill it.
static int empty_plan(const tb_rules *rules)
{
    return rules->moves || rules->has_forcing ? NO_MOVE : TB_NO_ACTION;
}

static int declare_for_each(tb_side *side, tb_range range)
{
    int variable = tb_declare(side->builder, side->roster->unit_count, range);
    TB_EACH_BIT (unit, side->everyone)
        tb_initialise(side->builder, variable, unit, tb_constant(side->builder, range.low));
    return variable;
}

// The uses of a turn may be written before the script that makes a unit choose again, so they must allow for anything
// that its policy names.
static void allow_for_rechoosing(tb_fight *fight, tb_side *side, uint32_t *choosers)
{
    tb_note_choosers((tb_unit){side, .candidates = side->range_analysis->rechoosers}, choosers);
    for (int i = 0; i < fight->rules->action_count; i++)
        fight->actions[i].may_choose[side->number] |= choosers[i];
}

void tb_declare_plans(tb_fight *fight, tb_side *side, int move_count)
{
    const tb_rules *rules = fight->rules;
    tb_plans *plans = &fight->plans[side->number];
    tb_range actions = tb_wholes(empty_plan(rules), rules->action_count - 1);
    plans->move_count = move_count = (int)fmax(move_count, side->range_analysis->moves_rechosen);
    for (tb_plan *plan = plans->moves; plan < TB_END(plans->moves, move_count); plan++) {
        plan->action = declare_for_each(side, actions);
        plan->foe = declare_for_each(side, tb_wholes(0, fight->sides[!side->number]->roster->unit_count - 1));
        plan->has_foe = declare_for_each(side, TB_TRUTH);
        plan->is_mistake = declare_for_each(side, TB_TRUTH);
        if (side->roster->learned || rules->has_fixed_targets)
            plan->aim = declare_for_each(side, tb_range_of_aims(rules));
    }
    plans->latest = move_count > 1 && side->roster->learned ? declare_for_each(side, actions) : plans->moves->action;
    plans->choosers = TB_ARRAY(fight->builder->arena, uint32_t, rules->action_count);
    allow_for_rechoosing(fight, side, plans->choosers);
}

static tb_ref load_for(tb_unit unit, int variable)
{
    return tb_load_at(unit.side->builder, variable, unit.index, unit.candidates);
}

static void store_for(tb_unit unit, int variable, tb_ref value)
{
    tb_store_at(unit.side->builder, variable, unit.index, unit.candidates, value);
}

// Where nobody is found, the aim is the first candidate, which comes to taking the first who qualifies later on.
static void fix_target(const tb_turn *turn, tb_ref chosen, const uint32_t *choosers, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    tb_ref is_open = tb_is(builder, tb_load(builder, turn->aim), TB_NOBODY);
    for (int i = 0; i < fight->rules->action_count; i++) {
        const tb_selector *selector = &fight->rules->actions[i].target;
        if (!selector->fixed || !(choosers[i] & turn->actor.candidates))
            continue;
        tb_if(builder, tb_and(builder, is_open, tb_is_chosen(turn, chosen, i)));
        tb_unit actor = tb_one_of(turn->actor, choosers[i]);
        tb_narrow(builder, tb_is_fixed(fight, selector, actor));
        tb_selection pick = tb_pick_unit(fight, selector, actor, tb_random_key_for(random_key, "target"));
        tb_store(builder, turn->aim, tb_select(builder, pick.found, pick.index, TB_FALSE));
        tb_end(builder);
    }
}

static void keep_plan(const tb_turn *turn, const tb_plan *plan, tb_ref chosen)
{
    tb_builder *builder = turn->fight->builder;
    store_for(turn->actor, plan->action, chosen);
    store_for(turn->actor, plan->foe, tb_load(builder, turn->foe));
    store_for(turn->actor, plan->has_foe, tb_load(builder, turn->has_foe));
    store_for(turn->actor, plan->is_mistake, turn->is_mistake);
    if (tb_may_have_aim(turn))
        store_for(turn->actor, plan->aim, tb_load(builder, turn->aim));
}

static tb_ref plan_move(tb_turn *turn, tb_ref move, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    const tb_plans *plans = &turn->fight->plans[turn->actor.side->number];
    tb_ref chosen = tb_choose_afresh(turn, plans->choosers, random_key);
    if (turn->fight->rules->has_fixed_targets)
        fix_target(turn, chosen, plans->choosers, random_key);
    for (int i = 0; i < plans->move_count; i++) {
        tb_ref outer = tb_narrow(builder, tb_is(builder, move, i));
        keep_plan(turn, &plans->moves[i], chosen);
        builder->mask = outer;
    }
    if (plans->latest != plans->moves->action)
        store_for(turn->actor, plans->latest, chosen);
    tb_observe_plan(turn);
    return chosen;
}

static tb_ref evaluate_if_chosen(const tb_turn *turn, tb_ref chosen, int action, const tb_formula *formula,
                                 tb_ref otherwise, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    if (!formula)
        return otherwise;
    tb_frame frame = tb_frame_of(turn, &turn->fight->rules->actions[action]);
    tb_scope scope = tb_scope_of(&frame, random_key);
    tb_ref outer = tb_narrow(builder, tb_is_chosen(turn, chosen, action));
    tb_ref value = tb_select(builder, builder->mask, tb_evaluate_number(&scope, formula), otherwise);
    builder->mask = outer;
    return value;
}

static tb_haste haste_of(const tb_turn *turn, tb_ref chosen, tb_random_key random_key)
{
    const tb_rules *rules = turn->fight->rules;
    tb_haste haste = {0};
    for (int i = 0; i < rules->action_count; i++) {
        if (!(turn->fight->plans[turn->actor.side->number].choosers[i] & turn->actor.candidates))
            continue;
        haste.priority = evaluate_if_chosen(turn, chosen, i, rules->actions[i].priority, haste.priority,
                                            tb_random_key_for(random_key, "priority"));
        haste.speed = evaluate_if_chosen(turn, chosen, i, rules->actions[i].speed, haste.speed,
                                         tb_random_key_for(random_key, "speed"));
    }
    haste.total_speed = haste.speed;
    return haste;
}

// Choosing changes nothing, so this can wait until all the moves have been chosen.
static tb_haste least_haste(tb_turn turn, int move_count, tb_random_key random_key)
{
    tb_builder *builder = turn.fight->builder;
    const tb_plan *plans = turn.fight->plans[turn.actor.side->number].moves;
    tb_haste least = {0};
    tb_ref has_any = TB_FALSE;
    for (int i = 0; i < move_count; i++) {
        tb_ref chosen = load_for(turn.actor, plans[i].action), counts = tb_at_most(builder, TB_FALSE, chosen);
        tb_keep_foe(
            &turn, (tb_selection){load_for(turn.actor, plans[i].foe), .found = load_for(turn.actor, plans[i].has_foe)});
        tb_haste own = haste_of(&turn, chosen, tb_random_key_of(builder, random_key, tb_constant(builder, i)));
        own.priority = tb_select(builder, has_any, tb_min(builder, own.priority, least.priority), own.priority);
        own.speed = tb_select(builder, has_any, tb_min(builder, own.speed, least.speed), own.speed);
        least.priority = tb_select(builder, counts, own.priority, least.priority);
        least.speed = tb_select(builder, counts, own.speed, least.speed);
        least.total_speed = tb_add(builder, least.total_speed, own.total_speed);
        has_any = tb_or(builder, has_any, counts);
    }
    return least;
}

static tb_haste plan_several(tb_turn turn, tb_ref moves, tb_random_key random_key)
{
    tb_fight *fight = turn.fight;
    tb_builder *builder = fight->builder;
    tb_turn each = turn;
    each.has_planned = true;
    tb_counted_loop loop = tb_count_from(builder, 0, moves);
    fight->moves_to_come = tb_subtract(builder, tb_subtract(builder, moves, loop.pass), TB_TRUE);
    plan_move(&each, loop.pass, tb_random_key_of(builder, random_key, loop.pass));
    fight->moves_to_come = TB_FALSE;
    tb_count_on(builder, loop, TB_TRUE);
    return least_haste(turn, (int)tb_range_at(builder, moves).high, random_key);
}

tb_haste tb_plan_turn(tb_fight *fight, tb_unit actor, tb_ref moves, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    tb_ref outer = tb_narrow(builder, tb_and(builder, tb_is_standing(actor), tb_positive(builder, moves)));
    tb_turn turn = {fight, .actor = tb_seen_standing(actor), .is_planning = true};
    tb_haste haste = tb_range_at(builder, moves).high > 1
                         ? plan_several(turn, moves, random_key)
                         : haste_of(&turn, plan_move(&turn, TB_FALSE, random_key), random_key);
    builder->mask = outer;
    return haste;
}

typedef struct planned {
    tb_ref action, foe, has_foe, is_mistake, aim;
} planned;

static planned load_plan(const tb_turn *turn, tb_ref move)
{
    tb_builder *builder = turn->fight->builder;
    tb_unit actor = turn->actor;
    const tb_plans *plans = &turn->fight->plans[actor.side->number];
    planned made = {0};
    for (int i = 0; i < plans->move_count; i++) {
        const tb_plan *plan = &plans->moves[i];
        tb_ref is_it = i ? tb_is(builder, move, i) : TB_TRUE;
        made.action = tb_select(builder, is_it, load_for(actor, plan->action), made.action);
        made.foe = tb_select(builder, is_it, load_for(actor, plan->foe), made.foe);
        made.has_foe = tb_select(builder, is_it, load_for(actor, plan->has_foe), made.has_foe);
        made.is_mistake = tb_select(builder, is_it, load_for(actor, plan->is_mistake), made.is_mistake);
        if (tb_may_have_aim(turn))
            made.aim = tb_select(builder, is_it, load_for(actor, plan->aim), made.aim);
    }
    return made;
}

tb_ref tb_has_planned(const tb_turn *turn, tb_ref move)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref count = tb_constant(builder, turn->fight->plans[turn->actor.side->number].move_count);
    return tb_and(builder, tb_less(builder, move, count),
                  tb_less(builder, tb_constant(builder, empty_plan(turn->fight->rules)), load_plan(turn, move).action));
}

static void overrule(const tb_turn *turn, planned *made)
{
    tb_builder *builder = turn->fight->builder;
    tb_ref forced = tb_forced_action(turn, turn->fight->plans[turn->actor.side->number].choosers);
    tb_ref obeys = tb_and_not(builder, tb_at_most(builder, TB_FALSE, forced), tb_is(builder, made->action, NO_MOVE));
    made->action = tb_select(builder, obeys, forced, made->action);
    made->is_mistake = tb_and_not(builder, made->is_mistake, obeys);
    made->aim = tb_select(builder, obeys, tb_constant(builder, TB_NOBODY), made->aim);
}

tb_ref tb_take_up_plan(tb_turn *turn, tb_ref move, tb_random_key random_key)
{
    tb_fight *fight = turn->fight;
    tb_builder *builder = fight->builder;
    planned made = load_plan(turn, move);
    if (fight->rules->has_forcing)
        overrule(turn, &made);
    if (empty_plan(fight->rules) == NO_MOVE)
        made.action = tb_max(builder, made.action, tb_constant(builder, TB_NO_ACTION));
    tb_keep_foe(turn, (tb_selection){made.foe, .found = made.has_foe});
    turn->is_mistake = made.is_mistake;
    if (tb_may_have_aim(turn))
        tb_store(builder, turn->aim, made.aim);
    tb_replace_fallen_foe(turn, random_key);
    turn->foe_seen_standing = builder->program.node_count;
    return tb_if_still_usable(turn, made.action, fight->plans[turn->actor.side->number].choosers, random_key);
}

// Only the unit whose turn it is can have begun its moves.
static void go_to_move(tb_fight *fight, tb_unit unit, int move)
{
    tb_builder *builder = fight->builder;
    if (!fight->next_move)
        return;
    tb_ref outer = tb_narrow(builder, tb_is_same_unit(unit, fight->actor));
    tb_store(builder, *fight->next_move, tb_constant(builder, move));
    builder->mask = outer;
}

void tb_interrupt(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    const tb_plans *plans = fight->plans ? &fight->plans[unit.side->number] : NULL;
    for (int i = 0; plans && i < plans->move_count; i++)
        store_for(unit, plans->moves[i].action, tb_constant(builder, empty_plan(fight->rules)));
    go_to_move(fight, unit, TB_MOST_MOVES);
}

tb_term tb_call_interrupt(const tb_call *made)
{
    tb_interrupt(made->fight, made->units[0]);
    tb_break_gauge(made->fight, made->units[0]);
    return tb_no_term();
}

static void learn_of_rechoosing(tb_unit unit, int moves)
{
    tb_range_analysis *learnt = unit.side->range_analysis;
    learnt->are_new |= unit.candidates & ~learnt->rechoosers || moves > learnt->moves_rechosen;
    learnt->rechoosers |= unit.candidates;
    learnt->moves_rechosen = moves > learnt->moves_rechosen ? moves : learnt->moves_rechosen;
}

static void choose_again(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_ref moves = tb_count_moves(fight, unit, random_key), moves_to_come = fight->moves_to_come;
    learn_of_rechoosing(unit, (int)tb_range_at(fight->builder, moves).high);
    if (tb_range_at(fight->builder, moves).high > fight->plans[unit.side->number].move_count)
        return; // the program is about to be written again, with room for them
    tb_interrupt(fight, unit);
    tb_note_plans(fight, unit, moves, tb_plan_turn(fight, unit, moves, random_key));
    go_to_move(fight, unit, 0);
    fight->moves_to_come = moves_to_come;
}

// A unit whose turn is over may choose again too, since nothing reads its plans before the next round's replace them.
tb_term tb_call_rechoose(const tb_call *made)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    tb_turn turn = {fight, .actor = made->units[0]};
    if (!fight->plans || !tb_is_live(builder))
        return tb_no_term();
    tb_ref next = fight->next_move ? tb_select(builder, tb_is_same_unit(turn.actor, fight->actor),
                                               tb_load(builder, *fight->next_move), TB_FALSE)
                                   : TB_FALSE;
    uint32_t best = tb_best_players(turn.actor.side->roster);
    tb_if(builder, tb_and(builder, tb_is_standing(turn.actor), tb_has_planned(&turn, next)));
    tb_check(made->scope, tb_is_among(turn.actor, best),
             TB_PHRASE("an `optimal` or `learned` unit cannot choose again in mid-round; call interrupt() for it"),
             TB_FALSE, NULL);
    tb_narrow(builder, tb_is_among(turn.actor, ~best));
    if (tb_is_live(builder))
        choose_again(fight, tb_one_of(turn.actor, ~best),
                     tb_random_key_for(tb_random_key_here(made->scope, false), "plan"));
    tb_end(builder);
    return tb_no_term();
}
