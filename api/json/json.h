// JSON text to value trees and back.
#ifndef TB_JSON_JSON_H
#define TB_JSON_JSON_H

#include <stddef.h>

#include "buffer.h"
#include "tenbin/error.h"
#include "tenbin/value.h"

enum { TB_JSON_MOST_BYTES = 4 * 1024 * 1024, TB_JSON_MOST_DEPTH = 64, TB_JSON_MOST_VALUES = 200000 };

// The tree, or NULL with the error filled. The text is UTF-8 or UTF-16, with or without a byte order mark.
const tb_value *tb_json_parse(const char *text, size_t length, tb_arena *arena, tb_error *error);

// The same, but a number written with a point or an exponent is marked `is_float`, and so is written as one again.
const tb_value *tb_json_parse_typed(const char *text, size_t length, tb_arena *arena, tb_error *error);

// A finite number that is written as 2.0 rather than 2.
const tb_value *tb_json_float(tb_arena *arena, double number);

// As tb_json_parse, for text that tb_json_write made, which has no limit on its size.
const tb_value *tb_json_read_back(const char *text, size_t length, tb_arena *arena, tb_error *error);

// Appends the value with no white space. Each number has the fewest digits that read back as the same number, and
// ".0" after them if a float would otherwise look like an integer. Messages are in the buffer's language; while
// that is TB_UNDECIDED each of their marks is written with \u0000, which no request may hold.
void tb_json_write(tb_buffer *out, const tb_value *value);

// Appends JSON that tb_json_write made for TB_UNDECIDED, with its messages in the buffer's language.
void tb_json_splice(tb_buffer *out, const char *json, size_t length);

// A message as UTF-8 for a column of a store, and the message again. Text that holds no message is stored as it is.
const char *tb_message_to_stored(tb_arena *arena, const char *message);
const char *tb_message_from_stored(tb_arena *arena, const char *stored);

// Appends `"key":value`.
void tb_json_write_member(tb_buffer *out, const char *key, const tb_value *value);

#endif
