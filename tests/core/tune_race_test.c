// Sampled tunes against exact answers and closed forms: what racing must not lose.
#include <math.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

#define BIG_DUEL                                                                                                  \
    "`scenario`: {`player`: {`hp`: 1000, `atk`: 120, `acc`: 0.9, `crit`: 0.1}, `enemy`: {`hp`: 1400, `atk`: 90, " \
    "`acc`: 0.85, `crit`: 0.05}}"

// One hit kills and the enemy never misses, so the win rate is the player's chance to hit.
#define CHANCE_OF(formula)                                         \
    "`scenario`: {`player`: {`hp`: 1, `atk`: 5, `acc`: `=" formula \
    "`}, `enemy`: {`hp`: 1, `atk`: 5}, `params`: {`x`: 10, `y`: 10}}"
#define UP_TO(end) ", `vary`: {`path`: `params.x`, `from`: 0, `to`: " #end "}"

static const tb_value *sample(tb_arena *arena, const char *fields, int seed)
{
    return ask(arena, "tune", tb_format(arena, "%s, `method`: `sampled`, `seed`: %d", fields, seed));
}

// With a true coverage of 95%, fewer than 182 of 200 is a chance of 0.6%. The width is held to that of the delta
// method.
static void expect_coverage(const char *fields, double steps_a_standard_error)
{
    enum { SEEDS = 200 };
    tb_arena *arena = tb_arena_new();
    const tb_value *exact = ask(arena, "tune", tb_format(arena, "%s, `method`: `exact`", fields));
    assert_null(tb_get(exact, "indistinguishable"));
    double truth = at(exact, "values")->items[0]->number, width = 0, squares = 0;
    int covered = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        const tb_value *answer = sample(arena, fields, seed), *range = at(answer, "indistinguishable")->items[0];
        double low = range->items[0]->number, high = range->items[1]->number;
        double chosen = at(answer, "values")->items[0]->number;
        assert_true(low <= chosen && chosen <= high);
        covered += low <= truth && truth <= high;
        width += (high - low) / SEEDS;
        squares += (chosen - truth) * (chosen - truth) / SEEDS;
    }
    print_message("covered %d of %d, %.2f wide, off by %.2f\n", covered, SEEDS, width, sqrt(squares));
    assert_in_range(covered, 182, SEEDS);
    assert_near(width, 3.92 * steps_a_standard_error, steps_a_standard_error + 0.5);
    assert_true(sqrt(squares) <= 1.25 * steps_a_standard_error + 0.5); // both are rounded to a step
    tb_arena_free(arena);
}

static void the_range_holds_the_exact_answer_and_is_no_wider_than_it_must_be(void **state)
{
    const tb_value *near = ask(*state, "tune", BIG_DUEL ", `target`: 0.7");
    double slope = (number(near, "neighbours/0/metrics/win_rate") - number(near, "neighbours/1/metrics/win_rate")) / 2;
    expect_coverage(BIG_DUEL ", `target`: 0.7", sqrt(0.7 * 0.3 / 1e4) / slope);
    expect_coverage(CHANCE_OF("params.x / 100000") ", `target`: 0.5" UP_TO(100000), 500);
    expect_coverage(CHANCE_OF("0.45 + params.x / 1000") ", `target`: 0.5" UP_TO(100), 5);
    expect_coverage(CHANCE_OF("params.x / 40") ", `target`: 0.511" UP_TO(40), 0.2);
}

static void what_is_reported_has_all_the_trials_and_is_what_evaluate_gives(void **state)
{
    static const char *const tunes[] = {
        "`target`: 0.7", "`target`: [0.2, 0.3]",
        "`target`: `max`, `vary`: {`path`: `enemy.atk`, `values`: [95, 70, 80]}",
        "`target`: {`win_rate`: 0.4, `avg_turns`: 9}, `vary`: [`enemy.hp`, `enemy.atk`]"};
    for (int i = 0; i < 4; i++) {
        const tb_value *answer = sample(*state, tb_format(*state, "%s, `trials`: 30000, %s", BIG_DUEL, tunes[i]), 1);
        const tb_value *neighbours = at(answer, "neighbours");
        assert_string_equal(at(answer, "status")->text, "tuned");
        for (int j = -1; j < neighbours->count; j++) {
            const tb_value *result = j < 0 ? answer : neighbours->items[j], *values = at(result, "values");
            const char *set = tb_format(*state, "`%s`: %g", values->keys[0], values->items[0]->number);
            if (values->count > 1)
                set = tb_format(*state, "%s, `%s`: %g", set, values->keys[1], values->items[1]->number);
            const tb_value *alone =
                ask(*state, "evaluate",
                    tb_format(*state, "%s, `method`: `sampled`, `trials`: 30000, `set`: {%s}", BIG_DUEL, set));
            assert_true(same(at(result, "metrics"), at(alone, "metrics")));
            assert_true(same(at(result, "intervals"), at(alone, "intervals")));
        }
    }
}

// The roll of a die of x sides gives each value luck of its own, and changes no odds.
static void noise_is_not_taken_for_a_turn(void **state)
{
    for (int seed = 0; seed < 20; seed++) {
        const tb_value *answer = sample(
            *state,
            "`scenario`: {`player`: {`hp`: 1, `atk`: 5}, `enemy`: {`hp`: 1, `atk`: 5}, `params`: {`x`: 10}, `actions`: "
            "{`attack`: {`damage`: `a.atk`, `hit`: `a.side_luck == 0 || (uniform(0, 1) * (params.x + 1)) % 1 < "
            "min(0.6, params.x / 50)`}}}, "
            "`set`: {`player.side_luck`: 1, `enemy.side_luck`: 0}, `target`: 0.3" UP_TO(120),
            seed);
        assert_true(number(answer, "monotone") == 1);
        assert_near(number(answer, "values/params.x"), 15, 1);
    }
}

static void a_small_turn_far_from_the_target_is_found(void **state)
{
    for (int seed = 0; seed < 20; seed++) {
        const tb_value *answer =
            sample(*state, CHANCE_OF("params.x / 60 - (params.x > 40 ? 0.08 : 0)") ", `target`: 0.1" UP_TO(60), seed);
        assert_true(number(answer, "monotone") == 0);
        assert_near(number(answer, "values/params.x"), 6, 0);
    }
}

static void cliffs_spikes_and_peaks_are_found(void **state)
{
    for (int seed = 0; seed < 20; seed++) {
        const tb_value *cliff =
            sample(*state, CHANCE_OF("params.x < 777 ? 0.44 : 0.58") ", `target`: 0.5, `vary`: `params.x`", seed);
        assert_string_equal(at(cliff, "status")->text, "cliff");
        const tb_value *spike =
            sample(*state, CHANCE_OF("params.x == 77 ? 0.5 : 0.45") ", `target`: 0.5" UP_TO(100), seed);
        assert_near(number(spike, "values/params.x"), 77, 0);
        assert_true(number(spike, "indistinguishable/params.x/0") == 77 && number(spike, "exhaustive") == 1);
        const tb_value *peak = sample(
            *state, CHANCE_OF("0.9 / (1 + abs(params.x - 300) / 200)") ", `target`: `max`, `vary`: `params.x`", seed);
        assert_near(number(peak, "values/params.x"), 300, 0);
    }
}

static void a_stair_is_entered_at_its_nearest_end_and_is_all_one_range(void **state)
{
    const tb_value *answer =
        sample(*state, CHANCE_OF("min(1, floor(params.x / 16) / 10)") ", `target`: 0.5, `vary`: `params.x`", 1);
    assert_near(number(answer, "values/params.x"), 80, 0);
    assert_near(number(answer, "indistinguishable/params.x/0"), 80, 0);
    assert_near(number(answer, "indistinguishable/params.x/1"), 95, 0);
}

// One fight in 2,000 pays 2,000 x gold and the rest pay none, so a few hundred trials as a rule show none of them.
static void a_rare_large_outcome_does_not_mislead(void **state)
{
    for (int seed = 0; seed < 10; seed++) {
        const tb_value *answer = sample(
            *state,
            "`scenario`: {`player`: {`hp`: 1, `atk`: 5}, `enemy`: {`hp`: 1, `atk`: 0}, `params`: {`x`: 10}, `actions`: "
            "{`attack`: {`damage`: `a.atk`, `effect`: `a.gold += chance(0.0005) ? 2000 * params.x : 0`}}, "
            "`metrics`: {`avg_gold`: `a.gold`}}, `set`: {`player.gold`: 0, `enemy.gold`: 0}, `trials`: 400000, "
            "`target`: {`avg_gold`: 50}" UP_TO(100),
            seed);
        assert_near(number(answer, "metrics/avg_gold"), 50, 1);
        assert_near(number(answer, "values/params.x"), 50, 15);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_range_holds_the_exact_answer_and_is_no_wider_than_it_must_be),
        cmocka_unit_test(what_is_reported_has_all_the_trials_and_is_what_evaluate_gives),
        cmocka_unit_test(noise_is_not_taken_for_a_turn),
        cmocka_unit_test(a_small_turn_far_from_the_target_is_found),
        cmocka_unit_test(cliffs_spikes_and_peaks_are_found),
        cmocka_unit_test(a_stair_is_entered_at_its_nearest_end_and_is_all_one_range),
        cmocka_unit_test(a_rare_large_outcome_does_not_mislead),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
