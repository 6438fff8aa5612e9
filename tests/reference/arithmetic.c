// The operators, the built-in functions and the dice, on plain numbers.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formula.h"

enum { MOST_DICE = 1000 };

static bool is(const char *name, const char *wanted)
{
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

double tb_slow_fail(const tb_slow_scope *scope, const char *failure)
{
    if (!*scope->failure)
        *scope->failure = failure;
    scope->rng->note(scope->rng, INFINITY);
    return 0;
}

static double finite_or_fail(const tb_slow_scope *scope, double number)
{
    return isfinite(number) ? number : tb_slow_fail(scope, "a value that is not finite");
}

static double noted(const tb_slow_scope *scope, double decision)
{
    scope->rng->note(scope->rng, decision);
    return decision;
}

// -1, 0 or 1. Noting the side, and not only whether they are equal, keeps every decision monotone.
static double compare(const tb_slow_scope *scope, double left, double right)
{
    return noted(scope, (left > right) - (left < right));
}

// In a sweep, as much as stays under the thinnest sliver that a differential test overlooks. A formula that magnifies
// its noise beyond this, with or without the fraction in it, is rounded wrongly here and rightly by the engines.
static double forgiveness(const tb_slow_rng *rng, double number)
{
    return fmax(rng->is_sweeping ? 5e-13 : 1e-9, fabs(number) * 1e-15);
}

static double forgiven(const tb_slow_rng *rng, double number)
{
    return fabs(number - round(number)) <= forgiveness(rng, number) ? round(number) : number;
}

double tb_slow_round(const tb_slow_rng *rng, double number)
{
    double below = floor(forgiven(rng, number));
    return number > below && number - below >= fmax(0.5 - forgiveness(rng, number), 0.25) ? below + 1 : below;
}

static double divide(const tb_slow_scope *scope, double left, double right, bool remainder_only)
{
    if (compare(scope, right, 0) == 0)
        return tb_slow_fail(scope, "a division by zero");
    if (!remainder_only)
        return finite_or_fail(scope, left / right);
    noted(scope, trunc(left / right));
    return fmod(left, right);
}

double tb_slow_operate(const tb_slow_scope *scope, const char *symbol, double left, double right)
{
    switch (symbol[0]) {
    case '+':
        return finite_or_fail(scope, left + right);
    case '-':
        return finite_or_fail(scope, left - right);
    case '*':
        return finite_or_fail(scope, symbol[1] ? pow(left, right) : left * right);
    case '/':
    case '%':
        return divide(scope, left, right, symbol[0] == '%');
    case '<':
        return compare(scope, left, right) < (symbol[1] ? 1 : 0);
    case '>':
        return compare(scope, left, right) > (symbol[1] ? -1 : 0);
    case '=':
        return compare(scope, left, right) == 0;
    default:
        return compare(scope, left, right) != 0;
    }
}

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

double tb_slow_roll(const tb_slow_scope *scope, double count, double sides, double kept, bool highest)
{
    if (count < 0 || count > MOST_DICE || sides < 1)
        return tb_slow_fail(scope, "dice that cannot be rolled");
    double faces[MOST_DICE], total = 0;
    for (int i = 0; i < (int)count; i++)
        faces[i] = 1 + scope->rng->pick(scope->rng, sides);
    qsort(faces, (size_t)count, sizeof faces[0], ascending);
    for (int i = 0; i < (int)count; i++)
        if (highest ? i >= count - kept : i < kept)
            total += faces[i];
    return total;
}

static double whole(const tb_slow_scope *scope, double number)
{
    return noted(scope, tb_slow_round(scope->rng, number));
}

static double draw_chance(const tb_slow_scope *scope, double probability)
{
    if (compare(scope, probability, 0) <= 0)
        return 0;
    return compare(scope, probability, 1) >= 0 || scope->rng->chance(scope->rng, probability);
}

static double draw_whole(const tb_slow_scope *scope, double low, double high)
{
    return high < low ? tb_slow_fail(scope, "an empty range") : low + scope->rng->pick(scope->rng, high - low + 1);
}

// The least of the numbers if `side` is -1, the greatest if it is 1.
static double extreme(const tb_slow_scope *scope, const double *numbers, int count, double side)
{
    double best = numbers[0];
    for (int i = 1; i < count; i++)
        if (compare(scope, numbers[i], best) == side)
            best = numbers[i];
    return best;
}

static double call_with_one(const tb_slow_scope *scope, const char *name, double x)
{
    if (is(name, "chance"))
        return draw_chance(scope, x);
    if (is(name, "floor"))
        return noted(scope, floor(forgiven(scope->rng, x)));
    if (is(name, "ceil"))
        return noted(scope, ceil(forgiven(scope->rng, x)));
    if (is(name, "trunc"))
        return noted(scope, trunc(forgiven(scope->rng, x)));
    if (is(name, "round"))
        return whole(scope, x);
    if (is(name, "abs"))
        return compare(scope, x, 0) < 0 ? -x : x;
    if (is(name, "sqrt"))
        return sqrt(x);
    if (is(name, "exp"))
        return exp(x);
    if (is(name, "log"))
        return log(x);
    tb_slow_unsupported("this function", name);
}

static double call_with_two(const tb_slow_scope *scope, const char *name, double x, double y)
{
    if (is(name, "uniform"))
        return x + (y - x) * scope->rng->fraction(scope->rng);
    if (is(name, "pow"))
        return pow(x, y);
    x = whole(scope, x);
    y = whole(scope, y);
    if (is(name, "randint"))
        return draw_whole(scope, x, y);
    if (is(name, "roll"))
        return tb_slow_roll(scope, x, y, x, true);
    tb_slow_unsupported("this function", name);
}

double tb_slow_call(const tb_slow_scope *scope, const char *name, const double *arguments, int count)
{
    if (is(name, "random"))
        return scope->rng->fraction(scope->rng);
    if (is(name, "min") || is(name, "max"))
        return extreme(scope, arguments, count, is(name, "max") ? 1 : -1);
    if (is(name, "clamp"))
        return extreme(scope, (double[]){extreme(scope, arguments, 2, 1), arguments[2]}, 2, -1);
    if (count == 1)
        return finite_or_fail(scope, call_with_one(scope, name, arguments[0]));
    return finite_or_fail(scope, call_with_two(scope, name, arguments[0], arguments[1]));
}
