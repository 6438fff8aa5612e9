// Writing a battle's program. The code in this folder reads like an interpreter of the rules, but each call writes
// what every trial will do. A unit's side is always known while compiling; which unit it is may be left to play.
#ifndef TB_BATTLE_FIGHT_H
#define TB_BATTLE_FIGHT_H

#include "battle/rules.h"
#include "formula/scope.h"

// How formulas have used a stat of one block.
enum { TB_READ = 1, TB_READ_BY_BUILT_IN = 2 };

// What is learnt of a roster by writing the program.
typedef struct tb_findings {
    uint8_t *uses; // for each block, then each stat
} tb_findings;

// A unit's stat as it enters play.
typedef struct tb_start {
    tb_ref value;
    bool is_present, is_text, is_known, is_being_worked_out;
} tb_start;

typedef struct tb_stat_row {
    tb_start *starts; // for each unit
    uint32_t varying; // the units for which it lives in the variable
    int variable;
} tb_stat_row;

// A roster in play.
typedef struct tb_side {
    const tb_roster *roster;
    tb_findings *findings;
    int number; // 0 for the player's
    uint32_t everyone;
    tb_stat_row *stats;
    int standing, headcount, pending_hp; // variables
} tb_side;

typedef struct tb_unit {
    tb_side *side; // NULL for nobody
    tb_ref index;
    uint32_t candidates; // what the index may be
} tb_unit;

typedef struct tb_fight {
    tb_builder *builder;
    tb_rules *rules;
    tb_findings *findings; // for each roster
    tb_side *sides[2];
    int going, turn; // variables
    tb_ref blows[2]; // each side's last strike, as one number: its damage, or -1 for a miss
    bool reads_hp;
} tb_fight;

// Who a formula is about.
typedef struct tb_frame {
    tb_fight *fight;
    tb_unit a, b;
    bool is_built_in; // the formula is the built-in attack's
    bool is_entering; // it is a stat's, and sees only `a` as it enters play
} tb_frame;

static inline tb_unit tb_unit_at(tb_fight *fight, tb_side *side, int index)
{
    return (tb_unit){side, tb_constant(fight->builder, index), 1U << index};
}

static inline tb_side *tb_foes_of(const tb_fight *fight, tb_unit unit)
{
    return fight->sides[!unit.side->number];
}

// host.c: the frame must outlive the scope.
tb_scope tb_scope_of(tb_frame *frame, tb_luck luck);

// entering.c
tb_side *tb_enter_side(tb_fight *fight, int roster);
const tb_start *tb_start_of(tb_fight *fight, tb_side *side, int unit, int stat);

// stats.c: a stat that some candidate lacks reads as another's, so tb_read_stat checks first.
tb_term tb_plain_stat(tb_fight *fight, tb_unit unit, int stat);
tb_term tb_read_stat(tb_scope *scope, tb_unit unit, const char *name);

// health.c
tb_ref tb_hp(tb_fight *fight, tb_unit unit);
tb_ref tb_is_standing(tb_fight *fight, tb_unit unit);
tb_ref tb_headcount(tb_fight *fight, const tb_side *side);
tb_ref tb_hurt(tb_fight *fight, tb_unit unit, tb_ref amount); // gives the HP really lost
void tb_settle(tb_fight *fight, tb_unit unit);                // puts it down if it has no HP
void tb_land_changes(tb_fight *fight);                        // at the end of a simultaneous round

// strike.c
void tb_strike(tb_fight *fight, const tb_action *action, tb_unit actor, tb_unit target, tb_luck luck);

// order.c
void tb_write_rounds(tb_fight *fight);

// fight.c: the whole program, whose outputs are the measures in this order.
void tb_write_fight(tb_fight *fight);

enum {
    TB_WIN_RATE,
    TB_LOSS_RATE,
    TB_DRAW_RATE,
    TB_FLED_RATE,
    TB_TIMEOUT_RATE,
    TB_AVG_TURNS,
    TB_AVG_HP_LEFT,
    TB_AVG_DEATHS,
    TB_BATTLE_METRICS,
};

#endif
