// The rows that every format is read into.
#ifndef TB_SHEET_ROW_H
#define TB_SHEET_ROW_H

#include "buffer.h"
#include "tenbin/arena.h"
#include "tenbin/error.h"

enum { TB_SHEET_MOST_COLUMNS = 1024, TB_SHEET_LONGEST_CELL = 128 * 1024 };

typedef enum tb_sheet_cell_kind {
    TB_CELL_TYPED,     // text, which may spell a number in anyone's style
    TB_CELL_NUMBER,    // a number that a program wrote, with a point and no grouping
    TB_CELL_PERCENT,   // the same, shown as a percentage: 0.85 for 85%
    TB_CELL_DATE,      // a number shown as a date or a time, given in ISO 8601
    TB_CELL_UNCOMPUTED // a formula saved without its value
} tb_sheet_cell_kind;

typedef struct tb_sheet_cell {
    const char *text; // UTF-8, without the space around it
    tb_sheet_cell_kind kind;
} tb_sheet_cell;

// The cells last only during the visit.
typedef struct tb_sheet_row {
    int number; // from 1, as a spreadsheet shows it; 0 for the keys of a JSON roster
    const tb_sheet_cell *cells;
    int count;
} tb_sheet_row;

// Returning false stops the reading, with or without an error.
typedef bool tb_row_visitor(void *context, const tb_sheet_row *row);

// Gathers cells, and passes on each row that is not blank. Release `text` at the end.
typedef struct tb_row_maker {
    tb_row_visitor *visit;
    void *context;
    tb_error *error;
    int number, count;
    bool has_stopped;
    tb_buffer text; // the cells that are not blank, each ended by a NUL
    size_t starts[TB_SHEET_MOST_COLUMNS];
    tb_sheet_cell cells[TB_SHEET_MOST_COLUMNS];
} tb_row_maker;

// Columns count from 0, and each must be past the one before.
void tb_row_add_cell(tb_row_maker *maker, int column, const char *text, size_t length, tb_sheet_cell_kind kind);
void tb_row_finish(tb_row_maker *maker);
void tb_row_refuse_long_cell(tb_row_maker *maker);

// "A", "B", ... "AA", and "C4".
const char *tb_column_letters(tb_arena *arena, int column);
const char *tb_cell_address(tb_arena *arena, int column, int row);

// The text without width, case, spaces or punctuation, so that "Ｍａｘ ＨＰ" and "max_hp" are both "maxhp". Empty if it
// is too long to be a heading.
enum { TB_LONGEST_HEADING = 200 };
typedef struct tb_folded {
    char text[TB_LONGEST_HEADING + 1];
} tb_folded;
tb_folded tb_fold_heading(const char *heading);

#endif
