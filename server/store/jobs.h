// Jobs as they are stored. Every function works inside its caller's transaction, where any failure is left, and what
// it returns lives as long as that transaction's arena. Times are milliseconds since 1970, and 0 for "not yet".
#ifndef TB_STORE_JOBS_H
#define TB_STORE_JOBS_H

#include "store/database.h"
#include "tenbin/value.h"

typedef enum tb_job_state {
    TB_JOB_QUEUED,
    TB_JOB_RUNNING,
    TB_JOB_SUCCEEDED,
    TB_JOB_FAILED,
    TB_JOB_CANCELLED,
    TB_JOB_STATES
} tb_job_state;

extern const char *const tb_job_state_names[TB_JOB_STATES + 1]; // and then NULL
extern const char *const tb_jobs_migration[];

#define TB_OWNED_BY_A_JOB "job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE"

typedef struct tb_job {
    // Fixed when it is added.
    const char *id, *analysis;
    const char *idempotency_key, *fingerprint, *rerun_of; // each may be NULL
    int64_t number;                                       // rises with each job
    int64_t priority, created_at;

    // How it is cut (see chunk.h), and by which release and build. These change only if it starts over.
    const char *plan, *build;
    int64_t chunks, total, rows, sampler;

    tb_job_state state;
    int64_t first_missing;      // all chunks below it are saved
    int64_t done;               // of `total`, by the saved chunks
    int64_t thousandths;        // the furthest that the only chunk has come, if there is only one
    int64_t pace_at, pace_done; // since when it has run without a break, and `done` or `thousandths` by then
    int64_t started_at, expected_at, finished_at;
    int64_t active_at;                                  // when a worker last showed that it had the job in hand
    int64_t journal_bytes;                              // kept by journal.h, and not by tb_update_job
    int64_t failed_chunk;                               // the lowest so far, or `chunks`
    const char *error_code, *error_path, *error_detail; // that chunk's, or NULL
} tb_job;

typedef struct tb_jobs {
    tb_job *items;
    int count;
} tb_jobs;

static inline bool tb_job_has_ended(const tb_job *job)
{
    return job->state != TB_JOB_QUEUED && job->state != TB_JOB_RUNNING;
}

// Gives the job its `number`.
void tb_add_job(tb_transaction *transaction, tb_job *job, const char *request);
void tb_update_job(tb_transaction *transaction, const tb_job *job); // one that has ended loses its journal
void tb_delete_job(tb_transaction *transaction, const char *id);

// NULL if there is no such job, which is not a failure.
tb_job *tb_find_job(tb_transaction *transaction, const char *id, tb_arena *arena);
tb_job *tb_find_job_by_key(tb_transaction *transaction, const char *idempotency_key, tb_arena *arena);

// Newest first, among those numbered below `before`. TB_JOB_STATES stands for any state.
tb_jobs tb_list_jobs(tb_transaction *transaction, tb_job_state state, int64_t before, int most, tb_arena *arena);
tb_jobs tb_unfinished_jobs(tb_transaction *transaction, tb_arena *arena);                // oldest first
tb_job *tb_job_ended_before(tb_transaction *transaction, int64_t time, tb_arena *arena); // any one, or NULL
int64_t tb_count_jobs(tb_transaction *transaction, tb_job_state state);

// Whether another unfinished job has at least that priority, and was last active before that time.
bool tb_has_rival_job(tb_transaction *transaction, const tb_job *job, int64_t least_priority, int64_t active_before);

// JSON, or "" if there is none. The ending is all of a result but its rows (see chunk.h).
const char *tb_job_request_text(tb_transaction *transaction, const char *id);
const char *tb_job_ending(tb_transaction *transaction, const char *id);
void tb_save_job_ending(tb_transaction *transaction, const char *id, const char *ending);

// The whole answer of a job that has succeeded, with `provenance` and any `rows`. NULL, with the error filled, if it
// has more than `most_rows` rows.
const tb_value *tb_job_answer(tb_transaction *transaction, const tb_job *job, int64_t most_rows, tb_arena *arena,
                              tb_error *error);

// False, with nothing changed, if the chunk was saved already.
bool tb_save_chunk(tb_transaction *transaction, const char *id, int64_t chunk, const char *rows, const char *summary);
void tb_delete_chunks(tb_transaction *transaction, const char *id);
bool tb_delete_some_chunks(tb_transaction *transaction, const char *id, int most); // false if there were none

// The lowest chunk from `from` on that is not saved. It costs only the saved chunks that it passes.
int64_t tb_next_missing_chunk(tb_transaction *transaction, const char *id, int64_t from);

const char *tb_chunk_rows(tb_transaction *transaction, const char *id, int64_t chunk); // NULL if it is not saved

// A row for each saved chunk from `first` up to `end`, in order, with its summary as the only cell.
tb_rows tb_chunk_summaries(tb_transaction *transaction, const char *id, int64_t first, int64_t end);

// How often a chunk has been begun and then neither saved nor given back. Saving it clears the count.
int64_t tb_chunk_attempts(tb_transaction *transaction, const char *id, int64_t chunk);
void tb_add_chunk_attempts(tb_transaction *transaction, const char *id, int64_t chunk, int change);

#endif
