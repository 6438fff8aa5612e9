// Adventures worked out on paper, their warnings and their refusals.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

// With the default check, an ability of 3 passes difficulty 3 on 21 rolls of 36.
#define STORY(events, more)                                                                                        \
    "`scenario`: {`kind`: `adventure`, `jobs`: [{`id`: `monk`, `base_abilities`: {`wit`: 3}}], `events`: [" events \
    "]" more "}"
#define EVENT(id, ways) "{`id`: `" id "`, `resolutions`: [" ways "]}"
#define WAY(difficulty, more) "{`type`: `wit`, `difficulty`: " #difficulty more "}"
#define RETRY ", `on_failure`: {`go`: `door`, `set`: {`tries`: `flags.tries + 1`}}"
#define DOOR(more) STORY(EVENT("door", WAY(3, "")), more)

static void retries_are_geometric_until_time_runs_out(void **state)
{
    const tb_value *endless = ask(*state, "evaluate", STORY(EVENT("door", WAY(3, RETRY)), ", `max_turns`: 100000"));
    assert_near(number(endless, "metrics/avg_turns"), 36.0 / 21, 1e-10);
    const tb_value *brief =
        ask(*state, "evaluate", STORY(EVENT("door", WAY(3, RETRY)), ", `max_turns`: 3") ", `detail`: true");
    assert_near(number(brief, "metrics/timeout_rate"), pow(15.0 / 36, 3), 1e-11);
    assert_near(number(brief, "ways/0/uses"), 1 + 15.0 / 36 + pow(15.0 / 36, 2), 1e-10);
}

static void detail_gives_the_distribution_of_turns(void **state)
{
    const double miss = 15.0 / 36, rates[] = {1 - miss, miss * (1 - miss), miss * miss}; // timeouts are in the last
    for (int sampled = 0; sampled < 2; sampled++) {
        const char *request = tb_format(
            *state, STORY(EVENT("door", WAY(3, RETRY)), ", `max_turns`: 3") ", `detail`: true, `method`: `%s`",
            sampled ? "sampled" : "exact");
        const tb_value *bars = at(ask(*state, "evaluate", request), "distributions/turns/histogram");
        assert_int_equal(bars->count, TB_COUNT(rates));
        for (int i = 0; i < TB_COUNT(rates); i++) {
            assert_near(number(bars->items[i], "from"), i + 1, 0);
            assert_near(number(bars->items[i], "rate"), rates[i], sampled ? 0.02 : 1e-11);
        }
    }
}

// 10 rolls of 36 reach 9.
static void tune_shifts_the_whole_story_by_default(void **state)
{
    assert_near(number(ask(*state, "tune", DOOR("") ", `target`: 0.28"), "values/difficulty_shift"), 2, 0);
    assert_near(
        number(ask(*state, "tune", DOOR(", `difficultyShift`: -1") ", `target`: 0.28"), "values/difficultyShift"), 2,
        0);
}

static void an_easier_way_is_no_better_where_failing_wins(void **state)
{
#define FAILING_WINS ", `on_success`: {`go`: `lose`}, `on_failure`: {`go`: `win`}"
    const tb_value *answer =
        ask(*state, "evaluate", STORY(EVENT("draft", WAY(2, FAILING_WINS) "," WAY(4, FAILING_WINS)), ""));
    assert_int_equal(at(answer, "warnings")->count, 0);
}

static void both_methods_know_every_kind_of_draw(void **state)
{
    const struct {
        const char *check;
        double rate;
    } cases[] = {{"2d20kh1 > 10", 0.75},
                 {"2d20kl1 > 10", 0.25},
                 {"uniform(0, 10) < value", 0.3},
                 {"randint(1, 4) < value && chance(0.5)", 0.25},
                 {"n = 0; repeat (value) { n += d2 - 1 }; n == 3", 0.125}};
    for (int i = 0; i < 2 * TB_COUNT(cases); i++) {
        const char *request = tb_format(*state, DOOR(", `check`: `%s`") ", `method`: `%s`", cases[i / 2].check,
                                        i % 2 ? "sampled" : "exact");
        assert_near(number(ask(*state, "evaluate", request), "metrics/win_rate"), cases[i / 2].rate,
                    i % 2 ? 0.02 : 1e-11);
    }
}

static void what_cannot_be_listed_is_sampled(void **state)
{
    const tb_value *curved = ask(*state, "evaluate", DOOR(", `check`: `Math.random() + Math.random() < 0.5`"));
    assert_string_equal(at(curved, "checks/0/method")->text, "sampled");
    assert_near(number(curved, "checks/0/success_rate"), 0.125, 0.01);
    // A flag that is even between 0 and 1 opens the way one time in five; its mean never would.
    const tb_value *kept = ask(*state, "evaluate",
                               STORY(EVENT("a", WAY(0, ", `on_success`: {`set`: {`x`: `Math.random()`}}")) "," EVENT(
                                         "b", WAY(0, ", `when`: `flags.x > 0.8`")),
                                     ", `check`: 1"));
    assert_near(number(kept, "metrics/win_rate"), 0.2, 0.02);
}

static void the_story_or_one_check_can_be_tuned(void **state)
{
    const tb_value *whole = ask(*state, "tune", DOOR("") ", `target`: 0.28, `vary`: `difficulty_shift`");
    assert_near(number(whole, "values/difficulty_shift"), 2, 0); // 10 rolls in 36
    assert_null(tb_get(whole, "checks"));
    const tb_value *one = ask(
        *state, "tune",
        STORY(EVENT("door", WAY(3, RETRY)),
              ", `metrics`: {`door_rate`: {`event`: `door`, `type`: `wit`}}") ", `metric`: `door_rate`, `target`: "
                                                                              "0.83, `vary`: "
                                                                              "`events.door.resolutions.0.difficulty`");
    assert_near(number(one, "values/events.door.resolutions.0.difficulty"), 1, 0); // 30 in 36
    const tb_value *moved = ask(*state, "sensitivity", DOOR("") ", `step`: 1");
    assert_near(number(moved, "effects/path=jobs.monk.base_abilities.wit/swing"), (26 - 15) / 36.0, 1e-10);
}

static void replays_are_the_trials_that_were_sampled(void **state)
{
    const char *story = STORY(EVENT("door", WAY(4, RETRY)), ", `max_turns`: 4");
    double turns = 0;
    for (int trial = 0; trial < 40; trial++)
        turns += number(ask(*state, "replay", tb_format(*state, "%s, `trial`: %d", story, trial)), "turns");
    const tb_value *run = ask(*state, "evaluate", tb_format(*state, "%s, `method`: `sampled`, `trials`: 40", story));
    assert_near(number(run, "metrics/avg_turns"), turns / 40, 1e-10);
}

static void flaws_of_design_are_warned_of(void **state)
{
    const char *const cases[][2] = {
        {DOOR(""), ""},
        {DOOR(", `check`: `d6 + value > difficulty`"), "cannot_fail "},
        {STORY(EVENT("door", WAY(5, "")), ""), "no_fair_option "},
        {STORY(EVENT("door", WAY(3, "") "," WAY(4, "")), ""), "always_best never_worth_taking "},
        {STORY(EVENT("a", WAY(3, "") "," WAY(4, ", `on_success`: {`go`: `win`}")) "," EVENT("b", WAY(3, "")), ""), ""},
        {STORY(EVENT("a", WAY(3, ", `on_success`: {`go`: `win`}") "," WAY(3, ", `when`: `flags.key`")) "," EVENT(
                   "b", WAY(3, ", `on_success`: {`set`: {`key`: 1}}")),
               ""),
         "unreachable_event "},
        {STORY(EVENT("door", WAY(3, ", `modifier`: `flags.map`")), ", `flags`: {`key`: 1}"), "unset_flag unused_flag "},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const tb_value *warnings = at(ask(*state, "evaluate", cases[i][0]), "warnings");
        const char *codes = "";
        for (int k = 0; k < warnings->count; k++)
            codes = tb_format(*state, "%s%s ", codes, at(warnings->items[k], "code")->text);
        assert_string_equal(codes, cases[i][1]);
    }
}

static void bad_input_is_refused_with_its_path(void **state)
{
    const refusal refusals[] = {
        {"evaluate", DOOR(", `player`: {`jobId`: `mnok`}"), "unknown_name", "scenario.player.jobId", "monk"},
        {"evaluate", DOOR(", `player`: {`skill_ids`: [`x`]}"), "unknown_name", "scenario.player.skill_ids.0", "skill"},
        {"evaluate", DOOR(", `player`: {`choose`: `bset`}"), "unknown_name", "scenario.player.choose", "best"},
        {"evaluate", DOOR(", `check`: `d20`"), "formula_failed", "scenario.check", "from 0 to 1"},
        {"evaluate", DOOR(", `max_turns`: 1, `maxTurns`: 2"), "invalid_value", "scenario.max_turns", "one spelling"},
        {"evaluate", STORY(EVENT("door", WAY(3, ", `on_failure`: {`go`: `dor`}")), ""), "unknown_name",
         "scenario.events.0.resolutions.0.on_failure.go", "door"},
        {"evaluate", STORY(EVENT("door", WAY(`d6`, "")), ""), "invalid_formula",
         "scenario.events.0.resolutions.0.difficulty", "may not draw"},
        {"evaluate", STORY(EVENT("a", "") "," EVENT("a", ""), ""), "invalid_value", "scenario.events.1.id", "twice"},
        {"evaluate", DOOR(", `check`: `Math.random() < Math.random()`, `player`: {`choose`: `optimal`}"),
         "optimal_needs_exact", "scenario.player.choose", "exact"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void a_path_may_pass_through_a_player_that_is_left_out(void **state)
{
    // Two more points of wit pass on 5 or more, which is 30 rolls of 36.
    assert_near(number(ask(*state, "evaluate", DOOR("") ", `set`: {`player.abilities.wit`: 5}"), "metrics/win_rate"),
                30.0 / 36, 1e-9);
}

// Counted in whole tenths, where nothing is rounded.
static int rolls_that_pass(int edge_in_tenths)
{
    int rolls = 0;
    for (int dice = 0; dice < 36; dice++) {
        int roll = 2 + dice / 6 + dice % 6;
        rolls += roll == 12 || (roll != 2 && 10 * roll + edge_in_tenths >= 70);
    }
    return rolls;
}

static void the_default_check_is_true_to_decimal_fractions(void **state)
{
#define SHIFTED \
    STORY(EVENT("door", "{`type`: `wit`, `difficulty`: %.1f, `modifier`: %.1f}"), ", `difficulty_shift`: 0.1")
    static const int edges[] = {-20, -10, -1, 0, 1, 10, 20};
    for (int value = 1; value < 50; value++) {
        for (int i = 0; i < TB_COUNT(edges); i++) {
            const char *request = tb_format(*state, SHIFTED, (value - edges[i] - 1) / 10.0, (value - 30) / 10.0);
            assert_near(number(ask(*state, "evaluate", request), "metrics/win_rate"), rolls_that_pass(edges[i]) / 36.0,
                        1e-11);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(retries_are_geometric_until_time_runs_out),
        cmocka_unit_test(detail_gives_the_distribution_of_turns),
        cmocka_unit_test(tune_shifts_the_whole_story_by_default),
        cmocka_unit_test(an_easier_way_is_no_better_where_failing_wins),
        cmocka_unit_test(both_methods_know_every_kind_of_draw),
        cmocka_unit_test(what_cannot_be_listed_is_sampled),
        cmocka_unit_test(the_story_or_one_check_can_be_tuned),
        cmocka_unit_test(replays_are_the_trials_that_were_sampled),
        cmocka_unit_test(flaws_of_design_are_warned_of),
        cmocka_unit_test(bad_input_is_refused_with_its_path),
        cmocka_unit_test(a_path_may_pass_through_a_player_that_is_left_out),
        cmocka_unit_test(the_default_check_is_true_to_decimal_fractions),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
