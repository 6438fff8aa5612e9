// What the analyses ask of any kind of game. This program defines the functions of model.h itself, so the linker takes
// its game in place of the library's: trial t lasts (seed + 7919 t) mod 100,003 turns and is won if that is under
// `luck`.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/kind.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

enum { CYCLE = 100003, WIN_RATE = 0, AVG_TURNS, MEASURES };

typedef struct lottery {
    tb_model model;
    tb_model_options options;
    double luck;
    double fits; // 0: nothing solves; 1: the metrics do; 2: the detail too
} lottery;

struct tb_sampler {
    lottery game;
};

static double turns_of(uint64_t seed, uint64_t trial)
{
    return (double)((seed + 7919 * trial) % CYCLE);
}

tb_model *tb_model_compile(const tb_value *scenario, tb_model_options options, tb_error *error)
{
    static const tb_measure measures[] = {{"win_rate", TB_MEASURE_RATE}, {"avg_turns", TB_MEASURE_MEAN}};
    static const tb_model_kind kind;
    tb_arena *arena = tb_arena_new();
    lottery *game = TB_NEW(arena, lottery);
    *game = (lottery){
        {.kind = &kind, .arena = arena, .measures = measures, .metric_count = MEASURES, .measure_count = MEASURES},
        options,
        number(scenario, "luck"),
        number(scenario, "fits")};
    return &game->model;
}

tb_model *tb_model_compile_variant(const tb_value *scenario, tb_model_options options, tb_parse_cache *cache,
                                   tb_error *error)
{
    return tb_model_compile(scenario, options, error);
}

void tb_model_free(tb_model *model)
{
    tb_arena_free(model ? model->arena : NULL);
}

const tb_parameter *tb_model_parameters(tb_model *model, int *count)
{
    *count = 0;
    return NULL;
}

bool tb_model_reads(const tb_model *model, const char *place)
{
    return true;
}

bool tb_model_adjust(tb_model *model, const char *place, double value)
{
    return false;
}

bool tb_model_prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    return ((lottery *)model)->luck < 60000 || tb_fail(error, "optimal_needs_exact", "scenario.policy", "too large");
}

bool tb_model_solve(tb_model *model, tb_effort effort, const tb_runtime *runtime, tb_figure *figures,
                    double *counters, // NOLINT(readability-non-const-parameter)
                    tb_error *error)
{
    const lottery *game = (lottery *)model;
    figures[WIN_RATE] = (tb_figure){fmax(0, game->luck / CYCLE), NAN, NAN, 1};
    figures[AVG_TURNS] = (tb_figure){(CYCLE - 1) / 2.0, NAN, NAN, 1};
    return tb_model_prepare(model, runtime, error) &&
           (game->fits > game->options.detail || tb_fail(error, TB_ERROR_NOT_EXACT, "", "too many states"));
}

tb_sampler *tb_sampler_new(const tb_model *model, const tb_runtime *runtime)
{
    tb_sampler *sampler = malloc(sizeof *sampler);
    assert_non_null(sampler);
    sampler->game = *(const lottery *)model;
    return sampler;
}

void tb_sampler_free(tb_sampler *sampler)
{
    free(sampler);
}

int tb_block_trials(const tb_model *model)
{
    return TB_BLOCK_TRIALS;
}

void tb_merge_counters(const tb_model *model, const tb_runtime *runtime, double *into, const double *more)
{
    for (int i = 0; i < model->counter_count; i++)
        into[i] += more[i];
}

bool tb_sampler_run(tb_sampler *sampler, const tb_block *block, tb_error *error)
{
    memset(block->tallies, 0, MEASURES * sizeof(tb_tally));
    for (int i = 0; i < block->trials; i++) {
        double turns = turns_of(block->seed, block->first_trial + (uint64_t)i);
        double values[MEASURES] = {turns < sampler->game.luck, turns};
        for (int measure = 0; measure < MEASURES; measure++)
            tb_tally_merge(&block->tallies[measure], (tb_tally){1, values[measure], 0});
        if (block->values)
            block->values[i] = values[block->watched];
    }
    return true;
}

void tb_model_report(const tb_model *model, const tb_report *report)
{
    tb_put(report->arena, report->fields, "always", tb_number(report->arena, report->trials));
    if (((const lottery *)model)->options.detail)
        tb_put(report->arena, report->fields, "detailed", tb_number(report->arena, report->trials));
}

bool tb_model_replay(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                     const tb_report *report, tb_error *error)
{
    assert_true(((const lottery *)model)->options.replay);
    tb_put(report->arena, report->fields, "turns", tb_number(report->arena, turns_of(seed, trial)));
    return true;
}

const tb_schema *tb_schema_of(const tb_value *scenario)
{
    return &tb_battle_schema;
}

bool tb_model_sample_run(const tb_model *model, uint64_t seed, int trials, tb_script_run *run, tb_tally *tallies,
                         tb_error *error)
{
    return tb_fail(error, "invalid_value", "method", "no script");
}

bool tb_model_strategy(const tb_model *model, uint64_t seed, const tb_runtime *runtime, const tb_report *report,
                       tb_error *error)
{
    return tb_fail(error, "invalid_value", "strategy", "nobody chooses");
}

bool tb_model_plain_duel(const tb_model *model, tb_plain_duel *duel, tb_error *error)
{
    return tb_fail(error, "invalid_value", "method", "no duel");
}

#define GAME(luck, fits) "`scenario`: {`luck`: " #luck ", `fits`: " #fits "}"

static void expect_trial(tb_arena *arena, const char *fields, uint64_t seed, uint64_t trial)
{
    tb_runtime seven = backwards_runtime();
    const tb_value *answer = ask(arena, "replay", fields);
    assert_near(number(answer, "trial"), (double)trial, 0);
    assert_near(number(answer, "turns"), turns_of(seed, trial), 0);
    assert_true(same(answer, ask_on(&seven, arena, "replay", fields)));
}

static uint64_t first_lasting(uint64_t seed, double low, double high)
{
    uint64_t trial = 0;
    while (turns_of(seed, trial) < low || turns_of(seed, trial) > high)
        trial++;
    return trial;
}

static void a_replay_finds_the_first_trial_of_its_kind(void **state)
{
    expect_trial(*state, GAME(1, 0), 1, 0);
    expect_trial(*state, GAME(1, 0) ", `trial`: 9999999999, `seed`: 5", 5, 9999999999);
    expect_trial(*state, GAME(3, 0) ", `find`: `win`, `seed`: 9, `trials`: 1e10", 9, first_lasting(9, 0, 2));
    expect_trial(*state, GAME(50000, 0) ", `find`: `loss`", 1, first_lasting(1, 50000, CYCLE));
    expect_trial(*state, GAME(1, 0) ", `find`: `shortest`, `trials`: 600000", 1, first_lasting(1, 0, 0));
    expect_trial(*state, GAME(1, 0) ", `find`: `longest`, `trials`: 600000", 1, first_lasting(1, CYCLE - 1, CYCLE));
    expect_trial(*state, GAME(1, 0) ", `find`: `longest`, `trials`: 5", 1, 4);
}

static void a_wrong_replay_is_refused_at_its_place(void **state)
{
    static const refusal refusals[] = {
        {"replay", GAME(0, 0) ", `find`: `win`, `trials`: 300000", "no_such_trial", "find",
         "no win was found in 300000"},
        {"replay", GAME(50000, 0) ", `find`: `loss`, `trials`: 7", "no_such_trial", "find", "no loss"},
        {"replay", GAME(1, 0) ", `find`: `win`, `trial`: 1", "invalid_value", "find", "not both"},
        {"replay", GAME(1, 0) ", `find`: `best`", "invalid_value", "find", "longest"},
        {"replay", GAME(1, 0) ", `trial`: -1", "invalid_value", "trial", "from 0"},
        {"replay", GAME(1, 0) ", `method`: `exact`", "invalid_value", "method", "sampled"},
        {"replay", GAME(1, 0) ", `precision`: 0.1", "invalid_value", "precision", "'trials'"},
        {"replay", GAME(1, 0) ", `find`: `longest`, `trials`: 1e10", "use_a_job", "trials", "job"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void detail_that_does_not_fit_leaves_the_metrics_exact(void **state)
{
    const tb_value *mixed = ask(*state, "evaluate", GAME(50000, 1) ", `detail`: true, `trials`: 300");
    assert_string_equal(at(mixed, "method")->text, "exact");
    assert_near(number(mixed, "metrics/win_rate"), 50000.0 / CYCLE, 1e-12);
    assert_true(number(mixed, "always") == 0 && number(mixed, "detailed") == 300 &&
                number(mixed, "detail_trials") == 300);
    assert_true(!tb_get(mixed, "trials") && !tb_get(mixed, "intervals"));
    const tb_value *exact = ask(*state, "evaluate", GAME(50000, 2) ", `detail`: true");
    assert_true(number(exact, "detailed") == 0 && !tb_get(exact, "detail_trials"));
    const tb_value *sampled = ask(*state, "evaluate", GAME(50000, 0) ", `detail`: true");
    assert_true(number(sampled, "detailed") == 10000 && number(sampled, "trials") == 10000 &&
                !tb_get(sampled, "detail_trials"));
    expect_refusals(
        *state,
        &(refusal){"evaluate", GAME(1, 1) ", `detail`: true, `method`: `exact`", "not_exact", "method", "too many"}, 1);
}

static void a_policy_too_large_to_solve_is_reported_as_the_model_put_it(void **state)
{
    static const char *const requests[][2] = {
        {"evaluate", GAME(60000, 2)},
        {"evaluate", GAME(60000, 2) ", `detail`: true"},
        {"evaluate", GAME(60000, 2) ", `method`: `sampled`"},
        {"replay", GAME(60000, 2)},
        {"convergence", GAME(60000, 2)},
        {"table", GAME(1, 2) ", `vary`: {`path`: `luck`, `values`: [1, 60000]}"},
        {"sensitivity", GAME(59000, 2) ", `vary`: `luck`"},
        {"tune", GAME(30000, 2) ", `vary`: `luck`, `target`: 0.9"},
        {"tune", GAME(30000, 2) ", `vary`: [`luck`, `fits`], `target`: 0.9, `method`: `sampled`, `trials`: 100"},
    };
    tb_runtime runtime = tb_runtime_defaults();
    tb_analysis_options options = tb_analysis_defaults();
    for (int i = 0; i < TB_COUNT(requests); i++) {
        tb_error error = {0};
        assert_null(
            tb_analyse(requests[i][0], json(*state, "{%s}", requests[i][1]), &options, &runtime, *state, &error));
        assert_string_equal(tb_format(*state, "%s at %s: %s", error.code, error.path, error.detail),
                            "optimal_needs_exact at scenario.policy: too large");
    }
    // A search that only strays that far, with its target the other way, still has its answer.
    assert_near(number(ask(*state, "tune", GAME(59000, 2) ", `vary`: `luck`, `target`: 0.1"), "values/luck"), 10000, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_finds_the_first_trial_of_its_kind),
        cmocka_unit_test(a_wrong_replay_is_refused_at_its_place),
        cmocka_unit_test(detail_that_does_not_fit_leaves_the_metrics_exact),
        cmocka_unit_test(a_policy_too_large_to_solve_is_reported_as_the_model_put_it),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
