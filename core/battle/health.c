// HP, and going down.
#include "battle/fight.h"

tb_ref tb_hp(tb_fight *fight, tb_unit unit)
{
    return tb_load_at(fight->builder, unit.side->stats[TB_STAT_HP].variable, unit.index, unit.candidates);
}

tb_ref tb_is_standing(tb_fight *fight, tb_unit unit)
{
    return tb_load_at(fight->builder, unit.side->standing, unit.index, unit.candidates);
}

tb_ref tb_headcount(tb_fight *fight, const tb_side *side)
{
    return tb_load(fight->builder, side->headcount);
}

static void store_hp(tb_fight *fight, tb_unit unit, tb_ref hp)
{
    tb_store_at(fight->builder, unit.side->stats[TB_STAT_HP].variable, unit.index, unit.candidates, hp);
}

static void defer(tb_fight *fight, tb_unit unit, tb_op op, tb_ref amount)
{
    tb_builder *builder = fight->builder;
    tb_ref pending = tb_load_at(builder, unit.side->pending_hp, unit.index, unit.candidates);
    tb_store_at(builder, unit.side->pending_hp, unit.index, unit.candidates, tb_compute(builder, op, pending, amount));
}

tb_ref tb_hurt(tb_fight *fight, tb_unit unit, tb_ref amount)
{
    tb_builder *builder = fight->builder;
    tb_ref hp = tb_hp(fight, unit), lost = tb_min(builder, amount, hp);
    if (fight->rules->order.kind == TB_SIMULTANEOUS)
        defer(fight, unit, TB_OP_SUBTRACT, amount);
    else
        store_hp(fight, unit, tb_assume(builder, tb_subtract(builder, hp, lost), tb_range_at(builder, hp)));
    return lost;
}

void tb_settle(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref outer = tb_narrow(builder, tb_is(builder, tb_hp(fight, unit), 0));
    tb_store_at(builder, unit.side->standing, unit.index, unit.candidates, TB_FALSE);
    tb_store(builder, fight->going, TB_FALSE);
    builder->mask = outer;
}

static void land_hp(tb_fight *fight, tb_unit unit)
{
    tb_builder *builder = fight->builder;
    tb_ref sum =
        tb_add(builder, tb_hp(fight, unit), tb_load_at(builder, unit.side->pending_hp, unit.index, unit.candidates));
    tb_ref clamped = tb_min(builder, tb_max(builder, sum, TB_FALSE), tb_plain_stat(fight, unit, TB_STAT_MAX_HP).value);
    store_hp(fight, unit, tb_assume(builder, clamped, tb_wholes(0, TB_MOST_HP)));
    tb_store_at(builder, unit.side->pending_hp, unit.index, unit.candidates, TB_FALSE);
    tb_settle(fight, unit);
}

void tb_land_changes(tb_fight *fight)
{
    for (int side = 0; side < 2; side++)
        TB_EACH_BIT (index, fight->sides[side]->everyone)
            land_hp(fight, tb_unit_at(fight, fight->sides[side], index));
}
