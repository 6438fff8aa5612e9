// One strike on one target.
#include "battle/fight.h"

#include "solver/fold.h"

// Hit and damage as one number, -1 for a miss, so that both come from a single draw.
static tb_ref roll_blow(tb_scope *scope, const tb_action *action, tb_luck luck)
{
    tb_builder *builder = scope->builder;
    tb_frame *frame = scope->context;
    tb_ref start = builder->program.node_count;
    frame->is_built_in = action->built_in_hit;
    scope->luck = tb_luck_for(luck, "hit");
    tb_ref hit = tb_evaluate_truth(scope, action->hit, TB_TRUE), outer = tb_narrow(builder, hit);
    frame->is_built_in = action->built_in_damage;
    scope->luck = tb_luck_for(luck, "damage");
    tb_ref damage = tb_max(builder, tb_rounded(builder, tb_evaluate_number(scope, action->damage)), TB_FALSE);
    builder->mask = outer;
    tb_roll blow = {tb_select(builder, hit, damage, tb_constant(builder, -1)), TB_FALSE};
    return tb_fold(builder, start, blow, luck).value;
}

void tb_strike(tb_fight *fight, const tb_action *action, tb_unit actor, tb_unit target, tb_luck luck)
{
    tb_frame frame = {fight, actor, .b = target};
    tb_scope scope = tb_scope_of(&frame, luck);
    tb_ref blow = fight->blows[actor.side->number] = roll_blow(&scope, action, luck);
    tb_hurt(fight, target, tb_max(fight->builder, blow, TB_FALSE));
    if (fight->rules->order.kind != TB_SIMULTANEOUS)
        tb_settle(fight, target);
}
