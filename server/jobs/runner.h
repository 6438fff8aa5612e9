// Runs the stored jobs in this process. The event loop decides whose turn it is, and threads do the work.
#ifndef TB_JOBS_RUNNER_H
#define TB_JOBS_RUNNER_H

#include <uv.h>

#include "jobs/life.h"
#include "tenbin/runtime.h"

typedef struct tb_runner tb_runner;

// Both are for the loop's thread. Stopping gives back the chunks under way, and the loop's next turn frees the runner.
tb_runner *tb_runner_start(uv_loop_t *loop, tb_job_site site, int threads, tb_kernel kernel);
void tb_runner_stop(tb_runner *runner);

// From any thread, after a job has been added, cancelled or deleted. Without it the runner notices within a second.
void tb_runner_wake(tb_runner *runner);

// Why nothing can be saved at present, if that is so. A full store cannot be told this itself.
tb_error tb_runner_trouble(tb_runner *runner);

#endif
