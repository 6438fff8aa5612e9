// The order of gauges. A unit fills its gauge, ends a round of its own, chooses, winds up, and joins a queue from which
// one unit a tick takes its turn. A paused unit fills an idle gauge instead, so that its statuses still run out.
//
// A tick may hold several events, but each kind is written once for each side, so a pass of the loop takes at most one
// of each. Most choices are carried out in the next tick that has an event, so a pass may move time on between the two.
#include "games/battle/emit/gauges.h"

#include "base/memory.h"
#include "games/battle/emit/encounter.h"

enum { MOST_PASSES_A_ROUND = 100000 };

// A unit of either side, or none.
typedef struct pick {
    tb_ref found, is_enemy, index;
} pick;

static pick prefer(tb_builder *builder, tb_ref condition, pick yes, pick no)
{
    return (pick){tb_or(builder, condition, no.found), tb_select(builder, condition, yes.is_enemy, no.is_enemy),
                  tb_select(builder, condition, yes.index, no.index)};
}

static pick first_marked(tb_fight *fight, tb_mark mark)
{
    tb_builder *builder = fight->builder;
    pick first = {0};
    for (int side = 1; side >= 0; side--) {
        for (int i = fight->sides[side]->roster->unit_count - 1; i >= 0; i--) {
            tb_unit unit = tb_unit_at(fight->sides[side], i);
            first = prefer(builder, tb_is(builder, tb_read_dial(fight, unit, TB_DIAL_MARK), mark),
                           (pick){TB_TRUE, side, unit.index}, first);
        }
    }
    return first;
}

static pick first_lapsed(tb_fight *fight)
{
    return fight->rules->order.paused ? first_marked(fight, TB_LAPSE_IS_DUE) : (pick){0};
}

static pick head_of_queue(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    pick head = {0};
    tb_ref lowest = tb_constant(builder, TB_NEVER);
    for (int side = 0; side < 2; side++) {
        TB_EACH_BIT (i, fight->sides[side]->everyone) {
            tb_unit unit = tb_unit_at(fight->sides[side], i);
            tb_ref ticket = tb_read_dial(fight, unit, TB_DIAL_TICKET);
            head = prefer(builder, tb_less(builder, ticket, lowest), (pick){TB_TRUE, side, unit.index}, head);
            lowest = tb_min(builder, lowest, ticket);
        }
    }
    return head;
}

// Opens a region for where the unit is on this side, and gives it there.
static tb_unit if_on_side(tb_fight *fight, pick picked, int number)
{
    tb_builder *builder = fight->builder;
    tb_side *side = fight->sides[number];
    tb_if(builder, tb_and(builder, tb_and(builder, picked.found, tb_is_going(fight)),
                          number ? picked.is_enemy : tb_not(builder, picked.is_enemy)));
    return tb_one_of((tb_unit){side, picked.index, .candidates = side->everyone}, side->everyone);
}

tb_ref tb_clock_of_turn(tb_fight *fight, tb_unit unit)
{
    return fight->gauges ? tb_read_dial(fight, unit, TB_DIAL_CLOCK) : tb_load(fight->builder, fight->turn);
}

// Mixing counts without overflowing.
static tb_ref renew_luck(tb_fight *fight, tb_unit unit)
{
    tb_ref clock = tb_compute(fight->builder, TB_OP_MIX, tb_clock_of_turn(fight, unit), TB_FALSE);
    tb_set_dial(fight, unit, TB_DIAL_CLOCK, clock);
    return clock;
}

static void count_own_round(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    int most = fight->gauges->most_rounds;
    tb_ref rounds = tb_add(builder, tb_read_dial(fight, unit, TB_DIAL_ROUNDS), TB_TRUE);
    rounds = tb_min(builder, rounds, tb_constant(builder, INT32_MAX - 1));
    tb_set_dial(fight, unit, TB_DIAL_ROUNDS, rounds);
    if (fight->rules->order.sets_pace[unit.side->number])
        tb_store(builder, most, tb_max(builder, tb_load(builder, most), rounds));
}

// Plans outlast a pass of the loop, so the room for them is laid out before the most moves is known, and learnt.
static tb_ref count_moves(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    tb_range_analysis *learnt = unit.side->range_analysis;
    tb_ref moves = tb_count_moves(fight, unit, random_key);
    int most = (int)tb_range_at(builder, moves).high, room = fight->plans[unit.side->number].move_count;
    if (tb_is_live(builder) && most > room && most > learnt->moves_rechosen) {
        learnt->moves_rechosen = most;
        learnt->are_new = true;
    }
    return tb_min(builder, moves, tb_constant(builder, room));
}

static void choose(tb_fight *fight, tb_unit unit, tb_ref clock)
{
    tb_builder *builder = fight->builder;
    tb_narrow(builder, tb_is_able(fight, unit));
    tb_interrupt(fight, unit);
    tb_random_key random_key = tb_random_key_of_unit(fight, unit, "plan", clock);
    tb_ref is_paused = tb_is_paused(fight, unit);
    tb_ref moves = tb_select(builder, is_paused, TB_FALSE, count_moves(fight, unit, random_key));
    tb_note_plans(fight, unit, moves, tb_plan_turn(fight, unit, moves, random_key));
    tb_start_phase(fight, unit, TB_TRUE);
}

static void end_own_round(tb_fight *fight, pick due)
{
    tb_builder *builder = fight->builder;
    for (int side = 0; side < 2; side++) {
        tb_unit unit = if_on_side(fight, due, side);
        tb_ref clock = renew_luck(fight, unit);
        tb_random_key random_key = tb_random_key_of_unit(fight, unit, "round", clock);
        tb_set_dial(fight, unit, TB_DIAL_MARK, tb_constant(builder, TB_UNMARKED));
        count_own_round(fight, unit);
        tb_fire(fight, TB_ON_ROUND_END, unit, (tb_unit){0}, random_key);
        tb_run_down_statuses(fight, unit, true, random_key);
        tb_judge_sides(fight);
        tb_ref outer = builder->mask;
        choose(fight, unit, clock);
        builder->mask = outer;
        tb_run_after_action(fight, TB_TRUE, TB_FALSE, random_key);
        tb_end(builder);
    }
}

// A unit holds the head of the queue for a tick a move.
static void leave_queue(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_narrow(builder, tb_and(builder, tb_is_going(fight), tb_is_queued(fight, unit)));
    tb_interrupt(fight, unit);
    if (fight->plans[unit.side->number].move_count > 1) {
        tb_ref ticks = tb_compute(builder, TB_OP_ABS, tb_read_dial(fight, unit, TB_DIAL_MOVES), TB_FALSE);
        tb_ref left = tb_min(builder, tb_subtract(builder, TB_TRUE, ticks), TB_FALSE);
        tb_set_dial(fight, unit, TB_DIAL_MOVES, left);
        tb_narrow(builder, tb_is(builder, left, 0));
    }
    tb_start_phase(fight, unit, TB_FALSE);
}

static void take_turn(tb_fight *fight, tb_unit unit, tb_ref has_lapsed)
{
    tb_builder *builder = fight->builder;
    bool may_linger = fight->plans[unit.side->number].move_count > 1;
    tb_ref lingers = may_linger ? tb_less(builder, tb_read_dial(fight, unit, TB_DIAL_MOVES), TB_FALSE) : TB_FALSE;
    tb_ref outer = tb_narrow(builder, has_lapsed);
    tb_set_dial(fight, unit, TB_DIAL_MARK, tb_constant(builder, TB_HAS_LAPSED));
    renew_luck(fight, unit);
    builder->mask = outer;
    tb_narrow(builder, tb_or(builder, has_lapsed, tb_not(builder, lingers)));
    tb_ref begins = tb_narrow(builder, tb_or(builder, has_lapsed, tb_is_paused(fight, unit)));
    tb_interrupt(fight, unit);
    tb_break_gauge(fight, unit);
    builder->mask = begins;
    tb_take_turn(fight, unit, tb_clock_of_turn(fight, unit));
    builder->mask = outer;
    leave_queue(fight, unit);
}

static void end_round(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_if(builder, tb_is_round_due(fight));
    tb_run_scripts(fight, TB_AFTER_TURNS);
    tb_run_scripts(fight, TB_AT_ROUND_END);
    tb_ref turn = tb_load(builder, fight->turn), limit = tb_constant(builder, fight->rules->max_turns);
    tb_ref goes_on = tb_and(builder, tb_is_going(fight), tb_less(builder, turn, limit));
    tb_store(builder, fight->going, goes_on);
    tb_store(builder, fight->gauges->passes, TB_FALSE);
    tb_narrow(builder, goes_on);
    tb_store(builder, fight->turn, tb_min(builder, tb_add(builder, turn, TB_TRUE), limit));
    tb_tell_of_round(fight);
    tb_end(builder);
}

static void tick_if(tb_fight *fight, tb_ref condition)
{
    tb_builder *builder = fight->builder;
    tb_if(builder, tb_and(builder, tb_is_going(fight), condition));
    tb_tick(fight);
    tb_store(builder, fight->gauges->is_in_tick, TB_TRUE);
    tb_end(builder);
}

static void end_tick_if_nobody_acts(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_ref is_busy = tb_or(builder, first_marked(fight, TB_ROUND_IS_DUE).found, first_lapsed(fight).found);
    tb_if(builder, tb_and_not(builder, tb_is_going(fight), tb_or(builder, is_busy, head_of_queue(fight).found)));
    end_round(fight);
    tick_if(fight, TB_TRUE);
    tb_end(builder);
}

static void act(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    pick lapsed = first_lapsed(fight), actor = prefer(builder, lapsed.found, lapsed, head_of_queue(fight));
    actor.found = tb_and_not(builder, actor.found, first_marked(fight, TB_ROUND_IS_DUE).found);
    for (int side = 0; side < 2; side++) {
        tb_unit unit = if_on_side(fight, actor, side);
        tb_store(builder, fight->gauges->is_in_tick, lapsed.found);
        take_turn(fight, unit, lapsed.found);
        tb_end(builder);
    }
}

static void count_pass(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_ref passes = tb_load(builder, fight->gauges->passes);
    tb_failure failure = {fight->rules->order.formula->path,
                          .before = TB_PHRASE("more than 100000 events fall in one round; see that the gauges of the "
                                              "side that sets the `pace` can fill")};
    tb_fail_if(builder, tb_is(builder, passes, MOST_PASSES_A_ROUND), failure, TB_FALSE);
    tb_store(builder, fight->gauges->passes, tb_add(builder, passes, TB_TRUE));
}

void tb_write_gauges(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    fight->gauges->is_in_tick = tb_declare_one(builder, TB_TRUTH, TB_FALSE);
    fight->gauges->passes = tb_declare_one(builder, tb_wholes(0, MOST_PASSES_A_ROUND + 1), TB_FALSE);
    fight->plans = TB_ARRAY(builder->arena, tb_plans, 2);
    for (int side = 0; side < 2; side++)
        tb_declare_plans(fight, fight->sides[side], 1);
    tb_loop(builder, fight->going);
    count_pass(fight);
    tick_if(fight, tb_not(builder, tb_load(builder, fight->gauges->is_in_tick)));
    end_own_round(fight, first_marked(fight, TB_ROUND_IS_DUE));
    end_tick_if_nobody_acts(fight);
    act(fight);
    tb_again(builder);
    fight->plans = NULL;
}
