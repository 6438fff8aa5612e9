// Text in an arena, dotted paths, and the search for the name that someone probably meant.
#ifndef TB_BASE_TEXT_H
#define TB_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/message.h"
#include "tenbin/arena.h"

char *tb_copy_text(tb_arena *arena, const char *text, size_t length);
char *tb_format(tb_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The text itself, unless it is longer than any name should be: then its first 200 bytes or so, and an ellipsis.
const char *tb_shortened(tb_arena *arena, const char *text);

// `parent.key`, with dots and backslashes in the key escaped. An empty parent gives the key alone.
char *tb_path_key(tb_arena *arena, const char *parent, const char *key);
char *tb_path_index(tb_arena *arena, const char *parent, int index);

// Equal but for the case of ASCII letters, whatever the locale.
bool tb_same_name(const char *left, const char *right);

// For searching a list of names, most of which differ in their first letter.
static inline bool tb_same_text(const char *left, const char *right)
{
    return *left == *right && strcmp(left, right) == 0;
}

// The text without what a reader overlooks: letter case, width (Unicode's NFKC), spaces and a final full stop.
const char *tb_plain_form(tb_arena *arena, const char *text);

// Whether one is worth suggesting for the other: fewer than half of its characters differ.
bool tb_is_near_name(const char *name, const char *other);

// Whether one is plainly the other mistyped: their plain forms are the same, or one slip of the fingers apart.
bool tb_is_misspelling(tb_arena *arena, const char *name, const char *other);

// For a name from another engine, whose spelling would lead to the wrong one of ours, the right one; else the name.
const char *tb_our_name_for(const char *name);

// The candidate fewest edits away from `name`, the first on ties; NULL if none is near.
const char *tb_nearest_name(const char *name, const char *const *candidates, int count);

// Reads decimal digits with an optional fraction and exponent, whatever the locale. Returns the bytes used, or 0.
size_t tb_scan_number(const char *text, double *number);

// A hundredth of the number that tb_scan_number found in the first `length` bytes.
double tb_percentage(const char *text, size_t length);

// Whether all of `text` spells a finite number as people type one: " 140", "-1.5", "90%" (which is 0.9).
bool tb_spells_number(const char *text, double *number);

uint64_t tb_hash_text(uint64_t hash, const char *text);

#endif
