// The commands of `tenbin`, but for the worker (cluster/worker.h). Each returns the exit status.
#ifndef TB_COMMAND_COMMANDS_H
#define TB_COMMAND_COMMANDS_H

#include "buffer.h"
#include "command/flags.h"
#include "settings/settings.h"

// Serves until SIGTERM or SIGINT.
int tb_serve(const tb_configuration *settings);

int tb_run_analysis(const char *analysis, const tb_configuration *settings);
int tb_check_simulator(const tb_configuration *settings);
int tb_run_backup(const tb_configuration *settings);
int tb_run_copy(const tb_configuration *settings);

// Their flags are the options of a file, so they are given the words after their name.
int tb_run_export(char **words, tb_arena *arena);
int tb_print_export_help(void);
int tb_run_import(char **words, tb_arena *arena);
int tb_print_import_help(void);

// The part of `import` for an RPG Maker project, which is in the zip unless that is NULL.
int tb_run_project_import(const char *folder, const tb_buffer *zip, const tb_flags *flags, tb_arena *arena);

#endif
