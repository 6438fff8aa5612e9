// A rule is described once, as a row in the table of the thing that it belongs to: an action, a status, a rule of a
// policy, a stat block, `rules` or the scenario. Reading, the allowed keys, every walk over formulas, the room for
// state, which units share a piece of program and whether the race may answer all follow from the rows.
//
// A row claims nothing that it does not say. In particular, a scenario that uses a row without TB_RACE_SAFE is left to
// the solver, so a forgotten trait costs time and never gives a wrong figure.
#ifndef TB_GAMES_BATTLE_READ_FIELDS_H
#define TB_GAMES_BATTLE_READ_FIELDS_H

#include <stddef.h>

#include "games/battle/read/rules.h"
#include "model/usage.h"

// When a rule takes effect. Those of an action are in the order of play, and a formula sees the variables that were
// bound from TB_PHASE_BEFORE up to its own phase.
typedef enum tb_phase {
    TB_PHASE_SETUP,     // before the fight
    TB_PHASE_HELD,      // while a status is held
    TB_PHASE_FIGHT,     // outside any turn
    TB_PHASE_PLANNING,  // as a round starts; only some orders have this phase
    TB_PHASE_TARGETING, // blocks that agree on these rows pick foes with one piece of program
    TB_PHASE_CHOOSING,  // and those that agree on these choose actions with one
    TB_PHASE_PAYING,
    TB_PHASE_BEFORE,
    TB_PHASE_REPEAT,
    TB_PHASE_BLOW, // this and the next two come once a strike
    TB_PHASE_HEAL,
    TB_PHASE_FOLLOW_UP,
    TB_PHASE_AFTER,
} tb_phase;

enum {
    TB_RACE_SAFE = 1 << 0,    // duel.c accounts for it, or it cannot matter when two units trade blows
    TB_READS_FOE = 1 << 1,    // of an action: `b` is the foe for the turn, which must then be picked
    TB_READS_OTHER = 1 << 2,  // of a status: `b` is the other unit concerned
    TB_READS_AMOUNT = 1 << 3, // of a status: `amount` is bound
    TB_KEEPS_STATE = 1 << 4,  // a tb_row of a side, for each thing with this field; a status's go in tb_status_rows
    TB_REQUIRED = 1 << 5,     // its type reads it even if it is absent, and refuses that
};

typedef struct tb_rule_field tb_rule_field;

// One field of one thing, as it is read.
typedef struct tb_rule_reading {
    tb_rules *rules;
    const tb_rule_field *row;
    void *record, *member;
    tb_field field;
} tb_rule_reading;

// A formula, and where it stands.
typedef struct tb_formula_site {
    const tb_rule_field *row;
    const tb_formula *formula;
    int roles;                   // TB_AS_TEST and the like
    const tb_cost *cost;         // whose amount it is, if any
    const tb_modifier *modifier; // whose formula it is, if any
} tb_formula_site;

typedef struct tb_formula_visitor {
    void (*visit)(void *context, const tb_formula_site *site);
    void *context;
} tb_formula_visitor;

typedef struct tb_rule_type {
    void (*read)(const tb_rule_reading *at); // NULL if the table's owner reads it
    // NULL if it holds no formulas.
    void (*walk)(const tb_rule_field *row, const void *record, tb_formula_visitor visitor);
    bool reads_absent;       // it has a default other than zero, or is required
    bool is_used_if_written; // even where it is empty, or comes to zero
} tb_rule_type;

extern const tb_rule_type tb_formula_type, tb_script_type, tb_flag_type, tb_number_type, tb_whole_type, tb_note_type,
    tb_title_type, tb_selector_type, tb_staged_type;

struct tb_rule_field {
    const char *key;
    const tb_rule_type *type;
    size_t offset, size; // of its member; see TB_AT
    tb_phase phase;
    unsigned traits;
    int roles;         // what a formula's value is used as, which decides the steps that its stats are tuned by
    const char *gives; // the stat that a formula's value becomes, if any
    double low, high, fallback; // of a number
};

#define TB_AT(record, member) .offset = offsetof(record, member), .size = sizeof(__typeof__(((record *)0)->member))
#define TB_NO_MEMBER .offset = 0, .size = 0

typedef struct tb_rule_table {
    const tb_rule_field *rows; // which are read in this order
    int count;
    const char *const *other_keys; // that are allowed; NULL, or a list that ends with NULL
    bool is_stat_block;            // keys come in any case, and those with no row are stats
} tb_rule_table;

extern const tb_rule_table tb_action_table, tb_status_table, tb_block_table, tb_general_table, tb_scenario_table;

// Whether the field is an object with no unknown key. Absent is false but no error.
bool tb_check_rule_keys(const tb_rule_table *table, tb_field object);

tb_field tb_rule_member(const tb_rule_table *table, tb_field object, const char *key);
void tb_read_rule_field(tb_rules *rules, const tb_rule_field *row, void *record, tb_field field);

// Reads every row into the record. Gives whether any that is not race-safe is in use: written, not empty, and leaving
// its member other than zero.
bool tb_read_rule_fields(tb_rules *rules, const tb_rule_table *table, void *record, tb_field object);

int tb_count_rule_fields(const tb_rule_table *table, unsigned trait);

void tb_visit_site(tb_formula_visitor visitor, tb_formula_site site); // unless it has no formula

// The `walk` of a type whose member is a formula, or a selector.
void tb_walk_formula(const tb_rule_field *row, const void *record, tb_formula_visitor visitor);
void tb_walk_selector(const tb_rule_field *row, const void *record, tb_formula_visitor visitor);

void tb_walk_formulas(const tb_rule_table *table, const void *record, tb_formula_visitor visitor);

// Every formula of the battle but those of stats and the reusable ones.
void tb_walk_battle_formulas(const tb_rules *rules, tb_formula_visitor visitor);

// Whether `says` holds for the name and any formula of the action from the phase `first` to `last`.
bool tb_action_says(const tb_action *action, tb_phase first, tb_phase last,
                    bool (*says)(const tb_formula *formula, const char *name), const char *name);

extern const tb_rule_type tb_policy_type;
extern const tb_rule_type tb_scripts_type, tb_fight_values_type, tb_ends_type, tb_both_down_type; // encounter.c

static inline const void *tb_member_of(const tb_rule_field *row, const void *record)
{
    return (const char *)record + row->offset;
}

#endif
