// The inside of an opened game, for the files of this folder.
#ifndef TB_VARIANT_STAGE_H
#define TB_VARIANT_STAGE_H

#include "formula/texts.h"
#include "variant/game.h"

// Made once a request, and then only read.
typedef struct tb_game {
    const tb_value *database; // as written, but for edits and for changes to its `encounters` and `modes`
    const tb_schema *schema;
    const tb_runtime *runtime;
    const void *index; // the schema's
    tb_texts unit_names, ids;
    tb_encounters encounters;
    tb_error fault; // in indexing it
} tb_game;

// A game and the changes made to it so far. They are kept and not merged, since an encounter's come before them.
typedef struct tb_stage {
    tb_value view; // first, so that a value with `is_game` is a stage
    const tb_game *game;
    tb_changes additions; // edits that add to the database; kept apart, so that one that nothing reads is refused
    tb_changes *layers;
    int layer_count;
    const tb_value *encounter, *mode; // as they were given, or NULL
    tb_error fault;                   // that left the view's sides unfilled
} tb_stage;

static inline const tb_stage *tb_stage_of(const tb_value *scenario)
{
    return (const tb_stage *)scenario;
}

typedef enum tb_purpose {
    TB_TO_PLAY,
    TB_TO_SEARCH, // for places: without the mode, and with every action
    TB_TO_VIEW,   // the same, with the database left in; it is as far as it got after a failure
    TB_TO_REVIEW, // the database with the request's changes, and no side filled in
} tb_purpose;

typedef struct tb_resolved {
    const tb_value *scenario;
    tb_origins origins;
    tb_changes additions; // the changes made where nothing was, each at one place
    tb_texts units;       // the names of those used
} tb_resolved;

tb_resolved tb_resolve_stage(tb_arena *arena, const tb_stage *stage, tb_changes changes, tb_purpose purpose,
                             tb_error *error);

// The database with these changes written into it. None is on a side.
const tb_value *tb_edited_database(tb_arena *arena, const tb_game *game, tb_changes edits, tb_error *error);

// What tb_make_changes, tb_find_place and tb_check_change do with a game.
const tb_value *tb_stage_changes(tb_arena *arena, const tb_stage *stage, tb_changes changes, tb_error *error);
tb_place *tb_find_in_game(const tb_stage *stage, const char *path, tb_field field);
bool tb_check_choice(const tb_stage *stage, const tb_change *change, tb_field field);

// Whether some encounter may read a new place: it is in one of the game's entries, or its last word is elsewhere too.
bool tb_game_names(const tb_stage *stage, tb_changes changes, const tb_place *place);

// Text as it is, and a number spelt out. NULL for anything else.
const char *tb_label_text(tb_arena *arena, const tb_value *label);

bool tb_is_on_a_side(const tb_schema *schema, const tb_place *place);
bool tb_is_in_catalogue(const tb_place *place); // in `encounters` or `modes`

// Each says what there is instead, and is always false.
bool tb_fail_no_encounter(const tb_game *game, const char *id, tb_field field);
bool tb_fail_no_member(const tb_value *object, const char *what, const char *name, tb_field field);

#endif
