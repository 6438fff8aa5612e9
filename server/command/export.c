// `tenbin export FILE --values FILE`: what POST /v1/export answers, with no server.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "command/commands.h"
#include "export.h"
#include "problem.h"
#include "sheet/sheet.h"
#include "system/console.h"
#include "json/json.h"

static const char help[] = TB_PHRASE(
    "Writes values into a CSV, a TSV or RPG Maker's Enemies.json, and changes nothing else in it.\n"
    "\n"
    "Usage:\n"
    "  tenbin export FILE|- --values FILE|- [FLAG...]\n"
    "\n"
    "  --values FILE      a saved balance or tune, a value set, or an object such as {\"units.enemy3.hp\": 120}\n"
    "  --output FILE      where to write, which may be FILE itself; by default, standard output\n"
    "  --unmatched skip   leave out the values that have no place in the file, instead of refusing\n"
    "  --accept STATUS    write the values of a search that ended as conflict, cliff or unreachable\n"
    "A sheet also takes the flags that its import needed, such as --map.\n"
    "\n"
    "Example:\n"
    "  tenbin export data/Enemies.json --values balance.json --output data/Enemies.json\n"
    "\n"
    "Exit status: 0 written; 2 a wrong command, file or value; 3 could not write.\n");

enum { VALUES, OUTPUT, UNMATCHED, ACCEPT, OWN_FLAGS };

typedef struct order {
    const char *file, *own[OWN_FLAGS];
    tb_sheet_options sheet;
} order;

int tb_print_export_help(void)
{
    return tb_print_text(help);
}

static void set_flag(order *given, tb_flag_value flag, tb_arena *arena, tb_error *error)
{
    static const char *const known[] = {"values", "output", "unmatched", "accept", TB_SHEET_OPTION_NAMES};
    int index = 0;
    while (index < TB_COUNT(known) && strcmp(flag.name, known[index]) != 0)
        index++;
    if (index == TB_COUNT(known))
        tb_fail_unknown(error, "", TB_PHRASE("option"), flag.name, known, TB_COUNT(known));
    else if (index >= OWN_FLAGS)
        tb_set_sheet_option(&given->sheet, flag.name, flag.value, arena, error);
    else if (given->own[index])
        tb_fail(error, "usage", flag.name, "give '%s' once", flag.name);
    else
        given->own[index] = flag.value;
}

static bool read_order(order *given, char **words, tb_arena *arena, tb_error *error)
{
    tb_flags flags;
    if (!tb_read_flags(&flags, "export", words, arena, error))
        return false;
    *given = (order){.file = flags.file};
    for (int i = 0; i < flags.count; i++)
        set_flag(given, flags.items[i], arena, error);
    if (flags.second_file || !given->own[VALUES] ||
        (strcmp(given->file, "-") == 0 && strcmp(given->own[VALUES], "-") == 0))
        tb_fail(error, "usage", "", "export takes one file, and another as --values FILE; see tenbin export --help");
    return !tb_failed(error);
}

static bool write_and_close(FILE *stream, const tb_buffer *out)
{
    bool is_written = stream && fwrite(tb_buffer_text(out), 1, out->length, stream) == out->length;
    return stream && fclose(stream) == 0 && is_written;
}

// A file that is there may be the designer's only copy, so it is replaced whole or not at all.
static bool replace_file(const char *path, mode_t mode, const tb_buffer *out, tb_arena *arena)
{
    char *draft = tb_format(arena, "%s.XXXXXX", path);
    int descriptor = access(path, W_OK) == 0 ? mkstemp(draft) : -1;
    if (descriptor < 0)
        return false;
    if (write_and_close(fdopen(descriptor, "wb"), out) && chmod(draft, mode) == 0 && rename(draft, path) == 0)
        return true;
    int cause = errno;
    (void)unlink(draft);
    errno = cause;
    return false;
}

static int save(const char *name, const tb_buffer *out, tb_arena *arena)
{
    struct stat facts;
    char *path = realpath(name, NULL);
    bool is_saved = path && stat(path, &facts) == 0 && S_ISREG(facts.st_mode)
                        ? replace_file(path, facts.st_mode & ALLPERMS, out, arena)
                        : write_and_close(fopen(name, "wb"), out);
    tb_error error = {0};
    if (!is_saved)
        tb_fail(&error, "cannot_write", "", "cannot write %.400s: %s", name, strerror(errno));
    free(path);
    return is_saved ? TB_EXIT_DONE : tb_print_complaint(&error, TB_EXIT_FAILED);
}

// The counts go to whichever stream the file does not.
static int deliver(const tb_buffer *out, const char *name, const tb_sheet_export *job, tb_arena *arena)
{
    bool is_saved = name && strcmp(name, "-") != 0;
    int status = is_saved ? save(name, out, arena) : tb_print_output(out);
    tb_buffer counts = {.language = tb_console_language()};
    tb_buffer_say(&counts, tb_message(arena, "Numbers changed: %d. Values left out: %d\n", job->changed_cells,
                                      job->unmatched_keys));
    if (status == TB_EXIT_DONE && is_saved)
        status = tb_print_output(&counts);
    else if (status == TB_EXIT_DONE)
        (void)fputs(tb_buffer_text(&counts), stderr);
    tb_buffer_release(&counts);
    return status;
}

int tb_run_export(char **words, tb_arena *arena)
{
    order given = {0};
    tb_sheet_export job = {0};
    tb_buffer file = {0}, values = {0}, out = {0};
    tb_error error = {0};
    bool is_made = read_order(&given, words, arena, &error) && tb_set_unmatched(&job, given.own[UNMATCHED], &error) &&
                   tb_read_input(given.file, TB_SHEET_MOST_BYTES, &file, &error) &&
                   tb_read_input(given.own[VALUES], TB_JSON_MOST_BYTES, &values, &error) &&
                   tb_set_export_values(&job, &values, given.own[ACCEPT], arena, &error) &&
                   tb_export_file(&file, &given.sheet, &job, &out, &error) &&
                   (out.state == TB_BUFFER_SOUND || tb_fail_no_memory(&error, TB_PHRASE("this sheet")));
    int status = is_made ? deliver(&out, given.own[OUTPUT], &job, arena) : tb_print_complaint(&error, TB_EXIT_REFUSED);
    tb_buffer_release(&file);
    tb_buffer_release(&values);
    tb_buffer_release(&out);
    return status;
}
