// Writes values into a designer's CSV or TSV, changing no other byte.
#ifndef TB_SHEET_EXPORT_H
#define TB_SHEET_EXPORT_H

#include "buffer.h"
#include "sheet/options.h"

typedef struct tb_sheet_export {
    const tb_value *values; // an object whose keys are UNIT.STAT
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
