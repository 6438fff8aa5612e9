// A battle's rules as the reference interpreter reads them. A formula that is not given is NULL.
#ifndef TB_REFERENCE_RULES_H
#define TB_REFERENCE_RULES_H

#include "formula.h"

enum {
    TB_SLOW_UNITS = 20, // over all waves
    TB_SLOW_STATS = 18,
    TB_SLOW_ACTIONS = 12,
    TB_SLOW_FORMS = 40, // stat blocks, over all waves
    TB_SLOW_STATUSES = 4,
    TB_SLOW_TEAM_STATS = 2,
    TB_SLOW_FIGHT_VALUES = 2,
    TB_SLOW_MOVES = 3, // planned at a time
    TB_SLOW_WAVES = 4,
    TB_SLOW_OWN_METRICS = 3,
};
enum { TB_SLOW_NONE = -1 };          // no unit, action or status
enum { TB_SLOW_HP, TB_SLOW_MAX_HP }; // the first two stats of every unit
enum { TB_SLOW_PLAYER, TB_SLOW_ENEMY };

// The members of an object whose values are formulas.
typedef struct tb_slow_formulas {
    struct tb_slow_named {
        const char *name;
        const tb_slow_node *formula;
    } * items;
    int count;
} tb_slow_formulas;

typedef enum tb_slow_pick {
    TB_SLOW_OWN_FOE,
    TB_SLOW_SELF,
    TB_SLOW_FIRST,
    TB_SLOW_LOWEST,
    TB_SLOW_HIGHEST,
    TB_SLOW_WEIGHTED,
    TB_SLOW_ALL
} tb_slow_pick;

typedef struct tb_slow_selector {
    tb_slow_pick pick;
    bool foes, allies, standing, down; // who may be picked
    int count;                         // 0 if it is not given
    bool replaces;
    const tb_slow_node *where, *measure, *fixed;
} tb_slow_selector;

typedef struct tb_slow_application {
    int status;
    const tb_slow_node *chance, *turns, *power;
} tb_slow_application;

typedef struct tb_slow_action {
    const char *name;
    const tb_slow_node *when, *cooldown, *repeat, *before, *after, *hit, *damage, *heal, *effect;
    const tb_slow_node *hits, *on_hit, *speed;
    const tb_value *tags, *values; // may be NULL
    tb_slow_formulas cost;
    tb_slow_selector target;
    tb_slow_application *applications;
    int application_count;
    bool cures[TB_SLOW_STATUSES];
    double priority;
    bool free, needs_foe, needs_target, relentless;
} tb_slow_action;

typedef enum tb_slow_trigger {
    TB_SLOW_ON_TURN_START,
    TB_SLOW_ON_TURN_END,
    TB_SLOW_ON_DAMAGE,
    TB_SLOW_ON_ATTACKED,
    TB_SLOW_ON_ROUND_END,
    TB_SLOW_ON_EXPIRE,
    TB_SLOW_ON_TARGETED,
    TB_SLOW_INTERCEPT,
    TB_SLOW_ON_ENTER,
    TB_SLOW_ON_GAIN,
    TB_SLOW_ON_LOSE,
    TB_SLOW_ON_DOWN,
    TB_SLOW_ON_KILL,
    TB_SLOW_TRIGGERS
} tb_slow_trigger;

typedef struct tb_slow_status {
    const char *name;
    const tb_slow_node *skip, *scripts[TB_SLOW_TRIGGERS];
    tb_slow_formulas modify, handlers; // the latter by signal
    double priority, max_stacks;
    enum { TB_SLOW_TURN_CLOCK, TB_SLOW_ROUND_CLOCK, TB_SLOW_SCRIPT_CLOCK } clock;
    bool undying;
    const char *forced; // the name of an action, or NULL
} tb_slow_status;

typedef struct tb_slow_option {
    int action;
    const tb_slow_node *weight, *when;
} tb_slow_option;

typedef struct tb_slow_rule {
    const tb_slow_node *when;
    tb_slow_option *options;
    int option_count;
    double within; // INFINITY if it is not given
    bool needs_foe;
} tb_slow_rule;

typedef struct tb_slow_stat {
    const char *name;
    const char *text;          // NULL unless the stat is text
    const tb_slow_node *start; // NULL for text, and for a `max_hp` that is not given
} tb_slow_stat;

// One for each copy.
typedef struct tb_slow_block {
    const char *name;     // NULL if it has none
    int side, wave, form; // the last is its position among the forms
    bool reserve, optimal, holds[TB_SLOW_STATUSES];
    tb_slow_selector target;
    tb_slow_rule *rules;
    int rule_count;
    const tb_slow_node *mistakes;
    tb_slow_stat stats[TB_SLOW_STATS];
    int stat_count;
} tb_slow_block;

typedef enum tb_slow_order {
    TB_SLOW_PLAYER_FIRST,
    TB_SLOW_ENEMY_FIRST,
    TB_SLOW_COIN,
    TB_SLOW_SIMULTANEOUS,
    TB_SLOW_BY,
    TB_SLOW_TIMELINE,
    TB_SLOW_GAUGES
} tb_slow_order;

// When the encounter's own scripts run.
typedef enum tb_slow_moment {
    TB_SLOW_AT_START,
    TB_SLOW_AT_ROUND_START,
    TB_SLOW_BEFORE_TURNS,
    TB_SLOW_AFTER_ACTION,
    TB_SLOW_AFTER_TURNS,
    TB_SLOW_AT_ROUND_END,
    TB_SLOW_MOMENTS
} tb_slow_moment;

typedef struct tb_slow_battle {
    tb_slow_library library;
    tb_slow_block blocks[TB_SLOW_UNITS]; // the player's, then wave by wave
    tb_slow_block forms[TB_SLOW_FORMS];  // each block once, whatever its count
    tb_slow_action actions[TB_SLOW_ACTIONS];
    tb_slow_status statuses[TB_SLOW_STATUSES]; // in the order they apply
    int unit_count, form_count, action_count, status_count, wave_count;
    bool is_dungeon, has_latecomers; // the latter if anything revives or summons
    tb_slow_formulas team, metrics;
    const tb_value *fight_values; // as they start; may be NULL
    const tb_value *carried;      // through transform(); may be NULL
    const tb_slow_node *between_waves, *moves;
    tb_slow_formulas scripts[TB_SLOW_MOMENTS];
    bool ends_between_actions;
    const char *both_down; // the name of an outcome
    int max_turns;

    tb_slow_order order;
    const tb_slow_node *pace; // `by`, `delay` or `gauge`
    bool reroll, choose_first;
    double turn_length;
    const tb_slow_node *start, *windup, *paused, *wait; // of gauges
    bool sets_pace[2];
} tb_slow_battle;

const tb_slow_battle *tb_slow_read_battle(tb_arena *arena, const tb_value *scenario);

const char *tb_slow_side_name(int side);
const char *tb_slow_name_of(const tb_slow_block *block); // its side's, if it has none

// The position of a stat in the block, or `stat_count` if it has none of that name.
int tb_slow_find_stat(const tb_slow_block *block, const char *name);

int tb_slow_find_action(const tb_slow_battle *battle, const char *name);
int tb_slow_find_status(const tb_slow_battle *battle, const char *name);

#endif
