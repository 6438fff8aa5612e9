#include "sheet_records.h"

#include <math.h>
#include <string.h>

#include "analysis/records.h"
#include "base/fail.h"
#include "base/text.h"
#include "sheet.h"

enum { MATCH, NAME, GROUP, RANK, SCORE, COLUMNS };
enum { MOST_TITLE_ROWS = 20, LONGEST_NUMBER = 64 };

static const char *const headings[COLUMNS][6] = {
    {"match", "match_id", "match id", "game", "試合"},
    {"name", "character", "player", "名前", "キャラクター"},
    {"group", "グループ"},
    {"rank", "place", "順位"},
    {"score", "得点", "スコア"},
};

typedef struct reading {
    const tb_runtime *runtime;
    tb_error *error;
    tb_record_book *book;
    bool has_header;
    int columns[COLUMNS], width, rows_seen;
} reading;

bool tb_looks_like_json(const tb_buffer *body)
{
    size_t at = 0;
    while (at < body->length && (!body->bytes[at] || strchr(" \t\r\n\xEF\xBB\xBF\xFF\xFE", body->bytes[at])))
        at++;
    return at == body->length || body->bytes[at] == '{' || body->bytes[at] == '[';
}

// The earlier spellings come first, so `name` wins over `player` where a log has both.
static int find_column(const tb_sheet_row *row, const char *const *spellings)
{
    for (; *spellings; spellings++)
        for (int i = 0; i < row->count; i++)
            if (tb_same_name(row->cells[i], *spellings))
                return i;
    return -1;
}

static bool refuse_header(tb_error *error)
{
    return tb_fail(error, "invalid_sheet", "",
                   "no row near the top names the columns; it needs `match`, `name`, and `rank` or `score`, and may "
                   "have `group`");
}

static bool look_for_header(reading *sheet, const tb_sheet_row *row)
{
    int *columns = sheet->columns;
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = find_column(row, headings[i]);
    sheet->width = row->count;
    sheet->has_header = columns[MATCH] >= 0 && columns[NAME] >= 0 && (columns[RANK] >= 0 || columns[SCORE] >= 0);
    return sheet->has_header || sheet->rows_seen < MOST_TITLE_ROWS || refuse_header(sheet->error);
}

static const char *cell_of(const reading *sheet, const tb_sheet_row *row, int column)
{
    int at = sheet->columns[column];
    return at >= 0 && at < row->count ? row->cells[at] : "";
}

static double number_in(const reading *sheet, const tb_sheet_row *row, int column)
{
    const char *cell = cell_of(sheet, row, column);
    char text[LONGEST_NUMBER] = "";
    double number = NAN;
    for (size_t i = 0; cell[i] && i + 1 < sizeof text; i++)
        text[i] = (char)(cell[i] == ',' && row->has_decimal_commas ? '.' : cell[i]);
    const char *point = strchr(cell, '.');
    if (row->has_decimal_commas && point && strlen(point) == strlen(".000") && cell[0] != '0')
        tb_fail(sheet->error, "invalid_value", "",
                "row %d: in a sheet with semicolons, '%.60s' may be thousands or a fraction; write it without the "
                "point, or with a comma",
                row->number, cell);
    if (*cell && (strlen(cell) >= sizeof text || !tb_spells_number(text, &number)))
        tb_fail(sheet->error, "invalid_value", "",
                "row %d: the %s '%.60s' is not a number; leave it blank for a match that was not finished", row->number,
                headings[column][0], cell);
    return number;
}

static bool take_row(void *context, const tb_sheet_row *row)
{
    reading *sheet = context;
    if (++sheet->rows_seen % 4096 == 0 && !tb_may_continue(sheet->runtime, sheet->error))
        return false;
    if (!sheet->has_header)
        return look_for_header(sheet, row);
    for (int i = sheet->width; i < row->count; i++)
        if (*row->cells[i])
            return tb_fail(sheet->error, "invalid_sheet", "",
                           "row %d has more cells than the header; put quotes around a cell with a comma in it",
                           row->number);
    tb_record record = {cell_of(sheet, row, MATCH), cell_of(sheet, row, NAME), cell_of(sheet, row, GROUP),
                        .place = row->number};
    record.rank = number_in(sheet, row, RANK);
    record.score = number_in(sheet, row, SCORE);
    return !tb_failed(sheet->error) && tb_add_record(sheet->book, record);
}

const tb_value *tb_sum_up_sheet(const tb_buffer *sheet, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    reading state = {runtime, error, .book = tb_open_record_book(true, arena, error)};
    tb_value *answer = tb_object(arena), *warnings = tb_list(arena);
    if (!tb_sheet_read(sheet->bytes, sheet->length, take_row, &state, error) ||
        !(state.has_header || refuse_header(error)) || !tb_sum_up_records(state.book, TB_SOLE_FIRST, answer, warnings))
        return NULL;
    tb_put(arena, answer, "warnings", warnings);
    return answer;
}
