#include "jobs/thread.h"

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
    const tb_job_thread *thread = context;
    while (thread->must_pause && !thread->must_stop)
        uv_sleep(NAP_MILLISECONDS);
    return thread->must_stop;
}

// The helpers are the thread's own, so that pausing it holds up nobody else. They inherit its niceness.
static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    tb_job_thread *thread = context;
    if (!thread->pool)
        thread->pool = tb_pool_start(thread->width);
    tb_pool_run(thread->pool, task, data, count);
}

// The last few chunks are left to the scheduler, which gives them the threads that would otherwise fall idle.
static int64_t next_chunk(void *context)
{
    tb_job_thread *thread = context;
    tb_ticket *ticket = thread->ticket;
    int64_t next = ticket->next;
    while (thread->may_go_on && !thread->must_stop && ticket->chunks - next >= thread->shared->processors &&
           next + 1 < ticket->chunks)
        if (atomic_compare_exchange_weak(&ticket->next, &next, next + 1))
            return thread->chunk = next;
    return -1;
}

static void set_trouble(tb_job_thread *thread, const tb_error *error)
{
    tb_job_shared *shared = thread->shared;
    if (thread->is_troubled == tb_failed(error))
        return;
    thread->is_troubled = tb_failed(error);
    uv_mutex_lock(&shared->lock);
    shared->troubled += thread->is_troubled ? 1 : -1;
    bool has_changed = shared->troubled == (thread->is_troubled ? 1 : 0);
    if (has_changed)
        shared->trouble = *error;
    uv_mutex_unlock(&shared->lock);
    if (!has_changed)
        return;
    tb_log_trouble(shared->site.log, error);
    tb_notify(shared->site.notifier, NULL);
}

static bool after_write(void *context, const tb_error *error)
{
    tb_job_thread *thread = context;
    set_trouble(thread, error);
    for (int i = 0; i < NAPS_BETWEEN_WRITES && tb_failed(error) && !thread->must_stop; i++)
        uv_sleep(NAP_MILLISECONDS);
    return tb_failed(error) && !thread->must_stop;
}

// No other process will come for a job that a later release began.
static bool try_to_finish(const tb_job_thread *thread, tb_error *error)
{
    if (thread->outcome != TB_CHUNK_FOREIGN)
        return tb_finish_job(&thread->shared->site, thread->ticket->id, error);
    tb_error cause = {0};
    tb_fail(&cause, "later_release", "",
            "a later release began this job, and its figures cannot be mixed with this one's; rerun the job");
    return tb_fail_job(&thread->shared->site, thread->ticket->id, &cause, error);
}

static void finish(tb_job_thread *thread)
{
    for (bool goes_on = !thread->must_stop; goes_on;) {
        tb_error error = {0};
        thread->job_is_over = try_to_finish(thread, &error);
        goes_on = after_write(thread, &error);
    }
}

// On Linux each thread has a niceness of its own.
static void work(void *argument)
{
    tb_job_thread *thread = argument;
    tb_job_shared *shared = thread->shared;
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + NICENESS);
    tb_chunk_host host = {
        .runtime = {thread, shared->kernel, thread->width, thread->width > 1 ? run_tasks : NULL,
                    .should_stop = should_stop},
        .is_alone = thread->is_alone,
        .next_chunk = next_chunk,
        .after_write = after_write,
    };
    thread->outcome = tb_execute_chunk(&shared->site, thread->ticket->id, thread->chunk, &host, &(tb_error){0});
    if (thread->pool)
        tb_pool_stop(thread->pool);
    finish(thread);
    set_trouble(thread, &(tb_error){0});
    thread->has_ended = true;
    uv_async_send(&shared->wakeup);
}

void tb_job_thread_start(tb_job_thread *thread)
{
    thread->handle = tb_thread_start(work, thread);
}
