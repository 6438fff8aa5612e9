// The order of gauges, or active time battle.
#ifndef TB_GAMES_BATTLE_EMIT_GAUGES_H
#define TB_GAMES_BATTLE_EMIT_GAUGES_H

#include "games/battle/emit/calls.h"
#include "games/battle/emit/turn.h"

// What is kept for each unit.
typedef enum tb_dial {
    TB_DIAL_LEVEL, // of the phase that it is in
    TB_DIAL_IDLE,
    TB_DIAL_IS_WINDING,
    TB_DIAL_MARK,
    TB_DIAL_TICKET, // the lowest is first in the queue; TB_NEVER outside it
    TB_DIAL_SPEED,
    TB_DIAL_MOVES, // as planned, and then below 0: the ticks for which it still holds the head of the queue
    TB_DIAL_ROUNDS,
    TB_DIAL_CLOCK, // for its luck, which goes by its own rounds whatever others do between them
    TB_DIALS,
} tb_dial;

typedef enum tb_mark { TB_UNMARKED, TB_HAS_LAPSED, TB_ROUND_IS_DUE, TB_LAPSE_IS_DUE } tb_mark;

#define TB_NEVER 1e300

typedef struct tb_gauges {
    int dials[2][TB_DIALS];                   // variables, for each side
    int now, is_in_tick, most_rounds, passes; // variables
    bool is_ticking;                          // a step of many ticks is being written
} tb_gauges;

// gauges.c. These five do nothing under another order, or between waves.
void tb_set_up_gauges(tb_fight *fight);              // once both sides are there
void tb_break_gauge(tb_fight *fight, tb_unit unit);  // it has been interrupted
void tb_leave_gauges(tb_fight *fight, tb_unit unit); // it is out of play
void tb_advance_gauge(tb_fight *fight, tb_cause cause, tb_unit unit, tb_ref amount);
void tb_note_plans(tb_fight *fight, tb_unit unit, tb_ref moves, tb_haste haste);
tb_term tb_call_gauge(const tb_call *made);
tb_term tb_call_rounds_of(const tb_call *made);

tb_ref tb_read_dial(const tb_fight *fight, tb_unit unit, tb_dial dial);
void tb_set_dial(const tb_fight *fight, tb_unit unit, tb_dial dial, tb_ref value);
void tb_start_phase(tb_fight *fight, tb_unit unit, tb_ref is_winding);
tb_ref tb_is_queued(const tb_fight *fight, tb_unit unit);
tb_ref tb_is_paused(tb_fight *fight, tb_unit unit);
tb_ref tb_is_round_due(tb_fight *fight);
void tb_tick(tb_fight *fight); // on to the next tick in which anything happens

// gauge_order.c
void tb_write_gauges(tb_fight *fight);
tb_ref tb_clock_of_turn(tb_fight *fight, tb_unit unit); // of its next one, under any order that has plans

#endif
