// The properties and methods of the engine's battlers, for script.c.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/battler.h"
#include "rpg_maker/script/script.h"

static const char *const parameters[] = {"mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk"};
static const char *const added_rates[] = {"hit", "eva", "cri", "cev", "mev", "mrf", "cnt", "hrg", "mrg", "trg"};
static const char *const multiplied_rates[] = {"tgr", "grd", "rec", "pha", "mcr", "tcr", "pdr", "mdr", "fdr", "exr"};

// What is read of a battler with no argument. A property is undefined on the other side, and a method throws there.
static const struct reading {
    const char *name, *property, *after;
    bool is_method, is_test;
    tb_js_grain grain;
    tb_js_side side;
} readings[] = {
    {"hp", "hp", .grain = TB_JS_WHOLE},
    {"_hp", "hp", .grain = TB_JS_WHOLE},
    {"mp", "mp", .grain = TB_JS_QUOTIENT},
    {"_mp", "mp", .grain = TB_JS_QUOTIENT},
    {"tp", "tp", .grain = TB_JS_QUOTIENT},
    {"_tp", "tp", .grain = TB_JS_QUOTIENT},
    {"level", "level", .grain = TB_JS_WHOLE, .side = TB_JS_ACTOR},
    {"_level", "level", .grain = TB_JS_WHOLE, .side = TB_JS_ACTOR},
    {"_actorId", "actor_id", .grain = TB_JS_WHOLE, .side = TB_JS_ACTOR},
    {"_classId", "class_id", .grain = TB_JS_WHOLE, .side = TB_JS_ACTOR},
    {"_enemyId", "enemy_id", .grain = TB_JS_WHOLE, .side = TB_JS_ENEMY},
    {"actorId", "actor_id", .is_method = true, .grain = TB_JS_WHOLE, .side = TB_JS_ACTOR},
    {"enemyId", "enemy_id", .is_method = true, .grain = TB_JS_WHOLE, .side = TB_JS_ENEMY},
    {"index", "index", .is_method = true, .grain = TB_JS_WHOLE},
    {"restriction", "restriction", .is_method = true, .grain = TB_JS_WHOLE},
    {"hpRate", "hp_rate", .is_method = true},
    {"mpRate", "mp_rate", .is_method = true},
    {"tpRate", "tp", " / 100", .is_method = true},
    {"isActor", "actor_id", " != 0", .is_method = true, .is_test = true},
    {"isEnemy", "actor_id", " == 0", .is_method = true, .is_test = true},
    {"isRestricted", "restriction", " > 0", .is_method = true, .is_test = true},
    {"isConfused", "restriction", " % 4 != 0", .is_method = true, .is_test = true},
    {"isDying", "dying", .is_method = true, .is_test = true},
    {"isGuard", "is_guard", .is_method = true, .is_test = true},
    {"canMove", "can_move", .is_method = true, .is_test = true},
};

static const struct {
    const char *name, *function;
} presences[] = {{"isAlive", "standing"},
                 {"isDead", "fallen"},
                 {"isDeathStateAffected", "fallen"},
                 {"isAppeared", "present"},
                 {"isHidden", "!present"}};

static const struct {
    const char *name, *after;
} buff_tests[] = {{"isBuffAffected", " > 0"},
                  {"isDebuffAffected", " < 0"},
                  {"isBuffOrDebuffAffected", " != 0"},
                  {"isMaxBuffAffected", " == 2"},
                  {"isMaxDebuffAffected", " == -2"}};

static const struct {
    const char *name, *stat;
    bool sets;
} gains[] = {{"gainHp", "hp", false}, {"gainMp", "mp", false}, {"gainTp", "tp", false}, {"gainSilentTp", "tp", false},
             {"setHp", "hp", true},   {"setMp", "mp", true},   {"setTp", "tp", true}};

static const char *const displays[] = {"performCollapse", "performDamage",  "performRecovery", "requestEffect",
                                       "requestMotion",   "startAnimation", "startDamagePopup"};

static bool is_among(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (tb_same_text(name, names[i]))
            return true;
    return false;
}

bool tb_js_only_displays(const char *method)
{
    return is_among(method, displays, TB_COUNT(displays));
}

int tb_js_id(tb_js_term argument)
{
    bool is_id = argument.type == TB_JS_TYPE_NUMBER && argument.is_constant && !argument.invalid &&
                 argument.number == floor(argument.number) && argument.number >= 0 && argument.number < 1e9;
    return is_id ? (int)argument.number : -1;
}

tb_js_term tb_js_battler(const char *unit, tb_js_side side)
{
    return (tb_js_term){.type = TB_JS_TYPE_BATTLER, .text = unit, .level = tb_js_level_of(unit), .side = side};
}

tb_js_term tb_js_valid(tb_js_script *script, tb_js_term term)
{
    if (!tb_js_is_numeric(term))
        return tb_js_give_up(script, "");
    if (term.invalid)
        tb_js_refuse_if(script, term.invalid, "nan", TB_PHRASE("an amount that is not a number"));
    return tb_js_steady(script, tb_js_or_zero(script->arena, term));
}

static tb_js_term written(const char *text, tb_js_grain grain, double least)
{
    return tb_js_number(text, tb_js_level_of(text), grain, least);
}

static tb_js_term with_suffix(tb_js_script *script, const char *text, const char *after, bool is_test)
{
    tb_js_term term = written(text, TB_JS_ANY, 0);
    if (after)
        term =
            written(tb_format(script->arena, "%s%s", tb_js_at(script->arena, term, TB_JS_ATOM), after), TB_JS_ANY, 0);
    return is_test ? tb_js_boolean(term.text, term.level) : term;
}

// The battler as text that may stand before a dot, once it is known to exist.
static const char *unit_of(tb_js_script *script, tb_js_term battler)
{
    const char *unit = tb_js_at(script->arena, tb_js_steady(script, battler), TB_JS_ATOM);
    if (battler.may_be_nobody)
        tb_js_throw_if(script, tb_format(script->arena, "%s == nobody", unit));
    return unit;
}

// A test of whether the battler is not of that side, or NULL if it is sure to be.
static const char *is_not_of(tb_js_script *script, const char *unit, tb_js_side actual, tb_js_side side)
{
    if (side == TB_JS_EITHER || side == actual)
        return NULL;
    const char *id = tb_rpg_property(script->t, unit, "actor_id");
    return with_suffix(script, id, side == TB_JS_ACTOR ? " == 0" : " != 0", true).text;
}

static bool read_listed(tb_js_script *script, const char *unit, tb_js_side side, const char *name, bool is_method,
                        tb_js_term *term)
{
    for (const struct reading *row = readings; row < readings + TB_COUNT(readings); row++) {
        if (row->is_method != is_method || !tb_same_text(row->name, name))
            continue;
        *term = with_suffix(script, tb_rpg_property(script->t, unit, row->property), row->after, row->is_test);
        term->grain = row->is_test ? TB_JS_WHOLE : row->grain;
        const char *lacks = is_not_of(script, unit, side, row->side);
        if (lacks && is_method)
            tb_js_throw_if(script, lacks);
        else
            term->invalid = lacks;
        return true;
    }
    return false;
}

// MZ lets all parameters but max HP be 0, and MV only max MP.
static tb_js_term read_getter(tb_js_script *script, const char *unit, const char *name)
{
    if (is_among(name, parameters, TB_COUNT(parameters))) {
        bool is_positive = tb_same_text(name, "mhp") || (!tb_rpg_is_mz(script->t) && !tb_same_text(name, "mmp"));
        return written(tb_rpg_property(script->t, unit, name), TB_JS_WHOLE, is_positive);
    }
    if (is_among(name, added_rates, TB_COUNT(added_rates)) ||
        is_among(name, multiplied_rates, TB_COUNT(multiplied_rates)))
        return written(tb_rpg_property(script->t, unit, name), TB_JS_ANY, -INFINITY);
    return tb_js_give_up(script, name);
}

tb_js_term tb_js_battler_property(tb_js_script *script, tb_js_term battler, const char *name)
{
    const char *unit = unit_of(script, battler);
    tb_js_term term;
    return read_listed(script, unit, battler.side, name, false, &term) ? term : read_getter(script, unit, name);
}

typedef struct call {
    tb_js_script *script;
    const char *unit, *name;
    tb_js_side side;
    const tb_js_term *arguments;
    int count;
    int id; // the first argument, if it is one
} call;

static bool is(const call *made, const char *name)
{
    return tb_same_text(made->name, name);
}

static bool ask_without_arguments(const call *made, tb_js_term *answer)
{
    tb_js_script *script = made->script;
    for (int i = 0; i < TB_COUNT(presences); i++) {
        if (is(made, presences[i].name)) {
            *answer =
                with_suffix(script, tb_format(script->arena, "%s(%s)", presences[i].function, made->unit), NULL, true);
            return true;
        }
    }
    if (is(made, "maxTp"))
        *answer = tb_js_constant(script->arena, 100);
    else if (is(made, "deathStateId"))
        *answer = tb_js_constant(script->arena, TB_RPG_DEATH);
    else if (is(made, "friendsUnit") || is(made, "opponentsUnit"))
        *answer = tb_js_side_of(script, tb_js_battler(made->unit, made->side), is(made, "friendsUnit"));
    else
        return read_listed(script, made->unit, made->side, made->name, true, answer);
    return true;
}

static bool ask_of_parameter(const call *made, tb_js_term *answer)
{
    tb_js_script *script = made->script;
    for (int i = 0; i < TB_COUNT(buff_tests); i++) {
        if (is(made, buff_tests[i].name)) {
            *answer =
                with_suffix(script, tb_rpg_buff_level(script->t, made->unit, made->id), buff_tests[i].after, true);
            return true;
        }
    }
    if (is(made, "buff"))
        *answer = written(tb_rpg_buff_level(script->t, made->unit, made->id), TB_JS_WHOLE, -2);
    else if (is(made, "param"))
        *answer = read_getter(script, made->unit, parameters[made->id]);
    return is(made, "buff") || is(made, "param");
}

static tb_js_term asked_of_actor(const call *made, const char *test)
{
    const char *lacks = is_not_of(made->script, made->unit, made->side, TB_JS_ACTOR);
    if (lacks)
        tb_js_throw_if(made->script, lacks);
    return with_suffix(made->script, test, NULL, true);
}

static bool ask_by_id(const call *made, tb_js_term *answer)
{
    tb_js_script *script = made->script;
    if (is(made, "isStateAffected"))
        *answer = with_suffix(script, tb_rpg_has_state(script->t, made->unit, made->id), NULL, true);
    else if (is(made, "elementRate"))
        *answer = written(tb_rpg_element_rate(script->t, made->unit, made->id), TB_JS_ANY, -INFINITY);
    else if (is(made, "stateRate"))
        *answer = written(tb_rpg_state_rate(script->t, made->unit, made->id), TB_JS_ANY, -INFINITY);
    else if (is(made, "hasSkill"))
        *answer = asked_of_actor(made, tb_rpg_knows_skill(script->t, made->unit, made->id));
    else if ((is(made, "xparam") || is(made, "sparam")) && made->id < TB_COUNT(added_rates))
        *answer = read_getter(script, made->unit, (is(made, "xparam") ? added_rates : multiplied_rates)[made->id]);
    else
        return made->id < TB_RPG_PARAMETER_COUNT && ask_of_parameter(made, answer);
    return true;
}

static bool ask_of_row(const call *made, tb_js_term row, tb_js_term *answer)
{
    tb_rpg_translation *t = made->script->t;
    bool is_weapon = tb_same_text(row.text, "$dataWeapons"), is_armor = tb_same_text(row.text, "$dataArmors");
    if ((is_weapon && is(made, "hasWeapon")) || (is_armor && is(made, "hasArmor")) ||
        ((is_weapon || is_armor) && is(made, "isEquipped")))
        *answer = asked_of_actor(made, tb_rpg_wears(t, made->unit, is_weapon, (int)row.number));
    else if (tb_same_text(row.text, "$dataClasses") && is(made, "isClass"))
        *answer = asked_of_actor(
            made, tb_rpg_code(t, "%s == %d", tb_rpg_property(t, made->unit, "class_id"), (int)row.number));
    else
        return false;
    return true;
}

// The engine lets HP have a fraction, and we do not. With a waiver it is rounded up, which keeps who is alive.
static const char *gain(const call *made, const char *stat, bool sets)
{
    tb_js_script *script = made->script;
    tb_js_term amount = tb_js_valid(script, made->arguments[0]);
    if (tb_same_text(stat, "hp") && amount.grain != TB_JS_WHOLE) {
        tb_js_refuse_if(script, tb_format(script->arena, "%s %% 1 != 0", tb_js_at(script->arena, amount, TB_JS_ATOM)),
                        "fraction", TB_PHRASE("a change of HP that is not a whole number"));
        amount = tb_js_rounded(script->arena, "ceil", amount);
    }
    if (sets)
        tb_js_operate(script->arena, "-", amount, written(tb_rpg_property(script->t, made->unit, stat), TB_JS_ANY, 0),
                      &amount);
    return tb_rpg_gain(script->t, made->unit, stat, amount.text);
}

static const char *change_parameter(const call *made)
{
    tb_rpg_translation *t = made->script->t;
    if (made->count == 1)
        return is(made, "removeBuff") ? tb_rpg_remove_buff(t, made->unit, made->id) : NULL;
    if (made->count != 2 || !(is(made, "addBuff") || is(made, "addDebuff") || is(made, "addParam")))
        return NULL;
    const char *amount = tb_js_valid(made->script, made->arguments[1]).text;
    return is(made, "addParam") ? tb_rpg_add_param(t, made->unit, made->id, amount)
                                : tb_rpg_add_buff(t, made->unit, made->id, is(made, "addBuff") ? 1 : -1, amount);
}

// MV does not add a state that the battler has just lost.
static const char *change_state(const call *made, bool removes)
{
    tb_rpg_translation *t = made->script->t;
    const tb_rpg_usage *usage = &t->events->usage;
    int state = made->id;
    if (!tb_rpg_is_mz(t) && state < TB_RPG_MOST_VALUES && state != TB_RPG_DEATH && usage->added_states[state] &&
        usage->removed_states[state])
        return removes ? tb_rpg_lose_state(t, made->unit, state) : tb_rpg_add_state_unless_lost(t, made->unit, state);
    return removes ? tb_rpg_remove_state(t, made->unit, state) : tb_rpg_add_state(t, made->unit, state);
}

// The statement, or NULL if the method is not known.
static const char *change(const call *made)
{
    tb_rpg_translation *t = made->script->t;
    for (int i = 0; i < TB_COUNT(gains) && made->count == 1; i++)
        if (is(made, gains[i].name))
            return gain(made, gains[i].stat, gains[i].sets);
    if (is(made, "recoverAll"))
        return tb_rpg_recover_all(t, made->unit);
    if (is(made, "escape"))
        return tb_rpg_escape(t, made->unit);
    if (is(made, "clearResult"))
        return t->events->usage.renews_states && !tb_rpg_is_mz(t) ? tb_rpg_forget_lost_states(t, made->unit) : "0";
    if (is(made, "clearTp"))
        return tb_rpg_gain(t, made->unit, "tp", "-100");
    if (made->id < 0)
        return NULL;
    if (is(made, "addState") || is(made, "removeState"))
        return change_state(made, is(made, "removeState"));
    return made->id < TB_RPG_PARAMETER_COUNT ? change_parameter(made) : NULL;
}

tb_js_term tb_js_battler_method(tb_js_script *script, tb_js_term battler, const char *name, const tb_js_term *arguments,
                                int count)
{
    call made = {script, unit_of(script, battler),           name, battler.side, arguments,
                 count,  count ? tb_js_id(arguments[0]) : -1};
    bool is_of_row = count == 1 && arguments[0].type == TB_JS_TYPE_OBJECT && arguments[0].is_constant;
    tb_js_term answer;
    if (count == 0  ? ask_without_arguments(&made, &answer)
        : is_of_row ? ask_of_row(&made, arguments[0], &answer)
                    : made.id >= 0 && ask_by_id(&made, &answer))
        return answer;
    const char *statement = change(&made);
    if (!statement)
        return tb_js_give_up(script, name);
    tb_js_change(script, statement);
    return tb_js_undefined();
}
