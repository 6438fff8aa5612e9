// A higher priority goes first, and pauses lower ones in mid-chunk. Within a priority, jobs take turns by chunk. A
// chunk may last minutes, so one that overstays its turn no longer keeps a waiting job out: both run, and the system
// shares the processors between them.
#include "jobs/scheduler.h"

#include <stdlib.h>
#include <string.h>

#include "jobs/thread.h"
#include "system/clock.h"
#include "system/resources.h"

enum {
    TICK_MILLISECONDS = 100,
    MOST_OVERSUBSCRIBED = 16, // job threads beyond --threads, since each holds memory; twice that for a higher priority
};

static const double seconds_a_turn = 0.5, seconds_between_readings = 0.5;

struct tb_scheduler {
    tb_job_shared shared;
    uv_timer_t tick;
    int open_handles;
    atomic_bool is_stale; // the tickets
    double read_at;
    uint64_t turns;
    tb_ticket *tickets; // by number
    LIST_HEAD(, tb_job_thread) threads;
};

static tb_ticket *new_ticket(tb_scheduler *scheduler, const tb_job *job, tb_ticket *later)
{
    size_t length = strlen(job->id);
    tb_ticket *ticket = tb_allocate_zeroed(sizeof *ticket + length + 1);
    memcpy(ticket->id, job->id, length + 1);
    ticket->later = later;
    ticket->number = job->number;
    ticket->priority = job->priority;
    ticket->next = job->chunks;
    ticket->quarantined = -1;
    ticket->turn = ++scheduler->turns;
    return ticket;
}

// A job that is unfinished though all was handed out starts again from its first gap. If it has none, its last chunk
// is found to be saved, and the job is then finished.
static void renew(tb_ticket *ticket, const tb_job *job)
{
    ticket->is_over = false;
    ticket->chunks = job->chunks;
    if (ticket->running == 0 && ticket->next >= ticket->chunks)
        ticket->next = job->first_missing < job->chunks ? job->first_missing : job->chunks - 1;
}

// Both lists are in order of number. A deleted job's number may be given out again.
static void match_tickets(tb_scheduler *scheduler, tb_jobs jobs)
{
    for (tb_ticket *ticket = scheduler->tickets; ticket; ticket = ticket->later)
        ticket->is_over = true;
    tb_ticket **place = &scheduler->tickets;
    for (int i = 0; i < jobs.count; i++) {
        const tb_job *job = &jobs.items[i];
        while (*place && (*place)->number <= job->number && strcmp((*place)->id, job->id) != 0)
            place = &(*place)->later;
        if (!*place || (*place)->number != job->number)
            *place = new_ticket(scheduler, job, *place);
        renew(*place, job);
    }
}

static void drop_spent_tickets(tb_scheduler *scheduler)
{
    for (tb_ticket **place = &scheduler->tickets; *place;) {
        tb_ticket *ticket = *place;
        if (ticket->is_over && ticket->running == 0) {
            *place = ticket->later;
            free(ticket);
        } else {
            place = &ticket->later;
        }
    }
}

// A reader never waits for a writer, so this does not hold up the loop.
static void read_the_store(tb_scheduler *scheduler)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(scheduler->shared.site.database, TB_READING, arena, &error);
    tb_jobs jobs = tb_unfinished_jobs(transaction, arena);
    if (tb_commit(transaction))
        match_tickets(scheduler, jobs);
    scheduler->read_at = tb_now();
    tb_arena_free(arena);
}

static void end_thread(tb_job_thread *thread)
{
    tb_ticket *ticket = thread->ticket;
    uv_thread_join(&thread->handle);
    LIST_REMOVE(thread, link);
    ticket->running--;
    ticket->is_over |= thread->job_is_over;
    if (thread->outcome == TB_CHUNK_QUARANTINED)
        ticket->quarantined = thread->chunk;
    if (thread->outcome == TB_CHUNK_NEEDLESS)
        ticket->next = ticket->chunks;
    else if (thread->outcome != TB_CHUNK_SAVED && thread->chunk < ticket->next)
        ticket->next = thread->chunk;
    free(thread);
}

// Threads in use, as a job of some priority sees them.
typedef struct load {
    int above, level; // by higher priorities, and by its own
    int in_turn;      // the part of `level` that has not overstayed
    int rivals, all;  // job threads of its priority or higher, and of any
} load;

static load load_at(const tb_scheduler *scheduler, int64_t priority, double now)
{
    load seen = {0};
    for (const tb_job_thread *thread = LIST_FIRST(&scheduler->threads); thread; thread = LIST_NEXT(thread, link)) {
        bool is_level = thread->ticket->priority == priority;
        seen.above += thread->ticket->priority > priority ? thread->width : 0;
        seen.level += is_level ? thread->width : 0;
        seen.in_turn += is_level && now - thread->began_at < seconds_a_turn ? thread->width : 0;
        seen.rivals += thread->ticket->priority >= priority;
        seen.all++;
    }
    return seen;
}

static bool is_waiting(const tb_ticket *ticket)
{
    return !ticket->is_over && ticket->next < ticket->chunks;
}

static bool has_room(const tb_scheduler *scheduler, const tb_ticket *ticket, double now)
{
    int threads = scheduler->shared.processors;
    load seen = load_at(scheduler, ticket->priority, now);
    if (seen.all >= 2 * (threads + MOST_OVERSUBSCRIBED))
        return false;
    return seen.above + seen.level < threads ||
           (ticket->running == 0 && seen.above + seen.in_turn < threads && seen.rivals < threads + MOST_OVERSUBSCRIBED);
}

static bool goes_before(const tb_ticket *one, const tb_ticket *other)
{
    return one->priority != other->priority ? one->priority > other->priority : one->turn < other->turn;
}

static tb_ticket *next_in_line(const tb_scheduler *scheduler)
{
    double now = tb_now();
    tb_ticket *first = NULL;
    for (tb_ticket *ticket = scheduler->tickets; ticket; ticket = ticket->later)
        if (is_waiting(ticket) && (!first || goes_before(ticket, first)) && has_room(scheduler, ticket, now))
            first = ticket;
    return first;
}

// Chunks run side by side on a thread each, until there are fewer left than threads.
static void start_thread(tb_scheduler *scheduler, tb_ticket *ticket, bool is_alone)
{
    tb_job_thread *thread = tb_allocate_zeroed(sizeof *thread);
    thread->shared = &scheduler->shared;
    thread->ticket = ticket;
    thread->is_alone = is_alone;
    thread->chunk = is_alone ? ticket->quarantined : atomic_fetch_add(&ticket->next, 1);
    int64_t left = is_alone ? 1 : ticket->chunks - thread->chunk;
    thread->width = (int)((scheduler->shared.processors + left - 1) / left);
    thread->began_at = tb_now();
    ticket->quarantined = -1;
    ticket->running++;
    ticket->turn = ++scheduler->turns;
    LIST_INSERT_HEAD(&scheduler->threads, thread, link);
    tb_job_thread_start(thread);
}

static tb_ticket *first_quarantined(const tb_scheduler *scheduler)
{
    for (tb_ticket *ticket = scheduler->tickets; ticket; ticket = ticket->later)
        if (ticket->quarantined >= 0 && !ticket->is_over)
            return ticket;
    return NULL;
}

static bool has_a_waiting_rival(const tb_scheduler *scheduler, const tb_ticket *own)
{
    for (const tb_ticket *ticket = scheduler->tickets; ticket; ticket = ticket->later)
        if (ticket != own && ticket->priority >= own->priority && is_waiting(ticket))
            return true;
    return false;
}

static void instruct_threads(tb_scheduler *scheduler, bool must_drain)
{
    double now = tb_now();
    for (tb_job_thread *thread = LIST_FIRST(&scheduler->threads); thread; thread = LIST_NEXT(thread, link)) {
        int above = load_at(scheduler, thread->ticket->priority, now).above;
        if (thread->ticket->is_over || (must_drain && !thread->is_alone))
            thread->must_stop = true;
        thread->must_pause = above >= scheduler->shared.processors;
        thread->may_go_on = !thread->is_alone && above == 0 && !has_a_waiting_rival(scheduler, thread->ticket);
    }
}

static void hand_out_work(tb_scheduler *scheduler)
{
    tb_ticket *quarantined = first_quarantined(scheduler);
    const tb_job_thread *latest = LIST_FIRST(&scheduler->threads);
    if (quarantined && !latest)
        start_thread(scheduler, quarantined, true);
    else if (!quarantined && !(latest && latest->is_alone))
        for (tb_ticket *ticket = next_in_line(scheduler); ticket; ticket = next_in_line(scheduler))
            start_thread(scheduler, ticket, false);
    instruct_threads(scheduler, quarantined != NULL);
}

static void schedule(tb_scheduler *scheduler)
{
    for (tb_job_thread *thread = LIST_FIRST(&scheduler->threads), *next = NULL; thread; thread = next) {
        next = LIST_NEXT(thread, link);
        if (thread->has_ended)
            end_thread(thread);
    }
    if (atomic_exchange(&scheduler->is_stale, false) || tb_now() - scheduler->read_at >= seconds_between_readings)
        read_the_store(scheduler);
    drop_spent_tickets(scheduler);
    hand_out_work(scheduler);
}

static void on_wakeup(uv_async_t *wakeup)
{
    schedule(wakeup->data);
}

static void on_tick(uv_timer_t *tick)
{
    schedule(tick->data);
}

tb_scheduler *tb_scheduler_start(uv_loop_t *loop, tb_job_site site, int threads, tb_kernel kernel)
{
    tb_scheduler *scheduler = tb_allocate_zeroed(sizeof *scheduler);
    scheduler->shared = (tb_job_shared){.site = site, .processors = threads, .kernel = kernel};
    if (uv_async_init(loop, &scheduler->shared.wakeup, on_wakeup) != 0 || uv_timer_init(loop, &scheduler->tick) != 0)
        abort();
    tb_lock_init(&scheduler->shared.lock);
    scheduler->shared.wakeup.data = scheduler->tick.data = scheduler;
    scheduler->open_handles = 2;
    scheduler->is_stale = true;
    uv_timer_start(&scheduler->tick, on_tick, 0, TICK_MILLISECONDS);
    return scheduler;
}

static void on_closed(uv_handle_t *handle)
{
    tb_scheduler *scheduler = handle->data;
    if (--scheduler->open_handles > 0)
        return;
    uv_mutex_destroy(&scheduler->shared.lock);
    free(scheduler);
}

void tb_scheduler_stop(tb_scheduler *scheduler)
{
    match_tickets(scheduler, (tb_jobs){0});
    instruct_threads(scheduler, true);
    for (tb_job_thread *thread = LIST_FIRST(&scheduler->threads), *next = NULL; thread; thread = next) {
        next = LIST_NEXT(thread, link);
        end_thread(thread);
    }
    drop_spent_tickets(scheduler);
    uv_close((uv_handle_t *)&scheduler->shared.wakeup, on_closed);
    uv_close((uv_handle_t *)&scheduler->tick, on_closed);
}

void tb_scheduler_wake(tb_scheduler *scheduler)
{
    scheduler->is_stale = true;
    uv_async_send(&scheduler->shared.wakeup);
}

tb_error tb_scheduler_trouble(tb_scheduler *scheduler)
{
    uv_mutex_lock(&scheduler->shared.lock);
    tb_error trouble = scheduler->shared.trouble;
    uv_mutex_unlock(&scheduler->shared.lock);
    return trouble;
}
