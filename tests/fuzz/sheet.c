// A sheet is imported, exported, made a game of and read as records. Changed bytes would never pass a workbook's
// checksums, so an input that starts with `<` is instead the parts of one, with `|` between them.
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/memory.h"
#include "sheet/export.h"
#include "sheet/import.h"

static void add_parts(zip_t *archive, const char *bytes, const char *end)
{
    static const char *const names[] = {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml",       "xl/styles.xml",
                                        "xl/workbook.xml",          "xl/_rels/workbook.xml.rels", "_rels/.rels"};
    for (int i = 0; i < TB_COUNT(names) && bytes < end; i++) {
        const char *bar = memchr(bytes, '|', (size_t)(end - bytes)), *stop = bar ? bar : end;
        zip_source_t *part = zip_source_buffer(archive, bytes, (size_t)(stop - bytes), 0);
        zip_set_file_compression(archive, (zip_uint64_t)zip_file_add(archive, names[i], part, 0), ZIP_CM_STORE, 0);
        bytes = stop + (bar != NULL);
    }
}

static void write_workbook(tb_buffer *file, const char *bytes, size_t length)
{
    zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(source, ZIP_TRUNCATE, NULL);
    zip_source_keep(source);
    add_parts(archive, bytes, bytes + length);
    if (zip_close(archive) != 0 || zip_source_open(source) != 0)
        abort();
    char block[4096];
    for (zip_int64_t count = 0; (count = zip_source_read(source, block, sizeof block)) > 0;)
        tb_buffer_write(file, block, (size_t)count);
    zip_source_free(source);
}

static void settle(bool has_answered, tb_buffer *out, tb_error *error)
{
    if (has_answered ? !out->length : !error->detail[0])
        abort();
    tb_buffer_release(out);
    *error = (tb_error){0};
}

// The input is tried as the encounters of a fixed roster, and as the roster of fixed encounters.
static void import_games(const tb_buffer *file)
{
    tb_buffer roster = {0}, encounters = {0}, out = {0}, notes = {0};
    tb_buffer_print(&roster, "id,name,hp,atk,hp growth\nh,Hero,30,5,4\n1,Slime,6,2,\n2,オーガ,30,5,\n3,Wolf+,9,3,\n");
    tb_buffer_print(&encounters, "id,enemies,target\na,Slime x2,80%\n");
    tb_sheet_options guesses = {0};
    tb_game_options game = {true, file, .player = "Hero"};
    tb_error error = {0};
    settle(tb_import_scenario(&roster, &guesses, &game, &out, &notes, &error), &out, &error);
    game = (tb_game_options){true, &encounters, .player = "Slime", .damage = "max(1, a.atk - b.def)"};
    settle(tb_import_sheets(file, &guesses, &game, &out, &error), &out, &error);
    game.file = NULL;
    settle(tb_import_sheets(file, &guesses, &game, &out, &error), &out, &error);
    tb_buffer_release(&roster);
    tb_buffer_release(&encounters);
    tb_buffer_release(&notes);
}

void tb_fuzz_sheet(const char *bytes, size_t length)
{
    tb_arena *arena = tb_arena_new();
    tb_buffer file = {0}, out = {0};
    if (length && bytes[0] == '<')
        write_workbook(&file, bytes, length);
    else
        tb_buffer_write(&file, bytes, length);
    tb_value *values = tb_object(arena);
    tb_put(arena, values, "Slime.hp", tb_number(arena, 1234));
    tb_put(arena, values, "Slime.crit", tb_number(arena, 0.125));
    tb_sheet_options guesses = {0};
    tb_sheet_export job = {.values = values, .skips_unmatched = true};
    tb_error error = {0};
    settle(tb_import_sheet(&file, &guesses, &out, &error), &out, &error);
    settle(tb_export_sheet(&file, &guesses, &job, &out, &error), &out, &error);
    import_games(&file);
    tb_fuzz_ask("records", &tb_text_format, &file);
    tb_buffer_release(&file);
    tb_arena_free(arena);
}
