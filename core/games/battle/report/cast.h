// Every unit of a battle in one list, each with a name of its own, for reports and replays.
#ifndef TB_GAMES_BATTLE_REPORT_CAST_H
#define TB_GAMES_BATTLE_REPORT_CAST_H

#include "games/battle/emit/side.h"

typedef struct tb_cast {
    const tb_rules *rules;
    const char **names;
    int *firsts; // for each roster, the number of its first unit
    int count;
} tb_cast;

tb_cast tb_gather_cast(const tb_rules *rules, tb_arena *arena);

// -1 if there is no side.
int tb_number_in_cast(const tb_cast *cast, const tb_side *side, double index);

// {name, side, wave}
tb_value *tb_introduce(const tb_cast *cast, int roster, int index, tb_arena *arena);

const char *tb_side_name(bool is_enemy);

#endif
