#include "sheet/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/json_roster.h"
#include "json/json.h"

enum { YAML_LINES_SEEN = 40 };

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

// A CSV may open with notes such as "Version: 2", but its header is neither that, nor indented, nor an item of a list.
static bool looks_like_yaml(const char *text)
{
    int keys = 0;
    text += strncmp(text, "\uFEFF", strlen("\uFEFF")) == 0 ? strlen("\uFEFF") : 0;
    for (int lines = 0; *text && lines < YAML_LINES_SEEN; text += strspn(text, "\r\n")) {
        const char *key = text + strspn(text, " -"), *end = key + strcspn(key, ":,;\t\r\n");
        bool is_key = end > key && *end == ':' && strchr(" \r\n", end[1]);
        if (!is_key && key == text && !strchr("#%\r\n", *text))
            return false;
        keys += is_key && *key != '#';
        lines += *key != '#';
        text = end + strcspn(end, "\r\n");
    }
    return keys >= 2;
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
    if (!options->delimiter && looks_like_yaml(sheet->decoded.text))
        return tb_fail(error, "invalid_sheet", "", "this is YAML, which is not read; convert it to JSON or CSV");
    sheet->delimited = tb_delimited_open(sheet->decoded.text, sheet->decoded.length, options->delimiter);
    *TB_PUSH(arena, sheet->tabs.items, sheet->tabs.count) = "";
    return true;
}

void tb_sheet_close(tb_sheet *sheet)
{
    tb_workbook_close(&sheet->workbook);
    tb_buffer_release(&sheet->decoded.room);
}

int tb_sheet_tab_named(const tb_sheet *sheet, const char *name)
{
    const tb_sheet_words *tabs = &sheet->tabs;
    for (int tab = 0; tab < tabs->count && sheet->format != TB_SHEET_DELIMITED; tab++)
        if (tb_same_name(tabs->items[tab], name))
            return tab;
    char *end = NULL;
    long number = strtol(name, &end, 10);
    if (sheet->format == TB_SHEET_DELIMITED)
        tb_fail(sheet->error, "invalid_value", "sheet", "a CSV or TSV file is one sheet; leave out 'sheet'");
    else if (*end || number < 1 || number > tabs->count)
        tb_fail_unknown(sheet->error, "sheet", TB_PHRASE("sheet"), name, tabs->items, tabs->count);
    return tb_failed(sheet->error) ? -1 : (int)number - 1;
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
