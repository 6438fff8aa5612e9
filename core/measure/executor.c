// An ordered parallel map, a window of tasks at a time, so that memory is one window's however long the batch is.
//
// In a window's first pass, workers take the next task until none is left. Tasks are taken in order and a task once
// taken is finished, so the lowest that fails is always met. The second pass, on the caller's thread, hands over the
// results in order, and first runs again any task that was put off. So nothing that the caller sees depends on the
// number of threads.
//
// Putting off is also how a batch is shared through a journal. Each process runs the whole batch: a task whose
// measurement another has claimed is put off, and by the second pass is in the journal, or is waited for.
#include "measure/executor.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_WINDOW_BYTES = 8 << 20, WINDOW_GROWTH = 4, FIRST_SHARED_WINDOW = 16 };

typedef enum task_state { FINISHED, PUT_OFF, FAILED } task_state;

typedef struct task_slot {
    tb_work_item task;
    task_state state;
    tb_meter *meter;
} task_slot;

typedef struct batch_worker {
    tb_arena *arena; // lasts for a window
    tb_error error;
} batch_worker;

typedef struct execution {
    const tb_workload *batch;
    tb_workplace at;
    tb_runtime alone; // for a task that has one thread
    batch_worker *workers;
    int worker_count;
    bool is_shared;
    bool has_ended; // before its last task, because one said so

    // Of this window.
    task_slot *slots;
    int64_t first;
    int size, taken;
    double deadline;
    atomic_int next_slot;
    atomic_bool is_closed;
} execution;

int tb_worker_count(const tb_runtime *runtime, double tasks)
{
    return runtime->run ? (int)fmax(1, fmin(runtime->threads, tasks)) : 1;
}

bool tb_put_off(tb_workplace at)
{
    *at.put_off = true;
    return tb_fail(at.error, TB_ERROR_STOPPED, "", "the computation was stopped");
}

static void run_first_time(execution *run, int index, int position)
{
    batch_worker *worker = &run->workers[index];
    task_slot *slot = &run->slots[position];
    bool has_fewer = run->worker_count > 1, put_off = false;
    *slot = (task_slot){{run->first + position, index, .has_fewer = has_fewer}, FINISHED, run->at.meter};
    if (run->is_shared) {
        slot->meter = TB_NEW(worker->arena, tb_meter);
        tb_meter_start_part(slot->meter, run->at.meter);
    }
    tb_workplace at = {has_fewer ? &run->alone : run->at.runtime, worker->arena, &worker->error, slot->meter, &put_off};
    if (!run->batch->run(run->batch->context, &slot->task, at))
        slot->state = put_off ? PUT_OFF : FAILED;
    if (put_off)
        worker->error = (tb_error){0};
    if (slot->state == FAILED || slot->task.ends_batch ||
        tb_arena_size(worker->arena) > (size_t)(MOST_WINDOW_BYTES / run->worker_count) ||
        (run->deadline > 0 && tb_seconds_now() > run->deadline))
        atomic_store(&run->is_closed, true);
}

// The position of the next task in the window, or -1.
static int next_position(execution *run)
{
    int position = atomic_load(&run->is_closed) ? run->size : atomic_fetch_add(&run->next_slot, 1);
    return position < run->size ? position : -1;
}

static void work(void *data, int index)
{
    for (int position; (position = next_position(data)) >= 0;)
        run_first_time(data, index, position);
}

// If the batch is itself a task that may be put off, that happens instead of any waiting.
static bool run_again(execution *run, task_slot *slot)
{
    tb_workplace at = run->at;
    at.arena = run->workers->arena;
    at.meter = slot->meter;
    if (run->is_shared)
        tb_meter_begin_again(slot->meter);
    slot->task.worker = 0;
    slot->task.has_fewer = false;
    return run->batch->run(run->batch->context, &slot->task, at);
}

static bool take_next(execution *run)
{
    task_slot *slot = &run->slots[run->taken++];
    if (slot->state == FAILED) {
        *run->at.error = run->workers[slot->task.worker].error;
        return false;
    }
    if (slot->state == PUT_OFF && !run_again(run, slot))
        return false;
    run->has_ended = slot->task.ends_batch;
    return run->batch->take(run->batch->context, slot->task.index, slot->task.result, run->workers->arena);
}

// A lone worker is the caller's thread, so it hands over each result at once unless an earlier task was put off.
static bool work_in_turn(execution *run)
{
    for (int position; (position = next_position(run)) >= 0;) {
        run_first_time(run, 0, position);
        if (run->taken == position && run->slots[position].state != PUT_OFF && !take_next(run))
            return false;
    }
    return true;
}

static bool run_window(execution *run)
{
    const tb_runtime *runtime = run->at.runtime;
    for (int i = 0; i < run->worker_count; i++)
        run->workers[i].arena = tb_arena_new();
    run->taken = 0;
    run->deadline = run->batch->most_seconds > 0 ? tb_seconds_now() + run->batch->most_seconds : 0;
    atomic_store(&run->next_slot, 0);
    atomic_store(&run->is_closed, false);
    bool going = true;
    if (run->worker_count > 1)
        runtime->run(runtime->context, work, run, run->worker_count);
    else
        going = work_in_turn(run);
    int begun = (int)fmin(run->size, atomic_load(&run->next_slot));
    while (going && run->taken < begun && !run->has_ended)
        going = take_next(run);
    for (int i = 0; i < run->worker_count; i++)
        tb_arena_free(run->workers[i].arena);
    return going;
}

bool tb_execute(const tb_workload *batch, tb_workplace at)
{
    double tasks = (double)(batch->end - batch->first);
    execution run = {batch, at, .alone = *at.runtime, .first = batch->first};
    run.alone.run = NULL;
    run.alone.threads = 1;
    run.worker_count = batch->in_turn ? 1 : tb_worker_count(at.runtime, tasks);
    run.is_shared = at.runtime->journal && at.runtime->journal->claim;
    double most = fmin(tasks, fmax(batch->window, run.worker_count)), size = most;
    if (batch->first_window)
        size = fmax(fmax(batch->first_window, run.worker_count), run.is_shared ? FIRST_SHARED_WINDOW : 0);
    tb_arena *arena = tb_arena_new();
    run.workers = TB_ARRAY(arena, batch_worker, run.worker_count);
    run.slots = tb_arena_take(arena, (size_t)most, sizeof *run.slots);
    bool going = true;
    for (; going && run.first < batch->end && !run.has_ended; run.first += run.taken) {
        run.size = (int)fmin(fmin(size, most), (double)(batch->end - run.first));
        going = run_window(&run);
        size = fmin(most, size * WINDOW_GROWTH);
    }
    tb_arena_free(arena);
    return going;
}
