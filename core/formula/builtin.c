#include "formula/builtin.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

// A draw has 52 bits, so this many values are each as likely as the next to within a part in a few thousand.
static const double widest_randint = 1e12;

static tb_ref plain(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    return tb_calculate(scope, op, arguments[0], count > 1 ? arguments[1] : TB_FALSE);
}

static tb_ref extreme(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    tb_ref found = arguments[0];
    for (int i = 1; i < count; i++)
        found = tb_compute(scope->builder, op, found, arguments[i]);
    return found;
}

static tb_ref ceiling(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)count;
    tb_builder *builder = scope->builder;
    if (tb_range_at(builder, arguments[0]).whole)
        return arguments[0];
    return tb_subtract(builder, TB_FALSE,
                       tb_compute(builder, op, tb_subtract(builder, TB_FALSE, arguments[0]), TB_FALSE));
}

static tb_ref truncation(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    tb_ref negative = tb_less(scope->builder, arguments[0], TB_FALSE), up = ceiling(scope, op, arguments, count);
    return tb_select(scope->builder, negative, up, plain(scope, op, arguments, count));
}

static tb_ref clamp(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)count;
    return tb_compute(scope->builder, op, tb_max(scope->builder, arguments[0], arguments[1]), arguments[2]);
}

static void record_proc_flag(tb_scope *scope, tb_ref came_up)
{
    tb_builder *builder = scope->builder;
    tb_proc_flags *proc_flags = scope->proc_flags;
    if (!proc_flags || proc_flags->count == TB_MOST_PROC_FLAGS || came_up == TB_FALSE)
        return;
    tb_ref bit =
        tb_multiply(builder, tb_and(builder, builder->mask, came_up), tb_constant(builder, 1 << proc_flags->count));
    proc_flags->random_key = tb_add(builder, proc_flags->random_key, bit);
    proc_flags->spellings[proc_flags->count++] =
        tb_copy_text(builder->arena, scope->at->at, (size_t)(scope->at->end - scope->at->at));
}

static tb_ref chance(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)op, (void)count;
    tb_ref came_up = tb_chance(scope->builder, tb_random_key_here(scope, true), arguments[0]);
    record_proc_flag(scope, came_up);
    return came_up;
}

static tb_ref uniform(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)op;
    tb_ref fraction = tb_fraction(scope->builder, tb_random_key_here(scope, true));
    if (!count)
        return fraction;
    tb_ref width = tb_calculate(scope, TB_OP_SUBTRACT, arguments[1], arguments[0]);
    return tb_calculate(scope, TB_OP_ADD, arguments[0], tb_multiply(scope->builder, width, fraction));
}

static tb_ref randint(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)op, (void)count;
    tb_builder *builder = scope->builder;
    tb_ref low = tb_rounded(builder, arguments[0]), high = tb_rounded(builder, arguments[1]);
    tb_ref gap = tb_check_within(scope, tb_calculate(scope, TB_OP_SUBTRACT, high, low), 0, widest_randint,
                                 TB_PHRASE("randint's high end less its low end"));
    return tb_calculate(scope, TB_OP_ADD, low,
                        tb_below(builder, tb_random_key_here(scope, true), tb_add(builder, gap, TB_TRUE)));
}

static tb_ref roll(tb_scope *scope, tb_op op, const tb_ref *arguments, int count)
{
    (void)op, (void)count;
    tb_builder *builder = scope->builder;
    tb_ref dice =
        tb_check_within(scope, tb_rounded(builder, arguments[0]), 0, TB_MOST_REPEATS, TB_PHRASE("the number of dice"));
    tb_ref sides = tb_check_within(scope, tb_rounded(builder, arguments[1]), 1, TB_MOST_SIDES,
                                   TB_PHRASE("a die's number of sides"));
    scope->steps += scope->passes * tb_range_at(builder, dice).high;
    return tb_dice(builder, tb_random_key_here(scope, true), dice, sides, 0);
}

static const tb_builtin builtins[] = {
    {"floor", 1, 1, "floor(x)", TB_OP_FLOOR, plain},
    {"ceil", 1, 1, "ceil(x)", TB_OP_FLOOR, ceiling},
    {"round", 1, 1, "round(x)", TB_OP_ROUND, plain},
    {"trunc", 1, 1, "trunc(x)", TB_OP_FLOOR, truncation},
    {"abs", 1, 1, "abs(x)", TB_OP_ABS, plain},
    {"min", 1, TB_LONGEST_FORMULA, "min(x, y, ...)", TB_OP_MIN, extreme},
    {"max", 1, TB_LONGEST_FORMULA, "max(x, y, ...)", TB_OP_MAX, extreme},
    {"clamp", 3, 3, "clamp(x, low, high)", TB_OP_MIN, clamp}, // not a message
    {"sqrt", 1, 1, "sqrt(x)", TB_OP_SQRT, plain},
    {"pow", 2, 2, "pow(x, y)", TB_OP_POWER, plain},
    {"exp", 1, 1, "exp(x)", TB_OP_EXP, plain},
    {"log", 1, 1, "log(x)", TB_OP_LOG, plain},
    {"chance", 1, 1, "chance(p)", TB_OP_CHANCE, chance},
    {"randint", 2, 2, "randint(low, high)", TB_OP_BELOW, randint},    // not a message
    {"uniform", 2, 2, "uniform(low, high)", TB_OP_FRACTION, uniform}, // not a message
    {"Math.random", 0, 0, "Math.random()", TB_OP_FRACTION, uniform},
    {"roll", 2, 2, "roll(count, sides)", TB_OP_DICE, roll}, // not a message
};

const tb_builtin *tb_find_builtin(const char *name)
{
    static const char prefix[] = "Math.";
    const char *bare = *name == *prefix && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
    for (const tb_builtin *builtin = builtins; builtin < builtins + TB_COUNT(builtins); builtin++)
        if (tb_same_text(builtin->name, tb_is_draw(builtin->op) ? name : bare))
            return builtin;
    return NULL;
}

const char *tb_builtin_name(int index)
{
    return index < TB_COUNT(builtins) ? builtins[index].name : NULL;
}
