// Bounds how many computations are under way, and how many wait for their turn.
#ifndef TB_SYSTEM_QUEUE_H
#define TB_SYSTEM_QUEUE_H

#include <stdbool.h>
#include <sys/queue.h>

typedef struct tb_work {
    STAILQ_ENTRY(tb_work) link;
    void (*run)(void *data); // may free the work
    void *data;
} tb_work;

typedef struct tb_queue tb_queue;

tb_queue *tb_queue_start(int most_running, int most_waiting);

// Takes a place, unless the queue is full or closed. Each place taken must be used by one tb_queue_submit.
bool tb_queue_reserve(tb_queue *queue);
void tb_queue_submit(tb_queue *queue, tb_work *work);

// How many pieces of work are running or waiting, and whether one more would have to wait.
int tb_queue_length(tb_queue *queue);
bool tb_queue_is_busy(tb_queue *queue);

// The most that may be running or waiting.
int tb_queue_places(const tb_queue *queue);

// Gives out no more places, and returns when all the work that has one has run.
void tb_queue_close(tb_queue *queue);
void tb_queue_free(tb_queue *queue); // once closed

#endif
