// cmocka, with the headers it needs first, and the checks that it lacks.
#ifndef TB_TESTS_SUPPORT_CHECK_H
#define TB_TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "tenbin/value.h"

// A failed assertion never returns, but cmocka 1.1 does not declare that, and the analyser would carry on past it.
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_false
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_false(condition) ((condition) ? abort() : (void)0)
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#define fail() abort()
#endif

// cmocka's own assert_float_equal narrows to float. A NaN is near nothing.
#define assert_near(got, want, slack) check_near((got), (want), (slack), #got, __FILE__, __LINE__)
void check_near(double got, double want, double slack, const char *expression, const char *file, int line);

// The value that keys and list indexes lead to: at(answer, "rows/0/metrics"). In a list, "key=text" picks the first
// object whose member is that text: at(answer, "effects/path=enemy.hp/swing"). Leading nowhere fails the running test.
const tb_value *at(const tb_value *value, const char *slash_pointer);

#endif
