#include "sheet/roster.h"

#include <stdarg.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"

enum { MOST_WARNINGS = 200 };

static const char *placed(const tb_sheet_roster *roster, int column, int row, const char *message)
{
    if (column < 0 || row < 1 || !roster->columns)
        return message;
    const char *header = roster->columns[column].header;
    return tb_message(
        roster->arena,
        roster->sheet.format == TB_SHEET_JSON ? "item %d, column %s (%.60s): %s" : "row %d, column %s (%.60s): %s", row,
        tb_column_letters(roster->arena, column), *header ? header : TB_PHRASE("no header"), message);
}

static const char *address_of(const tb_sheet_roster *roster, int column, int row)
{
    return column < 0 || row < 1 ? "" : tb_cell_address(roster->arena, column, row);
}

void tb_roster_warn(tb_sheet_roster *roster, const char *code, int column, int row, const char *format, ...)
{
    const char **last = column < 0 ? NULL : &roster->columns[column].last_warning;
    if (last && *last && strcmp(*last, code) == 0)
        return;
    if (last)
        *last = code;
    if (roster->warnings->count > MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = tb_vmessage(roster->arena, format, arguments);
    va_end(arguments);
    if (roster->warnings->count == MOST_WARNINGS) {
        code = "more_warnings";
        message = TB_PHRASE("there are more warnings than these; mend them and import again");
        column = -1;
    }
    tb_warn(roster->arena, roster->warnings, code, address_of(roster, column, row),
            placed(roster, column, row, message));
    tb_put(roster->arena, (tb_value *)roster->warnings->items[roster->warnings->count - 1], "row",
           tb_number(roster->arena, row < 1 ? 1 : row));
}

bool tb_roster_refuse(const tb_sheet_roster *roster, const char *code, int column, int row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = tb_vmessage(roster->arena, format, arguments);
    va_end(arguments);
    return tb_fail(roster->error, code, address_of(roster, column, row), "%s", placed(roster, column, row, message));
}

bool tb_roster_open_file(tb_sheet_roster *roster, const tb_buffer *file, const tb_sheet_options *options,
                         tb_arena *arena, tb_error *error)
{
    *roster = (tb_sheet_roster){options, arena, error, .kept.allowance = file->allowance, .warnings = tb_list(arena)};
    if (!tb_sheet_open(&roster->sheet, file, options, arena, error))
        return false;
    if (roster->sheet.decoded.is_guess)
        tb_roster_warn(roster, "guessed_encoding", -1, 1,
                       "the file is not Unicode, and was read as %s; if names look wrong, name its encoding, such as "
                       "encoding=shift_jis or encoding=gb18030",
                       roster->sheet.decoded.encoding);
    return true;
}

bool tb_roster_open(tb_sheet_roster *roster, const tb_buffer *file, const tb_sheet_options *options, tb_arena *arena,
                    tb_error *error)
{
    return tb_roster_open_file(roster, file, options, arena, error) && tb_roster_find_header(roster) &&
           tb_roster_name_columns(roster) && tb_roster_find_units(roster) && tb_roster_survey(roster) &&
           tb_roster_settle_chances(roster);
}

void tb_roster_close(tb_sheet_roster *roster)
{
    tb_release_cells(&roster->kept);
    tb_sheet_close(&roster->sheet);
}
