// How each column writes its numbers. One pass gathers what the cells show beyond doubt, and a second holds each cell
// to it: whatever is still in doubt is refused or warned of, with the option that settles it.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

// A cell with its place, for a message.
typedef struct sighting {
    int column, row;
    tb_sheet_cell cell;
} sighting;

static bool holds_words(const tb_roster_column *column)
{
    return column->role == TB_USUAL_NAME || column->role == TB_USUAL_ID;
}

static char sole_mark(tb_mark_counts marks)
{
    return (char)(!marks.points == !marks.commas ? 0 : marks.points ? '.' : ',');
}

char tb_roster_decimal(const tb_sheet_roster *roster, int column)
{
    tb_mark_counts own = roster->columns[column].marks;
    if (roster->options->decimal)
        return roster->options->decimal;
    return sole_mark(own.points || own.commas ? own : roster->marks);
}

static tb_numeral numeral_in(const tb_roster_column *column, tb_sheet_cell cell)
{
    if (column->role != TB_OTHER_STAT)
        return tb_read_numeral(cell);
    if (column->holds_lists && strchr(cell.text, ','))
        return (tb_numeral){NAN, NAN, false};
    double truth = tb_read_truth(cell.text);
    return isnan(truth) ? tb_read_remarked_numeral(cell) : (tb_numeral){truth, truth, false};
}

static double number_of(const tb_sheet_roster *roster, int column, tb_numeral numeral)
{
    if (roster->options->decimal || tb_numeral_is_ambiguous(numeral))
        return tb_roster_decimal(roster, column) == ',' ? numeral.with_comma : numeral.with_point;
    return isnan(numeral.with_point) ? numeral.with_comma : numeral.with_point;
}

// Text after `=` would be taken for one of our formulas, which a spreadsheet's is not.
tb_value tb_roster_value(const tb_sheet_roster *roster, int column, tb_sheet_cell cell)
{
    const tb_roster_column *own = &roster->columns[column];
    if (!own->stat || cell.kind == TB_CELL_UNCOMPUTED)
        return (tb_value){.type = TB_NULL};
    if (holds_words(own))
        return (tb_value){TB_TEXT, .text = cell.text};
    tb_numeral numeral = numeral_in(own, cell);
    double number = number_of(roster, column, numeral);
    if (isnan(number))
        return (tb_value){*cell.text == '=' || tb_is_placeholder(cell.text) ? TB_NULL : TB_TEXT, .text = cell.text};
    bool is_points = own->scale == TB_SCALE_POINTS && !numeral.is_percent;
    return (tb_value){TB_NUMBER, .number = is_points ? tb_hundredth_of(number) : number};
}

// 1,2,3 is no number, and shows that the 4,5 below it is none either.
static bool notice_list(tb_sheet_roster *roster, sighting seen)
{
    tb_roster_column *column = &roster->columns[seen.column];
    const char *text = seen.cell.text;
    column->holds_lists |= column->role == TB_OTHER_STAT && strchr(text, ',') && !text[strspn(text, "0123456789, ")] &&
                           !tb_is_numeral(tb_read_numeral(seen.cell));
    return true;
}

static bool count_cell(tb_sheet_roster *roster, sighting seen)
{
    tb_roster_column *column = &roster->columns[seen.column];
    column->example = *column->example ? column->example : seen.cell.text;
    tb_numeral numeral = numeral_in(column, seen.cell);
    if (holds_words(column) || !tb_is_numeral(numeral)) {
        column->texts += holds_words(column) || !tb_is_placeholder(seen.cell.text);
        return true;
    }
    column->percents += numeral.is_percent;
    column->bare_numbers += !numeral.is_percent;
    column->marks.points += isnan(numeral.with_comma);
    column->marks.commas += isnan(numeral.with_point);
    column->has_comma_fraction |= isnan(numeral.with_point) && (fabs(numeral.with_comma) < 1 || numeral.is_percent);
    return true;
}

// "4,5" in a column of the designer's own may list two ids. Semicolons, a 0,5 or such a number in a usual stat say not.
static bool may_be_a_list(const tb_sheet_roster *roster, const tb_roster_column *column)
{
    for (const tb_roster_column *each = roster->columns; each < TB_END(roster->columns, roster->column_count); each++)
        if (each->has_comma_fraction || (each->role != TB_OTHER_STAT && each->marks.commas))
            return false;
    return column->texts || roster->sheet.delimited.delimiter != ';';
}

// A version 1.2 or a list 4,5 in a column of the designer's own is weak ground for taking 1.200 as a fraction.
static bool usual_stats_show_a_mark(const tb_sheet_roster *roster)
{
    for (tb_usual_stat role = 0; role < TB_USUAL_STATS; role++) {
        int column = roster->column_of[role];
        if (column >= 0 && sole_mark(roster->columns[column].marks))
            return true;
    }
    return false;
}

static bool check_comma(tb_sheet_roster *roster, sighting seen, double number)
{
    const tb_roster_column *column = &roster->columns[seen.column];
    if (column->may_hold_lists)
        return tb_roster_refuse(roster, "ambiguous_number", seen.column, seen.row,
                                "'%.60s' may be %.15g or a list; say decimal=comma for the number, or decimal=point to "
                                "keep it as text",
                                seen.cell.text, number);
    if (roster->marks.points || column->marks.points)
        tb_roster_warn(roster, "mixed_decimals", seen.column, seen.row,
                       "'%.60s' was read as %.15g, though other cells have a decimal point; if it is not a number, "
                       "say decimal=point",
                       seen.cell.text, number);
    return true;
}

// Where commas part the cells, a decimal point is all but certain; so 1.125 passes there, though not as HP.
static bool check_mark(tb_sheet_roster *roster, sighting seen, tb_numeral numeral, double number)
{
    const tb_roster_column *column = &roster->columns[seen.column];
    if (roster->options->decimal)
        return true;
    char own = sole_mark(column->marks), mark = tb_roster_decimal(roster, seen.column);
    if (!tb_numeral_is_ambiguous(numeral))
        return !isnan(numeral.with_point) || check_comma(roster, seen, number);
    bool is_fraction = fabs(number) == fmin(fabs(numeral.with_point), fabs(numeral.with_comma));
    bool is_odd_hp = column->role == TB_USUAL_HP && is_fraction;
    bool is_weakly_shown = is_fraction && column->role != TB_OTHER_STAT && !usual_stats_show_a_mark(roster);
    if (own || (mark && !is_odd_hp && !is_weakly_shown))
        return true;
    bool is_likely = roster->sheet.delimited.delimiter == ',' && !roster->marks.commas && !column->marks.commas;
    if (is_odd_hp || !is_likely)
        return tb_roster_refuse(roster, "ambiguous_number", seen.column, seen.row,
                                "'%.60s' may be %.15g or %.15g; say decimal=point for the first, or decimal=comma",
                                seen.cell.text, numeral.with_point, numeral.with_comma);
    tb_roster_warn(roster, "ambiguous_number", seen.column, seen.row,
                   "'%.60s' was read as %.15g; say decimal=point to confirm it, or decimal=comma for %.15g",
                   seen.cell.text, number, numeral.with_comma);
    return true;
}

static bool check_formula(tb_sheet_roster *roster, sighting seen)
{
    if (roster->columns[seen.column].role != TB_OTHER_STAT)
        return tb_roster_refuse(roster, "invalid_value", seen.column, seen.row,
                                "the cell is a formula with no saved value; open the file in a spreadsheet program and "
                                "save it again");
    tb_roster_warn(roster, "formula_without_value", seen.column, seen.row,
                   "formulas with no saved value were left out; open the file in a spreadsheet program and save it");
    return true;
}

static bool check_text(tb_sheet_roster *roster, sighting seen)
{
    const tb_roster_column *column = &roster->columns[seen.column];
    const char *text = seen.cell.text;
    if (*text == '=')
        return check_formula(roster, seen);
    if (seen.cell.kind == TB_CELL_DATE && column->role != TB_OTHER_STAT)
        return tb_roster_refuse(roster, "invalid_value", seen.column, seen.row,
                                "the cell is a date or a time (%.60s); format it as a number and type the value again",
                                text);
    if (column->role == TB_USUAL_HP)
        return tb_roster_refuse(roster, "invalid_value", seen.column, seen.row,
                                tb_is_numeral(tb_read_numeral(seen.cell))
                                    ? "'%.60s' is not a number with the decimal mark given; write one, or leave the "
                                      "cell blank to skip the row"
                                    : "'%.60s' is not a number; write one, or leave the cell blank to skip the row",
                                text);
    if (!isnan(tb_read_truth(text)))
        return tb_roster_refuse(roster, "invalid_value", seen.column, seen.row,
                                "'%.60s' is not an amount; write a number, or give the column another name with "
                                "map=%s:STAT",
                                text, tb_column_letters(roster->arena, seen.column));
    if (column->role != TB_OTHER_STAT ||
        (!column->holds_lists && column->bare_numbers + column->percents > column->texts))
        tb_roster_warn(roster, "not_a_number", seen.column, seen.row,
                       "'%.60s' is not a number, and was kept as text, as was any other such cell; write a number",
                       text);
    return true;
}

static bool check_cell(tb_sheet_roster *roster, sighting seen)
{
    const tb_roster_column *column = &roster->columns[seen.column];
    if (!column->stat && !column->is_mapped && !*column->header && !column->last_warning)
        tb_roster_warn(roster, "no_header", seen.column, seen.row, "the column was left out; name it with map=%s:STAT",
                       tb_column_letters(roster->arena, seen.column));
    if (column->stat && seen.cell.kind == TB_CELL_UNCOMPUTED)
        return check_formula(roster, seen);
    if (!column->stat || holds_words(column) || tb_is_placeholder(seen.cell.text))
        return true;
    tb_numeral numeral = numeral_in(column, seen.cell);
    double number = number_of(roster, seen.column, numeral);
    if (isnan(number))
        return check_text(roster, seen);
    if (column->role == TB_USUAL_HP && (number < 0 || numeral.is_percent))
        return tb_roster_refuse(roster, "invalid_value", seen.column, seen.row,
                                number < 0 ? "'%.60s' is negative; HP is a plain number above 0"
                                           : "'%.60s' is a percentage; HP is a plain number above 0",
                                seen.cell.text);
    return check_mark(roster, seen, numeral, number);
}

static bool visit_cells(tb_sheet_roster *roster, bool (*visit)(tb_sheet_roster *, sighting))
{
    for (const tb_roster_unit *unit = roster->units; unit < TB_END(roster->units, roster->unit_count); unit++) {
        for (int i = 0; unit->name && i < unit->row->count; i++) {
            sighting seen = {.row = unit->row->number};
            seen.cell = tb_nth_kept_cell(&roster->kept, unit->row, i, &seen.column);
            if (!visit(roster, seen))
                return false;
        }
    }
    return true;
}

// A blank would quietly take the default.
static void warn_of_blanks(tb_sheet_roster *roster, int column)
{
    for (const tb_roster_unit *unit = roster->units; unit < TB_END(roster->units, roster->unit_count); unit++) {
        if (unit->name && tb_is_placeholder(tb_kept_cell_at(&roster->kept, unit->row, column).text)) {
            tb_roster_warn(roster, "blank_stat", column, unit->row->number,
                           "this unit has no %s, nor has any other with a blank here; fill it in unless that is meant",
                           roster->columns[column].stat);
            return;
        }
    }
}

bool tb_roster_survey(tb_sheet_roster *roster)
{
    if (!roster->options->decimal)
        visit_cells(roster, notice_list);
    visit_cells(roster, count_cell);
    for (tb_roster_column *each = roster->columns; each < TB_END(roster->columns, roster->column_count); each++) {
        each->may_hold_lists = each->marks.commas && may_be_a_list(roster, each);
        if (each->stat && (each->role != TB_OTHER_STAT || !each->texts)) { // "1,2" among notes shows nothing
            roster->marks.points += each->marks.points;
            roster->marks.commas += each->marks.commas;
        }
    }
    if (!visit_cells(roster, check_cell))
        return false;
    for (tb_usual_stat role = TB_USUAL_ATK; role < TB_USUAL_STATS; role++)
        if (roster->column_of[role] >= 0)
            warn_of_blanks(roster, roster->column_of[role]);
    return true;
}
