// One unit a side, against closed forms. Each is asked of both solvers, every kernel and the reference interpreter.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "reference/engines.h"
#include "support/check.h"
#include "support/json.h"

#define PLAYER "`hp`: 100, `atk`: 12, `acc`: 0.9, `crit`: 0.1"
#define ENEMY "`hp`: 140, `atk`: 9, `acc`: 0.85, `crit`: 0.05"
#define COIN_FLIP "`hp`: 1, `atk`: 1, `acc`: 0.5"

static const tb_value *duel(tb_arena *arena, const char *player, const char *enemy, const char *rest)
{
    return json(arena, "{`player`: {%s}, `enemy`: {%s}%s%s}", player, enemy, *rest ? ", " : "", rest);
}

static double mean_of(tb_run run, int metric)
{
    if (tb_failed(&run.error))
        fail_msg("%s: %s", run.error.path, run.error.detail);
    return run.means[metric];
}

static void expect_metric(const tb_value *scenario, int metric, double want)
{
    tb_slow_figures truth;
    assert_true(tb_slow_solve(scenario, 0, &truth) && !truth.failure);
    const tb_slow_metric *spread = &truth.metrics[metric];
    double slack = 1e-9 * fmax(1, want);
    assert_near(spread->mean, want, slack);
    assert_near(mean_of(tb_run_exact(scenario, false), metric), want, slack);
    assert_near(mean_of(tb_run_exact(scenario, true), metric), want, slack);
    for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++) {
        if (!tb_kernel_available(kernel))
            continue;
        tb_run run = tb_run_sampled(scenario, kernel, 1, metric);
        double noise = tb_sampling_slack(spread->variance, spread->largest, run.tallies[metric].count);
        assert_near(mean_of(run, metric), want, slack + (spread->variance > 0 ? noise : 0));
    }
}

static const tb_value *mirror(tb_arena *arena, const char *order)
{
    return duel(arena, COIN_FLIP, COIN_FLIP, tb_format(arena, "`rules`: {`order`: `%s`}", order));
}

static void moving_first_wins_two_mirror_matches_in_three(void **state)
{
    // One hit kills and half of them land: p = 1/2 + p/4.
    expect_metric(mirror(*state, "player_first"), TB_SLOW_WIN_RATE, 2.0 / 3);
    expect_metric(mirror(*state, "player_first"), TB_SLOW_AVG_TURNS, 4.0 / 3);
    expect_metric(mirror(*state, "enemy_first"), TB_SLOW_WIN_RATE, 1.0 / 3);
    expect_metric(mirror(*state, "coin"), TB_SLOW_WIN_RATE, 0.5);
}

static void a_simultaneous_mirror_match_is_even_and_may_be_drawn(void **state)
{
    expect_metric(mirror(*state, "simultaneous"), TB_SLOW_WIN_RATE, 1.0 / 3);
    expect_metric(mirror(*state, "simultaneous"), TB_SLOW_DRAW_RATE, 1.0 / 3);
    expect_metric(mirror(*state, "simultaneous"), TB_SLOW_AVG_DEATHS, 2.0 / 3);
}

static void simultaneous_blows_see_the_hp_that_the_round_began_with(void **state)
{
    const char *rest = "`rules`: {`order`: `simultaneous`}, `actions`: {`attack`: {`damage`: `a.hp`}}";
    expect_metric(duel(*state, "`hp`: 10", "`hp`: 7", rest), TB_SLOW_AVG_HP_LEFT, 3);
}

static void the_coin_is_tossed_once_a_fight(void **state)
{
    // The first to move deals 2 and takes 1, then wins with the first blow of round 2. A second toss would let the
    // other win too, with 2 HP left.
    const char *rest = "`rules`: {`order`: `coin`}, `actions`: {`attack`: {`damage`: `turn == 1 ? a.hp / 2 : 9`}}";
    expect_metric(duel(*state, "`hp`: 4", "`hp`: 4", rest), TB_SLOW_WIN_RATE, 0.5);
    expect_metric(duel(*state, "`hp`: 4", "`hp`: 4", rest), TB_SLOW_AVG_HP_LEFT, 3);
}

static void a_fight_that_runs_out_of_turns_is_no_loss(void **state)
{
    const tb_value *scenario = duel(*state, COIN_FLIP, "`hp`: 1, `policy`: []", "`rules`: {`max_turns`: 3}");
    expect_metric(scenario, TB_SLOW_TIMEOUT_RATE, 0.125);
    expect_metric(scenario, TB_SLOW_LOSS_RATE, 0);
    expect_metric(scenario, TB_SLOW_AVG_TURNS, 1.75);
}

static void with_no_wins_there_is_no_hp_left_to_average(void **state)
{
    const tb_value *scenario = duel(*state, "`hp`: 1, `atk`: 0", "`hp`: 1, `atk`: 0", "");
    expect_metric(scenario, TB_SLOW_AVG_TURNS, 200);
    assert_true(isnan(mean_of(tb_run_exact(scenario, false), TB_SLOW_AVG_HP_LEFT)));
    assert_true(isnan(mean_of(tb_run_exact(scenario, true), TB_SLOW_AVG_HP_LEFT)));
}

static void the_built_in_attack_spreads_then_crits_then_rounds(void **state)
{
    // 10 spreads over 8..12 and reaches 11.5 one time in eight. Doubled, it reaches 22.5 three times in sixteen.
    const char *player = "`hp`: 1, `atk`: 10, `acc`: `80%`, `crit`: 0.25", *rest = "`rules`: {`max_turns`: 1}";
    expect_metric(duel(*state, player, "`hp`: 12, `policy`: []", rest), TB_SLOW_WIN_RATE, 0.8 * (0.25 + 0.75 / 8));
    expect_metric(duel(*state, player, "`hp`: 23, `policy`: []", rest), TB_SLOW_WIN_RATE, 0.8 * 0.25 * 3 / 16);
}

static void defaults_fill_only_what_a_block_lacks(void **state)
{
    const char *rest = "`rules`: {`defaults`: {`hp`: 10, `atk`: 2, `variance`: 0}}";
    expect_metric(duel(*state, "`ATK`: 4", "", rest), TB_SLOW_AVG_HP_LEFT, 6);
}

static void damage_is_never_negative_and_may_pass_32_bits(void **state)
{
    const char *rest = "`actions`: {`attack`: {`damage`: `a.atk - 5`}}";
    expect_metric(duel(*state, "`hp`: 1e9, `atk`: 4294967301", "`hp`: 1e9, `atk`: 0", rest), TB_SLOW_AVG_TURNS, 1);
    expect_metric(duel(*state, "`hp`: 5, `max_hp`: 9, `atk`: 6", "`hp`: 3, `atk`: 0", rest), TB_SLOW_AVG_HP_LEFT, 5);
}

static void damage_reads_what_hit_bound(void **state)
{
    const char *rest = "`rules`: {`max_turns`: 1}, `actions`: {`attack`: {`hit`: `r = d6; r > 3`, `damage`: `r`}}";
    expect_metric(duel(*state, "`hp`: 1", "`hp`: 5, `policy`: []", rest), TB_SLOW_WIN_RATE, 1.0 / 3);
}

static void a_stat_formula_is_evaluated_once_as_the_unit_enters(void **state)
{
    const char *player = "`hp`: `=a.level / 2`, `level`: 5, `atk`: `=d2`, `variance`: 0";
    const tb_value *scenario = duel(*state, player, "`hp`: 6, `policy`: []", "");
    expect_metric(scenario, TB_SLOW_AVG_TURNS, 4.5);
    expect_metric(scenario, TB_SLOW_AVG_HP_LEFT, 3);
}

static void the_race_and_the_solver_agree_on_the_plain_duel(void **state)
{
    // The figures are the reference interpreter's, which takes too long over them to run here.
    for (int detail = 0; detail < 2; detail++) {
        tb_run run = tb_run_exact(duel(*state, PLAYER, ENEMY, ""), detail);
        assert_near(mean_of(run, TB_SLOW_WIN_RATE), 0.686291104945, 1e-9);
        assert_near(mean_of(run, TB_SLOW_AVG_TURNS), 11.7049433405, 1e-8);
        assert_near(mean_of(run, TB_SLOW_AVG_HP_LEFT), 18.5850465316, 1e-8);
    }
}

static void an_error_past_the_end_of_every_fight_is_not_raised(void **state)
{
    const char *rest = "`actions`: {`attack`: {`damage`: `9 / a.atk`}}";
    expect_metric(duel(*state, "`hp`: 1, `atk`: 1", "`hp`: 9, `atk`: 0", rest), TB_SLOW_WIN_RATE, 1);
    tb_run reached = tb_run_exact(duel(*state, "`hp`: 1, `atk`: 1", "`hp`: 10, `atk`: 0", rest), false);
    assert_string_equal(reached.error.path, "scenario.actions.attack.damage");
}

static void a_wrong_scenario_is_refused_at_its_place(void **state)
{
    static const char *const cases[][4] = {
        {"`hp`: 0.4, `atk`: 1", "", "scenario.player.hp", "1"},
        {"`hp`: 1000000001, `atk`: 1", "", "scenario.player.hp", "1"},
        {"`hp`: ``, `atk`: 1", "", "scenario.player.hp", ""},
        {"`atk`: 1", "", "scenario.player", "hp"},
        {"`hp`: 9, `max_hp`: 8, `atk`: 1", "", "scenario.player", "max_hp"},
        {"`hp`: 9, `HP`: 8, `atk`: 1", "", "scenario.player", ""},
        {"`hp`: 9", "", "scenario.", "atk"},
        {"`hp`: 9, `atk`: -1", "", "scenario.player.atk", "0"},
        {"`hp`: 9, `atk`: 1, `acc`: 90", "", "scenario.player.acc", "1"},
        {"`hp`: 9, `atk`: 1, `crit`: -0.1", "", "scenario.player.crit", "0"},
        {"`hp`: `=a.atk`, `atk`: `=a.hp`", "", "scenario.player", ""},
        {PLAYER, "`rules`: {`defaults`: {`variance`: 2}}", "scenario.rules.defaults.variance", "1"},
        {PLAYER, "`rules`: {`order`: `simultanous`}", "scenario.rules.order", "simultaneous"},
        {PLAYER, "`rules`: {`max_turns`: 0}", "scenario.rules.max_turns", "1"},
        {PLAYER, "`rules`: {`max_turns`: 100001}", "scenario.rules.max_turns", "100"},
        {PLAYER, "`rule`: {}", "scenario.rule", "rules"},
        {PLAYER, "`actions`: {`attack`: {`dammage`: 1}}", "scenario.actions.attack.dammage", "damage"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        tb_error error = {0};
        tb_model_free(tb_model_compile(duel(*state, cases[i][0], ENEMY, cases[i][1]), (tb_model_options){0}, &error));
        if (strncmp(error.path, cases[i][2], strlen(cases[i][2])) != 0 || !strstr(error.detail, cases[i][3]))
            fail_msg("%s %s: got '%s' at %s", cases[i][0], cases[i][1], error.detail, error.path);
    }
}

static tb_model *compile(const tb_value *scenario)
{
    tb_error error = {0};
    tb_model *model = tb_model_compile(scenario, (tb_model_options){0}, &error);
    assert_string_equal(error.detail, "");
    assert_non_null(model);
    return model;
}

static void only_a_number_that_nothing_reads_is_warned_of(void **state)
{
    tb_model *model = compile(duel(*state, PLAYER ", `type`: `fire`", ENEMY ", `gold`: 3", ""));
    assert_int_equal(model->warnings->count, 1);
    assert_string_equal(at(model->warnings, "code=unused_stat/path")->text, "scenario.enemy.gold");
    assert_false(tb_model_reads(model, "enemy.gold"));
    assert_true(tb_model_reads(model, "enemy.atk"));
    tb_model_free(model);
}

static void a_chance_stat_is_free_of_its_range_where_the_built_in_attack_does_not_read_it(void **state)
{
    const char *rest = "`rules`: {`max_turns`: 1}, `actions`: {`attack`: {`hit`: `d100 <= a.acc`}}";
    expect_metric(duel(*state, "`hp`: 1, `atk`: 1, `acc`: 90", "`hp`: 1, `policy`: []", rest), TB_SLOW_WIN_RATE, 0.9);
}

static void an_adjusted_model_gives_the_bits_of_a_fresh_one(void **state)
{
    static const int hps[][2] = {{100, 139}, {100, 400}, {100, 1}, {250, 153}, {7, 153}, {100, 140}};
    tb_model *model = compile(duel(*state, PLAYER, ENEMY, ""));
    for (int i = 0; i < TB_COUNT(hps); i++) {
        assert_true(tb_model_adjust(model, "player.hp", hps[i][0]) && tb_model_adjust(model, "enemy.hp", hps[i][1]));
        const char *player = tb_format(*state, "`hp`: %d, `atk`: 12, `acc`: 0.9, `crit`: 0.1", hps[i][0]);
        const char *enemy = tb_format(*state, "`hp`: %d, `atk`: 9, `acc`: 0.85, `crit`: 0.05", hps[i][1]);
        tb_run adjusted = tb_run_model(model), fresh = tb_run_exact(duel(*state, player, enemy, ""), false);
        assert_false(tb_failed(&adjusted.error) || tb_failed(&fresh.error));
        assert_memory_equal(adjusted.means, fresh.means, sizeof fresh.means);
    }
    tb_model_free(model);
}

static void adjusting_hp_never_leaves_what_follows_from_it_stale(void **state)
{
    const char *rest = "`actions`: {`attack`: {`damage`: `b.max_hp / 4`}}";
    tb_model *model = compile(duel(*state, "`hp`: 1", "`hp`: 8, `policy`: []", rest));
    assert_false(tb_model_adjust(model, "enemy.hp", 0));
    (void)tb_model_adjust(model, "enemy.hp", 40); // whether or not it can, four blows fell the enemy
    assert_near(mean_of(tb_run_model(model), TB_SLOW_AVG_TURNS), 4, 1e-9);
    tb_model_free(model);
}

static void a_seed_fixes_the_trials_and_key_order_does_not_matter(void **state)
{
    const tb_value *scenario = duel(*state, "`hp`: `=9 + d6`, `atk`: `=d4`", "`hp`: 12, `atk`: 2", "");
    const tb_value *reordered = duel(*state, "`atk`: `=d4`, `hp`: `=9 + d6`", "`atk`: 2, `hp`: 12", "");
    uint64_t trials = tb_run_sampled(scenario, tb_kernel_best(), 1, TB_SLOW_AVG_HP_LEFT).watched_hash;
    assert_true(tb_run_sampled(reordered, tb_kernel_best(), 1, TB_SLOW_AVG_HP_LEFT).watched_hash == trials);
    assert_true(tb_run_sampled(scenario, tb_kernel_best(), 2, TB_SLOW_AVG_HP_LEFT).watched_hash != trials);
}

static int set_up(void **state)
{
    *state = tb_arena_new();
    return 0;
}

static int tear_down(void **state)
{
    tb_arena_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_first_wins_two_mirror_matches_in_three),
        cmocka_unit_test(a_simultaneous_mirror_match_is_even_and_may_be_drawn),
        cmocka_unit_test(simultaneous_blows_see_the_hp_that_the_round_began_with),
        cmocka_unit_test(the_coin_is_tossed_once_a_fight),
        cmocka_unit_test(a_fight_that_runs_out_of_turns_is_no_loss),
        cmocka_unit_test(with_no_wins_there_is_no_hp_left_to_average),
        cmocka_unit_test(the_built_in_attack_spreads_then_crits_then_rounds),
        cmocka_unit_test(defaults_fill_only_what_a_block_lacks),
        cmocka_unit_test(damage_is_never_negative_and_may_pass_32_bits),
        cmocka_unit_test(damage_reads_what_hit_bound),
        cmocka_unit_test(a_stat_formula_is_evaluated_once_as_the_unit_enters),
        cmocka_unit_test(the_race_and_the_solver_agree_on_the_plain_duel),
        cmocka_unit_test(an_error_past_the_end_of_every_fight_is_not_raised),
        cmocka_unit_test(a_wrong_scenario_is_refused_at_its_place),
        cmocka_unit_test(only_a_number_that_nothing_reads_is_warned_of),
        cmocka_unit_test(a_chance_stat_is_free_of_its_range_where_the_built_in_attack_does_not_read_it),
        cmocka_unit_test(an_adjusted_model_gives_the_bits_of_a_fresh_one),
        cmocka_unit_test(adjusting_hp_never_leaves_what_follows_from_it_stale),
        cmocka_unit_test(a_seed_fixes_the_trials_and_key_order_does_not_matter),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
