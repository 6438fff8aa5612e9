// An .xlsx workbook: its sheets, and the strings and number formats that their cells refer to.
#ifndef TB_SHEET_WORKBOOK_H
#define TB_SHEET_WORKBOOK_H

#include <iconv.h>

#include "sheet/package.h"
#include "sheet/row.h"

typedef struct tb_worksheet {
    const char *name, *relation, *part;
    bool is_hidden;
} tb_worksheet;

// What a cell's format makes of its number. 0.5 is shown as 50% by 0%, but as 0.5% by 0.0"%".
typedef enum tb_shown_as { TB_SHOWN_PLAIN, TB_SHOWN_PERCENT, TB_SHOWN_WITH_PERCENT_SIGN, TB_SHOWN_DATE } tb_shown_as;

// A cell that is merged with those below it.
typedef struct tb_merge {
    int column, first_row, last_row;
} tb_merge;

typedef struct tb_workbook {
    tb_package package;
    tb_arena *arena;
    tb_worksheet *sheets;
    int sheet_count;
    tb_buffer strings, string_starts; // texts ended by NULs, and a uint32_t for each
    tb_buffer styles;                 // a tb_shown_as in a byte for each
    tb_buffer merges;                 // a tb_merge for each in the sheet last read
    iconv_t from_utf16;               // NULL until there is an escape to decode
    bool counts_from_1904;
    bool awaits_calculation; // written by a script, which saves 0 for a formula that it cannot compute
    size_t cell_work;        // spent on all sheets so far
} tb_workbook;

// Close it even after a failure.
bool tb_workbook_open(tb_workbook *book, const char *bytes, size_t length, tb_arena *arena, tb_error *error);
void tb_workbook_close(tb_workbook *book);

void tb_worksheet_read(tb_workbook *book, int sheet, tb_row_maker *rows);

// The text of a string, from its runs. Japanese Excel also keeps the reading that was typed, which is left out.
typedef struct tb_rich_text {
    bool is_in_run, is_in_reading;
} tb_rich_text;

void tb_rich_text_follow(tb_rich_text *text, const char *element, bool opens);

// Decodes, from that byte on, each _x000D_ by which a workbook writes what XML cannot hold.
void tb_decode_workbook_escapes(tb_workbook *book, tb_buffer *text, size_t from);

#endif
