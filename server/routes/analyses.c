// POST /v1/NAME. Most requests take less time to answer than to pass to another thread, so each is first tried on the
// HTTP thread. One that proves longer, or names a stored scenario, is started again on a compute thread, with its
// connection suspended.
#include "answer.h"
#include "base/fail.h"
#include "documents/resolve.h"
#include "routes/routes.h"
#include "system/clock.h"

enum { MOST_SECONDS = 10, MOST_WAITING_SECONDS = 10 };

static const double seconds_in_place = 0.002;
static const double seconds_between_looks = 0.02; // at the client's socket

typedef enum stop_reason { GOING, OUT_OF_TIME, CLIENT_LEFT, SHUTTING_DOWN, NEEDS_THE_STORE } stop_reason;

typedef struct attempt {
    tb_server *server;
    int socket;
    double deadline;
    _Atomic double next_look;
    _Atomic stop_reason reason;
} attempt;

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
    return tb_has_hung_up(run->socket) ? CLIENT_LEFT : GOING;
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

static const tb_value *resolve(void *context, const tb_value *request, tb_arena *arena, tb_error *error)
{
    const attempt *run = context;
    return tb_resolve_scenario(run->server->database, request, arena, error);
}

static const tb_value *resolve_elsewhere(void *context, const tb_value *request, tb_arena *arena, tb_error *error)
{
    (void)request, (void)arena, (void)error;
    attempt *run = context;
    run->reason = NEEDS_THE_STORE;
    return NULL;
}

// Whatever comes of a computation that was told to stop is thrown away.
static stop_reason compute(tb_exchange *exchange, attempt *run, bool in_place)
{
    const tb_configuration *settings = exchange->server->settings;
    tb_runtime runtime = {
        .context = run,
        .kernel = settings->kernel,
        .threads = settings->threads,
        .run = in_place ? run_tasks_in_place : run_tasks,
        .should_stop = should_stop,
    };
    tb_question question = {exchange->subject, &exchange->body, exchange->state, .most_seconds = MOST_SECONDS};
    question.resolve = in_place ? resolve_elsewhere : resolve;
    question.context = run;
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
        tb_fail(error, TB_ERROR_USE_A_JOB, "",
                "a request gets %d s of computing, and this one needs more; ask for fewer trials or cells, or send it "
                "to POST /v1/jobs, which has no time limit",
                MOST_SECONDS);
    else if (reason == CLIENT_LEFT)
        tb_fail_client_closed(error);
    else if (reason == SHUTTING_DOWN)
        tb_fail_shutting_down(error);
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
    return exchange->body.length <= TB_MOST_BYTES_IN_PLACE && compute(exchange, &run, true) == GOING;
}

static void serve_analysis(tb_exchange *exchange)
{
    const tb_answer_format *format = tb_exchange_format(exchange);
    if (!tb_exchange_takes(exchange, (const char *const[]){"format", NULL}))
        return;
    exchange->state = (void *)format;
    exchange->content_type = format->content_type;
    if (!answered_in_place(exchange))
        tb_exchange_defer(exchange, TB_LANE_COMPUTE, answer_at_length);
}

const tb_route tb_analysis_routes[] = {
    {"POST", "/v1/ANALYSIS", TB_ROLE_DESIGN, TB_LANE_HTTP, .handler = serve_analysis},
    {0},
};
