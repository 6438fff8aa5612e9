// Sides as values in formulas, and the functions over their units.
#ifndef TB_GAMES_BATTLE_EMIT_GROUPS_H
#define TB_GAMES_BATTLE_EMIT_GROUPS_H

#include "games/battle/emit/units.h"

typedef enum tb_presence { TB_STANDING, TB_FALLEN, TB_PRESENT } tb_presence;

typedef struct tb_group {
    tb_side *sides[2]; // by their numbers; NULL for one that is left out
    tb_presence presence;
} tb_group;

// As a number, it is how many units the group has.
tb_term tb_group_term(tb_scope *scope, tb_group group);

// False if the call is not of one of these functions.
bool tb_write_group_call(tb_scope *scope, const tb_syntax *call, tb_term *term);

#endif
