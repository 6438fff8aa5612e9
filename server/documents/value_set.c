#include "documents/value_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "documents/document.h"
#include "json/json.h"

const tb_value *tb_sorted_object(tb_field object)
{
    tb_value *sorted = tb_object(object.arena);
    const int *order = tb_sorted_members(object);
    for (int i = 0; i < object.value->count; i++)
        tb_put(object.arena, sorted, object.value->keys[order[i]], object.value->items[order[i]]);
    return sorted;
}

static int compare_keys(const void *key, const void *member)
{
    return strcmp(key, *(const char *const *)member);
}

int tb_find_sorted(const tb_value *object, const char *key)
{
    if (object->count == 0)
        return -1;
    const char **found =
        (const char **)bsearch(key, (const void *)object->keys, (size_t)object->count, sizeof *found, compare_keys);
    return found ? (int)(found - object->keys) : -1;
}

bool tb_require_key(const char *key, const char *path, tb_error *error)
{
    return (*key && strlen(key) <= TB_LONGEST_KEY) ||
           tb_fail(error, "invalid_value", path, "a key is 1 to %d bytes long, not %zu", TB_LONGEST_KEY, strlen(key));
}

// Such a number is most likely an id, and has lost its last digits in being read.
static bool holds_a_long_integer(const tb_value *value)
{
    for (int i = 0; i < value->count; i++)
        if (holds_a_long_integer(value->items[i]))
            return true;
    return value->type == TB_NUMBER && !value->is_float && fabs(value->number) >= 0x1p53;
}

tb_value_set tb_read_values(tb_field field, bool merges)
{
    int count = tb_read_count(field, TB_OBJECT, TB_MOST_KEYS);
    for (int i = 0; i < count; i++) {
        tb_field item = tb_item(field, i);
        tb_require_key(field.value->keys[i], item.path, field.error);
        if (item.value && holds_a_long_integer(item.value))
            tb_fail(field.error, "invalid_value", item.path,
                    "a whole number from 2^53 on would not come back exactly; publish it as text");
        if (!item.value && !merges)
            tb_fail(field.error, "invalid_value", item.path,
                    "null is not a value; leave the key out, or add \"merge\": true to remove it from the set");
    }
    return tb_failed(field.error) ? (tb_value_set){0} : (tb_value_set){tb_sorted_object(field), tb_object(field.arena)};
}

tb_value_set tb_stored_values(const tb_document *document, tb_arena *arena, tb_error *error)
{
    if (!document)
        return (tb_value_set){tb_object(arena), tb_object(arena)};
    return (tb_value_set){tb_parse_stored(document->content, arena, error),
                          tb_parse_stored(document->sources, arena, error)};
}

static void take_key(tb_value_set from, int index, tb_value *values, tb_value *sources, tb_arena *arena)
{
    const char *key = from.values->keys[index];
    int source = tb_find_sorted(from.sources, key);
    if (from.values->items[index]->type != TB_NULL)
        tb_put(arena, values, key, from.values->items[index]);
    if (source >= 0)
        tb_put(arena, sources, key, from.sources->items[source]);
}

tb_value_set tb_merge_values(tb_value_set under, tb_value_set over, tb_arena *arena)
{
    tb_value *values = tb_object(arena), *sources = tb_object(arena);
    int old = 0;
    for (int i = 0; i < over.values->count; i++) {
        for (; old < under.values->count && strcmp(under.values->keys[old], over.values->keys[i]) <= 0; old++)
            if (strcmp(under.values->keys[old], over.values->keys[i]) != 0)
                take_key(under, old, values, sources, arena);
        take_key(over, i, values, sources, arena);
    }
    for (; old < under.values->count; old++)
        take_key(under, old, values, sources, arena);
    return (tb_value_set){values, sources};
}

// Merging can build a set that no one request could carry, so it is read back before anyone depends on it.
void tb_store_values_in(tb_document *document, tb_value_set set, tb_arena *arena, tb_error *error)
{
    if (set.values->count > TB_MOST_KEYS)
        tb_fail(error, "too_many_values", "", "a value set holds up to %d keys, and this would have %d; split it",
                TB_MOST_KEYS, set.values->count);
    document->content =
        tb_json_to_store((tb_field){set.values, "", arena, error}, TB_PHRASE("the set"), TB_MOST_VALUE_BYTES);
    document->sources = tb_json_to_store((tb_field){set.sources, "", arena, error},
                                         TB_PHRASE("the list of the set's sources"), TB_JSON_MOST_BYTES);
    if (!tb_failed(error))
        tb_stored_values(document, arena, error);
}
