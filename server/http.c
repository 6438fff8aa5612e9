#include "http.h"

#include <stdlib.h>
#include <string.h>

#include "access.h"
#include "base/fail.h"
#include "clock.h"
#include "json.h"
#include "problem.h"
#include "routes.h"

enum {
    MOST_REPLY_BYTES = 256 * 1024 * 1024,
    MOST_CONNECTIONS = 900, // the library takes a few more, so that they can be told; all fit in 1,024 open files
    SPARE_CONNECTIONS = 50,
    IDLE_SECONDS = 30,
    MOST_HTTP_THREADS = 8,
};

const char *tb_exchange_header(const tb_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static void run_deferred(void *data)
{
    tb_exchange *exchange = data;
    tb_handler *handler = exchange->handler;
    exchange->handler = NULL;
    handler(exchange);
    MHD_resume_connection(exchange->connection);
}

void tb_exchange_defer(tb_exchange *exchange, tb_handler *handler)
{
    if (tb_queue_reserve(exchange->server->queue))
        exchange->handler = handler;
    else if (exchange->server->stopping)
        tb_fail(&exchange->error, "shutting_down", "",
                "the server is stopping; send the request again once it is back");
    else
        tb_fail(&exchange->error, "too_many_requests", "",
                "too many requests are waiting to be computed; send fewer at once, and try this one again");
}

static void hand_over(tb_exchange *exchange)
{
    exchange->work = (tb_work){.run = run_deferred, .data = exchange};
    exchange->deferred_at = tb_now();
    tb_connection_await_client(exchange->connection, false);
    MHD_suspend_connection(exchange->connection);
    tb_queue_submit(exchange->server->queue, &exchange->work);
}

static void add_cors_headers(const tb_exchange *exchange, struct MHD_Response *response)
{
    const char *origin = tb_exchange_header(exchange, "Origin");
    if (!tb_origin_is_listed(exchange->server->settings, origin))
        return;
    MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    MHD_add_response_header(response, "Access-Control-Expose-Headers", "*");
    if (exchange->allow) {
        const char *asked = tb_exchange_header(exchange, "Access-Control-Request-Headers");
        MHD_add_response_header(response, "Access-Control-Allow-Methods", exchange->allow);
        MHD_add_response_header(response, "Access-Control-Allow-Headers", asked ? asked : "Content-Type");
        MHD_add_response_header(response, "Access-Control-Max-Age", "600");
    }
}

static void add_headers(const tb_exchange *exchange, struct MHD_Response *response)
{
    if (exchange->content_type)
        MHD_add_response_header(response, "Content-Type", exchange->content_type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Vary", "Accept, Origin");
    if (exchange->allow)
        MHD_add_response_header(response, "Allow", exchange->allow);
    if (exchange->status == MHD_HTTP_TOO_MANY_REQUESTS || exchange->status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        MHD_add_response_header(response, "Retry-After", "1");
        MHD_add_response_header(response, "Connection", "close");
    }
    add_cors_headers(exchange, response);
}

// The reply's bytes belong to the exchange, which the library keeps until they have been sent.
static enum MHD_Result send_reply(tb_exchange *exchange)
{
    tb_buffer_release(&exchange->body);
    if (tb_failed(&exchange->error)) {
        tb_buffer_release(&exchange->reply);
        tb_problem_write(&exchange->reply, &exchange->error);
        exchange->status = tb_problem_status(&exchange->error);
        exchange->content_type = "application/problem+json";
    }
    struct MHD_Response *response =
        MHD_create_response_from_buffer(exchange->reply.length, exchange->reply.bytes, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    add_headers(exchange, response);
    tb_connection_await_client(exchange->connection, true);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, (unsigned)exchange->status, response);
    MHD_destroy_response(response);
    return queued;
}

static void refuse_size(tb_exchange *exchange)
{
    tb_fail(&exchange->error, "too_large", "", "the body is larger than %zu MiB; split the request",
            exchange->body.most >> 20);
}

// A reply before the body has been read closes the connection, so a refusal waits for the body and drops it, unless
// it is too large or the client is waiting for leave to send it.
static enum MHD_Result begin(tb_exchange *exchange, const char *method, const char *path)
{
    tb_server *server = exchange->server;
    const char *declared = tb_exchange_header(exchange, "Content-Length");
    unsigned long long length = declared ? strtoull(declared, NULL, 10) : 0;
    if (server->connections.count > MOST_CONNECTIONS)
        tb_fail(&exchange->error, "busy", "", "more than %d connections are open; close some", MOST_CONNECTIONS);
    else if (tb_access_check(server->settings, tb_exchange_header(exchange, "Host"),
                             tb_exchange_header(exchange, "Origin"), &exchange->error))
        tb_route(exchange, method, path);
    if (length > exchange->body.most)
        refuse_size(exchange);
    if (!tb_failed(&exchange->error) || (length <= exchange->body.most && !tb_exchange_header(exchange, "Expect")))
        return MHD_YES;
    tb_linger_on(&server->linger, tb_connection_socket(exchange->connection));
    return send_reply(exchange);
}

static void receive(tb_exchange *exchange, const char *bytes, size_t length)
{
    if (tb_failed(&exchange->error))
        return;
    tb_buffer_write(&exchange->body, bytes, length);
    if (exchange->body.state == TB_BUFFER_TOO_LONG)
        refuse_size(exchange);
    else if (exchange->body.state == TB_BUFFER_NO_MEMORY)
        tb_fail(&exchange->error, "busy", "", "other large requests hold the server's memory; try again shortly");
    if (tb_failed(&exchange->error))
        tb_buffer_release(&exchange->body);
}

// Reached when the whole request has arrived, and again when a deferred handler has run.
static enum MHD_Result respond(tb_exchange *exchange)
{
    tb_handler *handler = exchange->handler;
    exchange->handler = NULL;
    if (handler && !tb_failed(&exchange->error))
        handler(exchange);
    if (!exchange->handler)
        return send_reply(exchange);
    hand_over(exchange);
    return MHD_YES;
}

static tb_exchange *new_exchange(tb_server *server, struct MHD_Connection *connection)
{
    tb_exchange *exchange = malloc(sizeof *exchange);
    if (!exchange)
        return NULL;
    *exchange = (tb_exchange){
        .server = server,
        .connection = connection,
        .status = MHD_HTTP_OK,
        .body = {.most = TB_JSON_MOST_BYTES, .allowance = &server->memory},
        .reply = {.most = MOST_REPLY_BYTES, .allowance = &server->memory},
    };
    server->exchanges++;
    return exchange;
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *upload, size_t *upload_length, void **context)
{
    (void)version;
    if (!*context) {
        *context = new_exchange(server, connection);
        return *context ? begin(*context, method, path) : MHD_NO;
    }
    if (*upload_length == 0)
        return respond(*context);
    receive(*context, upload, *upload_length);
    *upload_length = 0;
    return MHD_YES;
}

static void on_completed(void *closure, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode reason)
{
    (void)reason;
    tb_server *server = closure;
    tb_exchange *exchange = *context;
    if (!exchange)
        return;
    tb_connection_await_client(connection, true);
    tb_buffer_release(&exchange->body);
    tb_buffer_release(&exchange->reply);
    free(exchange);
    *context = NULL;
    server->exchanges--;
}

// Decoded, %00 would cut the text short and %2F would pass for a step in the path. Left alone, they match nothing.
static size_t unescape(void *closure, struct MHD_Connection *connection, char *text)
{
    (void)closure;
    (void)connection;
    bool misleads = strstr(text, "%00") || (text[0] == '/' && strcasestr(text, "%2f"));
    return misleads ? strlen(text) : MHD_http_unescape(text);
}

struct MHD_Daemon *tb_http_start(tb_server *server, int listener)
{
    int threads = server->settings->threads < MOST_HTTP_THREADS ? server->settings->threads : MOST_HTTP_THREADS;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, threads, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, TB_STACK_BYTES, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS + SPARE_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)tb_connections_notice, &server->connections},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
                            MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}
