// MZ's time-progress battles, as an order of gauges.
#ifndef TB_RPG_MAKER_TIME_PROGRESS_H
#define TB_RPG_MAKER_TIME_PROGRESS_H

#include "rpg_maker/translation.h"

bool tb_rpg_has_time_progress(const tb_rpg_translation *t);

// For `rules.order`.
tb_value *tb_rpg_gauges(tb_rpg_translation *t);

// The action's `speed`, for a skill or an item: how much it lengthens the cast.
const char *tb_rpg_cast_speed(const tb_rpg_translation *t, const tb_value *row);

// `rules.moves` where states restrict, given what it would be in a battle of turns.
const char *tb_rpg_moves_by_gauge(tb_rpg_translation *t, const char *moves);

#endif
