// A balance as a designer asks for it. Expected values follow from closed forms.
#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// Every blow does 1 and the hero strikes first, so a won fight lasts as many turns as the foe has HP, up to 30.
#define STEADY(encounters)                                                                                   \
    "`scenario`: {`player`: {`hp`: 30, `atk`: 1}, `rules`: {`defaults`: {`variance`: 0}}, `units`: {`rat`: " \
    "{`hp`: 12, `atk`: 1}, `ogre`: {`hp`: 400, `atk`: 1}, `unmet`: {`hp`: 7, `atk`: 1}}, `modes`: {`hard`: " \
    "{`enemy.*.hp`: {`$times`: 2}}}, `encounters`: [" encounters "]}"
#define WON(id, foe) "{`id`: `" #id "`, `enemy`: `" #foe "`, `target`: [0.9, 1]}"
#define LASTS(id, foe, low, high) \
    "{`id`: `" #id "`, `enemy`: `" #foe "`, `target`: {`win_rate`: [0.9, 1], `avg_turns`: [" #low ", " #high "]}}"
#define ALL_HP ", `vary`: [`units.*.hp`]"

// One hit kills, and the hero has one try, so the win rate is the chance to hit.
#define ONE_BLOW(target)                                                                                  \
    "`scenario`: {`player`: `hero`, `units`: {`hero`: {`hp`: 1, `atk`: 5, `acc`: 0.5}, `orc`: {`hp`: 1, " \
    "`atk`: 5}}, `encounters`: [{`id`: `duel`, `enemy`: `orc`, `target`: " target "}]}"

static const tb_value *expect(tb_arena *arena, const char *fields, const char *status, const char *path, double value)
{
    const tb_value *answer = ask(arena, "balance", fields);
    assert_string_equal(at(answer, "status")->text, status);
    assert_near(tb_get(at(answer, "values"), path)->number, value, 1e-12);
    return answer;
}

static void a_lost_fight_stops_at_the_edge_of_its_cliff_and_the_rest_stay(void **state)
{
    const tb_value *answer = expect(*state, STEADY(WON(a, rat) "," WON(b, ogre)) ALL_HP, "tuned", "units.ogre.hp", 30);
    assert_int_equal(at(answer, "values")->count, 3);
    assert_int_equal(at(answer, "changes")->count, 1);
    assert_near(number(answer, "rows/1/before/metrics/win_rate"), 0, 0);
    assert_near(number(answer, "rows/1/after/metrics/win_rate"), 1, 0);
}

static void a_step_gives_multiples_but_leaves_what_need_not_change(void **state)
{
#define BY_SEVEN STEADY(WON(a, rat) "," WON(b, ogre)) ", `vary`: {`path`: `units.*.hp`, `step`: 7}"
    expect(*state, BY_SEVEN, "tuned", "units.ogre.hp", 28);
    expect(*state, BY_SEVEN, "tuned", "units.rat.hp", 12);
    expect(*state, STEADY(WON(b, ogre)) ", `vary`: {`path`: `units.ogre.hp`, `values`: [50, 10, 25]}", "tuned",
           "units.ogre.hp", 25);
}

static void every_metric_of_a_target_is_met(void **state)
{
    expect(*state, STEADY(LASTS(a, ogre, 5, 8)) ALL_HP, "tuned", "units.ogre.hp", 8);
    expect(*state, STEADY(LASTS(a, rat, 20, 50)) ALL_HP, "tuned", "units.rat.hp", 20);
}

static void a_mode_is_applied_after_the_values(void **state)
{
    expect(*state, STEADY(WON(a, ogre)) ALL_HP ", `mode`: `hard`", "tuned", "units.ogre.hp", 15);
}

static void rising_values_keep_their_order(void **state)
{
#define RISING ALL_HP ", `rising`: [`units.rat.hp`, `units.ogre.hp`]"
    expect(*state, STEADY(WON(a, rat) "," LASTS(b, ogre, 5, 8)) RISING, "tuned", "units.rat.hp", 8);
    const tb_value *answer = ask(*state, "balance", STEADY(LASTS(a, rat, 20, 25) "," LASTS(b, ogre, 5, 8)) RISING);
    assert_true(same(at(answer, "conflicts"), json(*state, "[[`a`, `b`]]")));
}

static void a_conflict_is_named_and_the_rest_is_tuned(void **state)
{
    const tb_value *answer =
        expect(*state, STEADY(LASTS(a, rat, 5, 8) "," WON(b, rat) "," WON(c, ogre) "," LASTS(d, rat, 20, 25)) ALL_HP,
               "conflict", "units.ogre.hp", 30);
    assert_true(same(at(answer, "conflicts"), json(*state, "[[`a`, `d`]]")));
}

static void a_target_beyond_the_ends_is_approached(void **state)
{
    const tb_value *answer = expect(*state, ONE_BLOW("0.9") ", `vary`: {`path`: `units.hero.acc`, `to`: 0.7}",
                                    "conflict", "units.hero.acc", 0.7);
    assert_true(same(at(answer, "conflicts"), json(*state, "[[`duel`]]")));
    assert_non_null(at(answer, "warnings/code=unreachable"));
}

// Two standard errors are 0.009, and the search's own luck may add or take three more.
static void a_sampled_rate_keeps_clear_of_the_edge_on_any_threads(void **state)
{
#define FINELY ONE_BLOW("[0.7, 0.9]") ", `vary`: {`path`: `units.hero.acc`, `step`: 0.001}"
    expect(*state, FINELY, "tuned", "units.hero.acc", 0.7);
    const tb_value *answer = ask(*state, "balance", FINELY ", `method`: `sampled`");
    double chance = at(answer, "values")->items[0]->number;
    assert_true(chance > 0.7 && chance < 0.73);
    tb_runtime backwards = backwards_runtime();
    assert_true(same(answer, ask_on(&backwards, *state, "balance", FINELY ", `method`: `sampled`")));
}

static void a_stalemate_is_never_tuned(void **state)
{
    const tb_value *answer =
        ask(*state, "balance",
            "`scenario`: {`player`: {`hp`: 5, `atk`: 1, `acc`: 0}, `units`: {`wall`: {`hp`: 5, `atk`: 1, `acc`: "
            "0}}, `encounters`: [{`id`: `a`, `enemy`: `wall`, `target`: [0, 0.1]}]}" ALL_HP);
    assert_string_equal(at(answer, "status")->text, "conflict");
    assert_non_null(at(answer, "warnings/code=stalemate"));
}

static void what_cannot_be_balanced_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"balance", STEADY(WON(a, rat)), "missing_field", "vary", "may change"},
        {"balance", STEADY("{`id`: `a`, `enemy`: `rat`}") ALL_HP, "missing_field", "scenario.encounters", "'target'"},
        {"balance", STEADY(WON(a, rat)) ", `vary`: `units.ogre.hp`", "unread_path", "vary", "none of these"},
        {"balance", STEADY(WON(a, rat)) ", `vary`: [`units.rat.hp`, `units.rat.hp`]", "invalid_value", "vary.1",
         "twice"},
        {"balance", STEADY(WON(a, rat)) ", `vary`: `units.rat.hp`, `rising`: [`units.ogre.hp`, `units.unmet.hp`]",
         "invalid_value", "rising", "in this order"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void a_formula_that_is_passed_over_is_warned_of_unless_it_is_the_players(void **state)
{
#define WITH_HP(own, foe)                                                                  \
    "`scenario`: {`player`: `hero`, `params`: {`level`: 9}, `units`: {`hero`: {`hp`: " own \
    ", `atk`: 1}, `orc`: {`hp`: " foe                                                      \
    ", `atk`: 1}, `rat`: {`hp`: 2, `atk`: 1}}, `encounters`: [" WON(a, rat) "," WON(b, orc) "]}" ALL_HP
    assert_int_equal(at(ask(*state, "balance", WITH_HP("`=3 * params.level`", "3")), "warnings")->count, 0);
    assert_string_equal(at(ask(*state, "balance", WITH_HP("30", "`=params.level`")), "warnings/0/code")->text,
                        "not_varied");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_fight_stops_at_the_edge_of_its_cliff_and_the_rest_stay),
        cmocka_unit_test(a_step_gives_multiples_but_leaves_what_need_not_change),
        cmocka_unit_test(every_metric_of_a_target_is_met),
        cmocka_unit_test(a_mode_is_applied_after_the_values),
        cmocka_unit_test(rising_values_keep_their_order),
        cmocka_unit_test(a_conflict_is_named_and_the_rest_is_tuned),
        cmocka_unit_test(a_target_beyond_the_ends_is_approached),
        cmocka_unit_test(a_sampled_rate_keeps_clear_of_the_edge_on_any_threads),
        cmocka_unit_test(a_stalemate_is_never_tuned),
        cmocka_unit_test(a_formula_that_is_passed_over_is_warned_of_unless_it_is_the_players),
        cmocka_unit_test(what_cannot_be_balanced_is_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
