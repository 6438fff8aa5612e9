// Intervals against published figures and against their own promise of 95%, and the search on curves with known
// answers.
#include <math.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/statistics.h"
#include "search/search.h"
#include "support/check.h"

static tb_tally yes_or_no(double yes, double count)
{
    return (tb_tally){count, yes, yes * (count - yes) / count};
}

static double uniform(uint64_t *rng)
{
    *rng = *rng * 6364136223846793005U + 1442695040888963407U;
    return (double)(*rng >> 11) / 0x1p53;
}

static void add(tb_tally *tally, double number)
{
    tb_tally_merge(tally, (tb_tally){1, number, 0});
}

static void cutting_agrees_with_printing_twelve_digits(void **state)
{
    uint64_t rng = 1;
    for (int i = 0; i < 20000; i++) {
        double number = (uniform(&rng) - 0.5) * pow(10, i % 40 - 20);
        char digits[40];
        snprintf(digits, sizeof digits, "%.11e", number);
        double cut = tb_round_digits(number);
        assert_near(cut, strtod(digits, NULL), 1.01e-11 * fabs(number)); // a near tie may go either way
        snprintf(digits, sizeof digits, "%.11e", cut);
        assert_true(cut == strtod(digits, NULL));
    }
    assert_true(tb_round_digits(100 * 1.1) == 110 && tb_round_sum(0.1, 2 * 0.1) == 0.3 &&
                tb_round_sum(-0.3, 3 * 0.1) == 0);
}

static void intervals_match_the_tables(void **state)
{
    assert_near(tb_student_t(1), 12.706, 5e-4);
    assert_near(tb_student_t(10), 2.228, 5e-4);
    assert_near(tb_student_t(30), 2.042, 5e-4);
    assert_near(tb_student_t(1e9), 1.960, 5e-4);
    // With no successes Wilson's upper end is z^2 / (n + z^2); at a half it is 1/2 + z / (2 sqrt(n + z^2)).
    assert_true(tb_rate_interval(yes_or_no(0, 20)).low == 0);
    assert_near(tb_rate_interval(yes_or_no(0, 20)).high, 3.8415 / 23.8415, 1e-5);
    assert_near(tb_rate_interval(yes_or_no(50, 100)).high, 0.5 + 0.98 / sqrt(103.8415), 1e-5);
    assert_near(tb_trials_for_rate(0.5, 0.01), 9604, 5);
}

static void a_sample_without_spread_claims_no_certainty(void **state)
{
    assert_true(isnan(tb_mean_interval((tb_tally){1, 7, 0}).low));
    tb_interval few = tb_mean_interval((tb_tally){5, 35, 0}), many = tb_mean_interval((tb_tally){5e5, 35e5, 0});
    assert_true(few.low < 6 && few.high > 8 && many.low < 7 && many.low > 6.999);
    tb_interval change = tb_rate_change_interval((tb_tally){1000, 0, 0});
    assert_near(change.high, 3.0 / 1000, 5e-4); // the rule of three
    assert_true(change.low == -change.high);
}

// Before: u, given u < 0.7, with mean 0.35. After: 2u, given u < 0.6, with mean 0.6.
static void a_paired_change_over_wins_is_covered_95_times_in_100(void **state)
{
    uint64_t rng = 2;
    int covered = 0;
    for (int run = 0; run < 1000; run++) {
        tb_pairs pairs = {0};
        for (int trial = 0; trial < 1000; trial++) {
            double u = uniform(&rng);
            if (u < 0.7)
                add(&pairs.before, u);
            if (u >= 0.6)
                continue;
            add(&pairs.after, 2 * u);
            add(&pairs.shared_before, u);
            add(&pairs.shared_after, 2 * u);
            add(&pairs.differences, u);
        }
        tb_interval interval = tb_mean_change_interval(&pairs);
        covered += interval.low <= 0.25 && 0.25 <= interval.high;
    }
    assert_in_range(covered, 925, 985);
}

typedef struct curve {
    double (*gap)(double position);
    double wall;         // positions past it fail
    const char *failure; // with this code
    tb_error error;
    tb_arena *arena;
} curve;

static bool measure(void *context, tb_point *point)
{
    curve *line = context;
    double position = (double)point->position;
    tb_reading *reading = TB_NEW(line->arena, tb_reading);
    reading->level = reading->least = reading->most = reading->gap = line->gap(position);
    point->readings = reading;
    point->miss = fabs(reading->gap);
    point->distance = fabs(position);
    return position <= line->wall || tb_fail(&line->error, line->failure, "", "past the wall");
}

static tb_search search_of(tb_arena *arena, curve *line, bool given)
{
    tb_search search = {.measure = measure, .context = line, .arena = arena, .error = &line->error, .goal_count = 1};
    line->arena = arena;
    search.ends[0] = (tb_end){-100000, given, .stride = 4};
    search.ends[1] = (tb_end){100000, given, .stride = 4};
    assert_true(tb_search_run(&search));
    return search;
}

static double slope(double position)
{
    return position - 777.3;
}

static double narrow_dip(double position)
{
    return fmin(fabs(position - 31234), 20000) + 5;
}

static double plateau(double position)
{
    return fmax(0, 1234 - position);
}

static void a_search_finds_the_nearest_point_of_each_shape(void **state)
{
    tb_arena *arena = tb_arena_new();
    for (int given = 0; given < 2; given++) {
        curve rising = {.gap = slope, .wall = INFINITY}, dipping = {.gap = narrow_dip, .wall = INFINITY};
        curve flat = {.gap = plateau, .wall = INFINITY};
        tb_search search = search_of(arena, &rising, given);
        assert_int_equal(tb_search_best(&search)->position, 777);
        assert_true(tb_search_turning_goal(&search) < 0 && search.count < 50 && tb_search_find(&search, 776));
        search = search_of(arena, &dipping, given);
        assert_int_equal(tb_search_best(&search)->position, 31234);
        assert_int_equal(tb_search_turning_goal(&search), 0);
        search = search_of(arena, &flat, given);
        assert_int_equal(tb_search_best(&search)->position, 1234);
    }
    tb_arena_free(arena);
}

static void growing_stops_at_a_refused_value_and_owns_up_to_a_lost_exact_answer(void **state)
{
    tb_arena *arena = tb_arena_new();
    curve refusing = {.gap = slope, .wall = 600, .failure = "invalid_value"};
    tb_search search = search_of(arena, &refusing, false);
    assert_int_equal(tb_search_best(&search)->position, 600);
    assert_false(tb_search_was_cut_short(&search));
    curve too_large = {.gap = slope, .wall = 600, .failure = TB_ERROR_NOT_EXACT};
    search = search_of(arena, &too_large, false);
    assert_true(tb_search_was_cut_short(&search));
    tb_arena_free(arena);
}

// Rises to a half at -10, lies level from there, and is too large to solve past 1,000.
static bool measure_shelf(void *context, tb_point *point)
{
    tb_search *search = context;
    if (point->position > 1000)
        return tb_fail(search->error, TB_ERROR_NOT_EXACT, "method", "too large");
    tb_reading *reading = TB_NEW(search->arena, tb_reading);
    reading->level = fmin(0.5, (double)(point->position + 20) / 20);
    reading->gap = reading->level - 0.7;
    *point = (tb_point){point->position, reading, -reading->gap, .distance = fabs((double)point->position)};
    return true;
}

static void a_search_that_starts_on_a_plateau_needs_no_more_than_exact_answers_reach(void **state)
{
    tb_error error = {0};
    tb_search search = {measure_shelf, &search, tb_arena_new(),
                        &error,        1,       .ends = {{-20, .stride = 1}, {100000, .stride = 1}}};
    assert_true(tb_search_run(&search));
    assert_null(tb_search_was_cut_short(&search));
    assert_true(search.ends[1].levelled_off && !tb_search_is_exhaustive(&search));
    assert_int_equal(tb_search_best(&search)->position, 0);
    tb_arena_free(search.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_agrees_with_printing_twelve_digits),
        cmocka_unit_test(intervals_match_the_tables),
        cmocka_unit_test(a_sample_without_spread_claims_no_certainty),
        cmocka_unit_test(a_paired_change_over_wins_is_covered_95_times_in_100),
        cmocka_unit_test(a_search_finds_the_nearest_point_of_each_shape),
        cmocka_unit_test(growing_stops_at_a_refused_value_and_owns_up_to_a_lost_exact_answer),
        cmocka_unit_test(a_search_that_starts_on_a_plateau_needs_no_more_than_exact_answers_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
