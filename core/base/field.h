// Reading the fields of a scenario or a request, each with its path, so that every complaint names its place.
// A failure is kept in the error and the reader returns the fallback: read on, and check once at the end.
#ifndef TB_BASE_FIELD_H
#define TB_BASE_FIELD_H

#include "base/message.h"
#include "tenbin/error.h"
#include "tenbin/value.h"

typedef struct tb_field {
    const tb_value *value; // NULL where the field is absent or null
    const char *path;
    tb_arena *arena;
    tb_error *error;
} tb_field;

tb_field tb_member(tb_field object, const char *key);

// An item of a list, or the member at that position of an object.
tb_field tb_item(tb_field container, int index);

static inline bool tb_field_is(tb_field field, tb_value_type type)
{
    return field.value && field.value->type == type;
}

// "expected `wanted`, not <what is there>", or that it is missing. Always false.
bool tb_field_fail(tb_field field, const char *wanted);

// Whether the field is present; fails if it is not.
bool tb_require(tb_field field, const char *wanted);

// Whether the field is an object with no key outside `known`, a list that ends with NULL. Absent is false but no error.
bool tb_read_object(tb_field field, const char *const *known);

// The number of items in a list or members in an object, up to `most`; 0 if absent.
int tb_read_count(tb_field field, tb_value_type type, int most);

// A name is repeated in every path below it and every row about it, so a long one would be multiplied.
enum { TB_MOST_NAME_BYTES = 200 }; // bytes
bool tb_require_short_name(tb_field field, const char *name);

// The number of members in an object whose keys are names of the user's choosing.
int tb_read_named(tb_field object, int most);

// The positions of an object's members in order of their keys, since the order they were written in never matters.
int *tb_sorted_members(tb_field object);

// Numbers may be spelt as text ("140", "90%").
double tb_read_number(tb_field field, double low, double high, double fallback);
double tb_read_whole(tb_field field, double low, double high, double fallback);
bool tb_read_boolean(tb_field field, bool fallback);
const char *tb_read_text(tb_field field, const char *fallback);

// The position of the field's text among `choices`, a list that ends with NULL.
int tb_read_choice(tb_field field, const char *const *choices, int fallback);

#endif
