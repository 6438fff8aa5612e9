#include "sheet.h"

#include <csv.h>
#include <string.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "buffer.h"

typedef struct reading {
    tb_row_visitor *visit;
    void *context;
    tb_error *error;
    tb_sheet_row row;
    tb_buffer text; // the row's cells, each ended by a NUL
    int last_break;
    bool has_stopped;
} reading;

static bool check_text(const char *bytes, size_t length, tb_error *error)
{
    int line = 1;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t point = (unsigned char)bytes[at];
        utf8proc_ssize_t size =
            point < 0x80 ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)bytes + at, (long)(length - at), &point);
        if (size <= 0 || point == 0)
            return tb_fail(error, "invalid_sheet", "", "line %d is not UTF-8 text; save the sheet as CSV UTF-8", line);
        line += point == '\n';
        at += (size_t)size;
    }
    return true;
}

// The one that the first few lines have most of, outside quotes. Tabs and semicolons win a tie, being rarer in text.
static unsigned char find_delimiter(const char *bytes, size_t length)
{
    size_t counts[256] = {0};
    bool quoted = false;
    for (size_t at = 0; at < length && counts['\n'] < 20; at++) {
        quoted ^= bytes[at] == '"';
        counts[(unsigned char)bytes[at]] += !quoted;
    }
    if (counts['\t'] && counts['\t'] >= counts[';'] && counts['\t'] >= counts[','])
        return '\t';
    return counts[';'] && counts[';'] >= counts[','] ? ';' : ',';
}

static void take_cell(void *bytes, size_t length, void *context)
{
    reading *sheet = context;
    sheet->last_break = 0;
    if (sheet->row.count == TB_SHEET_MOST_COLUMNS) {
        if (length && !sheet->has_stopped)
            sheet->has_stopped =
                !tb_fail(sheet->error, "limit_exceeded", "", "row %d has more than %d columns; remove some",
                         sheet->row.number, TB_SHEET_MOST_COLUMNS);
        return;
    }
    tb_buffer_write(&sheet->text, length ? bytes : "", length);
    tb_buffer_write(&sheet->text, "", 1);
    sheet->row.count++;
}

static void take_row(int line_break, void *context)
{
    reading *sheet = context;
    bool ends_a_pair = line_break == '\n' && sheet->last_break == '\r';
    sheet->last_break = line_break;
    if (sheet->text.state != TB_BUFFER_SOUND)
        sheet->has_stopped =
            !tb_fail(sheet->error, "busy", "", "there is no memory to spare for this sheet; try again");
    if (!sheet->has_stopped && sheet->text.length > (size_t)sheet->row.count) {
        const char *cells[TB_SHEET_MOST_COLUMNS], *cell = sheet->text.bytes;
        for (int i = 0; i < sheet->row.count; i++, cell += strlen(cell) + 1)
            cells[i] = cell;
        tb_sheet_row row = sheet->row;
        row.cells = cells;
        sheet->has_stopped = !sheet->visit(sheet->context, &row);
    }
    sheet->text.length = 0;
    sheet->row.count = 0;
    sheet->row.number += !ends_a_pair;
}

static int is_padding(unsigned char letter)
{
    return letter == ' ';
}

bool tb_sheet_read(const char *bytes, size_t length, tb_row_visitor *visit, void *context, tb_error *error)
{
    enum { SLICE = 1 << 16 };
    if (length > TB_SHEET_MOST_BYTES)
        return tb_fail(error, "too_large", "", "the sheet is larger than 32 MiB; split it");
    size_t at = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    struct csv_parser parser;
    if (!check_text(bytes, length, error) || csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI) != 0)
        return false;
    csv_set_delim(&parser, find_delimiter(bytes, length));
    csv_set_space_func(&parser, is_padding);
    csv_set_blk_size(&parser, SLICE);
    reading sheet = {visit, context, error, .row = {1, .has_decimal_commas = csv_get_delim(&parser) == ';'}};
    for (; at < length && !sheet.has_stopped && !csv_error(&parser); at += SLICE)
        csv_parse(&parser, bytes + at, length - at < SLICE ? length - at : SLICE, take_cell, take_row, &sheet);
    if (!sheet.has_stopped && (csv_error(&parser) || csv_fini(&parser, take_cell, take_row, &sheet) != 0))
        tb_fail(error, "invalid_sheet", "",
                "row %d has a stray or unclosed quote; inside a quoted cell, write it twice", sheet.row.number);
    csv_free(&parser);
    tb_buffer_release(&sheet.text);
    return !tb_failed(error);
}
