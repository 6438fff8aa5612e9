// One JSON file of a project's `data` folder.
#ifndef TB_RPG_MAKER_FILES_DATA_FILE_H
#define TB_RPG_MAKER_FILES_DATA_FILE_H

#include "rpg_maker/files/spans.h"
#include "sheet/encoding.h"

typedef struct tb_rpg_text {
    const char *name; // for errors
    tb_span whole;    // in UTF-8, after any byte order mark
    tb_decoded decoded;
    tb_arena *arena;
    tb_error *error;
} tb_rpg_text;

// As a browser reads it: UTF-8, unless a byte order mark says UTF-16. The bytes must outlive the text. Close it even
// after a failure.
bool tb_rpg_open_text(tb_rpg_text *text, const char *name, const tb_buffer *bytes, tb_arena *arena, tb_error *error);
void tb_rpg_close_text(tb_rpg_text *text);

// Each gives NULL after failing, with the line and column in the file.
const tb_value *tb_rpg_parse_object(const tb_rpg_text *text);
const tb_value *tb_rpg_parse_table(const tb_rpg_text *text); // a list of objects and nulls

#endif
