// A whole game: a scenario with `units`, `encounters` or `modes`.
//
// Once opened it is still a value, which shows the game with the changes made so far and the chosen encounter's sides
// filled in. Places are found in it, changes are made to it and probes are put on it as with any scenario. A copy of it
// is no longer open, and only a probe can compile it. The encounter and the mode are ordinary changes, at the places
// "encounter" and "mode".
#ifndef TB_VARIANT_GAME_H
#define TB_VARIANT_GAME_H

#include "variant/path.h"

typedef struct tb_encounter {
    const char *id, *name;  // the name may be NULL
    const char *path;       // "scenario.encounters.3"
    int position;           // in the order of play
    const tb_value *tags;   // a list, or NULL
    const tb_value *target; // as written, or NULL
    tb_change change;       // that chooses it, in any game that has its id
} tb_encounter;

typedef struct tb_encounters {
    const tb_encounter *items;
    int count;
} tb_encounters;

// Any other scenario comes back as it is; NULL on failure. The runtime, which may be NULL, must outlive the game.
const tb_value *tb_open_game(tb_field scenario, const tb_runtime *runtime);

static inline bool tb_is_game(const tb_value *scenario)
{
    return scenario && scenario->is_game;
}

// An id, a tag or a list of them, in the order of play; all if it is "*" or absent. Fails if there are none.
tb_encounters tb_read_encounters(const tb_value *scenario, tb_field field);

// The same for modes, as a list of their names in the order given. A null in it stands for no mode.
const tb_value *tb_read_modes(const tb_value *scenario, tb_field field);

// Each is NULL if there is none.
const tb_encounter *tb_find_encounter(const tb_value *scenario, const char *id);
const tb_encounter *tb_chosen_encounter(const tb_value *scenario);

tb_change tb_mode_change(const tb_value *name);

// The scenario with the `encounter` and `mode` that an object such as a request gives. NULL on failure.
const tb_value *tb_choose_in_game(const tb_value *scenario, tb_field request);

// The game as if its file had been edited, so that an encounter's `set` and the changes made so far come after these.
// Those on a side are made as tb_make_changes does. Fails if a change made so far would undo one. Once a game.
const tb_value *tb_edit_game(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error);

// Whether the place is inside a unit that the game, or one of its encounters, names for the player's side.
bool tb_is_in_player_unit(const tb_value *scenario, const tb_place *place);

// Judges the database as a whole, with the changes made so far. True at once for any other scenario.
bool tb_review_game(tb_arena *arena, const tb_value *scenario, tb_value *warnings, tb_error *error);

// As that, for a request whose rosters, axes and cases may give or read what the game alone does not.
bool tb_review_game_for(const tb_value *request, tb_arena *arena, const tb_value *scenario, tb_value *warnings,
                        tb_error *error);

// The plain scenario that a variant comes to, which is not yet checked. NULL on failure.
const tb_value *tb_resolve(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error);

typedef struct tb_reach {
    int *items; // indices into the encounters, rising
    int count;
} tb_reach;

// For each place, the encounters whose fight would differ with another value there.
tb_reach *tb_find_reach(tb_arena *arena, const tb_value *scenario, tb_places places, tb_encounters encounters);

#endif
