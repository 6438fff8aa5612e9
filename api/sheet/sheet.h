// Opens a file of any format, and reads it row by row.
#ifndef TB_SHEET_SHEET_H
#define TB_SHEET_SHEET_H

#include "sheet/delimited.h"
#include "sheet/encoding.h"
#include "sheet/options.h"
#include "sheet/workbook.h"

enum { TB_SHEET_MOST_BYTES = 32 * 1024 * 1024 };

typedef enum tb_sheet_format { TB_SHEET_DELIMITED, TB_SHEET_XLSX, TB_SHEET_JSON } tb_sheet_format;

// A tab is a workbook's sheet or a JSON file's list. Delimited text has one, with no name.
typedef struct tb_sheet {
    tb_sheet_format format;
    tb_error *error;
    tb_decoded decoded;
    tb_sheet_words tabs;
    tb_delimited delimited;
    tb_workbook workbook;
    const tb_value *rosters;
} tb_sheet;

// The bytes must outlive the sheet. Close it even after a failure.
bool tb_sheet_open(tb_sheet *sheet, const tb_buffer *file, const tb_sheet_options *options, tb_arena *arena,
                   tb_error *error);
void tb_sheet_close(tb_sheet *sheet);

// The tab of that name, or of that number from 1. -1 after failing.
int tb_sheet_tab_named(const tb_sheet *sheet, const char *name);

bool tb_sheet_hides_tab(const tb_sheet *sheet, int tab);

// Visits each row that is not blank. False after a failure, whether the reader's or the visitor's.
bool tb_sheet_visit(tb_sheet *sheet, int tab, tb_row_visitor *visit, void *context);

#endif
