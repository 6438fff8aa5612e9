// The analyses through tb_analyse. Most use a game with a closed form: one hit kills, so with hit chances p and q the
// player, who strikes first, wins p / (p + q - pq).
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
#define COINS                                                                                                          \
    "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `Acc`: 0.5}, `enemy`: [{`name`: `Mr. Rat`, `hp`: 1, `atk`: 5, `acc`: " \
    "0.5}]}"
#define STEADY                                                                                                        \
    "`scenario`: {`player`: {`hp`: 30, `atk`: 1}, `enemy`: {`id`: `rat`, `hp`: 10, `atk`: 1}, `rules`: {`defaults`: " \
    "{`variance`: 0}}}"

static double coin_win_rate(double p, double q)
{
    return p / (p + q - p * q);
}

static void a_path_picks_by_name_index_or_any_case_and_may_create(void **state)
{
    static const char *const halved[] = {COINS ", `set`: {`enemy.Mr\\\\. Rat.acc`: 0.25}",
                                         COINS ", `set`: {`enemy.0.ACC`: `25%`}"};
    for (int i = 0; i < TB_COUNT(halved); i++)
        assert_near(number(ask(*state, "evaluate", halved[i]), "metrics/win_rate"), coin_win_rate(0.5, 0.25), 1e-9);
    const tb_value *answer = ask(*state, "evaluate", COINS ", `set`: {`rules.max_turns`: 1, `player.0.acc`: 0.3}");
    assert_near(number(answer, "metrics/timeout_rate"), 0.7 * 0.5, 1e-9);
    assert_near(number(ask(*state, "evaluate", STEADY ", `set`: {`enemy.rat.hp`: 7}"), "metrics/avg_turns"), 7, 1e-9);
}

static void a_wrong_request_is_refused_at_its_place(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", "`player`: {`hp`: 1}, `enemy`: {`hp`: 1}", "missing_field", "scenario", "wraps"},
        {"sensitivity", DUEL ", `vary`: `rules.max_turns`", "invalid_value", "vary", "not written"},
        {"evaluate", DUEL ", `set`: {`enemy.hpp`: 1}", "unread_path", "set.enemy\\.hpp", "'enemy.hp'"},
        {"evaluate", DUEL ", `set`: {`enemy.hp.x`: 1}", "unknown_path", "set.enemy\\.hp\\.x", "single value"},
        {"evaluate", COINS ", `set`: {`enemy.Mr Rat.hp`: 1}", "unknown_path", "set.enemy\\.Mr Rat\\.hp", "Mr. Rat"},
        {"evaluate", DUEL ", `set`: {`enemy`: {}, `enemy.hp`: 1}", "overlapping_paths", "set.enemy\\.hp", "overlap"},
        {"evaluate", "`scenario`: {`enemy`: [{`name`: `a`}, {`id`: `a`}]}, `set`: {`enemy.a.hp`: 1}", "ambiguous_path",
         "set.enemy\\.a\\.hp", "id"},
        {"evaluate", DUEL ", `metric`: `winrate`", "unknown_name", "metric", "win_rate"},
        {"evaluate", DUEL ", `seed`: -1", "invalid_value", "seed", "text"},
        {"evaluate", DUEL ", `labels`: {`commit`: 5}", "invalid_value", "labels.commit", "text"},
        {"evaluate", DUEL ", `trials`: 5, `precision`: 0.1", "invalid_value", "precision", "not both"},
        {"evaluate", DUEL ", `method`: `sampled`, `trials`: 1e10", "use_a_job", "trials", "job"},
        {"evaluate", DUEL ", `method`: `sampled`, `precision`: 1e-7", "limit_exceeded", "precision", "wider"},
        {"evaluate", DUEL ", `method`: `classic`, `trials`: 10000001", "invalid_value", "trials", "10000000"},
        {"table", DUEL ", `vary`: `enemy.hp`", "missing_field", "vary", "values"},
        {"table", DUEL ", `vary`: {`path`: `enemey.hp`, `values`: [1]}", "unknown_path", "vary.path", "'enemy'"},
        {"table", DUEL ", `vary`: {`path`: `enemy.hp`, `from`: 1, `to`: 100001}", "limit_exceeded", "vary", "100000"},
        {"table", DUEL ", `vary`: {`path`: `enemy.hp`, `from`: 1, `to`: 2, `step`: 0}", "invalid_value", "vary.step",
         "above 0"},
        {"table", DUEL ", `vary`: {`path`: `enemy.hp`, `values`: [5, -1, -2]}", "invalid_value", "scenario.enemy.hp",
         "enemy.hp = -1"},
        {"table",
         DUEL ", `vary`: [{`path`: `enemy.hp`, `values`: [5]}, {`name`: `n`, `cases`: [{`name`: `a`, `set`: "
              "{`enemy.HP`: 1}}]}]",
         "overlapping_paths", "vary.1.cases.0.set.enemy\\.HP", "overlap"},
        {"tune", DUEL ", `target`: 70", "invalid_value", "target", "0.7"},
        {"tune", DUEL ", `target`: {`turns`: 9}", "unknown_name", "target.turns", "avg_turns"},
        {"tune", DUEL ", `target`: 0.5, `vary`: `enemy.def`", "unread_path", "vary", "reads"},
        {"sensitivity", DUEL ", `by`: 10", "invalid_value", "by", "fraction"},
        {"convergence", DUEL ", `sizes`: [1e9]", "use_a_job", "sizes", "job"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void a_table_crosses_its_axes_with_the_last_fastest(void **state)
{
    const tb_value *rows =
        at(ask(*state, "table",
               COINS ", `vary`: [{`name`: `rat`, `cases`: [{`name`: `usual`}, {`name`: `sharp`, `set`: {`enemy.0.acc`: "
                     "1}}]}, {`path`: `player.acc`, `from`: 0.1, `to`: 0.3, `step`: 0.1}]"),
           "rows");
    assert_int_equal(rows->count, 6);
    for (int i = 0; i < rows->count; i++) {
        double p = (i % 3 + 1) / 10.0;
        assert_true(number(rows->items[i], "at/player.acc") == p);
        assert_string_equal(at(rows->items[i], "at/rat")->text, i < 3 ? "usual" : "sharp");
        assert_near(number(rows->items[i], "metrics/win_rate"), coin_win_rate(p, i < 3 ? 0.5 : 1), 1e-9);
    }
}

static bool take_600_rows(void *context, const tb_value *row)
{
    int *taken = context;
    assert_near(number(row, "at/enemy.hp"), ++*taken, 0);
    assert_near(number(row, "metrics/avg_turns"), fmin(*taken, 30), 1e-9);
    return *taken < 600;
}

static void rows_stream_in_order_until_the_caller_has_enough(void **state)
{
    int taken = 0;
    tb_runtime runtime = tb_runtime_defaults();
    tb_analysis_options options = tb_analysis_defaults();
    options.on_row = take_600_rows;
    options.context = &taken;
    tb_error error = {0};
    const tb_value *request = json(*state, "{%s}", STEADY ", `vary`: {`path`: `enemy.hp`, `from`: 1, `to`: 5000}");
    assert_null(tb_analyse("table", request, &options, &runtime, *state, &error));
    assert_true(tb_failed_with(&error, TB_ERROR_STOPPED) && taken == 600);
}

static void a_warning_is_given_once_for_a_whole_table(void **state)
{
    const tb_value *answer = ask(*state, "table",
                                 "`scenario`: {`player`: {`hp`: 9, `atk`: 2, `exp`: 1}, `enemy`: {`atk`: 2}}, `vary`: "
                                 "{`path`: `enemy.hp`, `from`: 1, `to`: 9}");
    assert_int_equal(at(answer, "warnings")->count, 1);
    assert_string_equal(at(answer, "warnings/code=unused_stat/path")->text, "scenario.player.exp");
}

static void the_share_of_work_between_threads_changes_no_bit(void **state)
{
    static const char *const requests[][2] = {
        {"evaluate", DUEL ", `method`: `sampled`, `trials`: 270001, `seed`: `boss`, `detail`: true"},
        {"table", DUEL ", `method`: `sampled`, `trials`: 5000, `vary`: {`path`: `enemy.hp`, `values`: [90, 140]}"},
        {"table", DUEL ", `vary`: {`path`: `enemy.hp`, `from`: 200, `to`: 100, `step`: 7}"},
        {"sensitivity", COINS ", `method`: `sampled`, `trials`: 9000"},
        {"tune", DUEL ", `method`: `sampled`, `trials`: 500, `target`: 0.5, `for_each`: {`path`: `player.hp`, `from`: "
                      "50, `to`: 58}"},
    };
    tb_runtime seven = backwards_runtime();
    for (int i = 0; i < TB_COUNT(requests); i++)
        assert_true(
            same(ask(*state, requests[i][0], requests[i][1]), ask_on(&seven, *state, requests[i][0], requests[i][1])));
}

static void precision_is_met_without_waste(void **state)
{
    const tb_value *rate = ask(*state, "evaluate", COINS ", `method`: `sampled`, `precision`: 0.005");
    assert_true(number(rate, "intervals/win_rate/1") - number(rate, "intervals/win_rate/0") <= 0.01);
    assert_in_range(number(rate, "trials"), 34000, 39000); // 1.96^2 x 2/9 / 0.005^2 is 34,148
    const tb_value *mean =
        ask(*state, "evaluate", COINS ", `method`: `sampled`, `precision`: 0.01, `metric`: `avg_turns`");
    assert_true(number(mean, "intervals/avg_turns/1") - number(mean, "intervals/avg_turns/0") <= 0.02);
    assert_in_range(number(mean, "trials"), 16000, 23000); // the variance of the turns is 4/9, which needs 17,074
}

static void a_sensitivity_report_meets_its_precision_in_its_hardest_row(void **state)
{
    const tb_value *answer = ask(*state, "sensitivity",
                                 COINS ", `set`: {`player.Acc`: 1}, `method`: `sampled`, `precision`: 0.005, "
                                       "`vary`: {`path`: `player.Acc`, `values`: [1, 0.5]}");
    const tb_value *interval = at(answer, "effects/0/rows/1/intervals/win_rate");
    assert_true(number(interval, "1") - number(interval, "0") <= 0.01);
    assert_in_range(number(answer, "base/trials"), 34000, 39000);
}

static void expect_tune(const tb_value *answer, double value, const char *status)
{
    assert_near(at(answer, "values")->items[0]->number, value, 0);
    assert_string_equal(at(answer, "status")->text, status);
}

static void a_tune_picks_a_side_and_says_how_near_it_came(void **state)
{
    // The rate is 0.8 at p = 2/3.
    const tb_value *answer = ask(*state, "tune", COINS ", `target`: 0.8, `vary`: `player.acc`");
    expect_tune(answer, 0.67, "tuned");
    assert_near(number(answer, "neighbours/0/metrics/win_rate"), coin_win_rate(0.66, 0.5), 1e-9);
    assert_near(number(answer, "neighbours/1/values/player.acc"), 0.68, 0);
    expect_tune(ask(*state, "tune", COINS ", `target`: 0.8, `vary`: `player.acc`, `pick`: `at_most`"), 0.66, "tuned");
#define STRICT COINS ", `target`: 0.8, `tolerance`: 1e-6, `vary`: "
    expect_tune(ask(*state, "tune", STRICT "`player.acc`"), 0.666667, "tuned");
    expect_tune(ask(*state, "tune", STRICT "{`path`: `player.acc`, `step`: 0.01}"), 0.67, "cliff");
    expect_tune(ask(*state, "tune", COINS ", `target`: 0.1, `vary`: `enemy.0.acc`"), 1, "unreachable");
    expect_tune(ask(*state, "tune", STEADY ", `target`: 0.4"), 31, "cliff");
    expect_tune(ask(*state, "tune", STEADY ", `target`: 0"), 31, "tuned");
    expect_tune(ask(*state, "tune", STEADY ", `target`: {`avg_hp_left`: 1}"), 30, "tuned");
    answer = ask(*state, "tune",
                 STEADY ", `target`: {`avg_turns`: 17}, `vary`: {`path`: `enemy.hp`, `values`: [20, 5, 17]}");
    expect_tune(answer, 17, "tuned");
    assert_true(number(answer, "exhaustive") == 1 && number(answer, "monotone") == 1);
}

static void a_tune_agrees_with_reading_the_whole_table(void **state)
{
    const tb_value *rows =
        at(ask(*state, "table", DUEL ", `vary`: {`path`: `enemy.hp`, `from`: 1, `to`: 400}"), "rows");
    for (int percent = 1; percent < 100; percent += 7) {
        int best = 0;
        for (int i = 1; i < rows->count; i++)
            if (fabs(number(rows->items[i], "metrics/win_rate") - percent / 100.0) <
                fabs(number(rows->items[best], "metrics/win_rate") - percent / 100.0))
                best = i;
        const tb_value *answer = ask(*state, "tune", tb_format(*state, "%s, `target`: `%d%%`", DUEL, percent));
        expect_tune(answer, best + 1, "tuned");
        assert_true(same(at(answer, "metrics"), at(rows->items[best], "metrics")) &&
                    number(answer, "evaluations") <= 20);
    }
}

static void a_sampled_tune_is_measured_again_on_fresh_luck(void **state)
{
    const tb_value *answer = ask(*state, "tune", COINS ", `target`: 0.8, `vary`: `player.acc`, `method`: `sampled`");
    assert_near(number(answer, "values/player.acc"), 2.0 / 3, 0.03);
    assert_near(number(answer, "verification/metrics/win_rate"), 0.8, 0.025);
    assert_false(same(at(answer, "metrics"), at(answer, "verification/metrics")));
}

static void sensitivity_ranks_paths_and_axes_by_swing(void **state)
{
    const tb_value *answer =
        ask(*state, "sensitivity",
            COINS ", `vary`: [`player.hp`, `player.acc`, {`path`: `enemy.0.acc`, `values`: [0, 1]}]");
    assert_near(number(answer, "effects/0/swing"), 0.5, 1e-9);
    assert_near(number(answer, "effects/1/up/change"), coin_win_rate(0.55, 0.5) - 2.0 / 3, 1e-9);
    assert_near(number(answer, "effects/1/swing"), coin_win_rate(0.55, 0.5) - coin_win_rate(0.45, 0.5), 1e-9);
    assert_near(number(answer, "effects/path=player.hp/up/value"), 2, 0);
    answer = ask(*state, "sensitivity", COINS ", `vary`: `player.acc`, `step`: 0.7");
    assert_true(number(answer, "effects/0/up/capped") == 1 && number(answer, "effects/0/down/value") == 0);
}

static void paired_intervals_cover_the_true_change_and_beat_unpaired_ones(void **state)
{
    double truth = coin_win_rate(0.55, 0.5) - 2.0 / 3;
    int covered = 0;
    for (int seed = 0; seed < 200; seed++) {
        const char *request =
            tb_format(*state, "%s, `method`: `sampled`, `trials`: 1000, `vary`: `player.acc`, `seed`: %d", COINS, seed);
        const tb_value *interval = at(ask(*state, "sensitivity", request), "effects/0/up/interval");
        covered += number(interval, "0") <= truth && truth <= number(interval, "1");
        assert_true(number(interval, "1") - number(interval, "0") < 0.06); // 0.081 for independent runs
    }
    assert_in_range(covered, 180, 199);
}

static void convergence_shrinks_with_the_root_of_the_trials(void **state)
{
    const tb_value *answer = ask(*state, "convergence", COINS ", `precision`: 0.01");
    assert_near(number(answer, "exact"), 2.0 / 3, 1e-9);
    assert_near(number(answer, "trials_needed"), 1.96 * 1.96 * 2 / 9 / 1e-4, 10);
    for (int i = 0; i < 3; i++) {
        const tb_value *row = at(answer, "rows")->items[i];
        assert_near(number(row, "stddev") / sqrt(2.0 / 9 / number(row, "trials")), 1, 0.5);
    }
}

// The figures that the JavaScript script prints.
static void classic_repeats_the_script(void **state)
{
    assert_near(number(ask(*state, "evaluate", DUEL ", `method`: `classic`"), "metrics/win_rate"), 0.6959, 0);
    const tb_value *answer = ask(*state, "tune", DUEL ", `method`: `classic`, `target`: 0.9");
    expect_tune(answer, 119, "tuned");
    assert_near(number(answer, "evaluations"), 8, 0);
    answer = ask(*state, "sensitivity", DUEL ", `method`: `classic`");
    assert_near(number(answer, "effects/path=enemy.hp/up/change"), -0.2174, 0);
    answer = ask(*state, "tune",
                 DUEL ", `method`: `classic`, `target`: 0.9, `for_each`: {`path`: `player.atk`, `values`: [12]}");
    assert_near(number(answer, "rows/0/values/enemy.hp"), 119, 0);
    assert_near(
        number(answer, "rows/0/metrics/win_rate"),
        number(ask(*state, "evaluate", DUEL ", `method`: `classic`, `set`: {`enemy.hp`: 119}"), "metrics/win_rate"), 0);
    answer = ask(*state, "convergence", DUEL ", `method`: `classic`");
    assert_near(number(answer, "exact"), number(ask(*state, "evaluate", DUEL), "metrics/win_rate"), 0);
}

static void a_metric_of_a_battle_is_no_rank_whatever_its_name(void **state)
{
    const tb_value *answer =
        ask(*state, "evaluate", DUEL ", `method`: `sampled`, `set`: {`metrics`: {`avg_rank`: `-5`}}");
    assert_true(number(answer, "intervals/avg_rank/0") < number(answer, "metrics/avg_rank"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_picks_by_name_index_or_any_case_and_may_create),
        cmocka_unit_test(a_wrong_request_is_refused_at_its_place),
        cmocka_unit_test(a_table_crosses_its_axes_with_the_last_fastest),
        cmocka_unit_test(rows_stream_in_order_until_the_caller_has_enough),
        cmocka_unit_test(a_warning_is_given_once_for_a_whole_table),
        cmocka_unit_test(the_share_of_work_between_threads_changes_no_bit),
        cmocka_unit_test(precision_is_met_without_waste),
        cmocka_unit_test(a_sensitivity_report_meets_its_precision_in_its_hardest_row),
        cmocka_unit_test(a_tune_picks_a_side_and_says_how_near_it_came),
        cmocka_unit_test(a_tune_agrees_with_reading_the_whole_table),
        cmocka_unit_test(a_sampled_tune_is_measured_again_on_fresh_luck),
        cmocka_unit_test(sensitivity_ranks_paths_and_axes_by_swing),
        cmocka_unit_test(paired_intervals_cover_the_true_change_and_beat_unpaired_ones),
        cmocka_unit_test(convergence_shrinks_with_the_root_of_the_trials),
        cmocka_unit_test(classic_repeats_the_script),
        cmocka_unit_test(a_metric_of_a_battle_is_no_rank_whatever_its_name),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
