// A whole game from a roster and a sheet of encounters.
#ifndef TB_SHEET_GAME_H
#define TB_SHEET_GAME_H

#include "sheet/encounters.h"

// What the sheets do not say. Start one as {0}.
typedef struct tb_game_options {
    bool is_wanted;                   // any of these was given
    const tb_buffer *file;            // of encounters; NULL if they are in the roster's
    tb_sheet_options encounter_sheet; // how to read them
    const char *player, *damage, *hit, *order;
    tb_sheet_words growths, modes;
} tb_game_options;

#define TB_GAME_OPTION_NAMES                                                                         \
    "player", "growth", "damage", "hit", "order", "mode", "encounters_sheet", "encounters_encoding", \
        "encounters_delimiter", "encounters_header", "encounters_map"

// Sets any option of an import, whether it is the roster's or the game's. The value must outlive them.
bool tb_set_import_option(tb_sheet_options *sheet, tb_game_options *game, const char *name, const char *value,
                          tb_arena *arena, tb_error *error);

typedef struct tb_sheet_game {
    const tb_value *scenario;
    const tb_value *reading; // how the encounters were read: their `columns`, `rows` and `skipped`
} tb_sheet_game;

// `file` is the roster's, which lends its arena and takes any failure or warning.
tb_sheet_game tb_make_game(tb_sheet_roster *roster, const tb_buffer *file, const tb_game_options *options);

#endif
