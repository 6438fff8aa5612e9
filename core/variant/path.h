// Dotted paths into a scenario, and the changes made at them.
#ifndef TB_VARIANT_PATH_H
#define TB_VARIANT_PATH_H

#include "base/field.h"
#include "model/model.h"

typedef struct tb_step {
    const char *key; // as the scenario spells it; NULL in a list
    int index;       // in a list
} tb_step;

enum { TB_MOST_CHANGES = 1000, TB_MOST_PATTERNS = 100, TB_MOST_PLACES = 20000 }; // in one set

// What a number at a place does. A path that ends with "$times" or "$plus" moves what is there.
typedef enum tb_operation { TB_ASSIGN, TB_TIMES, TB_PLUS } tb_operation;

typedef struct tb_places {
    const struct tb_place **items;
    int count;
} tb_places;

// Where a path leads. If that is to several places, this stands for them all and is otherwise like the first.
typedef struct tb_place {
    const char *path;  // as the request wrote it
    const char *field; // where the request wrote it
    const char *text;  // as a model names it (see tb_parameter)
    tb_step *steps;
    int depth;
    const tb_value *value; // what is there now; NULL if a change would create it

    const tb_value *inherited; // for a stat that is not there: that of the defaults, or of the unit it is based on
    tb_places matches;         // none if the path is not a pattern and leads to one place
    tb_operation operation;
    bool is_pattern; // the path has a `*`
    bool is_by_name; // a whole game follows `path` again in each fight, and otherwise `text`
} tb_place;

static inline int tb_match_count(const tb_place *place)
{
    return place->matches.count ? place->matches.count : 1;
}

static inline const tb_place *tb_match(const tb_place *place, int index)
{
    return place->matches.count ? place->matches.items[index] : place;
}

static inline bool tb_is_plain(const tb_place *place)
{
    return place->matches.count == 0 && place->operation == TB_ASSIGN;
}

bool tb_starts_at(const tb_place *place, const char *key);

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

// The same, but with a place of its own, and a path without a `*`, for each match. None on failure.
tb_places tb_find_places(const tb_value *scenario, const char *path, tb_field field);

typedef enum tb_following {
    TB_BY_NAME,
    TB_IN_GAME,     // a unit's name is every unit of that name on the side, and in its waves
    TB_BY_POSITION, // lists are entered by index alone, and `*` is only a name
} tb_following;

// As tb_find_place, in the value as it stands, even if it is a game. The field's error may be NULL.
tb_place *tb_follow_path(const tb_value *scenario, const char *path, tb_field field, tb_following following);

// The first three names of a path into a whole game, as a place that is yet to be followed. NULL on failure.
tb_place *tb_start_of_path(const tb_schema *schema, const char *path, tb_field field);

// Whether the place is a member of a stat block, and what it then is where it is not written; NULL if nothing.
bool tb_is_stat(const tb_value *scenario, const tb_place *place);
const tb_value *tb_inherited_stat(const tb_value *scenario, const tb_place *place);

// What is at the place in another scenario, or NULL.
const tb_value *tb_value_at(const tb_value *scenario, const tb_step *steps, int depth);

// tb_model_reads, for any of its matches.
bool tb_place_is_read(const tb_model *model, const tb_place *place);

// The model's parameter at a place, or else one without limits for the number written there. False if there is no
// number.
bool tb_parameter_at(tb_model *model, const tb_place *place, tb_parameter *parameter);

// Fails, naming the nearest that would do, if the place is a stat that the model does not read or a new entry that its
// scenario does not name (see entry.h).
bool tb_require_read(tb_model *model, const tb_place *place, tb_error *error);

// Reads {path: value}. Absent is no changes.
tb_changes tb_read_changes(const tb_value *scenario, tb_field field);

// Fails if a set has more paths with a `*`, or leads to more places, than it may.
bool tb_require_small_set(tb_field set, int patterns, int places);

// Fails if the change, whose value is at `field`, cannot be made: it moves what is no number, or names no mode.
bool tb_check_change(const tb_value *scenario, const tb_change *change, tb_field field);

// Fails if one owner's place is, or lies inside, another's. Reorders the claims.
bool tb_require_apart(tb_claim *claims, int count, tb_error *error);

// A scenario that shares every branch that the changes leave alone. One that cannot be made is left out.
const tb_value *tb_make_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes, tb_error *error);

// The same, for changes that have been checked.
const tb_value *tb_apply_changes(tb_arena *arena, const tb_value *scenario, tb_changes changes);

#endif
