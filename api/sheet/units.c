// Which rows are units, and a name of its own for each.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

static bool is_among(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (tb_same_name(text, *words))
            return true;
    return false;
}

bool tb_is_placeholder(const char *text)
{
    static const char *const words[] = {"n/a", "null", "—", "–", "−", "－", "ー", "―", "なし", NULL};
    return !text[strspn(text, "-")] || ((*text < '0' || *text > '9') && is_among(text, words));
}

static bool repeats_header(const tb_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; i < row->count; i++) {
        const char *text = tb_nth_kept_cell(&roster->kept, row, i, &column).text;
        if (!tb_same_name(text, roster->columns[column].header))
            return false;
    }
    return true;
}

// A second header straight below the first, in another language or for a program.
static bool translates_header(const tb_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; row == roster->header + 1 && i < row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, row, i, &column);
        if (tb_is_numeral(tb_read_numeral(cell)))
            return false;
    }
    const char *hp = tb_kept_cell_at(&roster->kept, row, roster->column_of[TB_USUAL_HP]).text;
    return row == roster->header + 1 && tb_read_heading(hp).stat == TB_USUAL_HP;
}

// The labels that people type, and those that English, Japanese and German Excel give a total row.
static bool is_label_of_sum(const char *text)
{
    static const char *const sums[] = {"total",  "totals",   "subtotal",       "grandtotal", "sum",          "average",
                                       "avg",    "mean",     "median",         "合計",       "小計",         "総計",
                                       "集計",   "計",       "平均",           "平均値",     "中央値",       "summe",
                                       "gesamt", "ergebnis", "gesamtergebnis", "mittelwert", "durchschnitt", NULL};
    char bare[32];
    size_t length = 0;
    for (; *text && length + 1 < sizeof bare; text++) {
        if (strncmp(text, "：", strlen("：")) == 0 || strncmp(text, "\u3000", strlen("\u3000")) == 0)
            text += 2;
        else if (!strchr(" :.", *text))
            bare[length++] = *text;
    }
    bare[length] = '\0';
    return !*text && is_among(bare, sums);
}

// The label is the row's first cell, and not to the right of the names.
static bool sums_up(const tb_roster *roster, const tb_kept_row *row)
{
    int column = 0;
    const char *text = tb_nth_kept_cell(&roster->kept, row, 0, &column).text;
    return (column <= roster->column_of[TB_USUAL_NAME] || column == 0) && is_label_of_sum(text);
}

// NULL for a unit, and for a row whose HP cannot be read, which the survey refuses.
static const char *reason_to_skip(const tb_roster *roster, const tb_kept_row *row)
{
    static const char *const types[] = {"int", "integer", "uint", "int32", "long", "float", "double", "number", NULL};
    tb_sheet_cell hp = tb_kept_cell_at(&roster->kept, row, roster->column_of[TB_USUAL_HP]);
    tb_numeral number = tb_read_numeral(hp);
    if (tb_is_placeholder(hp.text) || (strlen(hp.text) > 1 && !hp.text[strspn(hp.text, "=-:")]))
        return "it has no HP";
    if (sums_up(roster, row))
        return "it sums up other rows";
    if (tb_is_numeral(number))
        return number.with_point == 0 || number.with_comma == 0 ? "its HP is 0" : NULL;
    if (repeats_header(roster, row) || translates_header(roster, row))
        return "it repeats the header";
    return is_among(hp.text, types) ? "it gives the columns' types" : NULL;
}

// An unquoted 1,200 moves every later cell along, and nothing but the row's length shows it.
static bool check_width(tb_roster *roster, const tb_kept_row *row, int *usual_width)
{
    int width = roster->header->width, last = 0;
    const char *text = tb_nth_kept_cell(&roster->kept, row, row->count - 1, &last).text;
    if (last >= width && !roster->columns[last].is_mapped)
        return tb_roster_refuse(roster, "invalid_sheet", last, row->number,
                                "'%.60s' is past the last header, so the row's cells may have moved; put quotes around "
                                "a cell with a %s in it, give the column a header, or leave it out with map=%s:",
                                text, tb_delimiter_name(roster->sheet.delimited.delimiter),
                                tb_column_letters(roster->arena, last));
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
static int stand_in_for_names(const tb_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; i < row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, row, i, &column);
        const tb_roster_column *each = &roster->columns[column];
        if (!each->is_mapped && cell.kind == TB_CELL_TYPED && !tb_is_numeral(tb_read_numeral(cell)) &&
            (each->role == TB_OTHER_STAT || each->role == TB_USUAL_ID))
            return column;
    }
    return roster->column_of[TB_USUAL_ID];
}

static void choose_name_column(tb_roster *roster, const tb_kept_row *row)
{
    int column = stand_in_for_names(roster, row);
    tb_roster_warn(roster, "no_name_column", -1, roster->header->number,
                   "no column is headed Name, so units are named by %s%s; choose another with map=COLUMN:name",
                   column < 0 ? "their rows" : "column ", column < 0 ? "" : tb_column_letters(roster->arena, column));
    if (column < 0)
        return;
    if (column == roster->column_of[TB_USUAL_ID])
        roster->column_of[TB_USUAL_ID] = -1;
    roster->column_of[TB_USUAL_NAME] = column;
    roster->columns[column].role = TB_USUAL_NAME;
    roster->columns[column].stat = tb_usual_stat_name(TB_USUAL_NAME);
}

static bool claim_name(tb_roster *roster, int index, const char *name)
{
    tb_name_entry *entry = tb_name_index_find(&roster->names, name);
    if (entry->name)
        return false;
    *entry = (tb_name_entry){name, index};
    roster->units[index].name = name;
    return true;
}

// The row makes a name distinct, and says where to look.
static void invent_name(tb_roster *roster, int index, const char *written)
{
    int row = roster->units[index].row->number, column = roster->column_of[TB_USUAL_NAME];
    const char *stem = *written ? tb_format(roster->arena, "%s (row %d)", tb_shortened(roster->arena, written), row)
                                : tb_format(roster->arena, "row %d", row);
    const char *name = stem;
    for (int attempt = 2; !claim_name(roster, index, name); attempt++)
        name = tb_format(roster->arena, "%s #%d", stem, attempt);
    if (column >= 0)
        tb_roster_warn(roster, *written ? "repeated_name" : "blank_name", column, row,
                       "%s, so this unit is called '%.100s', and likewise any others; give each a name of its own",
                       *written ? "an earlier row has this name" : "the name is blank", name);
}

// Names that are written come first, so that an invented one never takes the place of one.
static void name_units(tb_roster *roster)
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

bool tb_roster_find_units(tb_roster *roster)
{
    int usual_width = 0, first = -1;
    roster->unit_count = (int)(roster->kept.rows + roster->kept.row_count - roster->header) - 1;
    roster->units = TB_ARRAY(roster->arena, tb_roster_unit, roster->unit_count);
    for (int i = 0; i < roster->unit_count; i++) {
        const tb_kept_row *row = roster->header + 1 + i;
        roster->units[i] = (tb_roster_unit){row, .skipped_for = reason_to_skip(roster, row)};
        if (roster->units[i].skipped_for)
            continue;
        first = first < 0 ? i : first;
        if (roster->sheet.format == TB_SHEET_DELIMITED && !check_width(roster, row, &usual_width))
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
