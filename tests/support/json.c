#include "support/json.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "json/json.h"

const tb_value *json(tb_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = tb_arena_allocate(arena, length + 1, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);

    for (char *mark = strchr(text, '`'); mark; mark = strchr(mark, '`'))
        *mark = '"';

    tb_error error = {0};
    const tb_value *value = tb_json_parse(text, length, arena, &error);
    if (!value)
        fail_msg("%s in %s", error.detail, text);
    return value;
}
