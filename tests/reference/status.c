// How statuses come, fire and go.
#include <math.h>

#include "fight.h"

static tb_slow_holding *holding_of(const tb_slow_fight *fight, int unit, int status)
{
    return &fight->state->units[unit].statuses[status];
}

static tb_slow_cast cast_of(tb_slow_fight *fight, int holder, int attacker, int status)
{
    return (tb_slow_cast){.fight = fight, .a = holder, .b = attacker, .status = status};
}

static void put_on(tb_slow_fight *fight, int unit, int status, int turns, double power)
{
    tb_slow_holding *holding = holding_of(fight, unit, status);
    holding->stacks = holding->held ? (int)fmin(holding->stacks + 1, fight->battle->statuses[status].max_stacks) : 1;
    holding->held = true;
    holding->turns = fight->battle->blocks[unit].holds[status] ? 0 : turns;
    holding->power = power;
    holding->age = 0;
    holding->fresh = tb_slow_is_acting(fight, unit);
}

void tb_slow_apply(tb_slow_fight *fight, int by, int unit, int status, double turns, double power)
{
    int whole_turns = isinf(turns) ? 0 : (int)fmin(fmax(tb_slow_whole(fight, turns), 0), 1e9);
    if (fight->halt || !tb_slow_stands(fight, unit) || (whole_turns < 1 && !isinf(turns)))
        return;
    tb_slow_noted(fight, power);
    if (fight->battle->order != TB_SLOW_SIMULTANEOUS || by == unit) {
        put_on(fight, unit, status, whole_turns, power);
        return;
    }
    tb_slow_holding *holding = holding_of(fight, unit, status);
    holding->pending++;
    holding->pending_turns = whole_turns;
    holding->pending_power = power;
}

void tb_slow_land_statuses(tb_slow_fight *fight, int unit)
{
    for (int status = 0; status < fight->battle->status_count; status++)
        for (tb_slow_holding *holding = holding_of(fight, unit, status); holding->pending > 0; holding->pending--)
            put_on(fight, unit, status, holding->pending_turns, holding->pending_power);
}

void tb_slow_cure(tb_slow_fight *fight, int unit, int status)
{
    if (!fight->battle->blocks[unit].holds[status])
        holding_of(fight, unit, status)->held = false;
}

// Whether the holder's next trigger may run.
static bool run_outside_strike(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int attacker, int status)
{
    const tb_slow_node *script = fight->battle->statuses[status].scripts[trigger];
    if (script) {
        tb_slow_run(cast_of(fight, holder, attacker, status), script);
        tb_slow_settle(fight);
    }
    return !fight->halt && tb_slow_stands(fight, holder);
}

void tb_slow_fire(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int attacker)
{
    bool goes_on = !fight->halt && tb_slow_stands(fight, holder);
    for (int status = 0; goes_on && status < fight->battle->status_count; status++)
        if (holding_of(fight, holder, status)->held)
            goes_on = run_outside_strike(fight, trigger, holder, attacker, status);
}

double tb_slow_filter_damage(tb_slow_fight *fight, int holder, int attacker, double amount)
{
    for (int status = 0; status < fight->battle->status_count; status++) {
        const tb_slow_node *script = fight->battle->statuses[status].scripts[TB_SLOW_ON_DAMAGE];
        if (!script || !holding_of(fight, holder, status)->held || !tb_slow_stands(fight, holder))
            continue;
        tb_slow_variables variables = {0};
        tb_slow_bind(&variables, "amount", tb_slow_noted(fight, amount));
        tb_slow_cast cast = cast_of(fight, holder, attacker, status);
        cast.variables = &variables;
        tb_slow_run(cast, script);
        amount = fmax(0, tb_slow_whole(fight, variables.values[0].number));
    }
    return amount;
}

static void offer(tb_slow_cast cast, tb_slow_trigger trigger, bool even_if_down)
{
    tb_slow_fight *fight = cast.fight;
    for (cast.status = 0; cast.status < fight->battle->status_count && !cast.aiming->is_settled; cast.status++) {
        const tb_slow_node *script = fight->battle->statuses[cast.status].scripts[trigger];
        if (script && holding_of(fight, cast.a, cast.status)->held && (even_if_down || tb_slow_stands(fight, cast.a))) {
            tb_slow_run(cast, script);
            tb_slow_settle(fight);
        }
    }
}

int tb_slow_divert(tb_slow_fight *fight, int striker, int target)
{
    tb_slow_aiming aiming = {target, target, false};
    tb_slow_cast cast = tb_slow_cast_of(fight, target, striker);
    cast.aiming = &aiming;
    offer(cast, TB_SLOW_ON_TARGETED, fight->at_hand->action->relentless);
    for (cast.a = 0; cast.a < fight->battle->unit_count; cast.a++)
        if (tb_slow_side(fight, cast.a) == tb_slow_side(fight, target))
            offer(cast, TB_SLOW_INTERCEPT, false);
    return aiming.lands_on;
}

int tb_slow_forced_action(const tb_slow_fight *fight, int unit)
{
    for (int status = fight->battle->status_count - 1; status >= 0; status--)
        if (fight->battle->statuses[status].forced && holding_of(fight, unit, status)->held)
            return tb_slow_find_action(fight->battle, fight->battle->statuses[status].forced);
    return TB_SLOW_NONE;
}

bool tb_slow_skips(tb_slow_fight *fight, int unit)
{
    for (int status = 0; status < fight->battle->status_count; status++) {
        const tb_slow_node *skip = fight->battle->statuses[status].skip;
        if (skip && holding_of(fight, unit, status)->held &&
            tb_slow_test(cast_of(fight, unit, TB_SLOW_NONE, status), skip))
            return true;
    }
    return false;
}

// The statuses on one clock lose a turn, and those at 0 expire.
void tb_slow_run_down(tb_slow_fight *fight, int unit, bool rounds)
{
    bool expired[TB_SLOW_STATUSES] = {0}, goes_on = !fight->halt && tb_slow_stands(fight, unit);
    for (int status = 0; goes_on && status < fight->battle->status_count; status++) {
        tb_slow_holding *holding = holding_of(fight, unit, status);
        bool counts = fight->battle->statuses[status].counts_rounds == rounds && !holding->fresh;
        if (holding->held && counts && holding->turns > 0 && --holding->turns == 0) {
            holding->held = false;
            expired[status] = true;
        }
    }
    for (int status = 0; goes_on && status < fight->battle->status_count; status++)
        if (expired[status])
            goes_on = run_outside_strike(fight, TB_SLOW_ON_EXPIRE, unit, TB_SLOW_NONE, status);
}
