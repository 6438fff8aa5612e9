// Skills and items as actions, and how battlers choose among them. `u` is an expression for a unit.
#ifndef TB_RPG_MAKER_ACTIONS_H
#define TB_RPG_MAKER_ACTIONS_H

#include "rpg_maker/translation.h"

// Comes once the database and the events have been started.
void tb_rpg_start_actions(tb_rpg_translation *t);

// The action's name, which the scenario will then have. NULL if there is no such row.
const char *tb_rpg_use_skill(tb_rpg_translation *t, int skill);

enum { TB_RPG_LAST_TARGET = -2, TB_RPG_RANDOM_TARGET = -1 };

// A statement: the unit loses its turn, and uses the skill now. `target` is one of the above, or an index from 0.
const char *tb_rpg_force_action(tb_rpg_translation *t, const char *u, int skill, int target);

// These give a stat block its `policy`, and its `statuses` if it can counter, reflect or cover. The block must stay
// open to changes until the end.
void tb_rpg_put_enemy_conduct(tb_rpg_translation *t, int enemy, tb_value *block);
void tb_rpg_put_actor_conduct(tb_rpg_translation *t, int actor, tb_value *block);

// For the `force` of a state whose restriction is from 1 to 3.
const char *tb_rpg_confused_action(tb_rpg_translation *t);

// The formula for `rules.order.by`, which goes with the actions' `speed`.
const char *tb_rpg_turn_order(tb_rpg_translation *t);

// Comes after the last troop and before the linking. Adds the modes.
void tb_rpg_finish_actions(tb_rpg_translation *t);

#endif
