// How level changes the player: by the option `growth`, or by a roster's columns such as "HP growth".
#ifndef TB_SHEET_GROWTH_H
#define TB_SHEET_GROWTH_H

#include "sheet/roster.h"

typedef struct tb_growth {
    const tb_sheet_roster *roster;
    int level_column;   // the level at which a unit has its written stats; -1 if that is 1
    int *grown_by;      // for each column, that of the stat whose growth it gives, or -1
    const char **given; // for each column, what the option says of it, or NULL
    bool is_used;       // some unit has grown
} tb_growth;

bool tb_find_growth(tb_growth *growth, const tb_sheet_roster *roster, const tb_sheet_words *options);

// The level at which the unit has its written stats.
double tb_written_level(const tb_growth *growth, const tb_roster_unit *unit);

// Whether the unit has a growth in its own row.
bool tb_has_own_growth(const tb_growth *growth, const tb_roster_unit *unit);

// The unit's stat block, in which a player's stats are formulas of `params.level`. Check the roster's error.
const tb_value *tb_grown_block(tb_growth *growth, const tb_roster_unit *unit, bool is_player);

#endif
