// The cells of one sheet of a workbook.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/fail.h"
#include "base/text.h"
#include "problem.h"
#include "sheet/workbook.h"

enum {
    LAST_ROW = 1048576,
    LAST_COLUMN = 16384,
    MOST_CELL_WORK = 64 * 1024 * 1024, // a few bytes can name a long string or a far column, over and over
    SHOWN_DIGITS = 15,
    SECONDS_A_DAY = 86400,
    DAYS_FROM_1900_TO_1970 = 25569,
    DAYS_FROM_1904_TO_1970 = 24107,
    LAST_DAY = 2958465,
};

typedef enum cell_type { NUMERIC, SHARED, BOOLEAN, ISO_DATE, TEXT } cell_type;

typedef struct scanning {
    tb_workbook *book;
    tb_row_maker *rows;
    int column;
    cell_type type;
    tb_shown_as shown_as;
    bool is_in_cell, is_in_value, has_value, has_formula;
    tb_rich_text string;
    tb_buffer value;
} scanning;

static void refuse_damage(const scanning *scan)
{
    tb_fail(scan->rows->error, "invalid_sheet", "", "the workbook is damaged near row %d; save it again",
            scan->rows->number);
}

static void open_row(scanning *scan, const char **attributes)
{
    const char *given = tb_xml_attribute(attributes, "r");
    long number = *given ? strtol(given, NULL, 10) : scan->rows->number + 1;
    if (number <= scan->rows->number || number > LAST_ROW)
        refuse_damage(scan);
    else
        scan->rows->number = (int)number;
    scan->column = -1;
}

static cell_type type_named(const char *name)
{
    if (!*name || strcmp(name, "n") == 0)
        return NUMERIC;
    return strcmp(name, "s") == 0 ? SHARED : *name == 'b' ? BOOLEAN : *name == 'd' ? ISO_DATE : TEXT;
}

// Moves past the letters of an address such as C4. Gives 1 for A, and 0 if there are none.
static int take_letters(const char **at)
{
    int place = 0;
    for (; **at >= 'A' && **at <= 'Z' && place <= LAST_COLUMN; ++*at)
        place = place * ('Z' - 'A' + 1) + **at - 'A' + 1;
    return place;
}

static void note_merge(const scanning *scan, const char *range)
{
    const char *end = strchr(range, ':');
    int column = take_letters(&range) - 1;
    if (!end || column < 0 || column >= TB_SHEET_MOST_COLUMNS)
        return;
    end++;
    take_letters(&end);
    long first = strtol(range, NULL, 10), last = strtol(end, NULL, 10);
    if (first >= 1 && first < last && last <= LAST_ROW)
        tb_buffer_write(&scan->book->merges, &(tb_merge){column, (int)first, (int)last}, sizeof(tb_merge));
    if (scan->book->merges.state != TB_BUFFER_SOUND)
        tb_fail_no_memory(scan->rows->error, TB_PHRASE("this sheet"));
}

static void open_cell(scanning *scan, const char **attributes)
{
    const char *address = tb_xml_attribute(attributes, "r");
    int place = take_letters(&address);
    int column = place ? place - 1 : scan->column + 1;
    if (column <= scan->column || column >= LAST_COLUMN || !scan->rows->number)
        refuse_damage(scan);
    const tb_buffer *styles = &scan->book->styles;
    unsigned long style = strtoul(tb_xml_attribute(attributes, "s"), NULL, 10);
    scan->column = column;
    scan->shown_as = style < styles->length ? (tb_shown_as)styles->bytes[style] : TB_SHOWN_PLAIN;
    scan->type = type_named(tb_xml_attribute(attributes, "t"));
    scan->is_in_cell = true;
    scan->has_value = scan->has_formula = false;
    scan->value.length = 0;
}

static void add_text(scanning *scan, const char *text, tb_sheet_cell_kind kind)
{
    size_t length = strlen(text);
    scan->book->cell_work += length + (size_t)(scan->column - scan->rows->count);
    if (scan->book->cell_work > MOST_CELL_WORK)
        tb_fail(scan->rows->error, "too_large", "", "the workbook's cells hold more than 64 MiB; split it");
    tb_row_add_cell(scan->rows, scan->column, text, length, kind);
}

static void add_shared(scanning *scan, const char *value)
{
    const tb_buffer *starts = &scan->book->string_starts;
    char *end = NULL;
    unsigned long index = strtoul(value, &end, 10);
    uint32_t start = 0;
    if (end == value || index >= starts->length / sizeof start) {
        refuse_damage(scan);
        return;
    }
    memcpy(&start, starts->bytes + index * sizeof start, sizeof start);
    add_text(scan, scan->book->strings.bytes + start, TB_CELL_TYPED);
}

static void add_date(scanning *scan, double days)
{
    char text[32] = "a date"; // not a message: a cell's text is data
    int epoch = scan->book->counts_from_1904 ? DAYS_FROM_1904_TO_1970 : DAYS_FROM_1900_TO_1970;
    struct tm parts;
    if (days >= 0 && days <= LAST_DAY && gmtime_r(&(time_t){llround((days - epoch) * SECONDS_A_DAY)}, &parts))
        strftime(text, sizeof text,
                 days < 1              ? "%H:%M:%S"
                 : days == floor(days) ? "%Y-%m-%d"
                                       : "%Y-%m-%dT%H:%M:%S",
                 &parts);
    add_text(scan, text, TB_CELL_DATE);
}

// A spreadsheet stores 17 digits and shows 15, so 110.00000000000001 is the 110 that its CSV would have.
static void add_numeric(scanning *scan, const char *value)
{
    double number = 0;
    char shown[32];
    bool has_sign = scan->shown_as == TB_SHOWN_WITH_PERCENT_SIGN, is_date = scan->shown_as == TB_SHOWN_DATE;
    tb_sheet_cell_kind kind = has_sign || scan->shown_as == TB_SHOWN_PERCENT ? TB_CELL_PERCENT : TB_CELL_NUMBER;
    bool is_plain = scan->value.length <= SHOWN_DIGITS && !is_date && !has_sign;
    if (is_plain || !tb_spells_number(value, &number)) {
        add_text(scan, value, kind);
    } else if (is_date) {
        add_date(scan, number);
    } else {
        snprintf(shown, sizeof shown, "%.*g", SHOWN_DIGITS, has_sign ? number / 100 : number);
        add_text(scan, shown, kind);
    }
}

static bool is_uncomputed(const scanning *scan, const char *value)
{
    if (!scan->has_formula)
        return false;
    if (!scan->value.length)
        return !(scan->type == TEXT && scan->has_value);
    return scan->book->awaits_calculation && strcmp(value, "0") == 0;
}

static void close_cell(scanning *scan)
{
    if (scan->type == TEXT)
        tb_decode_workbook_escapes(scan->book, &scan->value, 0);
    const char *value = tb_buffer_text(&scan->value);
    scan->is_in_cell = false;
    if (scan->value.state != TB_BUFFER_SOUND)
        tb_row_refuse_long_cell(scan->rows);
    else if (is_uncomputed(scan, value))
        add_text(scan, "=", TB_CELL_UNCOMPUTED);
    else if (!scan->value.length)
        return;
    else if (scan->type == SHARED)
        add_shared(scan, value);
    else if (scan->type == NUMERIC)
        add_numeric(scan, value);
    else if (scan->type == BOOLEAN)
        add_text(scan, strchr("0fF", *value) ? "FALSE" : "TRUE", TB_CELL_TYPED);
    else
        add_text(scan, value, scan->type == ISO_DATE ? TB_CELL_DATE : TB_CELL_TYPED);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    scanning *scan = context;
    if (!scan->is_in_cell) {
        if (strcmp(name, "c") == 0)
            open_cell(scan, attributes);
        else if (strcmp(name, "row") == 0)
            open_row(scan, attributes);
        else if (strcmp(name, "mergeCell") == 0)
            note_merge(scan, tb_xml_attribute(attributes, "ref"));
        return;
    }
    scan->is_in_value = strcmp(name, "v") == 0;
    scan->has_value |= scan->is_in_value;
    scan->has_formula |= strcmp(name, "f") == 0;
    tb_rich_text_follow(&scan->string, name, true);
}

static void on_close(void *context, const char *name)
{
    scanning *scan = context;
    scan->is_in_value = false;
    tb_rich_text_follow(&scan->string, name, false);
    if (scan->is_in_cell && strcmp(name, "c") == 0)
        close_cell(scan);
    else if (!scan->is_in_cell && strcmp(name, "row") == 0)
        tb_row_finish(scan->rows);
}

static void on_text(void *context, const char *text, size_t length)
{
    scanning *scan = context;
    if (scan->is_in_value || scan->string.is_in_run)
        tb_buffer_write(&scan->value, text, length);
}

void tb_worksheet_read(tb_workbook *book, int sheet, tb_row_maker *rows)
{
    scanning scan = {book, rows, .column = -1, .value.most = TB_SHEET_LONGEST_CELL};
    const char *part = book->sheets[sheet].part;
    book->merges.length = 0;
    tb_package_read(&book->package, part ? part : "sheet",
                    (tb_xml_handlers){&scan, on_open, on_close, on_text, &rows->has_stopped});
    tb_buffer_release(&scan.value);
}
