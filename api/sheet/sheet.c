#include "sheet/sheet.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "json.h"
#include "sheet/json_roster.h"

static bool has_signature(const tb_buffer *file, const char *signature)
{
    return file->length >= strlen(signature) && memcmp(file->bytes, signature, strlen(signature)) == 0;
}

static bool open_workbook(tb_sheet *sheet, const tb_buffer *file, tb_arena *arena)
{
    sheet->format = TB_SHEET_XLSX;
    if (!tb_workbook_open(&sheet->workbook, file->bytes, file->length, arena, sheet->error))
        return false;
    for (int i = 0; i < sheet->workbook.sheet_count; i++)
        *TB_PUSH(arena, sheet->tabs.items, sheet->tabs.count) = sheet->workbook.sheets[i].name;
    return true;
}

static bool open_json(tb_sheet *sheet, tb_arena *arena)
{
    sheet->format = TB_SHEET_JSON;
    const tb_value *root = tb_json_parse(sheet->decoded.text, sheet->decoded.length, arena, sheet->error);
    if (!root)
        return false;
    sheet->rosters = tb_json_rosters(root, arena);
    for (int i = 0; i < sheet->rosters->count; i++)
        *TB_PUSH(arena, sheet->tabs.items, sheet->tabs.count) = sheet->rosters->keys[i];
    return true;
}

bool tb_sheet_open(tb_sheet *sheet, const tb_buffer *file, const tb_sheet_options *options, tb_arena *arena,
                   tb_error *error)
{
    *sheet = (tb_sheet){.error = error, .decoded = {"utf-8", .room.allowance = file->allowance}};
    if (file->length > TB_SHEET_MOST_BYTES)
        return tb_fail(error, "too_large", "", "the sheet is larger than 32 MiB; split it");
    if (has_signature(file, "\xD0\xCF\x11\xE0"))
        return tb_fail(error, "invalid_sheet", "",
                       "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV, without one");
    if (has_signature(file, "PK\3\4"))
        return open_workbook(sheet, file, arena);
    if (!tb_decode_text(tb_buffer_text(file), file->length, options, &sheet->decoded, error))
        return false;
    if (!options->delimiter && tb_starts_like_json_roster(sheet->decoded.text, sheet->decoded.length))
        return open_json(sheet, arena);
    sheet->delimited = tb_delimited_open(sheet->decoded.text, sheet->decoded.length, options->delimiter);
    *TB_PUSH(arena, sheet->tabs.items, sheet->tabs.count) = "";
    return true;
}

void tb_sheet_close(tb_sheet *sheet)
{
    tb_workbook_close(&sheet->workbook);
    tb_buffer_release(&sheet->decoded.room);
}

bool tb_sheet_hides_tab(const tb_sheet *sheet, int tab)
{
    return sheet->format == TB_SHEET_XLSX && sheet->workbook.sheets[tab].is_hidden;
}

bool tb_sheet_visit(tb_sheet *sheet, int tab, tb_row_visitor *visit, void *context)
{
    tb_row_maker rows = {visit, context, .error = sheet->error};
    if (sheet->format == TB_SHEET_XLSX)
        tb_worksheet_read(&sheet->workbook, tab, &rows);
    else if (sheet->format == TB_SHEET_JSON)
        tb_json_roster_read(sheet->rosters->items[tab], &rows);
    else
        tb_delimited_read(&sheet->delimited, &rows);
    tb_buffer_release(&rows.text);
    return !tb_failed(sheet->error);
}
