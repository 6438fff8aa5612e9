// Dividing anything but 0 by 0 is left as it is written. It is an error in the fight that gets there, where the engine
// would go on with an infinite damage and an HP that is not a number.
#include "rpg_maker/script/term.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "rpg_maker/translation.h"

tb_js_term tb_js_number(const char *text, tb_js_level level, tb_js_grain grain, double least)
{
    return (tb_js_term){.type = TB_JS_TYPE_NUMBER, .text = text, .level = level, .grain = grain, .least = least};
}

tb_js_term tb_js_boolean(const char *text, tb_js_level level)
{
    return (tb_js_term){.type = TB_JS_TYPE_BOOLEAN, .text = text, .level = level, .grain = TB_JS_WHOLE};
}

tb_js_term tb_js_constant(tb_arena *arena, double number)
{
    bool is_dyadic = number * 1024 == floor(number * 1024);
    tb_js_grain grain = number == floor(number) ? TB_JS_WHOLE : is_dyadic ? TB_JS_QUOTIENT : TB_JS_ANY;
    tb_js_term term = tb_js_number(tb_rpg_numeral(&(tb_rpg_translation){.arena = arena}, number),
                                   number < 0 ? TB_JS_SIGNED : TB_JS_ATOM, grain, number);
    term.is_constant = true;
    term.number = number;
    return term;
}

tb_js_term tb_js_undefined(void)
{
    tb_js_term term = tb_js_number("0", TB_JS_ATOM, TB_JS_WHOLE, 0);
    term.invalid = "true";
    return term;
}

tb_js_level tb_js_level_of(const char *text)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0 && strchr(" !-", *text))
            return TB_JS_CHOICE;
    }
    return TB_JS_ATOM;
}

bool tb_js_is_numeric(tb_js_term term)
{
    return term.type <= TB_JS_TYPE_MIXED;
}

bool tb_js_is_always_invalid(tb_js_term term)
{
    return term.invalid && tb_same_text(term.invalid, "true");
}

const char *tb_js_at(tb_arena *arena, tb_js_term term, tb_js_level level)
{
    return term.level < level ? tb_format(arena, "(%s)", term.text) : term.text;
}

const char *tb_js_either(tb_arena *arena, const char *test, const char *other)
{
    if (!test || !other || tb_same_text(test, other))
        return test ? test : other;
    return tb_same_text(test, "true") || tb_same_text(other, "true") ? "true"
                                                                     : tb_format(arena, "%s || %s", test, other);
}

// A test that is `otherwise` where `invalid` holds.
static tb_js_term guarded(tb_arena *arena, tb_js_term test, const char *invalid, bool otherwise)
{
    tb_js_term result = tb_js_boolean(test.text, test.level);
    if (invalid && otherwise)
        result = tb_js_boolean(tb_format(arena, "%s || %s", invalid, tb_js_at(arena, test, TB_JS_OR)), TB_JS_OR);
    else if (invalid)
        result = tb_js_boolean(tb_format(arena, "!(%s) && %s", invalid, tb_js_at(arena, test, TB_JS_AND)), TB_JS_AND);
    result.rolls = test.rolls;
    return result;
}

tb_js_term tb_js_truth(tb_arena *arena, tb_js_term term)
{
    if (term.type != TB_JS_TYPE_BOOLEAN) {
        term.text = tb_format(arena, "%s != 0", tb_js_at(arena, term, TB_JS_SUM));
        term.level = TB_JS_COMPARISON;
    }
    return guarded(arena, term, term.invalid, false);
}

tb_js_term tb_js_or_zero(tb_arena *arena, tb_js_term term)
{
    if (tb_js_is_always_invalid(term))
        return tb_js_constant(arena, 0);
    if (term.invalid) {
        term.text = tb_format(arena, "%s ? 0 : %s", term.invalid, term.text);
        term.level = TB_JS_CHOICE;
        term.least = fmin(term.least, 0);
        term.invalid = NULL;
    }
    return term;
}

tb_js_term tb_js_rounded(tb_arena *arena, const char *name, tb_js_term term)
{
    const char *text = term.text, *opposite = tb_format(arena, "-%s", tb_js_at(arena, term, TB_JS_ATOM));
    term.type = TB_JS_TYPE_NUMBER;
    if (term.grain == TB_JS_WHOLE)
        return term;
    if (term.grain != TB_JS_ANY)
        term.text = tb_format(arena, "%s(%s)", name, text);
    else if (tb_same_text(name, "ceil"))
        term.text = tb_format(arena, "(0 - js_floor(%s))", opposite);
    else if (tb_same_text(name, "trunc"))
        term.text = tb_format(arena, "((%s) < 0 ? 0 - js_floor(%s) : js_floor(%s))", text, opposite, text);
    else
        term.text = tb_format(arena, "js_%s(%s)", name, text);
    term.level = TB_JS_ATOM;
    term.grain = TB_JS_WHOLE;
    term.least = floor(term.least);
    term.is_constant = false;
    return term;
}

static tb_js_grain coarsest_of(tb_js_term one, tb_js_term other)
{
    return one.grain < other.grain ? one.grain : other.grain;
}

tb_js_term tb_js_choice(tb_arena *arena, tb_js_term test, tb_js_term yes, tb_js_term no)
{
    const char *asked = tb_js_at(arena, test, TB_JS_OR);
    const char *text = tb_format(arena, "%s ? %s : %s", asked, tb_js_at(arena, yes, TB_JS_OR), no.text);
    tb_js_term result = tb_js_number(text, TB_JS_CHOICE, coarsest_of(yes, no), fmin(yes.least, no.least));
    result.type = yes.type == no.type ? yes.type : TB_JS_TYPE_MIXED;
    result.side = yes.side == no.side ? yes.side : TB_JS_EITHER;
    result.may_be_nobody = yes.may_be_nobody || no.may_be_nobody;
    result.rolls = test.rolls || yes.rolls || no.rolls;
    if (yes.invalid || no.invalid)
        result.invalid = tb_format(arena, "(%s ? %s : %s)", asked, yes.invalid ? yes.invalid : "false",
                                   no.invalid ? no.invalid : "false");
    return result;
}

static bool may_be_zero(tb_js_term term)
{
    return term.is_constant ? term.number == 0 : term.least <= 0;
}

// When the operation makes NaN of two numbers, or NULL.
static const char *undefined_when(tb_arena *arena, const char *sign, tb_js_term left, tb_js_term right)
{
    const char *x = tb_js_at(arena, left, TB_JS_SUM), *y = tb_js_at(arena, right, TB_JS_SUM);
    if (tb_same_text(sign, "/") && may_be_zero(left) && may_be_zero(right))
        return tb_format(arena, "%s == 0 && %s == 0", y, x);
    if (tb_same_text(sign, "%") && may_be_zero(right))
        return tb_format(arena, "%s == 0", y);
    if (tb_same_text(sign, "**") && left.least < 0 && right.grain != TB_JS_WHOLE)
        return tb_format(arena, "%s < 0 && (%s) %% 1 != 0", x, y);
    return NULL;
}

bool tb_js_repeats_operands(const char *sign, tb_js_term left, tb_js_term right)
{
    if (tb_same_text(sign, "**"))
        return left.least < 0 && right.grain != TB_JS_WHOLE;
    return strchr("/%", *sign) && may_be_zero(right);
}

static tb_js_grain grain_of(char sign, tb_js_term left, tb_js_term right)
{
    tb_js_grain coarsest = coarsest_of(left, right);
    if (left.grain == TB_JS_CONTINUOUS || right.grain == TB_JS_CONTINUOUS)
        return sign == '*' || sign == '/' || coarsest != TB_JS_ANY ? TB_JS_CONTINUOUS : TB_JS_ANY;
    if (coarsest == TB_JS_WHOLE)
        return sign == '/' ? TB_JS_QUOTIENT : TB_JS_WHOLE;
    return TB_JS_ANY;
}

static double least_of(char sign, tb_js_term left, tb_js_term right)
{
    if (sign == '+')
        return left.least + right.least;
    if (sign == '-')
        return right.is_constant ? left.least - right.number : -INFINITY;
    if (left.least < 0 || right.least < 0)
        return -INFINITY;
    return sign == '*' ? left.least * right.least : sign == '/' && right.is_constant ? left.least / right.number : 0;
}

static tb_js_term arithmetic(tb_arena *arena, char sign, tb_js_term left, tb_js_term right)
{
    tb_js_level level = strchr("+-", sign) ? TB_JS_SUM : TB_JS_PRODUCT;
    // A sign after % would be taken for a slip in a percentage.
    const char *text = tb_format(arena, "%s %c %s", tb_js_at(arena, left, level), sign,
                                 tb_js_at(arena, right, sign == '%' ? TB_JS_ATOM : level + 1));
    tb_js_term result = tb_js_number(text, level, grain_of(sign, left, right), least_of(sign, left, right));
    double x = left.number, y = right.number;
    result.number = sign == '+' ? x + y : sign == '-' ? x - y : sign == '*' ? x * y : sign == '/' ? x / y : fmod(x, y);
    result.is_constant = left.is_constant && right.is_constant && isfinite(result.number);
    if (result.is_constant)
        result.least = result.number;
    if (!isfinite(result.least))
        result.least = -INFINITY;
    return result;
}

static tb_js_term power(tb_arena *arena, tb_js_term left, tb_js_term right)
{
    bool is_even = right.is_constant && fmod(right.number, 2) == 0;
    return tb_js_number(tb_format(arena, "pow(%s, %s)", left.text, right.text), TB_JS_ATOM, TB_JS_ANY,
                        left.least >= 0 || is_even ? 0 : -INFINITY);
}

// Both operands count as 32-bit whole numbers, and NaN as 0.
static tb_js_term bitwise(tb_arena *arena, const char *sign, tb_js_term left, tb_js_term right)
{
    const char *x = tb_js_or_zero(arena, left).text, *y = tb_js_or_zero(arena, right).text, *text;
    if (right.is_constant && right.number == 0 && *sign != '&' && !tb_same_text(sign, ">>>"))
        text = tb_format(arena, "js_int32(%s)", x);
    else if (strchr("&|^", *sign))
        text = tb_format(arena, "js_bits(%s, %s, %d, %d)", x, y, *sign != '&', *sign != '^');
    else
        text = tb_format(arena, "js_shift(%s, %s, %d, %d)", x, y, *sign == '<' ? 1 : -1, tb_same_text(sign, ">>>"));
    return tb_js_number(text, TB_JS_ATOM, TB_JS_WHOLE, -INFINITY);
}

// Undefined equals itself and NaN does not, and true is not strictly 1. Neither is kept track of in play.
static bool compare(tb_arena *arena, const char *sign, tb_js_term left, tb_js_term right, tb_js_term *result)
{
    bool is_equality = strchr("=!", *sign) != NULL, is_strict = strlen(sign) == 3;
    if ((is_equality && left.invalid && right.invalid) ||
        (is_strict && (left.type != right.type || left.type == TB_JS_TYPE_MIXED)))
        return false;
    const char *text =
        tb_format(arena, "%s %.2s %s", tb_js_at(arena, left, TB_JS_SUM), sign, tb_js_at(arena, right, TB_JS_SUM));
    *result = guarded(arena, tb_js_boolean(text, TB_JS_COMPARISON), tb_js_either(arena, left.invalid, right.invalid),
                      *sign == '!');
    return true;
}

bool tb_js_operate(tb_arena *arena, const char *sign, tb_js_term left, tb_js_term right, tb_js_term *result)
{
    bool is_power = tb_same_text(sign, "**");
    if (is_power && left.invalid && may_be_zero(right))
        return false; // NaN ** 0 is 1
    if (strchr("+-*/%", *sign)) {
        *result = is_power ? power(arena, left, right) : arithmetic(arena, *sign, left, right);
        result->invalid = tb_js_either(arena, tb_js_either(arena, left.invalid, right.invalid),
                                       undefined_when(arena, sign, left, right));
    } else if (strchr("&|^", *sign) || (strchr("<>", *sign) && sign[1] == *sign)) {
        *result = bitwise(arena, sign, left, right);
    } else if (!compare(arena, sign, left, right, result)) {
        return false;
    }
    result->rolls = left.rolls || right.rolls;
    return true;
}
