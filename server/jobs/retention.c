#include "jobs/retention.h"

#include <math.h>

#include "clock.h"
#include "jobs/handlers.h"

enum { SECONDS_A_DAY = 24 * 60 * 60, MOST_SECONDS_BETWEEN_SWEEPS = 60 };

// One job a transaction, so that other writers get their turns.
static void sweep(void *data)
{
    tb_server *server = data;
    tb_job_site site = tb_site_of(server);
    int64_t limit = tb_milliseconds_now() - (int64_t)(server->settings->days_to_keep_jobs * SECONDS_A_DAY * 1000);
    while (!server->stopping && tb_expire_a_job(&site, limit))
        continue;
    server->retention.is_busy = false;
}

void tb_retention_tick(tb_server *server)
{
    tb_retention *retention = &server->retention;
    tb_queue *lane = server->lanes[TB_LANE_STORAGE];
    double seconds = server->settings->days_to_keep_jobs * SECONDS_A_DAY;
    if (seconds == 0 || tb_now() < retention->due_at || retention->is_busy || !tb_queue_reserve(lane))
        return;
    retention->due_at = tb_now() + fmin(seconds, MOST_SECONDS_BETWEEN_SWEEPS);
    retention->is_busy = true;
    retention->work = (tb_work){.run = sweep, .data = server};
    tb_queue_submit(lane, &retention->work);
}
