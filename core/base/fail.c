#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

bool tb_failed(const tb_error *error)
{
    return error->code[0] != '\0';
}

bool tb_failed_with(const tb_error *error, const char *code)
{
    return strcmp(error->code, code) == 0;
}

bool tb_fail(tb_error *error, const char *code, const char *path, const char *format, ...)
{
    if (tb_failed(error))
        return false;
    (void)snprintf(error->code, sizeof error->code, "%s", code);
    (void)snprintf(error->path, sizeof error->path, "%s", path);
    va_list arguments;
    va_start(arguments, format);
    tb_arena *arena = tb_arena_new();
    const char *message = tb_vmessage(arena, format, arguments);
    va_end(arguments);
    (void)snprintf(error->detail, sizeof error->detail, "%s", tb_spell_out(arena, message, NULL));
    tb_drop_broken_characters(error->path);
    tb_drop_broken_characters(error->detail);
    (void)snprintf(error->message, sizeof error->message, "%s",
                   strlen(message) < sizeof error->message ? message : error->detail);
    tb_arena_free(arena);
    return false;
}

static bool list_known(tb_error *error, const char *path, const char *what, const char *name, const char *const *known,
                       int count)
{
    char list[400] = "";
    int used = 0, listed = 0;
    for (; listed < count && used < 300; listed++)
        used += snprintf(list + used, sizeof list - (size_t)used, "%s'%.60s'", listed ? ", " : "", known[listed]);
    if (listed < count)
        return tb_fail(error, "unknown_name", path, "no %s '%.100s'; there are %s and more", what, name, list);
    if (count > 1)
        return tb_fail(error, "unknown_name", path, "no %s '%.100s'; there are %s", what, name, list);
    return tb_fail(error, "unknown_name", path, "no %s '%.100s'; there is only %s", what, name, list);
}

bool tb_fail_unknown(tb_error *error, const char *path, const char *what, const char *name, const char *const *known,
                     int count)
{
    if (tb_failed(error))
        return false;
    const char *nearest = tb_nearest_name(name, known, count);
    if (!count)
        return tb_fail(error, "unknown_name", path, "no %s '%.100s'; none is defined", what, name);
    if (!nearest)
        return list_known(error, path, what, name, known, count);
    return tb_fail(error, "unknown_name", path, "no %s '%.100s'; did you mean '%.100s'?", what, name, nearest);
}

bool tb_may_continue(const tb_runtime *runtime, tb_error *error)
{
    if (runtime->should_stop && runtime->should_stop(runtime->context))
        return tb_fail(error, TB_ERROR_STOPPED, "", "the computation was stopped");
    return true;
}

void tb_warn(tb_arena *arena, tb_value *warnings, const char *code, const char *path, const char *message)
{
    tb_value *warning = tb_object(arena);
    tb_put(arena, warning, "code", tb_text(arena, code));
    tb_put(arena, warning, "message", tb_text(arena, message));
    tb_put(arena, warning, "path", tb_text(arena, path));
    tb_append(arena, warnings, warning);
}
