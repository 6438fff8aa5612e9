#include "system/pool.h"

#include <stdlib.h>
#include <sys/queue.h>

#include "system/resources.h"

typedef struct batch {
    TAILQ_ENTRY(batch) link;
    tb_task *task;
    void *data;
    int count, started, ended;
    uv_cond_t all_ended;
} batch;

struct tb_pool {
    uv_mutex_t lock;
    uv_cond_t work_arrived;
    TAILQ_HEAD(, batch) open; // those with a task that has not started
    bool stopping;
    int helper_count;
    uv_thread_t helpers[];
};

// Called with the lock held, which it lets go while the task runs. The batch goes to the back of the line.
static void run_next_task(tb_pool *pool, batch *work)
{
    int index = work->started++;
    TAILQ_REMOVE(&pool->open, work, link);
    if (work->started < work->count)
        TAILQ_INSERT_TAIL(&pool->open, work, link);
    uv_mutex_unlock(&pool->lock);
    work->task(work->data, index);
    uv_mutex_lock(&pool->lock);
    if (++work->ended == work->count)
        uv_cond_signal(&work->all_ended);
}

static void help(void *argument)
{
    tb_pool *pool = argument;
    uv_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (TAILQ_EMPTY(&pool->open))
            uv_cond_wait(&pool->work_arrived, &pool->lock);
        else
            run_next_task(pool, TAILQ_FIRST(&pool->open));
    }
    uv_mutex_unlock(&pool->lock);
}

tb_pool *tb_pool_start(int threads)
{
    tb_pool *pool = tb_allocate_zeroed(sizeof *pool + (size_t)threads * sizeof(uv_thread_t));
    tb_lock_init(&pool->lock);
    tb_condition_init(&pool->work_arrived);
    TAILQ_INIT(&pool->open);
    pool->helper_count = threads - 1;
    for (int i = 0; i < pool->helper_count; i++)
        pool->helpers[i] = tb_thread_start(help, pool);
    return pool;
}

void tb_pool_stop(tb_pool *pool)
{
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    uv_cond_broadcast(&pool->work_arrived);
    uv_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->helper_count; i++)
        uv_thread_join(&pool->helpers[i]);
    uv_cond_destroy(&pool->work_arrived);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}

static void share(tb_pool *pool, batch *work)
{
    tb_condition_init(&work->all_ended);
    uv_mutex_lock(&pool->lock);
    TAILQ_INSERT_TAIL(&pool->open, work, link);
    uv_cond_broadcast(&pool->work_arrived);
    while (work->started < work->count)
        run_next_task(pool, work);
    while (work->ended < work->count)
        uv_cond_wait(&work->all_ended, &pool->lock);
    uv_mutex_unlock(&pool->lock);
    uv_cond_destroy(&work->all_ended);
}

void tb_pool_run(tb_pool *pool, tb_task *task, void *data, int count)
{
    if (count > 1 && pool->helper_count > 0) {
        share(pool, &(batch){.task = task, .data = data, .count = count});
        return;
    }
    for (int i = 0; i < count; i++)
        task(data, i);
}
