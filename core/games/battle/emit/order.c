// Rounds, and the orders in which one side goes before the other.
#include "games/battle/emit/turn.h"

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
}

void tb_begin_rounds(tb_fight *fight)
{
    tb_limited_loop(fight->builder, fight->going, fight->rules->max_turns);
    tb_tell_of_round(fight);
}

void tb_next_round(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_end_round(fight);
    if (fight->rules->order.kind == TB_SIMULTANEOUS)
        tb_land_changes(fight);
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
    else
        write_side_by_side(fight);
    fight->builder->mask = outer;
}
