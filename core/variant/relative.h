// Changes relative to what was there: {"$times": 1.2}, {"$plus": 5}, or both, in that order.
#ifndef TB_VARIANT_RELATIVE_H
#define TB_VARIANT_RELATIVE_H

#include "variant/path.h"

bool tb_is_relative(const tb_change *change);

// What a relative change makes of the number or formula at its place, which may be NULL. `is_stat` says that only text
// with a leading "=" is a formula there. NULL on failure.
const tb_value *tb_moved_value(tb_arena *arena, const tb_change *change, const tb_value *before, bool is_stat,
                               tb_error *error);

#endif
