#include "base/value.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

enum { FIRST_CAPACITY = 8 };

static tb_value *make(tb_arena *arena, tb_value_type type)
{
    tb_value *value = TB_NEW(arena, tb_value);
    value->type = type;
    return value;
}

const tb_value *tb_null(void)
{
    static const tb_value null = {.type = TB_NULL};
    return &null;
}

const tb_value *tb_boolean(bool truth)
{
    static const tb_value both[] = {{.type = TB_BOOLEAN}, {.type = TB_BOOLEAN, .number = 1}};
    return &both[truth];
}

const tb_value *tb_number(tb_arena *arena, double number)
{
    if (!isfinite(number))
        return tb_null();
    tb_value *value = make(arena, TB_NUMBER);
    value->number = number;
    return value;
}

const tb_value *tb_text(tb_arena *arena, const char *text)
{
    tb_value *value = make(arena, TB_TEXT);
    value->is_message = tb_has_message(text);
    // A message is kept after the NUL of its English.
    value->text = value->is_message ? tb_format(arena, "%s%c%s", tb_spell_out(arena, text, NULL), '\0', text)
                                    : tb_copy_text(arena, text, strlen(text));
    return value;
}

tb_value *tb_list(tb_arena *arena)
{
    return make(arena, TB_LIST);
}

tb_value *tb_object(tb_arena *arena)
{
    return make(arena, TB_OBJECT);
}

static void *with_room(tb_arena *arena, const void *pointers, int count, int capacity)
{
    void *room = tb_arena_take(arena, (size_t)capacity, sizeof(void *));
    return count ? memcpy(room, pointers, (size_t)count * sizeof(void *)) : room;
}

// Afterwards the arrays are the arena's, so they may be written to whatever their type says.
static void reserve(tb_arena *arena, tb_value *value, int count)
{
    if (count <= value->capacity)
        return;
    value->capacity = value->count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * value->count;
    value->items = with_room(arena, value->items, value->count, value->capacity);
    if (value->type == TB_OBJECT)
        value->keys = with_room(arena, value->keys, value->count, value->capacity);
}

void tb_append(tb_arena *arena, tb_value *list, const tb_value *item)
{
    reserve(arena, list, list->count + 1);
    ((const tb_value **)list->items)[list->count++] = item;
}

void tb_put(tb_arena *arena, tb_value *object, const char *key, const tb_value *item)
{
    tb_append(arena, object, item);
    ((const char **)object->keys)[object->count - 1] = key;
}

void tb_replace(tb_arena *arena, tb_value *list_or_object, int index, const tb_value *item)
{
    reserve(arena, list_or_object, list_or_object->count);
    ((const tb_value **)list_or_object->items)[index] = item;
}

static int position_of(const tb_value *object, const char *key)
{
    for (int i = 0; i < object->count; i++)
        if (object->keys[i][0] == key[0] && strcmp(object->keys[i], key) == 0)
            return i;
    return -1;
}

const tb_value *tb_get(const tb_value *object, const char *key)
{
    int position = object && object->type == TB_OBJECT ? position_of(object, key) : -1;
    return position < 0 ? NULL : object->items[position];
}

void tb_set(tb_arena *arena, tb_value *object, const char *key, const tb_value *item)
{
    int position = position_of(object, key);
    if (position < 0)
        tb_put(arena, object, key, item);
    else
        tb_replace(arena, object, position, item);
}

tb_value *tb_copy_shallow(tb_arena *arena, const tb_value *value)
{
    tb_value *copy = make(arena, value->type);
    copy->number = value->number;
    copy->is_float = value->is_float;
    copy->text = value->text;
    copy->is_message = value->is_message;
    if (value->count == 0)
        return copy;
    copy->count = value->count;
    copy->capacity = value->count + 1;
    copy->items = with_room(arena, value->items, copy->count, copy->capacity);
    if (value->type == TB_OBJECT)
        copy->keys = with_room(arena, value->keys, copy->count, copy->capacity);
    return copy;
}

const tb_value *tb_copy_deep(tb_arena *arena, const tb_value *value)
{
    if (value->type == TB_TEXT)
        return tb_text(arena, tb_message_of(value));
    tb_value *copy = tb_copy_shallow(arena, value);
    for (int i = 0; i < copy->count; i++) {
        tb_replace(arena, copy, i, tb_copy_deep(arena, copy->items[i]));
        if (copy->type == TB_OBJECT)
            ((const char **)copy->keys)[i] = tb_copy_text(arena, copy->keys[i], strlen(copy->keys[i]));
    }
    return copy;
}

bool tb_same_value(const tb_value *left, const tb_value *right)
{
    if (left == right || !left || !right || left->type != right->type || left->count != right->count)
        return left == right;
    for (int i = 0; i < left->count; i++) {
        bool is_in_line = left->type == TB_LIST || strcmp(left->keys[i], right->keys[i]) == 0;
        if (!tb_same_value(left->items[i], is_in_line ? right->items[i] : tb_get(right, left->keys[i])))
            return false;
    }
    return left->type == TB_TEXT ? strcmp(left->text, right->text) == 0 : left->number == right->number;
}
