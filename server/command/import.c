// `tenbin import FILE`: what POST /v1/import answers, from a file to standard output.
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "command/commands.h"
#include "sheet/import.h"
#include "sheet/sheet.h"
#include "system/console.h"

enum { MOST_ROSTER_BYTES = 128 * 1024 * 1024 };

static const char help[] =
    TB_PHRASE("Reads a roster from a CSV, TSV, .xlsx or JSON file, and prints it as JSON with how it was read.\n"
              "\n"
              "Usage:\n"
              "  tenbin import FILE|- [FLAG...]\n"
              "\n"
              "Each flag overrides a guess. A COLUMN is a header, or else its letters.\n"
              "  --encoding NAME    utf-8, utf-16le, shift_jis, windows-1252, gb18030 and others\n"
              "  --sheet NAME       a workbook's sheet, by name or by number from 1; or the key of a JSON file's list\n"
              "  --delimiter NAME   comma, semicolon or tab\n"
              "  --header ROW       the row that names the columns\n"
              "  --decimal NAME     point or comma: the mark before a fraction\n"
              "  --map COLUMN:STAT  read the column as that stat; COLUMN: leaves it out. May be repeated\n"
              "  --percent COLUMN   85 means 85% in this column. May be repeated\n"
              "  --plain COLUMN     85 means 85 in this column. May be repeated\n"
              "\n"
              "Example:\n"
              "  printf 'Name,Vigour,Hit\\nSlime,90,80\\n' | tenbin import - --map Vigour:hp --percent Hit\n"
              "\n"
              "Exit status: 0 read, perhaps with `warnings`; 2 a wrong command or file; 3 could not write.\n");

// The file's name, or NULL after failing.
static const char *read_words(char **words, tb_sheet_options *options, tb_arena *arena, tb_error *error)
{
    const char *file = NULL;
    for (; *words && !tb_failed(error); words++) {
        if (strncmp(*words, "--", 2) != 0) {
            if (file)
                tb_fail(error, "usage", "", "import takes one file, and '%.100s' is a second", *words);
            file = *words;
            continue;
        }
        const char *flag = *words + 2, *equals = strchr(flag, '=');
        const char *name = tb_copy_text(arena, flag, strcspn(flag, "="));
        if (equals || words[1])
            tb_set_sheet_option(options, name, equals ? equals + 1 : *++words, arena, error);
        else
            tb_fail(error, "usage", "", "--%.40s needs a value; see tenbin import --help", name);
    }
    if (!file)
        tb_fail(error, "usage", "", "name a file, or - for standard input; see tenbin import --help");
    return tb_failed(error) ? NULL : file;
}

int tb_print_import_help(void)
{
    return tb_print_text(help);
}

int tb_run_import(char **words, tb_arena *arena)
{
    tb_sheet_options options = {0};
    tb_buffer file = {0}, roster = {.most = MOST_ROSTER_BYTES, .language = tb_console_language()};
    tb_error error = {0};
    const char *name = read_words(words, &options, arena, &error);
    bool is_read = name && tb_read_input(name, TB_SHEET_MOST_BYTES, &file, &error) &&
                   tb_import_sheet(&file, &options, &roster, &error);
    int status = is_read ? tb_print_output(&roster) : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&file);
    tb_buffer_release(&roster);
    return status;
}
