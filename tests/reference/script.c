// What the names of a battle mean in a formula.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "fight.h"
#include "reader.h"

static bool is(const char *name, const char *wanted)
{
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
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
    const tb_slow_node *start = tb_slow_form_of(fight, unit)->stats[slot].start;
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
    if (cast->status == TB_SLOW_NONE ||
        !(is(name, "power") || is(name, "stacks") || is(name, "age") || is(name, "turns") || is(name, "source")))
        tb_slow_unsupported("this part of a status", name);
    return &cast->fight->state->units[cast->a].statuses[cast->status];
}

static int fight_value_named(const tb_slow_fight *fight, const char *name)
{
    const tb_value *given = fight->battle->fight_values;
    for (int i = 0; given && i < given->count; i++)
        if (is(given->keys[i], name))
            return i;
    tb_slow_unsupported("this fight value", name);
}

static tb_slow_value read_name(const tb_slow_scope *scope, const char *name)
{
    const tb_slow_cast *cast = scope->game;
    const tb_slow_fight *fight = cast->fight;
    if (is(name, "a") && cast->a != TB_SLOW_NONE)
        return tb_slow_unit_value(cast->a);
    if (is(name, "b") && cast->b != TB_SLOW_NONE)
        return tb_slow_unit_value(cast->b);
    if (is(name, "target") && cast->aiming)
        return tb_slow_unit_value(cast->aiming->aimed_at);
    if (is(name, "nobody"))
        return tb_slow_unit_value(TB_SLOW_NONE);
    if (is(name, "acting") && fight->last_actor)
        return tb_slow_unit_value(*fight->last_actor);
    if (is(name, "acting"))
        return tb_slow_unit_value(fight->state->turn.under_way ? fight->state->turn.actor : TB_SLOW_NONE);
    if (is(name, "turn"))
        return (tb_slow_value){.number = fmax(fight->battle->order != TB_SLOW_GAUGES,
                                              fight->between_waves ? fight->rounds_of_last_wave : fight->state->round)};
    if (is(name, "wave"))
        return (tb_slow_value){.number = fight->state->wave + !fight->between_waves};
    if ((is(name, "allies") || is(name, "foes")) && cast->a != TB_SLOW_NONE)
        return tb_slow_group(fight, 1 << (tb_slow_side(fight, cast->a) ^ is(name, "foes")), true, false);
    int sides = 1 + tb_slow_position(name, (const char *[]){"player", "enemy", "everyone", NULL});
    if (!sides)
        tb_slow_unsupported("this name", name);
    return tb_slow_group(fight, sides, true, false);
}

// A variable of the use or strike, or else one of the action's values, or else 0.
static tb_slow_value read_action(const tb_slow_cast *cast, const char *name)
{
    const tb_slow_at_hand *at_hand = cast->fight->at_hand;
    const tb_slow_action *action = cast->action ? cast->action : at_hand ? at_hand->action : NULL;
    if (at_hand && at_hand->action == action) {
        if (is(name, "hit"))
            return (tb_slow_value){.number = at_hand->hit};
        if (tb_slow_variable(at_hand->variables, name))
            return *tb_slow_variable(at_hand->variables, name);
    }
    const tb_value *value = action ? tb_get(action->values, name) : NULL;
    if (value && value->type == TB_TEXT)
        return (tb_slow_value){.text = value->text};
    return (tb_slow_value){.number = value ? value->number : 0};
}

static tb_slow_value read_stat(const tb_slow_scope *scope, int unit, const char *name)
{
    const tb_slow_cast *cast = scope->game;
    tb_slow_fight *fight = cast->fight;
    if (unit == TB_SLOW_NONE)
        return (tb_slow_value){0};
    const tb_slow_block *block = &fight->battle->blocks[unit];
    if (is(name, "name"))
        return (tb_slow_value){.text = tb_slow_name_of(block)};
    const tb_slow_member *assigned = scope->assigned;
    bool is_assigned = assigned && !assigned->owner && assigned->unit == unit && tb_same_name(assigned->name, name);
    int limit = is_assigned ? 0 : fight->battle->status_count;
    return (tb_slow_value){
        .number = modified_stat(fight, unit, name, cast->modifies ? cast->status : limit),
        .text = tb_slow_form_of(fight, unit)->stats[slot_of(fight, unit, name)].text,
    };
}

static tb_slow_value read_member(const tb_slow_scope *scope, tb_slow_member member)
{
    const tb_slow_cast *cast = scope->game;
    tb_slow_fight *fight = cast->fight;
    const char *name = member.name;
    if (!member.owner)
        return read_stat(scope, member.unit, name);
    if (is(member.owner, "team"))
        return (tb_slow_value){.number = *team_stat(fight, cast->a, name)};
    if (is(member.owner, "action"))
        return read_action(cast, name);
    if (is(member.owner, "fight")) {
        int slot = fight_value_named(fight, name);
        return (tb_slow_value){.number = fight->state->fight_values[slot],
                               .is_unit = fight->battle->fight_values->items[slot]->type == TB_TEXT};
    }
    const tb_slow_holding *holding = holding_of(cast, name);
    if (is(name, "source"))
        return tb_slow_unit_value(tb_slow_linked(cast->a, holding->source));
    if (is(name, "turns"))
        return (tb_slow_value){.number = holding->held ? holding->turns : 0};
    int count = is(name, "age") ? holding->age : holding->stacks;
    return (tb_slow_value){.number = is(name, "power") ? holding->power : count};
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

static double *place_of(const tb_slow_cast *cast, tb_slow_member member)
{
    if (is(member.owner, "team"))
        return team_stat(cast->fight, cast->a, member.name);
    if (is(member.owner, "fight"))
        return &cast->fight->state->fight_values[fight_value_named(cast->fight, member.name)];
    if (!is(member.owner, "status") || !is(member.name, "power"))
        tb_slow_unsupported("how to assign to", member.name);
    return &holding_of(cast, member.name)->power;
}

static void assign(const tb_slow_scope *scope, tb_slow_member member, const char *symbol, tb_slow_value value)
{
    const tb_slow_cast *cast = scope->game;
    tb_slow_fight *fight = cast->fight;
    if (member.owner && is(member.owner, "status") && is(member.name, "turns")) {
        tb_slow_holding *holding = holding_of(cast, member.name);
        if (holding->held && !tb_slow_form_of(fight, cast->a)->holds[cast->status])
            holding->turns = (int)fmax(0, tb_slow_whole(fight, combine(scope, holding->turns, symbol, value.number)));
    } else if (member.owner) {
        double *place = place_of(cast, member);
        *place = tb_slow_noted(fight, combine(scope, *place, symbol, value.number));
    } else if (member.unit != TB_SLOW_NONE) {
        int unit = member.unit, slot = slot_of(fight, unit, member.name);
        set_stat(fight, unit, slot, combine(scope, own_stat(fight, unit, slot), symbol, value.number),
                 cast->a == unit ? TB_SLOW_NONE : cast->a);
    }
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
    double left = fmax(0, tb_slow_funds(fight, unit, cost_key) - amount);
    if (team_key(cost_key))
        *team_stat(fight, unit, team_key(cost_key)) = tb_slow_noted(fight, left);
    else
        set_stat(fight, unit, slot_of(fight, unit, cost_key), left, TB_SLOW_NONE);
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
                           read_member,
                           assign,
                           tb_slow_call_in_battle,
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
    if (fight->called != TB_SLOW_GOING && !called_by_outer_script)
        tb_slow_end(fight, fight->called);
    if (script && !fight->is_reacting && !fight->battle->ends_between_actions) // a side may have left
        tb_slow_give_verdict(fight);
}
