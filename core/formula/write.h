// How the parts of the formula compiler call one another.
#ifndef TB_FORMULA_WRITE_H
#define TB_FORMULA_WRITE_H

#include "formula/scope.h"

// Writes any piece of a formula into the program.
tb_term tb_write(tb_scope *scope, const tb_syntax *syntax);
tb_ref tb_write_number(tb_scope *scope, const tb_syntax *syntax);
tb_term tb_write_operand(tb_scope *scope, const tb_syntax *syntax); // a number too, with all that is known of it

// Arithmetic with its checks, on two such operands.
tb_term tb_operate_on(tb_scope *scope, tb_op op, tb_term left, tb_term right);

// name.c
tb_term tb_write_name(tb_scope *scope, const tb_syntax *syntax);
tb_term tb_write_part(tb_scope *scope, const tb_syntax *syntax); // after a dot or in brackets
tb_term tb_write_call(tb_scope *scope, const tb_syntax *syntax);
tb_term tb_write_assignment(tb_scope *scope, const tb_syntax *syntax);

// branch.c
tb_term tb_write_when(tb_scope *scope, tb_ref condition, const tb_syntax *then, const tb_syntax *otherwise);
tb_term tb_write_if(tb_scope *scope, const tb_syntax *syntax);
tb_term tb_write_logic(tb_scope *scope, const tb_syntax *syntax);

// odds.c: a number in its use. A test is a whole formula, such as `hit`, and a condition is that of a branch.
tb_ref tb_as_chance(tb_scope *scope, tb_term term);
tb_ref tb_as_test(tb_scope *scope, tb_term term);
tb_ref tb_as_condition(tb_scope *scope, tb_term term, const tb_syntax *syntax);

// Refuses an ordering of two things on different scales, such as HP and 30%. Called both ways round.
void tb_check_scales(tb_scope *scope, tb_term term, tb_term other, const tb_syntax *other_syntax);

// Refuse a share added to HP or taken from it, and a fraction that is divided by 100 as if it were in percent.
void tb_check_change_of_hp(tb_scope *scope, tb_term old, tb_term change);
void tb_check_hundredth(tb_scope *scope, tb_term term);

// equality.c
tb_term tb_write_equality(tb_scope *scope, const tb_syntax *syntax);
void tb_check_quotations(tb_scope scope);

// dice.c
tb_term tb_write_dice(tb_scope *scope, const tb_syntax *syntax);

// repeat.c
tb_term tb_write_repeat(tb_scope *scope, const tb_syntax *syntax);

#endif
