// What paths and analyses need to know of how a kind of game is written, before any scenario of it is compiled.
#ifndef TB_MODEL_SCHEMA_H
#define TB_MODEL_SCHEMA_H

#include "base/field.h"

// An object that a scenario may leave out and a path may still pass through.
typedef struct tb_optional_object {
    const char *holder; // a path; "" at the top of the scenario
    const char *key;
} tb_optional_object;

typedef enum tb_naming {
    TB_NAMED_BY_TEXT, // "fire", or 'fire' in a formula
    TB_NAMED_BY_WORD, // vary(x)
    TB_NAMED_BY_PART, // tables.chart
} tb_naming;

// An object whose keys are names of the designer's choosing, and whose entries do nothing unless they are named.
typedef struct tb_collection {
    const char *outer, *key; // `outer` is NULL at the top of the scenario
    tb_naming naming;
    const char *noun, *advice;
    const char *built_in; // an entry that is there even where it is not written, or NULL
} tb_collection;

// Those of every kind, to start its lists.
// clang-format off
#define TB_LIBRARY_OBJECTS {"", "params"}, {"", "tables"}, {"", "formulas"}
#define TB_LIBRARY_COLLECTIONS \
    {NULL, "formulas", TB_NAMED_BY_WORD, TB_PHRASE("formula"), TB_PHRASE("use it in another"), NULL}, \
    {NULL, "tables", TB_NAMED_BY_PART, TB_PHRASE("table"), TB_PHRASE("use it in a formula"), NULL}
// clang-format on

// For a kind whose scenarios may be whole games (see variant/game.h). Any of these may be NULL.
typedef struct tb_database_hooks {
    // Once a request, on the game as written. It may fail. Threads then share what it made.
    const void *(*index)(tb_field scenario);

    // Drops from one fight the entries that it does not use. Changes may have added to those indexed, or replaced them.
    const tb_value *(*narrow)(const void *index, const tb_value *fight, tb_arena *arena);

    // Once a request, on the game with its `set`: refuses, or warns of, what no encounter reads. The request,
    // which may be NULL, counts for what its rosters, axes and cases give or read.
    void (*review)(const void *index, tb_field scenario, const tb_value *request, tb_value *warnings);
} tb_database_hooks;

typedef struct tb_built_in_stat {
    const char *name;
    tb_value value;
} tb_built_in_stat;

// Each list ends with a NULL key, and none is NULL itself.
typedef struct tb_schema {
    const tb_optional_object *optional_objects;
    const tb_collection *collections;
    const char *const *keyed_by_names; // objects, at any depth, whose keys name entries of a collection

    const char *const *sides; // each holds a stat block or a list of them; the player's is first. There may be none
    const char *waves;        // a list of sides that are met in turn, or NULL
    const char *scripts;      // an object of scripts, to which an encounter may add its own, or NULL
    bool has_matchups;        // any stat block may be put on either of two sides
    const char *bans;         // the path of a list of actions that the player's side may not choose, or NULL

    const tb_built_in_stat *built_in_stats; // that a stat block has unless it says otherwise, or NULL

    const char *opaque; // an object that another program reads, so that nothing in it is known to be unread; or NULL

    // Unless NULL, gives the scenario with what it must know of the request that it is part of.
    const tb_value *(*fit_to_request)(const tb_value *scenario, const tb_value *request, tb_arena *arena);

    const tb_database_hooks *database; // NULL if there are no whole games of this kind

    const char *const *tuned;  // the spellings of what a tune varies unless it is told, the usual one first
    const char *how_to_tune;   // the refusal, if there is no such thing or it leads nowhere
    const char *const *shifts; // numbers that are added to others, and so have no side of zero to keep to
} tb_schema;

extern const tb_schema tb_battle_schema, tb_adventure_schema, tb_contest_schema;

// A kind that is unknown is taken for the default here, and refused when the scenario is compiled.
const tb_schema *tb_schema_of(const tb_value *scenario);

bool tb_is_listed(const char *const *keys, const char *key); // which may be NULL

#endif
