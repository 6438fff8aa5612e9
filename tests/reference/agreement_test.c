// Holds the race, the general solver and every kernel to the reference interpreter, on generated scenarios.
// TENBIN_AGREEMENT=COUNT or COUNT@FIRST_SEED runs other scenarios than the usual ones.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "engines.h"
#include "generate.h"
#include "support/check.h"
#include "support/json.h"

enum { USUAL_COUNT = 400, MOST_SHOWN = 10, REFERENCE_TRIALS = 4000 };

typedef struct trial {
    tb_arena *arena;
    uint64_t seed;
    tb_generated generated;
    const tb_value *scenario;
    tb_slow_figures truth;
    bool truth_is_exact;
    const char *complaint; // the first disagreement
} trial;

static void complain(trial *self, const char *engine, const char *complaint)
{
    if (!self->complaint)
        self->complaint = tb_format(self->arena, "%s: %s", engine, complaint);
}

static void complain_of_error(trial *self, const char *engine, const tb_error *error)
{
    complain(self, engine, tb_format(self->arena, "%s at %s: %s", error->code, error->path, error->detail));
}

static void compare_mean(trial *self, const char *engine, int metric, double got, double slack)
{
    double want = self->truth.metrics[metric].mean;
    if (!(fabs(got - want) <= slack) && !(isnan(got) && isnan(want)))
        complain(self, engine,
                 tb_format(self->arena, "%s is %.12g, not %.12g", tb_slow_metric_names[metric], got, want));
}

// The reference sweeps a fraction in ticks and forgives noise, so it can see an ending this rare that does not exist.
static const double thinnest_sliver = 1e-12;

// Whether there are figures to compare. An engine must fail if an error is likelier than `must_see`, and may not if
// there is none to reach. Of a sampled reference only the first can be asked.
static bool compare_errors(trial *self, const char *engine, const tb_error *error, double must_see)
{
    const tb_slow_figures *truth = &self->truth;
    if (!self->truth_is_exact)
        must_see = fmax(must_see, 0.03);
    if (tb_failed(error) && !truth->failure && self->truth_is_exact)
        complain_of_error(self, engine, error);
    if (!tb_failed(error) && truth->failure_rate > must_see)
        complain(self, engine,
                 tb_format(self->arena, "missed %s, in %.3g of fights", truth->failure, truth->failure_rate));
    return !tb_failed(error) && !truth->failure;
}

// The reference's own samples may have missed the rarest endings, so they do not say how large a value can be.
static double slack_for(const trial *self, int metric, double samples)
{
    const tb_slow_metric *truth = &self->truth.metrics[metric];
    if (self->truth_is_exact)
        return tb_sampling_slack(truth->variance, truth->largest, samples) + 1e-9;
    double range = metric == TB_SLOW_AVG_TURNS || metric == TB_SLOW_AVG_HP_LEFT ? 8 : 1;
    return tb_sampling_slack(truth->variance, range, samples) +
           tb_sampling_slack(truth->variance, range, truth->share * REFERENCE_TRIALS);
}

static void compare_loosely(trial *self, const char *engine, int metric, double got, double samples)
{
    if (!isnan(got) && !isnan(self->truth.metrics[metric].mean))
        compare_mean(self, engine, metric, got, slack_for(self, metric, samples));
    else if (metric != TB_SLOW_AVG_HP_LEFT)
        complain(self, engine, tb_format(self->arena, "no %s", tb_slow_metric_names[metric]));
}

static void check_exact(trial *self, const char *engine, bool detail)
{
    tb_run run = tb_run_exact(self->scenario, detail);
    if (tb_failed_with(&run.error, TB_ERROR_NOT_EXACT)) {
        if (!self->generated.curved)
            complain_of_error(self, engine, &run.error);
        return;
    }
    if (!compare_errors(self, engine, &run.error, thinnest_sliver))
        return;
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        if (self->truth_is_exact)
            compare_mean(self, engine, i, run.means[i], 1e-9 * fmax(1, self->truth.metrics[i].mean));
        else
            compare_loosely(self, engine, i, run.means[i], INFINITY);
}

static bool same_bits(const tb_run *left, const tb_run *right)
{
    return memcmp((const char *)left->tallies, (const char *)right->tallies, sizeof left->tallies) == 0 &&
           left->watched_hash == right->watched_hash && strcmp(left->error.path, right->error.path) == 0 &&
           strcmp(left->error.detail, right->error.detail) == 0;
}

static void check_kernels(trial *self)
{
    static const int worth_watching[] = {TB_SLOW_WIN_RATE, TB_SLOW_AVG_TURNS, TB_SLOW_AVG_HP_LEFT};
    int watched = worth_watching[self->seed % 3];
    tb_run scalar = tb_run_sampled(self->scenario, TB_KERNEL_SCALAR, self->seed, watched);
    for (tb_kernel kernel = TB_KERNEL_BASELINE; kernel <= TB_KERNEL_AVX2; kernel++) {
        if (!tb_kernel_available(kernel))
            continue;
        tb_run wide = tb_run_sampled(self->scenario, kernel, self->seed, watched);
        if (!same_bits(&scalar, &wide))
            complain(self, tb_kernel_name(kernel), "differs from the scalar kernel");
    }
    if (!compare_errors(self, "sampler", &scalar.error, 0.01))
        return;
    if (scalar.watched.count != scalar.tallies[watched].count || scalar.watched.sum != scalar.tallies[watched].sum)
        complain(self, "sampler", "the watched values do not add up to their tally");
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        compare_loosely(self, "sampler", i, scalar.means[i], scalar.tallies[i].count);
}

static trial run_trial(tb_arena *arena, uint64_t seed)
{
    trial self = {.arena = arena, .seed = seed, .generated = tb_generate_scenario(arena, seed)};
    self.scenario = json(arena, "%s", self.generated.json);
    self.truth_is_exact = !self.generated.curved && tb_slow_solve(self.scenario, 0, &self.truth);
    if (!self.truth_is_exact)
        self.truth = tb_slow_sample(self.scenario, seed, REFERENCE_TRIALS);
    check_exact(&self, "exact", false);
    check_exact(&self, "general solver", true);
    check_kernels(&self);
    return self;
}

static void read_seeds(int *count, uint64_t *first)
{
    const char *asked = getenv("TENBIN_AGREEMENT");
    char *rest = NULL;
    *count = asked ? (int)strtol(asked, &rest, 10) : USUAL_COUNT;
    *first = rest && *rest == '@' ? strtoull(rest + 1, NULL, 10) : 1;
    assert_true(*count > 0);
}

static void every_engine_agrees_with_the_reference(void **state)
{
    int count, disagreements = 0, exact = 0, failing = 0, uncertain = 0;
    uint64_t first;
    read_seeds(&count, &first);
    for (int i = 0; i < count; i++) {
        tb_arena *arena = tb_arena_new();
        trial done = run_trial(arena, first + (uint64_t)i);
        if (done.complaint && disagreements++ < MOST_SHOWN)
            fprintf(stderr, "seed %llu: %s\n%s\n", (unsigned long long)done.seed, done.complaint, done.generated.json);
        exact += done.truth_is_exact;
        failing += done.truth.failure != NULL;
        uncertain += !done.truth.failure && done.truth.metrics[TB_SLOW_AVG_TURNS].variance > 1e-3;
        tb_arena_free(arena);
    }
    print_message("%d scenarios: %d solved exactly, %d reach an error, %d vary in length\n", count, exact, failing,
                  uncertain);
    assert_int_equal(disagreements, 0);
    // Agreement on foregone conclusions alone would show little.
    if (count >= USUAL_COUNT)
        assert_true(exact > count * 0.8 && failing > count * 0.01 && uncertain > count * 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_engine_agrees_with_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
