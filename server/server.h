// `tenbin serve`, and the state that its threads share.
#ifndef TB_SERVER_SERVER_H
#define TB_SERVER_SERVER_H

#include "cluster/member.h"
#include "connections.h"
#include "documents/cache.h"
#include "jobs/retention.h"
#include "jobs/runner.h"
#include "linger.h"
#include "log.h"
#include "metrics.h"
#include "news.h"
#include "pool.h"
#include "queue.h"
#include "settings.h"
#include "store/database.h"

// Where a handler runs. The store has threads of its own, so that reading a job never waits behind a computation.
typedef enum tb_lane { TB_LANE_HTTP, TB_LANE_COMPUTE, TB_LANE_STORAGE, TB_LANES } tb_lane;

typedef struct tb_server {
    const tb_settings *settings;
    tb_pool *pool;
    tb_queue *lanes[TB_LANES]; // none for the first
    uv_loop_t *loop;           // which runs on the main thread
    tb_database *database;
    tb_value_cache *values;
    tb_news *news;
    tb_runner *runner;         // on one machine
    tb_cluster_member *member; // in a cluster
    tb_retention retention;
    tb_log *log;
    tb_metrics *metrics;
    tb_connections connections;
    tb_linger linger;
    tb_allowance memory;     // for the bodies of requests and replies
    atomic_int exchanges;    // begun and not yet ended
    atomic_int handing_over; // exchanges whose connections are suspended, or are about to be
    atomic_bool stopping;
} tb_server;

// From any thread: that a job has been added, cancelled or deleted; and why jobs are held up, if they are.
void tb_jobs_changed(tb_server *server);
tb_error tb_job_trouble(tb_server *server);

// Serves until SIGTERM or SIGINT, and returns the exit status.
int tb_serve(const tb_settings *settings);

#endif
