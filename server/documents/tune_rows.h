// What the rows of a tune with `for_each` are called, and whether a tuned value belongs to what its row is called
// after.
#ifndef TB_DOCUMENTS_TUNE_ROWS_H
#define TB_DOCUMENTS_TUNE_ROWS_H

#include "base/field.h"

// Whose stat `ROW.STAT` would be.
typedef enum tb_owner {
    TB_OWNER_ROW,      // the row's own, as far as can be told
    TB_OWNER_NUMBER,   // the row is a number, such as a level, and so no unit's id
    TB_OWNER_DOUBTFUL, // it only shares its name with a stat of the unit that the row changes
    TB_OWNER_OTHER,    // the row replaces a unit, and the value is in another
} tb_owner;

// For each row of the answer, an array of the owner of each of its `values`.
tb_owner **tb_find_owners(const tb_value *answer, tb_arena *arena);

// The scenario from which the row's search started. `index` is -1 for a tune without `for_each`.
const tb_value *tb_row_scenario(const tb_value *answer, int index, tb_arena *arena);

typedef struct tb_max_hp {
    const char *path; // NULL if there is none
    const tb_value *value;
    bool is_raised;
} tb_max_hp;

// The `max_hp` that a tuned `hp` was played with, unless it is a formula or is tuned itself.
tb_max_hp tb_played_max_hp(const tb_value *answer, int index, const char *hp_path, tb_arena *arena);

// Whether the first path is the `max_hp` of the unit whose `hp` is the second.
bool tb_is_max_hp_of(const char *path, const char *hp_path);

// The row's case or value, or its stat block's id or name. NULL if it has none.
const char *tb_row_name(const tb_value *row, tb_arena *arena);

// What a value is published as where no row owns it: `orc.hp` for `units.orc.hp`, and any other path as it is.
// A number that took the place of one of the scenario's formulas holds at one level only, so it keeps its path too.
const char *tb_unit_key(const tb_value *scenario, const char *path, tb_arena *arena);

// A path without its escapes: the whole of it, or only its last step.
const char *tb_plain_path(const char *path, bool is_whole, tb_arena *arena);

#endif
