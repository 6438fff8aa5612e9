// Which tab holds the encounters, which of its rows names the columns, and which field each column gives.
#ifndef TB_SHEET_ENCOUNTER_COLUMNS_H
#define TB_SHEET_ENCOUNTER_COLUMNS_H

#include "sheet/roster.h"

typedef enum tb_encounter_field {
    TB_ENCOUNTER_ID,
    TB_ENCOUNTER_NAME,
    TB_ENCOUNTER_LEVEL,
    TB_ENCOUNTER_TARGET,
    TB_ENCOUNTER_TURNS,
    TB_ENCOUNTER_PLAYER,
    TB_ENCOUNTER_TAGS, // this and those below may have several columns, as Enemy 1 and Enemy 2
    TB_ENCOUNTER_ENEMIES,
    TB_ENCOUNTER_COUNT,
    TB_ENCOUNTER_WAVES,
    TB_ENCOUNTER_FIELDS,
    TB_NO_ENCOUNTER_FIELD = TB_ENCOUNTER_FIELDS,
} tb_encounter_field;

// Keeps the cells of an open sheet, and fills in its header and columns. The field of each, or NULL after failing.
tb_encounter_field *tb_find_encounter_columns(tb_sheet_roster *table, int taken_tab);

#endif
