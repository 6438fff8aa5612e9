// The one loop that spreads work over threads: it runs the tasks of a batch anywhere, and hands over what they give in
// order. Its tasks are blocks of trials, stretches of them, variants (see variants.h) and the rows of `for_each`.
#ifndef TB_MEASURE_EXECUTOR_H
#define TB_MEASURE_EXECUTOR_H

#include <stdint.h>

#include "measure/meter.h"
#include "tenbin/arena.h"
#include "tenbin/error.h"

// Where a measurement runs, and where what it finds or fails with goes.
typedef struct tb_workplace {
    const tb_runtime *runtime;
    tb_arena *arena;
    tb_error *error;
    tb_meter *meter;
    bool *put_off; // NULL unless this is a task that may be put off
} tb_workplace;

typedef struct tb_work_item {
    int64_t index;
    int worker;      // below tb_worker_count; no two tasks of one worker run at once
    bool has_fewer;  // threads than the batch has, since other tasks run beside it
    bool ends_batch; // out: no later task is wanted
    void *result;    // out: in the workplace's arena. NULL at first, and kept if the task is put off
} tb_work_item;

typedef struct tb_workload {
    void *context;
    int64_t first, end; // the indices of its tasks

    // On any thread. The workplace's arena lasts until the result has been taken.
    bool (*run)(void *context, tb_work_item *task, tb_workplace at);

    // On the caller's thread, in order of index. A failure goes to the caller's error. `scratch` lasts for the call.
    bool (*take)(void *context, int64_t index, void *result, tb_arena *scratch);

    int window;          // the most tasks that are run before their results are taken
    int first_window;    // unless 0, windows grow from this, because `take` may soon find the rest not worth running
    double most_seconds; // unless 0, a window takes on no more tasks after this long
    bool in_turn;        // the tasks run one at a time, since each can keep all the threads busy
} tb_workload;

// Of several failures, that of the lowest task is reported, and every result before it has been taken.
bool tb_execute(const tb_workload *batch, tb_workplace at);

// The most workers that a batch of so many tasks has.
int tb_worker_count(const tb_runtime *runtime, double tasks);

// Ends a task for now, by failing with TB_ERROR_STOPPED. It is run again, with all the threads, when its result is the
// next to be taken. Always false.
bool tb_put_off(tb_workplace at);

#endif
