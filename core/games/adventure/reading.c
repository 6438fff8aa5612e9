#include "games/adventure/reading.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

int tb_position_of_name(tb_names names, const char *name)
{
    for (int i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0)
            return i;
    return -1;
}

int tb_enter_name(tb_names *names, const char *name, tb_arena *arena)
{
    int found = tb_position_of_name(*names, name);
    if (found >= 0)
        return found;
    *TB_PUSH(arena, names->items, names->count) = name;
    return names->count - 1;
}

const char *tb_slot_name(const tb_story *story, int slot, tb_arena *arena)
{
    int flag = slot - story->abilities.count;
    return flag < 0 ? tb_format(arena, "abilities.%s", story->abilities.items[slot])
                    : tb_format(arena, "flags.%s", story->flags.items[flag]);
}

static bool require_short(const char *name, tb_field field)
{
    return (*name && strlen(name) <= TB_MOST_NAME_BYTES) ||
           tb_fail(field.error, "invalid_value", field.path, "give a name of 1 to %d bytes", TB_MOST_NAME_BYTES);
}

int tb_enter_slot(tb_story *story, tb_names *names, const char *name, tb_field field)
{
    if (tb_position_of_name(*names, name) < 0 && tb_slot_count(story) == TB_MOST_SLOTS)
        tb_fail(field.error, "limit_exceeded", field.path, "an adventure has at most %d abilities and flags in all",
                TB_MOST_SLOTS);
    if (tb_failed(field.error) || !require_short(name, field))
        return 0;
    int slot = tb_enter_name(names, name, field.arena) + (names == &story->flags ? story->abilities.count : 0);
    if (!story->slots[slot].path)
        story->slots[slot].path = field.path;
    return slot;
}

static const char *in_camel_case(const char *key, tb_arena *arena)
{
    if (!strchr(key, '_'))
        return key;
    char *camel = TB_ARRAY(arena, char, strlen(key) + 1);
    for (char *end = camel; *key; key++)
        *end++ = (char)(*key == '_' ? *++key - 'a' + 'A' : *key);
    return camel;
}

tb_field tb_either_member(tb_field object, const char *key)
{
    const char *camel = in_camel_case(key, object.arena);
    tb_field plain = tb_member(object, key);
    if (camel == key || !tb_get(object.value, camel))
        return plain;
    tb_field other = tb_member(object, camel);
    if (plain.value && other.value)
        tb_fail(object.error, "invalid_value", plain.path, "'%s' and '%s' are one field; use one spelling", key, camel);
    return plain.value ? plain : other;
}

bool tb_read_either_object(tb_field field, const char *const *known)
{
    tb_names spellings = {0};
    for (; *known; known++) {
        const char *camel = in_camel_case(*known, field.arena);
        *TB_PUSH(field.arena, spellings.items, spellings.count) = *known;
        if (camel != *known && tb_get(field.value, camel))
            *TB_PUSH(field.arena, spellings.items, spellings.count) = camel;
    }
    *TB_PUSH(field.arena, spellings.items, spellings.count) = NULL;
    return tb_read_object(field, spellings.items);
}

static const char *read_id(tb_field field)
{
    return tb_field_is(field, TB_NUMBER) ? tb_format(field.arena, "%.15g", field.value->number)
                                         : tb_read_text(field, NULL);
}

void tb_read_entry(tb_field field, const char *const *known)
{
    if (!tb_require(field, TB_PHRASE("an object")) || !tb_read_either_object(field, known))
        return;
    read_id(tb_member(field, "id"));
    read_id(tb_member(field, "name"));
    tb_read_text(tb_member(field, "description"), NULL);
}

tb_names tb_read_ids(tb_field list, int fewest, int most)
{
    tb_names ids = {0};
    int count = tb_read_count(list, TB_LIST, most);
    if (count < fewest)
        tb_field_fail(list, TB_PHRASE("a list of one or more"));
    for (int i = 0; i < count && !tb_failed(list.error); i++) {
        tb_field item = tb_item(list, i), field = tb_member(item, tb_member(item, "id").value ? "id" : "name");
        const char *id = read_id(field);
        id = id ? id : tb_format(list.arena, "%d", i);
        if (require_short(id, field) && tb_enter_name(&ids, id, list.arena) != i)
            tb_fail(list.error, "invalid_value", field.path, "'%s' is used twice; give each an id of its own", id);
    }
    return ids;
}

int tb_read_reference(tb_field field, const char *what, tb_names names)
{
    const char *name = field.value ? read_id(field) : NULL;
    if (!field.value)
        tb_field_fail(field, tb_message(field.arena, "the %s that is meant", what));
    int found = name ? tb_position_of_name(names, name) : 0;
    if (found < 0)
        tb_fail_unknown(field.error, field.path, what, name, names.items, names.count);
    return found < 0 ? 0 : found;
}
