// The long lists are written straight from the cells: a tree of them would take many times the room of the sheet.
#include "sheet/import.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "problem.h"
#include "render/lines.h"
#include "sheet/roster.h"
#include "json/json.h"

static const char *reading_of(const tb_roster_column *column)
{
    int numbers = column->bare_numbers + column->percents;
    if (!column->stat)
        return "ignored";
    if (column->texts || !numbers)
        return numbers ? "mixed" : column->texts ? "text" : "empty";
    if (column->scale == TB_SCALE_POINTS && column->bare_numbers)
        return "percent_points";
    return column->percents ? "percent" : "number";
}

static const tb_value *describe_columns(const tb_sheet_roster *roster)
{
    tb_arena *arena = roster->arena;
    tb_value *list = tb_list(arena);
    for (int i = 0; i < roster->column_count; i++) {
        const tb_roster_column *column = &roster->columns[i];
        if (!*column->header && !*column->example && !column->stat)
            continue;
        tb_value *item = tb_object(arena);
        tb_put(arena, item, "column", tb_text(arena, tb_column_letters(arena, i)));
        tb_put(arena, item, "header", tb_text(arena, column->header));
        tb_put(arena, item, "stat", column->stat ? tb_text(arena, column->stat) : tb_null());
        tb_put(arena, item, "read_as", tb_text(arena, reading_of(column)));
        tb_put(arena, item, "example", tb_text(arena, tb_shortened(arena, column->example)));
        tb_append(arena, list, item);
    }
    return list;
}

static const tb_value *describe_file(const tb_sheet_roster *roster)
{
    const tb_sheet *sheet = &roster->sheet;
    tb_arena *arena = roster->arena;
    tb_value *facts = tb_object(arena), *tabs = tb_list(arena);
    const char *const formats[] = {sheet->delimited.delimiter == '\t' ? "tsv" : "csv", "xlsx", "json"};
    tb_put(arena, facts, "format", tb_text(arena, formats[sheet->format]));
    tb_put(arena, facts, "encoding", tb_text(arena, sheet->decoded.encoding));
    if (sheet->format == TB_SHEET_DELIMITED)
        tb_put(arena, facts, "delimiter", tb_text(arena, tb_delimiter_name(sheet->delimited.delimiter)));
    for (int i = 0; i < sheet->tabs.count; i++)
        tb_append(arena, tabs, tb_text(arena, sheet->tabs.items[i]));
    if (tabs->count > 1 || *sheet->tabs.items[0]) {
        tb_put(arena, facts, "sheet", tabs->items[roster->tab]);
        tb_put(arena, facts, "sheets", tabs);
    }
    if (roster->header->number)
        tb_put(arena, facts, "header_row", tb_number(arena, roster->header->number));
    tb_put(arena, facts, "columns", describe_columns(roster));
    tb_put(arena, facts, "warnings", roster->warnings);
    return facts;
}

static void write_block(tb_buffer *out, const tb_sheet_roster *roster, const tb_roster_unit *unit)
{
    tb_buffer_print(out, "{");
    tb_json_write_member(out, "name", &(tb_value){TB_TEXT, .text = unit->name});
    for (int i = 0, column; i < unit->row->count; i++) {
        tb_sheet_cell cell = tb_nth_kept_cell(&roster->kept, unit->row, i, &column);
        tb_value value = tb_roster_value(roster, column, cell);
        if (value.type == TB_NULL || column == roster->column_of[TB_USUAL_NAME])
            continue;
        tb_buffer_print(out, ",");
        tb_json_write_member(out, roster->columns[column].stat, &value);
    }
    tb_buffer_print(out, "}");
}

static void write_row_number(tb_buffer *out, const tb_sheet_roster *roster, const tb_roster_unit *unit)
{
    (void)roster;
    tb_json_write(out, &(tb_value){TB_NUMBER, .number = unit->row->number});
}

static void write_skipped(tb_buffer *out, const tb_sheet_roster *roster, const tb_roster_unit *unit)
{
    int column = 0;
    const char *text = tb_kept_cell_at(&roster->kept, unit->row, roster->column_of[TB_USUAL_NAME]).text;
    text = *text ? text : tb_nth_kept_cell(&roster->kept, unit->row, 0, &column).text;
    tb_buffer_print(out, "{\"row\":");
    write_row_number(out, roster, unit);
    tb_buffer_print(out, ",");
    tb_json_write_member(out, "reason", &(tb_value){TB_TEXT, .text = unit->skipped_for});
    tb_buffer_print(out, ",");
    tb_json_write_member(out, "text", &(tb_value){TB_TEXT, .text = text});
    tb_buffer_print(out, "}");
}

typedef void unit_writer(tb_buffer *out, const tb_sheet_roster *roster, const tb_roster_unit *unit);

static void write_list(tb_buffer *out, const tb_sheet_roster *roster, bool of_skipped, unit_writer *write)
{
    tb_buffer_print(out, "[");
    for (int i = 0, written = 0; i < roster->unit_count && out->state == TB_BUFFER_SOUND; i++) {
        if ((roster->units[i].skipped_for != NULL) != of_skipped)
            continue;
        tb_buffer_print(out, written++ ? "," : "");
        write(out, roster, &roster->units[i]);
    }
    tb_buffer_print(out, "]");
}

static void write_answer(tb_buffer *out, const tb_sheet_roster *roster, tb_sheet_game game)
{
    const tb_value *facts = describe_file(roster);
    for (int i = 0; i < facts->count; i++) {
        tb_buffer_print(out, i ? "," : "{");
        tb_json_write_member(out, facts->keys[i], facts->items[i]);
    }
    tb_buffer_print(out, ",\"skipped\":");
    write_list(out, roster, true, write_skipped);
    tb_buffer_print(out, ",\"roster\":");
    write_list(out, roster, false, write_block);
    tb_buffer_print(out, ",\"rows\":");
    write_list(out, roster, false, write_row_number);
    if (game.scenario) {
        tb_buffer_print(out, ",");
        tb_json_write_member(out, "encounters", game.reading);
        tb_buffer_print(out, ",");
        tb_json_write_member(out, "scenario", game.scenario);
    }
    tb_buffer_print(out, "}\n");
}

static void write_notes(tb_buffer *notes, const tb_sheet_roster *roster, const tb_value *skipped)
{
    for (int i = 0; i < roster->warnings->count; i++)
        tb_write_note(notes, tb_get(roster->warnings->items[i], "path")->text,
                      tb_message_of(tb_get(roster->warnings->items[i], "message")));
    for (const tb_roster_unit *unit = roster->units; unit < TB_END(roster->units, roster->unit_count); unit++)
        if (unit->skipped_for)
            tb_write_note(notes, "",
                          tb_message(roster->arena, "row %d was skipped: %s", unit->row->number, unit->skipped_for));
    for (int i = 0; i < skipped->count; i++)
        tb_write_note(notes, "encounters",
                      tb_message(roster->arena, "row %d was skipped: %s", (int)tb_get(skipped->items[i], "row")->number,
                                 tb_message_of(tb_get(skipped->items[i], "reason"))));
}

// With `notes`, only the scenario is written.
static bool import(const tb_buffer *file, const tb_sheet_options *options, const tb_game_options *wanted,
                   tb_buffer *out, tb_buffer *notes, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_sheet_roster roster;
    tb_sheet_game game = {0};
    if (tb_roster_open(&roster, file, options, arena, error) && (wanted->is_wanted || notes))
        game = tb_make_game(&roster, file, wanted);
    if (game.scenario && notes) {
        tb_write_lines(out, game.scenario, 2);
        write_notes(notes, &roster, tb_get(game.reading, "skipped"));
    } else if (!tb_failed(error)) {
        write_answer(out, &roster, game);
    }
    tb_roster_close(&roster);
    tb_arena_free(arena);
    if (out->state == TB_BUFFER_TOO_LONG)
        tb_fail(error, "too_large", "",
                "the roster is larger than %zu MiB as JSON; split the sheet, or leave columns out with map=COLUMN:",
                out->most >> 20);
    if (out->state == TB_BUFFER_NO_MEMORY)
        tb_fail_no_memory(error, TB_PHRASE("this roster"));
    if (tb_failed(error))
        tb_buffer_release(out);
    return !tb_failed(error);
}

bool tb_import_sheet(const tb_buffer *file, const tb_sheet_options *options, tb_buffer *out, tb_error *error)
{
    return import(file, options, &(tb_game_options){0}, out, NULL, error);
}

bool tb_import_sheets(const tb_buffer *file, const tb_sheet_options *options, const tb_game_options *game,
                      tb_buffer *out, tb_error *error)
{
    return import(file, options, game, out, NULL, error);
}

bool tb_import_scenario(const tb_buffer *file, const tb_sheet_options *options, const tb_game_options *game,
                        tb_buffer *out, tb_buffer *notes, tb_error *error)
{
    return import(file, options, game, out, notes, error);
}
