// What the routes under /v1/jobs share.
#ifndef TB_ROUTES_JOBS_H
#define TB_ROUTES_JOBS_H

#include "http/exchange.h"
#include "jobs/life.h"

// From any thread: that a job has been added, cancelled or deleted; and why jobs are held up, if they are.
void tb_jobs_changed(tb_server *server);
tb_error tb_job_trouble(tb_server *server);

tb_handler tb_submit_job, tb_rerun_job, tb_serve_job_result, tb_serve_job_events;

// The job that the path names, or NULL after failing.
tb_job *tb_require_job(tb_exchange *exchange, tb_transaction *transaction, tb_arena *arena);

// Appends the job as JSON on one line. `request` is JSON too, or NULL to leave that out.
void tb_write_job(tb_buffer *out, tb_server *server, const tb_job *job, const char *request);
void tb_reply_with_job(tb_exchange *exchange, const tb_job *job, const char *request);

#endif
