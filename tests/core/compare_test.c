// compare, on a fight whose win rate is a number that the request gives.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "measure/paired.h"
#include "support/asking.h"
#include "support/check.h"

// One blow each, and the enemy never misses: the win rate is player.acc.
#define SHOT "`scenario`: {`player`: {`hp`: 1, `atk`: 1, `acc`: 0.5}, `enemy`: {`hp`: 1, `atk`: 1}}"
#define CASE(name, rate) "{`name`: `" name "`, `set`: {`player.acc`: " #rate "}}"
#define TIERS ", `cases`: [" CASE("a", 0.6) "," CASE("b", 0.5) "," CASE("c", 0.7) "," CASE("d", 0.2) "]"
#define SAMPLED ", `method`: `sampled`"

static bool is_true(const tb_value *answer, const char *pointer)
{
    assert_int_equal(at(answer, pointer)->type, TB_BOOLEAN);
    return at(answer, pointer)->number != 0;
}

static void every_pair_out_of_order_is_an_inversion(void **state)
{
    const tb_value *answer = ask(*state, "compare", SHOT TIERS ", `expect`: `decreasing`");
    assert_int_equal(at(answer, "cases/0/change")->type, TB_NULL);
    assert_near(number(answer, "cases/3/change"), -0.5, 1e-9);
    assert_int_equal(at(answer, "inversions")->count, 2);
    assert_near(number(answer, "inversions/earlier=a/gap"), 0.1, 1e-9);
    assert_near(number(answer, "inversions/earlier=b/gap"), 0.2, 1e-9);
    assert_string_equal(at(answer, "inversions/0/later")->text, "c");
    assert_int_equal(at(answer, "cases/name=c/out_of_order_with")->count, 2);
    assert_false(is_true(answer, "passed"));
    assert_int_equal(at(ask(*state, "compare", SHOT TIERS ", `expect`: `increasing`"), "inversions")->count, 4);
    assert_true(is_true(ask(*state, "compare", SHOT TIERS), "passed"));
}

static void equal_cases_are_in_order(void **state)
{
    const char *request = SHOT ", `expect`: `increasing`, `cases`: [{`name`: `a`}, {`name`: `b`}]";
    assert_true(is_true(ask(*state, "compare", request), "passed"));
    const tb_value *sampled = ask(*state, "compare", tb_format(*state, "%s%s", request, SAMPLED));
    assert_true(is_true(sampled, "passed"));
    assert_near(number(sampled, "cases/1/change"), 0, 0);
}

static void a_sampled_change_is_paired_with_the_case_before(void **state)
{
    const tb_value *answer = ask(*state, "compare", SHOT TIERS SAMPLED ", `expect`: `decreasing`");
    // On the same luck only the fifth of trials between 0.5 and 0.7 differ.
    double reach = 1.96 * sqrt(0.2 * 0.8 / 10000);
    assert_near(number(answer, "cases/2/change"), 0.2, 2 * reach);
    assert_near(number(answer, "cases/2/interval/1") - number(answer, "cases/2/interval/0"), 2 * reach, reach / 10);
    assert_int_equal(at(answer, "inversions")->count, 2);
    const tb_value *alone = ask(*state, "evaluate", SHOT SAMPLED ", `set`: {`player.acc`: 0.7}");
    assert_true(same(at(answer, "cases/2/metrics"), at(alone, "metrics")));
    tb_runtime backwards = backwards_runtime();
    assert_true(same(answer, ask_on(&backwards, *state, "compare", SHOT TIERS SAMPLED ", `expect`: `decreasing`")));
}

static const tb_value *small_rise_among(tb_arena *arena, int seed, int cases)
{
    const char *more = "";
    for (int i = 2; i < cases; i++)
        more = tb_format(arena, "%s, {`name`: `%d`, `set`: {`player.acc`: 0.1}}", more, i);
    return ask(arena, "compare",
               tb_format(arena, "%s, `seed`: %d, `trials`: 1000, `expect`: `decreasing`, `cases`: [%s%s]", SHOT SAMPLED,
                         seed, CASE("a", 0.5) "," CASE("b", 0.508), more));
}

// With k trials of 1,000 changed, all one way, z is about k / sqrt(k + 2). It passes 1.96 at k = 6, and 2.81, which is
// 5% shared among the ten pairs of five cases, at k = 10.
static void more_pairs_need_more_evidence(void **state)
{
    int spared = 0;
    for (int seed = 1; seed <= 20; seed++) {
        const tb_value *two = small_rise_among(*state, seed, 2), *five = small_rise_among(*state, seed, 5);
        double changed = rint(1000 * number(two, "cases/1/change"));
        assert_int_equal(at(two, "inversions")->count, changed >= 6);
        assert_int_equal(at(five, "inversions")->count, changed >= 10);
        if (changed >= 6 && changed < 10)
            spared += at(five, "warnings/code=order_uncertain") != NULL;
    }
    assert_true(spared > 0);
}

static void holm_steps_down_and_stops_at_the_first_miss(void **state)
{
    assert_near(tb_holm_threshold((double[]){0.01, 0.04, 0.03, 0.005}, 4, 4), 0.01, 0);
    assert_near(tb_holm_threshold((double[]){0.04, 0.02, 0.01}, 3, 3), 0.04, 0);
    assert_near(tb_holm_threshold((double[]){0.04, 0.02, 0.01}, 3, 6), -1, 0);
    for (int tenths = 0; tenths < 80; tenths++)
        assert_near(tb_normal_tails(tenths / 10.0) / erfc(tenths / 10.0 / sqrt(2)), 1, 2e-7);
}

static void many_cases_are_tested_in_groups(void **state)
{
    const char *cases = CASE("first", 0.02);
    for (int i = 1; i < 12; i++)
        cases = tb_format(*state, "%s, {`name`: `%d`, `set`: {`player.acc`: %g}}", cases, i, 0.08 * i);
    const char *request = tb_format(*state, "%s, `expect`: `decreasing`, `cases`: [%s]", SHOT SAMPLED, cases);
    assert_int_equal(at(ask(*state, "compare", request), "inversions")->count, 12 * 11 / 2);
}

static void a_band_includes_its_ends_and_needs_every_metric(void **state)
{
    const tb_value *answer = ask(*state, "compare",
                                 SHOT ", `cases`: [{`name`: `a`, `band`: {`win_rate`: [`50%`, 0.6]}},"
                                      "{`name`: `b`, `band`: {`win_rate`: [0, 1], `avg_turns`: [2, 3]}},"
                                      "{`name`: `c`, `set`: {`player.acc`: 0}, `band`: {`avg_hp_left`: [0, 9]}}]");
    assert_true(is_true(answer, "cases/0/in_band"));
    assert_false(is_true(answer, "cases/1/in_band"));
    assert_string_equal(at(answer, "cases/1/out_of_band/0")->text, "avg_turns");
    assert_false(is_true(answer, "cases/2/in_band"));
    assert_false(is_true(answer, "passed"));
    answer = ask(*state, "compare",
                 SHOT ", `metric`: `avg_hp_left`, `expect`: `decreasing`, `cases`: [{`name`: `a`},"
                      "{`name`: `never wins`, `set`: {`player.acc`: 0}}]");
    assert_false(is_true(answer, "passed"));
    answer = ask(*state, "compare", SHOT SAMPLED ", `cases`: [{`name`: `a`, `band`: {`win_rate`: [0.5, 0.6]}}]");
    assert_string_equal(at(answer, "warnings/code=band_uncertain/path")->text, "cases.0.band.win_rate");
}

static void precision_is_met_by_the_hardest_case(void **state)
{
    const tb_value *answer =
        ask(*state, "compare", SHOT SAMPLED ", `precision`: 0.005, `cases`: [" CASE("a", 0.99) "," CASE("b", 0.5) "]");
    assert_near(number(answer, "cases/0/trials"), 0.25 * pow(1.96 / 0.005, 2), 400);
    assert_near(number(answer, "cases/1/trials"), number(answer, "cases/0/trials"), 0);
}

static void for_each_passes_only_if_every_row_does(void **state)
{
    static const char request[] = SHOT ", `cases`: [{`name`: `a`, `band`: {`win_rate`: [0.4, 0.6]}}],"
                                       "`for_each`: {`path`: `player.acc`, `values`: %s}";
    const tb_value *answer = ask(*state, "compare", tb_format(*state, request, "[0.5, 0.9, 0.5]"));
    assert_true(is_true(answer, "rows/2/passed"));
    assert_false(is_true(answer, "rows/1/passed"));
    assert_false(is_true(answer, "passed"));
    assert_true(is_true(ask(*state, "compare", tb_format(*state, request, "[0.5, 0.45]")), "passed"));
}

#define BAND(band) SHOT ", `cases`: [{`name`: `a`, `band`: " band "}]"

static void bad_requests_are_refused_with_their_path(void **state)
{
    const char *crowd = "{`name`: `first`}";
    for (int i = 0; i < 100; i++)
        crowd = tb_format(*state, "%s, {`name`: `%d`}", crowd, i);
    const refusal refusals[] = {
        {"compare", SHOT, "missing_field", "cases", "name, set, band"},
        {"compare", SHOT ", `cases`: []", "invalid_value", "cases", "one or more"},
        {"compare", tb_format(*state, "%s, `cases`: [%s]", SHOT, crowd), "limit_exceeded", "cases", "100"},
        {"compare", SHOT ", `cases`: [{}]", "missing_field", "cases.0.name", "name"},
        {"compare", SHOT ", `cases`: [{`name`: `a`}, {`name`: `a`}]", "invalid_value", "cases.1.name", "two cases"},
        {"compare", SHOT ", `cases`: [{`name`: `a`, `bands`: {}}]", "unknown_field", "cases.0.bands", "band"},
        {"compare", SHOT ", `cases`: [{`name`: `a`}, {`name`: `b`, `set`: {`enemy.hpp`: 2}}]", "unread_path",
         "cases.1.set.enemy\\.hpp", "enemy.hp"},
        {"compare", SHOT TIERS ", `expect`: `down`", "invalid_value", "expect", "decreasing"},
        {"compare", BAND("[0.6, 0.8]"), "invalid_value", "cases.0.band", "win_rate"},
        {"compare", BAND("{`winrate`: [0, 1]}"), "unknown_name", "cases.0.band.winrate", "win_rate"},
        {"compare", BAND("{`win_rate`: 0.5}"), "invalid_value", "cases.0.band.win_rate", "[low, high]"},
        {"compare", BAND("{`win_rate`: [0.8, 0.6]}"), "invalid_value", "cases.0.band.win_rate", "lower end"},
        {"compare", BAND("{`win_rate`: [60, 80]}"), "invalid_value", "cases.0.band.win_rate", "fractions"},
        {"compare", SHOT TIERS ", `for_each`: {`path`: `player.acc`, `values`: [1]}", "overlapping_paths",
         "cases.0.set.player\\.acc", "undo"},
        {"compare", SHOT TIERS SAMPLED ", `trials`: 1e10", "use_a_job", "trials", "job"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_out_of_order_is_an_inversion),
        cmocka_unit_test(equal_cases_are_in_order),
        cmocka_unit_test(a_sampled_change_is_paired_with_the_case_before),
        cmocka_unit_test(more_pairs_need_more_evidence),
        cmocka_unit_test(holm_steps_down_and_stops_at_the_first_miss),
        cmocka_unit_test(many_cases_are_tested_in_groups),
        cmocka_unit_test(a_band_includes_its_ends_and_needs_every_metric),
        cmocka_unit_test(precision_is_met_by_the_hardest_case),
        cmocka_unit_test(for_each_passes_only_if_every_row_does),
        cmocka_unit_test(bad_requests_are_refused_with_their_path),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
