#include "base/field.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static tb_field child(tb_field parent, const tb_value *value, const char *path)
{
    return (tb_field){value && value->type != TB_NULL ? value : NULL, path, parent.arena, parent.error};
}

tb_field tb_member(tb_field object, const char *key)
{
    return child(object, tb_get(object.value, key), tb_path_key(object.arena, object.path, key));
}

tb_field tb_item(tb_field container, int index)
{
    const tb_value *value = container.value;
    if (value->type == TB_OBJECT)
        return child(container, value->items[index], tb_path_key(container.arena, container.path, value->keys[index]));
    return child(container, value->items[index], tb_path_index(container.arena, container.path, index));
}

static const char *describe(tb_field field)
{
    switch (field.value->type) {
    case TB_BOOLEAN:
        return field.value->number != 0 ? "true" : "false";
    case TB_NUMBER:
        return tb_format(field.arena, "%.15g", field.value->number);
    case TB_TEXT:
        return tb_message(field.arena, "the text '%.100s'", field.value->text);
    case TB_LIST:
        return field.value->count ? TB_PHRASE("a list") : TB_PHRASE("an empty list");
    default:
        return field.value->count ? TB_PHRASE("an object") : TB_PHRASE("an empty object");
    }
}

bool tb_field_fail(tb_field field, const char *wanted)
{
    if (tb_failed(field.error))
        return false;
    if (!field.value)
        return tb_fail(field.error, "missing_field", field.path, "'%s' is missing; give %s", field.path, wanted);
    return tb_fail(field.error, "invalid_value", field.path, "expected %s, not %s", wanted, describe(field));
}

bool tb_require(tb_field field, const char *wanted)
{
    return field.value || tb_field_fail(field, wanted);
}

static int position_of(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

static int length_of(const char *const *names)
{
    int count = 0;
    while (names[count])
        count++;
    return count;
}

static const char *join(tb_arena *arena, const char *const *names)
{
    const char *joined = names[0] ? names[0] : TB_PHRASE("none");
    for (int i = 1; names[0] && names[i]; i++)
        joined = tb_format(arena, "%s, %s", joined, names[i]);
    return joined;
}

// Whether the key is for a further unit of a side, as `enemy2` and `enemies` are.
static bool is_another(const char *key, const char *side, const char *plural)
{
    size_t length = strlen(side);
    return tb_same_name(key, plural) ||
           (strncmp(key, side, length) == 0 && key[length] && !key[length + strspn(key + length, "0123456789_ ")]);
}

static bool fail_unknown_field(tb_field member, const char *key, const char *const *known)
{
    static const char *const sides[][2] = {{"enemy", "enemies"}, {"player", "players"}, {"player", "party"}};
    for (int i = 0; i < TB_COUNT(sides) && position_of("enemy", known) >= 0; i++)
        if (is_another(key, sides[i][0], sides[i][1]))
            return tb_fail(member.error, "unknown_field", member.path,
                           "no field '%.100s' here; for several units give a list, as in \"%s\": [{...}, {...}]", key,
                           sides[i][0]);
    const char *nearest = tb_nearest_name(key, known, length_of(known)), *fields = join(member.arena, known);
    if (!nearest)
        return tb_fail(member.error, "unknown_field", member.path, "no field '%.100s' here; the fields are: %s", key,
                       fields);
    return tb_fail(member.error, "unknown_field", member.path,
                   "no field '%.100s' here; did you mean '%s'? The fields are: %s", key, nearest, fields);
}

bool tb_read_object(tb_field field, const char *const *known)
{
    if (!field.value)
        return false;
    if (field.value->type != TB_OBJECT)
        return tb_field_fail(field, tb_message(field.arena, "an object (fields: %s)", join(field.arena, known)));
    for (int i = 0; i < field.value->count; i++) {
        const char *key = field.value->keys[i];
        if (position_of(key, known) < 0)
            return fail_unknown_field(tb_item(field, i), key, known);
    }
    return true;
}

int tb_read_count(tb_field field, tb_value_type type, int most)
{
    if (!field.value)
        return 0;
    if (field.value->type != type)
        return tb_field_fail(field, type == TB_LIST ? TB_PHRASE("a list") : TB_PHRASE("an object"));
    if (field.value->count > most)
        return tb_fail(field.error, "limit_exceeded", field.path, "there are %d entries here; the most is %d",
                       field.value->count, most);
    return field.value->count;
}

bool tb_require_short_name(tb_field field, const char *name)
{
    return strlen(name) <= TB_MOST_NAME_BYTES ||
           tb_fail(field.error, "limit_exceeded", field.path, "a name has at most %d bytes; shorten '%.40s...'",
                   TB_MOST_NAME_BYTES, name);
}

int tb_read_named(tb_field object, int most)
{
    int count = tb_read_count(object, TB_OBJECT, most);
    for (int i = 0; i < count; i++)
        if (!tb_require_short_name(object, object.value->keys[i]))
            return 0;
    return count;
}

typedef struct keyed {
    const char *key;
    int position;
} keyed;

static int by_key(const void *left, const void *right)
{
    return strcmp(((const keyed *)left)->key, ((const keyed *)right)->key);
}

int *tb_sorted_members(tb_field object)
{
    int count = tb_field_is(object, TB_OBJECT) ? object.value->count : 0;
    keyed *members = TB_ARRAY(object.arena, keyed, count);
    for (int i = 0; i < count; i++)
        members[i] = (keyed){object.value->keys[i], i};
    qsort(members, (size_t)count, sizeof *members, by_key);
    int *positions = TB_ARRAY(object.arena, int, count);
    for (int i = 0; i < count; i++)
        positions[i] = members[i].position;
    return positions;
}

static double read_within(tb_field field, double low, double high, double fallback, bool whole)
{
    if (!field.value)
        return fallback;
    double number = field.value->number;
    bool numeric = field.value->type == TB_NUMBER ||
                   (field.value->type == TB_TEXT && tb_spells_number(field.value->text, &number));
    if (numeric && number >= low && number <= high && (!whole || number == floor(number)))
        return number;
    const char *wanted = whole ? TB_PHRASE("a whole number") : TB_PHRASE("a number");
    if (high < DBL_MAX)
        wanted = tb_message(field.arena, "%s from %.16g to %.16g", wanted, low, high);
    else if (low > -DBL_MAX)
        wanted = tb_message(field.arena, "%s of %.16g or more", wanted, low);
    tb_field_fail(field, wanted);
    return fallback;
}

double tb_read_number(tb_field field, double low, double high, double fallback)
{
    return read_within(field, low, high, fallback, false);
}

double tb_read_whole(tb_field field, double low, double high, double fallback)
{
    return read_within(field, low, high, fallback, true);
}

bool tb_read_boolean(tb_field field, bool fallback)
{
    if (tb_field_is(field, TB_BOOLEAN))
        return field.value->number != 0;
    if (field.value)
        tb_field_fail(field, TB_PHRASE("true or false"));
    return fallback;
}

const char *tb_read_text(tb_field field, const char *fallback)
{
    if (tb_field_is(field, TB_TEXT))
        return field.value->text;
    if (field.value)
        tb_field_fail(field, TB_PHRASE("text"));
    return fallback;
}

int tb_read_choice(tb_field field, const char *const *choices, int fallback)
{
    if (!field.value)
        return fallback;
    int position = field.value->type == TB_TEXT ? position_of(field.value->text, choices) : -1;
    if (position >= 0)
        return position;
    tb_field_fail(field, tb_message(field.arena, "one of %s", join(field.arena, choices)));
    return fallback;
}
