// Looking things up in `tables`. A key may be known only in play, so a branch is a list of all that it might be, with
// a value that says which.
#ifndef TB_FORMULA_TABLE_H
#define TB_FORMULA_TABLE_H

#include "formula/scope.h"

tb_term tb_whole_table(tb_scope *scope, const tb_value *table);

// `key` is a value. A missing one is an error if play reaches it.
tb_term tb_table_branch(tb_scope *scope, tb_term table, tb_term key);

// The number or text that a branch has come to.
tb_term tb_table_entry(tb_scope *scope, tb_term table);

// Whether the branch has come to numbers or texts, whichever way play goes.
bool tb_table_is_entry(tb_term table);

// A branch by a name after a dot, which like any other name must exist.
tb_term tb_table_member(tb_scope *scope, tb_term table, const char *name);

// `condition ? yes : no` for two branches.
tb_term tb_either_table(tb_scope *scope, tb_ref condition, tb_term yes, tb_term no);

#endif
