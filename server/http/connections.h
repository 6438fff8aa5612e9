// Deadlines for open connections. libmicrohttpd's own timeout counts only silence, so a client that sends or reads a
// byte now and then would hold its place for ever.
#ifndef TB_HTTP_CONNECTIONS_H
#define TB_HTTP_CONNECTIONS_H

#include <microhttpd.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

enum { TB_MOST_CONNECTIONS = 900 };

typedef struct tb_connections {
    uv_mutex_t lock;
    LIST_HEAD(, tb_watched) open;
    atomic_int count;
} tb_connections;

void tb_connections_init(tb_connections *connections);
void tb_connections_destroy(tb_connections *connections);

// For MHD_OPTION_NOTIFY_CONNECTION, with the tb_connections as its closure.
void tb_connections_notice(void *closure, struct MHD_Connection *connection, void **context,
                           enum MHD_ConnectionNotificationCode event);

// Starts the client's time afresh or, while the server is the one being waited for, stops counting it.
void tb_connection_await_client(struct MHD_Connection *connection, bool awaited);

// Hangs up on every client whose time has run out.
void tb_connections_sweep(tb_connections *connections);

int tb_connection_socket(struct MHD_Connection *connection);

#endif
