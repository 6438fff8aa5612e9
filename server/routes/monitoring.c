// The routes that an operator watches: health, readiness and metrics.
#include "base/fail.h"
#include "base/text.h"
#include "provenance.h"
#include "routes/jobs.h"
#include "routes/routes.h"

static void serve_health(tb_exchange *exchange)
{
    exchange->content_type = "application/json";
    tb_buffer_print(&exchange->reply, "{\"status\":\"ok\"}\n");
}

// A probe is answered by 200 or 503, so a full disk is not the 507 that it is to a write.
static void serve_readiness(tb_exchange *exchange)
{
    tb_server *server = exchange->server;
    tb_error error = {0};
    bool has_store = tb_is_ready(server->database, exchange->arena, &error);
    if (has_store && server->member)
        tb_member_reaches_queue(server->member, &error);
    else if (has_store)
        error = tb_job_trouble(server);
    if (tb_failed_with(&error, TB_ERROR_DISK_FULL))
        tb_fail(&exchange->error, TB_ERROR_NO_STORE, "",
                "the disk of the data folder is too full for jobs; delete a job, or free some space");
    else if (tb_failed(&error))
        exchange->error = error;
    else
        serve_health(exchange);
}

static void write_gauge(tb_buffer *out, const char *name, const char *help, const char *labels, double value)
{
    tb_metrics_describe(out, name, "gauge", help);
    tb_metrics_sample(out, name, labels, value);
}

// If the store cannot be read, the counts are left out.
static void write_job_gauges(tb_server *server, tb_buffer *out, tb_arena *arena)
{
    tb_error error = {0}, trouble = tb_job_trouble(server);
    write_gauge(out, "tenbin_jobs_paused", "1 while jobs wait because the store cannot be written.", "",
                tb_failed(&trouble));
    int64_t counts[TB_JOB_STATES];
    tb_transaction *transaction = tb_begin(server->database, TB_READING, arena, &error);
    for (tb_job_state state = TB_JOB_QUEUED; state < TB_JOB_STATES; state++)
        counts[state] = tb_count_jobs(transaction, state);
    if (!tb_commit(transaction))
        return;
    tb_metrics_describe(out, "tenbin_jobs", "gauge", "Stored jobs.");
    for (tb_job_state state = TB_JOB_QUEUED; state < TB_JOB_STATES; state++)
        tb_metrics_sample(out, "tenbin_jobs", tb_format(arena, "{state=\"%s\"}", tb_job_state_names[state]),
                          (double)counts[state]);
}

static void serve_metrics(tb_exchange *exchange)
{
    tb_server *server = exchange->server;
    tb_buffer *out = &exchange->reply;
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    exchange->content_type = "text/plain; version=0.0.4; charset=utf-8";
    write_gauge(out, "tenbin_build_info", "The release that is running.",
                tb_format(exchange->arena, "{version=\"%s\"}", tb_library_version()), 1);
    write_gauge(out, "tenbin_threads", "Threads for computing.", "", server->settings->threads);
    write_gauge(out, "tenbin_connections", "Open connections.", "", server->connections.count);
    write_gauge(out, "tenbin_waiting_clients", "Long polls and event streams.", "",
                tb_notifier_waiters(server->notifier));
    write_gauge(out, "process_resident_memory_bytes", "Resident memory.", "", (double)resident);
    write_job_gauges(server, out, exchange->arena);
    tb_metrics_write_requests(server->metrics, out);
}

const tb_route tb_monitoring_routes[] = {
    {"GET", "/healthz", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_health},
    {"GET", "/readyz", TB_ROLE_NONE, TB_LANE_STORAGE, .handler = serve_readiness},
    {"GET", "/metrics", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = serve_metrics},
    {0},
};
