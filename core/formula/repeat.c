// `repeat`. Passes are written out one by one where they are few, since ranges and folding then see through them.
// Otherwise they become a loop, and the variables that the body assigns live in cells meanwhile. One with a
// `while` is always a loop, which ends as soon as the test fails.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formula/write.h"

enum { MOST_UNROLLED_EFFORT = 60000, MOST_MASKED_PASSES = 8 };

typedef struct kept_local {
    const char *name;
    int value, is_text, absent; // variables
    bool is_thing;              // and `value` has it packed
} kept_local;

typedef struct kept_locals {
    kept_local *locals;
    int count;
} kept_locals;

static bool has_test(const tb_syntax *loop)
{
    return loop->text && tb_same_text(loop->text, "while");
}

// Gives whether there may be another pass. After `while`, the body is an `if` that holds the test.
static tb_ref write_pass(tb_scope *scope, const tb_syntax *loop, tb_ref pass)
{
    const tb_syntax *body = loop->parts[1];
    tb_ref goes_on = TB_TRUE;
    tb_random_key outer = scope->random_key;
    scope->random_key = tb_random_key_of(scope->builder, outer, pass);
    if (has_test(loop)) {
        goes_on = tb_as_condition(scope, tb_write_operand(scope, body->parts[0]), body->parts[0]);
        tb_write_when(scope, goes_on, body->parts[1], NULL);
    } else {
        tb_write(scope, body);
    }
    scope->random_key = outer;
    return goes_on;
}

// What the cells are to hold. A branch of a table serves within its pass, but cannot be carried to the next.
static tb_term term_to_keep(tb_scope *scope, const char *name, bool is_thing)
{
    const tb_local *local = tb_find_local(scope->locals, name);
    if (!local || local->term.kind != (is_thing ? TB_TERM_THING : TB_TERM_VALUE))
        return tb_no_term();
    if (!is_thing)
        return local->term;
    tb_term packed = {.absent = local->term.absent};
    return scope->host->pack && scope->host->pack(scope, local->term, &packed.value) ? packed : tb_no_term();
}

static void keep_local(tb_scope *scope, kept_locals *kept, const char *name)
{
    for (int i = 0; i < kept->count; i++)
        if (strcmp(kept->locals[i].name, name) == 0)
            return;
    tb_builder *builder = scope->builder;
    kept_local *added = TB_PUSH(builder->arena, kept->locals, kept->count);
    added->is_thing = term_to_keep(scope, name, true).absent != TB_TRUE;
    tb_term term = term_to_keep(scope, name, added->is_thing);
    added->name = name;
    added->value =
        tb_declare_one(builder, added->is_thing ? tb_wholes(0, scope->host->most_packed) : TB_FINITE, term.value);
    added->is_text = tb_declare_one(builder, TB_TRUTH, term.is_text);
    added->absent = tb_declare_one(builder, term.absent == TB_FALSE ? tb_point(0) : TB_TRUTH, term.absent);
}

static void keep_assigned(tb_scope *scope, kept_locals *kept, const tb_syntax *syntax)
{
    if (syntax->kind == TB_SYNTAX_ASSIGN && syntax->parts[0]->kind == TB_SYNTAX_NAME)
        keep_local(scope, kept, syntax->parts[0]->text);
    for (int i = 0; i < syntax->count; i++)
        keep_assigned(scope, kept, syntax->parts[i]);
}

static void load_kept(tb_scope *scope, const kept_locals *kept)
{
    tb_builder *builder = scope->builder;
    for (int i = 0; i < kept->count; i++) {
        tb_term term = {.value = tb_load(builder, kept->locals[i].value)};
        term.is_text = tb_load(builder, kept->locals[i].is_text);
        if (kept->locals[i].is_thing)
            term = scope->host->unpack(scope, term.value);
        term.absent = tb_load(builder, kept->locals[i].absent);
        tb_bind(scope, kept->locals[i].name, term);
    }
}

static void store_kept(tb_scope *scope, const kept_locals *kept)
{
    for (int i = 0; i < kept->count; i++) {
        tb_term term = term_to_keep(scope, kept->locals[i].name, kept->locals[i].is_thing);
        if (term.absent != TB_FALSE && scope->builder->program.variables[kept->locals[i].absent].range.high == 0)
            tb_complain(scope, "invalid_formula",
                        "'%.100s' must stay a number or text, or stay a unit, through the repeat",
                        kept->locals[i].name);
        tb_store(scope->builder, kept->locals[i].value, term.value);
        tb_store(scope->builder, kept->locals[i].is_text, term.is_text);
        tb_store(scope->builder, kept->locals[i].absent, term.absent);
    }
}

static void write_loop(tb_scope *scope, const tb_syntax *syntax, int first, tb_ref count)
{
    tb_builder *builder = scope->builder;
    kept_locals kept = {0};
    keep_assigned(scope, &kept, syntax->parts[1]);
    const tb_local *outer_locals = scope->locals;
    tb_proc_flags *proc_flags = scope->proc_flags;
    double passes = scope->passes;
    scope->proc_flags = NULL;
    scope->passes *= fmax(1, tb_range_at(builder, count).high - first);
    tb_counted_loop loop = tb_count_from(builder, first, count);
    load_kept(scope, &kept);
    tb_ref goes_on = write_pass(scope, syntax, loop.pass);
    store_kept(scope, &kept);
    tb_count_on(builder, loop, goes_on);
    scope->locals = outer_locals;
    scope->proc_flags = proc_flags;
    scope->passes = passes;
    load_kept(scope, &kept);
}

static void write_pass_if(tb_scope *scope, const tb_syntax *body, int pass, tb_ref count)
{
    tb_builder *builder = scope->builder;
    tb_ref number = tb_constant(builder, pass);
    tb_random_key outer = scope->random_key;
    scope->random_key = tb_random_key_of(builder, outer, number);
    tb_write_when(scope, tb_less(builder, number, count), body, NULL);
    scope->random_key = outer;
}

tb_term tb_write_repeat(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    tb_ref count = tb_max(builder, tb_rounded(builder, tb_write_number(scope, syntax->parts[0])), TB_FALSE);
    if (tb_range_at(builder, count).low > TB_MOST_REPEATS)
        return tb_complain(scope, "limit_exceeded", "`repeat` makes at most 1000 passes");
    count = tb_check_within(scope, count, 0, TB_MOST_REPEATS, TB_PHRASE("the number of passes"));
    tb_range range = tb_range_at(builder, count);
    if (has_test(syntax)) {
        write_loop(scope, syntax, 0, count);
        return tb_no_term();
    }
    double before = builder->effort;
    write_pass_if(scope, syntax->parts[1], 0, count);
    bool unrolled =
        range.high - range.low <= MOST_MASKED_PASSES && (builder->effort - before) * range.high <= MOST_UNROLLED_EFFORT;
    for (int pass = 1; unrolled && pass < range.high; pass++)
        write_pass_if(scope, syntax->parts[1], pass, count);
    if (!unrolled && range.high > 1)
        write_loop(scope, syntax, 1, count);
    return tb_no_term();
}
