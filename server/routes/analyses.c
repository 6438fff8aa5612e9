// POST /v1/NAME. A request's cost is learnt by running it, as in a multilevel feedback queue, and it starts again at
// each level:
//
// 1. On the HTTP thread, for 2 ms. Most take less time to answer than to pass to another thread.
// 2. In the brief lane, if every compute thread is taken, so that a small request does not wait behind large ones.
//    Those in that lane share half a second of a processor, so it drains however many arrive.
// 3. In the compute lane, until it ends, its time is up, or its pace shows that its time will be up first.
//
// Only the last level may wait for a simulator.
#include "answer.h"
#include "base/fail.h"
#include "documents/resolve.h"
#include "routes/routes.h"
#include "routes/upload.h"
#include "system/clock.h"
#include "system/pace.h"
#include "tenbin/simulator.h"

enum { MOST_SECONDS = 10, MOST_WAITING_SECONDS = 10 };

static const double seconds_in_place = 0.002, brief_seconds = 0.5;
static const double seconds_between_looks = 0.02; // at the client's socket

typedef enum stop_reason { GOING, OUT_OF_TIME, TOO_SLOW, CLIENT_LEFT, SHUTTING_DOWN, MUST_WAIT } stop_reason;

typedef struct attempt {
    tb_server *server;
    int socket;
    double deadline;
    double thread_deadline; // by tb_thread_seconds, in the brief lane; otherwise 0
    _Atomic double next_look;
    _Atomic stop_reason reason;
    tb_pace pace;
    atomic_uint given_up; // the server's count as the pace's window opened
} attempt;

static stop_reason reason_to_stop(attempt *run)
{
    double now = tb_now();
    if (run->server->stopping)
        return SHUTTING_DOWN;
    if (now > run->deadline || (run->thread_deadline > 0 && tb_thread_seconds() > run->thread_deadline))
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

// Computations that are too slow only because they share the processors are given up one at a time, and the others are
// then measured afresh, so that as many finish as can.
static void judge_pace(void *context, double share, bool is_even)
{
    attempt *run = context;
    tb_server *server = run->server;
    double now = tb_now(), needed = tb_pace_note(&run->pace, share, is_even, now), left = run->deadline - now;
    if (needed < 0 || run->reason != GOING)
        return;
    unsigned seen = atomic_exchange(&run->given_up, server->given_up);
    if (needed > left * server->computing) {
        server->given_up++;
        run->reason = TOO_SLOW;
    } else if (needed > left && atomic_compare_exchange_strong(&server->given_up, &seen, seen + 1)) {
        run->reason = TOO_SLOW;
    }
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
    run->reason = MUST_WAIT;
    return NULL;
}

static const tb_value *play_elsewhere(void *context, tb_simulation *simulation, const tb_runtime *runtime,
                                      tb_arena *arena, tb_error *error)
{
    (void)simulation, (void)arena;
    ((attempt *)context)->reason = MUST_WAIT;
    tb_may_continue(runtime, error);
    return NULL;
}

// Whatever comes of a computation that was told to stop is thrown away.
static stop_reason compute(tb_exchange *exchange, attempt *run)
{
    bool is_last_level = exchange->lane == TB_LANE_COMPUTE;
    const tb_configuration *settings = exchange->server->settings;
    const tb_simulators *simulators = exchange->server->simulators;
    tb_simulators elsewhere = {run, .play = play_elsewhere};
    if (simulators && !is_last_level) {
        elsewhere.names = simulators->names;
        elsewhere.count = simulators->count;
        simulators = &elsewhere;
    }
    tb_runtime runtime = {
        .context = run,
        .kernel = settings->kernel,
        .threads = settings->threads,
        .run = is_last_level ? run_tasks : run_tasks_in_place,
        .should_stop = should_stop,
        .share_done = is_last_level ? judge_pace : NULL,
        .simulators = simulators,
    };
    tb_question question = {exchange->subject, &exchange->body, exchange->state, .most_seconds = MOST_SECONDS};
    question.resolve = exchange->lane == TB_LANE_HTTP ? resolve_elsewhere : resolve;
    question.context = run;
    tb_answer_upload(exchange, question, &runtime);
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
    else if (reason == TOO_SLOW)
        tb_fail(error, TB_ERROR_USE_A_JOB, "",
                "a request gets %d s of computing, and at its pace so far this one would need more; ask for fewer "
                "trials or cells, send fewer at once, or send it to POST /v1/jobs, which has no time limit",
                MOST_SECONDS);
    else if (reason == CLIENT_LEFT)
        tb_fail_client_closed(error);
    else if (reason == SHUTTING_DOWN)
        tb_fail_shutting_down(error);
}

static attempt start_attempt(const tb_exchange *exchange)
{
    double now = tb_now();
    return (attempt){exchange->server, tb_connection_socket(exchange->connection), now + MOST_SECONDS, .next_look = now,
                     .given_up = exchange->server->given_up};
}

static void answer_at_length(tb_exchange *exchange)
{
    attempt run = start_attempt(exchange);
    exchange->server->computing++;
    if (should_stop(&run))
        explain_stop(run.reason, &exchange->error);
    else if (tb_now() - exchange->deferred_at > MOST_WAITING_SECONDS)
        tb_fail(&exchange->error, "busy", "", "other computations kept this one waiting for over %d s; try again",
                MOST_WAITING_SECONDS);
    else
        explain_stop(compute(exchange, &run), &exchange->error);
    exchange->server->computing--;
}

static void answer_briefly(tb_exchange *exchange)
{
    attempt run = start_attempt(exchange);
    run.thread_deadline = tb_thread_seconds() + brief_seconds / tb_queue_length(exchange->server->lanes[TB_LANE_BRIEF]);
    stop_reason reason = should_stop(&run) ? run.reason : compute(exchange, &run);
    if (reason == OUT_OF_TIME || reason == MUST_WAIT)
        tb_exchange_defer(exchange, TB_LANE_COMPUTE, answer_at_length);
    else
        explain_stop(reason, &exchange->error);
}

static bool answered_in_place(tb_exchange *exchange)
{
    double deadline = tb_now() + seconds_in_place;
    attempt run = {exchange->server, -1, deadline, .next_look = deadline};
    return exchange->body.length <= TB_MOST_BYTES_IN_PLACE && compute(exchange, &run) == GOING;
}

static void count_out(tb_exchange *exchange)
{
    exchange->server->analyses--;
}

static void serve_analysis(tb_exchange *exchange)
{
    const tb_answer_format *format = tb_exchange_format(exchange);
    if (!tb_exchange_takes(exchange, tb_analysis_parameters(exchange->subject)))
        return;
    exchange->state = (void *)format;
    exchange->content_type = format->content_type;
    if (answered_in_place(exchange))
        return;
    // One that the compute lane might have no place for is turned away now, and not after its brief try.
    tb_queue *last_lane = exchange->server->lanes[TB_LANE_COMPUTE];
    exchange->release = count_out;
    if (++exchange->server->analyses > tb_queue_places(last_lane))
        tb_fail_full_line(&exchange->error);
    else if (tb_queue_is_busy(last_lane))
        tb_exchange_defer(exchange, TB_LANE_BRIEF, answer_briefly);
    else
        tb_exchange_defer(exchange, TB_LANE_COMPUTE, answer_at_length);
}

const tb_route tb_analysis_routes[] = {
    {"POST", "/v1/ANALYSIS", TB_ROLE_DESIGN, TB_LANE_HTTP, .handler = serve_analysis},
    {0},
};
