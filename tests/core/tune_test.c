// Bands, extremes, several goals, several values and rows, against closed forms and against reading a whole table.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

#define DUEL                                                                                                         \
    "`scenario`: {`player`: {`hp`: 100, `atk`: 12, `acc`: 0.9, `crit`: 0.1}, `enemy`: {`hp`: 140, `atk`: 9, `acc`: " \
    "0.85, `crit`: 0.05}}"
#define GRID "`vary`: [{`path`: `enemy.hp`, `from`: 20, `to`: 260}, {`path`: `enemy.atk`, `from`: 4, `to`: 30}]"

// Every blow does 1, so a won fight lasts enemy.hp turns and leaves player.hp - enemy.hp + 1.
#define STEADY                                                                                                        \
    "`scenario`: {`player`: {`hp`: 30, `atk`: 1}, `enemy`: {`hp`: 10, `atk`: 1}, `rules`: {`defaults`: {`variance`: " \
    "0}}}"

// One hit kills and the enemy never misses, so the win rate is the player's chance to hit.
#define CHANCE_OF(formula)                                         \
    "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `acc`: `=" formula \
    "`}, `enemy`: {`hp`: 1, `atk`: 5}, `params`: {`x`: 10, `y`: 10}}"
#define HILL   \
    CHANCE_OF( \
        "0.9 / (1 + (params.x - 37) * (params.x - 37) / 400 + (params.y - params.x) * (params.y - params.x) / 50)")

static const tb_value *expect_tune(tb_arena *arena, const char *fields, const char *values, const char *status)
{
    const tb_value *answer = ask(arena, "tune", fields), *wanted = json(arena, "[%s]", values);
    assert_int_equal(at(answer, "values")->count, wanted->count);
    for (int i = 0; i < wanted->count; i++)
        if (!same(at(answer, "values")->items[i], wanted->items[i]))
            fail_msg("value %d is %g, not that of [%s]", i, at(answer, "values")->items[i]->number, values);
    assert_string_equal(at(answer, "status")->text, status);
    return answer;
}

static void a_band_is_entered_at_the_edge_nearest_the_present_value(void **state)
{
    expect_tune(*state, STEADY ", `target`: {`avg_turns`: [17, 25]}", "17", "tuned");
    expect_tune(*state, STEADY ", `target`: {`avg_turns`: [2, 6.5]}", "6", "tuned");
    expect_tune(*state, STEADY ", `target`: [5, 25], `metric`: `avg_turns`", "10", "tuned");
}

static void only_a_given_tolerance_widens_a_band(void **state)
{
    expect_tune(*state, STEADY ", `target`: {`avg_turns`: [20.1, 20.5]}", "20", "cliff");
    expect_tune(*state, STEADY ", `target`: {`avg_turns`: [20.1, 20.5]}, `tolerance`: 0.1", "20", "tuned");
    expect_tune(*state, STEADY ", `target`: {`avg_turns`: [20.1, 20.5]}, `pick`: `at_least`", "21", "cliff");
}

static void a_cliff_away_from_the_value_chosen_is_pointed_out(void **state)
{
    const tb_value *far = expect_tune(*state, STEADY ", `target`: 0.7", "10", "cliff");
    assert_string_equal(at(far, "warnings/0/message")->text,
                        "win_rate jumps across the target, from 1 to 0, between enemy.hp 30 and 31");
    assert_int_equal(at(expect_tune(*state, STEADY ", `target`: 0.4", "31", "cliff"), "warnings")->count, 0);
}

static void max_and_min_find_the_peak_and_the_nearest_of_equals(void **state)
{
    // With y at 10, the hill's slope is 0 at x = 13.
    const tb_value *whole =
        expect_tune(*state, HILL ", `target`: `max`, `vary`: {`path`: `params.x`, `from`: 0, `to`: 99}", "13", "tuned");
    assert_true(number(whole, "exhaustive") == 1 && number(whole, "monotone") == 0);
    assert_int_equal(at(whole, "warnings")->count, 0);
    const tb_value *open =
        expect_tune(*state, HILL ", `target`: {`loss_rate`: `min`}, `vary`: `params.x`", "13", "tuned");
    assert_string_equal(at(open, "warnings/0/code")->text, "not_monotone");
    expect_tune(*state, STEADY ", `target`: `min`", "31", "tuned");
    expect_tune(*state, STEADY ", `target`: `max`", "10", "tuned");
    expect_tune(*state, HILL ", `target`: `max`, `vary`: [`params.x`, `params.y`]", "37, 37", "tuned");
}

static void goals_that_pull_apart_are_weighed_by_their_tolerances(void **state)
{
    // The misses are (hp - 10) / a and (22 - hp) / b.
#define APART STEADY ", `target`: {`avg_turns`: 10, `avg_hp_left`: 9}, `tolerance`: "
    expect_tune(*state, APART "1", "16", "unreachable");
    expect_tune(*state, APART "{`avg_turns`: 1, `avg_hp_left`: 3}", "13", "unreachable");
    expect_tune(*state, APART "{`avg_turns`: 10, `avg_hp_left`: 2}", "20", "tuned");
}

static void two_values_meet_two_goals_from_a_plateau(void **state)
{
    const tb_value *answer = expect_tune(
        *state,
        STEADY
        ", `target`: {`avg_turns`: 120, `avg_hp_left`: 40}, `vary`: [`enemy.hp`, `player.hp`], `set`: {`enemy.hp`: 50}",
        "120, 159", "tuned");
    assert_int_equal(at(answer, "neighbours")->count, 4);
    assert_near(number(answer, "neighbours/2/values/player.hp"), 158, 0);
    assert_near(number(answer, "neighbours/2/metrics/avg_hp_left"), 39, 1e-9);
}

static double miss_of(const tb_value *result, double win_rate, double turns)
{
    return fmax(fabs(number(result, "metrics/win_rate") - win_rate) / 0.02,
                fabs(number(result, "metrics/avg_turns") - turns) / (0.05 * turns));
}

static void a_joint_tune_agrees_with_reading_the_whole_table_at_a_small_part_of_the_cost(void **state)
{
    const tb_value *rows = at(ask(*state, "table", DUEL ", " GRID), "rows");
    for (int percent = 10; percent < 100; percent += 20) {
        for (int turns = 3; turns < 30; turns += 4) {
            double least = INFINITY, rate = percent / 100.0;
            for (int i = 0; i < rows->count; i++)
                least = fmin(least, miss_of(rows->items[i], rate, turns));
            const tb_value *answer =
                ask(*state, "tune",
                    tb_format(*state, "%s, `target`: {`win_rate`: %g, `avg_turns`: %d}", DUEL ", " GRID, rate, turns));
            assert_near(miss_of(answer, rate, turns), least, 1e-9);
            assert_int_equal(*at(answer, "status")->text == 't', least <= 1);
            assert_in_range(number(answer, "evaluations"), 1, least <= 1 ? 150 : 400);
        }
    }
}

static void three_values_meet_three_goals_and_a_sampled_answer_is_verified(void **state)
{
    const tb_value *answer =
        ask(*state, "tune",
            DUEL ", `target`: {`win_rate`: 0.8, `avg_turns`: [19, 21], `avg_hp_left`: 50}, `vary`: [`enemy.hp`, "
                 "`enemy.atk`, `player.hp`], `method`: `sampled`, `trials`: 2000");
    assert_string_equal(at(answer, "status")->text, "tuned");
    assert_near(number(answer, "metrics/win_rate"), 0.8, 0.02);
    assert_near(number(answer, "metrics/avg_turns"), 20, 1);
    assert_near(number(answer, "metrics/avg_hp_left"), 50, 2.5);
    assert_near(number(answer, "verification/metrics/win_rate"), 0.8, 0.06);
    assert_in_range(number(answer, "evaluations"), 1, 300);
}

static void cases_are_tuned_together_with_a_number(void **state)
{
    // Only blows of 2 end a fight in 50 turns with 200 - 2 x 49 HP left.
    expect_tune(*state,
                STEADY
                ", `set`: {`player.hp`: 200}, `target`: {`avg_turns`: 50, `avg_hp_left`: 102}, `vary`: [{`name`: "
                "`foe`, `cases`: [{`name`: `weak`}, "
                "{`name`: `strong`, `set`: {`enemy.atk`: 3}}, {`name`: `fair`, `set`: {`enemy.atk`: 2}}]}, `enemy.hp`]",
                "`fair`, 50", "tuned");
}

static void values_that_the_scenario_refuses_only_bound_an_open_search(void **state)
{
    const tb_value *answer = ask(*state, "tune",
                                 "`scenario`: {`player`: {`hp`: 30, `atk`: 1}, `enemy`: {`hp`: `=params.x - params.y`, "
                                 "`atk`: 1}, `params`: {`x`: 20, `y`: 10}}, "
                                 "`target`: {`avg_turns`: 0.5}, `vary`: [`params.x`, `params.y`]");
    assert_string_equal(at(answer, "status")->text, "unreachable");
    assert_near(number(answer, "values/params.x") - number(answer, "values/params.y"), 1, 0);
}

static void a_search_that_runs_out_says_so(void **state)
{
    const tb_value *answer = ask(*state, "tune",
                                 DUEL ", `target`: {`win_rate`: 0.8, `loss_rate`: 0.8}, `vary`: [`enemy.hp`, "
                                      "`enemy.atk`, `enemy.acc`, `player.hp`, `player.atk`, `player.acc`]");
    assert_string_equal(at(answer, "status")->text, "unreachable");
    assert_near(number(answer, "metrics/win_rate"), 0.5, 0.01);
    assert_non_null(at(answer, "warnings/code=search_cut_short"));
    assert_in_range(number(answer, "evaluations"), 2000, 2012);
}

static void an_end_off_the_steps_is_tried(void **state)
{
#define TURNS(target, ends) \
    STEADY ", `target`: {`avg_turns`: " target "}, `vary`: {`path`: `enemy.hp`, `step`: 7, " ends "}"
    assert_near(number(expect_tune(*state, TURNS("25", "`from`: 1, `to`: 25"), "25", "tuned"), "evaluations"), 5, 0);
    expect_tune(*state, TURNS("1", "`from`: 25, `to`: 1"), "1", "tuned");
    expect_tune(*state, TURNS("28", "`to`: 28"), "28", "tuned");
    expect_tune(*state, TURNS("2", "`from`: 2"), "2", "tuned");
}

static bool take_70_rows(void *context, const tb_value *row)
{
    int *taken = context;
    assert_near(number(row, "at/player.hp"), 20 + ++*taken, 0);
    assert_near(number(row, "values/enemy.hp"), 20 + *taken - 4, 0);
    return *taken < 70;
}

static void rows_are_tuned_one_by_one_and_stream_in_order(void **state)
{
    int taken = 0;
    tb_runtime runtime = backwards_runtime();
    tb_analysis_options options = tb_analysis_defaults();
    options.on_row = take_70_rows;
    options.context = &taken;
    tb_error error = {0};
    const tb_value *request =
        json(*state, "{%s}",
             STEADY ", `target`: {`avg_hp_left`: 5}, `for_each`: {`path`: `player.hp`, `from`: 21, `to`: 190}");
    assert_null(tb_analyse("tune", request, &options, &runtime, *state, &error));
    assert_true(tb_failed_with(&error, TB_ERROR_STOPPED) && taken == 70);
}

static void each_of_a_roster_is_tuned_from_its_own_value(void **state)
{
    const tb_value *answer =
        ask(*state, "tune",
            STEADY ", `target`: {`avg_turns`: [12, 20]}, `for_each`: {`path`: `enemy`, `values`: [{`hp`: 3, `atk`: 1}, "
                   "{`HP`: 15, `atk`: 1, `luck`: 1}, {`hp`: 28, `atk`: 1}]}");
    static const double wanted[] = {12, 15, 20};
    for (int i = 0; i < TB_COUNT(wanted); i++) {
        assert_near(number(at(answer, "rows")->items[i], "values/enemy.hp"), wanted[i], 0);
        assert_int_equal(at(at(answer, "rows")->items[i], "warnings")->count, i == 1);
    }
    assert_string_equal(at(answer, "metric")->text, "avg_turns");
    assert_string_equal(at(answer, "warnings/code=unused_stat/path")->text, "scenario.enemy.luck");
}

static void a_wrong_tune_is_refused_at_its_place(void **state)
{
    static const refusal refusals[] = {
        {"tune", DUEL, "missing_field", "target", "band"},
        {"tune", DUEL ", `target`: `most`", "invalid_value", "target", "\"max\""},
        {"tune", DUEL ", `target`: 0.5, `method`: `classic`, `vary`: {`name`: `n`, `cases`: [{`name`: `a`}]}",
         "invalid_value", "vary", "enemy.hp only"},
        {"tune", DUEL ", `target`: {}", "invalid_value", "target", "each metric"},
        {"tune", DUEL ", `target`: [0.7]", "invalid_value", "target", "two numbers"},
        {"tune", DUEL ", `target`: [0.7, 0.6]", "invalid_value", "target", "[0.6, 0.7]"},
        {"tune", DUEL ", `target`: [0.6, 70]", "invalid_value", "target.1", "fraction"},
        {"tune", DUEL ", `target`: {`win_rate`: `max`, `avg_turns`: 9}", "invalid_value", "target.win_rate",
         "other goals"},
        {"tune", DUEL ", `target`: `max`, `tolerance`: 0.1", "invalid_value", "tolerance", "leave it out"},
        {"tune", DUEL ", `target`: 0.5, `tolerance`: {`avg_turns`: 1}", "unknown_field", "tolerance.avg_turns",
         "win_rate"},
        {"tune", DUEL ", `target`: [0.5, 0.6], `method`: `classic`", "invalid_value", "method", "one number"},
        {"tune", DUEL ", `target`: 0.5, `vary`: [`enemy.hp`, `enemy.HP`]", "overlapping_paths", "vary.1", "overlap"},
        {"tune", DUEL ", `target`: 0.5, `vary`: `rules.max_turns`", "invalid_value", "vary", "not written"},
        {"tune", DUEL ", `target`: 0.5, `vary`: `rules.max_turn`", "unread_path", "vary", "'max_turns'"},
        {"tune", HILL ", `target`: 0.5, `vary`: `player.acc`", "invalid_value", "vary", "formula"},
        {"tune", DUEL ", `target`: 0.5, `for_each`: `player.hp`", "missing_field", "for_each", "values"},
        {"tune", DUEL ", `target`: 0.5, `for_each`: {`path`: `enemy.hp`, `values`: [5]}", "overlapping_paths", "vary",
         "overlap"},
        {"tune",
         DUEL ", `target`: 0.5, `for_each`: {`path`: `enemy.hp`, `values`: [10, 1000]}, `vary`: {`name`: `n`, `cases`: "
              "[{`name`: `a`}, {`name`: `b`, `set`: {`enemy.hp`: 9}}]}",
         "overlapping_paths", "vary.cases.1.set.enemy\\.hp", "overlap"},
        {"tune", DUEL ", `target`: 0.5, `vary`: {`name`: `n`, `cases`: [{`name`: `a`}, {`name`: `a`}]}",
         "invalid_value", "vary.cases.1.name", "two cases"},
        {"tune", DUEL ", `target`: 0.5, `for_each`: {`path`: `player.hpp`, `values`: [5]}", "unread_path",
         "for_each.path", "'player.hp'"},
        {"tune", DUEL ", `target`: 0.5, `for_each`: {`path`: `player.hp`, `values`: [5, -1, -2]}", "invalid_value",
         "scenario.player.hp", "player.hp = -1"},
        {"tune",
         DUEL ", `target`: 0.5, `method`: `sampled`, `trials`: 1e6, `for_each`: {`path`: `player.hp`, `from`: 1, `to`: "
              "9000}",
         "use_a_job", "trials", "job"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void the_value_answered_is_the_whole_one_that_was_played(void **state)
{
#define HP(turns, axis) STEADY ", `target`: {`avg_turns`: " #turns "}, `vary`: {`path`: `enemy.hp`, " axis "}"
    expect_tune(*state, HP(13, "`from`: 5, `to`: 25, `step`: 2.5"), "13", "tuned");
    expect_tune(*state, HP(13, "`step`: 2.5"), "13", "tuned");
    expect_tune(*state, HP(13, "`values`: [3, 12.5, 20]"), "13", "tuned");
    expect_tune(*state, HP(13, "`from`: 5.5, `to`: 25.5") ", `set`: {`enemy.hp`: `=5 + 5`}", "13", "tuned");
    const tb_value *fine = expect_tune(*state, HP(13, "`from`: 5, `to`: 25, `step`: 0.1"), "13", "tuned");
    assert_near(number(fine, "neighbours/0/values/enemy.hp"), 12, 0);
}

static void an_open_search_ends_on_a_plateau_and_says_how_far_it_went(void **state)
{
    // From an atk of 175 even the weakest hit kills, and 0.8 x 174 rounds to 139. The enemy needs 5 turns or more.
    const tb_value *most = ask(*state, "tune", DUEL ", `target`: `max`, `vary`: `player.atk`");
    assert_string_equal(at(most, "method")->text, "exact");
    assert_near(number(most, "metrics/win_rate"), 1, 1e-9);
    assert_in_range(number(most, "values/player.atk"), 26, 175);
    const tb_value *blind =
        ask(*state, "tune", DUEL ", `target`: 0.7, `vary`: `player.atk`, `set`: {`player.acc`: 0.05}");
    assert_string_equal(at(blind, "method")->text, "exact");
    assert_string_equal(at(blind, "status")->text, "unreachable");
    assert_near(number(blind, "values/player.atk"), 175, 0);
    assert_non_null(strstr(at(blind, "warnings/code=search_ended/message")->text, "'to' would take it further"));
}

static void a_curve_that_has_yet_to_move_is_followed(void **state)
{
    expect_tune(*state, CHANCE_OF("params.x < 5e6 ? 0.1 : 0.9") ", `target`: 0.9, `vary`: `params.x`", "5e6", "tuned");
}

static void a_limit_that_ends_the_search_is_told(void **state)
{
    const tb_value *answer =
        expect_tune(*state, STEADY ", `set`: {`player.max_hp`: 40}, `target`: {`avg_hp_left`: 50}, `vary`: `player.hp`",
                    "40", "unreachable");
    assert_non_null(
        strstr(at(answer, "warnings/code=search_ended/message")->text, "to 40; the scenario allows nothing higher"));
}

static void a_cliff_that_the_default_step_may_have_made_is_doubted(void **state)
{
#define SCALED STEADY ", `set`: {`params.m`: 1, `enemy.hp`: `=10 * params.m`}, `target`: {`avg_turns`: 14}, `vary`: "
    assert_non_null(at(expect_tune(*state, SCALED "`params.m`", "1", "cliff"), "warnings/code=default_step"));
    assert_int_equal(at(expect_tune(*state, SCALED "{`path`: `params.m`, `step`: 1}", "1", "cliff"), "warnings")->count,
                     0);
    expect_tune(*state, SCALED "{`path`: `params.m`, `step`: 0.1}", "1.4", "tuned");
}

static void a_factor_of_0_takes_fractions(void **state)
{
#define ARCH                                                      \
    CHANCE_OF("0.1 + 0.3 * params.y * params.x * (1 - params.x)") \
    ", `set`: {`params.x`: 0}, `vary`: {`path`: `params.x`, `from`: 0, `to`: 1}, `target`: "
    assert_int_equal(at(expect_tune(*state, ARCH "`max`", "0.5", "tuned"), "warnings")->count, 0);
    expect_tune(*state, ARCH "0.85", "0.5", "tuned");
}

static void steps_of_1_over_what_may_be_a_share_are_doubted(void **state)
{
#define GABLE CHANCE_OF("1 / params.y + max(0, min(params.x, 1 - params.x))") ", `vary`: {`path`: `params.x`, "
    assert_non_null(at(expect_tune(*state, GABLE "`from`: 0, `to`: 1}, `target`: `max`", "1", "tuned"),
                       "warnings/code=default_step"));
    assert_non_null(at(expect_tune(*state, GABLE "`from`: 0, `to`: 1}, `target`: 0.6", "1", "unreachable"),
                       "warnings/code=default_step"));
    const tb_value *fine =
        expect_tune(*state, GABLE "`from`: 0, `to`: 1, `step`: 0.1}, `target`: `max`", "0.5", "tuned");
    assert_int_equal(at(fine, "warnings")->count, 0);
}

static void a_goal_just_before_the_metric_runs_out_is_found(void **state)
{
    // Blows of 15 leave stairs 15 HP wide. 48 turns leave 200 - 47 x 4 = 12, and past 50 nobody wins.
    expect_tune(*state,
                STEADY ", `set`: {`player`: {`hp`: 200, `atk`: 15}, `enemy`: {`hp`: 100, `atk`: 4}}, "
                       "`target`: {`avg_hp_left`: [11, 13]}",
                "706", "tuned");
}

static void a_joint_search_leaves_a_hollow_and_admits_what_it_has_not_tried(void **state)
{
#define HOLLOW                                                                                                    \
    "`scenario`: {`player`: {`hp`: 77, `atk`: 20, `acc`: 0.9, `crit`: 0.1, `variance`: 0}, `enemy`: {`hp`: 148, " \
    "`atk`: 16, `acc`: 0.85}}, `vary`: [`enemy.hp`, `enemy.crit`], `target`: {`win_rate`: [0.73, 0.75], `avg_turns`: "
    const tb_value *found = ask(*state, "tune", HOLLOW "[3.6, 4]}");
    assert_near(number(found, "metrics/win_rate"), 0.74, 0.01);
    assert_near(number(found, "metrics/avg_turns"), 3.8, 0.2);
    assert_int_equal(at(found, "warnings")->count, 0);
    assert_non_null(at(ask(*state, "tune", HOLLOW "50}"), "warnings/code=not_exhaustive"));
}

static void cases_have_no_order_to_turn_back_in(void **state)
{
    const tb_value *answer =
        expect_tune(*state,
                    STEADY ", `target`: {`avg_turns`: 5}, `vary`: {`name`: `foe`, `cases`: [{`name`: `a`}, {`name`: "
                           "`b`, `set`: {`enemy.hp`: 20}}, {`name`: `c`, `set`: {`enemy.hp`: 5}}]}",
                    "`c`", "tuned");
    assert_int_equal(at(answer, "warnings")->count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_band_is_entered_at_the_edge_nearest_the_present_value),
        cmocka_unit_test(only_a_given_tolerance_widens_a_band),
        cmocka_unit_test(a_cliff_away_from_the_value_chosen_is_pointed_out),
        cmocka_unit_test(max_and_min_find_the_peak_and_the_nearest_of_equals),
        cmocka_unit_test(goals_that_pull_apart_are_weighed_by_their_tolerances),
        cmocka_unit_test(two_values_meet_two_goals_from_a_plateau),
        cmocka_unit_test(a_joint_tune_agrees_with_reading_the_whole_table_at_a_small_part_of_the_cost),
        cmocka_unit_test(three_values_meet_three_goals_and_a_sampled_answer_is_verified),
        cmocka_unit_test(cases_are_tuned_together_with_a_number),
        cmocka_unit_test(values_that_the_scenario_refuses_only_bound_an_open_search),
        cmocka_unit_test(a_search_that_runs_out_says_so),
        cmocka_unit_test(an_end_off_the_steps_is_tried),
        cmocka_unit_test(rows_are_tuned_one_by_one_and_stream_in_order),
        cmocka_unit_test(each_of_a_roster_is_tuned_from_its_own_value),
        cmocka_unit_test(a_wrong_tune_is_refused_at_its_place),
        cmocka_unit_test(the_value_answered_is_the_whole_one_that_was_played),
        cmocka_unit_test(an_open_search_ends_on_a_plateau_and_says_how_far_it_went),
        cmocka_unit_test(a_curve_that_has_yet_to_move_is_followed),
        cmocka_unit_test(a_limit_that_ends_the_search_is_told),
        cmocka_unit_test(a_cliff_that_the_default_step_may_have_made_is_doubted),
        cmocka_unit_test(a_factor_of_0_takes_fractions),
        cmocka_unit_test(steps_of_1_over_what_may_be_a_share_are_doubted),
        cmocka_unit_test(a_goal_just_before_the_metric_runs_out_is_found),
        cmocka_unit_test(a_joint_search_leaves_a_hollow_and_admits_what_it_has_not_tried),
        cmocka_unit_test(cases_have_no_order_to_turn_back_in),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
