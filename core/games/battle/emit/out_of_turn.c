// use(): a whole use of an action from a script, as a turn of the moment with nothing to choose.
#include "games/battle/emit/strike.h"
#include "games/battle/emit/turn.h"

tb_ref tb_asked_of_side(const tb_turn *turn, const tb_side *side)
{
    tb_ref holds = turn->asked->holds[side->number], nobody = tb_constant(side->builder, TB_NOBODY);
    return holds == TB_FALSE ? nobody : tb_select(side->builder, holds, turn->asked->units[side->number].index, nobody);
}

static void take_as_foe(const tb_turn *turn, const tb_unit_value *asked)
{
    tb_builder *builder = turn->fight->builder;
    int side = !turn->actor.side->number;
    if (asked->holds[side] == TB_FALSE)
        return;
    tb_ref outer = tb_narrow(builder, asked->holds[side]);
    tb_narrow(builder, tb_is_standing(asked->units[side]));
    tb_store(builder, turn->foe, asked->units[side].index);
    tb_store(builder, turn->has_foe, TB_TRUE);
    builder->mask = outer;
}

static void use_now(const tb_call *made, const tb_action *action, const tb_unit_value *asked)
{
    tb_fight *fight = made->fight;
    tb_builder *builder = fight->builder;
    tb_random_key random_key = tb_random_key_for(tb_random_key_here(made->scope, false), "unbidden");
    tb_if(builder, tb_is_standing(made->units[0]));
    tb_turn turn = {fight, .actor = tb_seen_standing(made->units[0]), .is_out_of_turn = true, .asked = asked};
    tb_pick_foe(&turn, random_key);
    turn.foe_seen_standing = 0;
    if (asked)
        take_as_foe(&turn, asked);
    tb_ref has_foe = tb_load(builder, turn.has_foe);
    tb_narrow(builder, has_foe != TB_TRUE && tb_needs_foe(fight, action) ? has_foe : TB_TRUE);
    tb_use(&turn, action, random_key);
    tb_end(builder);
}

tb_term tb_call_use(const tb_call *made)
{
    tb_fight *fight = made->fight;
    int action = tb_action_named(made);
    bool has_target = made->rest_count > 1;
    if (has_target && !tb_is_unit_term(made->rest[1]) && !fight->rules->library.only_checking)
        return tb_complain(made->scope, "invalid_formula", "the target of use() must be a unit, as in %s",
                           "use(a, 'attack', b)");
    if (action < 0 || !tb_is_live(fight->builder))
        return tb_no_term();
    if (!tb_side_in_play(fight, 1))
        return tb_complain(made->scope, "invalid_formula",
                           "there is no fight between waves for use() to act in; call it in on_enter");
    if (fight->actions[action].is_used_by_script)
        return tb_complain(made->scope, "invalid_formula",
                           "this use of '%.100s' leads back to itself; use an action that does not set this script "
                           "off, or call strike(), which runs no on_targeted, intercept or on_attacked",
                           fight->rules->action_names[action]);
    fight->actions[action].is_used_by_script = true;
    use_now(made, &fight->rules->actions[action], has_target ? made->rest[1].thing : NULL);
    fight->actions[action].is_used_by_script = false;
    return tb_no_term();
}
