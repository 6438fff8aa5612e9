// `tenbin NAME FILE`: one analysis, from a file to standard output.
#ifndef TB_SERVER_COMMAND_H
#define TB_SERVER_COMMAND_H

#include "settings.h"

// Returns the exit status.
int tb_run_command(const char *analysis, const tb_settings *settings);

// `tenbin import`, given the words after it. Each returns the exit status.
int tb_run_import(char **words, tb_arena *arena);
int tb_print_import_help(void);

// Reads a file, or standard input for "-". Stops just past `most`, which is enough for a parser to refuse it.
bool tb_read_input(const char *name, size_t most, tb_buffer *body, tb_error *error);

// Writes to standard output, and returns the exit status: a full disk must not pass for success.
int tb_print_output(const tb_buffer *output);

#endif
