#include "command/flags.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

bool tb_read_flags(tb_flags *flags, const char *command, char **words, tb_arena *arena, tb_error *error)
{
    *flags = (tb_flags){0};
    for (; *words; words++) {
        if (strncmp(*words, "--", 2) != 0) {
            *(flags->file ? &flags->second_file : &flags->file) = *words;
            continue;
        }
        const char *flag = *words + 2, *equals = strchr(flag, '=');
        char *name = tb_copy_text(arena, flag, strcspn(flag, "="));
        if (!equals && !words[1])
            return tb_fail(error, "usage", "", "--%.40s needs a value; see tenbin %s --help", name, command);
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        *TB_PUSH(arena, flags->items, flags->count) = (tb_flag_value){name, equals ? equals + 1 : *++words};
    }
    return flags->file ||
           tb_fail(error, "usage", "", "name a file, or - for standard input; see tenbin %s --help", command);
}
