// `tenbin serve`, and the state that its threads share.
#ifndef TB_SERVER_SERVER_H
#define TB_SERVER_SERVER_H

#include "connections.h"
#include "linger.h"
#include "pool.h"
#include "queue.h"
#include "settings.h"

typedef struct tb_server {
    const tb_settings *settings;
    tb_pool *pool;
    tb_queue *queue;
    tb_connections connections;
    tb_linger linger;
    tb_allowance memory;  // for the bodies of requests and replies
    atomic_int exchanges; // begun and not yet ended
    atomic_bool stopping;
} tb_server;

// Serves until SIGTERM or SIGINT, and returns the exit status.
int tb_serve(const tb_settings *settings);

#endif
