// A script's variables and the temporaries beside them: what each may hold, and the flag that says it is NaN.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/script/script.h"

enum { LONGEST_NAME = 40 };

tb_js_term tb_js_as_variable(tb_js_script *script, const char *name, tb_js_term term)
{
    term.text = name;
    term.level = TB_JS_ATOM;
    term.rolls = false;
    term.invalid = term.invalid ? tb_format(script->arena, "nan_%s", name) : NULL;
    return term;
}

// The value may read the variable's old flag, and the flag its old value, so the new flag waits in `is_nan`.
void tb_js_store(tb_js_script *script, const char *name, tb_js_term value, bool has_flag)
{
    if (value.invalid) {
        tb_js_say(script, tb_format(script->arena, "is_nan = %s; %s = is_nan ? 0 : %s; nan_%s = is_nan", value.invalid,
                                    name, value.text, name));
        return;
    }
    tb_js_say(script, tb_format(script->arena, "%s = %s", name, value.text));
    if (has_flag)
        tb_js_say(script, tb_format(script->arena, "nan_%s = false", name));
}

const char *tb_js_temporary(tb_js_script *script)
{
    return tb_format(script->arena, "part%d", ++script->temporary_count);
}

bool tb_js_can_be_stored(tb_js_term term)
{
    return tb_js_is_numeric(term) || term.type == TB_JS_TYPE_BATTLER;
}

tb_js_term tb_js_kept(tb_js_script *script, tb_js_term term)
{
    if (term.is_constant || tb_js_is_always_invalid(term) || !tb_js_can_be_stored(term))
        return term;
    const char *name = tb_js_temporary(script);
    tb_js_store(script, name, term, false);
    return tb_js_as_variable(script, name, term);
}

tb_js_term tb_js_steady(tb_js_script *script, tb_js_term term)
{
    return term.rolls ? tb_js_kept(script, term) : term;
}

static int place_of(const tb_js_script *script, const char *name)
{
    for (int i = 0; i < script->variable_count; i++)
        if (tb_same_text(script->variables[i].name, name))
            return i;
    return -1;
}

// The code around the engine's `eval` has variables of these names, and what assigning to them does depends on its
// version.
static bool is_taken(const tb_js_script *script, const char *name)
{
    static const char *const names[] = {"a",     "b",    "v",    "item",      "sign", "target", "true",
                                        "false", "null", "this", "undefined", "Math", "params", "result"};
    for (int i = 0; i < TB_COUNT(names) - (script->is_formula ? 2 : 0); i++)
        if (tb_same_text(name, names[i]) && (script->is_formula || i >= 6))
            return true;
    return strchr(name, '$') || strlen(name) > LONGEST_NAME || (tb_same_text(name, "value") && tb_rpg_is_mz(script->t));
}

int tb_js_declare(tb_js_script *script, const char *name)
{
    int place = place_of(script, name);
    if (place < 0 && script->variable_count < TB_JS_MOST_VARIABLES && !is_taken(script, name)) {
        place = script->variable_count++;
        script->variables[place].name = name;
    }
    if (place < 0 || (script->parameter && tb_same_text(script->parameter, name)))
        tb_js_give_up(script, name);
    return place;
}

const char *tb_js_name_of(tb_js_script *script, const tb_js_variable *variable)
{
    return tb_format(script->arena, "my_%s", variable->name);
}

static void learn(tb_js_script *script, tb_js_variable *variable, tb_js_term value)
{
    tb_js_term old = variable->is_known ? variable->term : value, *term = &variable->term;
    if (!tb_js_can_be_stored(value) || tb_js_is_numeric(old) != tb_js_is_numeric(value))
        tb_js_give_up(script, variable->name);
    *term = old;
    term->type = old.type == value.type ? old.type : TB_JS_TYPE_MIXED;
    term->side = old.side == value.side ? old.side : TB_JS_EITHER;
    term->may_be_nobody |= value.may_be_nobody;
    term->invalid = old.invalid || value.invalid ? "" : NULL;
    term->grain = old.grain == value.grain ? old.grain : TB_JS_ANY;
    term->is_constant = old.is_constant && value.is_constant && old.number == value.number;
    term->least = value.least >= old.least ? old.least : -INFINITY;
    script->has_learnt |= term->type != old.type || term->side != old.side || !term->invalid != !old.invalid ||
                          term->grain != old.grain || term->is_constant != old.is_constant || term->least != old.least;
    variable->is_known = true;
}

tb_js_term tb_js_assign(tb_js_script *script, int place, tb_js_term value)
{
    if (script->obstacle)
        return value;
    tb_js_variable *variable = &script->variables[place];
    learn(script, variable, value);
    tb_js_store(script, tb_js_name_of(script, variable), value, variable->term.invalid != NULL);
    script->assigned |= 1ULL << place;
    return tb_js_as_variable(script, tb_js_name_of(script, variable), variable->term);
}

// A variable that was never declared is global, and may still hold what an earlier use left in it.
tb_js_term tb_js_read_name(tb_js_script *script, const char *name)
{
    if (script->parameter && tb_same_text(script->parameter, name))
        return tb_js_battler("it", script->parameter_side);
    int place = place_of(script, name);
    if (place < 0)
        return tb_js_global(script, name);
    tb_js_variable *variable = &script->variables[place];
    if (!(script->assigned >> place & 1)) {
        if (!variable->is_hoisted)
            return tb_js_give_up(script, name);
        script->has_learnt |= !variable->starts_undefined;
        variable->starts_undefined = true;
        learn(script, variable, tb_js_undefined());
    }
    return tb_js_as_variable(script, tb_js_name_of(script, variable), variable->term);
}
