// Reads a sheet row by row, so that memory does not grow with it.
#ifndef TB_API_SHEET_H
#define TB_API_SHEET_H

#include <stddef.h>

#include "tenbin/error.h"

enum { TB_SHEET_MOST_BYTES = 32 * 1024 * 1024, TB_SHEET_MOST_COLUMNS = 1024 };

// The cells are UTF-8 without the space around them, and last only during the call.
typedef struct tb_sheet_row {
    int number; // from 1, as a spreadsheet shows it
    const char *const *cells;
    int count;
    bool has_decimal_commas;
} tb_sheet_row;

// Returning false stops the reading, and the visitor then answers for the error.
typedef bool tb_row_visitor(void *context, const tb_sheet_row *row);

// Visits each row that is not blank.
bool tb_sheet_read(const char *bytes, size_t length, tb_row_visitor *visit, void *context, tb_error *error);

#endif
