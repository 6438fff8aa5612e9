// Jobs as they are stored. Every function works inside its caller's transaction, where any failure is left.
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

extern const char *const tb_job_state_names[TB_JOB_STATES];

typedef struct tb_job {
    const char *id, *analysis;
    tb_job_state state;
} tb_job;

// NULL if there is no such job, which is not a failure. The job lives in the arena.
tb_job *tb_find_job(tb_transaction *transaction, const char *id, tb_arena *arena);

// The request, with its scenario resolved.
const tb_value *tb_job_request(tb_transaction *transaction, const tb_job *job, tb_arena *arena, tb_error *error);

// The whole answer of a job that has succeeded, with `provenance` and any `rows`. NULL, with the error filled, if it
// has more than `most_rows` rows.
const tb_value *tb_job_answer(tb_transaction *transaction, const tb_job *job, int64_t most_rows, tb_arena *arena,
                              tb_error *error);

#endif
