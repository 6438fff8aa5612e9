// A sheet of encounters: a row for each fight, which names units of a roster.
#ifndef TB_SHEET_ENCOUNTERS_H
#define TB_SHEET_ENCOUNTERS_H

#include "sheet/troop.h"

typedef struct tb_sheet_encounter {
    int row;
    const char *id, *name;         // the name may be blank
    tb_troop enemy, player;        // no members if the row names no player
    double level;                  // NaN without a column for it
    const tb_value *tags, *target; // each may be NULL
} tb_sheet_encounter;

typedef struct tb_encounter_sheet {
    tb_sheet_roster table; // its cells, its warnings, and columns whose `stat` is the field that they give
    tb_value *skipped;
    tb_sheet_encounter *items;
    int count;
} tb_encounter_sheet;

// `taken_tab` is the roster's, if it is in the same file, or else -1. Close the table even after a failure.
bool tb_read_encounter_sheet(tb_encounter_sheet *sheet, const tb_buffer *file, const tb_sheet_options *options,
                             int taken_tab, tb_bestiary *bestiary, tb_error *error);

#endif
