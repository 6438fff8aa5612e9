// A higher priority goes first, and pauses lower ones in mid-chunk. Within a priority, jobs take turns by chunk. A
// chunk may last minutes, so one that overstays its turn no longer keeps a waiting job out: both run, and the system
// shares the processors between them.
#include "jobs/runner.h"

#include <stdlib.h>
#include <string.h>

#include "jobs/shift.h"
#include "system/clock.h"
#include "system/resources.h"

enum {
    TICK_MILLISECONDS = 100,
    MOST_GUESTS = 16, // shifts beyond the thread count, since each holds memory; twice that for a higher priority
};

static const double seconds_a_turn = 0.5, seconds_between_readings = 0.5;

struct tb_runner {
    tb_workshop workshop;
    uv_timer_t tick;
    int open_handles;
    atomic_bool is_stale; // the tickets
    double read_at;
    uint64_t turns;
    tb_ticket *tickets; // by number
    LIST_HEAD(, tb_shift) shifts;
};

static tb_ticket *new_ticket(tb_runner *runner, const tb_job *job, tb_ticket *later)
{
    size_t length = strlen(job->id);
    tb_ticket *ticket = tb_allocate_zeroed(sizeof *ticket + length + 1);
    memcpy(ticket->id, job->id, length + 1);
    ticket->later = later;
    ticket->number = job->number;
    ticket->priority = job->priority;
    ticket->next = job->chunks;
    ticket->suspect = -1;
    ticket->turn = ++runner->turns;
    return ticket;
}

// A job that is unfinished though all was handed out starts again from its first gap. If it has none, its last chunk
// is found to be saved, and the job is then finished.
static void renew(tb_ticket *ticket, const tb_job *job)
{
    ticket->is_over = false;
    ticket->chunks = job->chunks;
    if (ticket->shifts == 0 && ticket->next >= ticket->chunks)
        ticket->next = job->first_missing < job->chunks ? job->first_missing : job->chunks - 1;
}

// Both lists are in order of number. A deleted job's number may be given out again.
static void match_tickets(tb_runner *runner, tb_jobs jobs)
{
    for (tb_ticket *ticket = runner->tickets; ticket; ticket = ticket->later)
        ticket->is_over = true;
    tb_ticket **place = &runner->tickets;
    for (int i = 0; i < jobs.count; i++) {
        const tb_job *job = &jobs.items[i];
        while (*place && (*place)->number <= job->number && strcmp((*place)->id, job->id) != 0)
            place = &(*place)->later;
        if (!*place || (*place)->number != job->number)
            *place = new_ticket(runner, job, *place);
        renew(*place, job);
    }
}

static void drop_spent_tickets(tb_runner *runner)
{
    for (tb_ticket **place = &runner->tickets; *place;) {
        tb_ticket *ticket = *place;
        if (ticket->is_over && ticket->shifts == 0) {
            *place = ticket->later;
            free(ticket);
        } else {
            place = &ticket->later;
        }
    }
}

// A reader never waits for a writer, so this does not hold up the loop.
static void read_the_store(tb_runner *runner)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    tb_transaction *transaction = tb_begin(runner->workshop.site.database, TB_READING, arena, &error);
    tb_jobs jobs = tb_unfinished_jobs(transaction, arena);
    if (tb_commit(transaction))
        match_tickets(runner, jobs);
    runner->read_at = tb_now();
    tb_arena_free(arena);
}

static void end_shift(tb_shift *shift)
{
    tb_ticket *ticket = shift->ticket;
    uv_thread_join(&shift->thread);
    LIST_REMOVE(shift, link);
    ticket->shifts--;
    ticket->is_over |= shift->job_is_over;
    if (shift->outcome == TB_CHUNK_SUSPECT)
        ticket->suspect = shift->chunk;
    if (shift->outcome == TB_CHUNK_NEEDLESS)
        ticket->next = ticket->chunks;
    else if (shift->outcome != TB_CHUNK_SAVED && shift->chunk < ticket->next)
        ticket->next = shift->chunk;
    free(shift);
}

// Threads in use, as a job of some priority sees them.
typedef struct load {
    int above, level; // by higher priorities, and by its own
    int in_turn;      // the part of `level` that has not overstayed
    int rivals, all;  // shifts of its priority or higher, and of any
} load;

static load load_at(const tb_runner *runner, int64_t priority, double now)
{
    load seen = {0};
    for (const tb_shift *shift = LIST_FIRST(&runner->shifts); shift; shift = LIST_NEXT(shift, link)) {
        bool is_level = shift->ticket->priority == priority;
        seen.above += shift->ticket->priority > priority ? shift->width : 0;
        seen.level += is_level ? shift->width : 0;
        seen.in_turn += is_level && now - shift->began_at < seconds_a_turn ? shift->width : 0;
        seen.rivals += shift->ticket->priority >= priority;
        seen.all++;
    }
    return seen;
}

static bool is_waiting(const tb_ticket *ticket)
{
    return !ticket->is_over && ticket->next < ticket->chunks;
}

static bool has_room(const tb_runner *runner, const tb_ticket *ticket, double now)
{
    int threads = runner->workshop.threads;
    load seen = load_at(runner, ticket->priority, now);
    if (seen.all >= 2 * (threads + MOST_GUESTS))
        return false;
    return seen.above + seen.level < threads ||
           (ticket->shifts == 0 && seen.above + seen.in_turn < threads && seen.rivals < threads + MOST_GUESTS);
}

static bool goes_before(const tb_ticket *one, const tb_ticket *other)
{
    return one->priority != other->priority ? one->priority > other->priority : one->turn < other->turn;
}

static tb_ticket *next_in_line(const tb_runner *runner)
{
    double now = tb_now();
    tb_ticket *first = NULL;
    for (tb_ticket *ticket = runner->tickets; ticket; ticket = ticket->later)
        if (is_waiting(ticket) && (!first || goes_before(ticket, first)) && has_room(runner, ticket, now))
            first = ticket;
    return first;
}

// Chunks run side by side on a thread each, until there are fewer left than threads.
static void start_shift(tb_runner *runner, tb_ticket *ticket, bool is_alone)
{
    tb_shift *shift = tb_allocate_zeroed(sizeof *shift);
    shift->workshop = &runner->workshop;
    shift->ticket = ticket;
    shift->is_alone = is_alone;
    shift->chunk = is_alone ? ticket->suspect : atomic_fetch_add(&ticket->next, 1);
    int64_t left = is_alone ? 1 : ticket->chunks - shift->chunk;
    shift->width = (int)((runner->workshop.threads + left - 1) / left);
    shift->began_at = tb_now();
    ticket->suspect = -1;
    ticket->shifts++;
    ticket->turn = ++runner->turns;
    LIST_INSERT_HEAD(&runner->shifts, shift, link);
    tb_shift_start(shift);
}

static tb_ticket *first_suspect(const tb_runner *runner)
{
    for (tb_ticket *ticket = runner->tickets; ticket; ticket = ticket->later)
        if (ticket->suspect >= 0 && !ticket->is_over)
            return ticket;
    return NULL;
}

static bool has_a_waiting_rival(const tb_runner *runner, const tb_ticket *own)
{
    for (const tb_ticket *ticket = runner->tickets; ticket; ticket = ticket->later)
        if (ticket != own && ticket->priority >= own->priority && is_waiting(ticket))
            return true;
    return false;
}

static void instruct_shifts(tb_runner *runner, bool clears_the_floor)
{
    double now = tb_now();
    for (tb_shift *shift = LIST_FIRST(&runner->shifts); shift; shift = LIST_NEXT(shift, link)) {
        int above = load_at(runner, shift->ticket->priority, now).above;
        if (shift->ticket->is_over || (clears_the_floor && !shift->is_alone))
            shift->must_stop = true;
        shift->must_pause = above >= runner->workshop.threads;
        shift->may_go_on = !shift->is_alone && above == 0 && !has_a_waiting_rival(runner, shift->ticket);
    }
}

static void hand_out_work(tb_runner *runner)
{
    tb_ticket *suspect = first_suspect(runner);
    const tb_shift *latest = LIST_FIRST(&runner->shifts);
    if (suspect && !latest)
        start_shift(runner, suspect, true);
    else if (!suspect && !(latest && latest->is_alone))
        for (tb_ticket *ticket = next_in_line(runner); ticket; ticket = next_in_line(runner))
            start_shift(runner, ticket, false);
    instruct_shifts(runner, suspect != NULL);
}

static void look_around(tb_runner *runner)
{
    for (tb_shift *shift = LIST_FIRST(&runner->shifts), *next = NULL; shift; shift = next) {
        next = LIST_NEXT(shift, link);
        if (shift->has_ended)
            end_shift(shift);
    }
    if (atomic_exchange(&runner->is_stale, false) || tb_now() - runner->read_at >= seconds_between_readings)
        read_the_store(runner);
    drop_spent_tickets(runner);
    hand_out_work(runner);
}

static void on_bell(uv_async_t *bell)
{
    look_around(bell->data);
}

static void on_tick(uv_timer_t *tick)
{
    look_around(tick->data);
}

tb_runner *tb_runner_start(uv_loop_t *loop, tb_job_site site, int threads, tb_kernel kernel)
{
    tb_runner *runner = tb_allocate_zeroed(sizeof *runner);
    runner->workshop = (tb_workshop){.site = site, .threads = threads, .kernel = kernel};
    if (uv_async_init(loop, &runner->workshop.bell, on_bell) != 0 || uv_timer_init(loop, &runner->tick) != 0)
        abort();
    tb_lock_init(&runner->workshop.lock);
    runner->workshop.bell.data = runner->tick.data = runner;
    runner->open_handles = 2;
    runner->is_stale = true;
    uv_timer_start(&runner->tick, on_tick, 0, TICK_MILLISECONDS);
    return runner;
}

static void on_closed(uv_handle_t *handle)
{
    tb_runner *runner = handle->data;
    if (--runner->open_handles > 0)
        return;
    uv_mutex_destroy(&runner->workshop.lock);
    free(runner);
}

void tb_runner_stop(tb_runner *runner)
{
    match_tickets(runner, (tb_jobs){0});
    instruct_shifts(runner, true);
    for (tb_shift *shift = LIST_FIRST(&runner->shifts), *next = NULL; shift; shift = next) {
        next = LIST_NEXT(shift, link);
        end_shift(shift);
    }
    drop_spent_tickets(runner);
    uv_close((uv_handle_t *)&runner->workshop.bell, on_closed);
    uv_close((uv_handle_t *)&runner->tick, on_closed);
}

void tb_runner_wake(tb_runner *runner)
{
    runner->is_stale = true;
    uv_async_send(&runner->workshop.bell);
}

tb_error tb_runner_trouble(tb_runner *runner)
{
    uv_mutex_lock(&runner->workshop.lock);
    tb_error trouble = runner->workshop.trouble;
    uv_mutex_unlock(&runner->workshop.lock);
    return trouble;
}
