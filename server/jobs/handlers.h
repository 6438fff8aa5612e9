// What the routes under /v1/jobs share.
#ifndef TB_JOBS_HANDLERS_H
#define TB_JOBS_HANDLERS_H

#include "exchange.h"
#include "jobs/life.h"

static inline tb_job_site tb_site_of(const tb_server *server)
{
    return (tb_job_site){server->database, server->news, server->log};
}

tb_handler tb_submit_job, tb_rerun_job, tb_serve_job_result, tb_serve_job_events;

// The job that the path names, or NULL after failing.
tb_job *tb_require_job(tb_exchange *exchange, tb_transaction *transaction, tb_arena *arena);

// Appends the job as JSON on one line. `request` is JSON too, or NULL to leave that out.
void tb_write_job(tb_buffer *out, tb_server *server, const tb_job *job, const char *request);
void tb_reply_with_job(tb_exchange *exchange, const tb_job *job, const char *request);

// For /metrics. If the store cannot be read, the counts are left out.
void tb_write_job_gauges(tb_server *server, tb_buffer *out, tb_arena *arena);

#endif
