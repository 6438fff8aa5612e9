// Variables, and the complaints and checks that name a formula's place.
#include "formula/scope.h"

#include <stdarg.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/table.h"
#include "formula/token.h"
#include "math/random.h"

static const double effort_a_local = 8;

const tb_local *tb_find_local(const tb_local *locals, const char *name)
{
    while (locals && !tb_same_text(locals->name, name))
        locals = locals->next;
    return locals;
}

static const tb_local *with_local(tb_scope *scope, const tb_local *next, const char *name, tb_term term)
{
    tb_local *local = TB_NEW(scope->builder->arena, tb_local);
    *local = (tb_local){name, term, next};
    tb_spend(scope->builder, effort_a_local);
    return local;
}

// The variables before the binding are copied onto those after it.
void tb_unbind(tb_scope *scope, const char *name)
{
    const tb_local *old = tb_find_local(scope->locals, name), *rest = old ? old->next : scope->locals;
    for (const tb_local *local = scope->locals; old && local != old; local = local->next)
        rest = with_local(scope, rest, local->name, local->term);
    scope->locals = rest;
}

// The list stays as short as the names are few.
void tb_bind(tb_scope *scope, const char *name, tb_term term)
{
    tb_unbind(scope, name);
    scope->locals = with_local(scope, scope->locals, name, term);
}

const char *tb_spend_on_text(const tb_scope *scope, const char *text)
{
    enum { BYTES_AN_EFFORT = 32 };
    size_t effort = tb_failed(scope->builder->error) ? 0 : strlen(text) / BYTES_AN_EFFORT;
    return tb_spend(scope->builder, (double)effort) ? text : "";
}

tb_term tb_text_term(tb_scope *scope, const char *text)
{
    text = tb_spend_on_text(scope, text);
    return (tb_term){.value = tb_constant(scope->builder, tb_text_number(&scope->library->texts, text)),
                     .is_text = TB_TRUE};
}

tb_term tb_spelt_term(tb_scope *scope, double number, const char *spelling)
{
    tb_term term = tb_number_term(tb_constant(scope->builder, number));
    if (!spelling)
        return term;
    spelling = tb_spend_on_text(scope, spelling);
    term.spelling = tb_constant(scope->builder, tb_spelling_number(&scope->library->texts, spelling));
    term.is_percentage = number != 0 && strchr(spelling, '%');
    return term;
}

// Of two origins the higher is kept, since that is the one that a check would find fault with.
tb_term tb_select_term(tb_builder *builder, tb_ref condition, tb_term yes, tb_term no)
{
    tb_term term = {.value = tb_select(builder, condition, yes.value, no.value)};
    term.is_text = tb_select(builder, condition, yes.is_text, no.is_text);
    term.spelling = tb_select(builder, condition, yes.spelling, no.spelling);
    term.is_percentage = (yes.is_percentage && condition != TB_FALSE) || (no.is_percentage && condition != TB_TRUE);
    if (tb_is_constant(builder, condition))
        term.origin = condition == TB_TRUE ? yes.origin : no.origin;
    else if (yes.origin && no.origin)
        term.origin = yes.origin->range.high > no.origin->range.high ? yes.origin : no.origin;
    return term;
}

static const char *placed(const tb_scope *scope, const char *message)
{
    if (!scope->at)
        return message;
    return tb_message(scope->builder->arena, "column %d: %s", tb_column_of(scope->formula->source, scope->at->at),
                      message);
}

tb_term tb_complain(tb_scope *scope, const char *code, const char *format, ...)
{
    if (tb_failed(scope->builder->error))
        return tb_number_term(TB_FALSE);
    va_list arguments;
    va_start(arguments, format);
    const char *message = tb_vmessage(scope->builder->arena, format, arguments);
    va_end(arguments);
    tb_fail(scope->builder->error, code, scope->formula->path, "%s", placed(scope, message));
    return tb_number_term(TB_FALSE);
}

tb_term tb_complain_unknown(tb_scope *scope, const char *what, const char *name, const char *const *known, int count)
{
    if (tb_failed(scope->builder->error))
        return tb_number_term(TB_FALSE);
    tb_error unknown = {0};
    tb_fail_unknown(&unknown, "", what, name, known, count);
    return tb_complain(scope, unknown.code, "%s", unknown.message);
}

// Whether `name` is how someone would get `known` past a dot: `sp_atk` or `SpAtk` for "Sp. Atk", or just `Sp`.
static bool stands_for(const char *name, const char *known)
{
    for (;; name++, known++) {
        if (!*name && !tb_is_in_word(known))
            return true;
        name += strspn(name, "_");
        while (*known == '_' || (*known && !tb_is_in_word(known)))
            known += tb_space_length(known) ? tb_space_length(known) : 1;
        if (!*name || !tb_same_name((char[]){*name, 0}, (char[]){*known, 0}))
            return *name == *known;
    }
}

tb_term tb_complain_of_part(tb_scope *scope, const char *what, const char *name, const char *const *known, int count)
{
    if (tb_failed(scope->builder->error))
        return tb_number_term(TB_FALSE);
    const char *meant = tb_nearest_name(name, known, count);
    for (int i = count - 1; i >= 0; i--)
        meant = !tb_is_word(known[i]) && stands_for(name, known[i]) ? known[i] : meant;
    const tb_syntax *whole = scope->at;
    while (whole && whole->count)
        whole = whole->parts[0];
    if (!meant || tb_is_word(meant) || !whole || whole->kind != TB_SYNTAX_NAME)
        return tb_complain_unknown(scope, what, name, known, count);
    return tb_complain(scope, "unknown_name", "no %s '%.100s'; did you mean %.60s[\"%.100s\"]?", what, name,
                       whole->text, meant);
}

void tb_scope_warn(tb_scope *scope, const char *code, const char *message)
{
    enum { MOST_FORMULA_WARNINGS = 100 };
    tb_value *warnings = scope->library->warnings;
    for (int i = 0; i < warnings->count; i++)
        if (i == MOST_FORMULA_WARNINGS || tb_same_text(tb_get(warnings->items[i], "path")->text, scope->formula->path))
            return;
    tb_warn(scope->library->texts.arena, warnings, code, scope->formula->path, message);
}

void tb_check(tb_scope *scope, tb_ref wrong, const char *before, tb_ref shown, const char *after)
{
    if (tb_may_happen(scope->builder, wrong) &&
        tb_spend(scope->builder, scope->at ? (double)(scope->at->at - scope->formula->source) / 64 : 0))
        tb_fail_if(scope->builder, wrong, (tb_failure){scope->formula->path, placed(scope, before), after, NULL},
                   shown);
}

void tb_refuse_if(tb_scope *scope, tb_ref wrong, const char *message)
{
    if (wrong == TB_TRUE && tb_is_live(scope->builder))
        tb_complain(scope, "invalid_formula", "%s", message);
    else
        tb_check(scope, wrong, message, TB_FALSE, NULL);
}

tb_ref tb_check_within(tb_scope *scope, tb_ref value, double low, double high, const char *what)
{
    tb_builder *builder = scope->builder;
    tb_range range = {low, high, false};
    if (tb_within(tb_range_at(builder, value), range))
        return value;
    tb_ref wrong = tb_or(builder, tb_less(builder, value, tb_constant(builder, low)),
                         tb_less(builder, tb_constant(builder, high), value));
    if (tb_may_happen(builder, wrong))
        tb_check(scope, wrong, tb_message(builder->arena, "%s came to ", what), value,
                 high < DBL_MAX ? tb_message(builder->arena, "; it must be from %.12g to %.12g", low, high)
                                : tb_message(builder->arena, "; it must be %.12g or more", low));
    return tb_assume(builder, value, range);
}

static tb_ref finite(tb_scope *scope, tb_ref x)
{
    tb_builder *builder = scope->builder;
    if (tb_within(tb_range_at(builder, x), TB_FINITE))
        return x;
    tb_ref fine = tb_at_most(builder, tb_compute(builder, TB_OP_ABS, x, TB_FALSE), tb_constant(builder, DBL_MAX));
    tb_check(scope, tb_not(builder, fine),
             TB_PHRASE("the result is not a finite number; bound what goes into it with min or max"), TB_FALSE, NULL);
    return tb_assume(builder, x, TB_FINITE);
}

tb_ref tb_calculate(tb_scope *scope, tb_op op, tb_ref x, tb_ref y)
{
    tb_builder *builder = scope->builder;
    if (op == TB_OP_DIVIDE || op == TB_OP_REMAINDER) {
        tb_check(scope, tb_is(builder, y, 0), TB_PHRASE("division by zero; guard it, as in x / max(1, y)"), TB_FALSE,
                 NULL);
        y = y == TB_FALSE ? TB_TRUE : y;
    } else if (op == TB_OP_SQRT) {
        tb_check(scope, tb_less(builder, x, TB_FALSE), TB_PHRASE("the square root of "), x,
                 TB_PHRASE(" is not a finite number; guard it with max"));
        x = tb_assume(builder, x, (tb_range){0, DBL_MAX, false});
    } else if (op == TB_OP_LOG) {
        tb_check(scope, tb_at_most(builder, x, TB_FALSE), TB_PHRASE("the log of "), x,
                 TB_PHRASE(" is not a finite number; guard it with max"));
        x = tb_assume(builder, x, (tb_range){DBL_TRUE_MIN, DBL_MAX, false});
    }
    return finite(scope, tb_compute(builder, op, x, y));
}

tb_term tb_as_value(tb_scope *scope, tb_term term)
{
    if (term.kind == TB_TERM_VALUE && term.absent == TB_FALSE)
        return term;
    if (term.kind == TB_TERM_TABLE)
        return tb_table_entry(scope, term);
    if (term.kind != TB_TERM_VALUE)
        return tb_complain(scope, "invalid_formula", "this is not a number by itself; name a part of it, after a dot");
    return tb_as_present(scope, term);
}

tb_term tb_as_present(tb_scope *scope, tb_term term)
{
    tb_check(scope, term.absent,
             TB_PHRASE(
                 "there is no value here; end with an expression, give each `if` an `else`, and set variables before a "
                 "branch or a repeat that may not run"),
             TB_FALSE, NULL);
    term.absent = TB_FALSE;
    return term;
}

tb_ref tb_as_number(tb_scope *scope, tb_term term)
{
    static const char message[] =
        TB_PHRASE("a number is needed here, not text; text can only be compared with == and !=, or be "
                  "a table's key");
    if (term.kind == TB_TERM_VALUE && term.absent == TB_FALSE && term.is_text == TB_FALSE)
        return term.value;
    term = tb_as_value(scope, term);
    if (term.is_text == TB_TRUE && tb_is_live(scope->builder))
        return tb_complain(scope, "invalid_formula", "%s", message).value;
    tb_check(scope, term.is_text, message, TB_FALSE, NULL);
    return term.value;
}

const char *tb_as_fixed_text(tb_scope *scope, tb_term term, const char *wanted)
{
    term = tb_as_value(scope, term);
    if (term.is_text == TB_TRUE && tb_is_constant(scope->builder, term.value) && !tb_failed(scope->builder->error))
        return scope->library->texts.texts[(int)tb_constant_at(scope->builder, term.value)];
    tb_complain(scope, "invalid_formula", "expected %s, in quotes", wanted);
    return NULL;
}

tb_random_key tb_random_key_here(tb_scope *scope, bool draws)
{
    if (draws && !scope->may_draw)
        tb_complain(scope, "invalid_formula",
                    "this formula may not draw; roll elsewhere and keep the result in a stat");
    tb_random_key random_key = scope->random_key;
    random_key.site = tb_derive(random_key.site, (uint64_t)scope->at->ordinal);
    return random_key;
}
