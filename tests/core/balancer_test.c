// The search of a balance on made-up games, whose win rates are closed forms of the variables. Small ones are also
// solved by trying every combination.
#include <math.h>

#include "base/memory.h"
#include "math/mix.h"
#include "search/balance/balancer.h"
#include "support/asking.h"
#include "support/check.h"

enum { MOST_VARIABLES = 200, MOST_CONSTRAINTS = 400, MEMBERS = 3 };

typedef struct game {
    tb_decision_variable variables[MOST_VARIABLES];
    tb_constraint constraints[MOST_CONSTRAINTS];
    int members[MOST_CONSTRAINTS][MEMBERS];
    double even_total[MOST_CONSTRAINTS]; // of its members' values, at which a fight is won half the time
    double steepness, tread;             // a member counts as the next multiple of the tread
    int variable_count, constraint_count, measured;
    uint64_t draws;
} game;

static double rate_of(const game *made, int constraint, const int64_t *positions)
{
    double total = 0;
    for (int i = 0; i < made->constraints[constraint].variable_count; i++)
        total += made->tread *
                 ceil(tb_position_value(&made->variables[made->members[constraint][i]], positions[i]) / made->tread);
    return 1 / (1 + pow(total / made->even_total[constraint], made->steepness));
}

static bool measure(void *context, tb_design_point *const *samples, int count)
{
    game *made = context;
    made->measured += count;
    for (int i = 0; i < count; i++)
        samples[i]->levels[0] = rate_of(made, samples[i]->constraint, samples[i]->positions);
    return true;
}

static int roll(game *made, int low, int high)
{
    int count = high - low + 1;
    assert_true(count > 0);
    return low + (count > 0 ? (int)(tb_mix_bits(++made->draws) % (uint64_t)count) : 0);
}

// Some values meet every band, and the present ones are those scrambled by up to `scatter` percent.
static game *planted(tb_arena *arena, game settings, double step, double half_width, int scatter)
{
    game *made = tb_arena_copy(arena, &settings, 1, sizeof settings);
    int64_t solution[MOST_VARIABLES] = {0};
    for (int i = 0; i < made->variable_count; i++) {
        double value = 5 * roll(made, 18, 39), factor = pow(1 + scatter / 100.0, roll(made, -100, 100) / 100.0);
        made->variables[i] = tb_decision_variable_of_steps(step * ceil(value * factor / step), step, 1e5, step);
        solution[i] = tb_position_at_least(&made->variables[i], value);
    }
    for (int i = 0; i < made->constraint_count; i++) {
        int64_t positions[MEMBERS];
        int *members = made->members[i], count = made->variable_count, gap = roll(made, 1, count - 2);
        members[0] = i % count;
        members[1] = (i + gap) % count;
        members[2] = (i + roll(made, gap + 1, count - 1)) % count;
        for (int j = 0; j < MEMBERS; j++) {
            positions[j] = solution[members[j]];
            made->even_total[i] += tb_position_value(&made->variables[members[j]], positions[j]);
        }
        made->even_total[i] *= 1 + roll(made, -15, 30) / (10 * made->steepness);
        made->constraints[i] = (tb_constraint){members, MEMBERS, .response_count = 1};
        double rate = rate_of(made, i, positions);
        made->constraints[i].responses[0] = (tb_response){true, rate - half_width, rate + half_width};
    }
    return made;
}

static tb_balance_found balance(tb_arena *arena, game *made)
{
    tb_runtime runtime = tb_runtime_defaults();
    tb_error error = {0};
    tb_balance_problem problem = {
        made->variables, made->variable_count, made->constraints, made->constraint_count, measure, made, &runtime,
        &error};
    tb_balance_found found;
    assert_true(tb_balancer_search(tb_balancer_new(&problem, arena), &found));
    return found;
}

static bool is_met(const game *made, int constraint, const int64_t *all)
{
    int64_t positions[MEMBERS] = {0};
    for (int i = 0; i < made->constraints[constraint].variable_count; i++)
        positions[i] = all[made->members[constraint][i]];
    double rate = rate_of(made, constraint, positions);
    return rate >= made->constraints[constraint].responses->low &&
           rate <= made->constraints[constraint].responses->high;
}

// The sum of squared logarithms, or infinity if a band is missed.
static double change_of(const game *made, const int64_t *positions)
{
    double change = 0;
    for (int i = 0; i < made->constraint_count; i++)
        if (!is_met(made, i, positions))
            return INFINITY;
    for (int i = 0; i < made->variable_count; i++)
        change += pow(log(tb_position_value(&made->variables[i], positions[i]) / made->variables[i].present), 2);
    return change;
}

enum { GAMES = 20 };

static int count_balanced(tb_arena *arena, game settings, double step, double half_width, int scatter)
{
    int balanced = 0;
    for (uint64_t seed = 1; seed <= GAMES; seed++) {
        settings.draws = seed << 32;
        game *made = planted(arena, settings, step, half_width, scatter);
        tb_balance_found found = balance(arena, made);
        assert_true((found.conflict_count == 0) == !!isfinite(change_of(made, found.positions)));
        balanced += found.conflict_count == 0;
    }
    return balanced;
}

static void bands_as_narrow_as_a_step_are_all_met(void **state)
{
    game settings = {.steepness = 14, .tread = 1, .variable_count = 20, .constraint_count = 36};
    assert_int_equal(count_balanced(*state, settings, 5, 0.03, 60), GAMES);
}

static void rates_of_0_and_1_are_left_behind(void **state)
{
    game settings = {.steepness = 60, .tread = 1, .variable_count = 12, .constraint_count = 16};
    assert_int_equal(count_balanced(*state, settings, 1, 0.05, 400), GAMES);
}

static void staircases_with_treads_as_high_as_a_band_are_nearly_all_climbed(void **state)
{
    game settings = {.steepness = 8, .tread = 15, .variable_count = 12, .constraint_count = 14};
    assert_in_range(count_balanced(*state, settings, 1, 0.04, 60), GAMES - 2, GAMES);
}

static void a_large_game_costs_no_more_for_each_encounter(void **state)
{
    game *made = planted(*state, (game){.steepness = 14, .tread = 1, .variable_count = 200, .constraint_count = 360}, 5,
                         0.03, 60);
    assert_true(isfinite(change_of(made, balance(*state, made).positions)));
    assert_in_range(made->measured, made->constraint_count, 15 * made->constraint_count);
}

static void the_change_is_the_least_of_all_combinations(void **state)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        game settings = {.steepness = 10, .tread = 1, .variable_count = 4, .constraint_count = 3, .draws = seed << 32};
        game *made = planted(*state, settings, 10, 0.06, 40);
        double least = INFINITY;
        for (int64_t i = 0; i < 810000; i++)
            least =
                fmin(least, change_of(made, (int64_t[]){3 + i % 30, 3 + i / 30 % 30, 3 + i / 900 % 30, 3 + i / 27000}));
        assert_near(change_of(made, balance(*state, made).positions), least, 1e-9);
    }
}

// The first three ask that a + b be about 200, and each of a and b about 150. Any two of them can be met.
static void a_conflict_has_no_member_to_spare(void **state)
{
    game settings = {.members = {{0}, {1}, {0, 1}, {1, 2}, {2}}, {150, 150, 200, 300, 150}, 10, 1, 3, 5};
    game *made = tb_arena_copy(*state, &settings, 1, sizeof settings);
    for (int i = 0; i < made->variable_count; i++)
        made->variables[i] = tb_decision_variable_of_steps(100, 1, 1e5, 1);
    for (int i = 0; i < made->constraint_count; i++)
        made->constraints[i] =
            (tb_constraint){made->members[i], 1 + (i == 2 || i == 3), {{true, 0.45, 0.55}}, .response_count = 1};
    tb_balance_found found = balance(*state, made);
    assert_int_equal(found.conflict_count, 1);
    assert_int_equal(found.conflicts->count, 3);
    assert_memory_equal(found.conflicts->constraints, ((int[]){0, 1, 2}), 3 * sizeof(int));
    for (int i = 0; i < made->constraint_count; i++)
        assert_true(is_met(made, i, found.positions) == (i != found.conflicts->yielding));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_as_narrow_as_a_step_are_all_met),
        cmocka_unit_test(rates_of_0_and_1_are_left_behind),
        cmocka_unit_test(staircases_with_treads_as_high_as_a_band_are_nearly_all_climbed),
        cmocka_unit_test(a_large_game_costs_no_more_for_each_encounter),
        cmocka_unit_test(the_change_is_the_least_of_all_combinations),
        cmocka_unit_test(a_conflict_has_no_member_to_spare),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
