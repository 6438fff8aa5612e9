// A fight from its start to its figures.
#include "battle/fight.h"

static void give_figures(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    tb_ref player = tb_headcount(fight, fight->sides[0]), enemy = tb_headcount(fight, fight->sides[1]);
    tb_ref win = tb_and_not(builder, player, enemy);
    tb_give(builder, win, TB_TRUE);
    tb_give(builder, tb_and_not(builder, enemy, player), TB_TRUE);
    tb_give(builder, tb_not(builder, tb_or(builder, player, enemy)), TB_TRUE);
    tb_give(builder, TB_FALSE, TB_TRUE);
    tb_give(builder, tb_and(builder, player, enemy), TB_TRUE);
    tb_give(builder, tb_load(builder, fight->turn), TB_TRUE);
    tb_give(builder, tb_hp(fight, tb_unit_at(fight, fight->sides[0], 0)), win);
    tb_give(builder, tb_not(builder, player), TB_TRUE);
}

// What nobody uses must still name only things that exist.
static void check_the_unused(tb_fight *fight)
{
    tb_frame frame = {fight, tb_unit_at(fight, fight->sides[0], 0), .b = tb_unit_at(fight, fight->sides[1], 0)};
    tb_scope scope = tb_scope_of(&frame, (tb_luck){0});
    tb_check_functions(&scope);
}

void tb_write_fight(tb_fight *fight)
{
    tb_builder *builder = fight->builder;
    fight->sides[0] = tb_enter_side(fight, 0);
    fight->sides[1] = tb_enter_side(fight, 1);
    fight->going = tb_declare_one(builder, TB_TRUTH, TB_TRUE);
    fight->turn = tb_declare_one(builder, tb_wholes(1, fight->rules->max_turns), TB_TRUE);
    tb_write_rounds(fight);
    give_figures(fight);
    check_the_unused(fight);
}
