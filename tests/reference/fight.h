// What the files that play the reference interpreter's battle share. Units, actions and statuses go by position.
#ifndef TB_REFERENCE_FIGHT_H
#define TB_REFERENCE_FIGHT_H

#include "battle.h"

typedef struct tb_slow_fight {
    const tb_slow_battle *battle;
    tb_slow_state *state;
    tb_slow_rng *rng;
    tb_slow_gains *gains;
    const char *halt;       // an error or the wave's end: once it is set, no formula is evaluated
    tb_slow_outcome called; // by end(), in a script that has not finished
    bool between_waves;
    bool unset[TB_SLOW_STATS];             // of the unit that is entering play
    const tb_slow_action *credited_action; // whose strike or script is running, if any
} tb_slow_fight;

// Whom a formula speaks of.
typedef struct tb_slow_cast {
    tb_slow_fight *fight;
    int a, b, status;
    bool modifies;                // it is the status's `modify`, which sees only earlier statuses
    tb_slow_variables *variables; // NULL for some of its own
    const tb_slow_action *action;
} tb_slow_cast;

static inline tb_slow_cast tb_slow_cast_of(tb_slow_fight *fight, int a, int b)
{
    return (tb_slow_cast){.fight = fight, .a = a, .b = b, .status = TB_SLOW_NONE};
}

static inline int tb_slow_side(const tb_slow_fight *fight, int unit)
{
    return fight->battle->blocks[unit].side;
}

static inline bool tb_slow_stands(const tb_slow_fight *fight, int unit)
{
    return fight->state->units[unit].presence == TB_SLOW_STANDING;
}

static inline double tb_slow_hp(const tb_slow_fight *fight, int unit)
{
    return fight->state->units[unit].stats[TB_SLOW_HP];
}

static inline bool tb_slow_is_acting(const tb_slow_fight *fight, int unit)
{
    return fight->state->turn.under_way && fight->state->turn.actor == unit && !fight->state->turn.cut_short;
}

// battle.c
void tb_slow_count(tb_slow_fight *fight, int counter, double amount);
void tb_slow_halt(tb_slow_fight *fight, const char *error);
void tb_slow_end(tb_slow_fight *fight, tb_slow_outcome outcome);
double tb_slow_noted(tb_slow_fight *fight, double decision); // gives it back
double tb_slow_whole(tb_slow_fight *fight, double number);   // rounded and noted
bool tb_slow_chance(tb_slow_fight *fight, double probability);

// script.c. A formula that is NULL gives the fallback, holds, or does nothing.
double tb_slow_number(tb_slow_cast cast, const tb_slow_node *formula, double fallback);
bool tb_slow_test(tb_slow_cast cast, const tb_slow_node *condition);
void tb_slow_run(tb_slow_cast cast, const tb_slow_node *script);
void tb_slow_roll_stats(tb_slow_fight *fight, int unit);
double tb_slow_funds(tb_slow_fight *fight, int unit, const char *cost_key);
void tb_slow_pay(tb_slow_fight *fight, int unit, const char *cost_key, double amount);

// health.c. `credited` is a unit or TB_SLOW_NONE. Changes give the HP really lost or gained.
int tb_slow_standing(const tb_slow_fight *fight, int side);
double tb_slow_change_hp(tb_slow_fight *fight, int unit, double change, int credited);
void tb_slow_set_max_hp(tb_slow_fight *fight, int unit, double max_hp, int credited);
void tb_slow_revive(tb_slow_fight *fight, int unit, double hp, int credited);
void tb_slow_summon(tb_slow_fight *fight, int side, const char *name);
void tb_slow_land_hp(tb_slow_fight *fight, int unit);
void tb_slow_refresh(tb_slow_fight *fight, int unit); // clears cooldowns, and statuses but the stat block's
void tb_slow_fell(tb_slow_fight *fight);              // units at 0 go down
void tb_slow_settle(tb_slow_fight *fight);            // that, and the wave ends if a side is down

// status.c. `turns` is INFINITY for until cured.
void tb_slow_apply(tb_slow_fight *fight, int by, int unit, int status, double turns, double power);
void tb_slow_cure(tb_slow_fight *fight, int unit, int status);
void tb_slow_land_statuses(tb_slow_fight *fight, int unit);
void tb_slow_fire(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int attacker);
double tb_slow_filter_damage(tb_slow_fight *fight, int holder, int attacker, double amount);
bool tb_slow_skips(tb_slow_fight *fight, int unit);
void tb_slow_run_down(tb_slow_fight *fight, int unit, bool rounds);

// choice.c
int tb_slow_select(tb_slow_fight *fight, int unit, const tb_slow_selector *selector, int *targets); // how many
int tb_slow_pick_foe(tb_slow_fight *fight, int unit);
bool tb_slow_is_usable(tb_slow_fight *fight, int unit, int action);
void tb_slow_choose(tb_slow_fight *fight, int unit); // sets the unit's action, or asks a question

// action.c
void tb_slow_use(tb_slow_fight *fight, int unit, int action);
void tb_slow_free_strike(tb_slow_fight *fight, int striker, int target, int action);

// order.c
void tb_slow_draw_order(tb_slow_fight *fight);
void tb_slow_start_round(tb_slow_fight *fight);
void tb_slow_next_unit(tb_slow_fight *fight);
void tb_slow_schedule(tb_slow_fight *fight, int unit, double head_start);
void tb_slow_advance(tb_slow_fight *fight, int unit, double time);

// turn.c: a function for each of these phases
void tb_slow_plan(tb_slow_fight *fight);
void tb_slow_start_turn(tb_slow_fight *fight);
void tb_slow_choose_in_turn(tb_slow_fight *fight);
void tb_slow_use_in_turn(tb_slow_fight *fight);
void tb_slow_end_turn(tb_slow_fight *fight);

#endif
