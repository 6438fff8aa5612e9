// Checking a scenario that no request is asking about, such as one that is to be stored.
#ifndef TB_VARIANT_CHECK_H
#define TB_VARIANT_CHECK_H

#include "base/field.h"

// Compiles it, or each encounter of a whole game as written and in each mode, and appends the warnings.
bool tb_check_scenario(tb_field scenario, tb_value *warnings);

#endif
