// `tenbin import FOLDER`: an RPG Maker project, in a folder or a zip, to standard output.
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "command/commands.h"
#include "problem.h"
#include "rpg_maker/files/import.h"
#include "rpg_maker/files/report.h"
#include "system/console.h"

// The format, or NULL after failing.
static const tb_answer_format *read_flags(const tb_flags *flags, tb_rpg_options *options, tb_arena *arena,
                                          tb_error *error)
{
    static const char *const known[] = {TB_RPG_OPTION_NAMES, "format"};
    const tb_answer_format *format = &tb_json_format;
    for (int i = 0; i < flags->count; i++) {
        tb_flag_value flag = flags->items[i];
        if (tb_is_rpg_option(flag.name))
            tb_set_rpg_option(options, flag.name, flag.value, arena, error);
        else if (strcmp(flag.name, "format") == 0)
            format = tb_format_named(flag.value, error);
        else
            tb_fail_unknown(error, "", TB_PHRASE("option"), flag.name, known, TB_COUNT(known));
    }
    return tb_failed(error) ? NULL : format;
}

static int print_answer(const tb_value *answer, const tb_answer_format *format)
{
    tb_buffer out = {.language = tb_console_language()}, notes = out;
    tb_error error = {0};
    tb_write_project_import(&out, answer, format);
    if (format != &tb_text_format)
        tb_write_project_notes(&notes, answer);
    (void)fputs(tb_buffer_text(&notes), stderr);
    bool is_whole = out.state == TB_BUFFER_SOUND || tb_fail_no_memory(&error, TB_PHRASE("this project"));
    int status = is_whole ? tb_print_output(&out) : tb_print_complaint(&error, TB_EXIT_FAILED);
    tb_buffer_release(&out);
    tb_buffer_release(&notes);
    return status;
}

int tb_run_project_import(const char *folder, const tb_buffer *zip, const tb_flags *flags, tb_arena *arena)
{
    tb_rpg_options options = {0};
    tb_error error = {0};
    tb_rpg_files files;
    const tb_value *answer = NULL;
    const tb_answer_format *format = read_flags(flags, &options, arena, &error);
    if (format && zip)
        answer = tb_import_zipped_project(zip, &options, arena, &error);
    else if (format && tb_rpg_open_folder(&files, folder, arena, &error))
        answer = tb_import_project(&files, &options);
    return answer ? print_answer(answer, format) : tb_print_complaint(&error, TB_EXIT_REFUSED);
}
