// Chances, tests, percentages and HP are all just numbers, so one written in the place of another would be played
// without a murmur: chance(30) and "hit": 0.8 would both always pass. This file checks each number against its use.
//
// A term keeps its origin (a literal, roll, stat or param, with its range as play starts) until arithmetic touches it,
// and that is what tells a slip from a calculation. A check is a condition in the program: it is refused while
// compiling if it is sure to hold, and otherwise only if play gets there.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula/write.h"

static const double noise = 1e-9;

tb_term tb_given(tb_scope *scope, tb_term term, const char *name, const char *path, tb_range range)
{
    tb_origin origin = {name, path, range};
    term.origin = tb_arena_copy(scope->builder->arena, &origin, 1, sizeof origin);
    return term;
}

tb_ref tb_as_chance(tb_scope *scope, tb_term term)
{
    tb_builder *builder = scope->builder;
    term = tb_as_value(scope, term);
    tb_ref odds = tb_as_number(scope, term);
    const tb_origin *origin = term.origin;
    if (!origin || origin->range.high <= 1 + noise)
        return odds;
    tb_ref is_over = tb_less(builder, tb_constant(builder, 1 + noise), odds);
    if (!tb_may_happen(builder, is_over))
        return odds;
    tb_refuse_if(scope, is_over,
                 origin->path
                     ? tb_message(builder->arena,
                                  "a chance is a fraction from 0 to 1, but %.200s can be %.15g; write 90 percent "
                                  "as 0.9 or \"90%%\", or divide by 100 here",
                                  origin->path, origin->range.high)
                     : tb_message(builder->arena,
                                  "a chance is a fraction from 0 to 1, but this can be %.15g; write 90 percent "
                                  "as 0.9 or 90%%, or divide by 100",
                                  origin->range.high));
    return odds;
}

tb_ref tb_as_hp(tb_scope *scope, tb_term term)
{
    term = tb_as_value(scope, term);
    if (term.is_percentage)
        tb_refuse_if(scope, TB_TRUE,
                     TB_PHRASE("a percentage alone is not an amount of HP; say of what, as in a.max_hp * 50%"));
    tb_ref amount = tb_as_number(scope, term);
    const tb_origin *origin = term.origin;
    if (origin && origin->range.high < 1 && !(origin->name && tb_same_name(origin->name, "atk")))
        tb_refuse_if(scope, tb_is_fraction(scope->builder, amount),
                     TB_PHRASE("HP is whole, and this is a fraction of one point; for a share say of what, as in "
                               "a.max_hp * 0.3"));
    return amount;
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && !tb_same_name(name, *names))
        names++;
    return *names;
}

static bool names_accuracy(const char *name)
{
    static const char *const names[] = {"acc",       "accuracy", "hit_rate", "hit_chance", "hitrate",
                                        "hitchance", "命中",     "命中率",   NULL};
    return is_among(name, names);
}

static bool names_odds(const char *name)
{
    static const char *const names[] = {"crit", "cri", "eva", "evasion", "回避", "会心", NULL};
    static const char *const endings[] = {"chance", "Chance", "_rate", "Rate", "prob", "probability", "odds", "率"};
    size_t length = strlen(name);
    for (int i = 0; i < TB_COUNT(endings); i++)
        if (length >= strlen(endings[i]) && strcmp(name + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return names_accuracy(name) || is_among(name, names);
}

// A value that is only ever 0 or 1 may be a flag, whatever its name.
static bool is_odds(const tb_origin *origin)
{
    return origin && origin->name && names_odds(origin->name) && !tb_within(origin->range, TB_TRUTH);
}

// How often a part of that name is read or, if `name` is NULL, one named as odds are.
static int count_parts(const tb_syntax *syntax, const char *name)
{
    bool is_part = syntax->kind == TB_SYNTAX_MEMBER || syntax->kind == TB_SYNTAX_TEXT;
    int count = is_part && (name ? tb_same_name(syntax->text, name) : names_odds(syntax->text));
    for (int i = 0; i < syntax->count; i++)
        count += count_parts(syntax->parts[i], name);
    return count;
}

// As in `a.crit && chance(a.crit)`, where the first only asks whether there is any.
static bool is_used_again(tb_scope *scope, const char *name)
{
    int count = count_parts(scope->formula->root, name);
    for (int i = 0; i < scope->library->function_count && count < 2; i++) {
        const tb_formula *body = scope->library->functions[i].body;
        if (body != scope->formula && *tb_spend_on_text(scope, body->source))
            count += count_parts(body->root, name);
    }
    return count > 1;
}

static void refuse_odds(tb_scope *scope, const char *name)
{
    tb_refuse_if(
        scope, TB_TRUE,
        tb_message(scope->builder->arena,
                   "'%.100s' is used as a test, which any number but 0 passes every time; to roll it, put it in "
                   "chance(...), or else compare it with > 0",
                   name));
}

// By the syntax, since a variable or an argument that holds 0.3 may rightly be asked whether it holds anything.
static void refuse_written_odds(tb_scope *scope, const tb_syntax *syntax)
{
    for (; syntax->kind == TB_SYNTAX_AND || syntax->kind == TB_SYNTAX_OR; syntax = syntax->parts[0]) {
        refuse_written_odds(scope, syntax->parts[1]);
        if (syntax->kind == TB_SYNTAX_AND)
            return; // its left side is a condition in its own right
    }
    if (syntax->kind == TB_SYNTAX_NUMBER && syntax->number > 0 && syntax->number < 1)
        tb_refuse_if(scope, TB_TRUE,
                     tb_message(scope->builder->arena,
                                "%.15g is used as a test, which any number but 0 passes every time; to roll it, write "
                                "chance(%.15g)",
                                syntax->number, syntax->number));
}

tb_ref tb_as_condition(tb_scope *scope, tb_term term, const tb_syntax *syntax)
{
    term = tb_as_value(scope, term);
    refuse_written_odds(scope, syntax);
    if (is_odds(term.origin) && !is_used_again(scope, term.origin->name))
        refuse_odds(scope, term.origin->name);
    else if (syntax->kind == TB_SYNTAX_MEMBER && term.is_percentage && term.origin && !term.origin->range.whole &&
             !is_used_again(scope, syntax->text))
        refuse_odds(scope, syntax->text);
    return tb_truth(scope->builder, tb_as_number(scope, term));
}

// An accuracy of 1 would give the right answer, but only until a tune or a table moved it.
tb_ref tb_as_test(tb_scope *scope, tb_term term)
{
    static const char message[] = TB_PHRASE("this is a test, which any number but 0 passes every time; for odds write "
                                            "chance(0.25), or else a comparison such as x > 0");
    tb_builder *builder = scope->builder;
    term = tb_as_value(scope, term);
    tb_ref value = tb_as_number(scope, term);
    tb_range range = tb_range_at(builder, value);
    const tb_origin *origin = term.origin;
    bool is_named = origin && origin->name, is_stock = is_named && origin->range.low > 1; // such as MP, which runs out
    if (is_odds(origin) || (is_named && names_accuracy(origin->name)))
        refuse_odds(scope, origin->name);
    else if (range.low > 1 && !is_named && (origin || count_parts(scope->formula->root, NULL)))
        tb_refuse_if(scope, TB_TRUE, message);
    else if (!range.whole && !is_stock)
        tb_refuse_if(scope, tb_is_fraction(builder, value), message);
    return tb_truth(builder, value);
}

// A stat such as `hp` or `mp`, or a die. Small whole numbers may be multipliers, and so on a percentage's scale.
static bool is_in_points(tb_term term)
{
    enum { FEWEST_POINTS = 5 };
    const tb_origin *origin = term.origin;
    return origin && !term.is_percentage && origin->range.whole &&
           (origin->range.high >= FEWEST_POINTS || (origin->name && tb_same_name(origin->name, "hp")));
}

// A battle's HP, which is always whole. An adventure's ability of that name has no path, and may be a fraction.
static bool is_whole_hp(const tb_origin *origin)
{
    return origin && origin->name && origin->path && origin->range.whole && tb_same_name(origin->name, "hp");
}

// A number in the formula or a param, which play cannot change.
static bool is_written(const tb_origin *origin)
{
    return origin && (!origin->name || (origin->path && strstr(origin->path, ".params.")));
}

// From 0.01 up to 1. A smaller number is a guard against rounding.
static bool is_share(const tb_origin *origin)
{
    return is_written(origin) && origin->range.low >= 0.01 && origin->range.high < 1;
}

void tb_check_change_of_hp(tb_scope *scope, tb_term old, tb_term change)
{
    if (is_whole_hp(old.origin))
        tb_as_hp(scope, change);
}

// A plain 0.5 may be half a percent, but not of accuracy.
void tb_check_hundredth(tb_scope *scope, tb_term term)
{
    enum { MOST_OF_A_PERCENTAGE = 5 };
    tb_builder *builder = scope->builder;
    const tb_origin *origin = term.origin;
    tb_ref wrong = TB_FALSE;
    if (term.is_percentage)
        wrong = tb_and(builder, tb_less(builder, TB_FALSE, term.value),
                       tb_less(builder, term.value, tb_constant(builder, MOST_OF_A_PERCENTAGE)));
    else if (origin && origin->name && names_accuracy(origin->name) && origin->range.high <= 1)
        wrong = tb_is_fraction(builder, term.value);
    tb_refuse_if(scope, wrong,
                 TB_PHRASE("this is a fraction already, since 90% is 0.9; leave out the division by 100"));
}

void tb_check_scales(tb_scope *scope, tb_term term, tb_term other, const tb_syntax *other_syntax)
{
    if (other_syntax->kind == TB_SYNTAX_CALL && strcmp(other_syntax->text, "Math.random") == 0)
        tb_as_chance(scope, term);
    const tb_origin *origin = term.origin;
    if (!origin || origin->range.low <= 0 || origin->range.high > 1)
        return;
    bool is_die = other_syntax->kind == TB_SYNTAX_DICE;
    if (!is_die && !is_in_points(other))
        return;
    if (is_die && (term.is_percentage || ((is_odds(origin) || is_written(origin)) && origin->range.high < 1)))
        tb_refuse_if(
            scope, TB_TRUE,
            TB_PHRASE("a die is compared with a fraction, which no face is below; write chance(30%), or d100 <= 30"));
    else if (term.is_percentage && other.origin->name)
        tb_refuse_if(scope, TB_TRUE,
                     tb_message(scope->builder->arena,
                                "30%% alone is just 0.3, and not a share of '%.100s'; say of what, as in a.hp < "
                                "a.max_hp * 30%%",
                                other.origin->name));
    else if (is_share(origin) && is_whole_hp(other.origin))
        tb_refuse_if(scope, TB_TRUE,
                     tb_message(scope->builder->arena,
                                "HP is whole, and %.15g is a fraction of one point; for a share say of what, as in "
                                "a.hp < a.max_hp * %.15g",
                                origin->range.high, origin->range.high));
}

tb_ref tb_is_fraction(tb_builder *builder, tb_ref value)
{
    return tb_and(builder, tb_less(builder, tb_constant(builder, noise), value),
                  tb_less(builder, value, tb_constant(builder, 1 - noise)));
}
