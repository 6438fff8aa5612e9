// From the bytes of a designer's file to the JSON of its roster.
#ifndef TB_SHEET_IMPORT_H
#define TB_SHEET_IMPORT_H

#include "buffer.h"
#include "sheet/game.h"

// Fills the empty buffer `out`, or leaves it empty and fills the error.
bool tb_import_sheet(const tb_buffer *file, const tb_sheet_options *options, tb_buffer *out, tb_error *error);

// The same, with the `scenario` of a whole game and how its `encounters` were read, if the options ask for one.
bool tb_import_sheets(const tb_buffer *file, const tb_sheet_options *options, const tb_game_options *game,
                      tb_buffer *out, tb_error *error);

// Only the scenario, a unit or an encounter a line. `notes` gets a line for each warning and each row that was skipped.
bool tb_import_scenario(const tb_buffer *file, const tb_sheet_options *options, const tb_game_options *game,
                        tb_buffer *out, tb_buffer *notes, tb_error *error);

#endif
