// Where each part of one fight of a whole game was written, so that errors, warnings and paths can name that place.
#ifndef TB_MODEL_ORIGIN_H
#define TB_MODEL_ORIGIN_H

#include "tenbin/error.h"
#include "tenbin/value.h"

// What is at or inside `from` came from the same spot in `to`. Both start with "scenario".
typedef struct tb_provenance {
    const char *from, *to;
    bool is_block;    // a stat block on a side, filled in from `units`
    bool is_relative; // a change that moved what was there, which therefore still counts
} tb_provenance;

// A later one outranks an earlier one. Where one leads, another may lead on.
typedef struct tb_origins {
    tb_provenance *items;
    int count;
} tb_origins;

const char *tb_written_at(const tb_origins *origins, tb_arena *arena, const char *path);

// Both accept NULL for the origins.
bool tb_relocate_error(const tb_origins *origins, tb_error *error); // always false
void tb_relocate_warnings(const tb_origins *origins, tb_arena *arena, tb_value *warnings, int first);

// Whether what is at a place of the fight is taken from `source`. Both are places as in tb_parameter.
bool tb_comes_from(const tb_origins *origins, const char *place, const char *source);

// What follows `outer` in the path: nothing, or a dot and more. NULL if the path is not at or inside it.
const char *tb_path_within(const char *path, const char *outer);

#endif
