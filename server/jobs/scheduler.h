// Runs the stored jobs in this process. The event loop decides whose turn it is, and threads do the work.
#ifndef TB_JOBS_SCHEDULER_H
#define TB_JOBS_SCHEDULER_H

#include <uv.h>

#include "jobs/life.h"
#include "tenbin/runtime.h"

typedef struct tb_scheduler tb_scheduler;

// Both are for the loop's thread. Stopping gives back the chunks under way, and the loop's next turn frees the
// scheduler.
tb_scheduler *tb_scheduler_start(uv_loop_t *loop, tb_job_site site, int threads, tb_kernel kernel);
void tb_scheduler_stop(tb_scheduler *scheduler);

// From any thread, after a job has been added, cancelled or deleted. Without it the scheduler notices within a second.
void tb_scheduler_wake(tb_scheduler *scheduler);

// Why nothing can be saved at present, if that is so. A full store cannot be told this itself.
tb_error tb_scheduler_trouble(tb_scheduler *scheduler);

#endif
