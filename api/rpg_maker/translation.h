// Writes a project as a whole game. The scenario uses only general rules: the engine's own are spelt out in its
// formulas and statuses.
//
// The parts write scenario text that calls reusable formulas and reads stats by name, such as `add_state4(b)` and
// `b.pdr`. Then link.c defines each name that some text mentions, so a scenario holds only what its project uses.
#ifndef TB_RPG_MAKER_TRANSLATION_H
#define TB_RPG_MAKER_TRANSLATION_H

#include "rpg_maker/project.h"

typedef struct tb_rpg_translation {
    tb_arena *arena;
    tb_error *error;
    const tb_rpg_project *project;
    const tb_rpg_options *options;
    int *party, party_count; // the actors who fight, by id

    // The scenario and its members, which grow until the end.
    tb_value *scenario, *units, *encounters, *actions, *statuses, *formulas, *tables, *modes, *rules;
    tb_value *fight; // rules.fight
    tb_value *coverage;

    struct tb_rpg_database *database;     // database.h
    struct tb_rpg_events *events;         // events.h
    struct tb_rpg_repertoire *repertoire; // actions.h
} tb_rpg_translation;

// {"scenario": ..., "coverage": ...}, or NULL after an error.
const tb_value *tb_rpg_translate(const tb_rpg_project *project, const tb_rpg_options *options, tb_arena *arena,
                                 tb_error *error);

// limits.c. Each is false after an error.
bool tb_rpg_check_rows(const tb_rpg_translation *t);
bool tb_rpg_check_traits(tb_rpg_translation *t);
bool tb_rpg_has_room_for_action(const tb_rpg_translation *t);
bool tb_rpg_has_room_for_text(const tb_rpg_translation *t, size_t size); // which it counts as written

// Whether the engine is MZ, of this version or later. One whose files were not sent is taken for the latest.
bool tb_rpg_is_mz_since(const tb_rpg_translation *t, int version);
bool tb_rpg_is_mz(const tb_rpg_translation *t);

// Reading rows, which may be NULL and hold anything. What is missing or of another type is 0, "" or an empty list.
double tb_rpg_number(const tb_value *row, const char *key);
int tb_rpg_integer(const tb_value *row, const char *key);
const char *tb_rpg_text(const tb_value *row, const char *key);
const tb_value *tb_rpg_list(const tb_value *row, const char *key);
double tb_rpg_number_at(const tb_value *list, int index);
int tb_rpg_integer_at(const tb_value *list, int index);

bool tb_rpg_is_for_battle(const tb_value *row); // of a skill or an item

// A row's place in the editor: "Skills > 7 Fire".
const char *tb_rpg_place(const tb_rpg_translation *t, tb_rpg_table table, int id);

// Scenario text, as printf would write it. Give numbers that may have a fraction through tb_rpg_numeral.
const char *tb_rpg_code(const tb_rpg_translation *t, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *tb_rpg_numeral(const tb_rpg_translation *t, double number);

// Both with the separator between them, or the one that is neither NULL nor empty. Never NULL.
const char *tb_rpg_join(const tb_rpg_translation *t, const char *left, const char *separator, const char *right);

// Adds a member, unless the text is NULL or empty.
void tb_rpg_put_text(const tb_rpg_translation *t, tb_value *object, const char *key, const char *text);
void tb_rpg_put_number(const tb_rpg_translation *t, tb_value *object, const char *key, double number);

// Adds a reusable formula, such as "heal(u)". The caller sees that each is defined once.
void tb_rpg_define(tb_rpg_translation *t, const char *signature, const char *body);

#endif
