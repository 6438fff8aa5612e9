// A call of one of the functions that a battle gives its formulas. calls.c has the table of them.
#ifndef TB_GAMES_BATTLE_EMIT_CALLS_H
#define TB_GAMES_BATTLE_EMIT_CALLS_H

#include "games/battle/emit/units.h"

// A call is written once for each side that its units may be on, so these are always somebody.
typedef struct tb_call {
    tb_scope *scope;
    tb_frame *frame;
    tb_fight *fight;
    tb_unit units[2]; // the leading arguments
    const tb_term *rest;
    int rest_count;
} tb_call;

// The first of the rest. NULL after a complaint, and also for the parameter of a reusable formula that is only being
// checked.
const char *tb_name_given(const tb_call *made);

// What that names, or -1.
int tb_status_named(const tb_call *made);
int tb_action_named(const tb_call *made);

// plan.c
tb_term tb_call_interrupt(const tb_call *made);
tb_term tb_call_rechoose(const tb_call *made);

#endif
