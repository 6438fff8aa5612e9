// Passing an exchange between the HTTP threads, the lanes and the list of those who wait.
#include "http/exchange.h"

#include "base/fail.h"
#include "system/clock.h"

// The rest of the connections are kept for those who will be answered at once.
enum { MOST_WAITERS = TB_MOST_CONNECTIONS * 3 / 4 };

void tb_exchange_defer(tb_exchange *exchange, tb_lane lane, tb_handler *handler)
{
    exchange->handler = handler;
    exchange->lane = lane;
}

void tb_exchange_watch(tb_exchange *exchange, const char *topic)
{
    tb_notifier_watch(exchange->server->notifier, &exchange->waiter, topic);
}

void tb_exchange_wait(tb_exchange *exchange, double until, tb_handler *handler)
{
    if (!exchange->has_replied && exchange->waiter.until == 0 &&
        tb_notifier_waiters(exchange->server->notifier) >= MOST_WAITERS)
        tb_fail(&exchange->error, "too_many_requests", "", "%d clients are waiting already; poll without `wait`",
                MOST_WAITERS);
    tb_exchange_defer(exchange, TB_LANE_STORAGE, handler);
    exchange->waiter.until = until;
    exchange->waits = true;
}

void tb_exchange_run(tb_exchange *exchange)
{
    tb_handler *handler = exchange->handler;
    exchange->handler = NULL;
    if (!tb_failed(&exchange->error))
        handler(exchange);
    if (exchange->reply.state != TB_BUFFER_SOUND)
        tb_fail(&exchange->error, "busy", "",
                "there is no memory to spare for this answer; try again, or ask for less");
    if (tb_failed(&exchange->error))
        exchange->handler = NULL;
}

static void resume(tb_exchange *exchange)
{
    tb_server *server = exchange->server;
    MHD_resume_connection(exchange->connection);
    server->handing_over--;
}

static void go_on(tb_exchange *exchange);

static void run_deferred(void *data)
{
    tb_exchange *exchange = data;
    tb_exchange_run(exchange);
    if (exchange->handler && !(exchange->streams && exchange->reply.length))
        go_on(exchange);
    else
        resume(exchange);
}

static void refuse_a_place(tb_exchange *exchange)
{
    if (exchange->server->stopping)
        tb_fail_shutting_down(&exchange->error);
    else
        tb_fail_full_line(&exchange->error);
}

static void join_the_lane(tb_exchange *exchange)
{
    tb_queue *queue = exchange->server->lanes[exchange->lane];
    exchange->work = (tb_work){.run = run_deferred, .data = exchange};
    exchange->deferred_at = tb_now();
    if (!tb_failed(&exchange->error) && !exchange->server->stopping && tb_queue_reserve(queue)) {
        tb_queue_submit(queue, &exchange->work);
        return;
    }
    refuse_a_place(exchange);
    exchange->handler = NULL;
    resume(exchange);
}

static void wake(void *data)
{
    tb_exchange *exchange = data;
    if (tb_has_hung_up(exchange->waiter.socket))
        tb_fail_client_closed(&exchange->error);
    join_the_lane(exchange);
}

static void go_on(tb_exchange *exchange)
{
    if (!exchange->waits) {
        join_the_lane(exchange);
        return;
    }
    exchange->waits = false;
    exchange->waiter.wake = wake;
    exchange->waiter.data = exchange;
    tb_notifier_wait(exchange->server->notifier, &exchange->waiter);
}

bool tb_exchange_hand_over(tb_exchange *exchange)
{
    exchange->server->handing_over++;
    if (exchange->server->stopping) {
        exchange->server->handing_over--;
        refuse_a_place(exchange);
        return false;
    }
    exchange->waiter.socket = tb_connection_socket(exchange->connection);
    tb_connection_await_client(exchange->connection, false);
    MHD_suspend_connection(exchange->connection);
    go_on(exchange);
    return true;
}
