// The rows that are units: that their cells are under the right headers, and a name of its own for each.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

// The column of a cell that could be the start of a number cut at its comma, as in 1,200 and 0,85. Otherwise -1.
static int find_cut_number(const tb_sheet_roster *roster, const tb_kept_row *row, bool *is_sure)
{
    int found = -1;
    for (int i = 0, column; i + 1 < row->count && roster->sheet.delimited.delimiter == ','; i++) {
        const char *start = tb_nth_kept_cell(&roster->kept, row, i, &column).text;
        const char *rest = tb_kept_cell_at(&roster->kept, row, column + 1).text;
        size_t before = strspn(start, "0123456789"), after = strspn(rest, "0123456789");
        if (!before || before > 3 || start[before] || !(after == 3 || (after && strcmp(start, "0") == 0)))
            continue;
        found = found < 0 ? column : found;
        *is_sure |= *rest == '0' && after > 1;
    }
    return found;
}

static const char *delimiter_in_words(char delimiter)
{
    return delimiter == '\t' ? TB_PHRASE("tab") : delimiter == ';' ? TB_PHRASE("semicolon") : TB_PHRASE("comma");
}

// An unquoted 1,200 moves every later cell along, and nothing but the row's length shows it.
static bool check_width(tb_sheet_roster *roster, const tb_kept_row *row, int least_width, int *usual_width)
{
    int width = roster->header->width, last = 0;
    const char *text = tb_nth_kept_cell(&roster->kept, row, row->count - 1, &last).text;
    if (last >= width && !roster->columns[last].is_mapped)
        return tb_roster_refuse(roster, "invalid_sheet", last, row->number,
                                "'%.60s' is past the last header, so the row's cells may have moved; put quotes around "
                                "a cell with a %s in it, give the column a header, or leave it out with map=%s:",
                                text, delimiter_in_words(roster->sheet.delimited.delimiter),
                                tb_column_letters(roster->arena, last));
    bool is_sure = row->width > least_width || roster->unit_count == 1;
    int cut = row->width > width && !roster->columns[last].is_mapped ? find_cut_number(roster, row, &is_sure) : -1;
    if (cut >= 0 && is_sure)
        return tb_roster_refuse(roster, "invalid_sheet", cut, row->number,
                                "the row has more cells than the header, and '%.20s,%.20s' may be one number; put "
                                "quotes around it, or else remove the commas that end the row",
                                tb_kept_cell_at(&roster->kept, row, cut).text,
                                tb_kept_cell_at(&roster->kept, row, cut + 1).text);
    bool is_first = !*usual_width;
    *usual_width = is_first ? row->width : *usual_width;
    if (row->width < width || row->width != *usual_width || (row->width > width && last + 1 == width))
        tb_roster_warn(roster, "ragged_row", 0, row->number,
                       "the rows differ in length: this one has %d cells, the first %d and the header %d; check that "
                       "each value is under its header",
                       row->width, *usual_width, width);
    return true;
}

// The first column of text that is no other usual stat, for a sheet with no header for names.
static int stand_in_for_names(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; i < row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, row, i, &column);
        const tb_roster_column *each = &roster->columns[column];
        if (!each->is_mapped && cell.kind == TB_CELL_TYPED && !tb_is_numeral(tb_read_numeral(cell)) &&
            isnan(tb_read_truth(cell.text)) && (each->role == TB_OTHER_STAT || each->role == TB_USUAL_ID))
            return column;
    }
    return roster->column_of[TB_USUAL_ID];
}

static void choose_name_column(tb_sheet_roster *roster, const tb_kept_row *row)
{
    int column = stand_in_for_names(roster, row);
    if (column < 0) {
        tb_roster_warn(
            roster, "no_name_column", -1, roster->header->number,
            "no column is headed Name, so units are named by their rows; choose another with map=COLUMN:name");
        return;
    }
    tb_roster_warn(roster, "no_name_column", -1, roster->header->number,
                   "no column is headed Name, so units are named by column %s; choose another with map=COLUMN:name",
                   tb_column_letters(roster->arena, column));
    if (column == roster->column_of[TB_USUAL_ID])
        roster->column_of[TB_USUAL_ID] = -1;
    roster->column_of[TB_USUAL_NAME] = column;
    roster->columns[column].role = TB_USUAL_NAME;
    roster->columns[column].stat = tb_usual_stat_name(TB_USUAL_NAME);
}

static bool claim_name(tb_sheet_roster *roster, int index, const char *name)
{
    tb_name_entry *entry = tb_name_index_find(&roster->names, name);
    if (entry->name)
        return false;
    *entry = (tb_name_entry){name, index};
    roster->units[index].name = name;
    return true;
}

// The row makes a name distinct, and says where to look. A name is a key, so it is the same in every language.
static void invent_name(tb_sheet_roster *roster, int index, const char *written)
{
    int row = roster->units[index].row->number, column = roster->column_of[TB_USUAL_NAME];
    const char *stem = *written ? tb_format(roster->arena, "%s (row %d)", tb_shortened(roster->arena, written), row)
                                : tb_format(roster->arena, "row %d", row);
    const char *name = stem;
    for (int attempt = 2; !claim_name(roster, index, name); attempt++)
        name = tb_format(roster->arena, "%s #%d", stem, attempt);
    if (column >= 0)
        tb_roster_warn(roster, *written ? "repeated_name" : "blank_name", column, row,
                       *written ? "an earlier row has this name, so this unit is called '%.100s', and likewise any "
                                  "others; give each a name of its own"
                                : "the name is blank, so this unit is called '%.100s', and likewise any others; give "
                                  "each a name of its own",
                       name);
}

// Names that are written come first, so that an invented one never takes the place of one.
static void name_units(tb_sheet_roster *roster)
{
    roster->names = tb_name_index_for(roster->unit_count, roster->arena);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < roster->unit_count; i++) {
            const tb_roster_unit *unit = &roster->units[i];
            if (unit->skipped_for || unit->name)
                continue;
            const char *written = tb_kept_cell_at(&roster->kept, unit->row, roster->column_of[TB_USUAL_NAME]).text;
            if (round > 0)
                invent_name(roster, i, written);
            else if (*written)
                claim_name(roster, i, written);
        }
    }
}

// Where a unit's name and HP are both merged over two rows, the second is no unit.
static bool stands_alone(const void *context, const tb_kept_row *row)
{
    const tb_sheet_roster *roster = context;
    for (tb_usual_stat role = TB_USUAL_NAME; role <= TB_USUAL_HP; role++)
        if (*tb_kept_cell_at(&roster->kept, row, roster->column_of[role]).text)
            return true;
    return false;
}

bool tb_roster_find_units(tb_sheet_roster *roster)
{
    int usual_width = 0, least_width = TB_SHEET_MOST_COLUMNS, first = -1;
    if (!tb_fill_merged_cells(&roster->kept, &roster->sheet, roster->header->number, stands_alone, roster))
        return false;
    roster->unit_count = (int)(roster->kept.rows + roster->kept.row_count - roster->header) - 1;
    roster->units = TB_ARRAY(roster->arena, tb_roster_unit, roster->unit_count);
    for (int i = 0; i < roster->unit_count; i++)
        roster->units[i].row = roster->header + 1 + i;
    tb_roster_skip_rows(roster);
    for (int i = 0; i < roster->unit_count; i++)
        if (!roster->units[i].skipped_for && roster->units[i].row->width < least_width)
            least_width = roster->units[i].row->width;
    for (int i = 0; i < roster->unit_count; i++) {
        const tb_kept_row *row = roster->units[i].row;
        if (roster->units[i].skipped_for)
            continue;
        first = first < 0 ? i : first;
        if (roster->sheet.format == TB_SHEET_DELIMITED && !check_width(roster, row, least_width, &usual_width))
            return false;
    }
    if (first < 0)
        return tb_roster_refuse(roster, "invalid_sheet", roster->column_of[TB_USUAL_HP], roster->header->number,
                                "no row below this header has HP; fill it in, or choose another column with "
                                "map=COLUMN:hp");
    if (roster->column_of[TB_USUAL_NAME] < 0)
        choose_name_column(roster, roster->units[first].row);
    name_units(roster);
    return true;
}
