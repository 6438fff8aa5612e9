// What a scenario's formulas make of its numbers, and how sensitivity and changes move them.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/model.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

static int use_of(const tb_value *scenario, const char *path)
{
    tb_error error = {0};
    tb_model *model = tb_model_compile(scenario, (tb_model_options){0}, &error);
    assert_string_equal(error.detail, "");
    int count = 0, use = -1;
    const tb_parameter *parameters = tb_model_parameters(model, &count);
    for (int i = 0; i < count; i++)
        use = strcmp(parameters[i].path, path) == 0 ? (int)parameters[i].use : use;
    tb_model_free(model);
    return use;
}

static void a_battles_formulas_say_what_a_stat_is(void **state)
{
    static const struct {
        const char *attack;
        double x;
        int use;
    } cases[] = {
        {"`hit`: `chance(a.x)`", 1, TB_PARAMETER_CHANCE},
        {"`hit`: `p = a.x - 0.1; chance(p)`", 1, TB_PARAMETER_CHANCE},
        {"`hit`: `lands(a.x)`", 0, TB_PARAMETER_CHANCE},
        {"`hit`: `Math.random() < a.x`", 1, TB_PARAMETER_CHANCE},
        {"`hit`: `chance(a.x / 100)`", 90, TB_PARAMETER_AMOUNT},
        {"`hit`: `chance(0.5 + a.x * 0.05)`", 1, TB_PARAMETER_AMOUNT},
        {"`hit`: `r = d20; r + a.x >= 12`", 5, TB_PARAMETER_COUNT},
        {"`hit`: `r = swing(); r >= a.x`", 12, TB_PARAMETER_COUNT},
        {"`when`: `a.x`", 1, TB_PARAMETER_COUNT},
        {"`hit`: `turn % a.x == 0`", 3, TB_PARAMETER_COUNT},
        {"`damage`: `a.atk * a.x`", 2, TB_PARAMETER_MULTIPLIER},
        {"`damage`: `d6 * (chance(0.1) ? a.x : 1)`", 2, TB_PARAMETER_MULTIPLIER},
        {"`damage`: `a.atk * (1 - a.x)`", 0, TB_PARAMETER_MULTIPLIER},
        {"`damage`: `a.atk * a.x / 50`", 40, TB_PARAMETER_AMOUNT},
        {"`damage`: `a.x * uniform(0.8, 1.2)`", 2, TB_PARAMETER_AMOUNT},
        {"`damage`: `a.x * 4 - 1`", 2, TB_PARAMETER_AMOUNT},
        {"`damage`: `a.atk * a.x + a.x`", 2, TB_PARAMETER_AMOUNT},
        {"`damage`: `tables.power[a.x - 1]`", 2, TB_PARAMETER_COUNT},
        {"`damage`: `tables.power[floor(a.x / 10)]`", 12, TB_PARAMETER_AMOUNT},
        {"`damage`: `roll(a.x, 6)`", 2, TB_PARAMETER_COUNT},
        {"`damage`: `a.x == 2 ? 3 : 4`", 2, TB_PARAMETER_COUNT},
        {"`repeat`: `a.x`", 2, TB_PARAMETER_COUNT},
        {"`cost`: {`x`: 1}", 3, TB_PARAMETER_COUNT},
        {"`cost`: {`x`: 0.5}", 3, TB_PARAMETER_AMOUNT},
        {"`when`: `a.x > 0`, `after`: `a.x -= 1`", 3, TB_PARAMETER_COUNT},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const tb_value *scenario =
            json(*state,
                 "{`player`: {`hp`: 9, `atk`: 8, `x`: %g}, `enemy`: {`hp`: 9, `policy`: []}, `tables`: {`power`: [1, "
                 "2]}, `formulas`: {`lands(p)`: `chance(p)`, `swing()`: `turn > 1 ? 2d20kh1 : d20`}, `actions`: "
                 "{`attack`: {%s}}}",
                 cases[i].x, cases[i].attack);
        if (use_of(scenario, "player.x") != cases[i].use || use_of(scenario, "player.atk") > TB_PARAMETER_AMOUNT)
            fail_msg("%s", cases[i].attack);
    }
}

static void params_take_the_use_of_what_they_feed(void **state)
{
    const tb_value *battle =
        json(*state, "{`params`: {`aim`: 1, `growth`: 3, `power`: 2}, `enemy`: {`hp`: 9, `atk`: 2}, `player`: {`hp`: "
                     "`=9 + params.growth * a.level`, `level`: 5, `atk`: 2, `acc`: `=params.aim`}, `actions`: "
                     "{`attack`: {`damage`: `a.atk * params.power`}}}");
    assert_int_equal(use_of(battle, "params.aim"), TB_PARAMETER_CHANCE);
    assert_int_equal(use_of(battle, "params.growth"), TB_PARAMETER_AMOUNT);
    assert_int_equal(use_of(battle, "params.power"), TB_PARAMETER_MULTIPLIER);
    assert_int_equal(use_of(battle, "player.level"), TB_PARAMETER_COUNT);
    assert_int_equal(use_of(battle, "player.atk"), TB_PARAMETER_AMOUNT);
    const tb_value *contest =
        json(*state, "{`kind`: `contest`, `params`: {`luck`: 1}, `items`: [{`suit`: 1, `worth`: 2}, {`suit`: 2, "
                     "`worth`: 3}], `score`: `item.worth + (item.suit == 2) + chance(params.luck)`, `characters`: "
                     "{`ann`: {}}, `player`: {}, `opponents`: [`ann`]}");
    assert_int_equal(use_of(contest, "params.luck"), TB_PARAMETER_CHANCE);
    assert_int_equal(use_of(contest, "items.0.suit"), TB_PARAMETER_COUNT);
    assert_int_equal(use_of(contest, "items.0.worth"), TB_PARAMETER_AMOUNT);
}

// The enemy loses 1 HP a turn, and the metric `most` is the player's max_hp.
#define FULL(player)                                                                                        \
    "`scenario`: {`player`: {" player "}, `enemy`: {`hp`: 3, `policy`: []}, `actions`: {`attack`: {`hit`: " \
    "true, `damage`: 1}}, `metrics`: {`most`: `a.max_hp`}}, `metric`: `most`"

static void raising_hp_carries_an_equal_max_hp(void **state)
{
    static const struct {
        const char *fields;
        double most;
    } cases[] = {
        {FULL("`hp`: 20, `max_hp`: 20") ", `set`: {`player.hp`: 30}", 30},
        {FULL("`HP`: `20`, `Max_HP`: 20") ", `set`: {`player.hp`: `=25 + 5`}", 30},
        {FULL("`hp`: `=a.max_hp`, `max_hp`: 20") ", `set`: {`player.hp`: 30}", 30},
        {FULL("`hp`: `=4 * 5`, `max_hp`: `=4 * 5`") ", `set`: {`player.hp`: 30}", 30},
        {FULL("`hp`: 20, `max_hp`: 20") ", `set`: {`player.hp`: 10}", 20},
        {FULL("`hp`: 20, `max_hp`: 20") ", `set`: {`player.hp`: 30, `player.max_hp`: 50}", 50},
        {FULL("`hp`: 10, `max_hp`: 20") ", `set`: {`player.hp`: 15}", 20},
    };
    for (int i = 0; i < TB_COUNT(cases); i++)
        assert_near(number(ask(*state, "evaluate", cases[i].fields), "metrics/most"), cases[i].most, 0);
    const tb_value *tuned = ask(*state, "tune", FULL("`hp`: 20, `max_hp`: 20") ", `vary`: `player.hp`, `target`: 77");
    assert_near(number(tuned, "values/player.hp"), 77, 0);
    const tb_value *nudged = ask(*state, "sensitivity", FULL("`hp`: 20, `max_hp`: 20") ", `vary`: `player.hp`");
    assert_near(number(nudged, "effects/0/up/change"), 2, 0);
    static const refusal refusals[] = {
        {"evaluate", FULL("`hp`: 10, `max_hp`: 20") ", `set`: {`player.hp`: 30}", "formula_failed",
         "scenario.player.hp", "max_hp"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

// The enemy has 12 HP and never strikes, so a fight lasts 12 turns over the damage of a blow.
#define DUMMY(player, damage, more)                                                                \
    "`scenario`: {`player`: {`hp`: 9" player                                                       \
    "}, `enemy`: {`hp`: 12, `policy`: []}, `actions`: {`attack`: {`hit`: true, `damage`: `" damage \
    "`}, `jab`: {`damage`: `params.jab`}}, `params`: {`jab`: 2}" more "}, `metric`: `avg_turns`"

static void counts_move_by_whole_steps(void **state)
{
    const tb_value *answer = ask(*state, "sensitivity", DUMMY(", `dice`: 3", "roll(a.dice, 1)", ""));
    assert_near(number(answer, "effects/path=player.dice/up/value"), 4, 0);
    assert_near(number(answer, "effects/path=player.dice/up/change"), 3 - 4, 1e-9);
    assert_near(number(answer, "effects/path=player.dice/down/change"), 6 - 4, 1e-9);
}

static void a_stat_written_as_a_formula_is_nudged(void **state)
{
    const tb_value *answer = ask(*state, "sensitivity", DUMMY(", `atk`: `=2 * 2`", "a.atk", "") ", `by`: 0.5");
    assert_near(number(answer, "effects/path=player.atk/value"), 4, 0);
    assert_near(number(answer, "effects/path=player.atk/up/change"), 2 - 3, 1e-9);
    answer = ask(*state, "sensitivity", DUMMY(", `atk`: `=r = d2; 2 * r`", "a.atk", "") ", `by`: 0.5");
    assert_string_equal(at(answer, "effects/path=player.atk/up/value")->text, "=r = d2;( 2 * r) * 1.5");
    assert_near(number(answer, "effects/path=player.atk/up/change"), (4 + 2) / 2.0 - (6 + 3) / 2.0, 1e-9);
    assert_near(number(answer, "effects/path=player.atk/down/change"), (12 + 6) / 2.0 - (6 + 3) / 2.0, 1e-9);
}

static void a_nudge_that_cannot_be_played_is_left_out(void **state)
{
    static const char *const methods[] = {"`method`: `exact`", "`method`: `sampled`",
                                          "`method`: `sampled`, `precision`: 0.1"};
    for (int i = 0; i < TB_COUNT(methods); i++) {
        const char *scenario =
            DUMMY(", `grade`: 2", "tables.blow[a.grade + (turn > 1)]", ", `tables`: {`blow`: [1, 2, 2, 5]}");
        const tb_value *answer = ask(*state, "sensitivity", tb_format(*state, "%s, %s", scenario, methods[i]));
        assert_true(number(answer, "effects/path=player.grade/up/capped") == 1);
        assert_near(number(answer, "effects/path=player.grade/up/value"), 2, 0);
        assert_near(number(answer, "effects/path=player.grade/down/change"), 6 - 3, 1e-9);
        assert_near(number(answer, "effects/path=enemy.hp/up/change"), 4 - 3, 1e-9);
        assert_string_equal(at(answer, "warnings/code=not_moved/path")->text, "scenario.player.grade");
    }
}

#define RICH DUMMY(", `gold`: 5, `edge`: 0", "1 + a.edge", "")

static void varying_what_nothing_reads_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"compare", RICH ", `cases`: [{`name`: `a`, `set`: {`player.gold`: 9}}, {`name`: `b`}]", "unread_path",
         "cases.0.set.player\\.gold", "nothing"},
        {"compare", RICH ", `cases`: [{`name`: `a`}, {`name`: `b`, `set`: {`actions.jab.damage`: `d6`}}]",
         "unread_path", "cases.1.set.actions\\.jab\\.damage", "'jab'"},
        {"table", RICH ", `vary`: {`path`: `player.gold`, `from`: 1, `to`: 9}", "unread_path", "vary.path", "nothing"},
        {"sensitivity", RICH ", `vary`: [`player.gold`]", "unread_path", "vary.0", "nothing"},
        {"sensitivity", RICH ", `vary`: [`player.edge`]", "missing_field", "vary.0", "'step'"},
        {"table", RICH ", `vary`: {`path`: `player.edge`, `from`: 0.5, `to`: 0.9}", "missing_field", "vary",
         "such as 0.1"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
    const tb_value *table = ask(*state, "table",
                                RICH ", `vary`: [{`path`: `player.policy`, `values`: [[`attack`], [`jab`]]}, {`path`: "
                                     "`params.jab`, `values`: [3, 4]}]");
    assert_near(number(table, "rows/3/metrics/avg_turns"), 3, 1e-9);
    const tb_value *compared =
        ask(*state, "compare",
            RICH ", `cases`: [{`name`: `a`, `set`: {`player.policy`: [`jab`], `params.jab`: 6}}, {`name`: `b`}]");
    assert_near(number(compared, "cases/0/metrics/avg_turns"), 2, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_battles_formulas_say_what_a_stat_is),
        cmocka_unit_test(params_take_the_use_of_what_they_feed),
        cmocka_unit_test(raising_hp_carries_an_equal_max_hp),
        cmocka_unit_test(counts_move_by_whole_steps),
        cmocka_unit_test(a_stat_written_as_a_formula_is_nudged),
        cmocka_unit_test(a_nudge_that_cannot_be_played_is_left_out),
        cmocka_unit_test(varying_what_nothing_reads_is_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
