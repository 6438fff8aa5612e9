// A battle scenario, read and checked but not yet compiled.
#ifndef TB_GAMES_BATTLE_READ_RULES_H
#define TB_GAMES_BATTLE_READ_RULES_H

#include "formula/library.h"

enum { TB_MOST_UNITS = 32, TB_MOST_HP = 1000000000, TB_MOST_TURNS = 100000 };
enum { TB_MOST_NAMED = 256 }; // actions, statuses, rules of a policy, and the like
enum { TB_MOST_MOVES = 16 };  // of a unit in one turn
enum { TB_MOST_OPTIMAL_ACTIONS = 24, TB_MOST_LEARNED_ACTIONS = 64 };
enum { TB_MOST_CHOICES = 256 };        // of a learned unit: an action and a target each
enum { TB_MOST_IN_A_DATABASE = 2000 }; // units, actions, statuses or reusable formulas of a whole game

// Stats are numbered across the scenario. These come first in every one.
enum {
    TB_STAT_HP,
    TB_STAT_MAX_HP,
    TB_STAT_ATK,
    TB_STAT_ACC,
    TB_STAT_CRIT,
    TB_STAT_VARIANCE,
    TB_STAT_CRIT_MULT,
    TB_STAT_NAME,
    TB_STAT_ID,
    TB_KNOWN_STATS,
};

// A `crit_mult` within these was written in percent. A greater one is a blow that kills outright.
enum { TB_LEAST_CRIT_IN_PERCENT = 50, TB_MOST_CRIT_IN_PERCENT = 500 };

// A stat as it is written: a number, unless it has a text or a formula.
typedef struct tb_stat_entry {
    int stat;
    const char *key, *path; // the path is NULL for a built-in default
    double number;
    const char *text;
    const tb_formula *formula;
    bool is_truth;
    const char *spelling; // of a number that was written as text
} tb_stat_entry;

typedef struct tb_stat_list {
    tb_stat_entry *entries;
    int count;
} tb_stat_list;

typedef enum tb_whom { TB_FOES, TB_ALLIES, TB_SELF, TB_BOTH_SIDES } tb_whom;
typedef enum tb_picking { TB_PICK_FIRST, TB_PICK_LOWEST, TB_PICK_HIGHEST, TB_PICK_BY_WEIGHT, TB_PICK_ALL } tb_picking;

typedef struct tb_selector {
    tb_whom whom;
    tb_picking picking;
    const tb_formula *where;
    const tb_formula *key; // if NULL, the lowest goes by HP, and weights are even
    const tb_formula *fixed;
    int count;                      // 0 if it was not given
    bool replaces;                  // a unit may be picked again
    bool down, either;              // it takes the fallen; and those who stand too
    const struct tb_action *action; // whose target it picks, if any
} tb_selector;

// It picks once a use, and not for each strike.
static inline bool tb_holds_targets(const tb_selector *selector)
{
    return selector->count || selector->fixed || selector->whom == TB_BOTH_SIDES;
}

typedef struct tb_option {
    int action;
    const tb_formula *weight, *when; // may be NULL
} tb_option;

typedef struct tb_rule {
    const tb_formula *when;
    tb_option *options;
    int option_count;
    double within;
    bool has_within;
    bool bars_race; // here and below: it uses a rule that is not declared safe for the race (see fields.h)
} tb_rule;

typedef struct tb_policy {
    tb_rule *rules;
    int rule_count;
    tb_rule named; // each action of the rules once, with no weight
    const tb_formula *mistakes;
    bool is_optimal, is_learned;
} tb_policy;

typedef struct tb_stat_block {
    const char *path;
    const char *id, *name; // either may be NULL
    tb_stat_list stats;
    int count;
    bool is_reserve;
    bool *holds; // for each status: whether it is held for good
    tb_selector target;
    bool has_target; // it was given
    tb_policy policy;
    uint32_t units;
    uint32_t same_target, same_policy; // the units for which one piece of program will do
    const tb_value *written;
    bool bars_race;
} tb_stat_block;

// The player's side, or one wave of the enemy's. Its units are the copies of its blocks, in order.
typedef struct tb_roster {
    const char *path;
    bool is_list;
    tb_stat_block *blocks;
    int block_count;
    int blocks_of_units[TB_MOST_UNITS];
    int unit_count;
    uint32_t learned; // units
} tb_roster;

typedef struct tb_cost {
    const char *stat; // NULL if the team pays
    int team_value;
    const tb_formula *amount;
} tb_cost;

typedef struct tb_application {
    int status;
    const tb_formula *chance, *turns, *power;
} tb_application;

typedef struct tb_action_value {
    const char *name, *path;
    const char *text; // NULL for a number
    double number;
} tb_action_value;

// Any formula may be NULL.
typedef struct tb_action {
    const char *name, *path;
    const char *title; // for readers; may be NULL
    const tb_formula *when, *cooldown, *priority, *speed, *repeat, *before, *after, *hit, *damage, *heal, *effect;
    const tb_formula *hits, *on_hit;
    const char **tags;
    tb_action_value *values;
    int tag_count, value_count;
    bool is_relentless; // its use goes on whoever has gone down
    tb_cost *costs;
    tb_application *applications;
    int *cures;
    int cost_count, application_count, cure_count;
    tb_selector target;
    bool aims_at_foe; // at the unit's foe for the turn, and not by `target`
    bool is_free, built_in_hit, built_in_damage, bars_race;
    bool may_lack_target;
    bool is_banned; // for the player's side
} tb_action;

typedef enum tb_trigger {
    TB_ON_TURN_START,
    TB_ON_TURN_END,
    TB_ON_ROUND_END,
    TB_ON_EXPIRE,
    TB_ON_DAMAGE,
    TB_ON_ATTACKED,
    TB_ON_TARGETED,
    TB_INTERCEPT,
    TB_ON_ENTER, // from here on, see emit/reaction.c
    TB_ON_GAIN,
    TB_ON_LOSE,
    TB_ON_DOWN,
    TB_ON_KILL,
    TB_TRIGGERS,
} tb_trigger;

typedef struct tb_modifier {
    int stat;
    const tb_formula *formula;
} tb_modifier;

// A script under a status's `on`.
typedef struct tb_handler {
    const char *signal;
    const tb_formula *script;
} tb_handler;

typedef struct tb_status {
    const char *name;
    const char *title; // for readers; may be NULL
    tb_field field;
    double priority;
    tb_modifier *modifiers;
    int modifier_count, max_stacks;
    const tb_formula *skip, *scripts[TB_TRIGGERS];
    int forced; // an action, if it `forces` one
    bool forces;
    bool on_round_clock, on_script_clock, is_undying;
    tb_handler *handlers;
    int handler_count;
} tb_status;

typedef enum tb_order_kind {
    TB_PLAYER_FIRST,
    TB_ENEMY_FIRST,
    TB_COIN,
    TB_SIMULTANEOUS,
    TB_RANKED,
    TB_TIMELINE,
    TB_GAUGES,
} tb_order_kind;

typedef struct tb_order {
    tb_order_kind kind;
    const tb_formula *formula; // `by`, `delay` or `gauge`
    bool reroll, choose_first;
    double turn_length;
    const tb_formula *start, *windup, *paused, *wait; // of gauges; any may be NULL
    bool sets_pace[2];                                // for each side
} tb_order;

// Units choose ahead of their turns.
static inline bool tb_has_plans(const tb_order *order)
{
    return order->choose_first || order->kind == TB_GAUGES;
}

// Its loop makes a pass for each turn or event, and not for each round.
static inline bool tb_keeps_time(const tb_order *order)
{
    return order->kind == TB_TIMELINE || order->kind == TB_GAUGES;
}

typedef struct tb_team_value {
    const char *name;
    double start;
} tb_team_value;

typedef struct tb_fight_value {
    double start;
    bool is_truth, holds_unit;
} tb_fight_value;

// When one of the encounter's own scripts runs.
typedef enum tb_cue {
    TB_AT_START,
    TB_AT_ROUND_START,
    TB_BEFORE_TURNS,
    TB_AFTER_ACTION,
    TB_AFTER_TURNS,
    TB_AT_ROUND_END,
    TB_CUES,
} tb_cue;

typedef struct tb_script_list {
    const tb_formula **scripts;
    int count;
} tb_script_list;

typedef enum tb_both_down { TB_BOTH_DOWN_DRAWS, TB_BOTH_DOWN_LOSES, TB_BOTH_DOWN_WINS } tb_both_down;

typedef struct tb_own_metric {
    const char *name;
    const tb_formula *formula;
} tb_own_metric;

// What the rules are those of.
typedef enum tb_extent {
    TB_LONE_FIGHT,
    TB_ENCOUNTER, // a stat or a reserve that it lacks may be another encounter's
    TB_DATABASE,  // see database.h
} tb_extent;

typedef struct tb_rules {
    tb_extent extent;           // set before reading
    struct tb_demands *demands; // NULL but while a closure is being found (closure.h)
    tb_library library;
    const char **stat_names;
    bool *stat_is_given; // by any block or default
    int stat_count;
    tb_stat_list defaults; // the built-in ones included
    tb_roster *rosters;    // the player's, then the enemy's or each wave
    tb_action *actions;    // `attack` first
    tb_status *statuses;   // in the order that they apply
    tb_team_value *team;
    tb_own_metric *metrics;
    int roster_count, action_count, status_count, team_count, metric_count;
    const char **action_names, **status_names, **team_names;
    tb_texts action_index, status_index; // of a database only: numbered as the names are
    tb_field *action_fields;
    const char **ignored; // names that are meant to change nothing
    int ignored_count;
    const tb_value *omissions, *waivers; // as written, or NULL; see omissions.h
    bool has_waves;
    const tb_formula *between_waves;
    tb_script_list scripts[TB_CUES];
    tb_texts fight_names; // numbered as the values are
    tb_fight_value *fight_values;
    bool ends_between_actions;
    tb_both_down both_down;
    tb_order order;
    const tb_formula *moves;
    bool has_fixed_targets, aims_at_everyone, has_forcing; // any action or status does
    tb_field *carried;                                     // the names of the stats that transform() leaves alone
    int carried_count;
    bool has_undying, has_reactions;
    uint32_t triggers; // a bit for each that some status has
    tb_texts signals;  // that some status answers
    int max_turns;
    bool has_turn_limit; // max_turns was given
    bool bars_race;
} tb_rules;

void tb_read_rules(tb_rules *rules, tb_field scenario);
void tb_read_rules_before_sides(tb_rules *rules, tb_field scenario);
void tb_read_rules_after_sides(tb_rules *rules, tb_field scenario);
bool tb_is_ignored(const tb_rules *rules, const char *name);

// stats.c
void tb_read_defaults(tb_rules *rules, tb_field defaults);
tb_stat_list tb_read_stats(tb_rules *rules, tb_field block);
bool tb_is_reserved(const char *key);
int tb_find_stat(const tb_rules *rules, const char *name); // -1 if there is none
tb_stat_entry *tb_find_entry(const tb_stat_list *list, int stat);

// The block's own entry, or else the default; NULL if it has neither.
const tb_stat_entry *tb_entry_of(const tb_rules *rules, const tb_stat_block *block, int stat);

// The position of `name` among `names`; -1, after failing at the field, if it is not there.
int tb_find_named(tb_field field, const char *what, const char *name, const char *const *names, int count);
int tb_find_action(const tb_rules *rules, tb_field field, const char *name);
static inline const char *tb_title_or(const char *title, const char *name)
{
    return title && *title ? title : name;
}

int tb_find_status(const tb_rules *rules, tb_field field); // by the name that the field holds

static inline bool tb_uses_trigger(const tb_rules *rules, tb_trigger trigger)
{
    return rules->triggers >> trigger & 1;
}

static inline bool tb_has_triggers_of_falling(const tb_rules *rules)
{
    return tb_uses_trigger(rules, TB_ON_DOWN) || tb_uses_trigger(rules, TB_ON_KILL) ||
           tb_uses_trigger(rules, TB_ON_LOSE);
}

static inline int tb_most_entries(const tb_rules *rules)
{
    return rules->extent == TB_DATABASE ? TB_MOST_IN_A_DATABASE : TB_MOST_NAMED;
}

// actions.c and statuses.c: names come before the stat blocks that use them, and the rest after.
void tb_name_actions(tb_rules *rules, tb_field actions);
void tb_read_actions(tb_rules *rules);
void tb_read_bans(tb_rules *rules, tb_field names);
void tb_name_statuses(tb_rules *rules, tb_field statuses);
void tb_read_statuses(tb_rules *rules);
int *tb_read_status_names(const tb_rules *rules, tb_field names, int *count); // one name, or a list of them

// encounter.c
const char *tb_cue_key(tb_cue cue);
// Splits 'goblin 2'. Gives 0, and leaves `stem` alone, if the name ends in no such number.
int tb_number_of_copy(tb_arena *arena, const char *name, const char **stem);

// policy.c
tb_selector tb_read_selector(tb_field field);

// roster.c
void tb_read_roster(tb_rules *rules, tb_field side);
void tb_read_lone_block(tb_rules *rules, tb_field block); // into a database's roster; it need not have HP

static inline const tb_stat_block *tb_block_of(const tb_roster *roster, int unit)
{
    return &roster->blocks[roster->blocks_of_units[unit]];
}

#endif
