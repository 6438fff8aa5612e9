// Receiving requests.
#include "http/http.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "http/access.h"
#include "http/router.h"
#include "system/clock.h"
#include "system/resources.h"
#include "json/json.h"

enum {
    MOST_REPLY_BYTES = 192 * 1024 * 1024,
    SPARE_CONNECTIONS = 50, // which the library takes so that they can be told that there is no room
    IDLE_SECONDS = 30,
    MOST_HTTP_THREADS = 8,
};

static void refuse_size(tb_exchange *exchange)
{
    tb_fail(&exchange->error, "too_large", "", "the body is larger than %zu MiB; %s", exchange->body.most >> 20,
            exchange->if_too_large ? exchange->if_too_large : TB_PHRASE("split the request"));
}

// A reply before the body has been read closes the connection, so a refusal waits for the body and drops it, unless
// it is too large or the client is waiting for leave to send it.
static enum MHD_Result begin(tb_exchange *exchange)
{
    tb_server *server = exchange->server;
    const char *declared = tb_exchange_header(exchange, "Content-Length");
    unsigned long long length = declared ? strtoull(declared, NULL, 10) : 0;
    if (server->connections.count > TB_MOST_CONNECTIONS)
        tb_fail(&exchange->error, "busy", "", "more than %d connections are open; close some", TB_MOST_CONNECTIONS);
    else if (tb_access_check(server->settings, tb_exchange_header(exchange, "Host"),
                             tb_exchange_header(exchange, "Origin"), &exchange->error))
        tb_find_route(exchange);
    if (length > exchange->body.most)
        refuse_size(exchange);
    if (!tb_failed(&exchange->error) || (length <= exchange->body.most && !tb_exchange_header(exchange, "Expect")))
        return MHD_YES;
    tb_linger_on(&server->linger, tb_connection_socket(exchange->connection));
    return tb_send_reply(exchange);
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

// Reached when the whole request has arrived, and again when handlers elsewhere have left something to send.
static enum MHD_Result respond(tb_exchange *exchange)
{
    if (exchange->handler && (exchange->lane == TB_LANE_HTTP || tb_failed(&exchange->error)))
        tb_exchange_run(exchange);
    if (!exchange->handler || (exchange->streams && exchange->reply.length))
        return tb_send_reply(exchange);
    return tb_exchange_hand_over(exchange) ? MHD_YES : tb_send_reply(exchange);
}

static tb_exchange *new_exchange(tb_server *server, struct MHD_Connection *connection, const char *method,
                                 const char *path)
{
    tb_arena *arena = tb_arena_new();
    tb_exchange *exchange = TB_NEW(arena, tb_exchange);
    exchange->server = server;
    exchange->connection = connection;
    exchange->arena = arena;
    exchange->method = tb_copy_text(arena, method, strlen(method));
    exchange->path = tb_copy_text(arena, path, strlen(path));
    exchange->status = MHD_HTTP_OK;
    exchange->body = (tb_buffer){.most = TB_JSON_MOST_BYTES, .allowance = &server->memory};
    exchange->reply = (tb_buffer){.most = MOST_REPLY_BYTES, .allowance = &server->memory};
    exchange->reply.language = tb_language_accepted(tb_exchange_header(exchange, "Accept-Language"));
    exchange->began_at = tb_now();
    server->exchanges++;
    return exchange;
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *upload, size_t *upload_length, void **context)
{
    (void)version;
    if (!*context) {
        *context = new_exchange(server, connection, method, path);
        return begin(*context);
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
    tb_account_for(exchange);
    if (exchange->release)
        exchange->release(exchange);
    tb_buffer_release(&exchange->body);
    tb_buffer_release(&exchange->reply);
    tb_arena_free(exchange->arena);
    *context = NULL;
    server->exchanges--;
}

// Decoded, %00 would cut the text short and %2F would pass for a step in the path. Left alone, they match nothing.
// A flag's key is the rest of its path, so there a slash is no step.
static size_t unescape(void *closure, struct MHD_Connection *connection, char *text)
{
    (void)closure;
    (void)connection;
    static const char flags[] = "/ofrep/v1/evaluate/flags/";
    bool has_steps = text[0] == '/' && strncmp(text, flags, strlen(flags)) != 0;
    bool misleads = strstr(text, "%00") || (has_steps && strcasestr(text, "%2f"));
    size_t length = misleads ? strlen(text) : MHD_http_unescape(text);
    tb_without_marks(text);
    return length;
}

struct MHD_Daemon *tb_http_start(tb_server *server, int listener)
{
    int threads = server->settings->threads < MOST_HTTP_THREADS ? server->settings->threads : MOST_HTTP_THREADS;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, threads, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, TB_STACK_BYTES, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, TB_MOST_CONNECTIONS + SPARE_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)tb_connections_notice, &server->connections},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
                            MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

// The library aborts if it is stopped with a connection suspended. Those that hand over from now on are refused at
// once.
void tb_http_stop(tb_server *server, struct MHD_Daemon *http)
{
    while (server->handing_over > 0)
        uv_sleep(1);
    MHD_stop_daemon(http);
}
