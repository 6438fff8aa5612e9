// Sending a reply, whole or as a stream.
#include <string.h>

#include "http/access.h"
#include "http/http.h"
#include "problem.h"

enum { STREAM_BLOCK = 64 * 1024 };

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
    MHD_add_response_header(response, "Vary", "Accept, Accept-Language, Origin");
    if (exchange->content_type)
        MHD_add_response_header(response, "Content-Language", tb_language_tag(exchange->reply.language));
    if (exchange->allow)
        MHD_add_response_header(response, "Allow", exchange->allow);
    for (int i = 0; i < exchange->header_count; i++)
        if (!tb_failed(&exchange->error) || strcmp(exchange->headers[i][0], "Retry-After") == 0)
            MHD_add_response_header(response, exchange->headers[i][0], exchange->headers[i][1]);
    if (exchange->status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (exchange->status == MHD_HTTP_TOO_MANY_REQUESTS || exchange->status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        if (!MHD_get_response_header(response, "Retry-After"))
            MHD_add_response_header(response, "Retry-After", "1");
        MHD_add_response_header(response, "Connection", "close");
    }
    add_cors_headers(exchange, response);
}

// A stream that fails is broken off without its last chunk, so that no client takes it for whole.
static ssize_t read_stream(void *context, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    tb_exchange *exchange = context;
    if (tb_failed(&exchange->error))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t left = exchange->reply.length - exchange->sent, length = left < room ? left : room;
    if (length) {
        tb_connection_await_client(exchange->connection, true);
        memcpy(bytes, exchange->reply.bytes + exchange->sent, length);
        exchange->sent += length;
        return (ssize_t)length;
    }
    if (!exchange->handler)
        return MHD_CONTENT_READER_END_OF_STREAM;
    tb_buffer_release(&exchange->reply);
    exchange->sent = 0;
    return tb_exchange_hand_over(exchange) ? 0 : MHD_CONTENT_READER_END_WITH_ERROR;
}

// A 304 may give no Content-Length but that of the body it stands for (RFC 9110, section 8.6). Node's fetch waits for a
// body of that length, and Python's client for chunks if those are announced. The library leaves out both only where it
// frames a reply as in HTTP/1.0, by closing the connection.
static struct MHD_Response *create_not_modified(tb_exchange *exchange)
{
    struct MHD_Response *response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_stream, exchange, NULL);
    if (response)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return response;
}

// The reply's bytes belong to the exchange, which the library keeps until they have been sent.
static struct MHD_Response *create_response(tb_exchange *exchange)
{
    if (exchange->status == MHD_HTTP_NOT_MODIFIED)
        return create_not_modified(exchange);
    if (exchange->handler)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, read_stream, exchange, NULL);
    return MHD_create_response_from_buffer(exchange->reply.length, exchange->reply.bytes, MHD_RESPMEM_PERSISTENT);
}

enum MHD_Result tb_send_reply(tb_exchange *exchange)
{
    tb_buffer_release(&exchange->body);
    if (tb_failed(&exchange->error)) {
        tb_buffer_release(&exchange->reply);
        tb_problem_write(&exchange->reply, &exchange->error);
        exchange->status = tb_problem_status(&exchange->error);
        exchange->content_type = "application/problem+json";
        exchange->handler = NULL;
    }
    struct MHD_Response *response = create_response(exchange);
    if (!response)
        return MHD_NO;
    add_headers(exchange, response);
    exchange->has_replied = true;
    tb_connection_await_client(exchange->connection, true);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, (unsigned)exchange->status, response);
    MHD_destroy_response(response);
    return queued;
}
