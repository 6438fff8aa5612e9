// The words of a command that takes one file and flags that all have values.
#ifndef TB_COMMAND_FLAGS_H
#define TB_COMMAND_FLAGS_H

#include "tenbin/arena.h"
#include "tenbin/error.h"

typedef struct tb_flag_value {
    const char *name; // as a route's parameter: encounters_map for --encounters-map
    const char *value;
} tb_flag_value;

typedef struct tb_flags {
    const char *file, *second_file; // either may be NULL
    tb_flag_value *items;
    int count;
} tb_flags;

// Fails unless there is a file.
bool tb_read_flags(tb_flags *flags, const char *command, char **words, tb_arena *arena, tb_error *error);

#endif
