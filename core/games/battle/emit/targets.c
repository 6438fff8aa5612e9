// The strikes of a selector that holds its targets: each target in turn takes all of its strikes. The strike is written
// once for each side, however many targets and repeats there are.
#include "games/battle/emit/strike.h"
#include "games/battle/emit/turn.h"

static tb_ref goes_on(const tb_volley *volley)
{
    return tb_may_strike(volley->turn->fight, volley->action, volley->turn->actor);
}

static void strike_if_able(const tb_volley *volley, tb_unit target, tb_ref pass, tb_random_key random_key)
{
    tb_builder *builder = target.side->builder;
    const tb_selector *selector = &volley->action->target;
    bool is_relentless = volley->action->is_relentless;
    tb_if(builder, tb_and(builder, goes_on(volley), is_relentless ? TB_TRUE : tb_is_within_reach(selector, target)));
    volley->strike(volley->context, selector->down || is_relentless ? target : tb_seen_standing(target), pass,
                   tb_random_key_of(builder, random_key, pass));
    tb_end(builder);
}

static void strike_repeatedly(const tb_volley *volley, tb_unit target, tb_random_key random_key)
{
    tb_builder *builder = target.side->builder;
    if (volley->action->target.picking != TB_PICK_ALL && !volley->turn->is_out_of_turn)
        tb_tell_of_aim(volley->turn, volley->action, target);
    if (tb_range_at(builder, volley->repeats).high <= 1) {
        tb_narrow(builder, volley->repeats);
        strike_if_able(volley, target, TB_FALSE, random_key);
        return;
    }
    tb_counted_loop loop = tb_count_from(builder, 0, volley->repeats);
    strike_if_able(volley, target, loop.pass, random_key);
    tb_count_on(builder, loop, goes_on(volley));
}

// `index` counts from the side's first unit, and is out of its range for any other target.
static void strike_on_side(const tb_volley *volley, tb_side *side, tb_ref index, uint64_t possible,
                           tb_random_key random_key)
{
    tb_builder *builder = side->builder;
    tb_unit target = {side, index, .candidates = side->everyone};
    if (!(possible & side->everyone))
        return;
    tb_if(builder, tb_and(builder, tb_at_most(builder, TB_FALSE, index),
                          tb_less(builder, index, tb_constant(builder, side->roster->unit_count))));
    if (tb_is_live(builder) && tb_is_constant(builder, index))
        target = tb_unit_at(side, (int)tb_constant_at(builder, index));
    else
        target = tb_one_of(target, (uint32_t)possible);
    strike_repeatedly(volley, target, random_key);
    tb_end(builder);
}

static void strike_number(const tb_volley *volley, tb_ref number, uint64_t possible, tb_random_key random_key)
{
    const tb_turn *turn = volley->turn;
    tb_builder *builder = turn->fight->builder;
    tb_side *side = tb_side_selected(turn->fight, &volley->action->target, turn->actor);
    int count = side->roster->unit_count;
    strike_on_side(volley, side, number, possible, random_key);
    if (volley->action->target.whom == TB_BOTH_SIDES)
        strike_on_side(volley, turn->actor.side, tb_subtract(builder, number, tb_constant(builder, count)),
                       possible >> count, random_key);
}

void tb_strike_held_targets(const tb_volley *volley, tb_random_key random_key)
{
    tb_builder *builder = volley->turn->fight->builder;
    tb_targets targets = tb_pick_targets(volley->turn, volley->action, tb_random_key_for(random_key, "target"));
    if (targets.count <= 1) {
        // With nobody to strike, the strike is still written, as dead code, so that its names are checked.
        strike_number(volley, targets.count ? targets.numbers[0] : tb_constant(builder, TB_NOBODY),
                      targets.count ? targets.possible : 1, random_key);
        return;
    }
    tb_counted_loop loop = tb_count_from(builder, 0, tb_constant(builder, targets.count));
    tb_ref number = targets.numbers[0];
    for (int i = 1; i < targets.count; i++)
        number = tb_select(builder, tb_is(builder, loop.pass, i), targets.numbers[i], number);
    strike_number(volley, number, targets.possible, tb_random_key_of(builder, random_key, loop.pass));
    tb_count_on(builder, loop, goes_on(volley));
}
