// The state that a server's threads share.
#ifndef TB_HTTP_SERVER_H
#define TB_HTTP_SERVER_H

#include "cluster/member.h"
#include "documents/cache.h"
#include "http/connections.h"
#include "http/linger.h"
#include "jobs/retention.h"
#include "jobs/scheduler.h"
#include "settings/settings.h"
#include "store/database.h"
#include "system/log.h"
#include "system/metrics.h"
#include "system/notifier.h"
#include "system/pool.h"
#include "system/queue.h"

// Where a handler runs. The store has threads of its own, so that reading a job never waits behind a computation,
// and so have brief computations.
typedef enum tb_lane { TB_LANE_HTTP, TB_LANE_BRIEF, TB_LANE_COMPUTE, TB_LANE_STORAGE, TB_LANES } tb_lane;

typedef struct tb_server {
    const tb_configuration *settings;
    const struct tb_route *const *routes;
    tb_pool *pool;
    const struct tb_simulators *simulators; // NULL if there are none
    tb_queue *lanes[TB_LANES];              // none for the first
    uv_loop_t *loop;                        // which runs on the main thread
    tb_database *database;
    tb_value_cache *values;
    tb_notifier *notifier;
    tb_scheduler *scheduler;   // on one machine
    tb_cluster_member *member; // in a cluster
    tb_retention retention;
    tb_log *log;
    tb_metrics *metrics;
    tb_connections connections;
    tb_linger linger;
    tb_allowance memory;     // for the bodies of requests and replies
    atomic_int exchanges;    // begun and not yet ended
    atomic_int handing_over; // exchanges whose connections are suspended, or are about to be
    atomic_int analyses;     // taken on for the brief or the compute lane, and not yet answered
    atomic_int computing;    // computations under way in the compute lane
    atomic_uint given_up;    // those so far that were stopped on a forecast
    atomic_bool stopping;
} tb_server;

static inline tb_job_site tb_site_of(const tb_server *server)
{
    return (tb_job_site){server->database, server->notifier, server->log, server->simulators};
}

#endif
