// The functions that every formula has.
#ifndef TB_FORMULA_BUILTIN_H
#define TB_FORMULA_BUILTIN_H

#include "formula/scope.h"

typedef struct tb_builtin {
    const char *name;
    int fewest, most; // arguments
    const char *usage;
    tb_op op;
    tb_ref (*write)(tb_scope *scope, tb_op op, const tb_ref *arguments, int count);
} tb_builtin;

// All but the draws may have `Math.` in front. NULL if there is none.
const tb_builtin *tb_find_builtin(const char *name);

// Each name in turn, then NULL.
const char *tb_builtin_name(int index);

#endif
