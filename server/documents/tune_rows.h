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

// The scenario from which the row's search started.
const tb_value *tb_row_scenario(const tb_value *answer, int index, tb_arena *arena);

// The row's case or value, or its stat block's id or name. NULL if it has none.
const char *tb_row_name(const tb_value *row, tb_arena *arena);

// A path without its escapes: the whole of it, or only its last step.
const char *tb_plain_path(const char *path, bool is_whole, tb_arena *arena);

#endif
