// Contests small enough to work out on paper, through every analysis, and their refusals.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// Two seats, the player first, and two items worth 1 and 2.
#define PAIR                                                                                                     \
    "`scenario`: {`kind`: `contest`, `seating`: `fixed`, `items`: [{`name`: `hat`, `worth`: 1}, {`name`: `fan`," \
    "`worth`: 2}], `score`: `item.worth`, `characters`: {`ann`: {}, `bob`: {}, `cat`: {}}, `player`: {},"        \
    "`opponents`: [`ann`]}, `trials`: 40000"
#define WITH(changes) PAIR ", `set`: {" changes "}"

static void expect_win_rate(tb_arena *arena, const char *request, double rate)
{
    assert_near(number(ask(arena, "evaluate", request), "metrics/win_rate"), rate, 4 * sqrt(rate * (1 - rate) / 40000));
}

static void the_tie_rule_says_which_rate_is_the_win_rate(void **state)
{
    expect_win_rate(*state, WITH("`score`: 1"), 0);
    expect_win_rate(*state, WITH("`score`: 1, `ties`: `shared`"), 1);
    const tb_value *answer = ask(*state, "evaluate", WITH("`score`: 1, `ties`: `split`"));
    assert_near(number(answer, "metrics/win_rate"), 0.5, 0);
    assert_near(number(answer, "seats/1/win_rate"), 0.5, 0);
    assert_string_equal(at(answer, "ties")->text, "split");
}

static void no_interval_reaches_a_rank_better_than_first(void **state)
{
    const tb_value *answer = ask(*state, "evaluate", WITH("`score`: 1"));
    assert_near(number(answer, "intervals/avg_rank/0"), 1, 0);
    assert_true(same(at(answer, "intervals"), at(answer, "characters/0/intervals")));
}

static void rounding_errors_break_no_ties(void **state)
{
    expect_win_rate(*state, WITH("`score`: `item.worth == 1 ? 0.1 + 0.2 : 0.3`"), 0);
    expect_win_rate(*state, WITH("`score`: `item.worth / 1e5`"), 1);
    expect_win_rate(*state, WITH("`player.prefers`: `item.worth == 1 ? 0.1 + 0.2 : 0.3`"), 0.5);
}

static void a_score_is_drawn_once_as_its_item_is_laid_out(void **state)
{
    // The first to pick takes the better of two dice, and is level only on a double.
    expect_win_rate(*state, WITH("`score`: `d6`"), 5.0 / 6);
    // Each is 2 with chance 1/4, or with 3/4.
    expect_win_rate(*state, WITH("`score`: `2d2kl1`"), 3.0 / 8);
    expect_win_rate(*state, WITH("`score`: `n = 0; repeat (2) { n += chance(0.5) }; n`"), 1 - 6.0 / 16);
}

static void tastes_and_cards_may_draw(void **state)
{
    // 2v > u for two even fractions, three times in four.
    expect_win_rate(*state, WITH("`player.prefers`: `uniform(0, item.worth)`"), 0.75);
    // The higher of two coins is heads three times in four; the lower, once; and two cards draw apart.
    const char *format = WITH("`score`: 0, `hand`: %d, `cards`: {`coin`: `%s`}, `player.deck`: {`coin`: 2}");
    expect_win_rate(*state, tb_format(*state, format, 1, "2d2kh1 - 1"), 0.75);
    expect_win_rate(*state, tb_format(*state, format, 1, "2d2kl1 - 1"), 0.25);
    expect_win_rate(*state, tb_format(*state, format, 5, "randint(0, 1)"), 0.75);
}

// The loop never runs, so the player takes the fan for 74 and leaves the hat for 37.
static void a_number_first_met_in_a_skipped_loop_holds_after_it(void **state)
{
#define SKIPPED "x = 0; repeat(10 * chance(1e-15)) { x = randint(0, x + 37) }; "
    expect_win_rate(*state, WITH("`score`: `" SKIPPED "x + 37 * item.worth`"), 1);
    // The limits of a score are constants too, and the loop's own checks share them.
    ask(*state, "evaluate",
        WITH("`score`: `x = 0; repeat(10 * chance(0.1)) { x = randint(0, x + 3) }; x + item.worth`"));
}

static void a_match_value_holds_for_every_round(void **state)
{
    // Three rounds all go the same way, so the points are 3 or 0, and never 1 or 2.
    const tb_value *answer =
        ask(*state, "evaluate",
            WITH("`rounds`: 3, `score`: 0, `hand`: 1, `player.deck`: {`charm`: 1}, `tables`: {`hues`: [`red`, `tan`,"
                 "`sky`], `luck`: {`red`: 1, `tan`: -1, `sky`: -1}}, `cards`: {`charm`: `tables.luck[match.hue]`},"
                 "`match`: {`hue`: `tables.hues[match.pip - 1]`, `pip`: `d3`}"));
    assert_near(number(answer, "metrics/win_rate"), 1.0 / 3, 0.01);
    assert_near(number(answer, "metrics/avg_points"), 3 * number(answer, "metrics/win_rate"), 1e-9);
}

static void a_formula_fails_only_where_play_reaches_it(void **state)
{
    expect_win_rate(*state, WITH("`items`: [{`worth`: 1}, {`worth`: 2}, {`count`: 0}]"), 1);
    expect_win_rate(*state, WITH("`items.fan.silk`: 3, `score`: `item.name == 'fan' ? item.silk : 0`"), 1);
}

static void each_of_a_pool_is_counted_over_its_own_matches(void **state)
{
    const tb_value *answer =
        ask(*state, "evaluate", WITH("`player`: null, `opponents`: {`from`: [`ann`, `bob`, `cat`], `count`: 2}"));
    assert_int_equal(at(answer, "metrics/win_rate")->type, TB_NULL);
    assert_near(number(answer, "characters/name=bob/matches"), 40000 * 2.0 / 3, 400);
    assert_near(number(answer, "characters/name=bob/win_rate"), 0.5, 0.013);
    assert_near(number(answer, "seats/0/matches"), 40000, 0);
    answer = ask(*state, "evaluate", WITH("`opponents`: [`ann`, `ann`]"));
    assert_near(number(answer, "characters/name=ann 2/avg_rank"), 3, 0);
}

static void tables_and_threads_change_no_figure(void **state)
{
    const char *format = WITH("`rounds`: 3, `player.mistakes`: 0.3, `characters.ann.prefers`: `-score / 10`,"
                              "`items.hat.count`: 20, `items.fan.count`: 9, `picks`: 4, `score`: `%s`");
    tb_runtime backwards = backwards_runtime();
    const tb_value *looked_up = ask(*state, "evaluate", tb_format(*state, format, "item.worth % round"));
    const tb_value *played =
        ask_on(&backwards, *state, "evaluate", tb_format(*state, format, "item.worth % round + chance(1e-300)"));
    assert_true(same(at(looked_up, "characters"), at(played, "characters")));
    assert_true(same(at(looked_up, "seats"), at(played, "seats")));
}

static void variants_share_their_luck(void **state)
{
    // A card worth nothing changes no match, however many more draws it takes.
    const char *game = WITH("`score`: `d6`, `cards`: {`blank`: 0}, `player.deck`: {`blank`: 5}, `hand`: 0");
    const tb_value *answer =
        ask(*state, "sensitivity", tb_format(*state, "%s, `vary`: {`path`: `hand`, `values`: [3]}", game));
    assert_near(number(answer, "effects/0/rows/0/change"), 0, 0);
}

static void mistakes_are_tuned_to_a_target(void **state)
{
    // Half of the random picks take the worse item: the rate is 1 - mistakes / 2.
    const tb_value *answer = ask(*state, "tune", PAIR ", `vary`: `player.mistakes`, `target`: 0.8");
    assert_string_equal(at(answer, "status")->text, "tuned");
    assert_near(number(answer, "values/player.mistakes"), 0.4, 0.021);
    answer = ask(*state, "tune",
                 WITH("`player`: null, `opponents`: [`ann`, `bob`]") ", `vary`: {`path`: `rounds`, `from`: 1, `to`: "
                                                                     "2}, `target`: 0.8");
    assert_string_equal(at(answer, "warnings/code=metric_missing/path")->text, "target");
    answer = ask(*state, "sensitivity", WITH("`player.mistakes`: 0.4"));
    assert_near(number(answer, "effects/path=player.mistakes/swing"), 0.04, 0.005);
    assert_near(number(answer, "effects/path=items.hat.worth/swing"), 0, 0);
}

static void replays_are_the_trials_of_the_sampled_run(void **state)
{
    const char *game = "`scenario`: {`kind`: `contest`, `rounds`: 2, `items`: [{`count`: 5}], `score`: `d6`,"
                       "`characters`: {`ann`: {}}, `player`: {`mistakes`: 0.5}, `opponents`: [`ann`]}";
    int wins = 0;
    for (int trial = 0; trial < 50; trial++) {
        const tb_value *replay = ask(*state, "replay", tb_format(*state, "%s, `trial`: %d", game, trial));
        const tb_value *log = at(replay, "log");
        double taken = 0;
        for (int i = 0; i < log->count; i++)
            if (tb_get(log->items[i], "item") && strcmp(at(log->items[i], "unit")->text, "ann") == 0)
                taken += number(log->items[i], "amount");
        assert_near(number(replay, "standings/name=ann/score"), taken, 0);
        wins += strcmp(at(replay, "outcome")->text, "win") == 0;
    }
    const tb_value *answer = ask(*state, "evaluate", tb_format(*state, "%s, `trials`: 50", game));
    assert_near(number(answer, "metrics/win_rate"), wins / 50.0, 1e-12);
    assert_string_equal(at(ask(*state, "replay", tb_format(*state, "%s, `find`: `loss`", game)), "outcome")->text,
                        "loss");
}

static void what_changes_nothing_is_warned_of(void **state)
{
    const tb_value *answer = ask(*state, "evaluate", WITH("`items`: [{`worth`: 1, `price`: 3}], `hand`: 2"));
    assert_string_equal(at(answer, "warnings/code=unused_stat/path")->text, "scenario.items.0.price");
    assert_string_equal(at(answer, "warnings/code=unused_field/path")->text, "scenario.hand");
}

static void a_text_spelt_two_ways_is_refused(void **state)
{
    const char *const colors[] = {"red", "reds", "Red", " red.", "\uFF52\uFF45\uFF44\u3000"};
    for (int i = 0; i < TB_COUNT(colors); i++) {
        const char *request = tb_format(
            *state,
            WITH("`items`: [{`color`: `%s`}], `scenes`: [{`color`: `red`}], `score`: `item.color == scene.color`"),
            colors[i]);
        if (i < 2)
            assert_int_equal(at(ask(*state, "evaluate", request), "warnings")->count, 0);
        else
            expect_refusals(*state, &(refusal){"evaluate", request, "invalid_formula", "scenario.score", colors[i]}, 1);
    }
}

static void a_test_that_no_item_can_meet_is_warned_of(void **state)
{
    const tb_value *right = ask(*state, "evaluate", WITH("`player.prefers`: `2 * (item.name == 'hat')`"));
    assert_int_equal(at(right, "warnings")->count, 0);
    const tb_value *wrong = ask(*state, "evaluate", WITH("`player.prefers`: `2 * ('cape' != item.name)`"));
    assert_string_equal(at(wrong, "warnings/code=unmatched_text/path")->text, "scenario.player.prefers");
}

static bool stop_after_a_while(void *polls)
{
    return ++*(int *)polls > 20;
}

static void one_enormous_match_can_be_stopped(void **state)
{
    int polls = 0;
    tb_runtime runtime = tb_runtime_defaults();
    runtime.context = &polls;
    runtime.should_stop = stop_after_a_while;
    tb_error error = {0};
    tb_analysis_options options = tb_analysis_defaults();
    const tb_value *request = json(*state, "{" WITH("`rounds`: 1000, `picks`: 4096, `items.hat.count`: 4000,"
                                                    "`player.prefers`: `1000d6`") "}");
    assert_null(tb_analyse("evaluate", request, &options, &runtime, *state, &error));
    assert_string_equal(error.code, TB_ERROR_STOPPED);
}

static void bad_contests_are_refused_with_their_path(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", PAIR ", `method`: `exact`", "not_exact", "method", "always sampled"},
        {"evaluate", PAIR ", `method`: `exact`", "not_exact", "method", "intervals); use the method"},
        {"evaluate", WITH("`cards`: {`ace`: 1}, `player.deck`: {`ace`: 2}"), "missing_field", "scenario.hand", "or 0"},
        {"tune", PAIR ", `target`: 0.5", "missing_field", "vary", "player.mistakes"},
        {"evaluate", WITH("`opponents`: [`anne`]"), "unknown_name", "scenario.opponents.0", "'ann'"},
        {"evaluate", WITH("`opponents`: []"), "invalid_value", "scenario.opponents", "2 to 8 seats"},
        {"evaluate", WITH("`opponents`: {`from`: [`ann`], `count`: 2}"), "invalid_value", "scenario.opponents.count",
         "pool of 1"},
        {"evaluate", WITH("`opponents`: {`from`: [`ann`, `ann`], `count`: 2}"), "invalid_value",
         "scenario.opponents.from.1", "twice"},
        {"evaluate", WITH("`cards`: {`rare`: 1}, `player.deck`: {`rar`: 1}"), "unknown_name",
         "scenario.player.deck.rar", "'rare'"},
        {"evaluate", WITH("`score`: `item.wroth`"), "unknown_name", "scenario.score", "'worth'"},
        {"evaluate", WITH("`characters.bob.prefers`: `item.wroth`"), "unknown_name", "scenario.characters.bob.prefers",
         "'worth'"},
        {"evaluate", WITH("`cards`: {`rare`: `item.worth`}"), "unknown_name", "scenario.cards.rare", "'item'"},
        {"evaluate", WITH("`items.hat.worth`: null"), "formula_failed", "scenario.score", "items.0 has no 'worth'"},
        {"evaluate", WITH("`score`: `1 / (d6 - 1)`"), "formula_failed", "scenario.score", "division by zero"},
        {"evaluate", WITH("`match`: {`x`: `match.y`, `y`: `match.x`}"), "invalid_formula", "scenario.match.y",
         "back to itself"},
        {"evaluate", WITH("`items.hat.count`: 4096"), "limit_exceeded", "scenario.items.1.count", "4096"},
        {"evaluate", WITH("`items`: []"), "invalid_value", "scenario.items", "list of items"},
        {"evaluate", WITH("`items.hat.wroth`: 3"), "unread_path", "set.items\\.hat\\.wroth", "items.hat.worth"},
        {"evaluate", WITH("`player.mistakes`: 2"), "invalid_value", "scenario.player.mistakes", "0 to 1"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tie_rule_says_which_rate_is_the_win_rate),
        cmocka_unit_test(no_interval_reaches_a_rank_better_than_first),
        cmocka_unit_test(rounding_errors_break_no_ties),
        cmocka_unit_test(a_score_is_drawn_once_as_its_item_is_laid_out),
        cmocka_unit_test(tastes_and_cards_may_draw),
        cmocka_unit_test(a_number_first_met_in_a_skipped_loop_holds_after_it),
        cmocka_unit_test(a_match_value_holds_for_every_round),
        cmocka_unit_test(a_formula_fails_only_where_play_reaches_it),
        cmocka_unit_test(each_of_a_pool_is_counted_over_its_own_matches),
        cmocka_unit_test(tables_and_threads_change_no_figure),
        cmocka_unit_test(variants_share_their_luck),
        cmocka_unit_test(mistakes_are_tuned_to_a_target),
        cmocka_unit_test(replays_are_the_trials_of_the_sampled_run),
        cmocka_unit_test(what_changes_nothing_is_warned_of),
        cmocka_unit_test(a_text_spelt_two_ways_is_refused),
        cmocka_unit_test(a_test_that_no_item_can_meet_is_warned_of),
        cmocka_unit_test(one_enormous_match_can_be_stopped),
        cmocka_unit_test(bad_contests_are_refused_with_their_path),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
