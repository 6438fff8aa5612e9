// A sheet understood as stat blocks. It is read in steps, each in its own file: the header (layout.c), each column's
// stat (columns.c), which rows are units (skips.c) and their names (units.c), how each column writes its numbers
// (survey.c), and the scale of its chances (chances.c).
#ifndef TB_SHEET_ROSTER_H
#define TB_SHEET_ROSTER_H

#include "sheet/cells.h"
#include "sheet/headings.h"
#include "sheet/name_index.h"

typedef enum tb_column_scale { TB_SCALE_UNSAID, TB_SCALE_PLAIN, TB_SCALE_POINTS } tb_column_scale;

// The numbers of cells that showed each decimal mark beyond doubt.
typedef struct tb_mark_counts {
    int points, commas;
} tb_mark_counts;

typedef struct tb_roster_column {
    const char *header, *example;
    const char *stat;   // NULL if it is left out
    tb_usual_stat role; // TB_OTHER_STAT for the designer's own
    bool is_mapped;
    bool holds_lists, may_hold_lists; // so that 4,5 is text, or is in doubt
    bool has_comma_fraction;          // such as 0,5, which is no list
    tb_column_scale scale;
    tb_mark_counts marks;
    int texts, bare_numbers, percents;
    const char *last_warning; // its code, so that a column does not repeat itself
} tb_roster_column;

typedef struct tb_roster_unit {
    const tb_kept_row *row;
    const char *name;        // its own; NULL if the row is skipped
    const char *skipped_for; // a message; NULL unless it is
} tb_roster_unit;

typedef struct tb_sheet_roster {
    const tb_sheet_options *options;
    tb_arena *arena;
    tb_error *error;
    tb_sheet sheet;
    int tab;
    tb_kept_cells kept;
    const tb_kept_row *header;
    tb_roster_column *columns;
    int column_count;
    int column_of[TB_USUAL_STATS]; // -1 where there is none
    tb_roster_unit *units;         // one for each row below the header
    int unit_count;
    tb_name_index names; // of positions in `units`
    tb_mark_counts marks;
    tb_value *warnings;
} tb_sheet_roster;

// Close it even after a failure.
bool tb_roster_open(tb_sheet_roster *roster, const tb_buffer *file, const tb_sheet_options *options, tb_arena *arena,
                    tb_error *error);
void tb_roster_close(tb_sheet_roster *roster);

// Only the first step, for a sheet whose rows are not units.
bool tb_roster_open_file(tb_sheet_roster *roster, const tb_buffer *file, const tb_sheet_options *options,
                         tb_arena *arena, tb_error *error);

const char *tb_roster_header_of(const tb_sheet_roster *roster, int column);

bool tb_roster_find_header(tb_sheet_roster *roster);
bool tb_roster_name_columns(tb_sheet_roster *roster);
bool tb_roster_find_units(tb_sheet_roster *roster);
bool tb_roster_survey(tb_sheet_roster *roster);
bool tb_roster_settle_chances(tb_sheet_roster *roster);

// Gives each of `units` that is no unit its reason.
void tb_roster_skip_rows(tb_sheet_roster *roster);

// The mark before a fraction in that column, or 0 if nothing shows it.
char tb_roster_decimal(const tb_sheet_roster *roster, int column);

// What a cell gives its stat block: a number, text, or null for nothing. Only after the survey.
tb_value tb_roster_value(const tb_sheet_roster *roster, int column, tb_sheet_cell cell);

// Whether the text stands for no value, as a dash does.
bool tb_is_placeholder(const char *text);

// Whether it labels a row of totals or averages.
bool tb_is_label_of_sum(const char *text);

// A warning about a cell, or about none if the column is -1. Only the first of a run in one column is kept.
void tb_roster_warn(tb_sheet_roster *roster, const char *code, int column, int row, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

// Fails at a cell, with a message that opens with where it is.
bool tb_roster_refuse(const tb_sheet_roster *roster, const char *code, int column, int row, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
