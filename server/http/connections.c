#include "http/connections.h"

#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "system/clock.h"
#include "system/resources.h"

enum { CLIENT_SECONDS = 60 }; // to send a whole request, or to read a whole reply

enum { CROWDED = TB_MOST_CONNECTIONS - 64 };

typedef struct tb_watched {
    LIST_ENTRY(tb_watched) link;
    int socket;
    _Atomic double deadline;
    bool is_cut_off;
} tb_watched;

void tb_connections_init(tb_connections *connections)
{
    tb_lock_init(&connections->lock);
    LIST_INIT(&connections->open);
}

void tb_connections_destroy(tb_connections *connections)
{
    uv_mutex_destroy(&connections->lock);
}

int tb_connection_socket(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

// As the places run out, each newcomer takes that of the client that has kept the server waiting longest.
static void make_room(tb_connections *connections)
{
    tb_watched *slowest = NULL;
    int open = 0;
    for (tb_watched *watched = LIST_FIRST(&connections->open); watched; watched = LIST_NEXT(watched, link)) {
        open += !watched->is_cut_off;
        if (!watched->is_cut_off && watched->deadline < (slowest ? slowest->deadline : INFINITY))
            slowest = watched;
    }
    if (!slowest || open < CROWDED)
        return;
    slowest->is_cut_off = true;
    shutdown(slowest->socket, SHUT_RDWR);
}

static tb_watched *watch(tb_connections *connections, struct MHD_Connection *connection)
{
    tb_watched *watched = calloc(1, sizeof *watched);
    if (!watched)
        return NULL;
    if (connections->count >= CROWDED)
        make_room(connections);
    watched->socket = tb_connection_socket(connection);
    watched->deadline = tb_now() + CLIENT_SECONDS;
    LIST_INSERT_HEAD(&connections->open, watched, link);
    connections->count++;
    return watched;
}

// The library tells of a closing before it closes the socket, so the sweep never meets a number that has been reused.
void tb_connections_notice(void *closure, struct MHD_Connection *connection, void **context,
                           enum MHD_ConnectionNotificationCode event)
{
    tb_connections *connections = closure;
    tb_watched *watched = *context;
    uv_mutex_lock(&connections->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = watch(connections, connection);
    } else if (watched) {
        LIST_REMOVE(watched, link);
        connections->count--;
        free(watched);
        *context = NULL;
    }
    uv_mutex_unlock(&connections->lock);
}

void tb_connection_await_client(struct MHD_Connection *connection, bool awaited)
{
    tb_watched *watched = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (watched)
        watched->deadline = awaited ? tb_now() + CLIENT_SECONDS : INFINITY;
}

void tb_connections_sweep(tb_connections *connections)
{
    double now = tb_now();
    uv_mutex_lock(&connections->lock);
    for (tb_watched *watched = LIST_FIRST(&connections->open); watched; watched = LIST_NEXT(watched, link))
        if (now > watched->deadline)
            shutdown(watched->socket, SHUT_RDWR);
    uv_mutex_unlock(&connections->lock);
}
