// The engine's battlers, as scenario text. `u` is an expression for a unit, such as "a" or "unit('member2')", and an
// amount is an expression too. A parameter is numbered as in the editor, from 0 for max HP to 7 for luck.
#ifndef TB_RPG_MAKER_BATTLER_H
#define TB_RPG_MAKER_BATTLER_H

#include "rpg_maker/translation.h"

enum { TB_RPG_DEATH = 1, TB_RPG_PARAMETER_COUNT = 8 };

// What the engine's getter of that name gives: hp, mp, tp, level, the eight parameters from mhp to luk, and the rates
// from hit to exr. Also actor_id, enemy_id and class_id, which are 0 on the other side, and index, is_guard, can_move,
// restriction, hp_rate, mp_rate and dying. NULL for any other name.
const char *tb_rpg_property(tb_rpg_translation *t, const char *u, const char *name);

const char *tb_rpg_has_state(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_buff_level(tb_rpg_translation *t, const char *u, int parameter);
const char *tb_rpg_element_rate(tb_rpg_translation *t, const char *u, int element);
const char *tb_rpg_state_rate(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_knows_skill(tb_rpg_translation *t, const char *u, int skill);
const char *tb_rpg_wears(tb_rpg_translation *t, const char *u, bool is_weapon, int id);
const char *tb_rpg_item_count(tb_rpg_translation *t, int item); // may be assigned to

// Statements. One that has nothing to do, such as adding a state that does not exist, is "0".
const char *tb_rpg_add_state(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_remove_state(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_gain(tb_rpg_translation *t, const char *u, const char *hp_mp_or_tp, const char *amount);
const char *tb_rpg_add_buff(tb_rpg_translation *t, const char *u, int parameter, int direction, const char *turns);
const char *tb_rpg_remove_buff(tb_rpg_translation *t, const char *u, int parameter);
const char *tb_rpg_add_param(tb_rpg_translation *t, const char *u, int parameter, const char *amount);
const char *tb_rpg_learn_skill(tb_rpg_translation *t, const char *u, int skill);
const char *tb_rpg_recover_all(tb_rpg_translation *t, const char *u);
const char *tb_rpg_escape(tb_rpg_translation *t, const char *u);
const char *tb_rpg_transform(tb_rpg_translation *t, const char *u, int enemy);

// A state that is lost by the first of these is not added by the second, until the battler is struck, its actions or
// its turn end, or the third is run.
const char *tb_rpg_lose_state(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_add_state_unless_lost(tb_rpg_translation *t, const char *u, int state);
const char *tb_rpg_forget_lost_states(tb_rpg_translation *t, const char *u);

// The name of the unit, which the scenario will then have. NULL if there is no such row.
const char *tb_rpg_use_enemy(tb_rpg_translation *t, int enemy);

#endif
