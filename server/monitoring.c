// What an operator sees of the server: a log line and a count for each request, and /metrics.
#include <math.h>

#include "base/text.h"
#include "clock.h"
#include "http.h"
#include "jobs/handlers.h"
#include "provenance.h"
#include "routes.h"

enum { LONGEST_LOGGED = 200, CLIENT_LEFT = 499 };

// A path need not be UTF-8.
static const tb_value *printable(tb_arena *arena, const char *text)
{
    char *copy = tb_format(arena, "%.*s", LONGEST_LOGGED, text);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)(*letter >= ' ' && *letter <= '~' ? *letter : '?');
    return tb_text(arena, copy);
}

// The query and the headers are left out, since they are where a key might be.
void tb_account_for(const tb_exchange *exchange)
{
    const tb_server *server = exchange->server;
    tb_arena *arena = exchange->arena;
    double seconds = tb_now() - exchange->began_at;
    int status = exchange->has_replied ? exchange->status : CLIENT_LEFT;
    tb_metrics_count_request(server->metrics, exchange->route ? exchange->route : "other", status, seconds);
    if (!server->settings->logs_requests)
        return;
    tb_value *details = tb_object(arena);
    tb_put(arena, details, "method", printable(arena, exchange->method));
    tb_put(arena, details, "path", printable(arena, exchange->path));
    tb_put(arena, details, "status", tb_number(arena, status));
    tb_put(arena, details, "ms", tb_number(arena, round(seconds * 1e6) / 1e3));
    if (server->settings->keys)
        tb_put(arena, details, "role", tb_text(arena, tb_role_name(exchange->role)));
    if (tb_failed(&exchange->error))
        tb_put(arena, details, "code", tb_text(arena, exchange->error.code));
    tb_log_event(server->log, "request", details, arena);
}

static void write_gauge(tb_buffer *out, const char *name, const char *help, const char *labels, double value)
{
    tb_metrics_describe(out, name, "gauge", help);
    tb_metrics_sample(out, name, labels, value);
}

void tb_serve_metrics(tb_exchange *exchange)
{
    tb_server *server = exchange->server;
    tb_buffer *out = &exchange->reply;
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    exchange->content_type = "text/plain; version=0.0.4; charset=utf-8";
    write_gauge(out, "tenbin_build_info", "The release that is running.",
                tb_format(exchange->arena, "{version=\"%s\"}", tb_engine_version()), 1);
    write_gauge(out, "tenbin_threads", "Threads for computing.", "", server->settings->threads);
    write_gauge(out, "tenbin_connections", "Open connections.", "", server->connections.count);
    write_gauge(out, "tenbin_waiting_clients", "Long polls and event streams.", "", tb_news_waiters(server->news));
    write_gauge(out, "process_resident_memory_bytes", "Resident memory.", "", (double)resident);
    tb_write_job_gauges(server, out, exchange->arena);
    tb_metrics_write_requests(server->metrics, out);
}
