// Writes values into a designer's CSV or TSV, changing no other byte.
#ifndef TB_SHEET_EXPORT_H
#define TB_SHEET_EXPORT_H

#include "buffer.h"
#include "sheet/options.h"

// What is known of a key besides its spelling.
typedef struct tb_key_caution {
    const char *foreign_path; // the path that it was tuned as, if that is not its unit's stat
    bool is_no_id;            // its unit is a number that only a row's name may match
} tb_key_caution;

typedef struct tb_sheet_export {
    const tb_value *values;         // an object whose keys are UNIT.STAT
    const tb_key_caution *cautions; // one for each of them, or NULL
    bool skips_unmatched;

    // What came of it.
    int changed_cells, unmatched_keys;
    bool has_tabs;
    const char *encoding;
} tb_sheet_export;

// Fills the empty buffer `out`, or fills the error.
bool tb_export_sheet(const tb_buffer *file, const tb_sheet_options *options, tb_sheet_export *job, tb_buffer *out,
                     tb_error *error);

#endif
