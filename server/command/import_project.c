// `tenbin import FOLDER`: an RPG Maker project, in a folder or a zip, to standard output.
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "command/commands.h"
#include "render/lines.h"
#include "rpg_maker/files/import.h"
#include "system/console.h"

enum { MOST_ANSWER_BYTES = 128 * 1024 * 1024 };

static void print_warnings(const tb_value *warnings)
{
    tb_buffer notes = {.language = tb_console_language()};
    for (int i = 0; i < warnings->count; i++)
        tb_write_note(&notes, tb_get(warnings->items[i], "path")->text,
                      tb_message_of(tb_get(warnings->items[i], "message")));
    (void)fputs(tb_buffer_text(&notes), stderr);
    tb_buffer_release(&notes);
}

int tb_run_project_import(const char *folder, const tb_buffer *zip, const tb_flags *flags, tb_arena *arena)
{
    static const char *const known[] = {TB_RPG_OPTION_NAMES};
    tb_rpg_options options = {0};
    tb_error error = {0};
    for (const tb_flag_value *flag = flags->items; flag < flags->items + flags->count; flag++)
        if (tb_is_rpg_option(flag->name))
            tb_set_rpg_option(&options, flag->name, flag->value, arena, &error);
        else
            tb_fail_unknown(&error, "", TB_PHRASE("option"), flag->name, known, TB_COUNT(known));
    tb_rpg_files files;
    const tb_value *answer = NULL;
    if (!tb_failed(&error) && zip)
        answer = tb_import_zipped_project(zip, &options, arena, &error);
    else if (!tb_failed(&error) && tb_rpg_open_folder(&files, folder, arena, &error))
        answer = tb_import_project(&files, &options);
    if (!answer)
        return tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer out = {.most = MOST_ANSWER_BYTES, .language = tb_console_language()};
    tb_write_lines(&out, answer, 3);
    print_warnings(tb_get(answer, "warnings"));
    int status = tb_print_output(&out);
    tb_buffer_release(&out);
    return status;
}
