// Who acts when.
#include "battle/fight.h"

#include "base/text.h"

static void write_side(tb_fight *fight, tb_side *side, tb_ref condition)
{
    tb_builder *builder = fight->builder;
    tb_unit actor = tb_unit_at(fight, side, 0);
    tb_luck luck = {tb_hash_text(0, side->roster->path), tb_load(builder, fight->turn), TB_FALSE};
    if (tb_block_of(side->roster, 0)->passes)
        return;
    tb_if(builder, tb_and(builder, condition, tb_load(builder, fight->going)));
    tb_strike(fight, &fight->rules->actions[0], actor, tb_unit_at(fight, tb_foes_of(fight, actor), 0), luck);
    tb_end(builder);
}

static void end_round(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_ref turn = tb_load(builder, fight->turn), last = tb_constant(builder, fight->rules->max_turns);
    tb_ref goes_on = tb_and(builder, tb_load(builder, fight->going), tb_less(builder, turn, last));
    tb_store(builder, fight->turn, tb_add(builder, turn, goes_on));
    tb_store(builder, fight->going, goes_on);
}

void tb_write_rounds(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_order_kind kind = fight->rules->order.kind;
    tb_ref player_first = kind != TB_ENEMY_FIRST;
    if (kind == TB_COIN)
        player_first = tb_chance(builder, tb_luck_for((tb_luck){0}, "coin"), tb_constant(builder, 0.5));
    tb_loop(builder, fight->going);
    if (player_first != TB_FALSE)
        write_side(fight, fight->sides[0], player_first);
    write_side(fight, fight->sides[1], TB_TRUE);
    if (player_first != TB_TRUE)
        write_side(fight, fight->sides[0], tb_not(builder, player_first));
    if (kind == TB_SIMULTANEOUS)
        tb_land_changes(fight);
    end_round(fight);
    tb_again(builder);
}
