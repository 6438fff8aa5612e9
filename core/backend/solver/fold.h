// Folds a formula's chance into a table. However many draws and steps a strike's formulas have, the sampler then makes
// one draw, and the solver one fork.
#ifndef TB_BACKEND_SOLVER_FOLD_H
#define TB_BACKEND_SOLVER_FOLD_H

#include "ir/builder.h"

typedef struct tb_roll {
    tb_ref value;
    tb_ref proc_flags; // see tb_face
} tb_roll;

// Replaces a whole number, made since node `start` under the present mask, with a draw from a table. Nothing else made
// since `start` that depends on a draw may be used afterwards. Where the odds depend on play in a few ways (which
// target, a buff on or off) there is a table for each. Gives the roll back as it is if that does not work out.
tb_roll tb_fold(tb_builder *builder, tb_ref start, tb_roll roll, tb_random_key random_key);

#endif
