// Deletes jobs that ended longer ago than --keep-jobs.
#ifndef TB_JOBS_RETENTION_H
#define TB_JOBS_RETENTION_H

#include <stdatomic.h>

#include "jobs/life.h"
#include "system/queue.h"

// Start one with its first four members set, and the rest zero.
typedef struct tb_retention {
    tb_job_site site;
    double days; // 0 for ever
    tb_queue *lane;
    const atomic_bool *is_stopping;
    tb_work work;
    double due_at;
    atomic_bool is_busy;
} tb_retention;

// For the loop's thread to call often. When a sweep is due, it is run in the lane.
void tb_retention_tick(tb_retention *retention);

#endif
