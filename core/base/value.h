// What the project does with values beyond the library's public calls.
#ifndef TB_BASE_VALUE_H
#define TB_BASE_VALUE_H

#include "tenbin/value.h"

// Replaces the member of that key, or else adds one as tb_put does.
void tb_set(tb_arena *arena, tb_value *object, const char *key, const tb_value *item);

#endif
