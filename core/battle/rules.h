// A battle scenario, read and checked but not yet compiled.
#ifndef TB_BATTLE_RULES_H
#define TB_BATTLE_RULES_H

#include "formula/library.h"

enum { TB_MOST_UNITS = 32, TB_MOST_HP = 1000000000, TB_MOST_TURNS = 100000 };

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

// A stat as it is written: a number, unless it has a text or a formula.
typedef struct tb_stat_entry {
    int stat;
    const char *key, *path; // the path is NULL for a built-in default
    double number;
    const char *text;
    const tb_formula *formula;
    bool is_truth;
} tb_stat_entry;

typedef struct tb_stat_list {
    tb_stat_entry *entries;
    int count;
} tb_stat_list;

typedef struct tb_stat_block {
    const char *path;
    const char *id, *name; // either may be NULL
    tb_stat_list stats;
    bool passes; // its policy is empty
} tb_stat_block;

// The player's side, or the enemy's. Its units are the copies of its blocks, in order.
typedef struct tb_roster {
    const char *path;
    bool is_list;
    tb_stat_block *blocks;
    int block_count;
    int blocks_of_units[TB_MOST_UNITS];
    int unit_count;
} tb_roster;

typedef struct tb_action {
    const char *name, *path;
    const tb_formula *hit, *damage;
    bool built_in_hit, built_in_damage;
} tb_action;

typedef enum tb_order_kind { TB_PLAYER_FIRST, TB_ENEMY_FIRST, TB_COIN, TB_SIMULTANEOUS } tb_order_kind;

typedef struct tb_order {
    tb_order_kind kind;
} tb_order;

typedef struct tb_rules {
    tb_library library;
    const char **stat_names;
    bool *stat_is_given; // by any block or default
    int stat_count;
    tb_stat_list defaults; // the built-in ones included
    tb_roster *rosters;    // the player's, then the enemy's
    int roster_count;
    tb_action *actions; // `attack` first
    int action_count;
    tb_order order;
    int max_turns;
} tb_rules;

void tb_read_rules(tb_rules *rules, tb_field scenario);

// read_stats.c
void tb_read_defaults(tb_rules *rules, tb_field defaults);
tb_stat_list tb_read_stats(tb_rules *rules, tb_field block);
bool tb_is_reserved(const char *key);
int tb_find_stat(const tb_rules *rules, const char *name); // -1 if there is none
tb_stat_entry *tb_find_entry(const tb_stat_list *list, int stat);

// The block's own entry, or else the default; NULL if it has neither.
const tb_stat_entry *tb_entry_of(const tb_rules *rules, const tb_stat_block *block, int stat);

// read_roster.c
void tb_read_roster(tb_rules *rules, tb_field side);

static inline const tb_stat_block *tb_block_of(const tb_roster *roster, int unit)
{
    return &roster->blocks[roster->blocks_of_units[unit]];
}

#endif
