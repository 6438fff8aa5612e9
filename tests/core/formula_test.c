// The formula language, seen through a fight of one blow: the formula is the `hit`, so the win rate is the chance
// that it holds. Each fact is asked of both solvers, every kernel and the reference interpreter.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "reference/engines.h"
#include "support/check.h"
#include "support/json.h"

#define HIT "scenario.actions.attack.hit"

static const char *const USUAL_FORMULAS = "`twice(x)`: `x + x`, `edge()`: `a.atk - b.def`, `bump(x)`: `x += 1; x`, "
                                          "`vary(x)`: `x * uniform(0.9, 1.1)`, `four(x)`: `twice(twice(x))`";

static const tb_value *one_blow_with(tb_arena *arena, const char *hit, const char *formulas)
{
    return json(arena,
                "{`player`: {`name`: `Ann`, `hp`: 9, `atk`: 12, `type`: `fire`, `力`: 7},"
                " `enemy`: {`hp`: 1, `def`: 5, `type`: `ice`, `policy`: []}, `params`: {`bonus`: 3},"
                " `tables`: {`steps`: [10, 20], `chart`: {`fire`: {`ice`: 2}}, `by_level`: {`7`: 70}},"
                " `formulas`: {%s}, `rules`: {`max_turns`: 1, `ignore`: [`def`]},"
                " `actions`: {`attack`: {`hit`: `%s`, `damage`: 1}}}",
                formulas, hit);
}

static const tb_value *one_blow(tb_arena *arena, const char *hit)
{
    return one_blow_with(arena, hit, USUAL_FORMULAS);
}

static void expect_rate(const char *engine, const char *formula, tb_run run, double want, double slack)
{
    if (tb_failed(&run.error))
        fail_msg("%s, %s: %s", engine, formula, run.error.detail);
    if (!(fabs(run.means[TB_SLOW_WIN_RATE] - want) <= slack))
        fail_msg("%s, %s: holds with chance %.12g, not %.12g", engine, formula, run.means[TB_SLOW_WIN_RATE], want);
}

static void expect_sampled(tb_arena *arena, const char *formula, double want)
{
    double slack = want == 0 || want == 1 ? 0 : tb_sampling_slack(want * (1 - want), 1, TB_RUN_TRIALS);
    for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++)
        if (tb_kernel_available(kernel))
            expect_rate(tb_kernel_name(kernel), formula, tb_run_sampled(one_blow(arena, formula), kernel, 1, 0), want,
                        slack);
}

// `one` is 1. The second time it comes from the state of play, so that the compiler cannot work the formula out.
static const char *with_one(tb_arena *arena, const char *formula, int from_state)
{
    return tb_format(arena, "one = %s; %s", from_state ? "b.hp" : "1", formula);
}

static void expect_chance(tb_arena *arena, const char *fact, double want)
{
    for (int from_state = 0; from_state < 2; from_state++) {
        const char *formula = with_one(arena, fact, from_state);
        const tb_value *scenario = one_blow(arena, formula);
        tb_slow_figures truth;
        assert_true(tb_slow_solve(scenario, 0, &truth) && !truth.failure);
        expect_rate("reference", formula, (tb_run){.means = {truth.metrics[TB_SLOW_WIN_RATE].mean}}, want, 1e-9);
        expect_rate("exact", formula, tb_run_exact(scenario, false), want, 1e-9);
        expect_rate("general solver", formula, tb_run_exact(scenario, true), want, 1e-9);
        expect_sampled(arena, formula, want);
    }
}

static void expect_equals(tb_arena *arena, const char *expression, double value)
{
    expect_chance(arena, tb_format(arena, "(%s) == %.17g", expression, value), 1);
    expect_chance(arena, tb_format(arena, "(%s) == %.17g", expression, value + 1), 0);
}

static void expect_error(const char *formula, tb_error error, const char *path, const char *words)
{
    if (!tb_failed(&error) || tb_failed_with(&error, TB_ERROR_NOT_EXACT) ||
        strncmp(error.path, path, strlen(path)) != 0 || !strstr(error.detail, words))
        fail_msg("%.80s: wanted '%s' at %s, got '%s' at %s", formula, words, path, error.detail, error.path);
}

static tb_error compile_error(const tb_value *scenario)
{
    tb_error error = {0};
    tb_model_free(tb_model_compile(scenario, (tb_model_options){0}, &error));
    return error;
}

static void expect_refused(tb_arena *arena, const char *formula, const char *words)
{
    expect_error(formula, compile_error(one_blow(arena, formula)), HIT, words);
}

static void expect_fails_in_play(tb_arena *arena, const char *fact, const char *words)
{
    for (int from_state = 0; from_state < 2; from_state++) {
        const char *formula = with_one(arena, fact, from_state);
        const tb_value *scenario = one_blow(arena, formula);
        assert_non_null(tb_slow_sample(scenario, 1, 200).failure);
        expect_error(formula, tb_run_exact(scenario, false).error, HIT, words);
        expect_error(formula, tb_run_exact(scenario, true).error, HIT, words);
        for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++)
            if (tb_kernel_available(kernel))
                expect_error(formula, tb_run_sampled(scenario, kernel, 1, 0).error, HIT, words);
    }
}

static void operators_bind_as_in_javascript(void **state)
{
    expect_equals(*state, "one + 2 * 3", 7);
    expect_equals(*state, "one - 2 - 3", -4);
    expect_equals(*state, "24 * one / 4 / 2", 3);
    expect_equals(*state, "2 * one * 3 ** 2", 18);
    expect_equals(*state, "(2 * one) ** 3 ** 2", 512);
    expect_equals(*state, "2 ** -one", 0.5);
    expect_equals(*state, "(3 > 2) > one", 0);
    expect_refused(*state, "0 < a.hp < 5", "&&");
    expect_equals(*state, "0 == one < 0", 1);
    expect_equals(*state, "one || 0 && 0", 1);
    expect_equals(*state, "!one + 1", 1);
    expect_equals(*state, "one ? 2 : 0 ? 3 : 4", 2);
    expect_equals(*state, "(one === true) + (one !== false) + .5 + 1e1", 12.5);
}

static void logic_gives_an_operand_and_a_remainder_keeps_its_sign(void **state)
{
    expect_equals(*state, "one * 3 || 5", 3);
    expect_equals(*state, "one - 1 || 5", 5);
    expect_equals(*state, "one * 3 && 5", 5);
    expect_equals(*state, "one - 1 && 5", 0);
    expect_equals(*state, "-7 * one % 3", -1);
    expect_equals(*state, "7 * one % -3", 1);
    expect_equals(*state, "5.5 * one % 2", 1.5);
    expect_equals(*state, "(one + 2 ** 40) % 1000", 777);
}

static void rounding_takes_halves_up_and_forgives_tiny_errors(void **state)
{
    expect_equals(*state, "round(2.5 * one)", 3);
    expect_equals(*state, "round(-2.5 * one)", -2);
    expect_equals(*state, "round(1.005 * 100 * one)", 101);
    expect_equals(*state, "floor(100 * one * 1.15)", 115);
    expect_equals(*state, "ceil(100 * one * 1.1)", 110);
    expect_equals(*state, "trunc(-100 * one * 1.15)", -115);
    expect_equals(*state, "floor(one - 1e-8)", 0);
    expect_equals(*state, "ceil(one + 1e-8)", 2);
    expect_equals(*state, "floor(-0.5 * one) + trunc(-1.5 * one)", -2);
    expect_equals(*state, "floor(1e11 * one * 1.15)", 115e9);
    expect_equals(*state, "floor(4e15 * one) + ceil(-4e15 * one) + round(4e15 * one) - 4e15", 0);
}

static void functions_give_their_usual_values(void **state)
{
    expect_equals(*state, "abs(-3 * one) + Math.abs(4 * one)", 7);
    expect_equals(*state, "min(3, one, 2) + Math.max(one, 20, 10)", 21);
    expect_equals(*state, "clamp(one, 2, 5) + clamp(9 * one, 2, 5) + clamp(3 * one, 2, 5)", 10);
    expect_equals(*state, "sqrt(49 * one) + pow(2 * one, 10)", 1031);
    expect_equals(*state, "round(exp(one) * 1e12)", 2718281828459);
    expect_equals(*state, "round(Math.log(10 * one) * 1e12)", 2302585092994);
}

static void statements_run_in_order(void **state)
{
    expect_chance(*state, "x = one; x += 4; x *= 6; x -= 2; x /= 7; x == 4", 1);
    expect_chance(*state, "x = 1; if (one) { x = 2 } else { x = 3 } x == 2", 1);
    expect_chance(*state, "if (one > 1) { 1 } else if (one > 0) { 0 } else { 1 }", 0);
    expect_chance(*state, "x = 1; repeat (2.5 * one) { x *= 2 }; x == 8", 1);
    expect_chance(*state, "x = 1; repeat (one - 1) { x = 0 } x", 1);
    expect_chance(*state, "n = 2 * one; repeat (n) { n += 1 } n == 4", 1);
}

static void names_reach_stats_params_tables_and_formulas(void **state)
{
    expect_equals(*state, "a.ATK + a.力 + a.max_hp + params.bonus + turn + allies + foes", 34);
    expect_equals(*state, "tables.chart[a.type][b.type] + tables.steps[one] + tables.by_level[7 * one]", 92);
    expect_equals(*state, "(a.type == 'fire') + (a.type != b.type) + (a.name == 'Ann') + (b.type == 'mud')", 3);
    expect_equals(*state, "edge() + four(one)", 11);
    expect_chance(*state, "x = one; bump(x) == 2 && x == 1", 1);
}

static void dice_have_their_distributions(void **state)
{
    expect_chance(*state, "d20 >= 15 * one", 0.3);
    expect_chance(*state, "3d6 == 10 * one", 27.0 / 216);
    expect_chance(*state, "2d20kh1 >= 15 * one", 1 - 0.7 * 0.7);
    expect_chance(*state, "2d20kl1 >= 15 * one", 0.3 * 0.3);
    expect_chance(*state, "4d6kh3 == 18 * one", 21.0 / 1296);
    expect_chance(*state, "roll(1.5 * one, 6.4) == 7", 1.0 / 6);
    expect_chance(*state, "roll(one - 1, 6) == 0", 1);
    expect_chance(*state, "abs(randint(-2, 2 * one)) == 2", 0.4);
    expect_chance(*state, "uniform(2, 6 * one) < 3", 0.25);
    expect_chance(*state, "round(Math.random() * 3 * one) == 3", 1.0 / 6);
    expect_chance(*state, "vary(100 * one) > 105", 0.25);
    expect_chance(*state, "chance(0.3 * one)", 0.3);
    expect_chance(*state, "chance(one - 1) || chance(-one)", 0);
    expect_chance(*state, "chance(one) && chance(7 * one)", 1);
}

static void dice_may_be_dropped_counted_or_explode(void **state)
{
    expect_chance(*state, "4d6dl1 == 18 * one", 21.0 / 1296);
    expect_chance(*state, "4d6dh1 == 3 * one", 21.0 / 1296);
    expect_chance(*state, "3d6dl2 == 6 * one", 1 - 125.0 / 216);
    expect_chance(*state, "(one + 1)d6 == 7", 1.0 / 6);
    expect_chance(*state, "(d2)d6 == 2 * one", (1.0 / 6 + 1.0 / 36) / 2);
    expect_chance(*state, "(d3 - one)d6dl1 == 6", 11.0 / 36 / 3);
    expect_chance(*state, "(d2 * one)d20kh1 >= 15", (0.3 + 0.51) / 2);
    expect_chance(*state, "d6! >= 14 * one", 5.0 / 216);
    expect_chance(*state, "d6! == 6 * one", 0);
    expect_chance(*state, "2d4! == 6 * one", 1.0 / 16 + 2.0 / 64);
    expect_chance(*state, "(d2 - one)d6! > 6", 1.0 / 12);
    expect_refused(*state, "4d6dl4", "keeps");
    expect_refused(*state, "d1!", "at least 2");
    expect_refused(*state, "d6!>4", "space");
    expect_refused(*state, "4d6!dl1", "max(");
}

static void what_only_looks_like_those_dice_is_not(void **state)
{
    expect_chance(*state, "d6!=1", 5.0 / 6);
    expect_chance(*state, "d6!==one", 5.0 / 6);
    expect_chance(*state, "if (one) d2 == 1 else 0", 0.5);
    expect_chance(*state, "if (one)d2 == 1 else 0", 0.5);
}

static void a_percent_sign_ends_a_number_unless_a_divisor_follows(void **state)
{
    expect_equals(*state, "a.atk * 150% - b.def", 13);
    expect_equals(*state, "one * 50% + 25%", 0.75);
    expect_equals(*state, "17%5 + 17% 5 + 17 % 5 + 17%(5) + 17%b.def + 17 % -5", 12);
    expect_chance(*state, "chance(30%)", 0.3);
    expect_chance(*state, "if (one) x = 50% else x = 1; x == 0.5", 1);
}

static void each_chance_term_is_a_new_draw_unless_it_is_bound(void **state)
{
    expect_chance(*state, "d6 == d6 * one", 1.0 / 6);
    expect_chance(*state, "r = d6; r == r * one", 1);
    expect_chance(*state, "twice(d6) % 2 == one", 0);
    expect_chance(*state, "n = 0; repeat (3 * one) { n += chance(0.5) } n == 3", 0.125);
    expect_chance(*state, "u = Math.random(); u > 0.2 * one && u < 0.5", 0.3);
    expect_chance(*state, "Math.random() > 0.2 * one && Math.random() < 0.5", 0.4);
}

static void a_curve_of_uniform_draws_is_sampled_and_never_solved_wrongly(void **state)
{
    const char *circle = "Math.random() ** 2 + Math.random() ** 2 < 1";
    expect_sampled(*state, circle, atan(1));
    tb_run run = tb_run_exact(one_blow(*state, circle), false);
    if (!tb_failed_with(&run.error, TB_ERROR_NOT_EXACT))
        expect_rate("exact", circle, run, atan(1), 1e-9);
}

static void a_branch_not_taken_does_not_fail(void **state)
{
    expect_equals(*state, "one ? 5 : 1 / 0", 5);
    expect_equals(*state, "one || tables.steps[one + 1]", 1);
    expect_equals(*state, "one - 1 && sqrt(-one)", 0);
    expect_chance(*state, "r = d2 - one; r == 0 || 1 / r == 1", 1);
    expect_chance(*state, "x = 1; if (chance(one - 1)) { x = log(0) } repeat (one - 1) { x /= 0 } x", 1);
}

static void an_error_that_play_reaches_names_the_formula(void **state)
{
    expect_fails_in_play(*state, "1 / (one - 1)", "zero");
    expect_fails_in_play(*state, "1 % (one - 1)", "zero");
    expect_fails_in_play(*state, "1 / (d6 - one)", "zero");
    expect_fails_in_play(*state, "unused = 1 / (one - 1); true", "zero");
    expect_fails_in_play(*state, "sqrt(-one) > 0", "finite");
    expect_fails_in_play(*state, "log(one - 1) < 0", "finite");
    expect_fails_in_play(*state, "min(1, 1e308 * one * 10)", "finite");
    expect_fails_in_play(*state, "tables.steps[one + 1]", "steps");
    expect_fails_in_play(*state, "tables.steps[one / 2]", "steps");
    expect_fails_in_play(*state, "tables.chart[one ? b.type : a.type].ice", "ice");
}

static void an_unknown_name_is_refused_with_its_column_and_the_nearest(void **state)
{
    static const char *const cases[][3] = {
        {"1 + alies", "column 5", "allies"},
        {"1 + flor(2)", "column 5", "floor"},
        {"power = 1; 0 && powre", "column 17", "power"},
        {"twise(1)", "column 1", "twice"},
        {"a.atack", "column ", "atk"},
        {"params.bonsu", "column ", "bonus"},
        {"tables.stepz[0]", "column ", "steps"},
        {"a.力 + trn", "column 7", "turn"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        expect_refused(*state, cases[i][0], cases[i][1]);
        expect_refused(*state, cases[i][0], cases[i][2]);
    }
}

static void nonsense_is_refused_with_its_column(void **state)
{
    static const char *const formulas[] = {
        "1 +",
        "(1",
        "1 2",
        "1 ? 2",
        "'open",
        "1 @ 2",
        "if (1) { 2",
        "floor(1, 2)",
        "twice()",
        "a.type + 1",
        "-2 ** 2",
        "a.hp = 1; 1",
        "params.bonus = 1; 1",
    };
    for (int i = 0; i < TB_COUNT(formulas); i++)
        expect_refused(*state, formulas[i], "column ");
    expect_refused(*state, "", "");
}

static void formulas_may_not_recurse(void **state)
{
    const tb_value *scenario = one_blow_with(*state, "ping(1)", "`ping(x)`: `pong(x)`, `pong(x)`: `ping(x)`");
    expect_error("ping(1)", compile_error(scenario), "scenario.formulas.p", "p");
}

static const char *repeated(tb_arena *arena, const char *text, int times)
{
    size_t length = strlen(text);
    char *all = TB_ARRAY(arena, char, length *(size_t)times + 1);
    for (int i = 0; i < times; i++)
        memcpy(all + length * (size_t)i, text, length);
    return all;
}

static const char *nested(tb_arena *arena, int depth)
{
    return tb_format(arena, "%s1%s", repeated(arena, "(", depth), repeated(arena, ")", depth));
}

static void expect_holds(tb_arena *arena, const char *formula)
{
    expect_rate("sampler", formula, tb_run_sampled(one_blow(arena, formula), tb_kernel_best(), 1, 0), 1, 0);
}

static void a_formula_may_have_4096_characters(void **state)
{
    expect_holds(*state, tb_format(*state, "a.力%s", repeated(*state, " ", 4093)));
    expect_refused(*state, tb_format(*state, "a.力%s", repeated(*state, " ", 4094)), "096");
    expect_holds(*state, tb_format(*state, "1%s", repeated(*state, "+1", 2047)));
}

static void a_formula_may_nest_64_deep(void **state)
{
    expect_holds(*state, nested(*state, 63));
    expect_refused(*state, nested(*state, 65), "64");
    expect_refused(*state, tb_format(*state, "%s1", repeated(*state, "!", 4000)), "64");
}

static void repeats_and_dice_may_number_1000(void **state)
{
    expect_holds(*state, "x = 0; repeat (1000 * b.hp) { x += 1 } x == 1000");
    expect_holds(*state, "1000d2 >= 1000 && roll(1000 * b.hp, 1) == 1000");
    expect_fails_in_play(*state, "x = 0; repeat (1001 * one) { x += 1 } x", "000");
    expect_fails_in_play(*state, "roll(1001 * one, 2)", "000");
    expect_refused(*state, "1001d2", "000");
}

static void an_evaluation_may_take_a_million_steps(void **state)
{
    expect_holds(*state, "x = 0; repeat (1000) { repeat (100) { x += 1 } } x == 100000");
    expect_refused(*state, "x = 0; repeat (1000) { repeat (1000) { repeat (2) { x += 1 } } } x", "steps");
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
        cmocka_unit_test(operators_bind_as_in_javascript),
        cmocka_unit_test(logic_gives_an_operand_and_a_remainder_keeps_its_sign),
        cmocka_unit_test(rounding_takes_halves_up_and_forgives_tiny_errors),
        cmocka_unit_test(functions_give_their_usual_values),
        cmocka_unit_test(statements_run_in_order),
        cmocka_unit_test(names_reach_stats_params_tables_and_formulas),
        cmocka_unit_test(dice_have_their_distributions),
        cmocka_unit_test(dice_may_be_dropped_counted_or_explode),
        cmocka_unit_test(what_only_looks_like_those_dice_is_not),
        cmocka_unit_test(a_percent_sign_ends_a_number_unless_a_divisor_follows),
        cmocka_unit_test(each_chance_term_is_a_new_draw_unless_it_is_bound),
        cmocka_unit_test(a_curve_of_uniform_draws_is_sampled_and_never_solved_wrongly),
        cmocka_unit_test(a_branch_not_taken_does_not_fail),
        cmocka_unit_test(an_error_that_play_reaches_names_the_formula),
        cmocka_unit_test(an_unknown_name_is_refused_with_its_column_and_the_nearest),
        cmocka_unit_test(nonsense_is_refused_with_its_column),
        cmocka_unit_test(formulas_may_not_recurse),
        cmocka_unit_test(a_formula_may_have_4096_characters),
        cmocka_unit_test(a_formula_may_nest_64_deep),
        cmocka_unit_test(repeats_and_dice_may_number_1000),
        cmocka_unit_test(an_evaluation_may_take_a_million_steps),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
