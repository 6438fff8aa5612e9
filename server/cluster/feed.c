// The queue is first in, first out, so it is kept short: a few chunks for each worker thread, shared among the jobs of
// the highest priority. A new job then never waits behind the whole of a large one.
#include "cluster/feed.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "chunk/chunk.h"
#include "store/jobs.h"
#include "store/journal.h"

enum { CHUNKS_A_THREAD = 4, SHORTEST_QUEUE = 8, MOST_JOBS_AT_ONCE = 128, MOST_WORKERS_A_CHUNK = 32 };

typedef struct offer {
    const char *job;
    int64_t chunk;
} offer;

typedef struct offers {
    tb_transaction *transaction;
    tb_arena *arena;
    int threads; // of all workers
    offer *items;
    int count;
} offers;

static int by_priority(const void *left, const void *right)
{
    const tb_job *x = left, *y = right;
    if (x->priority != y->priority)
        return x->priority > y->priority ? -1 : 1;
    return (x->number > y->number) - (x->number < y->number);
}

// A job is assisted only once it has written to its journal, so a short one is not, and only while that has room.
static int useful_workers(const tb_job *job)
{
    tb_chunk_plan plan;
    bool can_share = job->chunks == 1 && job->journal_bytes > 0 && job->journal_bytes < TB_MOST_JOURNAL_BYTES &&
                     tb_read_chunk_plan(job->plan, &plan);
    return can_share ? MIN(plan.cutting.workers, MOST_WORKERS_A_CHUNK) : 1;
}

// A job that lacks nothing is still to be finished, which a worker does on finding that its first chunk is not needed.
static void offer_chunks(offers *list, const tb_job *job, int most)
{
    int64_t chunk = job->first_missing;
    if (chunk >= job->failed_chunk)
        *TB_PUSH(list->arena, list->items, list->count) = (offer){job->id, 0};
    for (int i = 0; i < most && chunk < job->failed_chunk; i++) {
        *TB_PUSH(list->arena, list->items, list->count) = (offer){job->id, chunk};
        chunk = tb_next_missing_chunk(list->transaction, job->id, chunk + 1);
    }
    int workers = MIN(useful_workers(job), MIN(most, list->threads));
    for (int i = 0; i < workers - 1; i++)
        *TB_PUSH(list->arena, list->items, list->count) = (offer){job->id, TB_FIRST_ASSISTANT + i};
}

static void choose_offers(offers *list, int room)
{
    tb_jobs jobs = tb_unfinished_jobs(list->transaction, list->arena);
    if (jobs.count)
        qsort(jobs.items, (size_t)jobs.count, sizeof *jobs.items, by_priority);
    jobs.count = jobs.count < MOST_JOBS_AT_ONCE ? jobs.count : MOST_JOBS_AT_ONCE;
    for (int first = 0, end = 0; first < jobs.count && list->count < room; first = end) {
        while (end < jobs.count && jobs.items[end].priority == jobs.items[first].priority)
            end++;
        int share = (room - list->count + end - first - 1) / (end - first);
        for (int i = first; i < end; i++)
            offer_chunks(list, &jobs.items[i], share);
    }
}

bool tb_feed_queue(tb_database *database, tb_broker *broker, tb_error *error)
{
    offers list = {.arena = tb_arena_new(), .threads = tb_broker_demand(broker, error)};
    int room = SHORTEST_QUEUE + CHUNKS_A_THREAD * list.threads;
    list.transaction = tb_begin(database, TB_READING, list.arena, error);
    choose_offers(&list, room);
    tb_commit(list.transaction);
    for (int i = 0; i < list.count && !tb_failed(error); i++)
        tb_broker_offer(broker, list.items[i].job, list.items[i].chunk, error);
    tb_arena_free(list.arena);
    return !tb_failed(error);
}
