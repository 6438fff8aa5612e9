// The steps in a job's life that any process with the store may take, at any time and more than once.
#ifndef TB_JOBS_LIFE_H
#define TB_JOBS_LIFE_H

#include "chunk/chunk.h"
#include "store/jobs.h"
#include "system/log.h"
#include "system/notifier.h"

// Where jobs are kept, and who hears of them. `notifier` and `log` may be NULL.
typedef struct tb_job_site {
    tb_database *database;
    tb_notifier *notifier;
    tb_log *log;
    const struct tb_simulators *simulators; // may be NULL
} tb_job_site;

// What to watch for changes to one job.
const char *tb_job_topic(const char *id, tb_arena *arena);

// After a commit: wakes those who watch the job and, unless `event` is NULL, logs it.
void tb_announce_job(const tb_job_site *site, const tb_job *job, const char *event);

// Negative if an earlier release than this one cut the job, and positive if a later one did.
int tb_compare_release(const tb_job *job);

// Whether this very program cut the job, and so made all that is saved of it.
bool tb_is_of_this_build(const tb_job *job);

// Whether the job has not started over between two readings of it.
bool tb_is_same_run(const tb_job *job, const char *plan, const char *build);

// These change only the struct. A job that has ended is announced with tb_announce_end.
void tb_set_job_plan(tb_job *job, const tb_chunk_plan *plan);
void tb_add_job_progress(tb_job *job, int64_t done);    // of a chunk that is saved
void tb_set_job_fraction(tb_job *job, double fraction); // of its only chunk; it never falls
void tb_set_job_error(tb_job *job, const tb_error *cause);
void tb_end_job(tb_job *job, tb_job_state state);
void tb_announce_end(const tb_job_site *site, const tb_job *job);

// Ends the job if no chunk that matters is missing. True if it is over or gone, whoever ended it.
bool tb_finish_job(const tb_job_site *site, const char *id, tb_error *error);

// Ends the job as failed, unless it is over.
bool tb_fail_job(const tb_job_site *site, const char *id, const tb_error *cause, tb_error *error);

// Fills the empty buffer with the ending (see chunk.h) of the chunks below the job's `first_missing`.
bool tb_merge_job(tb_database *database, const tb_job *job, const char *request, tb_buffer *ending, tb_error *error);

// Deletes the job, and logs the event. It is no failure that another has done so first.
bool tb_remove_job(const tb_job_site *site, const tb_job *job, const char *event, tb_error *error);

// Deletes a job that ended before that time. False if there is none, or if the store fails.
bool tb_expire_a_job(const tb_job_site *site, int64_t time);

#endif
