#include "jobs/execute.h"

#include "base/fail.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "store/journal.h"
#include "system/clock.h"

// In a cluster, a job is left to another build of the same release until that has been silent for this long.
enum { ABANDONED_MILLISECONDS = 2 * TB_CLAIM_MILLISECONDS };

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
    tb_job_journal *journal; // of the chunk that is running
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

static void save(const execution *run, tb_transaction *transaction, tb_job *job, const chunk_result *result)
{
    if (job->journal_bytes > 0)
        tb_delete_chunk_journal(transaction, job->id, result->chunk);
    if (tb_failed(&result->error)) {
        tb_add_chunk_attempts(transaction, job->id, result->chunk, -1);
        if (result->chunk < job->failed_chunk) {
            job->failed_chunk = result->chunk;
            tb_set_job_error(job, &result->error);
        }
    } else if (tb_save_chunk(transaction, job->id, result->chunk, tb_buffer_text(&result->rows),
                             tb_buffer_text(&result->summary))) {
        tb_add_job_progress(job, tb_extent_of_chunk(&run->plan, result->chunk).progress);
        job->first_missing = tb_next_missing_chunk(transaction, job->id, job->first_missing);
    }
}

static void end_in_failure(tb_job *job, step *now)
{
    tb_set_job_error(job, &now->cause);
    tb_end_job(job, TB_JOB_FAILED);
    now->event = "job_failed";
    now->outcome = TB_CHUNK_NEEDLESS;
}

// Figures from two builds could add up to an answer that neither gives.
static void start_over(execution *run, tb_transaction *transaction, tb_job *job, step *now)
{
    tb_delete_chunks(transaction, job->id);
    tb_delete_journal(transaction, job->id);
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
        job->pace_done = job->chunks == 1 ? job->thousandths : job->done;
        job->expected_at = 0;
    }
    if (job->state == TB_JOB_QUEUED) {
        job->state = TB_JOB_RUNNING;
        job->started_at = job->pace_at;
        now->event = "job_started";
    }
    now->has_begun = true;
}

// A chunk that keeps killing its owner is not let loose on more workers.
static void begin_assisting(const tb_job *job, step *now, int64_t attempts)
{
    now->has_begun = job->chunks == 1 && job->state == TB_JOB_RUNNING && attempts < TB_ATTEMPTS_IN_COMPANY;
    now->outcome = TB_CHUNK_YIELDED;
}

static void begin(const execution *run, tb_transaction *transaction, tb_job *job, step *now)
{
    int64_t attempts = tb_chunk_attempts(transaction, job->id, now->next);
    if (now->next >= job->failed_chunk)
        now->outcome = TB_CHUNK_NEEDLESS;
    else if (tb_next_missing_chunk(transaction, job->id, now->next) != now->next)
        now->outcome = TB_CHUNK_SAVED;
    else if (run->host->role == TB_AS_ASSISTANT)
        begin_assisting(job, now, attempts);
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
    if (!tb_is_of_this_build(job))
        start_over(run, transaction, job, now);
    else if (now->result)
        save(run, transaction, job, now->result);
    if (now->next >= 0 && !tb_job_has_ended(job))
        begin(run, transaction, job, now);
    if (now->has_begun && !now->result)
        read_work(run, transaction, job);
    job->active_at = tb_milliseconds_now();
    tb_update_job(transaction, job);
}

// Whether this process may work on the job, if need be by starting it over. Two builds of one release have no order,
// so in a cluster the first to begin a job keeps it; otherwise each would undo the other's work for ever.
static bool may_take(const execution *run, const tb_job *job)
{
    if (tb_is_of_this_build(job))
        return true;
    int order = tb_compare_release(job);
    if (order > 0 || run->host->role == TB_AS_ASSISTANT)
        return false;
    return order < 0 || run->host->role == TB_AS_STANDALONE ||
           tb_milliseconds_now() - job->active_at > ABANDONED_MILLISECONDS;
}

static bool try_step(execution *run, step *now, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(run->site->database, TB_WRITING_FOR_A_JOB, arena, error);
    tb_job *job = tb_find_job(transaction, run->id, arena);
    bool is_open = job && !tb_job_has_ended(job), is_ours = is_open && may_take(run, job);
    now->outcome = is_ours ? TB_CHUNK_SAVED : is_open ? TB_CHUNK_FOREIGN : TB_CHUNK_NEEDLESS;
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

// Should the store fail, the attempt counts as a death, which does little harm.
static void give_back(const execution *run, int64_t chunk)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(run->site->database, TB_WRITING, arena, &error);
    tb_job *job = tb_find_job(transaction, run->id, arena);
    bool changes = job && !tb_job_has_ended(job) && tb_is_of_this_build(job);
    if (changes) {
        tb_add_chunk_attempts(transaction, job->id, chunk, -1);
        job->pace_at = job->expected_at = 0;
        tb_update_job(transaction, job);
    }
    if (tb_commit(transaction) && changes)
        tb_announce_job(run->site, job, NULL);
    tb_arena_free(arena);
}

static void report_progress(void *context, double done, double total)
{
    if (total > 0)
        tb_job_journal_progress(((execution *)context)->journal, done / total);
}

static bool should_stop(void *context)
{
    const execution *run = context;
    const tb_runtime *lent = &run->host->runtime;
    return (lent->should_stop && lent->should_stop(lent->context)) || tb_job_journal_yields(run->journal);
}

static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    const tb_runtime *lent = &((const execution *)context)->host->runtime;
    lent->run(lent->context, task, data, count);
}

// Gives TB_CHUNK_SAVED if there is a result to save.
static tb_chunk_outcome compute(execution *run, chunk_result *result)
{
    run->journal = tb_job_journal_open(run->site, run->id, &run->plan, result->chunk, run->host->role);
    tb_runtime runtime = run->host->runtime;
    runtime.context = run;
    runtime.run = runtime.run ? run_tasks : NULL;
    runtime.should_stop = should_stop;
    runtime.progress = run->plan.chunks == 1 ? report_progress : NULL;
    runtime.simulators = run->site->simulators;
    runtime.journal = tb_job_journal_interface(run->journal);
    tb_run_chunk(run->work, result->chunk, &runtime, &result->rows, &result->summary, &result->error);
    tb_chunk_outcome outcome = tb_job_journal_yields(run->journal) ? TB_CHUNK_YIELDED
                               : should_stop(run)                  ? TB_CHUNK_STOPPED
                                                                   : TB_CHUNK_SAVED;
    tb_job_journal_close(run->journal, outcome != TB_CHUNK_SAVED);
    return outcome;
}

static step run_and_save(execution *run, int64_t chunk, tb_error *error)
{
    const tb_chunk_host *host = run->host;
    chunk_result result = {.chunk = chunk};
    step now = {.outcome = compute(run, &result)};
    bool has_result = now.outcome == TB_CHUNK_SAVED;
    if (has_result)
        now = take_step(run, &result, host->next_chunk ? host->next_chunk(host->runtime.context) : -1, error);
    if ((!has_result || now.outcome == TB_CHUNK_UNSTORED) && host->role != TB_AS_ASSISTANT)
        give_back(run, chunk);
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
