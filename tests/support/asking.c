#include "support/asking.h"

#include <string.h>

#include "support/check.h"
#include "support/json.h"

const tb_value *ask_on(const tb_runtime *runtime, tb_arena *arena, const char *name, const char *fields)
{
    tb_analysis_options options = tb_analysis_defaults();
    tb_error error = {0};
    const tb_value *answer = tb_analyse(name, json(arena, "{%s}", fields), &options, runtime, arena, &error);
    if (!answer)
        fail_msg("%s at '%s': %s", error.code, error.path, error.detail);
    return answer;
}

const tb_value *ask(tb_arena *arena, const char *name, const char *fields)
{
    tb_runtime runtime = tb_runtime_defaults();
    return ask_on(&runtime, arena, name, fields);
}

double number(const tb_value *answer, const char *pointer)
{
    assert_int_not_equal(at(answer, pointer)->type, TB_NULL);
    return at(answer, pointer)->number;
}

bool same(const tb_value *left, const tb_value *right)
{
    bool equal = left->type == right->type && left->count == right->count && left->number == right->number &&
                 (left->type != TB_TEXT || strcmp(left->text, right->text) == 0);
    for (int i = 0; equal && i < left->count; i++)
        equal = same(left->items[i], right->items[i]);
    return equal;
}

static void run_backwards(void *context, tb_task *task, void *data, int count)
{
    (void)context;
    while (count--)
        task(data, count);
}

tb_runtime backwards_runtime(void)
{
    tb_runtime seven = tb_runtime_defaults();
    seven.threads = 7;
    seven.run = run_backwards;
    return seven;
}

void expect_refusals(tb_arena *arena, const refusal *refusals, int count)
{
    tb_runtime runtime = tb_runtime_defaults();
    tb_analysis_options options = tb_analysis_defaults();
    options.most_seconds = 10;
    for (int i = 0; i < count; i++) {
        tb_error error = {0};
        const refusal *row = &refusals[i];
        assert_null(tb_analyse(row->analysis, json(arena, "{%s}", row->fields), &options, &runtime, arena, &error));
        if (strcmp(error.code, row->code) != 0 || strcmp(error.path, row->path) != 0 ||
            !strstr(error.detail, row->part_of_detail))
            fail_msg("refusal %d gave %s at '%s': %s", i, error.code, error.path, error.detail);
    }
}

int open_arena(void **state)
{
    *state = tb_arena_new();
    return 0;
}

int close_arena(void **state)
{
    tb_arena_free(*state);
    return 0;
}
