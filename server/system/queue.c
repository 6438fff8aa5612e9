#include "system/queue.h"

#include <stdlib.h>

#include "system/resources.h"

struct tb_queue {
    uv_mutex_t lock;
    uv_cond_t changed;
    STAILQ_HEAD(, tb_work) waiting;
    int places, places_taken; // a place is held from its reservation until its work has run
    bool closed;
    int thread_count;
    uv_thread_t threads[];
};

// Called with the lock held, which it lets go while the work runs.
static void run_first(tb_queue *queue)
{
    tb_work *work = STAILQ_FIRST(&queue->waiting);
    STAILQ_REMOVE_HEAD(&queue->waiting, link);
    uv_mutex_unlock(&queue->lock);
    work->run(work->data);
    uv_mutex_lock(&queue->lock);
    queue->places_taken--;
}

static void take_turns(void *argument)
{
    tb_queue *queue = argument;
    uv_mutex_lock(&queue->lock);
    while (!queue->closed || queue->places_taken > 0) {
        if (STAILQ_EMPTY(&queue->waiting))
            uv_cond_wait(&queue->changed, &queue->lock);
        else
            run_first(queue);
    }
    uv_cond_broadcast(&queue->changed);
    uv_mutex_unlock(&queue->lock);
}

tb_queue *tb_queue_start(int most_running, int most_waiting)
{
    tb_queue *queue = tb_allocate_zeroed(sizeof *queue + (size_t)most_running * sizeof(uv_thread_t));
    tb_lock_init(&queue->lock);
    tb_condition_init(&queue->changed);
    STAILQ_INIT(&queue->waiting);
    queue->places = most_running + most_waiting;
    queue->thread_count = most_running;
    for (int i = 0; i < most_running; i++)
        queue->threads[i] = tb_thread_start(take_turns, queue);
    return queue;
}

bool tb_queue_reserve(tb_queue *queue)
{
    uv_mutex_lock(&queue->lock);
    bool granted = !queue->closed && queue->places_taken < queue->places;
    queue->places_taken += granted;
    uv_mutex_unlock(&queue->lock);
    return granted;
}

void tb_queue_submit(tb_queue *queue, tb_work *work)
{
    uv_mutex_lock(&queue->lock);
    STAILQ_INSERT_TAIL(&queue->waiting, work, link);
    uv_cond_signal(&queue->changed);
    uv_mutex_unlock(&queue->lock);
}

int tb_queue_length(tb_queue *queue)
{
    uv_mutex_lock(&queue->lock);
    int length = queue->places_taken;
    uv_mutex_unlock(&queue->lock);
    return length;
}

bool tb_queue_is_busy(tb_queue *queue)
{
    return tb_queue_length(queue) >= queue->thread_count;
}

int tb_queue_places(const tb_queue *queue)
{
    return queue->places;
}

void tb_queue_close(tb_queue *queue)
{
    uv_mutex_lock(&queue->lock);
    queue->closed = true;
    uv_cond_broadcast(&queue->changed);
    uv_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->thread_count; i++)
        uv_thread_join(&queue->threads[i]);
}

void tb_queue_free(tb_queue *queue)
{
    uv_cond_destroy(&queue->changed);
    uv_mutex_destroy(&queue->lock);
    free(queue);
}
