// What `tuned` promises, and how far the search goes to earn it. Expected values follow from closed forms.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// Every blow does 1, so a won fight lasts enemy.hp turns, and the player wins up to an enemy.hp of 30.
#define STEADY                                                                                                        \
    "`scenario`: {`player`: {`hp`: 30, `atk`: 1}, `enemy`: {`hp`: 10, `atk`: 1}, `rules`: {`defaults`: {`variance`: " \
    "0}}}"

// One hit kills and the enemy never misses, so the win rate is the player's chance to hit.
#define CHANCE_OF(formula, x)                                      \
    "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `acc`: `=" formula \
    "`}, `enemy`: {`hp`: 1, `atk`: 5}, `params`: {`x`: " #x "}}"
#define ONE_BLOW "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `acc`: 0.5}, `enemy`: {`hp`: 1, `atk`: 5}}"

static const tb_value *expect_tune(tb_arena *arena, const char *fields, double value, const char *status)
{
    const tb_value *answer = ask(arena, "tune", fields);
    assert_near(at(answer, "values")->items[0]->number, value, 1e-12);
    assert_string_equal(at(answer, "status")->text, status);
    return answer;
}

static bool is_tuned(const tb_value *answer)
{
    return strcmp(at(answer, "status")->text, "tuned") == 0;
}

static void a_value_on_the_wrong_side_of_its_pick_is_not_tuned(void **state)
{
#define JUST_UNDER ONE_BLOW ", `target`: 0.7, `vary`: {`path`: `player.acc`, `from`: 0.5, `to`: 0.69}, `pick`: "
    assert_non_null(
        at(expect_tune(*state, JUST_UNDER "`at_least`", 0.69, "unreachable"), "warnings/code=pick_not_met"));
    expect_tune(*state, JUST_UNDER "`at_most`", 0.69, "tuned");
}

static void the_default_tolerance_shrinks_near_never_and_always(void **state)
{
#define ONLY(rate, target) ONE_BLOW ", `target`: " #target ", `vary`: {`path`: `player.acc`, `values`: [" #rate "]}"
    expect_tune(*state, ONLY(0, 0.01), 0, "unreachable");
    expect_tune(*state, ONLY(0.02, 0.01), 0.02, "unreachable");
    expect_tune(*state, ONLY(0.012, 0.01), 0.012, "tuned");
    expect_tune(*state, ONLY(1, 0.99), 1, "unreachable");
    expect_tune(*state, ONLY(0.99, 1), 0.99, "unreachable");
    expect_tune(*state, ONLY(0.52, 0.5), 0.52, "tuned");
    expect_tune(*state, ONLY(0, 0.01) ", `tolerance`: 0.02", 0, "tuned");
}

static void a_point_that_fresh_luck_clearly_refutes_is_not_tuned(void **state)
{
    int refuted = 0;
    for (int seed = 1; seed <= 60; seed++) {
        const tb_value *answer = ask(*state, "tune",
                                     tb_format(*state, "%s, `seed`: %d",
                                               ONE_BLOW ", `target`: 0.7, `vary`: `player.acc`, `method`: `sampled`, "
                                                        "`trials`: 50",
                                               seed));
        bool is_off = number(answer, "verification/intervals/win_rate/0") > 0.72 ||
                      number(answer, "verification/intervals/win_rate/1") < 0.68;
        assert_int_equal(is_tuned(answer), !is_off);
        refuted += is_off;
    }
    assert_true(refuted > 0);
}

// A search that stopped on the edge would be on the wrong side of it in half of these, and refuted in one of twelve.
static void a_sampled_tune_keeps_clear_of_an_edge(void **state)
{
    static const char *const goals[] = {"`target`: [0.6, 0.8]", "`target`: 0.6, `pick`: `at_least`"};
    for (int i = 0; i < 2; i++) {
        int right = 0;
        for (int seed = 1; seed <= 40; seed++) {
            const tb_value *answer = ask(*state, "tune",
                                         tb_format(*state, "%s, %s, `seed`: %d",
                                                   CHANCE_OF("params.x / 1000", 500) ", `method`: `sampled`, `vary`: "
                                                                                     "{`path`: `params.x`, `step`: 1}",
                                                   goals[i], seed));
            assert_in_range(number(answer, "values/params.x"), 590, 630);
            right += is_tuned(answer) && number(answer, "values/params.x") >= 600;
        }
        assert_in_range(right, 37, 40);
    }
}

static void a_value_that_need_not_be_whole_gets_the_digits_it_needs(void **state)
{
    const tb_value *rare = expect_tune(*state, ONE_BLOW ", `target`: 0.0004, `vary`: `player.acc`", 0.0004, "tuned");
    assert_string_equal(at(rare, "types/player.acc")->text, "float");
    expect_tune(*state, ONE_BLOW ", `set`: {`player.acc`: 1}, `target`: 0.37, `vary`: `player.acc`", 0.37, "tuned");
    expect_tune(*state, CHANCE_OF("min(1, 100 * params.x)", 0.5) ", `target`: 0.3, `vary`: `params.x`", 0.003, "tuned");
    expect_tune(*state,
                CHANCE_OF("min(1, 100 * params.x)", 0.5) ", `target`: 0.3, `vary`: {`path`: `params.x`, `step`: 0.01}",
                0, "cliff");
}

static void a_finer_value_that_cannot_be_played_leaves_the_cliff(void **state)
{
    expect_tune(
        *state,
        CHANCE_OF("params.x <= 0.5 ? 0.2 : params.x < 0.51 ? 7 : 0.9", 0.5) ", `target`: 0.4, `vary`: `params.x`", 0.5,
        "cliff");
}

static void a_peak_between_the_first_steps_is_found(void **state)
{
    expect_tune(*state,
                CHANCE_OF("0.9 / (1 + 200 * abs(params.x - 0.004))", 0.05) ", `target`: `max`, `vary`: `params.x`",
                0.004, "tuned");
}

static void a_stat_written_whole_stays_whole(void **state)
{
#define LOW_ATK CHANCE_OF("clamp(params.x - 3, 0, 1)", 5) ", `target`: 0.4, `vary`: "
    const tb_value *whole = expect_tune(*state, LOW_ATK "`params.x`", 3, "cliff");
    assert_string_equal(at(whole, "types/params.x")->text, "integer");
    expect_tune(*state, LOW_ATK "{`path`: `params.x`, `step`: 0.1}", 3.4, "tuned");
}

static void the_search_looks_past_its_first_cliff(void **state)
{
    expect_tune(*state,
                CHANCE_OF("params.x < 3 ? 0.1 : max(0, 0.9 - params.x / 200)", 0) ", `target`: 0.5, `vary`: `params.x`",
                80, "tuned");
}

static void zero_is_crossed_only_when_asked(void **state)
{
#define SLOPE(x) CHANCE_OF("clamp(0.5 + params.x / 20, 0, 1)", x)
    const tb_value *held = expect_tune(*state, SLOPE(2) ", `target`: 0.3, `vary`: `params.x`", 0, "unreachable");
    assert_non_null(strstr(at(held, "warnings/code=search_ended/message")->text, "does not cross zero without 'from'"));
    expect_tune(*state, SLOPE(2) ", `target`: 0.3, `vary`: {`path`: `params.x`, `from`: -9}", -4, "tuned");
    expect_tune(*state, SLOPE(-2) ", `target`: 0.3, `vary`: `params.x`", -4, "tuned");
    expect_tune(*state, SLOPE(-2) ", `target`: 0.7, `vary`: `params.x`", 0, "unreachable");
}

static void fights_that_never_end_meet_no_target(void **state)
{
    // Half the fights are won by the first blow. In the rest the player's arm is spent, and the enemy is harmless.
#define SPENT(rules)                                                                                               \
    "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `acc`: 0.5}, `enemy`: {`hp`: 1, `atk`: 0}, `actions`: {`attack`: " \
    "{`hit`: `chance(a.acc)`, `damage`: `a.atk`, `effect`: `a.acc = 0`}}, `rules`: {" rules "}}, `vary`: `player.acc`"
    const tb_value *endless = ask(*state, "tune", SPENT("") ", `target`: 0.7");
    assert_false(is_tuned(endless));
    assert_non_null(at(endless, "warnings/code=stalemate"));
}

static void a_turn_limit_that_is_written_is_a_rule_of_the_game(void **state)
{
    // Two tries at a harmless enemy win 1 - (1 - 0.5)^2 of the time.
    expect_tune(*state,
                ONE_BLOW
                ", `set`: {`enemy.atk`: 0, `player.hp`: 9, `player.acc`: 0.9, `rules.max_turns`: 2}, `target`: "
                "0.75, `vary`: `player.acc`",
                0.5, "tuned");
}

static void a_best_value_that_is_only_where_the_search_gave_up_is_not_tuned(void **state)
{
    const tb_value *answer =
        ask(*state, "tune", CHANCE_OF("0.9 * params.x / (params.x + 1e8)", 10) ", `target`: `max`, `vary`: `params.x`");
    assert_false(is_tuned(answer));
    assert_non_null(strstr(at(answer, "warnings/code=search_ended/message")->text, "no best value"));
}

static void a_joint_search_reaches_far_and_refines_its_steps(void **state)
{
    assert_true(is_tuned(ask(*state, "tune",
                             STEADY ", `target`: {`avg_turns`: 12, `avg_hp_left`: 5000}, `vary`: [`enemy.hp`, "
                                    "`player.hp`]")));
    const tb_value *fine = ask(*state, "tune",
                               ONE_BLOW ", `target`: {`win_rate`: 0.002, `avg_hp_left`: 7}, `vary`: [`player.acc`, "
                                        "`player.hp`], `set`: {`enemy.atk`: 1000}");
    assert_true(is_tuned(fine));
    assert_near(number(fine, "values/player.acc"), 0.002, 0.0005);
    assert_near(number(fine, "values/player.hp"), 7, 0);
}

static void a_value_that_nothing_reads_is_refused(void **state)
{
#define GOLD STEADY ", `set`: {`enemy`: {`hp`: 10, `atk`: 1, `gold`: 5}}, `target`: 0.5, `vary`: "
    static const refusal refusals[] = {
        {"tune", GOLD "`enemy.gold`", "unread_path", "vary", "'enemy.gold'"},
        {"tune", GOLD "{`path`: `enemy.gold`, `values`: [1, 2]}", "unread_path", "vary.path", "'enemy.gold'"},
        {"tune", GOLD "[`enemy.hp`, `enemy.gold`]", "unread_path", "vary.1", "'enemy.gold'"},
        {"tune", GOLD "{`name`: `n`, `cases`: [{`name`: `a`}, {`name`: `b`, `set`: {`enemy.gold`: 9}}]}", "unread_path",
         "vary.cases.1.set.enemy\\.gold", "'enemy.gold'"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_on_the_wrong_side_of_its_pick_is_not_tuned),
        cmocka_unit_test(the_default_tolerance_shrinks_near_never_and_always),
        cmocka_unit_test(a_point_that_fresh_luck_clearly_refutes_is_not_tuned),
        cmocka_unit_test(a_sampled_tune_keeps_clear_of_an_edge),
        cmocka_unit_test(a_value_that_need_not_be_whole_gets_the_digits_it_needs),
        cmocka_unit_test(a_finer_value_that_cannot_be_played_leaves_the_cliff),
        cmocka_unit_test(a_peak_between_the_first_steps_is_found),
        cmocka_unit_test(a_stat_written_whole_stays_whole),
        cmocka_unit_test(the_search_looks_past_its_first_cliff),
        cmocka_unit_test(zero_is_crossed_only_when_asked),
        cmocka_unit_test(fights_that_never_end_meet_no_target),
        cmocka_unit_test(a_turn_limit_that_is_written_is_a_rule_of_the_game),
        cmocka_unit_test(a_best_value_that_is_only_where_the_search_gave_up_is_not_tuned),
        cmocka_unit_test(a_joint_search_reaches_far_and_refines_its_steps),
        cmocka_unit_test(a_value_that_nothing_reads_is_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
