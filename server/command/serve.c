// `tenbin serve`: starting the parts of a server, its event loop, and stopping them in order.
#include <errno.h>
#include <malloc.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/fail.h"
#include "command/commands.h"
#include "http/http.h"
#include "provenance.h"
#include "routes/routes.h"
#include "simulators/simulators.h"
#include "store/sqlite.h"
#include "system/clock.h"
#include "system/console.h"

enum {
    MEBIBYTE = 1024 * 1024,
    BODY_MEMORY = 512 * MEBIBYTE,
    VALUE_CACHE_MEMORY = 64 * MEBIBYTE,
    FEWEST_RUNNING = 4, // even on one core, so that one long request does not hold up the short ones
    MOST_WAITING = 128,
    BRIEF_THREADS = 4,
    STORAGE_THREADS = 4,
    TICK_MILLISECONDS = 100,
    TICKS_A_SECOND = 10,
};

static const double farewell_seconds = 0.25;

// The listening socket, or -1. Accepted sockets inherit its TCP_NODELAY.
static int open_listener(const tb_configuration *settings, tb_error *error)
{
    const tb_address *address = &settings->address;
    int listener = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), on = 1;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(listener, &address->any, sizeof *address) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    tb_fail(error, "cannot_listen", "", "cannot listen on %s: %s; choose another port with --listen ADDRESS:PORT",
            settings->listen, strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

// The port is asked of the socket, since port 0 leaves the choice to the system.
static void announce(const tb_configuration *settings, int listener)
{
    tb_address bound = settings->address;
    getsockname(listener, &bound.any, &(socklen_t){sizeof bound});
    int port = ntohs(bound.any.sa_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port);
    int host_length = (int)(strrchr(settings->listen, ':') - settings->listen);
    // Programs read the port from this line, so it is not a message.
    (void)fprintf(stderr, "tenbin %s is listening on http://%.*s:%d (threads: %d, kernel: %s)\n", tb_library_version(),
                  host_length, settings->listen, port, settings->threads, tb_kernel_name(settings->kernel));
}

// glibc keeps freed memory for reuse. It is handed back when the server is idle, and not after every request, which
// would cost a small one more than its computation does.
static void tune_allocator(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 2 * MEBIBYTE);
    mallopt(M_TRIM_THRESHOLD, 2 * MEBIBYTE);
#endif
}

// The usual soft limit of 1,024 leaves little beside the connections.
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

static void on_tick(uv_timer_t *timer)
{
    tb_server *server = timer->data;
    tb_notifier_sweep(server->notifier);
    tb_retention_tick(&server->retention);
    if (uv_now(timer->loop) / TICK_MILLISECONDS % TICKS_A_SECOND != 0)
        return;
    tb_connections_sweep(&server->connections);
#ifdef __GLIBC__
    if (server->exchanges == 0)
        malloc_trim(0);
#endif
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    uv_stop(handle->loop);
}

typedef struct event_loop {
    uv_loop_t loop;
    uv_signal_t terminate, interrupt;
    uv_timer_t tick;
} event_loop;

static bool open_loop(event_loop *events, tb_server *server)
{
    events->tick.data = server;
    server->loop = &events->loop;
    return uv_loop_init(&events->loop) == 0 && uv_signal_init(&events->loop, &events->terminate) == 0 &&
           uv_signal_init(&events->loop, &events->interrupt) == 0 && uv_timer_init(&events->loop, &events->tick) == 0 &&
           uv_signal_start(&events->terminate, on_signal, SIGTERM) == 0 &&
           uv_signal_start(&events->interrupt, on_signal, SIGINT) == 0 &&
           uv_timer_start(&events->tick, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS) == 0 &&
           tb_linger_open(&server->linger, &events->loop);
}

static void close_loop(event_loop *events)
{
    uv_close((uv_handle_t *)&events->terminate, NULL);
    uv_close((uv_handle_t *)&events->interrupt, NULL);
    uv_close((uv_handle_t *)&events->tick, NULL);
    uv_run(&events->loop, UV_RUN_DEFAULT);
    uv_loop_close(&events->loop);
}

// libmicrohttpd aborts if it is stopped with a connection suspended, so the computations end first. Their clients then
// get a moment to hear why.
static void shut_down(tb_server *server, struct MHD_Daemon *http)
{
    server->stopping = true;
    tb_notifier_close(server->notifier);
    for (int lane = TB_LANE_BRIEF; lane < TB_LANES; lane++)
        tb_queue_close(server->lanes[lane]);
    if (server->scheduler)
        tb_scheduler_stop(server->scheduler);
    for (double end = tb_now() + farewell_seconds; server->exchanges > 0 && tb_now() < end;)
        uv_sleep(1);
    if (http)
        tb_http_stop(server, http);
    if (server->member)
        tb_member_stop(server->member);
    for (int lane = TB_LANE_BRIEF; lane < TB_LANES; lane++)
        tb_queue_free(server->lanes[lane]);
    tb_pool_stop(server->pool);
    tb_simulators_stop(server->simulators);
    tb_connections_destroy(&server->connections);
    tb_value_cache_free(server->values);
    tb_notifier_free(server->notifier);
    tb_metrics_free(server->metrics);
    tb_log_stop(server->log);
}

static void start_parts(tb_server *server)
{
    int threads = server->settings->threads;
    tb_connections_init(&server->connections);
    server->log = tb_log_start();
    server->metrics = tb_metrics_new();
    server->values = tb_value_cache_new(VALUE_CACHE_MEMORY);
    server->notifier = tb_notifier_new();
    server->pool = tb_pool_start(threads);
    server->simulators = tb_simulators_start(server->settings);
    server->lanes[TB_LANE_BRIEF] = tb_queue_start(BRIEF_THREADS, MOST_WAITING);
    server->lanes[TB_LANE_COMPUTE] = tb_queue_start(threads > FEWEST_RUNNING ? threads : FEWEST_RUNNING, MOST_WAITING);
    server->lanes[TB_LANE_STORAGE] = tb_queue_start(STORAGE_THREADS, 2 * TB_MOST_CONNECTIONS);
    server->retention = (tb_retention){tb_site_of(server), server->settings->days_to_keep_jobs,
                                       server->lanes[TB_LANE_STORAGE], .is_stopping = &server->stopping};
    if (server->settings->postgres)
        server->member = tb_member_start(tb_site_of(server), server->values, server->settings->nats);
    else
        server->scheduler = tb_scheduler_start(server->loop, tb_site_of(server), threads, server->settings->kernel);
}

static void run(tb_server *server, event_loop *events, int listener, tb_error *error)
{
    start_parts(server);
    struct MHD_Daemon *http = tb_http_start(server, listener);
    if (http) {
        announce(server->settings, listener);
        uv_run(&events->loop, UV_RUN_DEFAULT);
    } else {
        tb_fail(error, "cannot_start", "", "cannot start the HTTP threads; check the limits on processes and files");
    }
    shut_down(server, http);
}

int tb_serve(const tb_configuration *settings)
{
    tb_error error = {0};
    tb_server server = {.settings = settings, .routes = tb_routes, .memory.most = BODY_MEMORY};
    event_loop events;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then a full disk like any other
    allow_many_files();
    tune_allocator();
    if (!open_loop(&events, &server)) {
        tb_fail(&error, "cannot_start", "", "cannot start the event loop; check the limit on open files");
        return tb_print_complaint(&error, TB_EXIT_FAILED);
    }
    int listener = open_listener(settings, &error);
    int claim = listener >= 0 && !settings->postgres ? tb_claim_folder(settings->data, &error) : -1;
    if (!tb_failed(&error))
        server.database =
            settings->postgres ? tb_open_postgres(settings->postgres, &error) : tb_open_sqlite(settings->data, &error);
    if (server.database)
        run(&server, &events, listener, &error);
    tb_close_database(server.database);
    if (claim >= 0)
        close(claim);
    tb_linger_close(&server.linger);
    close_loop(&events);
    return tb_failed(&error) ? tb_print_complaint(&error, TB_EXIT_FAILED) : TB_EXIT_DONE;
}
