// Named entries: the actions, statuses, formulas, tables, team values, cards, characters and match values of a
// scenario. Any name will do for one, so only its use elsewhere tells a new entry from a misspelt old one.
#ifndef TB_VARIANT_ENTRY_H
#define TB_VARIANT_ENTRY_H

#include "variant/path.h"

// Fails, naming the nearest of its fellows, if the place is a new entry that the rest of the model's scenario never
// names.
bool tb_require_entry_named(const tb_model *model, const tb_place *place, tb_error *error);

// Whether the place is a new entry that the request's axes, cases or rosters name, so that some variants may use it
// and others not.
bool tb_variants_name_entry(const tb_value *request, const tb_place *place);

// Whether the last name of the place is a word in any text or key of the value, other than a path to the place itself.
bool tb_value_names(const tb_value *value, const tb_place *place);

#endif
