// What a command reads and prints, and the status with which it ends.
#ifndef TB_SYSTEM_CONSOLE_H
#define TB_SYSTEM_CONSOLE_H

#include "buffer.h"
#include "tenbin/error.h"

enum { TB_EXIT_DONE = 0, TB_EXIT_NOT_PASSED = 1, TB_EXIT_REFUSED = 2, TB_EXIT_FAILED = 3 };

// Reads a file, or standard input for "-". Stops just past `most`, which is enough for a parser to refuse it.
bool tb_read_input(const char *name, size_t most, tb_buffer *body, tb_error *error);

// Writes to standard output, and returns the exit status: a full disk must not pass for success.
int tb_print_output(const tb_buffer *output);
int tb_print_text(const char *text);

// Tells the user on standard error, and returns `status`.
int tb_print_complaint(const tb_error *error, int status);

// The language of what the command prints: by --lang, which is taken out of the words, TENBIN_LANG or the locale.
bool tb_take_language(char **words, tb_error *error);
tb_language tb_console_language(void);

#endif
