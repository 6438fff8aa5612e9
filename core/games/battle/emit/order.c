// Rounds, and the orders within one: a side at a time, or ranked `by` a formula. For ranking, units are numbered across
// both sides, the player's first, which is also how ties go. The timeline has no fixed rounds; see timeline.c.
#include "games/battle/emit/turn.h"

#include "base/memory.h"
#include "games/battle/emit/encounter.h"
#include "games/battle/emit/gauges.h"
#include "math/random.h"

tb_random_key tb_random_key_of_unit(tb_fight *fight, tb_unit unit, const char *purpose, tb_ref clock)
{
    tb_random_key random_key = {tb_derive((uint64_t)fight->wave, (uint64_t)unit.side->number), clock, TB_FALSE};
    return tb_random_key_of(fight->builder, tb_random_key_for(random_key, purpose), unit.index);
}

void tb_tell_of_round(tb_fight *fight)
{
    tb_tell(fight, (tb_event){.kind = TB_EVENT_ROUND});
    tb_give_part(fight->builder, TB_AVG_TURNS, TB_TRUE, TB_FALSE);
    tb_run_scripts(fight, TB_AT_ROUND_START);
    if (fight->rules->order.kind != TB_RANKED)
        tb_run_scripts(fight, TB_BEFORE_TURNS);
    else if (fight->rules->scripts[TB_AT_ROUND_START].count)
        tb_narrow(fight->builder, tb_is_going(fight)); // nobody chooses in a fight that is over
}

void tb_begin_rounds(tb_fight *fight)
{
    tb_limited_loop(fight->builder, fight->going, fight->rules->max_turns);
    tb_tell_of_round(fight);
}

void tb_next_round(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_run_scripts(fight, TB_AFTER_TURNS);
    tb_end_round(fight);
    tb_run_scripts(fight, TB_AT_ROUND_END);
    if (fight->rules->order.kind == TB_SIMULTANEOUS)
        tb_land_changes(fight);
    tb_judge_sides(fight);
    tb_ref next = tb_add(builder, tb_load(builder, fight->turn), tb_is_going(fight));
    tb_store(builder, fight->turn, tb_min(builder, next, tb_constant(builder, fight->rules->max_turns)));
}

static void take_turn(void *context, tb_unit actor)
{
    tb_fight *fight = context;
    tb_take_turn(fight, actor, tb_load(fight->builder, fight->turn));
}

static void write_side(tb_fight *fight, tb_side *side, tb_ref condition)
{
    if (condition == TB_FALSE)
        return;
    tb_ref outer = tb_narrow(fight->builder, condition);
    tb_for_each_unit(side, side->everyone, take_turn, fight);
    fight->builder->mask = outer;
}

static void write_side_by_side(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_order_kind kind = fight->rules->order.kind;
    tb_ref player_first = kind != TB_ENEMY_FIRST;
    if (kind == TB_COIN)
        player_first = tb_chance(builder, tb_random_key_for((tb_random_key){.site = (uint64_t)fight->wave}, "coin"),
                                 tb_constant(builder, 0.5));
    fight->round.is_player_first = player_first;
    tb_begin_rounds(fight);
    write_side(fight, fight->sides[0], player_first);
    write_side(fight, fight->sides[1], TB_TRUE);
    write_side(fight, fight->sides[0], tb_not(builder, player_first));
    tb_next_round(fight);
    tb_again(builder);
}

void tb_write_rounds(tb_fight *fight)
{
    tb_ref outer = tb_narrow(fight->builder, tb_is_going(fight));
    if (fight->rules->order.kind == TB_RANKED)
        tb_write_ranked_rounds(fight);
    else if (fight->rules->order.kind == TB_TIMELINE)
        tb_write_timeline(fight);
    else if (fight->rules->order.kind == TB_GAUGES)
        tb_write_gauges(fight);
    else
        write_side_by_side(fight);
    fight->builder->mask = outer;
}

enum { MOST_FIGHTERS = 2 * TB_MOST_UNITS, MOST_UNROLLED_TURNS = 16 };

typedef struct ranking {
    tb_fight *fight;
    int count, players;
    tb_ref keys[MOST_FIGHTERS], priorities[MOST_FIGHTERS]; // the higher, the sooner
    tb_ref places[MOST_FIGHTERS];                          // from 0
    tb_ref speeds[MOST_FIGHTERS], moves[MOST_FIGHTERS];    // of their plans
} ranking;

static tb_unit fighter(const ranking *order, int number)
{
    bool is_enemy = number >= order->players;
    return tb_unit_at(order->fight->sides[is_enemy], number - is_enemy * order->players);
}

// A unit that is out of play needs a place only if it can come in before the next roll.
static tb_ref needs_place(tb_unit unit)
{
    const tb_range_analysis *range_analysis = unit.side->range_analysis;
    if (range_analysis->revivable & unit.candidates)
        return TB_TRUE;
    tb_ref waits = range_analysis->summonable & unit.candidates ? tb_row_get(&unit.side->is_waiting, unit) : TB_FALSE;
    return tb_or(unit.side->builder, tb_is_standing(unit), waits);
}

static void evaluate_keys(ranking *order)
{
    tb_fight *fight = order->fight;
    tb_builder *builder = fight->builder;
    for (int i = 0; i < order->count; i++) {
        tb_frame frame = {fight, .a = fighter(order, i)};
        tb_scope scope =
            tb_scope_of(&frame, tb_random_key_of_unit(fight, frame.a, "order", tb_load(builder, fight->turn)));
        if (fight->plans) {
            tb_offer_name(&scope, "speed", order->speeds[i]);
            tb_offer_name(&scope, "moves", fight->rules->moves ? order->moves[i] : tb_is_standing(frame.a));
        }
        tb_ref is_ranked = needs_place(frame.a), outer = tb_narrow(builder, is_ranked);
        order->keys[i] = tb_evaluate_number(&scope, fight->rules->order.formula);
        builder->mask = outer;
        if (is_ranked != TB_TRUE && !tb_is_constant(builder, order->keys[i]))
            order->keys[i] = tb_select(builder, is_ranked, order->keys[i],
                                       tb_constant(builder, tb_range_at(builder, order->keys[i]).low));
    }
}

static void find_places(ranking *order)
{
    tb_builder *builder = order->fight->builder;
    for (int i = 0; i < order->count; i++)
        order->places[i] = tb_constant(builder, i);
    for (int later = 1; later < order->count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            tb_ref first = order->priorities[earlier], second = order->priorities[later];
            tb_ref overtakes = tb_less(builder, order->keys[earlier], order->keys[later]);
            if (first != second)
                overtakes =
                    tb_select(builder, tb_equal(builder, first, second), overtakes, tb_less(builder, first, second));
            order->places[earlier] = tb_add(builder, order->places[earlier], overtakes);
            order->places[later] = tb_subtract(builder, order->places[later], overtakes);
        }
    }
}

static tb_ref who_is_at(const ranking *order, tb_ref place)
{
    tb_builder *builder = order->fight->builder;
    tb_ref who = TB_FALSE;
    for (int i = 1; i < order->count; i++)
        who = tb_select(builder, tb_equal(builder, order->places[i], place), tb_constant(builder, i), who);
    return who;
}

static void take_turn_at(const ranking *order, tb_ref place)
{
    tb_fight *fight = order->fight;
    tb_builder *builder = fight->builder;
    tb_ref who = who_is_at(order, place);
    fight->round.place = place;
    tb_ref players = tb_constant(builder, order->players), is_player = tb_less(builder, who, players);
    for (int number = 0; number < 2; number++) {
        tb_ref is_ours = number ? tb_not(builder, is_player) : is_player;
        if (is_ours == TB_FALSE)
            continue;
        tb_side *side = fight->sides[number];
        tb_unit actor = {side, number ? tb_subtract(builder, who, players) : who, .candidates = side->everyone};
        tb_ref outer = tb_narrow(builder, is_ours);
        actor = tb_is_constant(builder, who) ? tb_unit_at(side, (int)tb_constant_at(builder, actor.index))
                                             : tb_one_of(actor, side->everyone);
        tb_take_turn(fight, actor, tb_load(builder, fight->turn));
        builder->mask = outer;
    }
}

static void take_turns(const ranking *order)
{
    tb_builder *builder = order->fight->builder;
    bool is_fixed = order->count <= MOST_UNROLLED_TURNS;
    for (int i = 0; i < order->count; i++)
        is_fixed &= tb_is_constant(builder, order->places[i]);
    for (int place = 0; is_fixed && place < order->count; place++)
        take_turn_at(order, tb_constant(builder, place));
    if (is_fixed)
        return;
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, order->count));
    take_turn_at(order, loop.pass);
    tb_count_on(builder, loop, tb_is_going(order->fight));
}

static tb_random_key key_of_plan(const ranking *order, int number)
{
    tb_fight *fight = order->fight;
    return tb_random_key_of_unit(fight, fighter(order, number), "plan", tb_load(fight->builder, fight->turn));
}

static void make_plans(ranking *order)
{
    tb_fight *fight = order->fight;
    tb_builder *builder = fight->builder;
    double most[2] = {1, 1};
    for (int i = 0; i < order->count; i++) {
        tb_unit unit = fighter(order, i);
        order->moves[i] = tb_count_moves(fight, unit, key_of_plan(order, i));
        most[unit.side->number] = fmax(most[unit.side->number], tb_range_at(builder, order->moves[i]).high);
    }
    fight->plans = TB_ARRAY(builder->arena, tb_plans, 2);
    for (int i = 0; i < 2; i++)
        tb_declare_plans(fight, fight->sides[i], (int)most[i]);
    for (int i = 0; i < order->count; i++) {
        tb_haste haste = tb_plan_turn(fight, fighter(order, i), order->moves[i], key_of_plan(order, i));
        order->priorities[i] = haste.priority;
        order->speeds[i] = haste.speed;
    }
}

// Of an order rolled once, only the places are kept: far fewer states than the rolls themselves.
static void roll_once(ranking *order)
{
    tb_builder *builder = order->fight->builder;
    evaluate_keys(order);
    find_places(order);
    for (int i = 0; i < order->count; i++)
        order->keys[i] = tb_subtract(builder, TB_FALSE, order->places[i]);
}

void tb_write_ranked_rounds(tb_fight *fight)
{
    const tb_order *rules = &fight->rules->order;
    ranking order = {fight, .players = fight->sides[0]->roster->unit_count};
    order.count = order.players + fight->sides[1]->roster->unit_count;
    if (!rules->reroll)
        roll_once(&order);
    const tb_ref *lasting = tb_arena_copy(fight->builder->arena, order.places, (size_t)order.count, sizeof(tb_ref));
    fight->round = (tb_round_state){.places = {order.places, order.places + order.players},
                                    .lasting_places = {lasting, lasting + order.players}};
    tb_begin_rounds(fight);
    if (rules->choose_first)
        make_plans(&order);
    if (rules->reroll)
        evaluate_keys(&order);
    if (rules->reroll || rules->choose_first)
        find_places(&order);
    tb_run_scripts(fight, TB_BEFORE_TURNS);
    fight->round.is_under_way = true;
    take_turns(&order);
    fight->round = (tb_round_state){0};
    fight->plans = NULL;
    tb_next_round(fight);
    tb_again(fight->builder);
}
