// The objects that a script can name, other than battlers: Math, switches and variables, the party and the troop.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/battler.h"
#include "rpg_maker/script/script.h"

enum { MOST_ARGUMENTS = 16 };

static const char *const objects[] = {"Math",         "$gameVariables", "$gameSwitches", "$gameActors",  "$dataItems",
                                      "$dataWeapons", "$dataArmors",    "$dataClasses",  "BattleManager"};

// Objects all of whose methods only show or play something.
static const char *const displays[] = {"$gameMessage", "$gameScreen",  "AudioManager",
                                       "SoundManager", "ImageManager", "console"};

static tb_js_term object(const char *name)
{
    return (tb_js_term){.type = TB_JS_TYPE_OBJECT, .text = name};
}

static bool is_object(tb_js_term term, const char *name)
{
    return term.type == TB_JS_TYPE_OBJECT && !term.is_constant && tb_same_text(term.text, name);
}

static tb_js_term side(tb_js_side which)
{
    return (tb_js_term){.type = TB_JS_TYPE_SIDE, .text = which == TB_JS_ACTOR ? "player" : "enemy", .side = which};
}

tb_js_term tb_js_side_of(tb_js_script *script, tb_js_term battler, bool is_own)
{
    if (battler.side != TB_JS_EITHER)
        return side((battler.side == TB_JS_ACTOR) == is_own ? TB_JS_ACTOR : TB_JS_ENEMY);
    tb_js_term found = {.type = TB_JS_TYPE_SIDE, .text = is_own ? "allies" : "foes"};
    if (tb_same_text(battler.text, "a"))
        return found;
    if (script->parameter)
        return tb_js_give_up(script, "friendsUnit");
    found.text = "everyone";
    found.filter = tb_format(script->arena, "(%s == 0) %s (%s == 0)", tb_rpg_property(script->t, "it", "actor_id"),
                             is_own ? "==" : "!=", tb_rpg_property(script->t, battler.text, "actor_id"));
    return found;
}

tb_js_term tb_js_global(tb_js_script *script, const char *name)
{
    if (script->is_formula && (tb_same_text(name, "a") || tb_same_text(name, "b") || tb_same_text(name, "target")))
        return tb_js_battler(*name == 'a' ? "a" : "b", TB_JS_EITHER);
    if (script->is_formula && tb_same_text(name, "v"))
        return object("v");
    if (tb_same_text(name, "true") || tb_same_text(name, "false"))
        return tb_js_boolean(name, TB_JS_ATOM);
    if (tb_same_text(name, "undefined") || tb_same_text(name, "NaN"))
        return tb_js_undefined();
    if (tb_same_text(name, "$gameParty") || tb_same_text(name, "$gameTroop"))
        return side(tb_same_text(name, "$gameParty") ? TB_JS_ACTOR : TB_JS_ENEMY);
    for (int i = 0; i < TB_COUNT(objects); i++)
        if (tb_same_text(name, objects[i]))
            return object(objects[i]);
    return tb_js_give_up(script, name);
}

static const char *both(tb_js_script *script, const char *filter, tb_js_term test)
{
    return filter ? tb_format(script->arena, "(%s) && %s", filter, tb_js_at(script->arena, test, TB_JS_AND))
                  : test.text;
}

// As in `count(foes, it.hp < 10)`.
static const char *over(tb_js_script *script, const char *function, tb_js_term battlers)
{
    if (battlers.is_roster && script->t->events->usage.hides_battlers)
        tb_js_give_up(script, "members"); // no group has those who are hidden
    return tb_format(script->arena, "%s(%s%s%s)", function, battlers.text, battlers.filter ? ", " : "",
                     battlers.filter ? battlers.filter : "");
}

static tb_js_term whole(const char *text, double least)
{
    return tb_js_number(text, tb_js_level_of(text), TB_JS_WHOLE, least);
}

tb_js_term tb_js_member(tb_js_script *script, const tb_js *node)
{
    tb_js_term owner = tb_js_evaluate(script, node->parts[0]);
    const char *name = node->text;
    if (owner.type == TB_JS_TYPE_BATTLER)
        return tb_js_battler_property(script, owner, name);
    if (owner.type == TB_JS_TYPE_BATTLERS && tb_same_text(name, "length"))
        return whole(over(script, "count", owner), 0);
    if (owner.type == TB_JS_TYPE_SIDE && owner.side == TB_JS_ENEMY && tb_same_text(name, "_turnCount"))
        return whole(tb_rpg_turn_count(script->t), 0);
    if (is_object(owner, "$gameVariables") && tb_same_text(name, "_data"))
        return object("v");
    if (is_object(owner, "Math") && (tb_same_text(name, "PI") || tb_same_text(name, "E")))
        return tb_js_constant(script->arena, *name == 'P' ? acos(-1) : exp(1));
    return tb_js_give_up(script, name);
}

static tb_js_term member_at(tb_js_script *script, tb_js_term battlers, int index)
{
    const tb_rpg_translation *t = script->t;
    tb_js_term found = tb_js_battler("nobody", battlers.side);
    if (battlers.is_roster && battlers.side == TB_JS_ENEMY && index < t->events->usage.most_members)
        found.text = tb_rpg_member(t, index);
    else if (battlers.is_roster && battlers.side == TB_JS_ACTOR && index < t->party_count)
        found.text = tb_rpg_actor(t, t->party[index]);
    else if (!battlers.is_roster || battlers.side == TB_JS_EITHER)
        found.text = index == 0 ? over(script, "first", battlers) : tb_js_give_up(script, "").text;
    int sure = battlers.side == TB_JS_ENEMY ? script->members : t->party_count;
    found.may_be_nobody = !battlers.is_roster || index >= sure;
    return found;
}

tb_js_term tb_js_index(tb_js_script *script, const tb_js *node)
{
    tb_js_term terms[2];
    tb_js_evaluate_all(script, node->parts, 2, terms);
    tb_js_term owner = terms[0];
    int index = tb_js_id(terms[1]);
    if (index >= 0 && owner.type == TB_JS_TYPE_BATTLERS)
        return member_at(script, owner, index);
    if (index >= 0 && is_object(owner, "v")) {
        tb_js_term value = whole(tb_rpg_variable(script->t, index), -INFINITY);
        value.invalid = tb_rpg_unset_variable(script->t, index);
        return value;
    }
    if (index < 0 || owner.type != TB_JS_TYPE_OBJECT || owner.is_constant || strncmp(owner.text, "$data", 5) != 0)
        return tb_js_give_up(script, "[]");
    owner.is_constant = true; // which makes it a row
    owner.number = index;
    return owner;
}

typedef struct call {
    tb_js_script *script;
    const char *name;
    tb_js_term owner, *arguments;
    int count;
} call;

static bool is(const call *made, const char *name, int count)
{
    return made->count == count && tb_same_text(made->name, name);
}

static tb_js_term extreme(tb_js_script *script, const char *name, tb_js_term one, tb_js_term other)
{
    double least = tb_same_text(name, "max") ? fmax(one.least, other.least) : fmin(one.least, other.least);
    tb_js_term result = tb_js_number(tb_format(script->arena, "%s(%s, %s)", name, one.text, other.text), TB_JS_ATOM,
                                     one.grain == other.grain ? one.grain : TB_JS_ANY, least);
    result.invalid = tb_js_either(script->arena, one.invalid, other.invalid);
    result.rolls = one.rolls || other.rolls;
    return result;
}

// It is floor(n * random), for any n.
static tb_js_term random_whole(tb_js_script *script, tb_js_term bound)
{
    const char *text = tb_js_at(script->arena, bound, TB_JS_PRODUCT);
    if (tb_js_id(bound) > 0)
        text = tb_format(script->arena, "randint(0, %d)", tb_js_id(bound) - 1);
    else if (bound.grain == TB_JS_WHOLE && bound.least >= 0)
        text = tb_format(script->arena, "randint(0, max(0, %s - 1))", text);
    else
        text = tb_format(script->arena, "floor(%s * uniform(0, 1))", text);
    tb_js_term result = whole(text, bound.least >= 0 ? 0 : -INFINITY);
    result.invalid = bound.invalid;
    result.rolls = true;
    return result;
}

static tb_js_term of_one_number(const call *made)
{
    tb_js_script *script = made->script;
    tb_js_term x = made->arguments[0];
    if (is(made, "floor", 1) || is(made, "round", 1) || is(made, "ceil", 1) || is(made, "trunc", 1))
        return tb_js_rounded(script->arena, made->name, is(made, "trunc", 1) ? tb_js_steady(script, x) : x);
    if (is(made, "randomInt", 1))
        return random_whole(script, x);
    bool has_domain = is(made, "sqrt", 1) || is(made, "log", 1);
    if (!has_domain && !is(made, "abs", 1) && !is(made, "exp", 1))
        return tb_js_give_up(script, made->name);
    if (has_domain && x.least < 0) {
        x = tb_js_steady(script, x);
        x.invalid = tb_js_either(script->arena, x.invalid,
                                 tb_format(script->arena, "%s < 0", tb_js_at(script->arena, x, TB_JS_SUM)));
    }
    tb_js_term result = tb_js_number(tb_format(script->arena, "%s(%s)", made->name, x.text), TB_JS_ATOM,
                                     is(made, "abs", 1) ? x.grain : TB_JS_ANY, is(made, "log", 1) ? -INFINITY : 0);
    result.invalid = x.invalid;
    result.rolls = x.rolls;
    return result;
}

static bool has_only_numbers(const call *made)
{
    for (int i = 0; i < made->count; i++)
        if (!tb_js_is_numeric(made->arguments[i]))
            return false;
    return true;
}

static tb_js_term call_math(const call *made)
{
    tb_js_script *script = made->script;
    if (is(made, "random", 0)) {
        tb_js_term draw = tb_js_number("uniform(0, 1)", TB_JS_ATOM, TB_JS_CONTINUOUS, 0);
        draw.rolls = true;
        return draw;
    }
    if (!made->count || !has_only_numbers(made))
        return tb_js_give_up(script, made->name);
    tb_js_term result = made->arguments[0];
    if (is(made, "max", made->count) || is(made, "min", made->count)) {
        for (int i = 1; i < made->count; i++)
            result = extreme(script, made->name, result, made->arguments[i]);
        result.type = TB_JS_TYPE_NUMBER;
        return result;
    }
    return is(made, "pow", 2) ? tb_js_apply_operator(script, "**", made->arguments) : of_one_number(made);
}

static tb_js_term call_values(const call *made, bool is_switch)
{
    tb_js_script *script = made->script;
    int id = made->count ? tb_js_id(made->arguments[0]) : -1;
    if (id >= 0 && is(made, "value", 1))
        return is_switch ? tb_js_boolean(tb_rpg_switch(script->t, id), TB_JS_ATOM)
                         : whole(tb_rpg_variable(script->t, id), -INFINITY);
    if (id < 0 || !is(made, "setValue", 2) || !has_only_numbers(made) ||
        (!is_switch && made->arguments[1].type != TB_JS_TYPE_NUMBER))
        return tb_js_give_up(script, made->name);
    tb_js_term value = made->arguments[1];
    if (is_switch) {
        tb_js_change(script, tb_rpg_set_switch(script->t, id, tb_js_truth(script->arena, value).text));
    } else {
        tb_js_term rounded = tb_js_rounded(script->arena, "floor", value);
        tb_js_change(script, tb_rpg_set_variable(script->t, id, rounded.text, rounded.invalid));
    }
    return tb_js_undefined();
}

static tb_js_term group(const call *made, const char *which)
{
    tb_js_term battlers = made->owner;
    battlers.type = TB_JS_TYPE_BATTLERS;
    battlers.is_roster = tb_same_text(which, "present");
    if (*which)
        battlers.text = tb_format(made->script->arena, "%s(%s)", which, battlers.text);
    return battlers;
}

static tb_js_term call_party(const call *made)
{
    tb_js_script *script = made->script;
    if (is(made, "battleMembers", 0))
        return group(made, "present");
    if (is(made, "leader", 0))
        return member_at(script, group(made, "present"), 0);
    if (is(made, "size", 0))
        return tb_js_constant(script->arena, script->t->party_count);
    tb_js_term item = made->count ? made->arguments[0] : object("");
    if (!item.is_constant || !tb_same_text(item.text, "$dataItems") ||
        !(is(made, "numItems", 1) || is(made, "hasItem", 1)))
        return tb_js_give_up(script, made->name);
    tb_js_term count = whole(tb_rpg_item_count(script->t, (int)item.number), 0);
    return is(made, "hasItem", 1) ? tb_js_truth(script->arena, count) : count;
}

static tb_js_term call_side(const call *made)
{
    tb_js_script *script = made->script;
    if (is(made, "members", 0) || is(made, "aliveMembers", 0) || is(made, "deadMembers", 0))
        return group(made, is(made, "members", 0) ? "present" : is(made, "deadMembers", 0) ? "fallen" : "");
    if (is(made, "isAllDead", 0))
        return tb_js_boolean(tb_format(script->arena, "%s == 0", over(script, "count", made->owner)), TB_JS_COMPARISON);
    if (is(made, "inBattle", 0))
        return tb_js_boolean("true", TB_JS_ATOM);
    if (made->owner.side == TB_JS_ENEMY && is(made, "turnCount", 0))
        return whole(tb_rpg_turn_count(script->t), 0);
    return made->owner.side == TB_JS_ACTOR ? call_party(made) : tb_js_give_up(script, made->name);
}

static tb_js_term call_with_function(tb_js_script *script, tb_js_term battlers, const char *name, const tb_js *function)
{
    if (battlers.type != TB_JS_TYPE_BATTLERS)
        return tb_js_give_up(script, name);
    over(script, "count", battlers);
    if (tb_same_text(name, "forEach") && !battlers.filter) {
        const char *body = tb_js_callback_script(script, function, battlers.side);
        tb_js_say(script, *body ? tb_format(script->arena, "each (%s) { %s }", battlers.text, body) : "");
        return tb_js_undefined();
    }
    bool is_every = tb_same_text(name, "every");
    if (!is_every && !tb_same_text(name, "some") && !tb_same_text(name, "filter"))
        return tb_js_give_up(script, name);
    tb_js_term test = tb_js_callback_test(script, function, battlers.side);
    if (is_every)
        test = tb_js_boolean(tb_format(script->arena, "!(%s)", test.text), TB_JS_SIGNED);
    battlers.filter = both(script, battlers.filter, test);
    battlers.is_roster = false;
    if (tb_same_text(name, "filter"))
        return battlers;
    return tb_js_boolean(tb_format(script->arena, "%s %s 0", over(script, "count", battlers), is_every ? "==" : ">"),
                         TB_JS_COMPARISON);
}

static tb_js_term call_method(const call *made)
{
    tb_js_script *script = made->script;
    tb_js_term owner = made->owner;
    if (owner.type == TB_JS_TYPE_BATTLER)
        return tb_js_battler_method(script, owner, made->name, made->arguments, made->count);
    if (owner.type == TB_JS_TYPE_SIDE)
        return call_side(made);
    if (is_object(owner, "Math"))
        return call_math(made);
    if (is_object(owner, "$gameVariables") || is_object(owner, "$gameSwitches"))
        return call_values(made, is_object(owner, "$gameSwitches"));
    if (owner.type == TB_JS_TYPE_NUMBER && is(made, "clamp", 2) && has_only_numbers(made))
        return extreme(script, "min", extreme(script, "max", owner, made->arguments[0]), made->arguments[1]);
    bool is_actor = is_object(owner, "$gameActors") && is(made, "actor", 1);
    const char *actor = is_actor ? tb_rpg_actor(script->t, tb_js_id(made->arguments[0])) : NULL;
    return actor ? tb_js_battler(actor, TB_JS_ACTOR) : tb_js_give_up(script, made->name);
}

static bool is_reader(const tb_js *called)
{
    static const char *const readers[] = {
        "name",      "nickname",     "value",       "actor",         "actorId",  "enemy",    "enemyId",
        "members",   "aliveMembers", "deadMembers", "battleMembers", "leader",   "size",     "index",
        "turnCount", "hpRate",       "mpRate",      "tpRate",        "gold",     "numItems", "mapId",
        "inBattle",  "format",       "toString",    "contains",      "includes", "indexOf"};
    if (called->kind != TB_JS_MEMBER)
        return false;
    const char *name = called->text, *rest = name + (strncmp(name, "is", 2) == 0    ? 2
                                                     : strncmp(name, "has", 3) == 0 ? 3
                                                                                    : 0);
    bool reads = tb_js_is(called->parts[0], TB_JS_NAME, "Math") || (rest != name && *rest >= 'A' && *rest <= 'Z');
    for (int i = 0; i < TB_COUNT(readers); i++)
        reads |= tb_same_text(name, readers[i]);
    return reads;
}

bool tb_js_only_reads(const tb_js *node)
{
    bool reads = node->kind == TB_JS_CALL ? is_reader(node->parts[0])
                                          : node->kind != TB_JS_ASSIGN && node->kind != TB_JS_FUNCTION;
    for (int i = 0; i < node->count && reads; i++)
        reads = tb_js_only_reads(node->parts[i]);
    return reads;
}

// The log's `push` takes the name of any of its methods, among them those that a plugin adds.
static bool only_logs(const tb_js *node)
{
    static const char *const methods[] = {"addText", "clear", "wait", "pushBaseLine", "popBaseLine", "waitForNewLine"};
    const tb_js *method = node->parts[0], *log = method->parts[0];
    bool is_pushed = tb_same_text(method->text, "push") && node->count > 1 && node->parts[1]->kind == TB_JS_STRING;
    for (int i = 0; i < TB_COUNT(methods) && tb_js_is(log, TB_JS_MEMBER, "_logWindow"); i++)
        if (tb_same_text(is_pushed ? node->parts[1]->text : method->text, methods[i]))
            return tb_js_only_reads(log);
    return false;
}

// As in `b.result().critical = true`, which changes how the damage is shown. Its size has been settled by then.
static const tb_js *shown_as_critical(const tb_js *node)
{
    if (!tb_js_is(node, TB_JS_ASSIGN, "") || !tb_js_is(node->parts[0], TB_JS_MEMBER, "critical") ||
        !tb_js_only_reads(node->parts[1]))
        return NULL;
    const tb_js *result = node->parts[0]->parts[0];
    return result->kind == TB_JS_CALL && tb_js_is(result->parts[0], TB_JS_MEMBER, "result") ? result->parts[0]->parts[0]
                                                                                            : NULL;
}

static bool only_displays(const tb_js *node)
{
    const tb_js *method = node->parts[0];
    bool displays_only = tb_js_only_displays(method->text) || only_logs(node);
    for (int i = 0; i < TB_COUNT(displays); i++)
        displays_only |= tb_js_is(method->parts[0], TB_JS_NAME, displays[i]);
    for (int i = 1; i < node->count; i++)
        displays_only &= tb_js_only_reads(node->parts[i]);
    return displays_only;
}

// What a call that only displays gives is not known, so it may only be a statement.
bool tb_js_run_display(tb_js_script *script, const tb_js *node)
{
    const tb_js *struck = shown_as_critical(node);
    if (struck)
        return tb_js_evaluate(script, struck).type == TB_JS_TYPE_BATTLER;
    if (node->kind != TB_JS_CALL || node->parts[0]->kind != TB_JS_MEMBER || !only_displays(node))
        return false;
    const tb_js *method = node->parts[0];
    if (!tb_js_only_displays(method->text))
        return true;
    // MZ has no startAnimation, and a call of it throws.
    bool exists = !tb_rpg_is_mz(script->t) || !tb_same_text(method->text, "startAnimation");
    if (tb_js_evaluate(script, method->parts[0]).type != TB_JS_TYPE_BATTLER || !exists)
        tb_js_give_up(script, method->text);
    return true;
}

tb_js_term tb_js_call(tb_js_script *script, const tb_js *node)
{
    const tb_js *method = node->parts[0], *parts[MOST_ARGUMENTS + 1];
    if (method->kind != TB_JS_MEMBER || node->count > MOST_ARGUMENTS + 1)
        return tb_js_give_up(script, method->text);
    if (node->count == 2 && node->parts[1]->kind == TB_JS_FUNCTION)
        return call_with_function(script, tb_js_evaluate(script, method->parts[0]), method->text, node->parts[1]);
    for (int i = 0; i < node->count; i++)
        parts[i] = i ? node->parts[i] : method->parts[0];
    tb_js_term terms[MOST_ARGUMENTS + 1];
    tb_js_evaluate_all(script, parts, node->count, terms);
    return script->obstacle ? terms[0]
                            : call_method(&(call){script, method->text, terms[0], terms + 1, node->count - 1});
}
