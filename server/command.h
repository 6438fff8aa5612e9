// `tenbin NAME FILE`: one analysis, from a file to standard output.
#ifndef TB_SERVER_COMMAND_H
#define TB_SERVER_COMMAND_H

#include "settings.h"

// Returns the exit status.
int tb_run_command(const char *analysis, const tb_settings *settings);

// Writes to standard output, and returns the exit status: a full disk must not pass for success.
int tb_print_output(const tb_buffer *output);

#endif
