// What the files that play the reference interpreter's battle share. Units, actions and statuses go by position.
#ifndef TB_REFERENCE_FIGHT_H
#define TB_REFERENCE_FIGHT_H

#include "battle.h"

// The use or strike under way, as the triggers that it sets off see it.
typedef struct tb_slow_at_hand {
    const tb_slow_action *action;
    const tb_slow_variables *variables;
    bool hit;
} tb_slow_at_hand;

// A strike that `on_targeted` and `intercept` may yet turn aside.
typedef struct tb_slow_aiming {
    int aimed_at, lands_on;
    bool is_settled;
} tb_slow_aiming;

typedef struct tb_slow_fight {
    const tb_slow_battle *battle;
    tb_slow_state *state;
    tb_slow_rng *rng;
    tb_slow_gains *gains;
    const char *halt;       // an error or the wave's end: once it is set, no formula is evaluated
    tb_slow_outcome called; // by end(), in a script that has not finished
    bool between_waves;
    int rounds_of_last_wave;
    const int *last_actor;                 // while the scripts that follow its turn run
    bool is_felling, is_landing;           // units are going down; the statuses of a simultaneous round are landing
    bool is_reacting;                      // the innermost trigger is one that a change set off
    bool unset[TB_SLOW_STATS];             // of the unit that is entering play
    const tb_slow_action *credited_action; // whose strike or script is running, if any
    const tb_slow_at_hand *at_hand;        // may be NULL
} tb_slow_fight;

// Whom a formula speaks of.
typedef struct tb_slow_cast {
    tb_slow_fight *fight;
    int a, b, status;
    bool modifies;                // it is the status's `modify`, which sees only earlier statuses
    tb_slow_variables *variables; // NULL for some of its own
    const tb_slow_action *action;
    tb_slow_aiming *aiming; // may be NULL
    bool has_last_blow;     // it is `on_down`
} tb_slow_cast;

static inline tb_slow_cast tb_slow_cast_of(tb_slow_fight *fight, int a, int b)
{
    return (tb_slow_cast){.fight = fight, .a = a, .b = b, .status = TB_SLOW_NONE};
}

static inline int tb_slow_side(const tb_slow_fight *fight, int unit)
{
    return fight->battle->blocks[unit].side;
}

static inline const tb_slow_block *tb_slow_form_of(const tb_slow_fight *fight, int unit)
{
    return &fight->battle->forms[fight->state->units[unit].form];
}

// What is kept of the unit that did something to `unit`, and who that is.
static inline int tb_slow_link(int unit, int doer)
{
    return doer == unit ? 0 : 1 + doer;
}

static inline int tb_slow_linked(int unit, int link)
{
    return link ? link - 1 : unit;
}

static inline bool tb_slow_stands(const tb_slow_fight *fight, int unit)
{
    return fight->state->units[unit].presence == TB_SLOW_STANDING;
}

static inline double tb_slow_hp(const tb_slow_fight *fight, int unit)
{
    return fight->state->units[unit].stats[TB_SLOW_HP];
}

static inline bool tb_slow_has_the_turn(const tb_slow_fight *fight, int unit)
{
    return fight->state->turn.under_way && fight->state->turn.actor == unit;
}

static inline bool tb_slow_is_acting(const tb_slow_fight *fight, int unit)
{
    return tb_slow_has_the_turn(fight, unit) && !fight->state->turn.cut_short;
}

// battle.c
void tb_slow_count(tb_slow_fight *fight, int counter, double amount);
void tb_slow_halt(tb_slow_fight *fight, const char *error);
void tb_slow_end(tb_slow_fight *fight, tb_slow_outcome outcome);
double tb_slow_noted(tb_slow_fight *fight, double decision); // gives it back
double tb_slow_whole(tb_slow_fight *fight, double number);   // rounded and noted
bool tb_slow_chance(tb_slow_fight *fight, double probability);
void tb_slow_run_scripts(tb_slow_fight *fight, tb_slow_moment moment);

// script.c. A formula that is NULL gives the fallback, holds, or does nothing.
double tb_slow_number(tb_slow_cast cast, const tb_slow_node *formula, double fallback);
bool tb_slow_test(tb_slow_cast cast, const tb_slow_node *condition);
void tb_slow_run(tb_slow_cast cast, const tb_slow_node *script);
void tb_slow_roll_stats(tb_slow_fight *fight, int unit);
double tb_slow_funds(tb_slow_fight *fight, int unit, const char *cost_key);
void tb_slow_pay(tb_slow_fight *fight, int unit, const char *cost_key, double amount);

// calls.c
tb_slow_value tb_slow_group(const tb_slow_fight *fight, int sides, bool standing, bool down);
bool tb_slow_call_in_battle(const tb_slow_scope *scope, const char *name, const tb_slow_value *arguments, int count,
                            tb_slow_value *result);

// health.c. `credited` is a unit or TB_SLOW_NONE. Changes give the HP really lost or gained.
int tb_slow_standing(const tb_slow_fight *fight, int side);
double tb_slow_change_hp(tb_slow_fight *fight, int unit, double change, int credited);
void tb_slow_set_max_hp(tb_slow_fight *fight, int unit, double max_hp, int credited);
void tb_slow_revive(tb_slow_fight *fight, int unit, double hp, int credited);
void tb_slow_land_hp(tb_slow_fight *fight, int unit);
void tb_slow_stand_up(tb_slow_fight *fight, int unit);
bool tb_slow_has_life(const tb_slow_fight *fight, int unit); // it is in the fight, and not about to go down

// life.c
bool tb_slow_summon(tb_slow_fight *fight, int side, const char *name); // false if the side lists no such reserve
void tb_slow_bring_in(tb_slow_fight *fight, int unit);
void tb_slow_greet(tb_slow_fight *fight); // as a wave begins
void tb_slow_leave(tb_slow_fight *fight, int unit);
void tb_slow_transform(tb_slow_fight *fight, int unit, const char *name);
tb_slow_outcome tb_slow_outcome_by_headcount(const tb_slow_fight *fight);
void tb_slow_give_verdict(tb_slow_fight *fight);      // the wave ends if a side has nobody standing
void tb_slow_refresh(tb_slow_fight *fight, int unit); // clears cooldowns, and statuses but the stat block's
void tb_slow_fell(tb_slow_fight *fight);              // units at 0 go down
void tb_slow_settle(tb_slow_fight *fight);            // that, and a verdict unless it waits for the action's end
void tb_slow_judge(tb_slow_fight *fight);             // units go down, and the wave ends if a side is down

// status.c. `turns` is INFINITY for until cured.
void tb_slow_apply(tb_slow_fight *fight, int by, int unit, int status, double turns, double power);
void tb_slow_cure(tb_slow_fight *fight, int unit, int status);
bool tb_slow_is_undying(const tb_slow_fight *fight, int unit);
void tb_slow_react(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int other, int status);
void tb_slow_react_to(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int other); // each that it holds
void tb_slow_signal(tb_slow_fight *fight, int holder, const char *name);
void tb_slow_land_statuses(tb_slow_fight *fight, int unit);
void tb_slow_fire(tb_slow_fight *fight, tb_slow_trigger trigger, int holder, int attacker);
double tb_slow_filter_damage(tb_slow_fight *fight, int holder, int attacker, double amount);
int tb_slow_divert(tb_slow_fight *fight, int striker, int target); // whom the strike is to land on, if anyone
int tb_slow_forced_action(const tb_slow_fight *fight, int unit);
bool tb_slow_skips(tb_slow_fight *fight, int unit);
void tb_slow_run_down(tb_slow_fight *fight, int unit, bool rounds);

// targets.c. `cast` has the unit that picks, and its action if any.
typedef struct tb_slow_pool {
    int count, members[TB_SLOW_UNITS];
    double measures[TB_SLOW_UNITS]; // weights, or what they are ranked by
} tb_slow_pool;

void tb_slow_add(tb_slow_pool *pool, int member, double measure);
void tb_slow_add_weighted(tb_slow_fight *fight, tb_slow_pool *pool, int member, double weight);
int tb_slow_draw(tb_slow_fight *fight, const tb_slow_pool *pool);
bool tb_slow_is_in_reach(const tb_slow_fight *fight, const tb_slow_selector *selector, int unit);
tb_slow_pool tb_slow_candidates(tb_slow_cast cast, const tb_slow_selector *selector);
tb_slow_pool tb_slow_select(tb_slow_cast cast, const tb_slow_selector *selector, int aim);
int tb_slow_pick_foe(tb_slow_fight *fight, int unit);

// choice.c. The choice of an optimal unit is left as a question about its own `move`.
bool tb_slow_is_usable(tb_slow_fight *fight, int unit, int foe, int action);
void tb_slow_choose(tb_slow_fight *fight, int unit, tb_slow_move *move);
void tb_slow_make_up_mind(tb_slow_fight *fight, int unit, tb_slow_move *move); // the foe and the mistake too

// action.c
void tb_slow_use(tb_slow_fight *fight, int unit, tb_slow_move *move);
void tb_slow_use_unbidden(tb_slow_fight *fight, int unit, int action, int target);
void tb_slow_free_strike(tb_slow_fight *fight, int striker, int target, int action);

// plan.c: a function for each phase of planning, and what scripts do to plans
void tb_slow_plan(tb_slow_fight *fight);
void tb_slow_plan_move(tb_slow_fight *fight);
void tb_slow_keep_move(tb_slow_fight *fight);
int tb_slow_count_moves(tb_slow_fight *fight, int unit);
double tb_slow_planned_speed(tb_slow_fight *fight, int unit); // the sum
void tb_slow_take_up_plan(tb_slow_fight *fight, int unit);
void tb_slow_drop_moves(tb_slow_fight *fight, int unit);
void tb_slow_interrupt(tb_slow_fight *fight, int unit);
void tb_slow_rechoose(tb_slow_fight *fight, int unit);

// order.c
void tb_slow_draw_order(tb_slow_fight *fight);
void tb_slow_roll_speed(tb_slow_fight *fight, int unit); // of the moves that it has planned
void tb_slow_start_round(tb_slow_fight *fight);
void tb_slow_next_unit(tb_slow_fight *fight);
void tb_slow_schedule(tb_slow_fight *fight, int unit, double head_start);
void tb_slow_advance(tb_slow_fight *fight, int unit, double time);

// gauges.c: a function for each of their phases, and what else happens to a gauge
void tb_slow_tick(tb_slow_fight *fight);
void tb_slow_next_in_tick(tb_slow_fight *fight);
void tb_slow_wind_up(tb_slow_fight *fight);
void tb_slow_leave_queue(tb_slow_fight *fight);
void tb_slow_start_gauges(tb_slow_fight *fight);
void tb_slow_break_gauge(tb_slow_fight *fight, int unit);
void tb_slow_lose_gauge(tb_slow_fight *fight, int unit);
void tb_slow_advance_gauge(tb_slow_fight *fight, int unit, double amount);

// turn.c: a function for each of these phases
void tb_slow_start_turn(tb_slow_fight *fight);
void tb_slow_choose_in_turn(tb_slow_fight *fight);
void tb_slow_use_in_turn(tb_slow_fight *fight);
void tb_slow_end_turn(tb_slow_fight *fight);

#endif
