// Values written as JSON text, so that a test reads like the request it stands for.
#ifndef TB_TESTS_SUPPORT_JSON_H
#define TB_TESTS_SUPPORT_JSON_H

#include "tenbin/value.h"

// Formats as printf does, then parses, with each backtick standing for a double quote: json(arena, "{`hp`: %d}", 9).
// Text that is not JSON fails the running test.
const tb_value *json(tb_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
