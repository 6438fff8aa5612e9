// Sides as designers type them: `slime x3, ogre`, `3 slimes`, `スライム×3、オーガ`, and waves of them, `slime > ogre`.
#ifndef TB_SHEET_TROOP_H
#define TB_SHEET_TROOP_H

#include "sheet/roster.h"

// What the units of a roster may be called: by name or by id, as written or loosely.
typedef struct tb_bestiary {
    const tb_sheet_roster *roster;
    tb_name_index exact, loose;
    const char **names;
    int name_count;
    int mentions; // in all the sides read so far, which bounds the work
} tb_bestiary;

typedef struct tb_troop_member {
    int unit; // in the roster's `units`
    int count;
    int wave; // from 0
} tb_troop_member;

typedef struct tb_troop {
    tb_troop_member *members;
    int count, waves;
} tb_troop;

tb_bestiary tb_bestiary_of(const tb_sheet_roster *roster);

// The unit of that name or id, or a negative number.
int tb_unit_called(const tb_bestiary *bestiary, const char *name);

// In a list of waves, `/`, `|`, `;` and a line break also start the next. The error has no path.
bool tb_read_troop(tb_bestiary *bestiary, const char *text, bool lists_waves, tb_troop *troop, tb_error *error);

// The text in Unicode's NFKC, so that full-width digits and signs are the usual ones.
char *tb_narrowed(tb_arena *arena, const char *text);

#endif
