// What the names and functions of a battle mean in a formula.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "fight.h"
#include "reader.h"

static bool is(const char *name, const char *wanted)
{
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static int unit_named(const tb_slow_cast *cast, const char *name)
{
    int unit = is(name, "a") ? cast->a : is(name, "b") ? cast->b : TB_SLOW_NONE;
    if (unit == TB_SLOW_NONE)
        tb_slow_unsupported("this name", name);
    return unit;
}

static int slot_of(const tb_slow_fight *fight, int unit, const char *name)
{
    int slot = tb_slow_find_stat(&fight->battle->blocks[unit], name);
    if (slot == fight->battle->blocks[unit].stat_count)
        tb_slow_unsupported("this stat", name);
    return slot;
}

static double own_stat(tb_slow_fight *fight, int unit, int slot);

static double starting_stat(tb_slow_fight *fight, int unit, int slot)
{
    const tb_slow_node *start = fight->battle->blocks[unit].stats[slot].start;
    if (!start && slot == TB_SLOW_MAX_HP)
        return own_stat(fight, unit, TB_SLOW_HP);
    double value = tb_slow_number(tb_slow_cast_of(fight, unit, TB_SLOW_NONE), start, 0);
    return slot == TB_SLOW_HP || slot == TB_SLOW_MAX_HP ? tb_slow_whole(fight, value) : tb_slow_noted(fight, value);
}

// A stat's formula may read other stats in any order, so each is worked out when it is first needed.
static double own_stat(tb_slow_fight *fight, int unit, int slot)
{
    if (fight->unset[slot]) {
        fight->unset[slot] = false;
        fight->state->units[unit].stats[slot] = starting_stat(fight, unit, slot);
    }
    return fight->state->units[unit].stats[slot];
}

void tb_slow_roll_stats(tb_slow_fight *fight, int unit)
{
    int stat_count = fight->battle->blocks[unit].stat_count;
    for (int slot = 0; slot < stat_count; slot++)
        fight->unset[slot] = true;
    for (int slot = 0; slot < stat_count; slot++)
        own_stat(fight, unit, slot);
    if (tb_slow_hp(fight, unit) < 1 || tb_slow_hp(fight, unit) > own_stat(fight, unit, TB_SLOW_MAX_HP))
        tb_slow_halt(fight, "a starting hp outside 1..max_hp");
}

// The last status before `limit` that modifies the stat decides it, and its formula asks the same of those before it.
static double modified_stat(tb_slow_fight *fight, int unit, const char *name, int limit)
{
    for (int status = limit - 1; status >= 0; status--) {
        const tb_slow_formulas *modify = &fight->battle->statuses[status].modify;
        for (int i = 0; i < modify->count; i++)
            if (fight->state->units[unit].statuses[status].held && tb_same_name(modify->items[i].name, name))
                return tb_slow_number((tb_slow_cast){fight, unit, TB_SLOW_NONE, status, true, .variables = NULL},
                                      modify->items[i].formula, 0);
    }
    return own_stat(fight, unit, slot_of(fight, unit, name));
}

static double *team_stat(tb_slow_fight *fight, int unit, const char *name)
{
    for (int i = 0; i < fight->battle->team.count; i++)
        if (tb_same_name(fight->battle->team.items[i].name, name))
            return &fight->state->team[tb_slow_side(fight, unit)][i];
    tb_slow_unsupported("this team stat", name);
}

static tb_slow_holding *holding_of(const tb_slow_cast *cast, const char *name)
{
    if (cast->status == TB_SLOW_NONE || !(is(name, "power") || is(name, "stacks") || is(name, "age")))
        tb_slow_unsupported("this part of a status", name);
    return &cast->fight->state->units[cast->a].statuses[cast->status];
}

static tb_slow_value read_bare_name(const tb_slow_cast *cast, const char *name)
{
    int side = tb_slow_side(cast->fight, cast->a);
    if (is(name, "turn"))
        return (tb_slow_value){.number = cast->fight->state->round};
    if (is(name, "allies") || is(name, "foes"))
        return (tb_slow_value){.number = tb_slow_standing(cast->fight, is(name, "allies") ? side : !side)};
    return (tb_slow_value){.number = unit_named(cast, name), .is_unit = true};
}

static tb_slow_value read_name(const tb_slow_scope *scope, const char *owner, const char *name)
{
    const tb_slow_cast *cast = scope->game;
    tb_slow_fight *fight = cast->fight;
    if (!owner)
        return read_bare_name(cast, name);
    if (is(owner, "team"))
        return (tb_slow_value){.number = *team_stat(fight, cast->a, name)};
    if (is(owner, "status")) {
        const tb_slow_holding *holding = holding_of(cast, name);
        int count = is(name, "age") ? holding->age : holding->stacks;
        return (tb_slow_value){.number = is(name, "power") ? holding->power : count};
    }
    int unit = unit_named(cast, owner);
    const tb_slow_block *block = &fight->battle->blocks[unit];
    if (is(name, "name"))
        return (tb_slow_value){.text = tb_slow_name_of(block)};
    const char *assignee = scope->assigned ? scope->assigned->parts[0]->text : "";
    bool is_assigned = (is(assignee, "a") || is(assignee, "b")) && unit_named(cast, assignee) == unit &&
                       tb_same_name(scope->assigned->parts[1]->text, name);
    int limit = is_assigned ? 0 : fight->battle->status_count;
    return (tb_slow_value){
        .number = modified_stat(fight, unit, name, cast->modifies ? cast->status : limit),
        .text = block->stats[slot_of(fight, unit, name)].text,
    };
}

static void set_stat(tb_slow_fight *fight, int unit, int slot, double value, int credited)
{
    if (slot == TB_SLOW_HP)
        tb_slow_change_hp(fight, unit, tb_slow_whole(fight, value) - tb_slow_hp(fight, unit), credited);
    else if (slot == TB_SLOW_MAX_HP)
        tb_slow_set_max_hp(fight, unit, tb_slow_whole(fight, value), credited);
    else
        fight->state->units[unit].stats[slot] = tb_slow_noted(fight, value);
}

static double combine(const tb_slow_scope *scope, double old, const char *symbol, double value)
{
    return symbol[0] == '=' ? value : tb_slow_operate(scope, symbol, old, value);
}

static int unless_same(int doer, int unit)
{
    return doer == unit ? TB_SLOW_NONE : doer;
}

static void assign(const tb_slow_scope *scope, const char *owner, const char *name, const char *symbol, double value)
{
    const tb_slow_cast *cast = scope->game;
    tb_slow_fight *fight = cast->fight;
    if (is(owner, "team") || (is(owner, "status") && is(name, "power"))) {
        double *place = is(owner, "team") ? team_stat(fight, cast->a, name) : &holding_of(cast, name)->power;
        *place = tb_slow_noted(fight, combine(scope, *place, symbol, value));
        return;
    }
    int unit = unit_named(cast, owner), slot = slot_of(fight, unit, name);
    set_stat(fight, unit, slot, combine(scope, own_stat(fight, unit, slot), symbol, value), unless_same(cast->a, unit));
}

static const char *team_key(const char *cost_key)
{
    return strncmp(cost_key, "team.", strlen("team.")) == 0 ? cost_key + strlen("team.") : NULL;
}

double tb_slow_funds(tb_slow_fight *fight, int unit, const char *cost_key)
{
    if (team_key(cost_key))
        return *team_stat(fight, unit, team_key(cost_key));
    return own_stat(fight, unit, slot_of(fight, unit, cost_key));
}

void tb_slow_pay(tb_slow_fight *fight, int unit, const char *cost_key, double amount)
{
    double left = tb_slow_funds(fight, unit, cost_key) - amount;
    if (team_key(cost_key))
        *team_stat(fight, unit, team_key(cost_key)) = tb_slow_noted(fight, left);
    else
        set_stat(fight, unit, slot_of(fight, unit, cost_key), left, TB_SLOW_NONE);
}

static const char *text_of(tb_slow_value argument)
{
    if (!argument.text)
        tb_slow_unsupported("this argument", "a name was needed");
    return argument.text;
}

static bool call_on_unit(const tb_slow_cast *cast, const char *name, const tb_slow_value *arguments, int count,
                         double *result)
{
    tb_slow_fight *fight = cast->fight;
    const tb_slow_battle *battle = fight->battle;
    int unit = (int)arguments[0].number;
    if (is(name, "has"))
        *result = fight->state->units[unit].statuses[tb_slow_find_status(battle, text_of(arguments[1]))].held;
    else if (is(name, "apply"))
        tb_slow_apply(fight, cast->a, unit, tb_slow_find_status(battle, text_of(arguments[1])),
                      count > 2 ? arguments[2].number : INFINITY, count > 3 ? arguments[3].number : 0);
    else if (is(name, "cure"))
        tb_slow_cure(fight, unit, tb_slow_find_status(battle, text_of(arguments[1])));
    else if (is(name, "strike"))
        tb_slow_free_strike(fight, unit, (int)arguments[1].number, tb_slow_find_action(battle, text_of(arguments[2])));
    else if (is(name, "revive"))
        tb_slow_revive(fight, unit, tb_slow_whole(fight, arguments[1].number), unless_same(cast->a, unit));
    else if (is(name, "advance"))
        tb_slow_advance(fight, unit, tb_slow_noted(fight, arguments[1].number));
    else
        return false;
    return true;
}

static void call_end(tb_slow_fight *fight, const char *name)
{
    int outcome = tb_slow_position(name, tb_slow_outcome_names);
    if (outcome < TB_SLOW_WIN || outcome > TB_SLOW_FLED)
        tb_slow_unsupported("this ending", name);
    if (fight->called == TB_SLOW_GOING)
        fight->called = (tb_slow_outcome)outcome;
}

static bool call(const tb_slow_scope *scope, const char *name, const tb_slow_value *arguments, int count,
                 double *result)
{
    const tb_slow_cast *cast = scope->game;
    if (is(name, "summon"))
        tb_slow_summon(cast->fight, tb_slow_side(cast->fight, cast->a), text_of(arguments[0]));
    else if (is(name, "end"))
        call_end(cast->fight, text_of(arguments[0]));
    else
        return arguments[0].is_unit && call_on_unit(cast, name, arguments, count, result);
    return true;
}

double tb_slow_number(tb_slow_cast cast, const tb_slow_node *formula, double fallback)
{
    if (!formula)
        return fallback;
    tb_slow_fight *fight = cast.fight;
    tb_slow_variables own;
    own.count = 0;
    tb_slow_scope scope = {&fight->battle->library,
                           fight->rng,
                           cast.variables ? cast.variables : &own,
                           &fight->halt,
                           read_name,
                           assign,
                           call,
                           .game = &cast};
    return tb_slow_evaluate(&scope, formula).number;
}

bool tb_slow_test(tb_slow_cast cast, const tb_slow_node *condition)
{
    double value = tb_slow_number(cast, condition, 1);
    return tb_slow_noted(cast.fight, (value > 0) - (value < 0)) != 0;
}

void tb_slow_run(tb_slow_cast cast, const tb_slow_node *script)
{
    tb_slow_fight *fight = cast.fight;
    bool called_by_outer_script = fight->called != TB_SLOW_GOING;
    const tb_slow_action *outer = fight->credited_action;
    fight->credited_action = cast.action;
    tb_slow_number(cast, script, 0);
    fight->credited_action = outer;
    if (fight->called != TB_SLOW_GOING && !called_by_outer_script) {
        tb_slow_fell(fight);
        tb_slow_end(fight, fight->called);
    }
}
