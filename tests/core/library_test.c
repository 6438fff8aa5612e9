// What the public headers promise to a program that embeds the library.
#include "provenance.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// One hit kills and the player strikes first, so with even chances it wins 0.5 / (1 - 0.25).
#define COIN "{`hp`: 1, `atk`: 10, `acc`: 0.5}"
#define DUEL "`scenario`: {`player`: " COIN ", `enemy`: " COIN "}"

static void options_and_runtime_may_be_left_out(void **state)
{
    tb_error error = {0};
    const tb_value *answer = tb_analyse("evaluate", json(*state, "{" DUEL "}"), NULL, NULL, *state, &error);
    assert_false(tb_failed(&error));
    assert_near(number(answer, "metrics/win_rate"), 2.0 / 3, 1e-9);
}

static void too_little_time_has_its_code_and_none_is_no_limit(void **state)
{
    const tb_value *request = json(*state, "{" DUEL ", `method`: `sampled`}");
    tb_analysis_options options = tb_analysis_defaults();
    tb_error error = {0};
    options.most_seconds = 0;
    assert_non_null(tb_analyse("evaluate", request, &options, NULL, *state, &error));
    options.most_seconds = 1e-9;
    assert_null(tb_analyse("evaluate", request, &options, NULL, *state, &error));
    assert_true(tb_failed_with(&error, TB_ERROR_USE_A_JOB));
}

static void the_library_has_the_versions_that_answers_state(void **state)
{
    const tb_value *provenance =
        tb_get(tb_with_provenance(tb_object(*state), tb_null(), TB_KERNEL_SCALAR, *state), "provenance");
    assert_string_equal(tb_library_version(), at(provenance, "engine/version")->text);
    assert_near(tb_sampler_version(), number(provenance, "sampler"), 0);
}

static void a_value_filled_by_hand_grows_without_touching_its_arrays(void **state)
{
    const tb_value *items[] = {tb_boolean(true), NULL};
    const char *keys[] = {"first", NULL};
    tb_value list = {.type = TB_LIST, .count = 1, .items = items};
    tb_value object = {.type = TB_OBJECT, .count = 1, .items = items, .keys = keys};
    tb_replace(*state, &list, 0, tb_null());
    for (int i = 1; i < 40; i++) {
        tb_append(*state, &list, tb_number(*state, i));
        tb_put(*state, &object, "later", tb_number(*state, i));
    }
    assert_true(items[0] == tb_boolean(true) && !items[1] && !keys[1]);
    assert_true(list.items[0] == tb_null() && tb_get(&object, "first") == tb_boolean(true));
    for (int i = 1; i < 40; i++)
        assert_true(list.items[i]->number == i && object.items[i]->number == i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_and_runtime_may_be_left_out),
        cmocka_unit_test(too_little_time_has_its_code_and_none_is_no_limit),
        cmocka_unit_test(the_library_has_the_versions_that_answers_state),
        cmocka_unit_test(a_value_filled_by_hand_grows_without_touching_its_arrays),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
