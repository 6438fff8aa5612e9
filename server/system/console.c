#include "system/console.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "problem.h"
#include "render/terminal.h"

static tb_language language; // set once, before any thread starts

tb_language tb_console_language(void)
{
    return language;
}

// In gettext's order. The locale need not be installed, since only its name is read.
static tb_language language_of_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    tb_language found = TB_ENGLISH;
    for (int i = 0; i < TB_COUNT(variables); i++) {
        const char *name = getenv(variables[i]);
        if (name && *name)
            return tb_language_named(name, &found) ? found : TB_ENGLISH;
    }
    return found;
}

bool tb_take_language(char **words, tb_error *error)
{
    static const char flag[] = "--lang", joined[] = "--lang=";
    const char *name = getenv("TENBIN_LANG"), *source = "TENBIN_LANG";
    name = name && *name ? name : NULL;
    char **kept = words;
    for (; *words; words++) {
        if (strcmp(*words, flag) == 0)
            name = words[1] ? *++words : "", source = flag;
        else if (strncmp(*words, joined, strlen(joined)) == 0)
            name = *words + strlen(joined), source = flag;
        else
            *kept++ = *words;
    }
    *kept = NULL;
    language = language_of_locale();
    return !name || tb_language_named(name, &language) ||
           tb_fail(error, "usage", source, "no language '%.40s'; use en or ja", name);
}

bool tb_read_input(const char *name, size_t most, tb_buffer *body, tb_error *error)
{
    FILE *file = strcmp(name, "-") == 0 ? stdin : fopen(name, "rb");
    char chunk[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && body->length <= most && body->state == TB_BUFFER_SOUND)
        tb_buffer_write(body, chunk, fread(chunk, 1, sizeof chunk, file));
    if (!file || ferror(file) || body->state != TB_BUFFER_SOUND)
        tb_fail(error, "cannot_read", "", "cannot read %.400s: %s", name, strerror(errno));
    if (file && file != stdin)
        (void)fclose(file);
    return !tb_failed(error);
}

int tb_print_output(const tb_buffer *output)
{
    if (fwrite(tb_buffer_text(output), 1, output->length, stdout) == output->length && fflush(stdout) == 0)
        return TB_EXIT_DONE;
    tb_error error = {0};
    tb_fail(&error, "cannot_write", "", "cannot write to standard output: %s", strerror(errno));
    return tb_print_complaint(&error, TB_EXIT_FAILED);
}

int tb_print_text(const char *text)
{
    tb_buffer output = {.language = language};
    tb_buffer_say(&output, text);
    int status = tb_print_output(&output);
    tb_buffer_release(&output);
    return status;
}

int tb_print_complaint(const tb_error *error, int status)
{
    tb_arena *arena = tb_arena_new();
    tb_buffer line = {0};
    tb_terminal_print(&line, error->path);
    tb_buffer_print(&line, *error->path ? ": " : "");
    tb_terminal_print(&line, tb_error_in(arena, error, language));
    (void)fprintf(stderr, "tenbin: %s\n", tb_buffer_text(&line));
    tb_buffer_release(&line);
    tb_arena_free(arena);
    return status;
}
