// A set of values on its way to being published, with the source of each that a tune chose.
#ifndef TB_DOCUMENTS_VALUE_SET_H
#define TB_DOCUMENTS_VALUE_SET_H

#include "base/field.h"
#include "store/documents.h"

enum { TB_MOST_KEYS = 10000, TB_LONGEST_KEY = 255, TB_MOST_VALUE_BYTES = 1024 * 1024 };

// Two objects, each in the order of its keys. A key's source goes wherever its value does.
typedef struct tb_value_set {
    const tb_value *values, *sources;
} tb_value_set;

const tb_value *tb_sorted_object(tb_field object);

// The position of a key in such an object, or -1.
int tb_find_sorted(const tb_value *object, const char *key);

bool tb_require_key(const char *key, const char *path, tb_error *error);

// Values given by hand, which have no sources. A null is refused unless the set is to be merged.
tb_value_set tb_read_values(tb_field field, bool merges);

// Both are empty if the document is NULL, and NULL after failing.
tb_value_set tb_stored_values(const tb_document *document, tb_arena *arena, tb_error *error);

// The keys of both, with the values of `over` where it has them, less those that it sets to null.
tb_value_set tb_merge_values(tb_value_set under, tb_value_set over, tb_arena *arena);

// Fills the document's content and sources, unless the set is past a limit.
void tb_store_values_in(tb_document *document, tb_value_set set, tb_arena *arena, tb_error *error);

#endif
