// How statuses come, fire and go.
#include <math.h>
#include <string.h>

#include "fight.h"

static tb_slow_holding *holding_of(const tb_slow_fight *fight, int unit, int status)
{
    return &fight->state->units[unit].statuses[status];
}

static tb_slow_cast cast_of(tb_slow_fight *fight, int holder, int attacker, int status)
{
    return (tb_slow_cast){.fight = fight, .a = holder, .b = attacker, .status = status};
}

static void run_trigger(tb_slow_cast cast, const tb_slow_node *script, bool is_reaction)
{
    bool outer = cast.fight->is_reacting;
    cast.fight->is_reacting = is_reaction;
    if (cast.fight->state->outcome == TB_SLOW_GOING)
        tb_slow_run(cast, script);
    cast.fight->is_reacting = outer;
}

void tb_slow_react(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int other, int status)
{
    tb_slow_cast cast = cast_of(fight, holder, other, status);
    cast.has_last_blow = trigger == TB_SLOW_ON_DOWN;
    run_trigger(cast, fight->battle->statuses[status].scripts[trigger], true);
}

void tb_slow_react_to(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int other)
{
    for (int status = 0; status < fight->battle->status_count; status++)
        if (tb_slow_stands(fight, holder) && holding_of(fight, holder, status)->held)
            tb_slow_react(fight, trigger, holder, other, status);
}

void tb_slow_signal(tb_slow_fight *fight, int holder, const char *name)
{
    for (int status = 0; status < fight->battle->status_count; status++) {
        const tb_slow_formulas *handlers = &fight->battle->statuses[status].handlers;
        for (int i = 0; i < handlers->count; i++)
            if (strcmp(handlers->items[i].name, name) == 0 && tb_slow_stands(fight, holder) &&
                holding_of(fight, holder, status)->held)
                run_trigger(cast_of(fight, holder, TB_SLOW_NONE, status), handlers->items[i].formula, true);
    }
}

bool tb_slow_is_undying(const tb_slow_fight *fight, int unit)
{
    for (int status = 0; status < fight->battle->status_count; status++)
        if (fight->battle->statuses[status].undying && holding_of(fight, unit, status)->held)
            return true;
    return false;
}

static void put_on(tb_slow_fight *fight, int unit, int status, int turns, double power, int times)
{
    tb_slow_holding *holding = holding_of(fight, unit, status);
    bool is_new = !holding->held;
    holding->stacks = (int)fmin((is_new ? 0 : holding->stacks) + times, fight->battle->statuses[status].max_stacks);
    holding->held = true;
    holding->turns = tb_slow_form_of(fight, unit)->holds[status] ? 0 : turns;
    holding->power = power;
    holding->age = 0;
    holding->fresh = tb_slow_is_acting(fight, unit);
    if (is_new)
        tb_slow_react(fight, TB_SLOW_ON_GAIN, unit, TB_SLOW_NONE, status);
}

void tb_slow_apply(tb_slow_fight *fight, int by, int unit, int status, double turns, double power)
{
    int whole_turns = isinf(turns) ? 0 : (int)fmin(fmax(tb_slow_whole(fight, turns), 0), 1e9);
    if (fight->halt || !tb_slow_stands(fight, unit) || (whole_turns < 1 && !isinf(turns)))
        return;
    tb_slow_noted(fight, power);
    tb_slow_holding *holding = holding_of(fight, unit, status);
    holding->source = tb_slow_link(unit, by);
    if (fight->battle->order != TB_SLOW_SIMULTANEOUS || by == unit || fight->is_felling || fight->is_landing) {
        put_on(fight, unit, status, whole_turns, power, 1);
        return;
    }
    holding->pending++;
    holding->pending_turns = whole_turns;
    holding->pending_power = power;
}

void tb_slow_land_statuses(tb_slow_fight *fight, int unit)
{
    for (int status = 0; status < fight->battle->status_count; status++) {
        tb_slow_holding *holding = holding_of(fight, unit, status);
        if (holding->pending > 0)
            put_on(fight, unit, status, holding->pending_turns, holding->pending_power, holding->pending);
        holding->pending = 0;
    }
}

void tb_slow_cure(tb_slow_fight *fight, int unit, int status)
{
    if (tb_slow_form_of(fight, unit)->holds[status] || !holding_of(fight, unit, status)->held)
        return;
    holding_of(fight, unit, status)->held = false;
    tb_slow_react(fight, TB_SLOW_ON_LOSE, unit, TB_SLOW_NONE, status);
}

// Whether the holder's next trigger may run.
static bool run_outside_strike(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int attacker, int status)
{
    const tb_slow_node *script = fight->battle->statuses[status].scripts[trigger];
    if (script) {
        run_trigger(cast_of(fight, holder, attacker, status), script, false);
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
        run_trigger(cast, script, false);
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
            run_trigger(cast, script, false);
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
        bool counts = fight->battle->statuses[status].clock == (rounds ? TB_SLOW_ROUND_CLOCK : TB_SLOW_TURN_CLOCK) &&
                      !holding->fresh;
        if (holding->held && counts && holding->turns > 0 && --holding->turns == 0) {
            holding->held = false;
            expired[status] = true;
        }
    }
    for (int status = 0; status < fight->battle->status_count; status++) {
        if (expired[status] && tb_slow_stands(fight, unit))
            run_outside_strike(fight, TB_SLOW_ON_EXPIRE, unit, TB_SLOW_NONE, status);
        if (expired[status] && fight->battle->statuses[status].scripts[TB_SLOW_ON_LOSE]) {
            tb_slow_react(fight, TB_SLOW_ON_LOSE, unit, TB_SLOW_NONE, status);
            tb_slow_settle(fight);
        }
    }
    tb_slow_settle(fight);
}
