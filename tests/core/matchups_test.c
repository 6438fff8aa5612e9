// matchups, between units that fall to one blow.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

#define RULES "`scenario`: {`rules`: {`defaults`: {`hp`: 1, `atk`: 1}}}"
#define THREE "[{`name`: `a`, `acc`: 0.3}, {`name`: `b`, `acc`: 0.9}, {`name`: `c`, `acc`: 0.5}]"
#define ROBIN RULES ", `roster`: " THREE
#define SAMPLED ", `method`: `sampled`"

static const double aims[] = {0.3, 0.9, 0.5};

// Whoever strikes first wins now, or after both miss: w = p + (1 - p)(1 - q) w.
static double first_wins(int first, int second)
{
    return aims[first] / (1 - (1 - aims[first]) * (1 - aims[second]));
}

static double over_both_sides(int one, int other)
{
    return (first_wins(one, other) + 1 - first_wins(other, one)) / 2;
}

static double advantage(void)
{
    double sum = 0;
    for (int i = 0; i < 9; i++)
        sum += 2 * first_wins(i / 3, i % 3) - 1;
    return sum / 9;
}

static void a_roster_meets_each_enemy_as_the_player(void **state)
{
    const tb_value *answer =
        ask(*state, "matchups", ROBIN ", `against`: [{`id`: 7, `acc`: 0.3}, {`Name`: `y`, `acc`: 0.9}]");
    for (int i = 0; i < 6; i++)
        assert_near(number(answer, tb_format(*state, "win_rate/%d/%d", i / 2, i % 2)), first_wins(i / 2, i % 2), 1e-9);
    assert_string_equal(at(answer, "against/0")->text, "7");
    assert_string_equal(at(answer, "method")->text, "exact");
    assert_null(tb_get(answer, "ranking"));
}

static void a_round_robin_averages_both_sides(void **state)
{
    const tb_value *answer = ask(*state, "matchups", ROBIN);
    for (int i = 0; i < 9; i++)
        assert_near(number(answer, tb_format(*state, "win_rate/%d/%d", i / 3, i % 3)), over_both_sides(i / 3, i % 3),
                    1e-9);
    assert_string_equal(at(answer, "ranking/0/name")->text, "b");
    assert_string_equal(at(answer, "ranking/2/name")->text, "a");
    assert_near(number(answer, "ranking/0/win_rate"), (over_both_sides(1, 0) + over_both_sides(1, 2)) / 2, 1e-9);
    assert_near(number(answer, "first_side_advantage"), advantage(), 1e-9);
    assert_int_equal(at(answer, "cycles")->count, 0);
}

static void a_draw_is_a_win_for_neither(void **state)
{
    const tb_value *answer = ask(*state, "matchups", ROBIN ", `set`: {`rules.order`: `simultaneous`}");
    assert_near(number(answer, "win_rate/0/1"), 0.3 * 0.1 / (1 - 0.7 * 0.1), 1e-9);
    assert_near(number(answer, "win_rate/1/0"), 0.9 * 0.7 / (1 - 0.7 * 0.1), 1e-9);
    assert_near(number(answer, "first_side_advantage"), 0, 1e-9);
}

static bool covers(const tb_value *interval, double truth)
{
    return interval->items[0]->number <= truth && truth <= interval->items[1]->number;
}

static void sampled_intervals_cover_the_truth(void **state)
{
    int cells = 0, standings = 0, advantages = 0;
    for (int seed = 0; seed < 100; seed++) {
        const tb_value *answer =
            ask(*state, "matchups", tb_format(*state, "%s, `trials`: 500, `seed`: %d", ROBIN SAMPLED, seed));
        cells += covers(at(answer, "intervals/win_rate/0/2"), over_both_sides(0, 2));
        standings += covers(at(answer, "ranking/name=b/intervals/win_rate"),
                            (over_both_sides(1, 0) + over_both_sides(1, 2)) / 2);
        advantages += covers(at(answer, "intervals/first_side_advantage"), advantage());
        assert_true(covers(at(answer, "intervals/win_rate/1/1"), 0.5));
        assert_true(number(answer, "intervals/win_rate/0/2/1") - number(answer, "intervals/win_rate/0/2/0") <
                    2 * 1.96 * sqrt(0.25 / 1000));
    }
    assert_true(cells >= 90 && standings >= 90 && advantages >= 90);
}

// Each of an odd number of units beats the half that follow it round a circle.
static const char *circle(tb_arena *arena, int count)
{
    const char *roster = "";
    for (int i = 0; i < count; i++)
        roster = tb_format(arena, "%s%s{`name`: `u%d`, `hp`: 1, `seat`: %d}", roster, i ? "," : "", i, i);
    return tb_format(arena,
                     "`scenario`: {`actions`: {`attack`: {`damage`: `(b.seat - a.seat + %d) %% %d < %d / 2`}}},"
                     "`roster`: [%s]",
                     count, count, count, roster);
}

// Such a tournament has (n^3 - n) / 24 cycles.
static void every_cycle_is_listed_once_up_to_a_limit(void **state)
{
    const tb_value *answer = ask(*state, "matchups", circle(*state, 7));
    assert_int_equal(at(answer, "cycles")->count, 14);
    assert_string_equal(at(answer, "cycles/0/1")->text, "u1");
    assert_string_equal(at(answer, "cycles/0/2")->text, "u4");
    answer = ask(*state, "matchups", circle(*state, 29));
    assert_int_equal(at(answer, "cycles")->count, 1000);
    assert_string_equal(at(answer, "warnings/code=more_cycles/message")->text,
                        "only the first 1000 of 1015 cycles are listed");
}

static void luck_makes_no_cycle_of_equals_and_threads_change_nothing(void **state)
{
    const char *roster = "{`name`: `first`, `acc`: 0.5}";
    for (int i = 0; i < 5; i++)
        roster = tb_format(*state, "%s, {`name`: `%d`, `acc`: 0.5}", roster, i);
    const char *request = tb_format(*state, "%s, `roster`: [%s]", RULES SAMPLED, roster);
    const tb_value *answer = ask(*state, "matchups", request);
    assert_int_equal(at(answer, "cycles")->count, 0);
    tb_runtime backwards = backwards_runtime();
    assert_true(same(answer, ask_on(&backwards, *state, "matchups", request)));
}

static void a_warning_points_into_the_roster(void **state)
{
    const tb_value *answer = ask(*state, "matchups", RULES ", `roster`: [{`name`: `a`}, {`name`: `b`, `exp`: 3}]");
    assert_int_equal(at(answer, "warnings")->count, 1);
    assert_string_equal(at(answer, "warnings/code=unused_stat/path")->text, "roster.1.exp");
}

static void bad_requests_are_refused_with_their_path(void **state)
{
    const refusal refusals[] = {
        {"matchups", RULES, "missing_field", "roster", "stat blocks"},
        {"matchups", RULES ", `roster`: [{`name`: `a`}]", "invalid_value", "roster", "two or more"},
        {"matchups", RULES ", `roster`: [{`name`: `a`}, 3]", "invalid_value", "roster.1", "stat block"},
        {"matchups", RULES ", `roster`: [{`name`: `a`}, {}]", "missing_field", "roster.1.name", "name"},
        {"matchups", RULES ", `roster`: [{`name`: `a`}, {`name`: `a`}]", "invalid_value", "roster.1.name", "two"},
        {"matchups", ROBIN ", `against`: []", "invalid_value", "against", "one or more"},
        {"matchups", ROBIN ", `against`: [{`name`: `x`}, {`name`: `y`, `hp`: `lots`}]", "invalid_value", "against.1.hp",
         "a number"},
        {"matchups", ROBIN ", `metric`: `avg_turns`", "invalid_value", "metric", "table"},
        {"matchups", ROBIN ", `set`: {`kind`: `contest`}", "invalid_value", "scenario.kind", "battle"},
        {"matchups", "`scenario`: {`waves`: []}, `roster`: " THREE, "invalid_value", "scenario.waves", "against"},
        {"matchups", "`scenario`: {`player`: {`hp`: 1}}, `set`: {`player.hp`: 2}, `roster`: " THREE, "unread_path",
         "set.player\\.hp", "roster"},
        {"matchups", circle(*state, 317), "limit_exceeded", "roster", "100000"},
        {"matchups", ROBIN SAMPLED ", `trials`: 1e10", "use_a_job", "trials", "job"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roster_meets_each_enemy_as_the_player),
        cmocka_unit_test(a_round_robin_averages_both_sides),
        cmocka_unit_test(a_draw_is_a_win_for_neither),
        cmocka_unit_test(sampled_intervals_cover_the_truth),
        cmocka_unit_test(every_cycle_is_listed_once_up_to_a_limit),
        cmocka_unit_test(luck_makes_no_cycle_of_equals_and_threads_change_nothing),
        cmocka_unit_test(a_warning_points_into_the_roster),
        cmocka_unit_test(bad_requests_are_refused_with_their_path),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
