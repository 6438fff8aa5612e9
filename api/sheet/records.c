#include "sheet/records.h"

#include <math.h>
#include <string.h>

#include "analysis/records/records.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/headings.h"
#include "sheet/numeral.h"
#include "sheet/sheet.h"

enum { MATCH, NAME, GROUP, RANK, SCORE, COLUMNS };
enum { MOST_TITLE_ROWS = 20, MOST_SPELLINGS = 20 };

// As tb_fold_heading leaves them.
static const char *const headings[COLUMNS][MOST_SPELLINGS] = {
    {"match", "matchid", "game", "試合", "gameid", "試合id", "对局", "對局", "比赛", "场次", "경기", "매치", "partie",
     "spiel", "partida"},
    {"name", "character", "player", "名前", "キャラクター", "プレイヤー", "名称", "名字", "角色", "玩家", "이름",
     "캐릭터", "플레이어", "nom", "joueur", "spieler", "nombre", "jugador"},
    {"group", "グループ", "分组", "分組", "그룹", "groupe", "gruppe", "grupo"},
    {"rank", "place", "順位", "名次", "排名", "순위", "등수", "rang", "classement", "platz", "puesto"},
    {"score", "得点", "スコア", "得分", "分数", "分數", "점수", "punkte", "puntuación", "puntos"},
};

typedef struct reading {
    const tb_runtime *runtime;
    const tb_sheet_options *options;
    tb_error *error;
    tb_record_book *book;
    tb_sheet file;
    tb_match_ids ids;
    int header_row; // 0 until it is found
    int columns[COLUMNS], width, rows_seen;
    int doubtful_row; // the first with a number such as 1.234, read by the delimiter's usual mark
    bool shows_usual_mark, shows_other_mark; // in a number that leaves no doubt
} reading;

// Past white space, byte order marks and the zeros of UTF-16.
static size_t next_sign(const tb_buffer *body, size_t at)
{
    while (at < body->length && (!body->bytes[at] || strchr(" \t\r\n\xEF\xBB\xBF\xFF\xFE", body->bytes[at])))
        at++;
    return at;
}

// A sheet may open with a title such as "[Season 1]".
bool tb_looks_like_json(const tb_buffer *body)
{
    size_t first = next_sign(body, 0), second = next_sign(body, first + 1);
    if (first < body->length && body->bytes[first] == '[')
        return second >= body->length || strchr("{[]\"", body->bytes[second]);
    return first == body->length || body->bytes[first] == '{';
}

// The earlier spellings come first, so `name` wins over `player` where a log has both.
static int find_column(const tb_sheet_row *row, const char *const *spellings)
{
    for (; *spellings; spellings++)
        for (int i = 0; i < row->count; i++)
            if (strcmp(tb_fold_heading(row->cells[i].text).text, *spellings) == 0)
                return i;
    return -1;
}

static bool refuse_header(tb_error *error)
{
    return tb_fail(error, "invalid_sheet", "",
                   "no row near the top names the columns; it needs `match`, `name`, and `rank` or `score`, and may "
                   "have `group`");
}

// A sheet has no fields beside it, so a row above the header may say `match_ids=global`. As one cell, that reads the
// same under any delimiter.
static bool read_setting(reading *sheet, const tb_sheet_row *row)
{
    static const char *const settings[] = {[TB_IDS_GLOBAL] = "matchidsglobal", [TB_IDS_PER_GROUP] = "matchidspergroup"};
    tb_folded folded = tb_fold_heading(row->count ? row->cells[0].text : "");
    for (int i = 0; i < TB_COUNT(settings); i++) {
        if (strcmp(folded.text, settings[i]) == 0) {
            sheet->ids = (tb_match_ids)i;
            return true;
        }
    }
    bool is_exact = strcmp(folded.text, "spellingexact") == 0;
    if (is_exact || strcmp(folded.text, "spellingloose") == 0)
        tb_set_record_spelling(sheet->book, is_exact ? TB_SPELLING_EXACT : TB_SPELLING_LOOSE);
    else if (row->count && strncmp(row->cells[0].text, "spelling=", strlen("spelling=")) == 0)
        return tb_fail(sheet->error, "invalid_value", "", "row %d: write spelling=exact or spelling=loose, in one cell",
                       row->number);
    return strncmp(folded.text, "matchids", strlen("matchids")) != 0 ||
           tb_fail(sheet->error, "invalid_value", "",
                   "row %d: write match_ids=global or match_ids=per_group, in one cell", row->number);
}

static bool check_headers_differ(const reading *sheet, const tb_sheet_row *row)
{
    for (int column = 0; column < COLUMNS; column++) {
        int first = sheet->columns[column];
        for (int i = first + 1; first >= 0 && i < row->count; i++)
            if (tb_same_name(row->cells[i].text, row->cells[first].text))
                return tb_fail(sheet->error, "invalid_sheet", "",
                               "row %d: two columns are headed '%.60s'; give each player of a match a row, or rename "
                               "the column that is not meant",
                               row->number, row->cells[i].text);
    }
    return true;
}

static bool look_for_header(reading *sheet, const tb_sheet_row *row)
{
    int *columns = sheet->columns;
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = find_column(row, headings[i]);
    sheet->width = row->count;
    if (columns[MATCH] >= 0 && columns[NAME] >= 0 && (columns[RANK] >= 0 || columns[SCORE] >= 0)) {
        sheet->header_row = row->number;
        return check_headers_differ(sheet, row);
    }
    return read_setting(sheet, row) && sheet->rows_seen < MOST_TITLE_ROWS;
}

static tb_sheet_cell cell_of(const reading *sheet, const tb_sheet_row *row, int column)
{
    int at = sheet->columns[column];
    tb_sheet_cell cell = at >= 0 && at < row->count ? row->cells[at] : (tb_sheet_cell){"", TB_CELL_TYPED};
    if (cell.kind == TB_CELL_UNCOMPUTED)
        tb_fail(sheet->error, "invalid_value", "",
                "row %d: the %s is a formula with no saved value; open the file in a spreadsheet program and save it",
                row->number, headings[column][0]);
    return cell;
}

static bool refuse_mark(const reading *sheet, int row)
{
    return tb_fail(sheet->error, "invalid_value", "",
                   "row %d: a mark before three digits may be for thousands or a fraction; say decimal=point or "
                   "decimal=comma, or write thousands with no mark and a fraction with a fourth place",
                   row);
}

// Rows are not kept, so 1.234 and 1,234 are taken for a fraction if that is the delimiter's usual mark, and
// check_decimal_mark refuses the log at its end unless that was right.
static double number_in(reading *sheet, const tb_sheet_row *row, int column)
{
    tb_sheet_cell cell = cell_of(sheet, row, column);
    tb_numeral numeral = tb_read_numeral(cell);
    char decimal = sheet->options->decimal;
    if (decimal)
        numeral.with_point = numeral.with_comma = decimal == ',' ? numeral.with_comma : numeral.with_point;
    if (*cell.text && !tb_is_numeral(numeral))
        tb_fail(sheet->error, "invalid_value", "",
                "row %d: the %s '%.60s' is not a number; leave it blank for a match that was not finished", row->number,
                headings[column][0], cell.text);
    bool has_commas = sheet->file.delimited.delimiter == ';';
    if (isnan(numeral.with_point) != isnan(numeral.with_comma))
        *((isnan(numeral.with_point) != 0) == has_commas ? &sheet->shows_usual_mark : &sheet->shows_other_mark) = true;
    if (!tb_numeral_is_ambiguous(numeral))
        return isnan(numeral.with_point) ? numeral.with_comma : numeral.with_point;
    sheet->doubtful_row = sheet->doubtful_row ? sheet->doubtful_row : row->number;
    double number = has_commas ? numeral.with_comma : numeral.with_point;
    if (fabs(number) > fabs(has_commas ? numeral.with_point : numeral.with_comma))
        refuse_mark(sheet, row->number);
    return number;
}

static bool check_decimal_mark(const reading *sheet)
{
    bool is_known = (sheet->shows_usual_mark || sheet->file.delimited.delimiter == ',') && !sheet->shows_other_mark;
    return !sheet->doubtful_row || is_known || refuse_mark(sheet, sheet->doubtful_row);
}

// Rows are gone by the time that a workbook lists its merges, and those below the first were read as blank.
static bool check_merges(const reading *sheet)
{
    const tb_buffer *room = &sheet->file.workbook.merges;
    const tb_merge *merges = (const void *)room->bytes;
    for (size_t i = 0; i < room->length / sizeof *merges; i++)
        for (int column = 0; column < COLUMNS; column++)
            if (merges[i].column == sheet->columns[column] && merges[i].first_row > sheet->header_row)
                return tb_fail(sheet->error, "invalid_sheet", "",
                               "row %d: the %s is merged over several rows; unmerge it and fill in each row",
                               merges[i].first_row, headings[column][0]);
    return true;
}

// A comment, a row of types, or the header again where logs were joined. A number sign with no space after it is part
// of an id.
static bool is_no_record(const reading *sheet, const tb_sheet_row *row)
{
    const char *first = row->cells[0].text;
    if (strncmp(first, "# ", 2) == 0 || strncmp(first, "##", 2) == 0 || strncmp(first, "//", 2) == 0)
        return true;
    int result = sheet->columns[RANK] >= 0 ? RANK : SCORE;
    tb_sheet_cell cell = cell_of(sheet, row, result);
    if (!*cell.text || tb_is_numeral(tb_read_numeral(cell)))
        return false;
    if (tb_names_number_type(cell.text))
        return true;
    for (int column = 0; column < COLUMNS; column++)
        if (find_column(row, headings[column]) != sheet->columns[column])
            return false;
    return true;
}

static bool take_row(void *context, const tb_sheet_row *row)
{
    reading *sheet = context;
    if (++sheet->rows_seen % 4096 == 0 && !tb_may_continue(sheet->runtime, sheet->error))
        return false;
    if (!sheet->header_row)
        return look_for_header(sheet, row);
    if (is_no_record(sheet, row))
        return true;
    for (int i = sheet->width; i < row->count && sheet->file.format == TB_SHEET_DELIMITED; i++)
        if (*row->cells[i].text)
            return tb_fail(sheet->error, "invalid_sheet", "",
                           "row %d has more cells than the header; put quotes around a cell with a comma in it",
                           row->number);
    tb_record record = {cell_of(sheet, row, MATCH).text, cell_of(sheet, row, NAME).text,
                        cell_of(sheet, row, GROUP).text, .place = row->number};
    record.rank = number_in(sheet, row, RANK);
    record.score = number_in(sheet, row, SCORE);
    return !tb_failed(sheet->error) && tb_add_record(sheet->book, record);
}

// Reads the first tab that is shown and has a header, unless another is named. Returns which, or -1 after failing.
static int read_tab(reading *state)
{
    tb_sheet *file = &state->file;
    int named = state->options->tab ? tb_sheet_tab_named(file, state->options->tab) : -1;
    for (int tab = 0; tab < file->tabs.count && !tb_failed(state->error); tab++) {
        if (named >= 0 ? tab != named : tb_sheet_hides_tab(file, tab) && file->tabs.count > 1)
            continue;
        state->rows_seen = 0;
        if (tb_sheet_visit(file, tab, take_row, state) && state->header_row)
            return tab;
    }
    refuse_header(state->error);
    return -1;
}

static bool read_log(reading *state, tb_arena *arena, tb_value *warnings)
{
    tb_sheet *file = &state->file;
    int tab = read_tab(state);
    if (tab < 0)
        return false;
    if (file->tabs.count > 1 && !state->options->tab)
        tb_warn(
            arena, warnings, "other_sheets", "",
            tb_message(arena, "only the sheet '%s' was read; choose another with sheet=NAME", file->tabs.items[tab]));
    if (file->decoded.is_guess)
        tb_warn(arena, warnings, "guessed_encoding", "",
                tb_message(arena, "the sheet was read as %s; if names look wrong, save it as CSV UTF-8",
                           file->decoded.encoding));
    return check_merges(state) && check_decimal_mark(state);
}

const tb_value *tb_sum_up_sheet(const tb_buffer *sheet, const tb_sheet_options *options, const tb_runtime *runtime,
                                tb_arena *arena, tb_error *error)
{
    reading state = {runtime, options, error, .book = tb_open_record_book(true, arena, error), .ids = TB_IDS_UNSTATED};
    tb_value *answer = tb_object(arena), *warnings = tb_list(arena);
    bool is_read = tb_sheet_open(&state.file, sheet, options, arena, error) && read_log(&state, arena, warnings);
    tb_sheet_close(&state.file);
    if (!is_read || !tb_sum_up_records(state.book, TB_SOLE_FIRST, state.ids, answer, warnings))
        return NULL;
    tb_put(arena, answer, "warnings", warnings);
    return answer;
}
