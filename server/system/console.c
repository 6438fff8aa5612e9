#include "system/console.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "render/terminal.h"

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
    return tb_print_output(&(tb_buffer){.bytes = (char *)text, .length = strlen(text)});
}

int tb_print_complaint(const tb_error *error, int status)
{
    tb_buffer line = {0};
    tb_terminal_print(&line, error->path);
    tb_buffer_print(&line, *error->path ? ": " : "");
    tb_terminal_print(&line, error->detail);
    (void)fprintf(stderr, "tenbin: %s\n", tb_buffer_text(&line));
    tb_buffer_release(&line);
    return status;
}
