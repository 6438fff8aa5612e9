// Dotted paths into a scenario, and the changes made at them.
#ifndef TB_VARIANT_PATH_H
#define TB_VARIANT_PATH_H

#include "base/field.h"
#include "model/model.h"

typedef struct tb_step {
    const char *key; // as the scenario spells it; NULL in a list
    int index;       // in a list
} tb_step;

// Where a path leads.
typedef struct tb_place {
    const char *path;  // as the request wrote it
    const char *field; // where the request wrote it
    const char *text;  // as a model names it (see tb_parameter)
    tb_step *steps;
    int depth;
    const tb_value *value; // what is there now; NULL if a change would create it
} tb_place;

typedef struct tb_change {
    const tb_place *place;
    const tb_value *value; // NULL stands for `number`, so that a search need not allocate
    double number;
    bool serves_variants; // it adds an entry that only some of them need use
} tb_change;

typedef struct tb_changes {
    tb_change *items;
    int count;
} tb_changes;

// Places of one owner are alternatives, and may overlap each other.
typedef struct tb_claim {
    const tb_place *place;
    int owner;
} tb_claim;

// NULL, with a failure at `field`, if the path is ambiguous or leads nowhere.
tb_place *tb_find_place(const tb_value *scenario, const char *path, tb_field field);
tb_place *tb_place_of_parameter(const tb_value *scenario, const tb_parameter *parameter, tb_field field);

// The model's parameter at a place, or else one without limits for the number written there. False if there is no
// number.
bool tb_parameter_at(tb_model *model, const tb_place *place, tb_parameter *parameter);

// Fails, naming the nearest that would do, if the place is a stat that the model does not read or a new entry that its
// scenario does not name (see entry.h).
bool tb_require_read(tb_model *model, const tb_place *place, tb_error *error);

// Reads {path: value}. Absent is no changes.
tb_changes tb_read_changes(const tb_value *scenario, tb_field field);

// Fails if one owner's place is, or lies inside, another's. Reorders the claims.
bool tb_require_apart(tb_claim *claims, int count, tb_error *error);

// A scenario that shares every branch that the changes leave alone.
const tb_value *tb_apply_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes);

#endif
