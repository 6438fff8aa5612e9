// Runs the reference, then the solver, every kernel and replay.
#define _DEFAULT_SOURCE // for MAP_ANONYMOUS
#include "differential.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_DUEL_PLAYS = 5000000, MOST_BATTLE_PLAYS = 60000, REFERENCE_TRIALS = 2000, MOST_SECONDS = 60 };

// The reference sweeps a fraction in ticks and forgives noise, so it can see an ending this rare that does not exist.
static const double thinnest_sliver = 1e-12;

static void start_stage(tb_differential *self, const char *stage)
{
    snprintf(self->verdict->stage, sizeof self->verdict->stage, "%s", stage);
}

bool tb_count_check(tb_differential *differential, tb_check check, bool is_made)
{
    differential->verdict->checks[check].made += is_made;
    differential->verdict->checks[check].skipped += !is_made;
    return is_made;
}

void tb_report_mismatch(tb_differential *differential, const char *mismatch, const char *evidence)
{
    tb_verdict *verdict = differential->verdict;
    char whole[sizeof verdict->mismatch];
    snprintf(whole, sizeof whole, "%s: %s", verdict->stage, mismatch);
    if (!verdict->mismatch[0])
        memcpy(verdict->mismatch, whole, sizeof whole);
    size_t used = strlen(verdict->evidence);
    if (strcmp(verdict->mismatch, whole) == 0)
        snprintf(verdict->evidence + used, sizeof verdict->evidence - used, "%s\n", evidence);
}

// Columns and names are left out of the mismatch, since they change as a scenario shrinks.
void tb_report_engine_error(tb_differential *differential, const tb_error *error)
{
    int gist = (int)strcspn(error->detail, "0123456789;");
    tb_report_mismatch(differential, tb_format(differential->arena, "%s: %.*s", error->code, gist, error->detail),
                       tb_format(differential->arena, "at %s: %s", error->path, error->detail));
}

// An engine must fail if an error is likelier than `must_see`, and may not if there is none to reach. Of a sampled
// reference only the first can be asked.
static void compare_run(tb_differential *self, const tb_run *run, double trials, bool detail)
{
    const tb_slow_figures *truth = &self->truth;
    bool truth_is_exact = self->verdict->reference_is_exact;
    double must_see = !truth_is_exact ? 0.03 : isinf(trials) ? thinnest_sliver : 0.01;
    if (tb_failed(&run->error) && !truth->failure && truth_is_exact)
        tb_report_engine_error(self, &run->error);
    if (!tb_failed(&run->error) && truth->failure_rate > must_see)
        tb_report_mismatch(self, "missed an error",
                           tb_format(self->arena, "%s, in %.3g of fights", truth->failure, truth->failure_rate));
    if (tb_count_check(self, TB_CHECK_ANSWER, !tb_failed(&run->error) && !truth->failure))
        tb_compare_answer(self, run->answer, trials, detail);
}

// False if the engine declines best play, as it does where it would see the rolls of a reserve.
static bool check_compiling(tb_differential *self)
{
    tb_error error = {0};
    start_stage(self, "compiling");
    tb_model *model = tb_model_compile(self->subject->scenario, (tb_model_options){0}, &error);
    if (tb_failed_with(&error, "optimal_needs_exact"))
        return false;
    // An error that every fight would reach may be found this early, but it is never a matter of names.
    if (!model && (!self->truth.failure || strncmp(error.code, "unknown_", strlen("unknown_")) == 0))
        tb_report_engine_error(self, &error);
    tb_model_free(model);
    return true;
}

static void check_solver(tb_differential *self, bool detail)
{
    const tb_generated *origin = &self->subject->origin;
    start_stage(self, detail ? "solver with detail" : "solver");
    tb_run run = tb_answer_exactly((tb_run_request){
        .arena = self->arena,
        .scenario = self->subject->scenario,
        .detail = detail,
        .effort = self->verdict->reference_is_exact || origin->is_plain_duel ? TB_EFFORT_FULL : TB_EFFORT_QUICK,
    });
    self->verdict->engine_is_exact = !tb_failed_with(&run.error, TB_ERROR_NOT_EXACT);
    if (tb_count_check(self, TB_CHECK_SOLVER, self->verdict->engine_is_exact))
        compare_run(self, &run, INFINITY, detail);
    else if (origin->is_plain_duel && !origin->curved)
        tb_report_engine_error(self, &run.error);
}

static tb_run sample(tb_differential *self, tb_kernel kernel, bool detail, int watched)
{
    start_stage(self, tb_format(self->arena, "%s kernel%s", tb_kernel_name(kernel), detail ? " with detail" : ""));
    return tb_answer_by_sampling((tb_run_request){.arena = self->arena,
                                                  .scenario = self->subject->scenario,
                                                  .detail = detail,
                                                  .kernel = kernel,
                                                  .seed = self->subject->seed,
                                                  .watched = watched});
}

static void expect_same(tb_differential *self, const tb_run *scalar, const tb_run *other, bool same_totals)
{
    if (strcmp(scalar->error.path, other->error.path) != 0 || strcmp(scalar->error.detail, other->error.detail) != 0)
        tb_report_mismatch(self, "fails unlike the scalar kernel",
                           tb_format(self->arena, "'%s', not '%s'", other->error.detail, scalar->error.detail));
    if (scalar->watched_hash == other->watched_hash && (!same_totals || scalar->totals_hash == other->totals_hash))
        return;
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        tb_report_mismatch(self, "differs from the scalar kernel",
                           tb_format(self->arena, "%-14s %-20.17g scalar %.17g", tb_slow_metric_names[i],
                                     other->means[i], scalar->means[i]));
}

// Every kernel runs with detail or every one without, by the seed. The best also runs the other way, with the same
// luck.
static bool check_kernels(tb_differential *self)
{
    static const int worth_watching[] = {TB_SLOW_WIN_RATE, TB_SLOW_AVG_TURNS, TB_SLOW_AVG_HP_LEFT};
    int watched = worth_watching[self->subject->seed % 3];
    bool detail = self->subject->seed / 3 % 2;
    tb_run scalar = sample(self, TB_KERNEL_SCALAR, detail, watched);
    bool fits = !tb_failed_with(&scalar.error, TB_ERROR_NOT_EXACT) || self->verdict->engine_is_exact;
    if (!tb_count_check(self, TB_CHECK_KERNELS, fits))
        return false;
    compare_run(self, &scalar, TB_RUN_TRIALS, detail);
    const tb_tally *tally = &scalar.tallies[watched];
    if (!tb_failed(&scalar.error) && (scalar.watched.count != tally->count || scalar.watched.sum != tally->sum))
        tb_report_mismatch(self, "the watched values do not add up to their tally", tb_slow_metric_names[watched]);
    for (tb_kernel kernel = TB_KERNEL_BASELINE; kernel <= TB_KERNEL_AVX512; kernel++)
        if (tb_kernel_available(kernel)) {
            tb_run wide = sample(self, kernel, detail, watched);
            expect_same(self, &scalar, &wide, true);
        }
    tb_run other_way = sample(self, tb_kernel_best(), !detail, watched);
    compare_run(self, &other_way, TB_RUN_TRIALS, !detail);
    if (!tb_failed(&scalar.error))
        expect_same(self, &scalar, &other_way, false);
    return !tb_failed(&scalar.error);
}

// False for optimal play that is too large to solve, of which the reference can say nothing.
static bool find_truth(tb_differential *self)
{
    const tb_case *subject = self->subject;
    tb_verdict *verdict = self->verdict;
    int most_plays = subject->origin.is_plain_duel ? MOST_DUEL_PLAYS : MOST_BATTLE_PLAYS;
    start_stage(self, "reference");
    self->battle = tb_slow_read_battle(self->arena, subject->scenario);
    verdict->reference_is_exact =
        !subject->origin.curved && tb_slow_solve_within(subject->scenario, most_plays, &self->truth);
    self->truth_trials = verdict->reference_is_exact ? INFINITY : REFERENCE_TRIALS;
    if (!verdict->reference_is_exact) {
        for (int unit = 0; unit < self->battle->unit_count; unit++)
            if (self->battle->blocks[unit].optimal)
                return false;
        self->truth = tb_slow_sample(subject->scenario, subject->seed, REFERENCE_TRIALS);
    }
    verdict->reaches_error = self->truth.failure != NULL;
    verdict->varies = !self->truth.failure && self->truth.metrics[TB_SLOW_AVG_TURNS].variance > 1e-3;
    return true;
}

static void check_engines(tb_differential *self)
{
    const char *mismatch = self->verdict->mismatch;
    if (!mismatch[0])
        check_solver(self, false);
    if (!mismatch[0])
        check_solver(self, true);
    if (mismatch[0] || !tb_count_check(self, TB_CHECK_REPLAYS, check_kernels(self)) || mismatch[0])
        return;
    start_stage(self, "replay");
    tb_check_replays(self);
}

void tb_test_differentially(const tb_case *subject, tb_verdict *verdict)
{
    tb_differential self = {.arena = tb_arena_new(), .subject = subject, .verdict = verdict};
    *verdict = (tb_verdict){0};
    if (tb_count_check(&self, TB_CHECK_SCENARIO, find_truth(&self) && check_compiling(&self)))
        check_engines(&self);
    start_stage(&self, "exit");
    tb_arena_free(self.arena);
}

static _Noreturn void test_as_child(const tb_case *subject, tb_verdict *verdict, bool quietly)
{
    // cmocka catches these, and would carry on with the parent's tests.
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
    for (int i = 0; i < TB_COUNT(crashes); i++)
        signal(crashes[i], SIG_DFL);
    if (quietly)
        close(STDERR_FILENO);
    alarm(MOST_SECONDS);
    tb_test_differentially(subject, verdict);
    exit(EXIT_SUCCESS); // not _exit, so that a sanitized build looks for leaks
}

tb_verdict tb_test_in_child(const tb_case *subject, bool quietly)
{
    tb_verdict *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return (tb_verdict){.mismatch = "no memory to share with a child process"};
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        test_as_child(subject, shared, quietly);
    int status = -1;
    if (child > 0)
        waitpid(child, &status, 0);
    tb_verdict verdict = *shared;
    munmap(shared, sizeof *shared);
    if (status != 0 && !verdict.mismatch[0])
        snprintf(verdict.mismatch, sizeof verdict.mismatch, "%s: %s", verdict.stage,
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process failed");
    return verdict;
}
