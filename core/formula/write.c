// The compiler of formulas: one walk over the syntax tree, which writes each piece into the program and gives a term
// for it. It is a partial evaluator. Units, tables and calls are resolved while compiling, and the builder folds
// constants, so only the arithmetic that play decides is left. Every piece is charged against the builder's effort,
// which bounds the time that any formula can take. This file has the dispatch, whole formulas, and the pieces that are
// only arithmetic.
#include "formula/write.h"

// Formulas that call formulas, and scripts that strike, nest further than any one formula can. This keeps the
// compiler's own stack within a megabyte or two.
enum { DEEPEST_WRITING = 4500 };

static bool is_literal(tb_term term, double number)
{
    return term.origin && !term.origin->name && term.origin->range.low == number && term.origin->range.high == number;
}

tb_term tb_operate_on(tb_scope *scope, tb_op op, tb_term left, tb_term right)
{
    if (op == TB_OP_DIVIDE && is_literal(right, 100))
        tb_check_hundredth(scope, left);
    tb_term result = tb_number_term(tb_calculate(scope, op, left.value, right.value));
    result.is_percentage = (op == TB_OP_ADD || op == TB_OP_SUBTRACT) && (left.is_percentage || right.is_percentage);
    return result;
}

static tb_term write_operator(tb_scope *scope, const tb_syntax *syntax)
{
    if (syntax->op == TB_OP_EQUAL || syntax->op == TB_OP_UNEQUAL)
        return tb_write_equality(scope, syntax);
    tb_term left = tb_write_operand(scope, syntax->parts[0]), right = tb_write_operand(scope, syntax->parts[1]);
    if (syntax->op == TB_OP_LESS || syntax->op == TB_OP_AT_MOST) {
        tb_check_scales(scope, left, right, syntax->parts[1]);
        tb_check_scales(scope, right, left, syntax->parts[0]);
    }
    return tb_operate_on(scope, syntax->op, syntax->swapped ? right : left, syntax->swapped ? left : right);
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
    if (syntax->text)
        return tb_text_term(scope, syntax->text);
    tb_term term = tb_number_term(tb_constant(scope->builder, syntax->number));
    term.is_percentage = syntax->is_percentage && syntax->number != 0;
    return tb_given(scope, term, NULL, NULL, tb_point(syntax->number));
}

static tb_term write_not(tb_scope *scope, const tb_syntax *syntax)
{
    const tb_syntax *operand = syntax->parts[0];
    return tb_number_term(tb_not(scope->builder, tb_as_condition(scope, tb_write_operand(scope, operand), operand)));
}

static tb_term (*const writers[])(tb_scope *scope, const tb_syntax *syntax) = {
    [TB_SYNTAX_NUMBER] = write_literal,       [TB_SYNTAX_TEXT] = write_literal,      [TB_SYNTAX_DICE] = tb_write_dice,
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

tb_term tb_write_operand(tb_scope *scope, const tb_syntax *syntax)
{
    tb_term term = tb_write(scope, syntax);
    const tb_syntax *outer = scope->at;
    scope->at = syntax;
    term = tb_as_value(scope, term);
    term.value = tb_as_number(scope, term);
    term.is_text = TB_FALSE;
    scope->at = outer;
    return term;
}

tb_ref tb_write_number(tb_scope *scope, const tb_syntax *syntax)
{
    return tb_write_operand(scope, syntax).value;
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
    return formula ? tb_as_test(scope, write_formula(scope, formula)) : fallback;
}

tb_ref tb_evaluate_chance(tb_scope *scope, const tb_formula *formula)
{
    return tb_as_chance(scope, write_formula(scope, formula));
}

void tb_run_script(tb_scope *scope, const tb_formula *script)
{
    bool might_change = scope->may_change;
    scope->may_change = true;
    if (script)
        write_formula(scope, script);
    scope->may_change = might_change;
}
