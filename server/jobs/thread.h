// A job thread works on one job: one chunk, and further ones for as long as nobody else is waiting.
#ifndef TB_JOBS_THREAD_H
#define TB_JOBS_THREAD_H

#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

#include "jobs/execute.h"
#include "system/pool.h"

// What the scheduler shares with its job threads.
typedef struct tb_job_shared {
    tb_job_site site;
    int processors; // as --threads gives them
    tb_kernel kernel;
    uv_async_t wakeup; // sent when a thread has ended
    uv_mutex_t lock;   // for the two below
    tb_error trouble;
    int troubled; // job threads that wait for the store
} tb_job_shared;

// An unfinished job's place in the line. It is a cache: the store can make it again.
typedef struct tb_ticket {
    struct tb_ticket *later;
    int64_t number, priority;
    _Atomic int64_t chunks;
    _Atomic int64_t next; // the chunk to hand out
    int64_t quarantined;  // a chunk that must run alone, or -1
    uint64_t turn;        // the lowest goes first
    int running;
    bool is_over;
    char id[];
} tb_ticket;

typedef struct tb_job_thread {
    LIST_ENTRY(tb_job_thread) link;
    tb_job_shared *shared;
    tb_ticket *ticket;
    int width; // in threads
    bool is_alone;
    double began_at;
    uv_thread_t handle;
    atomic_bool must_stop, must_pause, may_go_on, has_ended;

    // The thread's own until it has ended.
    int64_t chunk; // the last that it took on
    tb_chunk_outcome outcome;
    bool job_is_over, is_troubled;
    tb_pool *pool;
} tb_job_thread;

void tb_job_thread_start(tb_job_thread *thread);

#endif
