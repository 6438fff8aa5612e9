#include "jobs/life.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "problem.h"
#include "provenance.h"
#include "system/build.h"
#include "system/clock.h"

// Each batch is read in a transaction of its own, which bounds both the memory and the time that a reader stays open.
enum { SUMMARIES_AT_ONCE = 256, FIRST_SERVER_STATUS = 500 };

enum { CHUNKS_DELETED_AT_ONCE = 16 };

const char *tb_job_topic(const char *id, tb_arena *arena)
{
    return tb_format(arena, "jobs/%s", id);
}

static const tb_value *log_details(const tb_job *job, tb_arena *arena)
{
    tb_value *details = tb_object(arena);
    tb_put(arena, details, "job", tb_text(arena, job->id));
    tb_put(arena, details, "analysis", tb_text(arena, job->analysis));
    if (job->finished_at)
        tb_put(arena, details, "ms", tb_number(arena, (double)(job->finished_at - job->created_at)));
    if (job->state == TB_JOB_FAILED)
        tb_put(arena, details, "code", tb_text(arena, job->error_code));
    return details;
}

void tb_announce_job(const tb_job_site *site, const tb_job *job, const char *event)
{
    tb_arena *arena = tb_arena_new();
    if (event)
        tb_log_event(site->log, event, log_details(job, arena), arena);
    if (site->notifier)
        tb_notify(site->notifier, tb_job_topic(job->id, arena));
    tb_arena_free(arena);
}

void tb_announce_end(const tb_job_site *site, const tb_job *job)
{
    static const char *const events[TB_JOB_STATES] = {
        [TB_JOB_SUCCEEDED] = "job_succeeded", [TB_JOB_FAILED] = "job_failed", [TB_JOB_CANCELLED] = "job_cancelled"};
    tb_announce_job(site, job, events[job->state]);
}

// A plan that is read back differs from its stored text only in bearing this release's version. Jobs of 1.0.0 have
// no build.
int tb_compare_release(const tb_job *job)
{
    tb_chunk_plan own;
    if (!*job->build)
        return -1;
    if (job->sampler != tb_sampler_version())
        return job->sampler < tb_sampler_version() ? -1 : 1;
    return tb_read_chunk_plan(job->plan, &own) ? strverscmp(job->plan, own.text) : -1;
}

bool tb_is_of_this_build(const tb_job *job)
{
    return strcmp(job->build, tb_build_id()) == 0 && tb_compare_release(job) == 0;
}

bool tb_is_same_run(const tb_job *job, const char *plan, const char *build)
{
    return strcmp(job->plan, plan) == 0 && strcmp(job->build, build) == 0;
}

void tb_set_job_plan(tb_job *job, const tb_chunk_plan *plan)
{
    job->plan = plan->text;
    job->build = tb_build_id();
    job->failed_chunk = job->chunks = plan->chunks;
    job->total = plan->total;
    job->rows = plan->rows;
    job->sampler = tb_sampler_version();
}

static void estimate_the_end(tb_job *job, double done, double total)
{
    int64_t now = tb_milliseconds_now();
    double gained = done - (double)job->pace_done;
    if (job->pace_at && gained > 0)
        job->expected_at = now + (int64_t)fmin((double)(now - job->pace_at) * (total - done) / gained, 0x1p53);
}

void tb_add_job_progress(tb_job *job, int64_t done)
{
    job->done += done;
    estimate_the_end(job, (double)job->done, (double)job->total);
}

// A run that is still going through its journal, or lags behind another worker, says nothing of the pace.
void tb_set_job_fraction(tb_job *job, double fraction)
{
    if (fraction * 1000 < (double)job->thousandths)
        return;
    job->thousandths = (int64_t)fmin(999, fraction * 1000);
    estimate_the_end(job, fraction * 1000, 1000);
}

void tb_set_job_error(tb_job *job, const tb_error *cause)
{
    job->error_code = cause->code;
    job->error_path = cause->path;
    job->error_detail = cause->message;
}

void tb_end_job(tb_job *job, tb_job_state state)
{
    job->state = state;
    job->finished_at = tb_milliseconds_now();
}

static void merge_batch(tb_database *database, const tb_job *job, int64_t first, tb_merger *merger, tb_error *error)
{
    int64_t end = first + SUMMARIES_AT_ONCE < job->first_missing ? first + SUMMARIES_AT_ONCE : job->first_missing;
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, error);
    const tb_job *now = tb_find_job(transaction, job->id, arena);
    tb_rows summaries = tb_chunk_summaries(transaction, job->id, first, end);
    if (!now || !tb_is_same_run(now, job->plan, job->build) || summaries.count != end - first)
        tb_fail(error, "conflict", "", "job %s was deleted or started over while it was being read", job->id);
    if (tb_commit(transaction))
        for (int i = 0; i < summaries.count; i++)
            tb_merger_add(merger, tb_row(summaries, i)->text);
    tb_arena_free(arena);
}

bool tb_merge_job(tb_database *database, const tb_job *job, const char *request, tb_buffer *ending, tb_error *error)
{
    tb_merger *merger = tb_merger_new((tb_chunked){job->analysis, request, job->plan});
    for (int64_t first = 0; first < job->first_missing && !tb_failed(error); first += SUMMARIES_AT_ONCE)
        merge_batch(database, job, first, merger, error);
    if (!tb_failed(error))
        return tb_merger_end(merger, ending, error);
    tb_merger_free(merger);
    return false;
}

// With an `ending` the job succeeds. Without, it fails: of `cause`, or else of its lowest failed chunk.
static bool close_job(const tb_job_site *site, const char *id, const char *ending, const tb_error *cause,
                      tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(site->database, ending ? TB_WRITING_FOR_A_JOB : TB_WRITING, arena, error);
    tb_job *job = tb_find_job(transaction, id, arena);
    bool is_over = !job || tb_job_has_ended(job);
    bool ends = !is_over && (cause || tb_is_of_this_build(job));
    if (ends) {
        if (cause)
            tb_set_job_error(job, cause);
        if (ending)
            tb_save_job_ending(transaction, id, ending);
        tb_end_job(job, ending ? TB_JOB_SUCCEEDED : TB_JOB_FAILED);
        tb_update_job(transaction, job);
    }
    if (tb_commit(transaction) && ends)
        tb_announce_end(site, job);
    tb_arena_free(arena);
    return (is_over || ends) && !tb_failed(error);
}

bool tb_fail_job(const tb_job_site *site, const char *id, const tb_error *cause, tb_error *error)
{
    return close_job(site, id, NULL, cause, error);
}

static bool close_with_ending(const tb_job_site *site, const char *id, const char *ending, tb_error *error)
{
    tb_error failure = {0};
    bool is_over = close_job(site, id, ending, NULL, &failure);
    if (tb_failed_with(&failure, TB_ERROR_REFUSED))
        return tb_fail_job(site, id, &failure, error);
    *error = failure;
    return is_over;
}

static bool merge_and_close(const tb_job_site *site, const tb_job *job, const char *request, tb_error *error)
{
    tb_buffer ending = {0};
    tb_error cause = {0};
    bool is_over = false;
    if (tb_merge_job(site->database, job, request, &ending, &cause))
        is_over = close_with_ending(site, job->id, tb_buffer_text(&ending), error);
    else if (tb_problem_status(&cause) >= FIRST_SERVER_STATUS)
        *error = cause;
    else if (!tb_failed_with(&cause, "conflict"))
        is_over = tb_fail_job(site, job->id, &cause, error);
    tb_buffer_release(&ending);
    return is_over;
}

// A failed chunk ends the job only once all those below it are saved, since one of them might fail too.
bool tb_finish_job(const tb_job_site *site, const char *id, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(site->database, TB_READING, arena, error);
    const tb_job *job = tb_find_job(transaction, id, arena);
    bool is_over = !job || tb_job_has_ended(job);
    bool is_due = !is_over && tb_is_of_this_build(job) && job->first_missing >= job->failed_chunk;
    const char *request = is_due ? tb_job_request_text(transaction, id) : NULL;
    if (tb_commit(transaction) && is_due)
        is_over = job->failed_chunk < job->chunks ? close_job(site, id, NULL, NULL, error)
                                                  : merge_and_close(site, job, request, error);
    tb_arena_free(arena);
    return is_over && !tb_failed(error);
}

// Should the process die between two of these, what is left is a cancelled job with no finished rows.
static bool delete_a_part(tb_database *database, const char *id, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(database, TB_DELETING, arena, error);
    tb_job *job = tb_find_job(transaction, id, arena);
    if (job) {
        job->first_missing = job->done = 0;
        tb_end_job(job, TB_JOB_CANCELLED);
        tb_update_job(transaction, job);
    }
    bool deleted = tb_delete_some_chunks(transaction, id, CHUNKS_DELETED_AT_ONCE);
    tb_commit(transaction);
    tb_arena_free(arena);
    return deleted && !tb_failed(error);
}

static bool delete_whole(tb_database *database, const char *id, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(database, TB_DELETING, arena, error);
    bool is_there = tb_find_job(transaction, id, arena) != NULL;
    tb_delete_job(transaction, id);
    tb_commit(transaction);
    tb_arena_free(arena);
    return is_there && !tb_failed(error);
}

// A deletion is itself logged by the database, so on a full disk a job of many chunks has to go in parts.
bool tb_remove_job(const tb_job_site *site, const tb_job *job, const char *event, tb_error *error)
{
    bool deleted = delete_whole(site->database, job->id, error);
    if (tb_failed_with(error, TB_ERROR_DISK_FULL)) {
        *error = (tb_error){0};
        while (delete_a_part(site->database, job->id, error))
            continue;
        deleted = delete_whole(site->database, job->id, error);
    }
    if (deleted)
        tb_announce_job(site, job, event);
    return !tb_failed(error);
}

bool tb_expire_a_job(const tb_job_site *site, int64_t time)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(site->database, TB_READING, arena, &error);
    const tb_job *job = tb_job_ended_before(transaction, time, arena);
    bool expired = tb_commit(transaction) && job && tb_remove_job(site, job, "job_expired", &error);
    tb_arena_free(arena);
    return expired;
}
