// What belongs to the encounter and to neither side: its own scripts, its values, and the points at which it may end.
#ifndef TB_GAMES_BATTLE_EMIT_ENCOUNTER_H
#define TB_GAMES_BATTLE_EMIT_ENCOUNTER_H

#include "games/battle/emit/units.h"

// A point between actions. Under `"ends": "between_actions"`, only here is a side with nobody standing beaten.
void tb_judge_sides(tb_fight *fight);
void tb_end_if_beaten(tb_fight *fight); // whatever `rules.ends` says

// Such a point comes before these scripts, and after each.
void tb_run_scripts(tb_fight *fight, tb_cue cue);

// Where the caller has just come to one.
// The key is that of the move or the turn.
void tb_run_after_action(tb_fight *fight, tb_ref condition, tb_ref moves_left, tb_random_key random_key);

bool tb_has_round_scripts(const tb_rules *rules);

// The values of `rules.fight` are rows of the player's side, which is there in every wave.
void tb_lay_out_fight_values(const tb_rules *rules, tb_side *player);
tb_ref tb_fight_value_now(const tb_fight *fight, int which); // a unit's code, if it holds one
tb_term tb_read_fight_value(tb_scope *scope, const char *name);
void tb_assign_fight_value(tb_scope *scope, const char *name, tb_term value);
void tb_forget_past_enemies(tb_fight *fight); // between waves

#endif
