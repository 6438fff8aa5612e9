#include "sheet/delimited.h"

#include <csv.h>
#include <string.h>

#include "base/fail.h"

enum {
    SLICE = 1 << 16,
    SAMPLE_LINES = 40,
    SAMPLE_BYTES = 1 << 20,
    STRICT = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI
};

// Counts the delimiter in each of the first lines that has any, outside quotes. A tab after a comma is padding.
static int count_by_line(const tb_delimited *file, char delimiter, long *counts)
{
    int lines = 0;
    bool quoted = false, may_open = true;
    char previous = 0;
    for (size_t at = file->start; at < file->length && at < SAMPLE_BYTES && lines < SAMPLE_LINES; at++) {
        char letter = file->text[at];
        if (letter == '"' && (quoted || may_open)) {
            quoted = !quoted;
            may_open = true;
        } else if (!quoted) {
            counts[lines] += letter == delimiter && !(letter == '\t' && (previous == ',' || previous == ';'));
            lines += (letter == '\n' || letter == '\r') && counts[lines];
            may_open = strchr(",;\t\r\n", letter) || (may_open && letter == ' ');
        }
        previous = letter;
    }
    return lines + (lines < SAMPLE_LINES && counts[lines]);
}

// A true delimiter comes the same number of times in many lines, which commas in titles, notes and numbers do not.
static long regularity(const tb_delimited *file, char delimiter)
{
    long counts[SAMPLE_LINES] = {0}, best = 0;
    int lines = count_by_line(file, delimiter, counts);
    for (int i = 0; i < lines; i++) {
        long alike = 0;
        for (int other = 0; other < lines; other++)
            alike += counts[other] == counts[i];
        best = alike * alike * counts[i] > best ? alike * alike * counts[i] : best;
    }
    return best;
}

// Tabs and semicolons win a tie, being rarer in text.
static char guess_delimiter(const tb_delimited *file)
{
    long tabs = regularity(file, '\t'), semicolons = regularity(file, ';'), commas = regularity(file, ',');
    if (tabs && tabs >= semicolons && tabs >= commas)
        return '\t';
    return semicolons && semicolons >= commas ? ';' : ',';
}

static bool skip(tb_delimited *file, const char *mark)
{
    bool is_next = file->length - file->start >= strlen(mark) && !memcmp(file->text + file->start, mark, strlen(mark));
    file->start += is_next ? strlen(mark) : 0;
    return is_next;
}

// Excel takes a first line of `sep=;` as the delimiter.
static void take_declaration(tb_delimited *file)
{
    tb_delimited rest = *file;
    if (!skip(&rest, "sep=") || !(skip(&rest, ",") || skip(&rest, ";") || skip(&rest, "\t")))
        return;
    rest.delimiter = rest.text[rest.start - 1];
    rest.first_row++;
    if (skip(&rest, "\r\n") || skip(&rest, "\n") || skip(&rest, "\r"))
        *file = rest;
}

tb_delimited tb_delimited_open(const char *text, size_t length, char delimiter)
{
    tb_delimited file = {text, length, .first_row = 1};
    skip(&file, "\uFEFF");
    take_declaration(&file);
    if (delimiter)
        file.delimiter = delimiter;
    if (!file.delimiter)
        file.delimiter = guess_delimiter(&file);
    return file;
}

// One pass, which either makes rows or finds spans.
typedef struct pass {
    struct csv_parser parser;
    int row, column, last_break;
    tb_row_maker *rows;
    tb_cell_span *next_span, *spans_end;
    size_t at, cell_start;
} pass;

static void take_cell(void *bytes, size_t length, void *context)
{
    pass *run = context;
    run->last_break = 0;
    if (run->rows) {
        run->rows->number = run->row;
        tb_row_add_cell(run->rows, run->column, bytes, length, TB_CELL_TYPED);
    } else if (run->next_span < run->spans_end && run->next_span->row == run->row &&
               run->next_span->column == run->column) {
        *run->next_span++ = (tb_cell_span){run->row, run->column, run->cell_start, run->at};
    }
    run->cell_start = run->at + 1;
    run->column++;
}

static void take_row(int line_break, void *context)
{
    pass *run = context;
    if (run->rows)
        tb_row_finish(run->rows);
    run->row += !(line_break == '\n' && run->last_break == '\r');
    run->last_break = line_break;
    run->column = 0;
    run->cell_start = run->at + 1;
}

static int is_space(unsigned char letter)
{
    return letter == ' ';
}

static int is_space_or_tab(unsigned char letter)
{
    return letter == ' ' || letter == '\t';
}

// A quote inside an unquoted cell is only text, as in `The "Boss"`. One inside a quoted cell could swallow whole rows,
// so libcsv is strict except for the one byte.
static bool feed(pass *run, const char *text, size_t length)
{
    struct csv_parser *parser = &run->parser;
    for (size_t used = 0; used < length; used++) {
        used += csv_parse(parser, text + used, length - used, take_cell, take_row, run);
        if (used == length)
            break;
        if (parser->quoted || csv_error(parser) != CSV_EPARSE)
            return false;
        csv_set_opts(parser, CSV_REPALL_NL);
        csv_parse(parser, text + used, 1, take_cell, take_row, run);
        csv_set_opts(parser, STRICT);
    }
    return true;
}

static bool has_ended(const pass *run)
{
    return run->rows ? run->rows->has_stopped : run->next_span == run->spans_end;
}

static bool run_pass(const tb_delimited *file, pass *run, size_t slice)
{
    bool is_sound = csv_init(&run->parser, STRICT) == 0;
    csv_set_delim(&run->parser, (unsigned char)file->delimiter);
    csv_set_space_func(&run->parser, file->delimiter == '\t' ? is_space : is_space_or_tab);
    csv_set_blk_size(&run->parser, SLICE);
    run->row = file->first_row;
    run->cell_start = file->start;
    for (run->at = file->start; is_sound && run->at < file->length && !has_ended(run); run->at += slice)
        is_sound = feed(run, file->text + run->at, file->length - run->at < slice ? file->length - run->at : slice);
    is_sound = has_ended(run) || (is_sound && csv_fini(&run->parser, take_cell, take_row, run) == 0);
    csv_free(&run->parser);
    return is_sound;
}

void tb_delimited_read(const tb_delimited *file, tb_row_maker *rows)
{
    pass run = {.rows = rows};
    if (!run_pass(file, &run, SLICE))
        tb_fail(rows->error, "invalid_sheet", "",
                "row %d has a stray or unclosed quote; inside a quoted cell, write it twice", run.row);
}

// libcsv gives no positions, but fed a byte at a time it ends each cell at that cell's delimiter.
void tb_delimited_locate(const tb_delimited *file, tb_cell_span *spans, int count)
{
    if (count)
        run_pass(file, &(pass){.next_span = spans, .spans_end = spans + count}, 1);
}
