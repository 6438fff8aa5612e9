// What designers call the things that a battle knows by one name.
#ifndef TB_GAMES_BATTLE_READ_SYNONYMS_H
#define TB_GAMES_BATTLE_READ_SYNONYMS_H

#include "tenbin/arena.h"

// The name without letter case, width, spaces or punctuation.
const char *tb_bare_name(tb_arena *arena, const char *name);

// The stat or stat block key for which a bare name is a usual one ("def" for "armour"), or NULL.
const char *tb_usual_key(const char *bare);

#endif
