// POST /v1/NAME. Most requests take less time to answer than to pass to another thread, so each is first tried on the
// HTTP thread. One that proves longer is started again on a compute thread, with its connection suspended.
#include <poll.h>
#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "clock.h"
#include "routes.h"

enum {
    MOST_SECONDS = 10,
    MOST_WAITING_SECONDS = 10,
    MOST_BYTES_IN_PLACE = 16 * 1024, // parsing cannot be interrupted
};

static const double seconds_in_place = 0.002;
static const double seconds_between_looks = 0.02; // at the client's socket

typedef enum stop_reason { GOING, OUT_OF_TIME, CLIENT_LEFT, SHUTTING_DOWN } stop_reason;

typedef struct attempt {
    tb_server *server;
    int socket;
    double deadline;
    _Atomic double next_look;
    _Atomic stop_reason reason;
} attempt;

// A client that has only closed its sending side looks the same, and is sent a problem that says so.
static bool has_hung_up(int socket)
{
    struct pollfd watch = {.fd = socket, .events = POLLRDHUP};
    return poll(&watch, 1, 0) > 0;
}

static stop_reason reason_to_stop(attempt *run)
{
    double now = tb_now();
    if (run->server->stopping)
        return SHUTTING_DOWN;
    if (now > run->deadline)
        return OUT_OF_TIME;
    if (now < run->next_look)
        return GOING;
    run->next_look = now + seconds_between_looks;
    return has_hung_up(run->socket) ? CLIENT_LEFT : GOING;
}

static bool should_stop(void *context)
{
    attempt *run = context;
    stop_reason found = run->reason == GOING ? reason_to_stop(run) : GOING;
    if (found != GOING)
        run->reason = found;
    return run->reason != GOING;
}

static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    const attempt *run = context;
    tb_pool_run(run->server->pool, task, data, count);
}

static void run_tasks_in_place(void *context, tb_task *task, void *data, int count)
{
    (void)context;
    for (int i = 0; i < count; i++)
        task(data, i);
}

// Whatever comes of a computation that was told to stop is thrown away.
static stop_reason compute(tb_exchange *exchange, attempt *run, bool in_place)
{
    const tb_settings *settings = exchange->server->settings;
    tb_runtime runtime = {
        .context = run,
        .kernel = settings->kernel,
        .threads = settings->threads,
        .run = in_place ? run_tasks_in_place : run_tasks,
        .should_stop = should_stop,
    };
    tb_question question = {exchange->subject, &exchange->body, exchange->format, .most_seconds = MOST_SECONDS};
    tb_answer(&question, &runtime, &exchange->reply, &exchange->error);
    if (run->reason != GOING) {
        tb_buffer_release(&exchange->reply);
        exchange->error = (tb_error){0};
    }
    return run->reason;
}

static void explain_stop(stop_reason reason, tb_error *error)
{
    if (reason == OUT_OF_TIME)
        tb_fail(error, "use_a_job", "",
                "a request gets %d s of computing, and this one needs more; ask for fewer trials or cells, or run it "
                "with the tenbin command, which has no time limit",
                MOST_SECONDS);
    else if (reason == CLIENT_LEFT)
        tb_fail(error, "client_closed", "",
                "the client closed its side of the connection; keep it open for the answer");
    else if (reason == SHUTTING_DOWN)
        tb_fail(error, "shutting_down", "", "the server is stopping; send the request again once it is back");
}

static void answer_at_length(tb_exchange *exchange)
{
    double now = tb_now();
    attempt run = {exchange->server, tb_connection_socket(exchange->connection), now + MOST_SECONDS, now, GOING};
    if (should_stop(&run))
        explain_stop(run.reason, &exchange->error);
    else if (now - exchange->deferred_at > MOST_WAITING_SECONDS)
        tb_fail(&exchange->error, "busy", "", "other computations kept this one waiting for over %d s; try again",
                MOST_WAITING_SECONDS);
    else
        explain_stop(compute(exchange, &run, false), &exchange->error);
}

static bool answered_in_place(tb_exchange *exchange)
{
    double deadline = tb_now() + seconds_in_place;
    attempt run = {exchange->server, -1, deadline, deadline, GOING};
    return exchange->body.length <= MOST_BYTES_IN_PLACE && compute(exchange, &run, true) == GOING;
}

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    tb_exchange *exchange = context;
    if (strcmp(name, "format") == 0)
        exchange->format = tb_format_named(value ? value : "", &exchange->error);
    else if (*name)
        tb_fail(&exchange->error, "unknown_name", "",
                "no query parameter '%.40s'; the only one is 'format', and the rest goes in the body", name);
    return MHD_YES;
}

void tb_serve_analysis(tb_exchange *exchange)
{
    exchange->format = tb_format_accepted(tb_exchange_header(exchange, "Accept"));
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, read_parameter, exchange);
    if (tb_failed(&exchange->error))
        return;
    exchange->content_type = exchange->format->content_type;
    if (!answered_in_place(exchange))
        tb_exchange_defer(exchange, answer_at_length);
}
