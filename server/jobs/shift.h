// A shift is a thread that works on one job: one chunk, and further ones for as long as nobody else is waiting.
#ifndef TB_JOBS_SHIFT_H
#define TB_JOBS_SHIFT_H

#include <stdatomic.h>
#include <sys/queue.h>
#include <uv.h>

#include "jobs/execute.h"
#include "system/pool.h"

// What all shifts share.
typedef struct tb_workshop {
    tb_job_site site;
    int threads;
    tb_kernel kernel;
    uv_async_t bell; // rung when a shift has ended
    uv_mutex_t lock; // for the two below
    tb_error trouble;
    int troubled; // shifts that wait for the store
} tb_workshop;

// An unfinished job's place in the line. It is a cache: the store can make it again.
typedef struct tb_ticket {
    struct tb_ticket *later;
    int64_t number, priority;
    _Atomic int64_t chunks;
    _Atomic int64_t next; // the chunk to hand out
    int64_t suspect;      // a chunk that must run alone, or -1
    uint64_t turn;        // the lowest goes first
    int shifts;
    bool is_over;
    char id[];
} tb_ticket;

typedef struct tb_shift {
    LIST_ENTRY(tb_shift) link;
    tb_workshop *workshop;
    tb_ticket *ticket;
    int width; // in threads
    bool is_alone;
    double began_at;
    uv_thread_t thread;
    atomic_bool must_stop, must_pause, may_go_on, has_ended;

    // The thread's own until it has ended.
    int64_t chunk; // the last that it took on
    tb_chunk_outcome outcome;
    bool job_is_over, is_troubled;
    tb_pool *pool;
} tb_shift;

void tb_shift_start(tb_shift *shift);

#endif
