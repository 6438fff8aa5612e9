// Whom a selector picks.
#include "fight.h"

void tb_slow_add(tb_slow_pool *pool, int member, double measure)
{
    pool->members[pool->count] = member;
    pool->measures[pool->count++] = measure;
}

void tb_slow_add_weighted(tb_slow_fight *fight, tb_slow_pool *pool, int member, double weight)
{
    if (tb_slow_noted(fight, weight) < 0)
        tb_slow_halt(fight, "a negative weight");
    if (weight > 0)
        tb_slow_add(pool, member, weight);
}

int tb_slow_draw(tb_slow_fight *fight, const tb_slow_pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        double rest = 0;
        for (int later = i; later < pool->count; later++)
            rest += pool->measures[later];
        if (tb_slow_chance(fight, pool->measures[i] / rest))
            return pool->members[i];
    }
    return TB_SLOW_NONE;
}

bool tb_slow_is_in_reach(const tb_slow_fight *fight, const tb_slow_selector *selector, int unit)
{
    tb_slow_presence presence = fight->state->units[unit].presence;
    return (selector->standing && presence == TB_SLOW_STANDING) || (selector->down && presence == TB_SLOW_DOWN);
}

static void add_side(tb_slow_cast cast, const tb_slow_selector *selector, int side, tb_slow_pool *found)
{
    tb_slow_fight *fight = cast.fight;
    for (cast.b = 0; cast.b < fight->battle->unit_count; cast.b++) {
        if (tb_slow_side(fight, cast.b) != side || !tb_slow_is_in_reach(fight, selector, cast.b) ||
            !tb_slow_test(cast, selector->where))
            continue;
        if (selector->pick == TB_SLOW_WEIGHTED)
            tb_slow_add_weighted(fight, found, cast.b, tb_slow_number(cast, selector->measure, 0));
        else
            tb_slow_add(found, cast.b, tb_slow_noted(fight, tb_slow_number(cast, selector->measure, 0)));
    }
}

tb_slow_pool tb_slow_candidates(tb_slow_cast cast, const tb_slow_selector *selector)
{
    tb_slow_pool found = {0};
    cast.variables = NULL;
    if (selector->pick == TB_SLOW_SELF) {
        tb_slow_add(&found, cast.a, 0);
        return found;
    }
    if (selector->foes)
        add_side(cast, selector, !tb_slow_side(cast.fight, cast.a), &found);
    if (selector->allies)
        add_side(cast, selector, tb_slow_side(cast.fight, cast.a), &found);
    return found;
}

static int pick_one(tb_slow_fight *fight, const tb_slow_selector *selector, const tb_slow_pool *found)
{
    if (selector->pick == TB_SLOW_WEIGHTED)
        return tb_slow_draw(fight, found);
    int best = 0;
    for (int i = 0; i < found->count; i++)
        if ((selector->pick == TB_SLOW_LOWEST && found->measures[i] < found->measures[best]) ||
            (selector->pick == TB_SLOW_HIGHEST && found->measures[i] > found->measures[best]))
            best = i;
    return found->members[best];
}

static tb_slow_pool without(const tb_slow_pool *pool, int member)
{
    tb_slow_pool rest = {0};
    for (int i = 0; i < pool->count; i++)
        if (pool->members[i] != member)
            tb_slow_add(&rest, pool->members[i], pool->measures[i]);
    return rest;
}

static bool is_fixed(tb_slow_cast cast, const tb_slow_selector *selector)
{
    return selector->fixed && tb_slow_test(cast, selector->fixed);
}

// The aim if it qualifies, whatever it weighs. A fixed one gives way to the first who does, and another to the
// selector.
static int settle_aim(tb_slow_cast cast, const tb_slow_selector *selector, int aim)
{
    if (aim == TB_SLOW_NONE)
        return aim;
    tb_slow_selector unranked = {TB_SLOW_FIRST,      selector->foes, selector->allies,
                                 selector->standing, selector->down, .where = selector->where};
    tb_slow_pool qualified = tb_slow_candidates(cast, &unranked);
    if (without(&qualified, aim).count < qualified.count)
        return aim;
    bool is_ally = aim < TB_SLOW_UNITS && tb_slow_side(cast.fight, aim) == tb_slow_side(cast.fight, cast.a);
    bool is_on_side = aim == TB_SLOW_UNITS || (is_ally ? selector->allies : selector->foes);
    return is_on_side && qualified.count && is_fixed(cast, selector) ? qualified.members[0] : TB_SLOW_NONE;
}

tb_slow_pool tb_slow_select(tb_slow_cast cast, const tb_slow_selector *selector, int aim)
{
    tb_slow_pool found = tb_slow_candidates(cast, selector), picked = {0};
    if (selector->pick == TB_SLOW_ALL || selector->pick == TB_SLOW_SELF)
        return found;
    aim = found.count || is_fixed(cast, selector) ? settle_aim(cast, selector, aim) : TB_SLOW_NONE;
    while ((found.count > 0 || aim != TB_SLOW_NONE) && picked.count < (selector->count ? selector->count : 1)) {
        int unit = aim != TB_SLOW_NONE ? aim : pick_one(cast.fight, selector, &found);
        tb_slow_add(&picked, unit, 0);
        if (!selector->replaces)
            found = without(&found, unit);
        aim = TB_SLOW_NONE;
    }
    return picked;
}

int tb_slow_pick_foe(tb_slow_fight *fight, int unit)
{
    tb_slow_cast cast = tb_slow_cast_of(fight, unit, TB_SLOW_NONE);
    tb_slow_pool picked = tb_slow_select(cast, &tb_slow_form_of(fight, unit)->target, TB_SLOW_NONE);
    return picked.count ? picked.members[0] : TB_SLOW_NONE;
}
