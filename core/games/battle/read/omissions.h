// What an import left out: a scenario's `not_translated`, and the waivers that let its fights be played all the same.
#ifndef TB_GAMES_BATTLE_READ_OMISSIONS_H
#define TB_GAMES_BATTLE_READ_OMISSIONS_H

#include "games/battle/read/rules.h"
#include "ir/builder.h"

// Fills the rules' `omissions` and `waivers`. Refuses a fight if an omission that touches every fight is not waived.
void tb_read_omissions(tb_rules *rules, tb_field scenario);

// For a fight that can come to the place of this omission: fails unless it is waived, now or in play.
void tb_meet_omission(const tb_rules *rules, const char *id, const char *formula_path, tb_builder *builder);

// One warning for each waiver that covers anything.
void tb_warn_of_waivers(const tb_rules *rules, tb_arena *arena, tb_value *warnings);

#endif
