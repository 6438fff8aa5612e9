// Each thread takes a chunk from the queue, runs it, commits it, and only then acknowledges it. The main thread renews
// the leases, so a worker that dies or stalls loses its chunks to the others.
#include "cluster/worker.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/broker.h"
#include "jobs/execute.h"
#include "provenance.h"
#include "simulators/simulators.h"
#include "system/clock.h"
#include "system/console.h"
#include "system/pool.h"
#include "system/resources.h"

enum { RENEW_MILLISECONDS = TB_LEASE_MILLISECONDS / 5, RETRY_MILLISECONDS = 250 };

static const double seconds_between_looks = 0.3; // at whether a chunk's job has been cancelled

typedef struct worker {
    const tb_configuration *settings;
    tb_job_site site;
    tb_pool *pool;
    struct worker_thread *threads;
    uv_mutex_t lock;       // for the leases and the trouble
    uv_mutex_t turnstile;  // which one who waits to run alone holds, to keep newcomers out
    uv_rwlock_t isolation; // held for writing by a chunk that must run alone
    tb_error trouble;
    atomic_bool is_stopping;
} worker;

typedef struct worker_thread {
    worker *whole;
    uv_thread_t thread;
    tb_lease lease;
    _Atomic double next_look;
    atomic_bool job_is_over;
} worker_thread;

static void set_trouble(worker *whole, const tb_error *trouble, const char *kind)
{
    uv_mutex_lock(&whole->lock);
    bool has_changed = tb_failed(trouble) ? !tb_failed(&whole->trouble) : strstr(whole->trouble.code, kind) != NULL;
    if (has_changed)
        whole->trouble = *trouble;
    uv_mutex_unlock(&whole->lock);
    if (has_changed)
        tb_log_trouble(whole->site.log, trouble);
    if (tb_failed(trouble))
        uv_sleep(RETRY_MILLISECONDS);
}

static bool is_over(const worker_thread *own)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(own->whole->site.database, TB_READING, arena, &error);
    const tb_job *job = tb_find_job(transaction, own->lease.job, arena);
    bool over = tb_commit(transaction) && (!job || tb_job_has_ended(job));
    tb_arena_free(arena);
    return over;
}

static bool should_stop(void *context)
{
    worker_thread *own = context;
    double due = own->next_look, now = tb_now();
    if (now >= due && atomic_compare_exchange_strong(&own->next_look, &due, now + seconds_between_looks) &&
        is_over(own))
        own->job_is_over = true;
    return own->job_is_over || own->whole->is_stopping;
}

static void run_tasks(void *context, tb_task *task, void *data, int count)
{
    tb_pool_run(((worker_thread *)context)->whole->pool, task, data, count);
}

static bool after_write(void *context, const tb_error *error)
{
    worker *whole = ((worker_thread *)context)->whole;
    set_trouble(whole, error, "storage");
    return tb_failed(error) && !whole->is_stopping;
}

static tb_chunk_outcome execute(worker_thread *own, bool is_alone)
{
    worker *whole = own->whole;
    const tb_configuration *settings = whole->settings;
    bool assists = own->lease.chunk >= TB_FIRST_ASSISTANT;
    tb_chunk_host host = {{own, settings->kernel, settings->threads, run_tasks, .should_stop = should_stop},
                          is_alone,
                          .after_write = after_write,
                          .role = assists ? TB_AS_ASSISTANT : TB_AS_OWNER};
    uv_mutex_lock(&whole->turnstile);
    (is_alone ? uv_rwlock_wrlock : uv_rwlock_rdlock)(&whole->isolation);
    uv_mutex_unlock(&whole->turnstile);
    own->job_is_over = false;
    own->next_look = tb_now() + seconds_between_looks;
    tb_chunk_outcome outcome =
        tb_execute_chunk(&whole->site, own->lease.job, assists ? 0 : own->lease.chunk, &host, &(tb_error){0});
    (is_alone ? uv_rwlock_wrunlock : uv_rwlock_rdunlock)(&whole->isolation);
    return outcome;
}

// Gives whether the message is done with. After a yield it is, so that the chunk is offered again at the queue's end.
static bool work_on_lease(worker_thread *own)
{
    tb_chunk_outcome outcome = execute(own, false);
    if (outcome == TB_CHUNK_QUARANTINED)
        outcome = execute(own, true);
    if (outcome != TB_CHUNK_SAVED && outcome != TB_CHUNK_NEEDLESS)
        return own->job_is_over || outcome == TB_CHUNK_YIELDED || own->lease.chunk >= TB_FIRST_ASSISTANT;
    tb_error error = {0};
    tb_finish_job(&own->whole->site, own->lease.job, &error);
    return !tb_failed(&error);
}

// One run of a chunk has the use of every thread in the process, so a second there would add nothing. Call it with the
// lock held.
static bool is_redundant(const worker *whole, const tb_lease *lease)
{
    for (int i = 0; lease->chunk >= TB_FIRST_ASSISTANT && i < whole->settings->threads; i++)
        if (whole->threads[i].lease.message && strcmp(whole->threads[i].lease.job, lease->job) == 0)
            return true;
    return false;
}

static void keep_working(void *context)
{
    worker_thread *own = context;
    worker *whole = own->whole;
    tb_broker *broker = tb_broker_new(whole->settings->nats);
    while (!whole->is_stopping) {
        tb_lease lease = {0};
        tb_error error = {0};
        bool has_one = tb_broker_take(broker, &lease, &error);
        set_trouble(whole, &error, TB_ERROR_NO_QUEUE);
        if (!has_one)
            continue;
        uv_mutex_lock(&whole->lock);
        bool is_done = is_redundant(whole, &lease);
        own->lease = lease;
        uv_mutex_unlock(&whole->lock);
        is_done = is_done || (!whole->is_stopping && work_on_lease(own));
        uv_mutex_lock(&whole->lock);
        tb_lease_end(&own->lease, is_done);
        uv_mutex_unlock(&whole->lock);
    }
    tb_broker_free(broker);
}

static void renew_until_signalled(worker *whole, const worker_thread *threads, const sigset_t *signals)
{
    while (sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = RENEW_MILLISECONDS * 1000000L}) < 0) {
        uv_mutex_lock(&whole->lock);
        for (int i = 0; i < whole->settings->threads; i++)
            if (threads[i].lease.message)
                tb_lease_renew(&threads[i].lease);
        uv_mutex_unlock(&whole->lock);
    }
}

static void work(worker *whole, const sigset_t *signals)
{
    const tb_configuration *settings = whole->settings;
    worker_thread *threads = whole->threads = TB_ARRAY(settings->arena, worker_thread, settings->threads);
    // not a message: logs are in English
    (void)fprintf(stderr, "tenbin %s is working (threads: %d, kernel: %s)\n", tb_library_version(), settings->threads,
                  tb_kernel_name(settings->kernel));
    whole->site.log = tb_log_start();
    whole->site.simulators = tb_simulators_start(settings);
    whole->pool = tb_pool_start(settings->threads);
    for (int i = 0; i < settings->threads; i++) {
        threads[i].whole = whole;
        threads[i].thread = tb_thread_start(keep_working, &threads[i]);
    }
    renew_until_signalled(whole, threads, signals);
    whole->is_stopping = true;
    for (int i = 0; i < settings->threads; i++)
        uv_thread_join(&threads[i].thread);
    tb_brokers_end();
    tb_pool_stop(whole->pool);
    tb_simulators_stop(whole->site.simulators);
    tb_log_stop(whole->site.log);
}

int tb_work_for_cluster(const tb_configuration *settings)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL); // before any thread starts, so that only the main one hears them
    (void)signal(SIGPIPE, SIG_IGN);
    tb_error error = {0};
    worker whole = {settings, .site.database = tb_open_postgres(settings->postgres, &error)};
    if (!whole.site.database || uv_rwlock_init(&whole.isolation) != 0)
        return tb_print_complaint(&error, TB_EXIT_FAILED);
    tb_lock_init(&whole.lock);
    tb_lock_init(&whole.turnstile);
    work(&whole, &signals);
    tb_close_database(whole.site.database);
    return TB_EXIT_DONE;
}
