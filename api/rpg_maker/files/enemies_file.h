// Writes values into a project's Enemies.json, changing no other byte.
#ifndef TB_RPG_MAKER_FILES_ENEMIES_FILE_H
#define TB_RPG_MAKER_FILES_ENEMIES_FILE_H

#include "sheet/export.h"

// Whether the file starts as the editor's tables do, with `[null`.
bool tb_is_rpg_table(const tb_buffer *file);

// Keys are enemy3.hp, units.enemy3.hp or Slime.hp. Fills the empty buffer `out`, or fills the error.
bool tb_export_enemies(const tb_buffer *file, tb_sheet_export *job, tb_buffer *out, tb_error *error);

#endif
