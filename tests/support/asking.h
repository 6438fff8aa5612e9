// Putting a request to tb_analyse. `fields` are the members of the request, written as for json().
#ifndef TB_TESTS_SUPPORT_ASKING_H
#define TB_TESTS_SUPPORT_ASKING_H

#include "tenbin/analysis.h"

// A failure fails the running test.
const tb_value *ask(tb_arena *arena, const char *name, const char *fields);
const tb_value *ask_on(const tb_runtime *runtime, tb_arena *arena, const char *name, const char *fields);

// Claims seven threads and runs their tasks last first, which shows any dependence on how work is shared out.
tb_runtime backwards_runtime(void);

typedef struct refusal {
    const char *analysis, *fields, *code, *path, *part_of_detail;
} refusal;

// Each is asked as a direct request is, with ten seconds allowed.
void expect_refusals(tb_arena *arena, const refusal *refusals, int count);

// The number at a pointer (see `at`), which must not be null.
double number(const tb_value *answer, const char *pointer);

// Equal item for item, whatever the keys.
bool same(const tb_value *left, const tb_value *right);

// For cmocka: makes the state of a group of tests an arena.
int open_arena(void **state);
int close_arena(void **state);

#endif
