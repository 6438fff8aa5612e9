// `tenbin import FILE`: what POST /v1/import answers, from a file to standard output. Of a whole game, only the
// scenario is printed, so that it can go straight to another command.
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/text.h"
#include "command/commands.h"
#include "rpg_maker/files/import.h"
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

static const char project_help[] = TB_PHRASE(
    "\n"
    "Given an RPG Maker MV or MZ project, its www, its data or a zip of one, it prints a whole game with its\n"
    "`coverage`. Every analysis takes that file. Each of these flags is a list with commas.\n"
    "  --party IDS           the actors who fight, such as 1,2,4; by default, the starting party\n"
    "  --items ID:COUNT      what is in the bag, such as 7:3,8:1\n"
    "  --switches IDS        those that are on as a fight starts\n"
    "  --variables ID:VALUE  those that are set as a fight starts\n"
    "  --waive IDS           give figures without these entries of `coverage`, or groups such as plugins\n"
    "With --format text or csv, it lists what was not translated instead.\n"
    "\n"
    "Example:\n"
    "  tenbin import MyGame --waive plugins > game.json\n");

int tb_print_import_help(void)
{
    int status = tb_print_text(help);
    status = status == TB_EXIT_DONE ? tb_print_text(game_help) : status;
    return status == TB_EXIT_DONE ? tb_print_text(project_help) : status;
}

typedef struct order {
    tb_sheet_options sheet;
    tb_game_options game;
    const char *encounters; // the file's name, or NULL
} order;

static void set_flag(order *given, tb_flag_value flag, tb_arena *arena, tb_error *error)
{
    if (tb_is_rpg_option(flag.name) || strcmp(flag.name, "format") == 0)
        tb_refuse_rpg_option(flag.name, error);
    else if (strcmp(flag.name, "encounters") != 0)
        tb_set_import_option(&given->sheet, &given->game, flag.name, flag.value, arena, error);
    else if (given->encounters)
        tb_fail(error, "usage", flag.name, "give '%s' once", flag.name);
    else
        given->encounters = flag.value;
}

static int import_sheet(const tb_buffer *file, const tb_flags *flags, tb_arena *arena)
{
    order given = {0};
    tb_buffer encounters = {0}, notes = {.most = MOST_ROSTER_BYTES, .language = tb_console_language()};
    tb_buffer roster = {.most = MOST_ROSTER_BYTES, .language = tb_console_language()};
    tb_error error = {0};
    for (int i = 0; i < flags->count; i++)
        set_flag(&given, flags->items[i], arena, &error);
    bool is_read = !tb_failed(&error) &&
                   (!given.encounters || tb_read_input(given.encounters, TB_SHEET_MOST_BYTES, &encounters, &error));
    given.game.file = given.encounters ? &encounters : NULL;
    if (given.encounters || given.game.is_wanted)
        is_read = is_read && tb_import_scenario(file, &given.sheet, &given.game, &roster, &notes, &error);
    else
        is_read = is_read && tb_import_sheet(file, &given.sheet, &roster, &error);
    (void)fputs(tb_buffer_text(&notes), stderr);
    int status = is_read ? tb_print_output(&roster) : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&encounters);
    tb_buffer_release(&notes);
    tb_buffer_release(&roster);
    return status;
}

static bool is_folder(const char *name)
{
    struct stat facts;
    return strcmp(name, "-") != 0 && stat(name, &facts) == 0 && S_ISDIR(facts.st_mode);
}

// The file that the editor opens, which stands for the folder that it is in.
static bool is_project_file(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && (tb_same_name(ending, ".rpgproject") || tb_same_name(ending, ".rmmzproject")) &&
           access(name, F_OK) == 0;
}

int tb_run_import(char **words, tb_arena *arena)
{
    tb_flags flags;
    tb_error error = {0};
    if (tb_read_flags(&flags, "import", words, arena, &error) && flags.second_file)
        tb_fail(&error, "usage", "",
                "import takes one file, and '%.100s' is a second; give encounters as --encounters FILE",
                flags.second_file);
    if (tb_failed(&error))
        return tb_print_complaint(&error, TB_EXIT_REFUSED);
    if (is_folder(flags.file))
        return tb_run_project_import(flags.file, NULL, &flags, arena);
    if (is_project_file(flags.file))
        return tb_run_project_import(dirname(tb_format(arena, "%s", flags.file)), NULL, &flags, arena);
    tb_buffer file = {0};
    int status = TB_EXIT_DONE;
    if (!tb_read_input(flags.file, TB_SHEET_MOST_BYTES, &file, &error))
        status = tb_print_complaint(&error, TB_EXIT_REFUSED);
    else if (tb_is_rpg_archive(&file))
        status = tb_run_project_import(NULL, &file, &flags, arena);
    else
        status = import_sheet(&file, &flags, arena);
    tb_buffer_release(&file);
    return status;
}
