// Stat blocks in JSON, laid out as a sheet: a row 0 of keys, and a row for each block.
#ifndef TB_SHEET_JSON_ROSTER_H
#define TB_SHEET_JSON_ROSTER_H

#include "sheet/row.h"
#include "tenbin/value.h"

bool tb_starts_like_json_roster(const char *text, size_t length);

// An object of the places that may hold a roster: each list or object of blocks under its key, and the root under "".
const tb_value *tb_json_rosters(const tb_value *root, tb_arena *arena);

void tb_json_roster_read(const tb_value *roster, tb_row_maker *rows);

#endif
