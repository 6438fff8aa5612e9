// Putting formulas together without the parts that change nothing, so that a plain skill reads plainly.
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

enum { LONGEST_PART = 1500 };

static bool is(const char *text, const char *constant)
{
    return tb_same_text(text, constant);
}

const char *tb_rpg_times(const tb_rpg_translation *t, const char *left, const char *right)
{
    if (is(left, "0") || is(right, "0"))
        return "0";
    return is(left, "1") ? right : is(right, "1") ? left : tb_rpg_code(t, "%s * %s", left, right);
}

const char *tb_rpg_plus(const tb_rpg_translation *t, const char *left, const char *right)
{
    return is(left, "0") ? right : is(right, "0") ? left : tb_rpg_code(t, "%s + %s", left, right);
}

const char *tb_rpg_both(const tb_rpg_translation *t, const char *left, const char *right)
{
    if (is(left, "0") || is(right, "0"))
        return "0";
    return is(left, "1") ? right : is(right, "1") ? left : tb_rpg_code(t, "%s && %s", left, right);
}

const char *tb_rpg_negation(const tb_rpg_translation *t, const char *test)
{
    if (is(test, "0") || is(test, "1"))
        return is(test, "0") ? "1" : "0";
    return tb_rpg_code(t, strpbrk(test, "<>=&|?+-*") ? "!(%s)" : "!%s", test);
}

const char *tb_rpg_either_of(const tb_rpg_translation *t, const char *test, const char *yes, const char *no)
{
    if (is(test, "1") || is(yes, no))
        return yes;
    return is(test, "0") ? no : tb_rpg_code(t, "(%s ? %s : %s)", test, yes, no);
}

static bool does_nothing(const char *script)
{
    return !script || !*script || is(script, "0");
}

const char *tb_rpg_then(const tb_rpg_translation *t, const char *first, const char *second)
{
    return tb_rpg_join(t, does_nothing(first) ? "" : first, "; ", does_nothing(second) ? "" : second);
}

const char *tb_rpg_only_if(const tb_rpg_translation *t, const char *test, const char *script)
{
    if (does_nothing(script) || is(test, "0"))
        return "";
    return is(test, "1") ? script : tb_rpg_code(t, "if (%s) { %s }", test, script);
}

// The engine takes a rate past 100% for a certainty, where chance() would take it for a slip.
const char *tb_rpg_roll_for(const tb_rpg_translation *t, const char *probability)
{
    double number;
    if (!tb_spells_number(probability, &number))
        return tb_rpg_code(t, "chance(clamp(%s, 0, 1))", probability);
    return number >= 1 ? "1" : number <= 0 ? "0" : tb_rpg_code(t, "chance(%s)", probability);
}

const char *tb_rpg_shared(tb_rpg_translation *t, const char *signature, const char *body)
{
    if (!tb_get(t->formulas, signature))
        tb_rpg_define(t, signature, body);
    return signature;
}

const char *tb_rpg_kept_short(tb_rpg_translation *t, const char *text)
{
    if (strlen(text) <= LONGEST_PART)
        return text;
    const char *call = tb_rpg_code(t, "action_part%d()", ++t->repertoire->part_count);
    tb_rpg_define(t, call, text);
    return call;
}
