// Checking a scenario before it is stored.
#ifndef TB_DOCUMENTS_SCENARIO_H
#define TB_DOCUMENTS_SCENARIO_H

#include "base/field.h"

// Compiles it, and appends any warnings to the list. Returns its JSON, or NULL after failing.
const char *tb_scenario_to_store(tb_field scenario, tb_value *warnings);

#endif
