// A unit's foe for the turn.
#include "games/battle/emit/turn.h"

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
}

void tb_pick_foe(tb_turn *turn, tb_random_key random_key)
{
    tb_keep_foe(turn, pick_by_own_target(turn, tb_random_key_for(random_key, "foe")));
    turn->foe_seen_standing = turn->fight->builder->program.node_count;
}

tb_unit tb_foe_of(const tb_turn *turn)
{
    tb_side *foes = tb_foes_of(turn->fight, turn->actor);
    return (tb_unit){foes, tb_load(foes->builder, turn->foe), foes->everyone, turn->foe_seen_standing};
}

void tb_replace_fallen_foe(tb_turn *turn, tb_random_key random_key)
{
    tb_builder *builder = turn->fight->builder;
    tb_unit foe = tb_foe_of(turn);
    tb_ref has_fallen = tb_and_not(builder, tb_load(builder, turn->has_foe), tb_is_standing(foe));
    if (has_fallen == TB_FALSE || tb_is_single(foe.candidates))
        return;
    tb_if(builder, has_fallen);
    tb_selection next = pick_by_own_target(turn, tb_random_key_for(random_key, "next foe"));
    tb_store(builder, turn->has_foe, next.found);
    tb_narrow(builder, next.found);
    tb_store(builder, turn->foe, next.index);
    tb_end(builder);
}

tb_frame tb_frame_of(const tb_turn *turn, const tb_action *action)
{
    return (tb_frame){turn->fight, turn->actor, tb_foe_of(turn), .action = action};
}
