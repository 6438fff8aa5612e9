// GET /v1/jobs/ID/events. Each event holds the job's whole state, so a client that reconnects has missed nothing.
#include "base/memory.h"
#include "routes/jobs.h"
#include "system/clock.h"

// A heartbeat keeps proxies from closing a quiet stream, and is how a client that has gone is found out.
static const double seconds_between_heartbeats = 2;

typedef struct event_stream {
    double sent_at; // 0 before the first event
    tb_job_state state;
    int64_t done, thousandths;
    bool is_paused;
} event_stream;

static void send_event(tb_exchange *exchange, const tb_job *job)
{
    tb_buffer_print(&exchange->reply, tb_job_has_ended(job) ? "event: done\ndata: " : "event: progress\ndata: ");
    tb_write_job(&exchange->reply, exchange->server, job, NULL);
    tb_buffer_print(&exchange->reply, "\n\n");
}

static void report(tb_exchange *exchange, const tb_job *job)
{
    event_stream *last = exchange->state;
    tb_error trouble = tb_job_trouble(exchange->server);
    event_stream now = {tb_now(), job->state, job->done, job->thousandths, tb_failed(&trouble)};
    if (last->sent_at == 0 || now.state != last->state || now.done != last->done ||
        now.thousandths != last->thousandths || now.is_paused != last->is_paused)
        send_event(exchange, job);
    else if (now.sent_at >= last->sent_at + seconds_between_heartbeats)
        tb_buffer_print(&exchange->reply, ": heartbeat\n\n");
    if (exchange->reply.length)
        *last = now;
}

static void look(tb_exchange *exchange)
{
    const event_stream *last = exchange->state;
    tb_arena *arena = tb_arena_new();
    tb_exchange_watch(exchange, tb_job_topic(exchange->subject, arena));
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, arena, &exchange->error);
    const tb_job *job = last->sent_at == 0 ? tb_require_job(exchange, transaction, arena)
                                           : tb_find_job(transaction, exchange->subject, arena);
    if (tb_commit(transaction) && !job)
        tb_buffer_print(&exchange->reply, "event: deleted\ndata: {}\n\n");
    if (job)
        report(exchange, job);
    if (job && !tb_job_has_ended(job))
        tb_exchange_wait(exchange, last->sent_at + seconds_between_heartbeats, look);
    tb_arena_free(arena);
}

void tb_serve_job_events(tb_exchange *exchange)
{
    tb_exchange_takes(exchange, (const char *const[]){NULL});
    exchange->state = TB_NEW(exchange->arena, event_stream);
    exchange->streams = true;
    exchange->content_type = "text/event-stream";
    tb_exchange_add_header(exchange, "Cache-Control", "no-store");
    tb_exchange_add_header(exchange, "X-Accel-Buffering", "no");
    look(exchange);
}
