#include "system/log.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/clock.h"
#include "system/resources.h"
#include "json/json.h"

enum { MOST_WAITING_BYTES = 4 << 20, WRITE_MILLISECONDS = 50 };

struct tb_log {
    uv_mutex_t lock;
    uv_cond_t stopped;
    uv_thread_t thread;
    tb_buffer waiting;
    double dropped;
    atomic_bool is_stopping;
};

// Whole lines of up to PIPE_BUF go into a pipe in one piece, and without blocking once it has said that there is room.
static void write_out(tb_log *log, const char *bytes, size_t length)
{
    while (length) {
        struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
        if (poll(&stream, 1, WRITE_MILLISECONDS) <= 0) {
            if (log->is_stopping)
                return;
            continue;
        }
        size_t piece = length < PIPE_BUF ? length : PIPE_BUF;
        const char *line_end = memrchr(bytes, '\n', piece);
        ssize_t written = write(STDERR_FILENO, bytes, line_end ? (size_t)(line_end - bytes) + 1 : piece);
        if (written <= 0)
            return;
        bytes += written;
        length -= (size_t)written;
    }
}

static void tell_of_dropped(tb_log *log, double lines)
{
    tb_arena *arena = tb_arena_new();
    tb_value *details = tb_object(arena);
    tb_put(arena, details, "lines", tb_number(arena, lines));
    tb_log_event(log, "lines_dropped", details, arena);
    tb_arena_free(arena);
}

static void keep_writing(void *context)
{
    tb_log *log = context;
    for (bool is_last = false; !is_last;) {
        uv_mutex_lock(&log->lock);
        if (!log->is_stopping)
            (void)uv_cond_timedwait(&log->stopped, &log->lock, WRITE_MILLISECONDS * UINT64_C(1000000));
        tb_buffer lines = log->waiting;
        double dropped = log->dropped;
        log->waiting = (tb_buffer){0};
        log->dropped = 0;
        is_last = log->is_stopping;
        uv_mutex_unlock(&log->lock);
        write_out(log, lines.bytes, lines.length);
        tb_buffer_release(&lines);
        if (dropped > 0)
            tell_of_dropped(log, dropped);
    }
}

tb_log *tb_log_start(void)
{
    tb_log *log = tb_allocate_zeroed(sizeof *log);
    tb_lock_init(&log->lock);
    tb_condition_init(&log->stopped);
    log->thread = tb_thread_start(keep_writing, log);
    return log;
}

void tb_log_stop(tb_log *log)
{
    uv_mutex_lock(&log->lock);
    log->is_stopping = true;
    uv_cond_signal(&log->stopped);
    uv_mutex_unlock(&log->lock);
    uv_thread_join(&log->thread);
    tb_buffer_release(&log->waiting);
    uv_cond_destroy(&log->stopped);
    uv_mutex_destroy(&log->lock);
    free(log);
}

void tb_log_event(tb_log *log, const char *event, const tb_value *details, tb_arena *arena)
{
    if (!log)
        return;
    tb_value *line = tb_object(arena);
    tb_put(arena, line, "time", tb_text(arena, tb_time_text(tb_milliseconds_now(), arena)));
    tb_put(arena, line, "event", tb_text(arena, event));
    for (int i = 0; i < details->count; i++)
        tb_put(arena, line, details->keys[i], details->items[i]);
    uv_mutex_lock(&log->lock);
    if (log->waiting.length < MOST_WAITING_BYTES) {
        tb_json_write(&log->waiting, line);
        tb_buffer_print(&log->waiting, "\n");
    } else {
        log->dropped++;
    }
    uv_mutex_unlock(&log->lock);
}

void tb_log_trouble(tb_log *log, const tb_error *trouble)
{
    tb_arena *arena = tb_arena_new();
    tb_value *details = tb_object(arena);
    if (tb_failed(trouble)) {
        tb_put(arena, details, "code", tb_text(arena, trouble->code));
        tb_put(arena, details, "detail", tb_text(arena, trouble->detail));
    }
    tb_log_event(log, tb_failed(trouble) ? "jobs_paused" : "jobs_resumed", details, arena);
    tb_arena_free(arena);
}
