// `tenbin import FILE`: what POST /v1/import answers, from a file to standard output. Of a whole game, only the
// scenario is printed, so that it can go straight to another command.
#include <stdio.h>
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

static const char game_help[] = TB_PHRASE(
    "\n"
    "With a sheet of encounters (id, enemies, level, target), it prints the scenario of a whole game instead.\n"
    "  --encounters FILE     the second sheet. Leave it out if it is in the roster's workbook\n"
    "  --player NAMES        the player's row of the roster, or a party: 'Hero, Mage'\n"
    "  --growth STAT:GAIN    what a level adds to the player: hp:12 or hp:10%. May be repeated\n"
    "  --damage FORMULA      such as 'max(1, a.atk - b.def)', where a strikes b\n"
    "  --hit FORMULA         such as 'chance(a.acc - b.evasion)'\n"
    "  --order FORMULA       who acts first, such as a.speed\n"
    "  --mode NAME:CHANGE    such as 'hard:enemy.*.hp*1.2' or 'hard:enemy.*.atk+1'. May be repeated\n"
    "  --encounters-sheet, --encounters-encoding, --encounters-delimiter, --encounters-header and\n"
    "  --encounters-map      as above, for the second sheet\n"
    "\n"
    "Example:\n"
    "  tenbin import roster.csv --encounters encounters.csv --player Hero --growth hp:12 > game.json\n");

typedef struct order {
    tb_sheet_options sheet;
    tb_game_options game;
    const char *encounters; // the file's name, or NULL
} order;

static void set_flag(order *given, char *name, const char *value, tb_arena *arena, tb_error *error)
{
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    if (strcmp(name, "encounters") != 0)
        tb_set_import_option(&given->sheet, &given->game, name, value, arena, error);
    else if (given->encounters)
        tb_fail(error, "usage", name, "give '%s' once", name);
    else
        given->encounters = value;
}

// The file's name, or NULL after failing.
static const char *read_words(char **words, order *given, tb_arena *arena, tb_error *error)
{
    const char *file = NULL;
    for (; *words && !tb_failed(error); words++) {
        if (strncmp(*words, "--", 2) != 0) {
            if (file)
                tb_fail(error, "usage", "",
                        "import takes one file, and '%.100s' is a second; give encounters as --encounters FILE",
                        *words);
            file = *words;
            continue;
        }
        const char *flag = *words + 2, *equals = strchr(flag, '=');
        char *name = tb_copy_text(arena, flag, strcspn(flag, "="));
        if (equals || words[1])
            set_flag(given, name, equals ? equals + 1 : *++words, arena, error);
        else
            tb_fail(error, "usage", "", "--%.40s needs a value; see tenbin import --help", name);
    }
    if (!file)
        tb_fail(error, "usage", "", "name a file, or - for standard input; see tenbin import --help");
    return tb_failed(error) ? NULL : file;
}

int tb_print_import_help(void)
{
    int status = tb_print_text(help);
    return status == TB_EXIT_DONE ? tb_print_text(game_help) : status;
}

int tb_run_import(char **words, tb_arena *arena)
{
    order given = {0};
    tb_buffer encounters = {0}, notes = {.most = MOST_ROSTER_BYTES, .language = tb_console_language()};
    tb_buffer file = {0}, roster = {.most = MOST_ROSTER_BYTES, .language = tb_console_language()};
    tb_error error = {0};
    const char *name = read_words(words, &given, arena, &error);
    bool is_read = name && tb_read_input(name, TB_SHEET_MOST_BYTES, &file, &error) &&
                   (!given.encounters || tb_read_input(given.encounters, TB_SHEET_MOST_BYTES, &encounters, &error));
    given.game.file = given.encounters ? &encounters : NULL;
    if (given.encounters || given.game.is_wanted)
        is_read = is_read && tb_import_scenario(&file, &given.sheet, &given.game, &roster, &notes, &error);
    else
        is_read = is_read && tb_import_sheet(&file, &given.sheet, &roster, &error);
    (void)fputs(tb_buffer_text(&notes), stderr);
    int status = is_read ? tb_print_output(&roster) : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&file);
    tb_buffer_release(&encounters);
    tb_buffer_release(&notes);
    tb_buffer_release(&roster);
    return status;
}
