#include "jobs/shift.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/fail.h"
#include "system/resources.h"

enum {
    NICENESS = 10, // about a tenth of the share of a thread that answers a request
    NAP_MILLISECONDS = 10,
    NAPS_BETWEEN_WRITES = 25,
};

static bool should_stop(void *context)
{
    const tb_shift *shift = context;
    while (shift->must_pause && !shift->must_stop)
        uv_sleep(NAP_MILLISECONDS);
    return shift->must_stop;
}

// The helpers are the shift's own, so that pausing it holds up nobody else. They inherit its niceness.
static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    tb_shift *shift = context;
    if (!shift->pool)
        shift->pool = tb_pool_start(shift->width);
    tb_pool_run(shift->pool, task, data, count);
}

// The last few chunks are left to the runner, which gives them the threads that would otherwise fall idle.
static int64_t next_chunk(void *context)
{
    tb_shift *shift = context;
    tb_ticket *ticket = shift->ticket;
    int64_t next = ticket->next;
    while (shift->may_go_on && !shift->must_stop && ticket->chunks - next >= shift->workshop->threads &&
           next + 1 < ticket->chunks)
        if (atomic_compare_exchange_weak(&ticket->next, &next, next + 1))
            return shift->chunk = next;
    return -1;
}

static void set_trouble(tb_shift *shift, const tb_error *error)
{
    tb_workshop *workshop = shift->workshop;
    if (shift->is_troubled == tb_failed(error))
        return;
    shift->is_troubled = tb_failed(error);
    uv_mutex_lock(&workshop->lock);
    workshop->troubled += shift->is_troubled ? 1 : -1;
    bool is_news = workshop->troubled == (shift->is_troubled ? 1 : 0);
    if (is_news)
        workshop->trouble = *error;
    uv_mutex_unlock(&workshop->lock);
    if (!is_news)
        return;
    tb_log_trouble(workshop->site.log, error);
    tb_notify(workshop->site.notifier, NULL);
}

static bool after_write(void *context, const tb_error *error)
{
    tb_shift *shift = context;
    set_trouble(shift, error);
    for (int i = 0; i < NAPS_BETWEEN_WRITES && tb_failed(error) && !shift->must_stop; i++)
        uv_sleep(NAP_MILLISECONDS);
    return tb_failed(error) && !shift->must_stop;
}

// No other process will come for a job that a later release began.
static bool try_to_finish(const tb_shift *shift, tb_error *error)
{
    if (shift->outcome != TB_CHUNK_TOO_NEW)
        return tb_finish_job(&shift->workshop->site, shift->ticket->id, error);
    tb_error cause = {0};
    tb_fail(&cause, "later_release", "",
            "a later release began this job, and its figures cannot be mixed with this one's; rerun the job");
    return tb_fail_job(&shift->workshop->site, shift->ticket->id, &cause, error);
}

static void finish(tb_shift *shift)
{
    for (bool goes_on = !shift->must_stop; goes_on;) {
        tb_error error = {0};
        shift->job_is_over = try_to_finish(shift, &error);
        goes_on = after_write(shift, &error);
    }
}

// On Linux each thread has a niceness of its own.
static void work(void *argument)
{
    tb_shift *shift = argument;
    tb_workshop *workshop = shift->workshop;
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + NICENESS);
    tb_chunk_host host = {
        .runtime = {shift, workshop->kernel, shift->width, shift->width > 1 ? run_tasks : NULL,
                    .should_stop = should_stop},
        .is_alone = shift->is_alone,
        .next_chunk = next_chunk,
        .after_write = after_write,
    };
    shift->outcome = tb_execute_chunk(&workshop->site, shift->ticket->id, shift->chunk, &host, &(tb_error){0});
    if (shift->pool)
        tb_pool_stop(shift->pool);
    finish(shift);
    set_trouble(shift, &(tb_error){0});
    shift->has_ended = true;
    uv_async_send(&workshop->bell);
}

void tb_shift_start(tb_shift *shift)
{
    shift->thread = tb_thread_start(work, shift);
}
