// A whole game's scripts and an encounter's own, as those of one fight.
#ifndef TB_VARIANT_SCRIPTS_H
#define TB_VARIANT_SCRIPTS_H

#include "base/field.h"
#include "model/origin.h"

// Each is an object of scripts or lists of them, and `shared` may be absent. Where both have a key, the result has a
// list with the shared ones first. `origins` gains where each came from, for a result that stands at `shared.path`.
const tb_value *tb_join_scripts(tb_field shared, tb_field own, tb_origins *origins);

#endif
