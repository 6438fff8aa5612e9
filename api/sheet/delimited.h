// CSV and TSV, read with libcsv.
#ifndef TB_SHEET_DELIMITED_H
#define TB_SHEET_DELIMITED_H

#include "sheet/row.h"

typedef struct tb_delimited {
    const char *text; // UTF-8
    size_t length;
    size_t start; // past a byte order mark and a `sep=;` line
    int first_row;
    char delimiter;
} tb_delimited;

// Guesses the delimiter if it is 0.
tb_delimited tb_delimited_open(const char *text, size_t length, char delimiter);

void tb_delimited_read(const tb_delimited *file, tb_row_maker *rows);

// A cell, and the part of the text that it takes, quotes and padding included.
typedef struct tb_cell_span {
    int row, column;
    size_t start, end;
} tb_cell_span;

// Fills in `start` and `end`. The spans are in the file's order, of cells that a reading has shown to exist.
void tb_delimited_locate(const tb_delimited *file, tb_cell_span *spans, int count);

#endif
