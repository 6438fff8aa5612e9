// The timeline order. Each pass of its loop ends a round or takes one turn.
#include "games/battle/emit/learned.h"

#include "games/battle/emit/encounter.h"

enum { MOST_TURNS_A_ROUND = 100000 };

static const double same_time = 1e-9, longest_delay = 1e100;
static const double never = 1e300; // when a unit that is out of play is due
static const tb_range times = {-never, never, false};

static tb_ref due_of(const tb_fight *fight, tb_unit unit)
{
    return tb_load_at(fight->builder, fight->timeline->due[unit.side->number], unit.index, unit.candidates);
}

static void set_due(const tb_fight *fight, tb_unit unit, tb_ref time)
{
    tb_store_at(fight->builder, fight->timeline->due[unit.side->number], unit.index, unit.candidates, time);
}

static void set_began(const tb_fight *fight, tb_unit unit, tb_ref time)
{
    tb_store_at(fight->builder, fight->timeline->began[unit.side->number], unit.index, unit.candidates, time);
}

static tb_ref evaluate_delay(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    tb_frame frame = {fight, .a = unit};
    tb_scope scope = tb_scope_of(&frame, tb_random_key_for(random_key, "delay"));
    tb_ref start = builder->program.node_count, delay = tb_evaluate_number(&scope, fight->rules->order.formula);
    fight->range_analysis->draws_delays |= tb_has_drawn_since(builder, start);
    if (fight->timeline->hides_delays)
        set_began(fight, unit, fight->timeline->now);
    tb_check(&scope, tb_at_most(builder, delay, tb_constant(builder, same_time)), TB_PHRASE("a delay came to "), delay,
             TB_PHRASE("; it must be more than 0, or time would stand still"));
    return tb_assume(builder, tb_min(builder, delay, tb_constant(builder, longest_delay)),
                     (tb_range){0, longest_delay, false});
}

// A unit that comes back in its own turn has its delay added as that ends.
void tb_join_timeline(tb_fight *fight, tb_unit unit, tb_random_key random_key)
{
    tb_builder *builder = fight->builder;
    if (!fight->timeline)
        return;
    tb_ref now = fight->timeline->now, due = tb_add(builder, now, evaluate_delay(fight, unit, random_key));
    set_due(fight, unit, tb_select(builder, tb_is_same_unit(unit, fight->actor), now, due));
}

void tb_leave_timeline(tb_fight *fight, tb_unit unit)
{
    if (fight->timeline)
        set_due(fight, unit, tb_constant(fight->builder, never));
}

// The unit whose turn it is has no next turn yet, so it keeps the time in hand for when its delay is added.
void tb_advance(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref time)
{
    tb_builder *builder = fight->builder;
    if (!fight->timeline)
        return;
    tb_ref outer = tb_narrow(builder, tb_is_standing(unit)), longest = tb_constant(builder, longest_delay);
    time = tb_max(builder, tb_min(builder, time, longest), tb_subtract(builder, TB_FALSE, longest));
    tb_ref moved = tb_subtract(builder, due_of(fight, unit), time);
    set_due(
        fight, unit,
        tb_select(builder, tb_is_same_unit(unit, fight->actor), moved, tb_max(builder, moved, fight->timeline->now)));
    if (fight->timeline->hides_delays) {
        tb_ref began = tb_load_at(builder, fight->timeline->began[unit.side->number], unit.index, unit.candidates);
        set_began(fight, unit, tb_subtract(builder, began, time));
    }
    tb_tell(fight, (tb_event){TB_EVENT_ADVANCE, cause, unit, .x = time});
    builder->mask = outer;
}

static void line_up(tb_fight *fight, tb_side *side)
{
    tb_builder *builder = fight->builder;
    tb_timeline *timeline = fight->timeline;
    if (timeline->hides_delays) {
        timeline->began[side->number] = tb_declare(builder, side->roster->unit_count, times);
        TB_EACH_BIT (i, side->everyone)
            tb_initialise(builder, timeline->began[side->number], i, TB_FALSE);
    }
    timeline->due[side->number] = tb_declare(builder, side->roster->unit_count, times);
    timeline->clock[side->number] = tb_declare(builder, side->roster->unit_count, tb_wholes(INT32_MIN, INT32_MAX));
    TB_EACH_BIT (i, side->everyone) {
        tb_unit unit = tb_unit_at(side, i);
        tb_initialise(builder, timeline->due[side->number], i, tb_constant(builder, never));
        tb_initialise(builder, timeline->clock[side->number], i, TB_FALSE);
        tb_ref outer = tb_narrow(builder, tb_is_standing(unit));
        tb_join_timeline(fight, unit, tb_random_key_of_unit(fight, unit, "start", TB_FALSE));
        builder->mask = outer;
    }
}

// The last time that counts as the same. Delays are summed, so the error grows with the time.
static tb_ref just_after(tb_builder *builder, tb_ref time)
{
    return tb_add(builder, tb_multiply(builder, time, tb_constant(builder, 1 + 1e-12)),
                  tb_constant(builder, same_time));
}

static tb_ref earliest_due(tb_fight *fight)
{
    tb_ref earliest = tb_constant(fight->builder, never);
    for (int side = 0; side < 2; side++)
        TB_EACH_BIT (i, fight->sides[side]->everyone)
            earliest = tb_min(fight->builder, earliest, due_of(fight, tb_unit_at(fight->sides[side], i)));
    return earliest;
}

// The side's first unit that is due by then, or its count of units if there is none.
static tb_ref first_due(tb_fight *fight, tb_side *side, tb_ref latest)
{
    tb_builder *builder = fight->builder;
    tb_ref index = tb_constant(builder, side->roster->unit_count);
    for (int i = side->roster->unit_count - 1; i >= 0; i--)
        index = tb_select(builder, tb_at_most(builder, due_of(fight, tb_unit_at(side, i)), latest),
                          tb_constant(builder, i), index);
    return index;
}

// A unit's luck goes by its own turns, whatever others do between them. Mixing counts without overflowing.
static void take_turn(tb_fight *fight, tb_side *side, tb_ref index, tb_ref is_ours)
{
    tb_builder *builder = fight->builder;
    int clocks = fight->timeline->clock[side->number];
    tb_if(builder, is_ours);
    tb_unit actor = tb_one_of((tb_unit){side, index, .candidates = side->everyone}, side->everyone);
    tb_ref clock = tb_compute(builder, TB_OP_MIX, tb_load_at(builder, clocks, actor.index, actor.candidates), TB_FALSE);
    tb_store_at(builder, clocks, actor.index, actor.candidates, clock);
    tb_take_turn(fight, tb_seen_standing(actor), clock);
    tb_narrow(builder, tb_is_able(fight, actor));
    tb_ref delay = evaluate_delay(fight, actor, tb_random_key_of_unit(fight, actor, "next", clock));
    set_due(fight, actor, tb_max(builder, tb_add(builder, due_of(fight, actor), delay), fight->timeline->now));
    tb_end(builder);
}

static void count_turn(tb_fight *fight, int turns_in_round)
{
    tb_builder *builder = fight->builder;
    tb_ref turns = tb_load(builder, turns_in_round);
    tb_failure failure = {.path = fight->rules->order.formula->path,
                          .before = TB_PHRASE("more than 100000 turns fall in one round; lengthen the delays, shorten "
                                              "turn_length, or advance() by less than a delay")};
    tb_fail_if(builder, tb_is(builder, turns, MOST_TURNS_A_ROUND), failure, TB_FALSE);
    tb_store(builder, turns_in_round, tb_add(builder, turns, TB_TRUE));
}

static void take_next_turn(tb_fight *fight, tb_ref earliest)
{
    tb_builder *builder = fight->builder;
    tb_ref latest = just_after(builder, earliest);
    tb_ref player = first_due(fight, fight->sides[0], latest), enemy = first_due(fight, fight->sides[1], latest);
    tb_ref is_player = tb_less(builder, player, tb_constant(builder, fight->sides[0]->roster->unit_count));
    fight->timeline->now = earliest;
    take_turn(fight, fight->sides[0], player, is_player);
    take_turn(fight, fight->sides[1], enemy, tb_not(builder, is_player));
}

static tb_ref end_of_round(tb_fight *fight, tb_ref turn)
{
    return tb_multiply(fight->builder, turn, tb_constant(fight->builder, fight->rules->order.turn_length));
}

static tb_ref is_past_round(tb_fight *fight, tb_ref time)
{
    tb_builder *builder = fight->builder;
    tb_ref end = end_of_round(fight, tb_load(builder, fight->turn));
    return tb_less(builder, just_after(builder, end), time);
}

static void end_round(tb_fight *fight, tb_ref is_over, int turns_in_round)
{
    tb_builder *builder = fight->builder;
    tb_if(builder, is_over);
    tb_ref turn = tb_load(builder, fight->turn);
    fight->timeline->now = end_of_round(fight, turn);
    tb_next_round(fight);
    tb_ref goes_on =
        tb_and(builder, tb_is_going(fight), tb_less(builder, turn, tb_constant(builder, fight->rules->max_turns)));
    tb_store(builder, fight->going, goes_on);
    tb_store(builder, turns_in_round, TB_FALSE);
    tb_narrow(builder, goes_on);
    tb_tell_of_round(fight);
    tb_end(builder);
}

// Where nothing happens at a round's end, the turn that was found is still the next, and the same pass can take it.
void tb_write_timeline(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_timeline timeline = {.hides_delays = fight->rules->rosters->learned && fight->range_analysis->draws_delays};
    fight->timeline = &timeline;
    line_up(fight, fight->sides[0]);
    line_up(fight, fight->sides[1]);
    int turns_in_round = tb_declare_one(builder, tb_wholes(0, MOST_TURNS_A_ROUND + 1), TB_FALSE);
    tb_tell_of_round(fight);
    tb_loop(builder, fight->going);
    tb_ref earliest = earliest_due(fight), is_over = is_past_round(fight, earliest);
    end_round(fight, is_over, turns_in_round);
    bool is_watched = tb_has_round_scripts(fight->rules) || tb_round_watchers(fight, fight->sides[0]) ||
                      tb_round_watchers(fight, fight->sides[1]);
    tb_ref outer = tb_narrow(
        builder, tb_and_not(builder, tb_is_going(fight), is_watched ? is_over : is_past_round(fight, earliest)));
    count_turn(fight, turns_in_round);
    take_next_turn(fight, earliest);
    builder->mask = outer;
    tb_again(builder);
    fight->timeline = NULL;
}
