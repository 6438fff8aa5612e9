// The program itself: its dump, its inputs, and the evaluator and the solver against closed forms.
#include <math.h>

#include "backend/solver/solver.h"
#include "base/memory.h"
#include "ir/builder.h"
#include "ir/evaluate.h"
#include "support/check.h"

typedef struct fixture {
    tb_arena *arena;
    tb_error error;
    tb_builder builder;
    tb_program program;
} fixture;

static int set_up(void **state)
{
    tb_arena *arena = tb_arena_new();
    fixture *on = *state = TB_NEW(arena, fixture);
    on->arena = arena;
    tb_builder_begin(&on->builder, arena, &on->error);
    return 0;
}

static int tear_down(void **state)
{
    fixture *on = *state;
    tb_builder_end(&on->builder);
    tb_arena_free(on->arena);
    return 0;
}

static void finish(fixture *on, tb_ref value)
{
    tb_give(&on->builder, (tb_output){value, .given = TB_TRUE});
    on->program = tb_prune(&on->builder.program, (tb_pruning){.keep_naming = true, .constants_first = true}, on->arena);
    assert_false(tb_failed(&on->error));
}

static tb_evaluation_context context_for(fixture *on, tb_draw_keys keys)
{
    return (tb_evaluation_context){TB_ARRAY(on->arena, double, tb_register_count(&on->program)), keys,
                                   .error = &on->error};
}

// Whether 2d6 reaches input 0.
static void write_check(fixture *on)
{
    tb_builder *builder = &on->builder;
    tb_ref two = tb_constant(builder, 2), six = tb_constant(builder, 6);
    tb_ref difficulty = tb_input(builder, 0, tb_wholes(0, 20));
    finish(on, tb_at_most(builder, difficulty, tb_dice(builder, (tb_random_key){0}, two, six, 0)));
}

static double chance_of_reaching(int difficulty)
{
    int ways = 0;
    for (int roll = 0; roll < 36; roll++)
        ways += roll / 6 + roll % 6 + 2 >= difficulty;
    return ways / 36.0;
}

// The sum of the whole numbers below input 0.
static void write_sum(fixture *on)
{
    tb_builder *builder = &on->builder;
    int sum = tb_declare_one(builder, tb_wholes(0, 45), TB_FALSE);
    tb_counted_loop loop = tb_count_from(builder, 0, tb_input(builder, 0, tb_wholes(0, 10)));
    tb_store(builder, sum, tb_add(builder, tb_load(builder, sum), loop.pass));
    tb_count_on(builder, loop, TB_TRUE);
    finish(on, tb_load(builder, sum));
}

static void a_dump_shows_operands_and_ranges(void **state)
{
    fixture *on = *state;
    write_check(on);
    assert_string_equal(tb_dump_program(&on->program, on->arena), "%4 = input 0  ; 0..20\n"
                                                                  "%5 = dice 2, 6  ; 2..12\n"
                                                                  "%6 = at_most %4, %5  ; 0..1\n"
                                                                  "output 0 = %6\n");
}

static void a_dump_indents_regions_and_shows_masks(void **state)
{
    fixture *on = *state;
    tb_builder *builder = &on->builder;
    int going = tb_declare_one(builder, TB_TRUTH, TB_TRUE);
    tb_limited_loop(builder, going, 9);
    tb_store(builder, going, tb_chance(builder, (tb_random_key){0}, tb_constant(builder, 0.5)));
    tb_again(builder);
    finish(on, tb_load(builder, going));
    assert_string_equal(tb_dump_program(&on->program, on->arena), "store v0, 1\n"
                                                                  "loop while v0, at most 9 passes\n"
                                                                  "  %5 = load v0  ; 0..1\n"
                                                                  "  %6 = chance 0.5 when %5  ; 0..1\n"
                                                                  "  store v0, %6 when %5\n"
                                                                  "again\n"
                                                                  "%9 = load v0  ; 0..1\n"
                                                                  "output 0 = %9\n");
}

static void an_input_is_shared_only_with_itself(void **state)
{
    tb_builder *builder = &((fixture *)*state)->builder;
    tb_ref first = tb_input(builder, 0, TB_FINITE);
    assert_int_not_equal(tb_input(builder, 1, TB_FINITE), first);
    assert_int_equal(tb_input(builder, 0, TB_FINITE), first);
}

static void a_loop_runs_as_often_as_an_input_says(void **state)
{
    fixture *on = *state;
    write_sum(on);
    tb_evaluation_context context = context_for(on, TB_KEYS_BY_SITE);
    for (int count = 10; count >= 0; count--) {
        double sum = NAN;
        assert_true(tb_evaluate_program(&context, &on->program, &(double){count}, 0, &sum));
        assert_near(sum, count * (count - 1) / 2.0, 0);
    }
}

static void one_solver_answers_for_each_input(void **state)
{
    fixture *on = *state;
    write_check(on);
    tb_solver *solver = tb_solver_new(&on->program, on->arena);
    for (int difficulty = 0; difficulty <= 13; difficulty++) {
        double chance = NAN, sum = NAN, input = difficulty;
        tb_solving solving = {{1e6, 1e3, 1e6}, .inputs = &input, .chances = &chance, .sums = &sum};
        assert_true(tb_solve(solver, &solving, &on->error));
        assert_near(sum, chance_of_reaching(difficulty), 1e-14);
    }
}

static void draws_have_their_odds_however_they_are_keyed(void **state)
{
    enum { TRIALS = 40000 };
    fixture *on = *state;
    write_check(on);
    for (tb_draw_keys keys = TB_KEYS_IN_SEQUENCE; keys <= TB_KEYS_BY_SITE; keys++) {
        tb_evaluation_context context = context_for(on, keys);
        double passes = 0, passed = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            assert_true(tb_evaluate_program(&context, &on->program, &(double){9}, tb_derive(1, trial), &passed));
            passes += passed;
        }
        assert_near(passes / TRIALS, chance_of_reaching(9), 0.01); // over four standard errors
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_dump_shows_operands_and_ranges),    TEST(a_dump_indents_regions_and_shows_masks),
        TEST(an_input_is_shared_only_with_itself), TEST(a_loop_runs_as_often_as_an_input_says),
        TEST(one_solver_answers_for_each_input),   TEST(draws_have_their_odds_however_they_are_keyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
