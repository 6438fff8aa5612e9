// Whole formulas, and the pieces that are only arithmetic.
#include "formula/write.h"

#include "base/text.h"

// Formulas that call formulas, and scripts that strike, nest further than any one formula can. This keeps the
// compiler's own stack within a megabyte or two.
enum { DEEPEST_WRITING = 4500 };

// A stat that spells a number is that number, so a text in a formula that spells one must equal it.
static tb_term compared(tb_scope *scope, const tb_syntax *syntax)
{
    double number = 0;
    if (syntax->kind == TB_SYNTAX_TEXT && tb_spells_number(syntax->text, &number))
        return tb_number_term(tb_constant(scope->builder, number));
    tb_term term = tb_write(scope, syntax);
    return term.kind == TB_TERM_THING && scope->host->same ? term : tb_as_value(scope, term);
}

static tb_term write_equality(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    tb_term left = compared(scope, syntax->parts[0]), right = compared(scope, syntax->parts[1]);
    if (left.kind == TB_TERM_THING && right.kind == TB_TERM_THING)
        return tb_number_term(tb_compute(builder, syntax->op, scope->host->same(scope, left, right), TB_TRUE));
    if (!scope->library->only_checking) {
        left = tb_as_value(scope, left);
        right = tb_as_value(scope, right);
    }
    tb_ref same_sort = tb_equal(builder, left.is_text, right.is_text);
    tb_ref holds = tb_compute(builder, syntax->op, left.value, right.value);
    return tb_number_term(tb_select(builder, same_sort, holds, syntax->op == TB_OP_UNEQUAL));
}

static tb_term write_operator(tb_scope *scope, const tb_syntax *syntax)
{
    if (syntax->op == TB_OP_EQUAL || syntax->op == TB_OP_UNEQUAL)
        return write_equality(scope, syntax);
    tb_ref left = tb_write_number(scope, syntax->parts[0]), right = tb_write_number(scope, syntax->parts[1]);
    return tb_number_term(
        tb_calculate(scope, syntax->op, syntax->swapped ? right : left, syntax->swapped ? left : right));
}

static tb_term write_dice(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    tb_ref count = tb_constant(builder, syntax->number), sides = tb_constant(builder, syntax->sides);
    scope->steps += scope->passes * syntax->number;
    return tb_number_term(tb_dice(builder, tb_luck_here(scope, true), count, sides, syntax->keep));
}

static tb_term write_block(tb_scope *scope, const tb_syntax *syntax)
{
    tb_term last = tb_no_term();
    for (int i = 0; i < syntax->count; i++)
        last = tb_write(scope, syntax->parts[i]);
    return last;
}

static tb_term write_literal(tb_scope *scope, const tb_syntax *syntax)
{
    return syntax->text ? tb_text_term(scope, syntax->text)
                        : tb_number_term(tb_constant(scope->builder, syntax->number));
}

static tb_term write_not(tb_scope *scope, const tb_syntax *syntax)
{
    return tb_number_term(tb_not(scope->builder, tb_truth(scope->builder, tb_write_number(scope, syntax->parts[0]))));
}

static tb_term (*const writers[])(tb_scope *scope, const tb_syntax *syntax) = {
    [TB_SYNTAX_NUMBER] = write_literal,       [TB_SYNTAX_TEXT] = write_literal,      [TB_SYNTAX_DICE] = write_dice,
    [TB_SYNTAX_NAME] = tb_write_name,         [TB_SYNTAX_MEMBER] = tb_write_part,    [TB_SYNTAX_INDEX] = tb_write_part,
    [TB_SYNTAX_CALL] = tb_write_call,         [TB_SYNTAX_OPERATOR] = write_operator, [TB_SYNTAX_NOT] = write_not,
    [TB_SYNTAX_AND] = tb_write_logic,         [TB_SYNTAX_OR] = tb_write_logic,       [TB_SYNTAX_IF] = tb_write_if,
    [TB_SYNTAX_ASSIGN] = tb_write_assignment, [TB_SYNTAX_REPEAT] = tb_write_repeat,  [TB_SYNTAX_BLOCK] = write_block,
};

tb_term tb_write(tb_scope *scope, const tb_syntax *syntax)
{
    tb_builder *builder = scope->builder;
    const tb_syntax *outer = scope->at;
    scope->at = syntax;
    scope->steps += syntax->kind == TB_SYNTAX_BLOCK && syntax->count ? 0 : scope->passes;
    if (++builder->depth > DEEPEST_WRITING)
        tb_complain(scope, "limit_exceeded", "formulas lead into one another too deeply; make the chain shorter");
    tb_term term = tb_spend(builder, 1) ? writers[syntax->kind](scope, syntax) : tb_number_term(TB_FALSE);
    if (scope->steps > TB_MOST_STEPS)
        tb_complain(scope, "limit_exceeded",
                    "one evaluation could take more than 1000000 steps with its calls and repeats written out; use "
                    "fewer, and bound a count that comes from play with min(n, ...)");
    builder->depth--;
    scope->at = outer;
    return term;
}

tb_ref tb_write_number(tb_scope *scope, const tb_syntax *syntax)
{
    tb_term term = tb_write(scope, syntax);
    const tb_syntax *outer = scope->at;
    scope->at = syntax;
    tb_ref number = tb_as_number(scope, term);
    scope->at = outer;
    return number;
}

// Afterwards the scope speaks of the formula as a whole, for the checks that its user makes.
static tb_term write_formula(tb_scope *scope, const tb_formula *formula)
{
    scope->formula = formula;
    scope->at = NULL;
    scope->steps = 0;
    scope->passes = 1;
    return tb_write(scope, formula->root);
}

tb_term tb_evaluate_term(tb_scope *scope, const tb_formula *formula)
{
    return tb_as_value(scope, write_formula(scope, formula));
}

tb_ref tb_evaluate_number(tb_scope *scope, const tb_formula *formula)
{
    return tb_as_number(scope, write_formula(scope, formula));
}

tb_ref tb_evaluate_truth(tb_scope *scope, const tb_formula *formula, tb_ref fallback)
{
    if (!formula)
        return fallback;
    tb_ref value = tb_evaluate_number(scope, formula);
    tb_range range = tb_range_at(scope->builder, value);
    bool is_percentage = formula->root->kind == TB_SYNTAX_NUMBER && range.low > 1;
    if (is_percentage || (!range.whole && range.low >= 0 && range.high <= 1))
        tb_suspect(scope, "always_true",
                   "this is a test, and any number but 0 passes it every time; for odds write chance(0.25)");
    return tb_truth(scope->builder, value);
}

void tb_run_script(tb_scope *scope, const tb_formula *script)
{
    bool might_change = scope->may_change;
    scope->may_change = true;
    if (script)
        write_formula(scope, script);
    scope->may_change = might_change;
}
