// Writes values into a designer's own file: a CSV or TSV, or RPG Maker's Enemies.json.
#ifndef TB_API_EXPORT_H
#define TB_API_EXPORT_H

#include "sheet/export.h"

// `unmatched` is "refuse", "skip" or NULL.
bool tb_set_unmatched(tb_sheet_export *job, const char *unmatched, tb_error *error);

// Values that were not published: the JSON of an object of them, of a value set, or of a balance's or a tune's answer.
// An answer that is not `tuned` is refused unless `accept`, which may be NULL, is its status.
bool tb_set_export_values(tb_sheet_export *job, const tb_buffer *json, const char *accept, tb_arena *arena,
                          tb_error *error);

// Fills the empty buffer `out` and gives its media type, or gives NULL with the error filled.
const char *tb_export_file(const tb_buffer *file, const tb_sheet_options *options, tb_sheet_export *job, tb_buffer *out,
                           tb_error *error);

#endif
