// JSON text to value trees and back.
#ifndef TB_API_JSON_H
#define TB_API_JSON_H

#include <stddef.h>

#include "tenbin/error.h"
#include "tenbin/value.h"

enum { TB_JSON_MOST_BYTES = 4 * 1024 * 1024, TB_JSON_MOST_DEPTH = 64, TB_JSON_MOST_VALUES = 200000 };

// The tree, or NULL with the error filled. The text is UTF-8 or UTF-16, with or without a byte order mark.
const tb_value *tb_json_parse(const char *text, size_t length, tb_arena *arena, tb_error *error);

#endif
