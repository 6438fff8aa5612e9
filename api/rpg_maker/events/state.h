// What the files behind events.h share.
#ifndef TB_RPG_MAKER_EVENTS_STATE_H
#define TB_RPG_MAKER_EVENTS_STATE_H

#include <stdint.h>

#include "rpg_maker/database.h"
#include "rpg_maker/events.h"
#include "rpg_maker/events/plugin_survey.h"
#include "rpg_maker/time_progress.h"

enum {
    TB_RPG_MOST_VALUES = 10000, // switches, and variables; the editors allow 5,000 and 9,999
    TB_RPG_MOST_MEMBERS = 32,
    TB_RPG_EFFECT_COMMON_EVENT = 44,
    TB_RPG_LONGEST_BODY = 4000, // bytes of one formula
};

// What running an event may do, beyond changing battlers and values.
enum { TB_RPG_FORCES = 1, TB_RPG_LOOPS = 2, TB_RPG_QUEUES = 4 };

// The values of `fight.phase`.
enum { TB_RPG_IN_TURN, TB_RPG_AT_TURN_END, TB_RPG_BETWEEN_TURNS };

// Statements, in order.
typedef struct tb_rpg_block {
    const char **statements;
    int count;
} tb_rpg_block;

typedef struct tb_rpg_event {
    const char *script; // "" if it changes nothing
    int effects;
    tb_rpg_ids reserves; // the common events that it may lead a battler to reserve
    tb_rpg_ids forms;    // the enemies that it may transform a member into
} tb_rpg_event;

typedef struct tb_rpg_common_event_record {
    tb_rpg_event event; // its script is NULL until it has been translated
    bool is_surveyed, is_open;
} tb_rpg_common_event_record;

// What the project's battles read, found before anything is written, so that what they never read can be left out.
typedef struct tb_rpg_usage {
    bool switches[TB_RPG_MOST_VALUES], variables[TB_RPG_MOST_VALUES];
    bool bare_variables[TB_RPG_MOST_VALUES]; // as v[n], which tells unset from 0
    bool gained_skills[TB_RPG_MOST_VALUES], gained_items[TB_RPG_MOST_VALUES];
    bool taught_skills[TB_RPG_MOST_VALUES];
    bool hurt_actors[TB_RPG_MOST_VALUES];    // by an event
    bool watched_actors[TB_RPG_MOST_VALUES]; // an event asks of their HP or their states
    bool added_states[TB_RPG_MOST_VALUES], removed_states[TB_RPG_MOST_VALUES]; // by a script that does both
    bool renews_states, reads_turn_count, forces;
    bool hides_battlers;    // a member is hidden at first, or somebody can escape
    int most_event_effects; // of a skill or an item
    int most_members;       // in a troop
} tb_rpg_usage;

typedef struct tb_rpg_own_formula_record {
    uint64_t hash;
    const char *body, *call;
} tb_rpg_own_formula_record;

typedef struct tb_rpg_events {
    tb_rpg_usage usage;
    tb_rpg_common_event_record *common_events; // by id
    int depth;                                 // of calls among them
    tb_rpg_event of_party; // runs whichever the party has reserved; its script is NULL until the first troop
    bool has_queue;
    tb_rpg_plugin_survey *plugins;
    tb_value *omissions;
    int *omission_slots, *value_slots; // hash tables of places in `omissions` and in `rules.fight`, from 1
    tb_rpg_own_formula_record *own_formulas;
    unsigned defined_helpers;
    int own_formula_count, part_count, formula_count, translated_formula_count;
    long effort_left;
} tb_rpg_events;

// omissions.c

// Stands in the place of an event that is past a limit.
const char *tb_rpg_too_large(tb_rpg_translation *t, tb_rpg_site site);

// A test of whether an actor outside the party has lost HP or has a state. It fails, unless an event of this fight may
// have brought that about, and then the fight is refused.
const char *tb_rpg_refuse_if_hurt(tb_rpg_translation *t, int actor, tb_rpg_site site);

// Whether a plugin's command may change a battle. MV's commands name no plugin, and give NULL.
bool tb_rpg_plugin_command_matters(tb_rpg_translation *t, const char *plugin, const char *command);

// usage.c

void tb_rpg_survey_usage(tb_rpg_translation *t);
bool tb_rpg_may_change_in_absence(const tb_rpg_translation *t, int actor);   // its HP or its states
int tb_rpg_member_count(const tb_rpg_translation *t, const tb_value *troop); // of those whose enemy exists

// writing.c

// Bounds the work on a whole project, in units of about one byte written. False once that is spent.
bool tb_rpg_spend(const tb_rpg_translation *t, long effort);

bool tb_rpg_does_nothing(const char *statement);
void tb_rpg_add(const tb_rpg_translation *t, tb_rpg_block *block, const char *statement); // "" and "0" are dropped

// The statements as one text. If that is long, runs of them move to formulas of their own, so they share no variables.
const char *tb_rpg_block_text(tb_rpg_translation *t, tb_rpg_block block);

// These are "" if there is nothing to run. A test that is NULL always holds.
const char *tb_rpg_when(const tb_rpg_translation *t, const char *test, const char *script);
const char *tb_rpg_branch(const tb_rpg_translation *t, const char *test, const char *script, const char *otherwise);

// A call of a formula with this body: a new one of that name, unless there is one already or no room for more.
// The name may end with parameters, which are then its arguments too.
const char *tb_rpg_own_formula(tb_rpg_translation *t, const char *name, const char *body);

// The script itself if it is short, or else a call of a new formula of that name.
const char *tb_rpg_named_script(tb_rpg_translation *t, const char *name, const char *script);

// The site's id as the name of a formula.
const char *tb_rpg_name_of(const tb_rpg_translation *t, tb_rpg_site site);

// Whether the text is within the limits of a formula's length and nesting, with room to be nested further.
bool tb_rpg_fits_a_formula(const char *text);

// Defines those of the events' own reusable formulas that the text calls, and gives the text.
const char *tb_rpg_with_helpers(tb_rpg_translation *t, const char *text);

// "fight.NAME", which the scenario will then have. It starts as 0, or as nobody.
const char *tb_rpg_fight_value(tb_rpg_translation *t, const char *name);
const char *tb_rpg_fight_unit(tb_rpg_translation *t, const char *name);

const char *tb_rpg_battle_goes_on(tb_rpg_translation *t);          // a test
const char *tb_rpg_member(const tb_rpg_translation *t, int index); // of the troop, from 0
const char *tb_rpg_actor(const tb_rpg_translation *t, int id);     // NULL unless it is in the party
const char *tb_rpg_variable(tb_rpg_translation *t, int id);        // 0 until it is set
const char *tb_rpg_unset_variable(tb_rpg_translation *t, int id);  // a test
bool tb_rpg_variable_matters(const tb_rpg_translation *t, int id);
const char *tb_rpg_turn_count(tb_rpg_translation *t);

// The value that says so of that actor, or for 0 of one that a variable chose.
const char *tb_rpg_hurt_in_absence(tb_rpg_translation *t, int actor);

// Statements. The value is whole, or for a switch 0 or 1. `invalid` is NULL, or tests whether it is NaN.
const char *tb_rpg_set_switch(tb_rpg_translation *t, int id, const char *value);
const char *tb_rpg_set_variable(tb_rpg_translation *t, int id, const char *value, const char *invalid);

// forcing.c

const char *tb_rpg_forget_forced_turn(tb_rpg_translation *t); // a statement, for after a turn's end

// flow.c

enum { TB_RPG_ANY_TROOP = -1 };

// `members` is how many the troop has, or TB_RPG_ANY_TROOP.
tb_rpg_event tb_rpg_translate_event(tb_rpg_translation *t, const tb_value *list, tb_rpg_site site, int members);

// common_events.c

// Its script is NULL if it is itself being translated, or too many others are.
tb_rpg_event tb_rpg_common_event(tb_rpg_translation *t, int id);

void tb_rpg_note_form(tb_rpg_translation *t, tb_rpg_event *event, int enemy);
void tb_rpg_include_event(tb_rpg_translation *t, tb_rpg_event *event, tb_rpg_event part);

// These add the common events that a skill or an item, or any action of an enemy, reserves.
void tb_rpg_note_usable_events(tb_rpg_translation *t, tb_rpg_ids *events, const tb_value *usable);
void tb_rpg_note_enemy_events(tb_rpg_translation *t, tb_rpg_ids *events, int enemy);

// Runs the next that is waiting, of those that the party and the troop can reserve.
tb_rpg_event tb_rpg_reserved_events(tb_rpg_translation *t, tb_rpg_event troop_events, tb_rpg_site troop);

// script/uses.c

// Whether the JavaScript is sure to change nothing.
bool tb_rpg_script_only_reads(tb_rpg_translation *t, const char *source);

typedef enum tb_rpg_script_use { TB_RPG_AS_COMMAND, TB_RPG_AS_TEST, TB_RPG_AS_NUMBER } tb_rpg_script_use;

// An event's JavaScript as a statement or an expression, or NULL if it cannot be translated.
const char *tb_rpg_event_script(tb_rpg_translation *t, const char *source, tb_rpg_script_use use, int members,
                                tb_rpg_site site);

#endif
