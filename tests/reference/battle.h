// The reference interpreter's battle: the rules as read, a plain state, and one function that plays a step.
#ifndef TB_REFERENCE_BATTLE_H
#define TB_REFERENCE_BATTLE_H

#include "formula.h"

enum { TB_SLOW_UNITS = 2, TB_SLOW_STATS = 14 };
enum { TB_SLOW_HP, TB_SLOW_MAX_HP }; // the first two stats of every unit
enum { TB_SLOW_PLAYER, TB_SLOW_ENEMY };

typedef struct tb_slow_stat {
    const char *name;
    const char *text;          // NULL unless the stat is text
    const tb_slow_node *start; // NULL for text, and for a `max_hp` that is not given
} tb_slow_stat;

typedef struct tb_slow_block {
    int side;
    bool passes;
    tb_slow_stat stats[TB_SLOW_STATS];
    int stat_count;
} tb_slow_block;

typedef struct tb_slow_action {
    const tb_slow_node *hit, *damage;
} tb_slow_action;

typedef enum tb_slow_order {
    TB_SLOW_PLAYER_FIRST,
    TB_SLOW_ENEMY_FIRST,
    TB_SLOW_COIN,
    TB_SLOW_SIMULTANEOUS
} tb_slow_order;

typedef struct tb_slow_battle {
    tb_slow_library library;
    tb_slow_block blocks[TB_SLOW_UNITS];
    int unit_count;
    tb_slow_action attack;
    tb_slow_order order;
    int max_turns;
} tb_slow_battle;

const tb_slow_battle *tb_slow_read_battle(tb_arena *arena, const tb_value *scenario);

// The position of a stat in the block, or `stat_count` if it has none of that name.
int tb_slow_find_stat(const tb_slow_block *block, const char *name);

typedef enum tb_slow_outcome {
    TB_SLOW_GOING,
    TB_SLOW_WIN,
    TB_SLOW_LOSS,
    TB_SLOW_DRAW,
    TB_SLOW_FLED,
    TB_SLOW_TIMEOUT
} tb_slow_outcome;

typedef struct tb_slow_unit {
    double stats[TB_SLOW_STATS];
    double pending_hp; // lands at the end of a simultaneous round
} tb_slow_unit;

// All zeros before the fight. It has no pointers and no padding, so states with equal bytes are the same state.
typedef struct tb_slow_state {
    tb_slow_unit units[TB_SLOW_UNITS];
    int queue[TB_SLOW_UNITS]; // the units in the order they act
    int next;                 // a position in the queue
    int turn;
    int first_side;
    tb_slow_outcome outcome;
} tb_slow_state;

// Sets the fight up, or plays one unit's turn. Gives NULL, or the error that play reached.
const char *tb_slow_step(const tb_slow_battle *battle, tb_slow_state *state, tb_slow_luck *luck);

#endif
