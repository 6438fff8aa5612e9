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
    if (rules->damage) {
        double amount = tb_slow_filter_damage(fight, cast.b, cast.a, amount_of(cast, rules->damage));
        double dealt = tb_slow_change_hp(fight, cast.b, -amount, cast.a);
        tb_slow_bind(cast.variables, "dealt", dealt);
    }
    tb_slow_change_hp(fight, cast.b, amount_of(cast, rules->heal), cast.a);
    change_statuses(cast, rules);
    tb_slow_run(cast, rules->effect);
}

// The variables are a copy, so nothing that a strike binds outlasts it.
static void strike(tb_slow_fight *fight, int striker, int target, int action, tb_slow_variables variables, int nth)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, striker, target);
    cast.variables = &variables;
    const tb_slow_action *outer = fight->credited_action;
    fight->credited_action = cast.action = &fight->battle->actions[action];
    tb_slow_bind(&variables, "nth", nth);
    tb_slow_bind(&variables, "dealt", 0);
    count(fight, striker, action, TB_SLOW_STRIKES, 1);
    if (tb_slow_test(cast, fight->battle->actions[action].hit))
        land_hit(cast, action);
    fight->credited_action = outer;
    tb_slow_settle(fight);
}

void tb_slow_free_strike(tb_slow_fight *fight, int striker, int target, int action)
{
    if (tb_slow_hp(fight, striker) > 0 && tb_slow_hp(fight, target) > 0)
        strike(fight, striker, target, action, (tb_slow_variables){0}, 1);
}

static bool goes_on(const tb_slow_fight *fight, int unit)
{
    return !fight->halt && tb_slow_is_acting(fight, unit);
}

static int find_targets(tb_slow_fight *fight, int unit, const tb_slow_selector *selector, int *targets)
{
    if (selector->pick != TB_SLOW_OWN_FOE)
        return tb_slow_select(fight, unit, selector, targets);
    int *foe = &fight->state->units[unit].foe;
    targets[0] = tb_slow_stands(fight, *foe) ? *foe : tb_slow_pick_foe(fight, unit);
    if (targets[0] == TB_SLOW_NONE)
        return 0;
    *foe = targets[0];
    return 1;
}

static void strike_targets(tb_slow_fight *fight, int unit, int action, const tb_slow_variables *variables, int nth)
{
    const tb_slow_selector *selector = &fight->battle->actions[action].target;
    int targets[TB_SLOW_UNITS], target_count = find_targets(fight, unit, selector, targets);
    for (int i = 0; i < target_count && goes_on(fight, unit); i++) {
        if (!selector->down && !tb_slow_stands(fight, targets[i]))
            continue;
        strike(fight, unit, targets[i], action, *variables, nth);
        if (tb_slow_side(fight, targets[i]) != tb_slow_side(fight, unit))
            tb_slow_fire(fight, TB_SLOW_ON_ATTACKED, targets[i], unit);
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
    // The present turn ends too, before the next ones do.
    double cooldown = tb_slow_whole(fight, tb_slow_number(cast, rules->cooldown, 0));
    fight->state->units[cast.a].cooldowns[action] = cooldown > 0 ? (int)cooldown + 1 : 0;
}

void tb_slow_use(tb_slow_fight *fight, int unit, int action)
{
    const tb_slow_action *rules = &fight->battle->actions[action];
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, fight->state->units[unit].foe);
    count(fight, unit, action, TB_SLOW_USES, 1);
    tb_slow_count(fight, TB_SLOW_SIDE_USES + tb_slow_side(fight, unit), 1);
    pay(cast, action);
    tb_slow_variables variables = {0};
    cast.variables = &variables;
    cast.action = rules;
    tb_slow_run(cast, rules->before);
    double strikes = goes_on(fight, unit) ? tb_slow_whole(fight, tb_slow_number(cast, rules->repeat, 1)) : 0;
    if (strikes > MOST_STRIKES)
        tb_slow_halt(fight, "too many strikes");
    for (int nth = 1; nth <= strikes && goes_on(fight, unit); nth++)
        strike_targets(fight, unit, action, &variables, nth);
    cast.b = fight->state->units[unit].foe;
    if (goes_on(fight, unit))
        tb_slow_run(cast, rules->after);
    tb_slow_settle(fight);
}
