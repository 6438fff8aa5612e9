// The life of one request and its reply, over libmicrohttpd.
#ifndef TB_SERVER_HTTP_H
#define TB_SERVER_HTTP_H

#include "server.h"

typedef struct tb_exchange tb_exchange;

// Leaves a reply or an error in the exchange.
typedef void tb_handler(tb_exchange *exchange);

struct tb_exchange {
    tb_server *server;
    struct MHD_Connection *connection;
    tb_handler *handler; // the next to run; NULL once there is a reply
    const char *subject; // what the route's wildcard stood for
    tb_buffer body;

    int status;
    const char *content_type;
    const char *allow; // the methods that the path takes, if the reply should list them
    tb_buffer reply;
    tb_error error; // once filled, the reply is this problem

    const tb_answer_format *format;
    tb_work work;
    double deferred_at;
};

// Takes over the listening socket. NULL if it cannot start.
struct MHD_Daemon *tb_http_start(tb_server *server, int listener);

// NULL if the request has no such header.
const char *tb_exchange_header(const tb_exchange *exchange, const char *name);

// Has a compute thread run `handler` once the present one returns, or fills the error if too many are waiting.
void tb_exchange_defer(tb_exchange *exchange, tb_handler *handler);

#endif
