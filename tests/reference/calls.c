// What the functions of a battle do in a formula.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fight.h"
#include "reader.h"

typedef struct call {
    const tb_slow_cast *cast;
    const char *name;
    const tb_slow_value *arguments;
    int count;
} call;

static bool is(const call *made, const char *wanted)
{
    return made->name[0] == wanted[0] && strcmp(made->name, wanted) == 0;
}

static const char *text_at(const call *made, int position)
{
    if (!made->arguments[position].text)
        tb_slow_unsupported("this argument", "a name was needed");
    return made->arguments[position].text;
}

static double number_at(const call *made, int position, double fallback)
{
    return position < made->count ? made->arguments[position].number : fallback;
}

static int unit_at(const call *made, int position)
{
    return (int)number_at(made, position, TB_SLOW_NONE);
}

static int status_at(const call *made, int position)
{
    return tb_slow_find_status(made->cast->fight->battle, text_at(made, position));
}

static int action_at(const call *made, int position)
{
    return tb_slow_find_action(made->cast->fight->battle, text_at(made, position));
}

tb_slow_value tb_slow_group(const tb_slow_fight *fight, int sides, bool standing, bool down)
{
    tb_slow_value group = {.sides = sides};
    tb_slow_selector reach = {.standing = standing, .down = down};
    for (int unit = 0; unit < fight->battle->unit_count; unit++)
        if (sides >> tb_slow_side(fight, unit) & 1 && tb_slow_is_in_reach(fight, &reach, unit)) {
            group.members |= 1U << unit;
            group.number++;
        }
    return group;
}

// standing(), fallen() and present(): those of a side, or whether a unit is one.
static tb_slow_value ask_presence(const call *made)
{
    int sides = made->arguments[0].sides, unit = unit_at(made, 0);
    tb_slow_value group =
        tb_slow_group(made->cast->fight, sides ? sides : ~0, !is(made, "fallen"), !is(made, "standing"));
    return sides ? group : (tb_slow_value){.number = unit != TB_SLOW_NONE && group.members >> unit & 1};
}

// 'orc' or 'orc 2', among the units of this wave.
static int find_unit(const tb_slow_fight *fight, const char *wanted)
{
    size_t length = strcspn(wanted, " ");
    long nth = wanted[length] ? strtol(wanted + length, NULL, 10) : 1;
    for (int unit = 0; unit < fight->battle->unit_count; unit++) {
        const char *name = tb_slow_name_of(&fight->battle->blocks[unit]);
        bool is_so_named = strlen(name) == length && strncmp(name, wanted, length) == 0;
        if (is_so_named && fight->state->units[unit].presence != TB_SLOW_ABSENT && --nth == 0)
            return unit;
    }
    return TB_SLOW_NONE;
}

static bool is_tagged(const tb_slow_cast *cast, const char *tag)
{
    const tb_slow_at_hand *at_hand = cast->fight->at_hand;
    const tb_slow_action *action = cast->action ? cast->action : at_hand ? at_hand->action : NULL;
    for (int i = 0; action && i < tb_slow_item_count(action->tags); i++)
        if (strcmp(tb_slow_item(action->tags, i)->text, tag) == 0)
            return true;
    return false;
}

// has(), turns_of(), stacks_of(), power_of() and source_of().
static tb_slow_value ask_of_status(const call *made)
{
    int unit = unit_at(made, 0);
    tb_slow_holding holding = {0};
    if (unit != TB_SLOW_NONE && made->cast->fight->state->units[unit].statuses[status_at(made, 1)].held)
        holding = made->cast->fight->state->units[unit].statuses[status_at(made, 1)];
    if (is(made, "source_of"))
        return tb_slow_unit_value(holding.held ? tb_slow_linked(unit, holding.source) : TB_SLOW_NONE);
    int count = is(made, "has") ? holding.held : is(made, "turns_of") ? holding.turns : holding.stacks;
    return (tb_slow_value){.number = is(made, "power_of") ? holding.power : count};
}

static double ask_of_gauge(const call *made)
{
    if (unit_at(made, 0) == TB_SLOW_NONE || made->cast->fight->between_waves)
        return 0;
    const tb_slow_gauge *gauge = &made->cast->fight->state->units[unit_at(made, 0)].gauge;
    double level = round(gauge->level * 1e12) / 1e12; // fifty gains of 0.02 make 1, as on paper
    return is(made, "rounds_of") ? gauge->rounds : gauge->stage == TB_SLOW_FILLING ? level : 1;
}

static bool answer(const call *made, tb_slow_value *result)
{
    const tb_slow_fight *fight = made->cast->fight;
    if (is(made, "standing") || is(made, "fallen") || is(made, "present"))
        *result = ask_presence(made);
    else if (is(made, "unit"))
        *result = tb_slow_unit_value(find_unit(fight, text_at(made, 0)));
    else if (is(made, "tagged"))
        result->number = is_tagged(made->cast, text_at(made, 0));
    else if (is(made, "has") || is(made, "turns_of") || is(made, "stacks_of") || is(made, "power_of") ||
             is(made, "source_of"))
        *result = ask_of_status(made);
    else if (is(made, "gauge") || is(made, "rounds_of"))
        result->number = ask_of_gauge(made);
    else
        return false;
    return true;
}

static void divert(tb_slow_aiming *aiming, int unit)
{
    if (!aiming->is_settled)
        aiming->lands_on = unit;
    aiming->is_settled = true;
}

static void strike(const call *made, int striker)
{
    const tb_slow_cast *cast = made->cast;
    if (tb_slow_has_life(cast->fight, striker) || (cast->has_last_blow && striker == cast->a))
        tb_slow_free_strike(cast->fight, striker, unit_at(made, 1), action_at(made, 2));
}

static void act_on_unit(const call *made, int unit)
{
    tb_slow_fight *fight = made->cast->fight;
    int doer = made->cast->a;
    if (is(made, "apply"))
        tb_slow_apply(fight, doer, unit, status_at(made, 1), number_at(made, 2, INFINITY), number_at(made, 3, 0));
    else if (is(made, "cure"))
        tb_slow_cure(fight, unit, status_at(made, 1));
    else if (is(made, "strike"))
        strike(made, unit);
    else if (is(made, "signal"))
        tb_slow_signal(fight, unit, text_at(made, 1));
    else if (is(made, "transform"))
        tb_slow_transform(fight, unit, text_at(made, 1));
    else if (is(made, "leave"))
        tb_slow_leave(fight, unit);
    else if (is(made, "summon"))
        tb_slow_bring_in(fight, unit);
    else if (is(made, "use"))
        tb_slow_use_unbidden(fight, unit, action_at(made, 1), unit_at(made, 2));
    else if (is(made, "revive"))
        tb_slow_revive(fight, unit, tb_slow_whole(fight, number_at(made, 1, 0)), doer == unit ? TB_SLOW_NONE : doer);
    else if (is(made, "advance"))
        tb_slow_advance(fight, unit, tb_slow_noted(fight, number_at(made, 1, 0)));
    else if (is(made, "interrupt"))
        tb_slow_interrupt(fight, unit);
    else if (is(made, "rechoose"))
        tb_slow_rechoose(fight, unit);
    else if (is(made, "redirect"))
        divert(made->cast->aiming, unit);
    else
        tb_slow_unsupported("this function of a unit", made->name);
}

// A script of the encounter has no side of its own.
static void summon(const tb_slow_cast *cast, const char *name)
{
    if (cast->a != TB_SLOW_NONE)
        tb_slow_summon(cast->fight, tb_slow_side(cast->fight, cast->a), name);
    else if (!tb_slow_summon(cast->fight, TB_SLOW_ENEMY, name))
        tb_slow_summon(cast->fight, TB_SLOW_PLAYER, name);
}

static void end(tb_slow_fight *fight, const char *name)
{
    int outcome = tb_slow_position(name, tb_slow_outcome_names);
    if (outcome < TB_SLOW_WIN || outcome > TB_SLOW_FLED)
        tb_slow_unsupported("this ending", name);
    if (fight->called == TB_SLOW_GOING)
        fight->called = (tb_slow_outcome)outcome;
}

static bool act(const call *made)
{
    if (made->arguments[0].is_unit) {
        if (unit_at(made, 0) != TB_SLOW_NONE && !(is(made, "strike") && unit_at(made, 1) == TB_SLOW_NONE))
            act_on_unit(made, unit_at(made, 0));
    } else if (is(made, "summon")) {
        summon(made->cast, text_at(made, 0));
    } else if (is(made, "end")) {
        end(made->cast->fight, text_at(made, 0));
    } else if (is(made, "cancel")) {
        divert(made->cast->aiming, TB_SLOW_NONE);
    } else if (is(made, "settle")) {
        tb_slow_settle(made->cast->fight);
    } else {
        return false;
    }
    return true;
}

bool tb_slow_call_in_battle(const tb_slow_scope *scope, const char *name, const tb_slow_value *arguments, int count,
                            tb_slow_value *result)
{
    call made = {scope->game, name, arguments, count};
    return answer(&made, result) || act(&made);
}
