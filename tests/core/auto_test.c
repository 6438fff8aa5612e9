// Which method `auto` takes, and what a try that fails costs. Work is counted in the solver's steps, never by a clock.
#include "base/memory.h"
#include "model/model.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

#define UNITS(count, hp, atk) "{`count`: " #count ", `hp`: " #hp ", `atk`: " #atk ", `acc`: 0.9, `crit`: 0.1}"
#define FIGHT(player, enemy) "{`player`: " player ", `enemy`: " enemy "}"
#define SMALL FIGHT(UNITS(1, 20, 10), UNITS(2, 12, 4))
#define MIDDLING FIGHT(UNITS(1, 100, 20), UNITS(3, 30, 6))
#define LARGE FIGHT(UNITS(1, 400, 20), UNITS(2, 150, 14))
#define CROWDED FIGHT(UNITS(4, 150, 20), "{`count`: 4, `hp`: 150, `atk`: 20, `acc`: 0.9, `target`: `random_foe`}")
#define CELLS "`vary`: {`path`: `player.hp`, `from`: 90, `to`: 114}"

static const char *method(tb_arena *arena, const char *analysis, const char *fields, const char *pointer)
{
    return at(ask(arena, analysis, fields), pointer)->text;
}

static void a_hopeless_try_ends_long_before_its_budget(void **state)
{
    static const char *const scenarios[] = {LARGE, CROWDED};
    for (int i = 0; i < TB_COUNT(scenarios); i++) {
        tb_error error = {0};
        tb_model *model = tb_model_compile(json(*state, scenarios[i]), (tb_model_options){0}, &error);
        assert_non_null(model);
        model->allowance = (tb_work_allowance){.work = 5e6, .trials = 10000};
        tb_figure *figures = TB_ARRAY(*state, tb_figure, model->measure_count);
        assert_false(tb_model_solve(model, TB_EFFORT_QUICK, &(tb_runtime){0}, figures, NULL, &error));
        assert_string_equal(error.code, TB_ERROR_NOT_EXACT);
        assert_true(model->work < model->allowance.work / 10); // without a forecast, the first would spend it all
        tb_model_free(model);
    }
}

static void a_fight_that_is_solved_once_is_sampled_many_times(void **state)
{
    assert_string_equal(method(*state, "evaluate", "`scenario`: " MIDDLING, "method"), "exact");
    assert_string_equal(method(*state, "table", "`scenario`: " MIDDLING ", " CELLS, "rows/10/method"), "sampled");
    assert_string_equal(method(*state, "tune",
                               "`scenario`: " MIDDLING ", `target`: 0.9, `vary`: `player.hp`, `trials`: 100, "
                               "`for_each`: {`path`: `player.atk`, `from`: 16, `to`: 20}",
                               "rows/4/method"),
                        "sampled");
}

static void a_small_fight_is_exact_however_many_the_cells_and_few_the_trials(void **state)
{
    const tb_value *table =
        ask(*state, "table",
            "`scenario`: " SMALL ", `trials`: 1, `vary`: {`path`: `player.atk`, `from`: 8, `to`: 12, `step`: 0.02}");
    for (int i = 0; i < at(table, "rows")->count; i++)
        assert_string_equal(at(at(table, "rows")->items[i], "method")->text, "exact");
}

static void a_fight_is_solved_if_its_trials_would_take_as_long(void **state)
{
    const char *fields = "`scenario`: " MIDDLING ", `trials`: 1000000, `target`: 0.9, `vary`: {`path`: `player.hp`, "
                         "`values`: [30, 40]}, `for_each`: {`path`: `player.atk`, `from`: 19, `to`: 22}";
    assert_string_equal(method(*state, "tune", fields, "rows/0/method"), "exact");
}

static void a_first_cell_that_does_not_fit_leaves_cheap_cells_exact(void **state)
{
    const tb_value *table =
        ask(*state, "table",
            "`scenario`: " LARGE ", `trials`: 100, `vary`: [{`path`: `player.hp`, `values`: [400, 20]}, "
            "{`path`: `enemy.hp`, `values`: [150, 140, 130, 12]}]");
    assert_string_equal(at(table, "rows/2/method")->text, "sampled");
    assert_string_equal(at(table, "rows/7/method")->text, "exact");
}

static void a_table_mixes_its_methods_alike_on_any_threads(void **state)
{
    const char *fields = "`scenario`: " SMALL
                         ", `trials`: 500, `vary`: {`name`: `size`, `cases`: [{`name`: `a`, `set`: {`player`: " UNITS(
                             4, 400, 20) ", `enemy`: " UNITS(4, 400, 20) "}}, {`name`: `b`}]}";
    tb_runtime backwards = backwards_runtime();
    const tb_value *table = ask(*state, "table", fields);
    assert_string_equal(at(table, "rows/0/method")->text, "sampled");
    assert_string_equal(at(table, "rows/1/method")->text, "exact");
    assert_true(same(table, ask_on(&backwards, *state, "table", fields)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hopeless_try_ends_long_before_its_budget),
        cmocka_unit_test(a_fight_that_is_solved_once_is_sampled_many_times),
        cmocka_unit_test(a_small_fight_is_exact_however_many_the_cells_and_few_the_trials),
        cmocka_unit_test(a_fight_is_solved_if_its_trials_would_take_as_long),
        cmocka_unit_test(a_first_cell_that_does_not_fit_leaves_cheap_cells_exact),
        cmocka_unit_test(a_table_mixes_its_methods_alike_on_any_threads),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
