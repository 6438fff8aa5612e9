// Fights on which the engines' short cuts could go wrong: folding, ranges, the race's memory and the dropped tail.
#include <math.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

enum { TRIALS = 20000 };

// `spread` bounds the standard deviation of one fight's figure.
static void expect_everywhere(tb_arena *arena, const char *pointer, double mean, double spread, const char *scenario)
{
    const char *fields = tb_format(arena, "`scenario`: {%s}, `trials`: %d, `method`: ", scenario, TRIALS);
    assert_near(number(ask(arena, "evaluate", tb_format(arena, "%s`exact`", fields)), pointer), mean, 1e-9);
    tb_runtime runtime = tb_runtime_defaults();
    for (runtime.kernel = TB_KERNEL_SCALAR; runtime.kernel <= tb_kernel_best(); runtime.kernel++)
        assert_near(number(ask_on(&runtime, arena, "evaluate", tb_format(arena, "%s`sampled`", fields)), pointer), mean,
                    1e-9 + 4 * spread / sqrt(TRIALS));
}

static void a_status_on_part_of_a_party_leaves_the_others_damage_alone(void **state)
{
    static const char holders[] = "{`def`: 50, `k`: 10, `statuses`: [`guard`]}, "
                                  "{`def`: 100, `k`: 20, `statuses`: [`guard`]}",
                      other[] = "{`def`: 1}";
    static const char scenario[] =
        "`player`: [%s, %s], `enemy`: {`target`: `random_foe`}, `statuses`: {`guard`: {`modify`: {`def`: "
        "`a.def + a.k`}}}, `actions`: {`attack`: {`when`: `foes == 3`, `damage`: `200 - b.def + d6`}}, "
        "`rules`: {`max_turns`: 1, `defaults`: {`hp`: 1000}}, `metrics`: {`lost`: `1000 - a.hp`}";
    double mean = (140 + 80 + 199) / 3.0 + 3.5;
    expect_everywhere(*state, "metrics/lost", mean, 50, tb_format(*state, scenario, holders, other));
    expect_everywhere(*state, "metrics/lost", mean, 50, tb_format(*state, scenario, other, holders));
}

static void a_branch_not_taken_leaves_no_trace(void **state)
{
    static const char scenario[] =
        "`player`: {`hp`: 1000, `policy`: []}, `enemy`: {`hp`: 1, `n`: 0}, `rules`: {`max_turns`: 1}, "
        "`actions`: {`attack`: {`damage`: `%s`, `after`: `a.n = %d`}}, `metrics`: {`lost`: `1000 - a.hp`}";
    expect_everywhere(*state, "metrics/lost", 103.5, 2,
                      tb_format(*state, scenario, "a.n == 0 ? 100 + d6 : floor(10 / a.n) + d6", 500));
    expect_everywhere(*state, "metrics/lost", 11, 0,
                      tb_format(*state, scenario, "10 + (a.n == 0 ? 1 : turn % a.n)", 2));
    expect_everywhere(*state, "metrics/lost", 11, 0,
                      tb_format(*state, scenario, "10 + (a.n == 0 || floor(1 / a.n))", 2));
}

static void best_play_replays_a_roll_that_always_deals_the_same(void **state)
{
    const tb_value *replay =
        ask(*state, "replay",
            "`trial`: 0, `scenario`: {`player`: {`hp`: 100, `atk`: 0, `policy`: {`optimal`: [`jab`, `attack`]}}, "
            "`enemy`: {`hp`: 10, `atk`: 3, `crit`: 0.9}, `actions`: {`jab`: {`damage`: `chance(0.5) ? 1.2 : 1`}}}");
    assert_string_equal(at(replay, "outcome")->text, "win");
    assert_true(number(replay, "turns") >= 10);
}

static void a_race_for_little_hp_may_follow_one_for_very_much(void **state)
{
    // One great blow ends either fight, and so does one small blow the second.
    const tb_value *answer =
        ask(*state, "table",
            "`scenario`: {`player`: {`hp`: 1}, `enemy`: {`hp`: 1, `policy`: []}, `actions`: {`attack`: "
            "{`damage`: `chance(0.5) ? 900000000 : 10`}}}, `vary`: [{`path`: `enemy.hp`, `values`: [1e9, 10, 20]}]");
    assert_near(number(answer, "rows/0/metrics/avg_turns"), 4, 1e-9);
    assert_near(number(answer, "rows/1/metrics/avg_turns"), 1, 1e-9);
    assert_near(number(answer, "rows/2/metrics/avg_turns"), 1.5, 1e-9);
}

static void a_figure_that_doubles_as_its_chance_halves_is_followed_to_the_end(void **state)
{
    // Each of the 200 rounds adds 1 to the mean, and so does the timeout.
    const tb_value *answer =
        ask(*state, "evaluate",
            "`method`: `exact`, `scenario`: {`player`: {`hp`: 1, `gold`: 1}, `enemy`: {`hp`: 1, `policy`: []}, "
            "`actions`: {`attack`: {`hit`: `chance(0.5)`, `damage`: 1, `before`: `a.gold *= 2`}}, "
            "`metrics`: {`gold`: `a.gold`}}");
    assert_near(number(answer, "metrics/gold"), 201, 1e-9);
}

static void hp_follows_a_max_hp_that_falls_as_the_turn_starts(void **state)
{
    expect_everywhere(*state, "metrics/left", 30, 0,
                      "`player`: {`hp`: 100, `policy`: [], `statuses`: [`wither`]}, `enemy`: {`hp`: 1, `policy`: []}, "
                      "`statuses`: {`wither`: {`on_turn_start`: `a.max_hp = 30`}}, `rules`: {`max_turns`: 1}, "
                      "`metrics`: {`left`: `a.hp`}");
}

static void a_stat_that_steps_reaches_its_cap_or_has_none(void **state)
{
    static const char scenario[] =
        "`player`: {`hp`: 9, `n`: 0, `statuses`: [`grow`], `policy`: []}, `enemy`: {`hp`: 1, `policy`: []}, "
        "`statuses`: {`grow`: {`on_round_end`: `%s`}}, `rules`: {`max_turns`: 40}, `metrics`: {`n`: `a.n`}";
    expect_everywhere(*state, "metrics/n", 100, 0, tb_format(*state, scenario, "a.n = min(100, a.n + 8)"));
    expect_everywhere(*state, "metrics/n", -200, 0, tb_format(*state, scenario, "a.n = max(-200, a.n - 8)"));
    expect_everywhere(*state, "metrics/n", -4e9, 0, tb_format(*state, scenario, "a.n -= 1e8"));
}

// The rule that offers `bolt` cannot hold until the free action, which is written after it, has been used.
static void a_free_action_may_open_the_way_to_another(void **state)
{
    expect_everywhere(*state, "metrics/lost", 7, 0,
                      "`player`: {`hp`: 100, `policy`: []}, `enemy`: {`hp`: 1, `n`: 0, `statuses`: [`calm`], "
                      "`policy`: [{`when`: `a.n == 1`, `use`: `bolt`}, `focus`]}, "
                      "`statuses`: {`calm`: {`on_turn_start`: `a.n = 0`}}, `rules`: {`max_turns`: 1}, "
                      "`actions`: {`focus`: {`free`: true, `target`: `self`, `effect`: `a.n = 1`}, "
                      "`bolt`: {`damage`: 7}}, `metrics`: {`lost`: `100 - a.hp`}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_status_on_part_of_a_party_leaves_the_others_damage_alone),
        cmocka_unit_test(a_branch_not_taken_leaves_no_trace),
        cmocka_unit_test(best_play_replays_a_roll_that_always_deals_the_same),
        cmocka_unit_test(a_race_for_little_hp_may_follow_one_for_very_much),
        cmocka_unit_test(a_figure_that_doubles_as_its_chance_halves_is_followed_to_the_end),
        cmocka_unit_test(hp_follows_a_max_hp_that_falls_as_the_turn_starts),
        cmocka_unit_test(a_stat_that_steps_reaches_its_cap_or_has_none),
        cmocka_unit_test(a_free_action_may_open_the_way_to_another),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
