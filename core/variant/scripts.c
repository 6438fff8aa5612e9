#include "variant/scripts.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"

static void add_origin(tb_origins *origins, const char *from, tb_field to)
{
    *TB_PUSH(to.arena, origins->items, origins->count) = (tb_provenance){.from = from, .to = to.path};
}

// `path` is that of the list.
static void append_scripts(tb_value *list, const char *path, tb_field scripts, tb_origins *origins)
{
    bool is_list = tb_field_is(scripts, TB_LIST);
    for (int i = 0; i < (is_list ? scripts.value->count : 1); i++) {
        tb_field script = is_list ? tb_item(scripts, i) : scripts;
        if (!script.value)
            continue;
        const char *place = tb_path_index(scripts.arena, path, list->count);
        if (!tb_same_text(place, script.path))
            add_origin(origins, place, script);
        tb_append(scripts.arena, list, script.value);
    }
}

// A longer list or object is left for the kind of game to refuse.
static bool can_be_joined(tb_field field)
{
    enum { MOST_JOINED = 256 };
    return field.value && field.value->count <= MOST_JOINED;
}

const tb_value *tb_join_scripts(tb_field shared, tb_field own, tb_origins *origins)
{
    if (shared.value && !tb_field_is(shared, TB_OBJECT))
        return shared.value;
    if (!shared.value || !tb_field_is(own, TB_OBJECT) || !can_be_joined(own)) {
        add_origin(origins, shared.path, own);
        return own.value;
    }
    tb_value *joined = tb_copy_shallow(own.arena, shared.value);
    for (int i = 0; i < own.value->count; i++) {
        const char *key = own.value->keys[i];
        tb_field first = tb_member(shared, key), then = tb_item(own, i);
        if (can_be_joined(first) && can_be_joined(then)) {
            tb_value *list = tb_list(own.arena);
            append_scripts(list, first.path, first, origins);
            append_scripts(list, first.path, then, origins);
            tb_set(own.arena, joined, key, list);
        } else if (then.value && (!first.value || can_be_joined(first))) {
            add_origin(origins, first.path, then);
            tb_set(own.arena, joined, key, then.value);
        }
    }
    return joined;
}
