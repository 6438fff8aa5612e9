// Which rows below the header are no units: comments, captions, types, totals, and those without HP. A row whose HP
// merely cannot be read is not skipped, so that the survey refuses it.
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sheet/numeral.h"
#include "sheet/roster.h"

enum { MOST_CAPTION_ROWS = 8, COLOUR_DIGITS = 6 };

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

static bool repeats_header(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; i < row->count; i++) {
        const char *text = tb_nth_kept_cell(&roster->kept, row, i, &column).text;
        if (!tb_same_name(text, roster->columns[column].header))
            return false;
    }
    return true;
}

// The labels that people type, and those that Excel gives in each language to a total row.
bool tb_is_label_of_sum(const char *text)
{
    static const char *const sums[] = {"total",  "totals",   "subtotal",       "grandtotal", "sum",          "average",
                                       "avg",    "mean",     "median",         "合計",       "小計",         "総計",
                                       "集計",   "計",       "平均",           "平均値",     "中央値",       "summe",
                                       "gesamt", "ergebnis", "gesamtergebnis", "mittelwert", "durchschnitt", "合计",
                                       "总计",   "總計",     "小计",           "汇总",       "합계",         "총계",
                                       "소계",   "평균",     "somme",          "moyenne",    "suma",         "promedio",
                                       NULL};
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
static bool sums_up(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    int column = 0;
    const char *text = tb_nth_kept_cell(&roster->kept, row, 0, &column).text;
    return (column <= roster->column_of[TB_USUAL_NAME] || column == 0) && tb_is_label_of_sum(text);
}

static tb_sheet_cell hp_of(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    return tb_kept_cell_at(&roster->kept, row, roster->column_of[TB_USUAL_HP]);
}

static const char *reason_to_skip(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    tb_sheet_cell hp = hp_of(roster, row);
    tb_numeral number = tb_read_numeral(hp);
    if (tb_is_placeholder(hp.text) || (strlen(hp.text) > 1 && !hp.text[strspn(hp.text, "=-:")]))
        return TB_PHRASE("it has no HP");
    if (sums_up(roster, row))
        return TB_PHRASE("it sums up other rows");
    if (tb_is_numeral(number))
        return number.with_point == 0 || number.with_comma == 0 ? TB_PHRASE("its HP is 0") : NULL;
    if (repeats_header(roster, row))
        return TB_PHRASE("it repeats the header");
    return tb_names_number_type(hp.text) ? TB_PHRASE("it gives the columns' types") : NULL;
}

// How a row starts, from the surest comment to the surest unit.
typedef enum row_mark {
    COMMENT,       // "//", "##", "# old" or "#" alone
    HASHED_WORD,   // "#template"
    HASHED_CODE,   // "#A01", or a colour
    HASHED_NUMBER, // "#001", which is always an id
    UNMARKED,
} row_mark;

static row_mark mark_of(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    int column = 0, first_header = 0;
    const char *text = tb_nth_kept_cell(&roster->kept, row, 0, &column).text;
    while (first_header < column && !*roster->columns[first_header].header)
        first_header++;
    if (column > first_header || roster->sheet.format == TB_SHEET_JSON)
        return UNMARKED;
    if (strncmp(text, "//", 2) == 0)
        return COMMENT;
    size_t sign = *text == '#' ? 1 : strncmp(text, "＃", strlen("＃")) == 0 ? strlen("＃") : 0;
    if (!sign || is_among(text, (const char *const[]){"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", NULL}))
        return UNMARKED;
    text += sign;
    if (strchr("# ", *text))
        return COMMENT;
    if (isdigit((unsigned char)*text) || tb_is_numeral(tb_read_numeral((tb_sheet_cell){text, TB_CELL_TYPED})))
        return HASHED_NUMBER;
    bool is_colour = strspn(text, "ABCDEFabcdef") == COLOUR_DIGITS && !text[COLOUR_DIGITS];
    return is_colour || strpbrk(text, "0123456789") ? HASHED_CODE : HASHED_WORD;
}

// A number sign comments a row out only if other units do without it: where all have one, it is part of their ids.
static void skip_comments(tb_sheet_roster *roster)
{
    row_mark plainest = COMMENT;
    tb_roster_unit *end = roster->units + roster->unit_count;
    for (const tb_roster_unit *unit = roster->units; unit < end && plainest != UNMARKED; unit++)
        if (!unit->skipped_for && mark_of(roster, unit->row) > plainest &&
            tb_is_numeral(tb_read_numeral(hp_of(roster, unit->row))))
            plainest = mark_of(roster, unit->row);
    for (tb_roster_unit *unit = roster->units; unit < end; unit++) {
        row_mark mark = unit->skipped_for ? UNMARKED : mark_of(roster, unit->row);
        if (mark == COMMENT || (mark == HASHED_WORD && plainest > HASHED_CODE) ||
            (mark == HASHED_CODE && plainest == UNMARKED))
            unit->skipped_for = TB_PHRASE("it is commented out");
        else if (mark == HASHED_NUMBER && plainest == UNMARKED)
            tb_roster_warn(roster, "number_sign", 0, unit->row->number,
                           "a number sign before digits is part of an id, so this row is a unit; to comment it out, "
                           "put a space after the sign");
    }
}

static bool has_number(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    for (int i = 0, column; i < row->count; i++)
        if (tb_is_numeral(tb_read_numeral(tb_nth_kept_cell(&roster->kept, row, i, &column))))
            return true;
    return false;
}

// Its cells speak of their own columns' stats, or say which program reads each. "Dark Monster" may be a unit, so the
// name counts only if it is a header outright.
static bool describes_columns(const tb_sheet_roster *roster, const tb_kept_row *row)
{
    static const char *const readers[] = {"c", "s", "cs", "sc", "client", "server", "both", "all", NULL};
    for (tb_usual_stat role = 0; role < TB_USUAL_STATS; role++) {
        const char *text = tb_kept_cell_at(&roster->kept, row, roster->column_of[role]).text;
        if (role >= TB_USUAL_HP ? !strpbrk(text, "=*+") && tb_mentions_stat(text, role)
                                : tb_read_heading(text).stat == role)
            return true;
    }
    return is_among(hp_of(roster, row).text, readers);
}

// Game engines' tables have several rows of words above the units. Any that lies above one known to be such is one too.
static void skip_captions(tb_sheet_roster *roster)
{
    int count = 0;
    for (int i = 0; i < roster->unit_count && i < MOST_CAPTION_ROWS; i++) {
        const tb_roster_unit *unit = &roster->units[i];
        if (!unit->skipped_for && has_number(roster, unit->row))
            break;
        if (tb_names_number_type(hp_of(roster, unit->row).text) || describes_columns(roster, unit->row))
            count = i + 1;
    }
    for (tb_roster_unit *unit = roster->units; unit < TB_END(roster->units, count); unit++) {
        bool is_header = tb_read_heading(hp_of(roster, unit->row).text).stat == TB_USUAL_HP;
        if (!unit->skipped_for)
            unit->skipped_for = is_header ? TB_PHRASE("it repeats the header") : TB_PHRASE("it describes the columns");
    }
}

void tb_roster_skip_rows(tb_sheet_roster *roster)
{
    for (int i = 0; i < roster->unit_count; i++)
        roster->units[i].skipped_for = reason_to_skip(roster, roster->units[i].row);
    skip_comments(roster);
    if (roster->sheet.format != TB_SHEET_JSON)
        skip_captions(roster);
}
