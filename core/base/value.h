// What the project does with values beyond the library's public calls.
#ifndef TB_BASE_VALUE_H
#define TB_BASE_VALUE_H

#include "tenbin/value.h"

// Replaces the member of that key, or else adds one as tb_put does.
void tb_set(tb_arena *arena, tb_value *object, const char *key, const tb_value *item);

// The order of keys does not matter. Either may be NULL.
bool tb_same_value(const tb_value *left, const tb_value *right);

#endif
