// The jobs themselves. A job's row changes with every chunk, so its long texts are kept in tables of their own.
#include "store/jobs.h"

#include <string.h>

#include "base/memory.h"
#include "store/journal.h"
#include "json/json.h"

const char *const tb_job_state_names[TB_JOB_STATES + 1] = {"queued", "running",   "succeeded",
                                                           "failed", "cancelled", NULL};

const char *const tb_jobs_migration[] = {
    ("CREATE TABLE jobs (id TEXT PRIMARY KEY, analysis TEXT NOT NULL, plan TEXT NOT NULL, idempotency_key TEXT UNIQUE,"
     " fingerprint TEXT, rerun_of TEXT, number BIGINT NOT NULL UNIQUE, priority BIGINT NOT NULL,"
     " chunks BIGINT NOT NULL, total BIGINT NOT NULL, row_count BIGINT NOT NULL, created_at BIGINT NOT NULL,"
     " state TEXT NOT NULL, sampler BIGINT NOT NULL, first_missing BIGINT NOT NULL DEFAULT 0,"
     " done BIGINT NOT NULL DEFAULT 0, thousandths BIGINT NOT NULL DEFAULT 0, pace_at BIGINT NOT NULL DEFAULT 0,"
     " pace_done BIGINT NOT NULL DEFAULT 0, started_at BIGINT NOT NULL DEFAULT 0,"
     " expected_at BIGINT NOT NULL DEFAULT 0, finished_at BIGINT NOT NULL DEFAULT 0, failed_chunk BIGINT NOT NULL,"
     " error_code TEXT, error_path TEXT, error_detail TEXT)"),
    "CREATE INDEX jobs_by_state ON jobs (state, number)",
    "CREATE INDEX jobs_by_end ON jobs (finished_at)",
    ("CREATE TABLE job_requests (" TB_OWNED_BY_A_JOB " PRIMARY KEY, request TEXT NOT NULL)"),
    ("CREATE TABLE job_endings (" TB_OWNED_BY_A_JOB " PRIMARY KEY, ending TEXT NOT NULL)"),
    ("CREATE TABLE job_chunks (" TB_OWNED_BY_A_JOB ", chunk BIGINT NOT NULL, summary TEXT NOT NULL,"
     " row_text TEXT NOT NULL, PRIMARY KEY (job, chunk))"),
    ("CREATE TABLE job_attempts (" TB_OWNED_BY_A_JOB ", chunk BIGINT NOT NULL, attempts BIGINT NOT NULL,"
     " PRIMARY KEY (job, chunk))"),
    NULL,
};

#define SELECT_JOBS                                                                                                   \
    "SELECT id, analysis, plan, idempotency_key, fingerprint, rerun_of, error_code, error_path, error_detail, build," \
    " number, priority, chunks, total, row_count, created_at, sampler, first_missing, done, thousandths, pace_at,"    \
    " pace_done, started_at, expected_at, finished_at, failed_chunk, active_at, journal_bytes, state FROM jobs "

static void read_job(const tb_cell *cell, tb_job *job)
{
    const char **texts[] = {&job->id,           &job->analysis, &job->plan,       &job->idempotency_key,
                            &job->fingerprint,  &job->rerun_of, &job->error_code, &job->error_path,
                            &job->error_detail, &job->build};
    int64_t *numbers[] = {&job->number,     &job->priority,     &job->chunks,      &job->total,
                          &job->rows,       &job->created_at,   &job->sampler,     &job->first_missing,
                          &job->done,       &job->thousandths,  &job->pace_at,     &job->pace_done,
                          &job->started_at, &job->expected_at,  &job->finished_at, &job->failed_chunk,
                          &job->active_at,  &job->journal_bytes};
    for (int i = 0; i < TB_COUNT(texts); i++)
        *texts[i] = (cell++)->text;
    for (int i = 0; i < TB_COUNT(numbers); i++)
        *numbers[i] = (cell++)->number;
    for (tb_job_state state = TB_JOB_QUEUED; state < TB_JOB_STATES; state++)
        if (strcmp(cell->text, tb_job_state_names[state]) == 0)
            job->state = state;
}

static tb_jobs read_jobs(tb_rows rows, tb_arena *arena)
{
    if (rows.count == 0)
        return (tb_jobs){0};
    tb_jobs jobs = {TB_ARRAY(arena, tb_job, rows.count), rows.count};
    for (int i = 0; i < rows.count; i++)
        read_job(tb_row(rows, i), &jobs.items[i]);
    return jobs;
}

static const char *only_text(tb_rows rows)
{
    return rows.count ? rows.cells->text : "";
}

void tb_add_job(tb_transaction *transaction, tb_job *job, const char *request)
{
    job->number = tb_only_number(tb_query(transaction, "SELECT max(number) FROM jobs", "")) + 1;
    tb_query(transaction,
             "INSERT INTO jobs (id, analysis, plan, idempotency_key, fingerprint, rerun_of, state, number, priority,"
             " chunks, total, row_count, created_at, sampler, failed_chunk, build)"
             " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)",
             "tttttttllllllllt", job->id, job->analysis, job->plan, job->idempotency_key, job->fingerprint,
             job->rerun_of, tb_job_state_names[job->state], job->number, job->priority, job->chunks, job->total,
             job->rows, job->created_at, job->sampler, job->failed_chunk, job->build);
    tb_query(transaction, "INSERT INTO job_requests VALUES ($1, $2)", "tt", job->id, request);
}

void tb_update_job(tb_transaction *transaction, const tb_job *job)
{
    tb_arena *arena = tb_arena_new();
    const char *detail = job->error_detail ? tb_message_to_stored(arena, job->error_detail) : NULL;
    tb_query(transaction,
             "UPDATE jobs SET state = $2, error_code = $3, error_path = $4, error_detail = $5, sampler = $6,"
             " first_missing = $7, done = $8, thousandths = $9, pace_at = $10, pace_done = $11, started_at = $12,"
             " expected_at = $13, finished_at = $14, failed_chunk = $15, plan = $16, chunks = $17, total = $18,"
             " row_count = $19, build = $20, active_at = $21 WHERE id = $1",
             "tttttlllllllllltllltl", job->id, tb_job_state_names[job->state], job->error_code, job->error_path, detail,
             job->sampler, job->first_missing, job->done, job->thousandths, job->pace_at, job->pace_done,
             job->started_at, job->expected_at, job->finished_at, job->failed_chunk, job->plan, job->chunks, job->total,
             job->rows, job->build, job->active_at);
    if (tb_job_has_ended(job))
        tb_delete_journal(transaction, job->id);
    tb_arena_free(arena);
}

void tb_delete_job(tb_transaction *transaction, const char *id)
{
    tb_query(transaction, "DELETE FROM jobs WHERE id = $1", "t", id);
}

// An id from a URL may hold bytes that a database refuses as text.
tb_job *tb_find_job(tb_transaction *transaction, const char *id, tb_arena *arena)
{
    if (id[strspn(id, "0123456789abcdef")])
        return NULL;
    return read_jobs(tb_query(transaction, SELECT_JOBS "WHERE id = $1", "t", id), arena).items;
}

tb_job *tb_find_job_by_key(tb_transaction *transaction, const char *idempotency_key, tb_arena *arena)
{
    return read_jobs(tb_query(transaction, SELECT_JOBS "WHERE idempotency_key = $1", "t", idempotency_key), arena)
        .items;
}

tb_jobs tb_list_jobs(tb_transaction *transaction, tb_job_state state, int64_t before, int most, tb_arena *arena)
{
    if (state == TB_JOB_STATES)
        return read_jobs(
            tb_query(transaction, SELECT_JOBS "WHERE number < $1 ORDER BY number DESC LIMIT $2", "li", before, most),
            arena);
    return read_jobs(tb_query(transaction, SELECT_JOBS "WHERE state = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
                              "tli", tb_job_state_names[state], before, most),
                     arena);
}

tb_jobs tb_unfinished_jobs(tb_transaction *transaction, tb_arena *arena)
{
    return read_jobs(tb_query(transaction, SELECT_JOBS "WHERE state IN ('queued', 'running') ORDER BY number", ""),
                     arena);
}

tb_job *tb_job_ended_before(tb_transaction *transaction, int64_t time, tb_arena *arena)
{
    tb_rows rows = tb_query(transaction, SELECT_JOBS "WHERE finished_at > 0 AND finished_at < $1 LIMIT 1", "l", time);
    return read_jobs(rows, arena).items;
}

int64_t tb_count_jobs(tb_transaction *transaction, tb_job_state state)
{
    return tb_only_number(
        tb_query(transaction, "SELECT count(*) FROM jobs WHERE state = $1", "t", tb_job_state_names[state]));
}

bool tb_has_rival_job(tb_transaction *transaction, const tb_job *job, int64_t least_priority, int64_t active_before)
{
    return tb_query(transaction,
                    "SELECT 1 FROM jobs WHERE state IN ('queued', 'running') AND id <> $1 AND priority >= $2"
                    " AND active_at < $3 LIMIT 1",
                    "tll", job->id, least_priority, active_before)
               .count > 0;
}

const char *tb_job_request_text(tb_transaction *transaction, const char *id)
{
    return only_text(tb_query(transaction, "SELECT request FROM job_requests WHERE job = $1", "t", id));
}

const char *tb_job_ending(tb_transaction *transaction, const char *id)
{
    return only_text(tb_query(transaction, "SELECT ending FROM job_endings WHERE job = $1", "t", id));
}

void tb_save_job_ending(tb_transaction *transaction, const char *id, const char *ending)
{
    tb_query(transaction, "INSERT INTO job_endings VALUES ($1, $2) ON CONFLICT DO NOTHING", "tt", id, ending);
}
