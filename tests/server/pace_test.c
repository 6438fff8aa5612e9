#include "support/check.h"

#include "system/pace.h"

static void the_wait_for_the_first_report_is_not_counted(void **state)
{
    tb_pace pace = {0};
    assert_true(tb_pace_note(&pace, 0.1, true, 100) < 0);
    assert_true(tb_pace_note(&pace, 0.1, true, 100.25) < 0);
    assert_near(tb_pace_note(&pace, 0.1, true, 100.5), 0.7 / 0.4 / 1.15, 1e-9);
}

static void uneven_work_is_watched_longer_and_given_the_benefit_of_the_doubt(void **state)
{
    tb_pace pace = {0};
    assert_true(tb_pace_note(&pace, 0.1, false, 0) < 0);
    assert_true(tb_pace_note(&pace, 0.1, false, 1) < 0);
    assert_near(tb_pace_note(&pace, 0.1, false, 2), 0.7 / 0.1 / 2, 1e-9);
}

static void a_quick_start_does_not_hide_a_slow_rest(void **state)
{
    tb_pace pace = {0};
    tb_pace_note(&pace, 0, false, 0);
    assert_near(tb_pace_note(&pace, 0.5, false, 2), 1, 1e-9);
    assert_near(tb_pace_note(&pace, 0.001, false, 4), 0.499 / 0.0005 / 2, 1e-6);
}

static void a_search_that_outruns_its_guess_is_left_alone(void **state)
{
    tb_pace pace = {0};
    tb_pace_note(&pace, 1, false, 0);
    assert_near(tb_pace_note(&pace, 0.001, false, 5), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wait_for_the_first_report_is_not_counted),
        cmocka_unit_test(uneven_work_is_watched_longer_and_given_the_benefit_of_the_doubt),
        cmocka_unit_test(a_quick_start_does_not_hide_a_slow_rest),
        cmocka_unit_test(a_search_that_outruns_its_guess_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
