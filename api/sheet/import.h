// From the bytes of a designer's file to the JSON of its roster.
#ifndef TB_SHEET_IMPORT_H
#define TB_SHEET_IMPORT_H

#include "buffer.h"
#include "sheet/options.h"

// Fills the empty buffer `out`, or leaves it empty and fills the error.
bool tb_import_sheet(const tb_buffer *file, const tb_sheet_options *options, tb_buffer *out, tb_error *error);

#endif
