#include "model/origin.h"

#include "base/fail.h"
#include "base/text.h"

enum { MOST_HOPS = 16 };

const char *tb_path_within(const char *path, const char *outer)
{
    size_t length = strlen(outer);
    return strncmp(path, outer, length) == 0 && (!path[length] || path[length] == '.') ? path + length : NULL;
}

// NULL if the path was written where it stands.
static const char *hop(const tb_origins *origins, tb_arena *arena, const char *path, bool with_relative)
{
    for (int i = origins->count - 1; i >= 0; i--) {
        const tb_provenance *origin = &origins->items[i];
        const char *rest = with_relative || !origin->is_relative ? tb_path_within(path, origin->from) : NULL;
        if (rest)
            return strcmp(origin->from, origin->to) == 0 ? NULL : tb_format(arena, "%s%s", origin->to, rest);
    }
    return NULL;
}

const char *tb_written_at(const tb_origins *origins, tb_arena *arena, const char *path)
{
    const char *next = NULL;
    for (int i = 0; i < MOST_HOPS && (next = hop(origins, arena, path, true)) != NULL; i++)
        path = next;
    return path;
}

// A path in a message is one whole argument.
static const char *with_path(tb_arena *arena, const char *message, const char *old, const char *path)
{
    const char *at = strstr(message, tb_format(arena, "%s%s%s", TB_MARK_NEXT, old, TB_MARK));
    if (!at)
        return message;
    at += strlen(TB_MARK_NEXT);
    return tb_format(arena, "%s%s%s", tb_copy_text(arena, message, (size_t)(at - message)), path, at + strlen(old));
}

bool tb_relocate_error(const tb_origins *origins, tb_error *error)
{
    if (!origins || !tb_failed(error))
        return false;
    tb_arena *arena = tb_arena_new();
    tb_error cause = *error;
    const char *path = tb_written_at(origins, arena, cause.path);
    if (path != cause.path) {
        *error = (tb_error){0};
        tb_fail(error, cause.code, path, "%s", with_path(arena, cause.message, cause.path, path));
    }
    tb_arena_free(arena);
    return false;
}

static bool has_same_text(const tb_value *left, const tb_value *right, const char *key)
{
    return strcmp(tb_get(left, key)->text, tb_get(right, key)->text) == 0;
}

// Several units on a side may be one entry of `units`, of which one warning is enough.
void tb_relocate_warnings(const tb_origins *origins, tb_arena *arena, tb_value *warnings, int first)
{
    if (!origins || !warnings)
        return;
    int kept = first;
    for (int i = first; i < warnings->count; i++) {
        tb_value *warning = tb_copy_shallow(arena, warnings->items[i]);
        for (int j = 0; j < warning->count; j++)
            if (strcmp(warning->keys[j], "path") == 0)
                tb_replace(arena, warning, j, tb_text(arena, tb_written_at(origins, arena, warning->items[j]->text)));
        bool is_new = true;
        for (int j = 0; j < kept && is_new; j++)
            is_new = !has_same_text(warning, warnings->items[j], "path") ||
                     !has_same_text(warning, warnings->items[j], "message");
        if (is_new)
            tb_replace(arena, warnings, kept++, warning);
    }
    warnings->count = kept;
}

bool tb_comes_from(const tb_origins *origins, const char *place, const char *source)
{
    tb_arena *arena = tb_arena_new();
    const char *path = tb_format(arena, "scenario.%s", place), *sought = tb_format(arena, "scenario.%s", source);
    bool found = false;
    for (int i = 0; i < MOST_HOPS && path && !found; i++) {
        found = tb_same_name(path, sought);
        path = hop(origins, arena, path, false);
    }
    tb_arena_free(arena);
    return found;
}
