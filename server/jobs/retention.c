#include "jobs/retention.h"

#include <math.h>

#include "system/clock.h"

enum { SECONDS_A_DAY = 24 * 60 * 60, MOST_SECONDS_BETWEEN_SWEEPS = 60 };

// One job a transaction, so that other writers get their turns.
static void sweep(void *data)
{
    tb_retention *retention = data;
    int64_t limit = tb_milliseconds_now() - (int64_t)(retention->days * SECONDS_A_DAY * 1000);
    while (!*retention->is_stopping && tb_expire_a_job(&retention->site, limit))
        continue;
    retention->is_busy = false;
}

void tb_retention_tick(tb_retention *retention)
{
    double seconds = retention->days * SECONDS_A_DAY;
    if (seconds == 0 || tb_now() < retention->due_at || retention->is_busy || !tb_queue_reserve(retention->lane))
        return;
    retention->due_at = tb_now() + fmin(seconds, MOST_SECONDS_BETWEEN_SWEEPS);
    retention->is_busy = true;
    retention->work = (tb_work){.run = sweep, .data = retention};
    tb_queue_submit(retention->lane, &retention->work);
}
