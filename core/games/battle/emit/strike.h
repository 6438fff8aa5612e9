// What goes on around a strike: who may turn it aside, and what scripts can learn of it.
#ifndef TB_GAMES_BATTLE_EMIT_STRIKE_H
#define TB_GAMES_BATTLE_EMIT_STRIKE_H

#include "games/battle/emit/calls.h"

// The use or strike that is being written, as the triggers that it sets off see it. Its variables are copied here at
// each step, since a formula's own list changes from branch to branch.
typedef struct tb_at_hand {
    const tb_action *action;
    const tb_local *locals;
    const tb_local *on_a_miss; // the variables as `hit` left them; NULL before that
    tb_ref hit;
} tb_at_hand;

// at_hand.c
bool tb_is_asked_of_action(tb_fight *fight, const char *variable); // as action.NAME, by any formula
tb_term tb_read_action_part(tb_scope *scope, const char *name);
tb_term tb_call_tagged(const tb_call *made);

// strike.c: the scope's `a` strikes its `b` once. `provokes` on_attacked, if they are foes.
void tb_strike(tb_scope scope, bool provokes);

// The same as part of a use, as many times as the action `hits`.
void tb_strike_target(tb_scope scope);

// intercept.c: one strike of a use, which statuses may cancel or redirect first.
void tb_aim_strike(tb_scope scope);
tb_ref tb_may_strike(tb_fight *fight, const tb_action *action, tb_unit user); // the mask, where its use goes on
tb_ref tb_may_be_struck(const tb_action *action, tb_unit target);             // that was picked earlier
bool tb_write_aimed_unit(tb_scope *scope, tb_term *term);                     // `target`, where that is a name
tb_term tb_call_cancel(const tb_call *made);
tb_term tb_call_redirect(const tb_call *made);

// out_of_turn.c
tb_term tb_call_use(const tb_call *made);

#endif
