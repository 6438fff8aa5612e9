// A tree of plain data: what a scenario is made of. The library neither parses nor prints any text format.
#ifndef TENBIN_VALUE_H
#define TENBIN_VALUE_H

#include <stdbool.h>

#include "tenbin/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tb_value_type { TB_NULL, TB_BOOLEAN, TB_NUMBER, TB_TEXT, TB_LIST, TB_OBJECT } tb_value_type;

// Once built, a value is never changed, so trees may share branches and threads may share trees.
typedef struct tb_value {
    tb_value_type type;
    int count;     // of items, in a list or an object
    double number; // 1 or 0 for a boolean
    const char *text;
    const struct tb_value *const *items;
    const char *const *keys; // one for each item of an object
    int capacity;    // the library's own; leave it 0 in a value filled by hand, whose arrays are then never written to
    bool is_float;   // for hosts that tell the number 2.0 from 2. Copies keep it, and no analysis reads or sets it
    bool is_message; // the library's own; leave it false in a value filled by hand
    bool is_game;    // likewise
} tb_value;

const tb_value *tb_null(void);
const tb_value *tb_boolean(bool truth);
const tb_value *tb_text(tb_arena *arena, const char *text); // copies the text
tb_value *tb_list(tb_arena *arena);
tb_value *tb_object(tb_arena *arena);

// Null if the number is not finite. A request reads null as "not given", so a NaN there gets the field's default, with
// no error: check a computed number first.
const tb_value *tb_number(tb_arena *arena, double number);

void tb_append(tb_arena *arena, tb_value *list, const tb_value *item);

// Adds a member without looking for an earlier one of that key. The key is not copied and must outlive the object.
void tb_put(tb_arena *arena, tb_value *object, const char *key, const tb_value *item);

// Puts another item in the place of the one at `index`, which is from 0 and below the count.
void tb_replace(tb_arena *arena, tb_value *list_or_object, int index, const tb_value *item);

// NULL unless `object` is an object with that key. Accepts NULL.
const tb_value *tb_get(const tb_value *object, const char *key);

// A list or object with the same items, which may be added to or have items replaced.
tb_value *tb_copy_shallow(tb_arena *arena, const tb_value *value);

// A copy that shares nothing with the original, keys included.
const tb_value *tb_copy_deep(tb_arena *arena, const tb_value *value);

#ifdef __cplusplus
}
#endif

#endif
