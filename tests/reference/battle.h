// The reference interpreter's battle: a plain state, and one function that plays a step.
#ifndef TB_REFERENCE_BATTLE_H
#define TB_REFERENCE_BATTLE_H

#include <stddef.h>

#include "counters.h"

// After TB_SLOW_GOING, in the order of their rates.
typedef enum tb_slow_outcome {
    TB_SLOW_GOING,
    TB_SLOW_WIN,
    TB_SLOW_LOSS,
    TB_SLOW_DRAW,
    TB_SLOW_FLED,
    TB_SLOW_TIMEOUT
} tb_slow_outcome;

extern const char *const tb_slow_outcome_names[]; // ends with NULL

// What is played next.
typedef enum tb_slow_phase {
    TB_SLOW_WAVE_START,
    TB_SLOW_ROUND_OPENING,
    TB_SLOW_PLAN, // this and the next two are for choose_first
    TB_SLOW_PLAN_MOVE,
    TB_SLOW_KEEP_MOVE,
    TB_SLOW_ROUND_START,
    TB_SLOW_NEXT_UNIT,
    TB_SLOW_TURN_START,
    TB_SLOW_CHOOSE,
    TB_SLOW_USE,
    TB_SLOW_TURN_END,
    TB_SLOW_ROUND_END,
    TB_SLOW_TICK, // this and the next three are for gauges
    TB_SLOW_NEXT_IN_TICK,
    TB_SLOW_WIND_UP,
    TB_SLOW_LEAVE_QUEUE,
    TB_SLOW_WAVE_END,
    TB_SLOW_FINISHED
} tb_slow_phase;

typedef enum tb_slow_presence { TB_SLOW_ABSENT, TB_SLOW_IN_RESERVE, TB_SLOW_STANDING, TB_SLOW_DOWN } tb_slow_presence;

// One status on one unit.
typedef struct tb_slow_holding {
    double power;
    int held, stacks, age;
    int turns; // left, or 0 for until cured
    int fresh; // applied during the holder's present turn

    // How often it is to land at the end of a simultaneous round, and on what terms the last time.
    int pending, pending_turns;
    int source; // 1 + the unit that last applied it, or 0 for the holder
    double pending_power;
} tb_slow_holding;

// What a unit has settled on.
typedef struct tb_slow_move {
    int foe, action, errs;
    int aim; // a target that was fixed, or that use() gave
} tb_slow_move;

#define TB_SLOW_NO_MOVE ((tb_slow_move){TB_SLOW_NONE, TB_SLOW_NONE, false, TB_SLOW_NONE})

typedef struct tb_slow_gauge {
    double level, idle_level, speed;
    enum { TB_SLOW_FILLING, TB_SLOW_WINDING_UP, TB_SLOW_QUEUED } stage;
    enum { TB_SLOW_NOTHING_DUE, TB_SLOW_ROUND_DUE, TB_SLOW_LAPSE_DUE, TB_SLOW_HAS_LAPSED } due;
    int queued_at;         // a tick
    int moves, ticks_held; // those planned, and for how long it has held the head of the queue
    int rounds;
} tb_slow_gauge;

typedef struct tb_slow_unit {
    double stats[TB_SLOW_STATS];
    double pending_hp; // lands at the end of a simultaneous round
    double time;       // of its next turn on a timeline
    double speed;      // of its plans, until the round's order is drawn
    tb_slow_holding statuses[TB_SLOW_STATUSES];
    int cooldowns[TB_SLOW_ACTIONS]; // how many of its turns must end first
    tb_slow_gauge gauge;
    tb_slow_presence presence; // one that has left is in reserve
    int form;
    int feller;                        // 1 + the unit that took its last HP, or 0 for itself
    int moves_left;                    // to be planned, or else to be made
    tb_slow_move move;                 // the one being chosen or made
    tb_slow_move plans[TB_SLOW_MOVES]; // the next one first; zeros past `moves_left`
} tb_slow_unit;

// The turn under way. All zeros between turns.
typedef struct tb_slow_turn {
    double head_start; // by which the actor's next delay is shortened
    int under_way, actor;
    int cut_short;    // the actor is down
    int free_actions; // those used, as bits
    int moves_begun;
    int chooses_again; // after a free action
} tb_slow_turn;

// A choice that an optimal unit waits for.
typedef struct tb_slow_question {
    int unit, count;
    int actions[TB_SLOW_ACTIONS];
} tb_slow_question;

// All zeros before the fight. It has no pointers and no padding, so states with equal bytes are the same state.
typedef struct tb_slow_state {
    double team[2][TB_SLOW_TEAM_STATS];
    double fight_values[TB_SLOW_FIGHT_VALUES];
    double now;     // on a timeline, or in ticks
    double hp_left; // once finished
    tb_slow_turn turn;
    tb_slow_question question;
    tb_slow_phase phase;
    tb_slow_outcome outcome;
    int wave, round, earlier_rounds;
    int next;                 // a position in the queue, or on a timeline the turns taken this round
    int is_beaten;            // the wave ended because a side had nobody standing
    int planned;              // how many moves the unit that is planning has chosen
    int order[TB_SLOW_UNITS]; // all units, as `rules.order` ranks them
    int queue[TB_SLOW_UNITS]; // the same, as they act this round
    tb_slow_unit units[TB_SLOW_UNITS];
} tb_slow_state;

// The bytes of a state that this battle uses.
static inline size_t tb_slow_state_size(const tb_slow_battle *battle)
{
    return offsetof(tb_slow_state, units) + (size_t)battle->unit_count * sizeof(tb_slow_unit);
}

// Plays to the end of the first phase that takes luck, or until there is a question or the fight is finished.
// Gives NULL, or the error that play reached.
const char *tb_slow_step(const tb_slow_battle *battle, tb_slow_state *state, tb_slow_rng *rng, tb_slow_gains *gains);

void tb_slow_answer(tb_slow_state *state, int option);

#endif
