// One event loop owns every process. Whoever asks leaves an order in a queue and waits for it to be settled, so a job
// that is paused in mid-batch holds no process, and the timeout never depends on who is waiting.
#include "simulators/processes.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "simulators/output.h"
#include "simulators/spawn.h"
#include "system/clock.h"
#include "system/resources.h"
#include "json/json.h"

enum { POLL_NANOSECONDS = 10000000, IDLE_MILLISECONDS = 60000, READ_BYTES = 65536, MOST_LAST_READS = 64 };
enum { MOST_BYTES_A_BATCH = 32 << 20, STREAMS = TB_LIFELINE };

typedef struct order {
    TAILQ_ENTRY(order) link;
    int simulator;
    const tb_buffer *line;
    tb_arena *arena; // the loop's until it is settled
    tb_reply reply;
    atomic_bool is_cancelled;
    bool is_settled;
    uv_cond_t settled;
} order;

typedef struct process {
    LIST_ENTRY(process) link;
    tb_processes *all;
    int simulator, generation;
    uv_process_t handle;
    uv_pipe_t streams[STREAMS];
    uv_timer_t timer;
    int ends[TB_CHILD_PIPES], open_handles;
    bool is_ended;
    tb_output output;
    order *order; // NULL while it is idle
    double asked_at, bytes;
} process;

struct tb_processes {
    const tb_configuration *settings;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t wakeup;
    uv_mutex_t lock; // for `arrived`, and each order's `is_settled`
    TAILQ_HEAD(, order) arrived, waiting;
    LIST_HEAD(, process) running;
    atomic_int *generations; // by simulator
    atomic_bool is_stopping;
    char bytes[READ_BYTES];
};

static void settle(tb_processes *all, order *asked)
{
    uv_mutex_lock(&all->lock);
    asked->is_settled = true;
    uv_cond_signal(&asked->settled);
    uv_mutex_unlock(&all->lock);
}

static void on_closed(uv_handle_t *handle)
{
    process *child = handle->data;
    if (--child->open_handles > 0)
        return;
    tb_buffer_release(&child->output.line);
    free(child);
}

// Its own handle stays open until it has been reaped.
static void end_process(process *child)
{
    if (child->is_ended)
        return;
    child->is_ended = true;
    LIST_REMOVE(child, link);
    if (child->ends[TB_LIFELINE] >= 0) {
        kill(-child->handle.pid, SIGKILL);
        close(child->ends[TB_LIFELINE]);
    }
    for (int i = 0; i < STREAMS; i++)
        uv_close((uv_handle_t *)&child->streams[i], on_closed);
    uv_close((uv_handle_t *)&child->timer, on_closed);
    if (child->order)
        settle(child->all, child->order);
    child->order = NULL;
    if (!child->all->is_stopping)
        uv_async_send(&child->all->wakeup);
}

// What it wrote just before it failed may not have been read yet.
static const char *last_words(process *child)
{
    char bytes[TB_KEPT_CHATTER];
    for (int i = 0; i < MOST_LAST_READS; i++) {
        ssize_t length = read(child->ends[TB_FROM_ERRORS], bytes, sizeof bytes);
        if (length <= 0)
            break;
        tb_add_chatter(&child->output, bytes, (size_t)length);
    }
    return tb_quote_chatter(&child->output, child->order->arena);
}

static void fail(process *child, const char *fault, bool was_too_much)
{
    if (child->order)
        child->order->reply = (tb_reply){NULL,
                                         tb_format(child->order->arena, "%s", fault),
                                         last_words(child),
                                         was_too_much,
                                         tb_now() - child->asked_at,
                                         child->bytes};
    end_process(child);
}

static void on_timer(uv_timer_t *timer)
{
    process *child = timer->data;
    tb_arena *arena = tb_arena_new();
    fail(child,
         tb_message(arena,
                    "it gave no answer in %g s (--simulator-timeout); each must be one line with \"tenbin\": 1, and be "
                    "flushed",
                    child->all->settings->simulator_timeout),
         true);
    tb_arena_free(arena);
}

static void hand_out(tb_processes *all);

// A reply that nobody asked for would be taken for the next one's.
static void take_line(process *child)
{
    order *asked = child->order;
    tb_arena *scratch = asked ? NULL : tb_arena_new();
    const char *fault = NULL;
    const tb_value *value = tb_take_reply(&child->output, asked ? asked->arena : scratch, &fault);
    if (fault || (value && !asked)) {
        fail(child, fault ? fault : "", child->bytes > TB_JSON_MOST_VALUES);
    } else if (value) {
        asked->reply = (tb_reply){value, .chatter = tb_get(value, "results") ? "" : last_words(child),
                                  .seconds = tb_now() - child->asked_at, child->bytes};
        child->order = NULL;
        child->output.chatter_length = 0;
        child->bytes = 0;
        uv_timer_start(&child->timer, on_timer, IDLE_MILLISECONDS, 0);
        settle(child->all, asked);
    }
    tb_arena_free(scratch);
}

static void take_bytes(process *child, int stream, const char *bytes, size_t length)
{
    child->bytes += (double)length;
    if (stream == TB_FROM_ERRORS)
        tb_add_chatter(&child->output, bytes, length);
    for (size_t used = 0; stream == TB_FROM_OUTPUT && used < length && !child->is_ended;) {
        bool is_whole = false;
        used += tb_add_output(&child->output, bytes + used, length - used, &is_whole);
        if (child->output.line.length > TB_JSON_MOST_BYTES)
            fail(child, TB_PHRASE("its answer is larger than 4 MiB"), true);
        else if (is_whole)
            take_line(child);
    }
    if (child->bytes > MOST_BYTES_A_BATCH)
        fail(child, TB_PHRASE("it wrote more than 32 MiB without answering"), true);
}

static void lend_bytes(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    *buffer = uv_buf_init(((process *)handle->data)->all->bytes, READ_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    process *child = stream->data;
    if (length < 0)
        uv_read_stop(stream);
    if (length <= 0)
        return;
    take_bytes(child, (int)((uv_pipe_t *)stream - child->streams), buffer->base, (size_t)length);
    if (!child->order)
        hand_out(child->all);
}

static void on_exit_of(uv_process_t *handle, int64_t status, int signal)
{
    process *child = handle->data;
    for (int i = 0; i < MOST_LAST_READS && child->order; i++) {
        ssize_t length = read(child->ends[TB_FROM_OUTPUT], child->all->bytes, READ_BYTES);
        if (length <= 0)
            break;
        take_bytes(child, TB_FROM_OUTPUT, child->all->bytes, (size_t)length);
    }
    tb_arena *arena = tb_arena_new();
    fail(child,
         signal   ? tb_message(arena, "it was killed by signal %d", signal)
         : status ? tb_message(arena, "it exited with status %d", (int)status)
                  : TB_PHRASE("it exited, and should go on answering until its input ends"),
         false);
    tb_arena_free(arena);
    uv_close((uv_handle_t *)handle, on_closed);
}

// NULL, with the order settled, if it cannot be started.
static process *start_process(tb_processes *all, order *asked)
{
    process *child = tb_allocate_zeroed(sizeof *child);
    *child = (process){.all = all, asked->simulator, all->generations[asked->simulator], .open_handles = STREAMS + 2};
    LIST_INSERT_HEAD(&all->running, child, link);
    char **words = all->settings->simulators[asked->simulator].words;
    int status = tb_spawn(&all->loop, &child->handle, words, on_exit_of, child->ends);
    uv_timer_init(&all->loop, &child->timer);
    child->handle.data = child->timer.data = child;
    for (int i = 0; i < STREAMS; i++) {
        uv_pipe_init(&all->loop, &child->streams[i], 0);
        child->streams[i].data = child;
        if (status == 0 && uv_pipe_open(&child->streams[i], child->ends[i]) == 0 && i != TB_TO_INPUT)
            uv_read_start((uv_stream_t *)&child->streams[i], lend_bytes, on_read);
    }
    if (status == 0)
        return child;
    child->order = asked;
    fail(child, tb_message(asked->arena, "its command '%.100s' cannot be started: %s", *words, uv_strerror(status)),
         false);
    uv_close((uv_handle_t *)&child->handle, on_closed);
    return NULL;
}

// A write fails only if the process has stopped reading, and then its exit or its silence says more.
static void on_written(uv_write_t *writing, int status)
{
    (void)status;
    free(writing);
}

static void give_order(process *child, order *asked)
{
    child->order = asked;
    child->asked_at = tb_now();
    uv_write_t *writing = tb_allocate_zeroed(sizeof *writing + asked->line->length);
    uv_buf_t line = uv_buf_init(memcpy(writing + 1, asked->line->bytes, asked->line->length), asked->line->length);
    uv_timer_start(&child->timer, on_timer, (uint64_t)(child->all->settings->simulator_timeout * 1000), 0);
    if (uv_write(writing, (uv_stream_t *)&child->streams[TB_TO_INPUT], &line, 1, on_written) != 0)
        free(writing);
}

static void end_the_unwanted(tb_processes *all)
{
    for (process *child = LIST_FIRST(&all->running), *next = NULL; child; child = next) {
        next = LIST_NEXT(child, link);
        if (child->order ? child->order->is_cancelled
                         : all->is_stopping || child->generation != all->generations[child->simulator])
            end_process(child);
    }
}

static void hand_out(tb_processes *all)
{
    end_the_unwanted(all);
    for (order *asked = TAILQ_FIRST(&all->waiting), *next = NULL; asked; asked = next) {
        next = TAILQ_NEXT(asked, link);
        process *idle = NULL;
        int count = 0;
        for (process *child = LIST_FIRST(&all->running); child; child = LIST_NEXT(child, link)) {
            count += child->simulator == asked->simulator;
            idle = child->simulator == asked->simulator && !child->order ? child : idle;
        }
        bool is_cancelled = asked->is_cancelled;
        if (!is_cancelled && !idle && count >= all->settings->threads)
            continue;
        TAILQ_REMOVE(&all->waiting, asked, link);
        if (is_cancelled)
            settle(all, asked);
        else if (idle || (idle = start_process(all, asked)) != NULL)
            give_order(idle, asked);
    }
}

static void on_wakeup(uv_async_t *wakeup)
{
    tb_processes *all = wakeup->data;
    uv_mutex_lock(&all->lock);
    TAILQ_CONCAT(&all->waiting, &all->arrived, link);
    bool is_last = all->is_stopping;
    uv_mutex_unlock(&all->lock);
    hand_out(all);
    if (is_last)
        uv_close((uv_handle_t *)wakeup, NULL);
}

// Only SIGCHLD is this thread's business. A write to a process that has died must not end a command.
static void run_loop(void *context)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    uv_run(&((tb_processes *)context)->loop, UV_RUN_DEFAULT);
}

tb_processes *tb_processes_start(const tb_configuration *settings)
{
    tb_processes *all = tb_allocate_zeroed(sizeof *all);
    all->settings = settings;
    all->generations = TB_ARRAY(settings->arena, atomic_int, settings->simulator_count);
    TAILQ_INIT(&all->arrived);
    TAILQ_INIT(&all->waiting);
    tb_lock_init(&all->lock);
    if (uv_loop_init(&all->loop) != 0 || uv_async_init(&all->loop, &all->wakeup, on_wakeup) != 0)
        abort();
    all->wakeup.data = all;
    all->thread = tb_thread_start(run_loop, all);
    return all;
}

void tb_processes_stop(tb_processes *processes)
{
    uv_mutex_lock(&processes->lock);
    processes->is_stopping = true;
    uv_async_send(&processes->wakeup);
    uv_mutex_unlock(&processes->lock);
    uv_thread_join(&processes->thread);
    uv_loop_close(&processes->loop);
    uv_mutex_destroy(&processes->lock);
    free(processes);
}

tb_reply tb_ask_process(tb_processes *processes, int simulator, const tb_buffer *line, const tb_runtime *runtime,
                        tb_arena *arena)
{
    order asked = {.simulator = simulator, line, arena, .reply.chatter = ""};
    tb_condition_init(&asked.settled);
    uv_mutex_lock(&processes->lock);
    TAILQ_INSERT_TAIL(&processes->arrived, &asked, link);
    uv_mutex_unlock(&processes->lock);
    uv_async_send(&processes->wakeup);
    for (bool is_settled = false; !is_settled;) {
        uv_mutex_lock(&processes->lock);
        if (!asked.is_settled)
            (void)uv_cond_timedwait(&asked.settled, &processes->lock, POLL_NANOSECONDS);
        is_settled = asked.is_settled;
        uv_mutex_unlock(&processes->lock);
        if (!is_settled && runtime->should_stop && runtime->should_stop(runtime->context)) {
            asked.is_cancelled = true;
            uv_async_send(&processes->wakeup);
        }
    }
    uv_cond_destroy(&asked.settled);
    return asked.reply;
}

void tb_retire_processes(tb_processes *processes, int simulator)
{
    processes->generations[simulator]++;
    uv_async_send(&processes->wakeup);
}
