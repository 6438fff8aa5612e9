// Branches, by if-conversion. Both arms are written, each under its own mask, so that its draws, stores and checks act
// only where play takes it. A select then joins their values, and another each variable that they left different, as a
// phi node would in SSA form. A variable that only one arm binds is `absent` on the other, which is an error only if
// play reads it there.
#include "formula/table.h"
#include "formula/write.h"

typedef struct arm {
    tb_term result;
    const tb_local *locals;
} arm;

static bool is_same(tb_term x, tb_term y)
{
    return x.kind == y.kind && x.value == y.value && x.is_text == y.is_text && x.absent == y.absent && x.tag == y.tag &&
           x.thing == y.thing && x.origin == y.origin && x.spelling == y.spelling && x.is_percentage == y.is_percentage;
}

static tb_term entry_if(tb_scope *scope, tb_ref condition, tb_term table)
{
    tb_ref outer = tb_narrow(scope->builder, condition);
    tb_term entry = tb_table_entry(scope, table);
    scope->builder->mask = outer;
    return entry;
}

static tb_term either_thing(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    tb_ref absent = tb_select(scope->builder, condition, yes.absent, no.absent);
    yes = yes.absent == TB_TRUE ? no : yes;
    no = no.absent == TB_TRUE ? yes : no;
    if (yes.kind != no.kind || !scope->host->either)
        return tb_no_term();
    tb_term term = scope->host->either(scope, condition, yes, no);
    term.absent = term.kind == TB_TERM_THING ? absent : TB_TRUE;
    return term;
}

static tb_term either(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    tb_builder *builder = scope->builder;
    if (is_same(yes, no))
        return yes;
    if (yes.kind == TB_TERM_TABLE && no.kind == TB_TERM_TABLE)
        return tb_either_table(scope, condition, yes, no);
    if (yes.kind == TB_TERM_TABLE && no.absent != TB_TRUE)
        yes = entry_if(scope, condition, yes);
    if (no.kind == TB_TERM_TABLE && yes.absent != TB_TRUE)
        no = entry_if(scope, tb_not(builder, condition), no);
    if (yes.kind == TB_TERM_THING || no.kind == TB_TERM_THING)
        return either_thing(scope, condition, yes, no);
    if (yes.kind != TB_TERM_VALUE || no.kind != TB_TERM_VALUE)
        return tb_no_term(); // which table it is must be known while compiling
    tb_ref absent = tb_select(builder, condition, yes.absent, no.absent);
    yes = yes.absent == TB_TRUE ? no : yes;
    no = no.absent == TB_TRUE ? yes : no;
    tb_term term = tb_select_term(builder, condition, yes, no);
    term.absent = absent;
    return term;
}

static arm write_arm(tb_scope *scope, tb_ref condition, const tb_syntax *syntax)
{
    const tb_local *before = scope->locals;
    tb_ref outer = tb_narrow(scope->builder, condition);
    arm written = {.result = syntax ? tb_write(scope, syntax) : tb_no_term()};
    if (written.result.kind == TB_TERM_TABLE && tb_table_is_entry(written.result))
        written.result = tb_table_entry(scope, written.result);
    written.locals = scope->locals;
    scope->builder->mask = outer;
    scope->locals = before;
    return written;
}

static tb_term term_in(const tb_local *locals, const char *name)
{
    const tb_local *local = tb_find_local(locals, name);
    return local ? local->term : tb_no_term();
}

static tb_term chosen(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no)
{
    return condition == TB_TRUE ? yes : condition == TB_FALSE ? no : either(scope, condition, yes, no);
}

static void merge_locals(tb_scope *scope, tb_ref condition, const tb_local *yes, const tb_local *no)
{
    if (yes == no)
        return;
    scope->locals = NULL;
    double passed = 0;
    for (const tb_local *local = yes; local && tb_spend(scope->builder, passed++ / 8); local = local->next)
        tb_bind(scope, local->name, chosen(scope, condition, local->term, term_in(no, local->name)));
    for (const tb_local *local = no; local; local = local->next)
        if (!tb_find_local(yes, local->name))
            tb_bind(scope, local->name, chosen(scope, condition, tb_no_term(), local->term));
}

tb_term tb_write_when(tb_scope *scope, tb_ref condition, const tb_syntax *then, const tb_syntax *otherwise)
{
    arm yes = write_arm(scope, condition, then);
    arm no = write_arm(scope, tb_not(scope->builder, condition), otherwise);
    merge_locals(scope, condition, yes.locals, no.locals);
    return chosen(scope, condition, yes.result, no.result);
}

tb_term tb_write_if(tb_scope *scope, const tb_syntax *syntax)
{
    tb_ref condition = tb_as_condition(scope, tb_write_operand(scope, syntax->parts[0]), syntax->parts[0]);
    return tb_write_when(scope, condition, syntax->parts[1], syntax->count > 2 ? syntax->parts[2] : NULL);
}

// As in JavaScript, the value is that of the side that settled it. The right side may be a call that has none:
// `chance(0.3) && apply(b, 'poison')`.
tb_term tb_write_logic(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    bool is_and = syntax->kind == TB_SYNTAX_AND;
    tb_term left = tb_write_operand(scope, syntax->parts[0]);
    tb_ref holds = is_and ? tb_as_condition(scope, left, syntax->parts[0]) : tb_truth(builder, left.value);
    tb_term right = write_arm(scope, is_and ? holds : tb_not(builder, holds), syntax->parts[1]).result;
    tb_term result = chosen(scope, holds, is_and ? right : left, is_and ? tb_number_term(TB_FALSE) : right);
    if (!result.origin && !tb_is_constant(builder, holds) && tb_within(tb_range_at(builder, left.value), TB_TRUTH))
        result.origin = right.origin; // the left side is only a test
    return result;
}
