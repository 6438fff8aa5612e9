// One use of an action, and its strikes.
#include <math.h>

#include "fight.h"

enum { MOST_STRIKES = 1000 };

static void count(tb_slow_fight *fight, int unit, int action, int counter, double amount)
{
    tb_slow_count(fight, tb_slow_of_action(tb_slow_side(fight, unit), action, counter), amount);
}

static double amount_of(tb_slow_cast cast, const tb_slow_node *formula)
{
    return fmax(0, tb_slow_round(cast.fight->rng, tb_slow_number(cast, formula, 0)));
}

static void change_statuses(tb_slow_cast cast, const tb_slow_action *rules)
{
    tb_slow_fight *fight = cast.fight;
    for (int i = 0; i < rules->application_count; i++) {
        const tb_slow_application *terms = &rules->applications[i];
        if (!tb_slow_chance(fight, tb_slow_number(cast, terms->chance, 1)))
            continue;
        double turns = tb_slow_number(cast, terms->turns, INFINITY);
        tb_slow_apply(fight, cast.a, cast.b, terms->status, turns, tb_slow_number(cast, terms->power, 0));
    }
    for (int status = 0; !fight->halt && status < fight->battle->status_count; status++)
        if (rules->cures[status])
            tb_slow_cure(fight, cast.b, status);
}

static void land_hit(tb_slow_cast cast, int action)
{
    tb_slow_fight *fight = cast.fight;
    const tb_slow_action *rules = &fight->battle->actions[action];
    count(fight, cast.a, action, TB_SLOW_HITS, 1);
    tb_slow_run(cast, rules->on_hit);
    if (rules->damage) {
        double amount = tb_slow_filter_damage(fight, cast.b, cast.a, amount_of(cast, rules->damage));
        double dealt = tb_slow_change_hp(fight, cast.b, -amount, cast.a);
        tb_slow_bind(cast.variables, "dealt", dealt);
    }
    tb_slow_change_hp(fight, cast.b, amount_of(cast, rules->heal), cast.a);
    change_statuses(cast, rules);
    tb_slow_run(cast, rules->effect);
}

// The variables are a copy, so nothing that a strike binds outlasts it. One that `provokes` sets off on_attacked.
static void strike(tb_slow_cast cast, tb_slow_variables variables, bool provokes)
{
    tb_slow_fight *fight = cast.fight;
    int action = (int)(cast.action - fight->battle->actions);
    const tb_slow_action *outer = fight->credited_action;
    const tb_slow_at_hand *under_way = fight->at_hand;
    tb_slow_at_hand at_hand = {cast.action, &variables, false};
    cast.variables = &variables;
    fight->credited_action = cast.action;
    fight->at_hand = &at_hand;
    tb_slow_bind(&variables, "dealt", 0);
    count(fight, cast.a, action, TB_SLOW_STRIKES, 1);
    at_hand.hit = tb_slow_test(cast, cast.action->hit);
    if (at_hand.hit)
        land_hit(cast, action);
    fight->credited_action = outer;
    tb_slow_settle(fight);
    if (provokes && tb_slow_side(fight, cast.b) != tb_slow_side(fight, cast.a))
        tb_slow_fire(fight, TB_SLOW_ON_ATTACKED, cast.b, cast.a);
    fight->at_hand = under_way;
}

void tb_slow_free_strike(tb_slow_fight *fight, int striker, int target, int action)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, striker, target);
    tb_slow_variables variables = {0};
    cast.action = &fight->battle->actions[action];
    tb_slow_bind(&variables, "nth", 1);
    if (tb_slow_has_life(fight, target))
        strike(cast, variables, false);
}

static bool goes_on(tb_slow_cast cast)
{
    return !cast.fight->halt && (cast.action->relentless || tb_slow_stands(cast.fight, cast.a));
}

static bool may_strike(tb_slow_cast cast)
{
    return goes_on(cast) && cast.b != TB_SLOW_NONE &&
           (cast.action->relentless || cast.action->target.down || tb_slow_stands(cast.fight, cast.b));
}

static void aim_and_strike(tb_slow_cast cast, const tb_slow_variables *variables)
{
    tb_slow_fight *fight = cast.fight;
    const tb_slow_at_hand *under_way = fight->at_hand;
    tb_slow_at_hand at_hand = {cast.action, variables, false};
    fight->at_hand = &at_hand;
    cast.b = tb_slow_divert(fight, cast.a, cast.b);
    fight->at_hand = under_way;
    if (may_strike(cast))
        strike(cast, *variables, true);
}

static double count_strikes(tb_slow_cast cast, const tb_slow_node *formula)
{
    double strikes = tb_slow_whole(cast.fight, tb_slow_number(cast, formula, 1));
    if (strikes > MOST_STRIKES)
        tb_slow_halt(cast.fight, "too many strikes");
    return strikes;
}

static void strike_target(tb_slow_cast cast, int target, int nth)
{
    tb_slow_variables variables = *cast.variables;
    cast.b = target;
    cast.variables = &variables;
    tb_slow_bind(&variables, "nth", nth);
    double hits = may_strike(cast) ? count_strikes(cast, cast.action->hits) : 0;
    for (int hit = 1; hit <= hits && may_strike(cast); hit++) {
        if (cast.action->hits)
            tb_slow_bind(&variables, "nth", (nth - 1) * hits + hit);
        aim_and_strike(cast, &variables);
    }
}

static tb_slow_pool find_targets(tb_slow_cast cast, tb_slow_move *move)
{
    if (cast.action->target.pick != TB_SLOW_OWN_FOE)
        return tb_slow_select(cast, &cast.action->target, move->aim);
    tb_slow_pool targets = {0};
    if (move->foe == TB_SLOW_NONE)
        return targets;
    int foe = tb_slow_stands(cast.fight, move->foe) ? move->foe : tb_slow_pick_foe(cast.fight, cast.a);
    if (foe != TB_SLOW_NONE)
        tb_slow_add(&targets, move->foe = foe, 0);
    return targets;
}

static void strike_held_targets(tb_slow_cast cast, const tb_slow_pool *targets, double strikes)
{
    for (int i = 0; i < targets->count; i++)
        for (int nth = 1; nth <= strikes; nth++)
            if (cast.action->relentless || tb_slow_is_in_reach(cast.fight, &cast.action->target, targets->members[i]))
                strike_target(cast, targets->members[i], nth);
}

static void make_strikes(tb_slow_cast cast, tb_slow_move *move)
{
    const tb_slow_selector *selector = &cast.action->target;
    double strikes = count_strikes(cast, cast.action->repeat);
    if (selector->count || selector->fixed || (selector->foes && selector->allies)) {
        tb_slow_pool targets = find_targets(cast, move);
        strike_held_targets(cast, &targets, strikes);
        return;
    }
    for (int nth = 1; nth <= strikes && goes_on(cast); nth++) {
        tb_slow_pool targets = find_targets(cast, move);
        for (int i = 0; i < targets.count; i++)
            strike_target(cast, targets.members[i], nth);
    }
}

static void pay(tb_slow_cast cast, int action)
{
    tb_slow_fight *fight = cast.fight;
    const tb_slow_action *rules = &fight->battle->actions[action];
    double prices[TB_SLOW_STATS + TB_SLOW_TEAM_STATS];
    for (int i = 0; i < rules->cost.count; i++)
        prices[i] = tb_slow_number(cast, rules->cost.items[i].formula, 0);
    for (int i = 0; i < rules->cost.count; i++)
        tb_slow_pay(fight, cast.a, rules->cost.items[i].name, prices[i]);
    // The user's present turn ends too, before the next ones do.
    double cooldown = tb_slow_whole(fight, tb_slow_number(cast, rules->cooldown, 0));
    if (cooldown > 0)
        fight->state->units[cast.a].cooldowns[action] = (int)cooldown + tb_slow_has_the_turn(fight, cast.a);
}

void tb_slow_use(tb_slow_fight *fight, int unit, tb_slow_move *move)
{
    const tb_slow_action *rules = &fight->battle->actions[move->action];
    tb_slow_variables variables = {0};
    const tb_slow_at_hand *under_way = fight->at_hand;
    tb_slow_at_hand at_hand = {rules, &variables, false};
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, move->foe);
    cast.action = rules;
    fight->at_hand = &at_hand;
    count(fight, unit, move->action, TB_SLOW_USES, 1);
    tb_slow_count(fight, TB_SLOW_SIDE_USES + tb_slow_side(fight, unit), 1);
    pay(cast, move->action);
    cast.variables = &variables;
    tb_slow_run(cast, rules->before);
    if (goes_on(cast))
        make_strikes(cast, move);
    cast.b = move->foe;
    if (goes_on(cast))
        tb_slow_run(cast, rules->after);
    tb_slow_settle(fight);
    fight->at_hand = under_way;
}

void tb_slow_use_unbidden(tb_slow_fight *fight, int unit, int action, int target)
{
    if (!tb_slow_stands(fight, unit))
        return;
    bool is_foe = target != TB_SLOW_NONE && tb_slow_stands(fight, target) &&
                  tb_slow_side(fight, target) != tb_slow_side(fight, unit);
    tb_slow_move move = {is_foe ? target : tb_slow_pick_foe(fight, unit), action, false, target};
    if (move.foe != TB_SLOW_NONE || !fight->battle->actions[action].needs_foe)
        tb_slow_use(fight, unit, &move);
}
