// A unit's life in a fight: entering and leaving, going down, changing form, and the triggers that these set off.
#ifndef TB_GAMES_BATTLE_EMIT_LIFE_H
#define TB_GAMES_BATTLE_EMIT_LIFE_H

#include "games/battle/emit/calls.h"

// health.c
tb_ref tb_is_undying(tb_fight *fight, tb_unit unit);
tb_ref tb_has_life(tb_fight *fight, tb_unit unit);     // it is in the fight, and not about to go down
tb_ref tb_set_standing(tb_unit unit, tb_ref standing); // gives the new headcount
void tb_bring_in(tb_fight *fight, tb_cause cause, tb_unit unit, tb_random_key random_key); // one that is waiting

// falling.c
void tb_end_if_emptied(tb_fight *fight);                    // by leave(), as a script ends
void tb_clear_for_next_wave(tb_fight *fight, tb_unit unit); // cooldowns, and statuses not held for good
void tb_unlink_enemies(tb_fight *fight, tb_unit unit);      // those of the wave that is over
void tb_leave(tb_fight *fight, tb_cause cause, tb_unit unit);

// links.c: `other` may be nobody, which stands for the unit itself.
void tb_link(const tb_link_rows *rows, tb_unit unit, tb_unit other);
static inline bool tb_is_link_kept(const tb_link_rows *rows)
{
    return rows->to[0].abstract_value->is_read;
}

void tb_unlink(const tb_link_rows *rows, tb_unit unit);
tb_unit_value tb_linked(tb_fight *fight, const tb_link_rows *rows, tb_unit unit, bool may_be_unset);

// status.c
tb_ref tb_holds_for_now(tb_unit unit, int status);            // as applied, and not from its stat block
void tb_end_status(tb_unit unit, int status);                 // what is left of it can be read until tb_release_status
void tb_forget_coming_changes(tb_fight *fight, tb_unit unit); // to its HP too
void tb_release_status(tb_fight *fight, tb_unit unit, int status);
void tb_hold_by_form(tb_fight *fight, tb_unit unit, int status, bool holds); // as the unit's new form does or not
void tb_run_status_script(tb_scope *scope, const tb_formula *script, bool is_reaction);

// reaction.c: triggers that run in the midst of whatever set them off, and leave their wounds to that.
void tb_react(tb_frame frame, tb_trigger trigger, tb_ref condition);
void tb_react_to(tb_fight *fight, tb_trigger trigger, tb_unit holder, tb_unit other); // each status that it holds
void tb_signal(tb_fight *fight, tb_unit holder, const char *name);
void tb_greet_wave(tb_fight *fight);

// life_calls.c
tb_term tb_call_signal(const tb_call *made);
tb_term tb_call_leave(const tb_call *made);
tb_term tb_call_summon_unit(const tb_call *made);
tb_term tb_call_turns_of(const tb_call *made);
tb_term tb_call_stacks_of(const tb_call *made);
tb_term tb_call_power_of(const tb_call *made);
tb_term tb_call_source_of(const tb_call *made);
tb_ref tb_turns_left(tb_unit unit, int status); // 0 if there is no limit
void tb_set_turns_left(tb_unit unit, int status, tb_ref turns);
tb_term tb_source_of(tb_scope *scope, tb_unit unit, int status);

#endif
