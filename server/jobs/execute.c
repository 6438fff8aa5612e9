#include "jobs/execute.h"

#include <math.h>
#include <stdatomic.h>

#include "base/fail.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "system/clock.h"

static const double seconds_between_reports = 0.5;

typedef struct chunk_result {
    int64_t chunk;
    tb_buffer rows, summary;
    tb_error error;
} chunk_result;

typedef struct execution {
    const tb_job_site *site;
    const tb_chunk_host *host;
    const char *id;
    tb_arena *arena;
    tb_chunked work; // read once
    tb_chunk_plan plan;
    _Atomic double next_report;
} execution;

// One commit, which saves a result, begins a chunk, or both.
typedef struct step {
    const chunk_result *result; // may be NULL
    int64_t next;               // may be -1
    bool has_begun;
    tb_chunk_outcome outcome; // unless it has begun
    const char *event;
    tb_error cause;
} step;

static void estimate_the_end(tb_job *job, double done)
{
    int64_t now = tb_milliseconds_now();
    double gained = done - (double)job->pace_done, left = (double)job->total - done;
    if (job->pace_at && gained > 0)
        job->expected_at = now + (int64_t)fmin((double)(now - job->pace_at) * left / gained, 0x1p53);
}

static void save(const execution *run, tb_transaction *transaction, tb_job *job, const chunk_result *result)
{
    if (tb_failed(&result->error)) {
        tb_add_chunk_attempts(transaction, job->id, result->chunk, -1);
        if (result->chunk < job->failed_chunk) {
            job->failed_chunk = result->chunk;
            tb_set_job_error(job, &result->error);
        }
    } else if (tb_save_chunk(transaction, job->id, result->chunk, tb_buffer_text(&result->rows),
                             tb_buffer_text(&result->summary))) {
        job->done += tb_extent_of_chunk(&run->plan, result->chunk).progress;
        job->first_missing = tb_next_missing_chunk(transaction, job->id, job->first_missing);
        estimate_the_end(job, (double)job->done);
    }
}

static void end_in_failure(tb_job *job, step *now)
{
    tb_set_job_error(job, &now->cause);
    tb_end_job(job, TB_JOB_FAILED);
    now->event = "job_failed";
    now->outcome = TB_CHUNK_NEEDLESS;
}

// Figures from two releases could add up to an answer that neither gives.
static void start_over(execution *run, tb_transaction *transaction, tb_job *job, step *now)
{
    tb_delete_chunks(transaction, job->id);
    job->first_missing = job->done = job->thousandths = job->pace_at = job->expected_at = 0;
    job->error_code = job->error_path = job->error_detail = NULL;
    now->event = "job_started_over";
    if (tb_plan_chunks(job->analysis, tb_job_request_text(transaction, job->id), NULL, &run->plan, &now->cause))
        tb_set_job_plan(job, &run->plan);
    else
        end_in_failure(job, now);
}

static void give_up(tb_job *job, step *now)
{
    tb_fail(
        &now->cause, "job_crashed", "",
        "the process died %d times while it ran part %lld of this job, and at the last ran no other job; it may need "
        "more memory than it has. Ask for less, or rerun the job",
        TB_MOST_ATTEMPTS, (long long)now->next + 1);
    end_in_failure(job, now);
}

static void mark_begun(tb_transaction *transaction, tb_job *job, step *now, bool was_interrupted)
{
    tb_add_chunk_attempts(transaction, job->id, now->next, 1);
    if (was_interrupted || !job->pace_at) {
        job->pace_at = tb_milliseconds_now();
        job->pace_done = job->done;
        job->expected_at = 0;
    }
    if (job->state == TB_JOB_QUEUED) {
        job->state = TB_JOB_RUNNING;
        job->started_at = job->pace_at;
        now->event = "job_started";
    }
    now->has_begun = true;
}

static void begin(const execution *run, tb_transaction *transaction, tb_job *job, step *now)
{
    int64_t attempts = tb_chunk_attempts(transaction, job->id, now->next);
    if (now->next >= job->failed_chunk)
        now->outcome = TB_CHUNK_NEEDLESS;
    else if (tb_next_missing_chunk(transaction, job->id, now->next) != now->next)
        now->outcome = TB_CHUNK_SAVED;
    else if (attempts >= TB_MOST_ATTEMPTS)
        give_up(job, now);
    else if (attempts >= TB_ATTEMPTS_IN_COMPANY && !run->host->is_alone)
        now->outcome = TB_CHUNK_QUARANTINED;
    else
        mark_begun(transaction, job, now, attempts > 0);
}

static void read_work(execution *run, tb_transaction *transaction, const tb_job *job)
{
    run->work = (tb_chunked){tb_format(run->arena, "%s", job->analysis),
                             tb_format(run->arena, "%s", tb_job_request_text(transaction, job->id)),
                             tb_format(run->arena, "%s", job->plan)};
    tb_read_chunk_plan(job->plan, &run->plan);
}

static void advance(execution *run, tb_transaction *transaction, tb_job *job, step *now)
{
    if (tb_compare_release(job) < 0)
        start_over(run, transaction, job, now);
    else if (now->result)
        save(run, transaction, job, now->result);
    if (now->next >= 0 && !tb_job_has_ended(job))
        begin(run, transaction, job, now);
    if (now->has_begun && !now->result)
        read_work(run, transaction, job);
    tb_update_job(transaction, job);
}

static bool try_step(execution *run, step *now, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(run->site->database, TB_WRITING_FOR_A_JOB, arena, error);
    tb_job *job = tb_find_job(transaction, run->id, arena);
    bool is_open = job && !tb_job_has_ended(job), is_ours = is_open && tb_compare_release(job) <= 0;
    now->outcome = is_ours ? TB_CHUNK_SAVED : is_open ? TB_CHUNK_TOO_NEW : TB_CHUNK_NEEDLESS;
    if (is_ours)
        advance(run, transaction, job, now);
    if (tb_commit(transaction) && is_ours)
        tb_announce_job(run->site, job, now->event);
    tb_arena_free(arena);
    return !tb_failed(error);
}

// A result that the store will never take is saved as its chunk's error, which fails the job.
static bool replace_if_refused(chunk_result *result, tb_error *error)
{
    if (!result || !tb_failed_with(error, TB_ERROR_REFUSED) || tb_failed_with(&result->error, TB_ERROR_REFUSED))
        return false;
    result->error = *error;
    *error = (tb_error){0};
    return true;
}

static step take_step(execution *run, chunk_result *result, int64_t next, tb_error *error)
{
    const tb_chunk_host *host = run->host;
    for (;;) {
        step now = {.result = result, .next = next};
        bool is_stored = try_step(run, &now, error);
        if (replace_if_refused(result, error))
            continue;
        bool tries_again = host->after_write && host->after_write(host->runtime.context, error);
        if (is_stored)
            return now;
        if (!tries_again)
            return (step){.outcome = TB_CHUNK_UNSTORED};
        *error = (tb_error){0};
    }
}

// Changes a job that is still under way. Nothing depends on it, so a failure of the store is let pass.
static void note(const execution *run, void (*change)(tb_transaction *, tb_job *, double), double value)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(run->site->database, TB_WRITING, arena, &error);
    tb_job *job = tb_find_job(transaction, run->id, arena);
    bool changes = job && !tb_job_has_ended(job) && tb_compare_release(job) == 0;
    if (changes) {
        change(transaction, job, value);
        tb_update_job(transaction, job);
    }
    if (tb_commit(transaction) && changes)
        tb_announce_job(run->site, job, NULL);
    tb_arena_free(arena);
}

static void give_back(tb_transaction *transaction, tb_job *job, double chunk)
{
    tb_add_chunk_attempts(transaction, job->id, (int64_t)chunk, -1);
    job->pace_at = job->expected_at = 0;
}

static void reach(tb_transaction *transaction, tb_job *job, double fraction)
{
    (void)transaction;
    job->thousandths = (int64_t)fmax((double)job->thousandths, fmin(999, fraction * 1000));
    estimate_the_end(job, fraction * (double)job->total);
}

// A job of one chunk would otherwise show nothing until its end.
static void report_progress(void *context, double done, double total)
{
    execution *run = context;
    double due = run->next_report, now = tb_now();
    if (now >= due && total > 0 &&
        atomic_compare_exchange_strong(&run->next_report, &due, now + seconds_between_reports))
        note(run, reach, fmin(done / total, 1));
}

static bool should_stop(void *context)
{
    const tb_runtime *lent = &((const execution *)context)->host->runtime;
    return lent->should_stop && lent->should_stop(lent->context);
}

static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    const tb_runtime *lent = &((const execution *)context)->host->runtime;
    lent->run(lent->context, task, data, count);
}

// False if it was stopped short.
static bool compute(execution *run, chunk_result *result)
{
    tb_runtime runtime = run->host->runtime;
    runtime.context = run;
    runtime.run = runtime.run ? run_tasks : NULL;
    runtime.should_stop = should_stop;
    runtime.progress = run->plan.chunks == 1 ? report_progress : NULL;
    run->next_report = tb_now() + seconds_between_reports;
    tb_run_chunk(run->work, result->chunk, &runtime, &result->rows, &result->summary, &result->error);
    return !should_stop(run);
}

static step run_and_save(execution *run, int64_t chunk, tb_error *error)
{
    const tb_chunk_host *host = run->host;
    chunk_result result = {.chunk = chunk};
    step now = {.outcome = TB_CHUNK_STOPPED};
    if (compute(run, &result))
        now = take_step(run, &result, host->next_chunk ? host->next_chunk(host->runtime.context) : -1, error);
    if (now.outcome == TB_CHUNK_STOPPED || now.outcome == TB_CHUNK_UNSTORED)
        note(run, give_back, (double)chunk);
    tb_buffer_release(&result.rows);
    tb_buffer_release(&result.summary);
    now.result = NULL;
    return now;
}

tb_chunk_outcome tb_execute_chunk(const tb_job_site *site, const char *id, int64_t chunk, const tb_chunk_host *host,
                                  tb_error *error)
{
    execution run = {site, host, id, .arena = tb_arena_new()};
    step now = take_step(&run, NULL, chunk, error);
    while (now.has_begun)
        now = run_and_save(&run, now.next, error);
    tb_arena_free(run.arena);
    return now.outcome;
}
