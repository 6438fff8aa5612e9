// The routes under /v1/jobs, and the handlers that look at, cancel and delete jobs.
#include "routes/jobs.h"
#include "base/fail.h"
#include "base/field.h"
#include "base/text.h"
#include "routes/routes.h"
#include "system/clock.h"

enum {
    USUAL_PAGE = 50,
    LONGEST_PAGE = 1000,
    FULL_PAGE_BYTES = 4 * 1024 * 1024, // a page ends early once its requests come to this
};

static const char *const no_parameters[] = {NULL};

void tb_jobs_changed(tb_server *server)
{
    if (server->member)
        tb_member_wake(server->member);
    else
        tb_scheduler_wake(server->scheduler);
}

tb_error tb_job_trouble(tb_server *server)
{
    return server->member ? tb_member_trouble(server->member) : tb_scheduler_trouble(server->scheduler);
}

tb_job *tb_require_job(tb_exchange *exchange, tb_transaction *transaction, tb_arena *arena)
{
    tb_job *job = tb_find_job(transaction, exchange->subject, arena);
    if (!job)
        tb_fail(&exchange->error, "not_found", "",
                "there is no job '%.40s'; it may have been deleted or have expired. GET /v1/jobs lists the rest",
                exchange->subject);
    return job;
}

static tb_job_state read_state(tb_exchange *exchange)
{
    const char *name = tb_exchange_parameter(exchange, "state");
    tb_field field = {name ? tb_text(exchange->arena, name) : NULL, "state", exchange->arena, &exchange->error};
    return (tb_job_state)tb_read_choice(field, tb_job_state_names, TB_JOB_STATES);
}

static void list_jobs(tb_exchange *exchange)
{
    tb_exchange_takes(exchange, (const char *const[]){"state", "limit", "before", NULL});
    tb_job_state state = read_state(exchange);
    int limit = (int)tb_exchange_whole(exchange, "limit", 1, LONGEST_PAGE, USUAL_PAGE), shown = 0;
    int64_t before = tb_exchange_whole(exchange, "before", 1, INT64_MAX, INT64_MAX);
    tb_buffer *out = &exchange->reply;
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, exchange->arena, &exchange->error);
    tb_jobs jobs = tb_list_jobs(transaction, state, before, limit + 1, exchange->arena);
    tb_buffer_print(out, "{\"jobs\":[");
    for (; shown < jobs.count && shown < limit && out->length < FULL_PAGE_BYTES; shown++) {
        tb_buffer_print(out, shown > 0 ? "," : "");
        tb_write_job(out, exchange->server, &jobs.items[shown], tb_job_request_text(transaction, jobs.items[shown].id));
    }
    tb_commit(transaction);
    bool has_more = shown > 0 && shown < jobs.count;
    tb_buffer_print(out, "],\"next\":");
    tb_buffer_print(out,
                    has_more ? tb_format(exchange->arena, "%lld", (long long)jobs.items[shown - 1].number) : "null");
    tb_buffer_print(out, "}\n");
    exchange->content_type = "application/json";
}

// A waiter comes back here for each chunk, so what it reads must not pile up in the exchange's arena.
static void serve_job(tb_exchange *exchange)
{
    tb_exchange_takes(exchange, (const char *const[]){"wait", NULL});
    double until = exchange->began_at + tb_exchange_number(exchange, "wait", 0, TB_LONGEST_WAIT, 0);
    tb_arena *arena = tb_arena_new();
    tb_exchange_watch(exchange, tb_job_topic(exchange->subject, arena));
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, arena, &exchange->error);
    const tb_job *job = tb_require_job(exchange, transaction, arena);
    if (job && !tb_job_has_ended(job) && tb_now() < until)
        tb_exchange_wait(exchange, until, serve_job);
    else if (job)
        tb_reply_with_job(exchange, job, tb_job_request_text(transaction, job->id));
    tb_commit(transaction);
    tb_arena_free(arena);
}

static void cancel_job(tb_exchange *exchange)
{
    tb_job_site site = tb_site_of(exchange->server);
    tb_exchange_takes(exchange, no_parameters);
    tb_transaction *transaction = tb_begin(site.database, TB_DELETING, exchange->arena, &exchange->error);
    tb_job *job = tb_require_job(exchange, transaction, exchange->arena);
    bool ends = job && !tb_job_has_ended(job);
    if (ends) {
        tb_end_job(job, TB_JOB_CANCELLED);
        tb_update_job(transaction, job);
    }
    const char *request = tb_job_request_text(transaction, exchange->subject);
    if (!tb_commit(transaction))
        return;
    if (ends)
        tb_announce_end(&site, job);
    tb_jobs_changed(exchange->server);
    tb_reply_with_job(exchange, job, request);
}

static void delete_job(tb_exchange *exchange)
{
    tb_job_site site = tb_site_of(exchange->server);
    tb_exchange_takes(exchange, no_parameters);
    tb_transaction *transaction = tb_begin(site.database, TB_READING, exchange->arena, &exchange->error);
    const tb_job *job = tb_require_job(exchange, transaction, exchange->arena);
    if (!tb_commit(transaction) || !tb_remove_job(&site, job, "job_deleted", &exchange->error))
        return;
    tb_jobs_changed(exchange->server);
    exchange->status = MHD_HTTP_NO_CONTENT;
}

// Checking a request compiles its scenario, which is no work for the storage lane.
const tb_route tb_job_routes[] = {
    {"POST", "/v1/jobs", TB_ROLE_DESIGN, TB_LANE_COMPUTE, .handler = tb_submit_job},
    {"GET", "/v1/jobs", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = list_jobs},
    {"GET", "/v1/jobs/*", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = serve_job},
    {"DELETE", "/v1/jobs/*", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = delete_job},
    {"GET", "/v1/jobs/*/result", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_serve_job_result},
    {"GET", "/v1/jobs/*/events", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_serve_job_events},
    {"POST", "/v1/jobs/*/cancel", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = cancel_job},
    {"POST", "/v1/jobs/*/rerun", TB_ROLE_DESIGN, TB_LANE_COMPUTE, .handler = tb_rerun_job},
    {0},
};
