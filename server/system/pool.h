// The threads that lend a hand with parallel work. Whoever brings a batch works on it too, so no computation ever
// waits for another, and the helpers take one task from each waiting batch in turn.
#ifndef TB_SYSTEM_POOL_H
#define TB_SYSTEM_POOL_H

#include "tenbin/runtime.h"

typedef struct tb_pool tb_pool;

// A pool in which one batch runs on `threads` threads, its caller's included.
tb_pool *tb_pool_start(int threads);
void tb_pool_stop(tb_pool *pool); // once no batch is running

// Runs task(data, 0) to task(data, count - 1) and returns when all have ended. Any number of threads may call it.
void tb_pool_run(tb_pool *pool, tb_task *task, void *data, int count);

#endif
