// A write-behind cache over the store's log of batches. The analysis reads and records in memory, and a thread appends
// what is new four times a second, in one commit with the job's progress. An entry is a line: its key, then its text.
//
// In a cluster, several workers may run a job's only chunk at once. Each commit then also reads the batches that the
// others have added, and rewrites this worker's list of claims under a lease. Writers take turns, so no two hold a key,
// and a key leaves a list in the very commit that adds its entry. A worker that is alone claims in memory, and
// lets the next commit tell of it, so sharing costs nothing until there is somebody to share with.
//
// Nothing here can change an answer: an entry that is lost, late or written twice costs only time.
#include "jobs/journal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/journal.h"
#include "system/clock.h"
#include "system/resources.h"

enum {
    WRITE_MILLISECONDS = 250,
    WAIT_MILLISECONDS = 20,
    HEARTBEAT_MILLISECONDS = TB_CLAIM_MILLISECONDS / 4,
    STARVED_MILLISECONDS = 2 * HEARTBEAT_MILLISECONDS, // without a heartbeat, after which a job has no worker
    FIRST_WRITE_MILLISECONDS = 1000,                   // for one chunk of many, which is usually over sooner
    MOST_JOURNALLED_ROWS = 256,                        // a chunk is given more only if each is quick
    KEY_LINE = TB_JOURNAL_KEY_LENGTH + 1,
};

// A run that has been adding to its journal for this long has got past whatever killed the runs before it.
static const double seconds_to_clear_attempts = 10;

static const double seconds_a_turn = 1;

struct tb_job_journal {
    tb_journal interface;
    tb_journal *cache;
    const tb_job_site *site;
    const char *id;
    int64_t chunk;
    tb_chunk_role role;
    bool is_whole_job, is_lent, is_shared;
    char holder[17];
    double opened_at;
    uv_thread_t writer;
    _Atomic double fraction;
    atomic_bool is_full, has_rivals, yields;

    uv_mutex_t lock; // for this group, and never held while the store is waited for
    uv_cond_t closing;
    bool is_closing, has_company, has_released;
    tb_buffer unwritten;
    tb_buffer claims, others_claims; // a key a line
    double first_record_at;

    uv_mutex_t store_lock; // for this group, held through a transaction and taken before `lock`
    tb_buffer batch;       // which stays here until a commit succeeds
    int64_t last_batch, written_at;
    double written_fraction;
};

// ---- Between the cache and the store

static void cache_entries(tb_job_journal *journal, const char *entries, tb_arena *arena)
{
    char key[KEY_LINE] = "";
    for (const char *end = strchr(entries, '\n'); end; entries = end + 1, end = strchr(entries, '\n')) {
        if (end - entries < TB_JOURNAL_KEY_LENGTH)
            continue;
        memcpy(key, entries, TB_JOURNAL_KEY_LENGTH);
        const char *entry = entries + TB_JOURNAL_KEY_LENGTH;
        journal->cache->record(journal->cache->context, key, tb_copy_text(arena, entry, (size_t)(end - entry)));
    }
}

// Gives whether there were any.
static bool read_some_batches(tb_job_journal *journal, tb_transaction *transaction, tb_arena *arena)
{
    tb_rows batches = tb_batches_after(transaction, journal->id, journal->chunk, journal->last_batch);
    for (int i = 0; i < batches.count; i++) {
        journal->last_batch = tb_row(batches, i)[0].number;
        cache_entries(journal, tb_row(batches, i)[1].text, arena);
    }
    return batches.count > 0;
}

static void read_claims(tb_job_journal *journal, tb_transaction *transaction)
{
    tb_rows others = tb_claims_of_others(transaction, journal->id, journal->holder, tb_milliseconds_now());
    uv_mutex_lock(&journal->lock);
    journal->has_company = others.count > 0;
    tb_buffer_release(&journal->others_claims);
    for (int i = 0; i < others.count; i++)
        tb_buffer_print(&journal->others_claims, tb_row(others, i)->text);
    uv_mutex_unlock(&journal->lock);
}

// NULL once the job has ended, or has been started over by another build, whose entries must not be read.
static tb_job *find_own_job(const tb_job_journal *journal, tb_transaction *transaction, tb_arena *arena)
{
    tb_job *job = tb_find_job(transaction, journal->id, arena);
    return job && !tb_job_has_ended(job) && tb_is_of_this_build(job) ? job : NULL;
}

// A transaction for each few batches bounds the memory. If the store fails, all claims of others are forgotten.
static void read_from_store(tb_job_journal *journal)
{
    for (bool has_more = true; has_more;) {
        tb_arena *arena = tb_arena_new();
        tb_transaction *transaction = tb_begin(journal->site->database, TB_READING, arena, &(tb_error){0});
        const tb_job *job = find_own_job(journal, transaction, arena);
        has_more = job && job->journal_bytes > 0 && read_some_batches(journal, transaction, arena);
        if (journal->is_shared && !has_more)
            read_claims(journal, transaction);
        tb_commit(transaction);
        tb_arena_free(arena);
    }
}

static bool lists(const tb_buffer *keys, const char *key)
{
    return strstr(tb_buffer_text(keys), key) != NULL;
}

// With `lock` held.
static bool try_to_claim(tb_job_journal *journal, const char *key)
{
    if (lists(&journal->claims, key))
        return true;
    if (lists(&journal->others_claims, key))
        return false;
    char line[KEY_LINE + 1];
    (void)snprintf(line, sizeof line, "%s\n", key);
    tb_buffer_print(&journal->claims, line);
    return true;
}

// With `lock` held.
static void end_claim(tb_job_journal *journal, const char *key)
{
    tb_buffer *claims = &journal->claims;
    char *line = claims->length ? strstr(claims->bytes, key) : NULL;
    if (!line)
        return;
    memmove(line, line + KEY_LINE, strlen(line + KEY_LINE) + 1);
    claims->length -= KEY_LINE;
    journal->has_released = true;
}

// The entries and the claims are taken at one moment, so that no key is missing from both. Gives the claims.
static const char *gather(tb_job_journal *journal, tb_arena *arena)
{
    uv_mutex_lock(&journal->lock);
    tb_buffer_print(&journal->batch, tb_buffer_text(&journal->unwritten));
    tb_buffer_release(&journal->unwritten);
    const char *claims = tb_copy_text(arena, tb_buffer_text(&journal->claims), journal->claims.length);
    journal->has_released = false;
    uv_mutex_unlock(&journal->lock);
    return claims;
}

// Gives the number of the batch, or 0 if none was added.
static int64_t append(tb_job_journal *journal, tb_transaction *transaction)
{
    if (!journal->batch.length || tb_next_missing_chunk(transaction, journal->id, journal->chunk) != journal->chunk)
        return 0;
    if (journal->role != TB_AS_ASSISTANT && tb_now() - journal->opened_at > seconds_to_clear_attempts)
        tb_add_chunk_attempts(transaction, journal->id, journal->chunk,
                              1 - (int)tb_chunk_attempts(transaction, journal->id, journal->chunk));
    return tb_append_batch(transaction, journal->id, journal->chunk, journal->batch.bytes);
}

// An owner gives way only to a job that has no worker at all, and an assistant to any that is as urgent as its own.
static bool has_rivals(const tb_job_journal *journal, tb_transaction *transaction, const tb_job *job)
{
    int64_t starved = job->active_at - STARVED_MILLISECONDS;
    if (journal->role == TB_AS_OWNER)
        return tb_has_rival_job(transaction, job, job->priority, starved);
    return tb_has_rival_job(transaction, job, job->priority, INT64_MAX) ||
           tb_has_rival_job(transaction, job, INT64_MIN, starved);
}

// A key that the analysis asks to claim. It may have an entry already, which is then unfinished or damaged.
typedef struct bid {
    const char *key, *entry;
} bid;

static bool settle(tb_job_journal *journal, const bid *wanted, tb_arena *arena)
{
    const char *entry = journal->cache->find(journal->cache->context, wanted->key, arena);
    if (entry && (!wanted->entry || strcmp(entry, wanted->entry) != 0))
        return false;
    uv_mutex_lock(&journal->lock);
    bool is_granted = try_to_claim(journal, wanted->key);
    uv_mutex_unlock(&journal->lock);
    return is_granted;
}

// With `store_lock` held. Given a bid, it says false if another worker holds the key or has just recorded it.
static bool write_to_store(tb_job_journal *journal, const bid *wanted)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(journal->site->database, TB_WRITING_FOR_A_JOB, arena, &(tb_error){0});
    tb_job *job = find_own_job(journal, transaction, arena);
    if (job && journal->is_shared) {
        while (read_some_batches(journal, transaction, arena))
            continue;
        read_claims(journal, transaction);
    }
    bool is_granted = !wanted || settle(journal, wanted, arena);
    double fraction = journal->fraction;
    const char *claims = gather(journal, arena);
    int64_t batch = job ? append(journal, transaction) : 0, now = tb_milliseconds_now();
    if (job) {
        job->active_at = now;
        if (journal->is_whole_job)
            tb_set_job_fraction(job, fraction);
        tb_update_job(transaction, job);
    }
    if (job && journal->is_shared) {
        tb_save_claims(transaction, journal->id, journal->holder, claims, now + TB_CLAIM_MILLISECONDS);
        journal->has_rivals = has_rivals(journal, transaction, job);
    }
    if (tb_commit(transaction)) {
        if (journal->batch.length && !batch)
            journal->is_full = true;
        tb_buffer_release(&journal->batch);
        journal->last_batch = batch ? batch : journal->last_batch;
        journal->written_fraction = fraction;
        journal->written_at = now;
        if (job)
            tb_announce_job(journal->site, job, NULL);
    }
    tb_arena_free(arena);
    return is_granted;
}

// With `store_lock` held. Gives whether it tried.
static bool write_if_due(tb_job_journal *journal)
{
    uv_mutex_lock(&journal->lock);
    bool is_due = journal->unwritten.length || journal->has_released;
    uv_mutex_unlock(&journal->lock);
    is_due |= journal->batch.length || journal->fraction > journal->written_fraction;
    is_due |=
        journal->role != TB_AS_STANDALONE && tb_milliseconds_now() - journal->written_at >= HEARTBEAT_MILLISECONDS;
    if (is_due)
        write_to_store(journal, NULL);
    return is_due;
}

// False once the journal is being closed.
static bool sleep_for(tb_job_journal *journal, int milliseconds)
{
    uv_mutex_lock(&journal->lock);
    if (!journal->is_closing)
        (void)uv_cond_timedwait(&journal->closing, &journal->lock, (uint64_t)milliseconds * 1000000);
    bool is_open = !journal->is_closing;
    uv_mutex_unlock(&journal->lock);
    return is_open;
}

static void keep_writing(void *context)
{
    tb_job_journal *journal = context;
    for (int pause = journal->is_whole_job ? WRITE_MILLISECONDS : FIRST_WRITE_MILLISECONDS; sleep_for(journal, pause);
         pause = WRITE_MILLISECONDS) {
        uv_mutex_lock(&journal->store_lock);
        write_if_due(journal);
        uv_mutex_unlock(&journal->store_lock);
    }
}

// ---- What the analysis calls

// Asked only after an entry is recorded or while waiting, so that every turn gains something. A turn lasts at least
// three times as long as the run took to reach new work, which it will take again. With a full journal nothing more can
// be shared or resumed, so the owner stays to the end and the assistants leave.
static void consider_yielding(tb_job_journal *journal, double first_work_at)
{
    bool has_had_its_turn = tb_now() - first_work_at > seconds_a_turn + 2 * (first_work_at - journal->opened_at);
    if (journal->is_full ? journal->role == TB_AS_ASSISTANT : journal->has_rivals && has_had_its_turn)
        journal->yields = true;
}

static const char *find(void *context, const char *key, tb_arena *arena)
{
    const tb_journal *cache = ((tb_job_journal *)context)->cache;
    return cache->find(cache->context, key, arena);
}

static void record(void *context, const char *key, const char *entry)
{
    tb_job_journal *journal = context;
    journal->cache->record(journal->cache->context, key, entry);
    uv_mutex_lock(&journal->lock);
    if (!journal->is_full) {
        tb_buffer_print(&journal->unwritten, key);
        tb_buffer_print(&journal->unwritten, entry);
        tb_buffer_print(&journal->unwritten, "\n");
    }
    end_claim(journal, key);
    if (journal->first_record_at == 0)
        journal->first_record_at = tb_now();
    consider_yielding(journal, journal->first_record_at);
    uv_mutex_unlock(&journal->lock);
}

// A key that another is known to hold is refused from memory. It is `wait` that learns when that has changed.
static bool claim(void *context, const char *key)
{
    tb_job_journal *journal = context;
    if (journal->is_full)
        return true;
    uv_mutex_lock(&journal->lock);
    bool must_ask = journal->has_company && !lists(&journal->others_claims, key) && !lists(&journal->claims, key);
    bool is_granted = !must_ask && try_to_claim(journal, key);
    uv_mutex_unlock(&journal->lock);
    if (must_ask) {
        tb_arena *arena = tb_arena_new();
        bid wanted = {key, find(journal, key, arena)};
        uv_mutex_lock(&journal->store_lock);
        is_granted = write_to_store(journal, &wanted);
        uv_mutex_unlock(&journal->store_lock);
        tb_arena_free(arena);
    }
    return is_granted;
}

static void release(void *context, const char *key)
{
    tb_job_journal *journal = context;
    uv_mutex_lock(&journal->lock);
    end_claim(journal, key);
    uv_mutex_unlock(&journal->lock);
}

// The others may be waiting for this worker's last entries, so those go first. One thread asks the store for all.
static void wait_for_others(void *context)
{
    tb_job_journal *journal = context;
    consider_yielding(journal, journal->opened_at);
    if (uv_mutex_trylock(&journal->store_lock) != 0) {
        uv_sleep(WAIT_MILLISECONDS);
        return;
    }
    write_if_due(journal);
    uv_sleep(WAIT_MILLISECONDS);
    read_from_store(journal);
    uv_mutex_unlock(&journal->store_lock);
}

// ---- What the job calls

static void name_holder(tb_job_journal *journal)
{
    unsigned long long bits = 0;
    (void)uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL); // two that share a name only repeat each other's work
    (void)snprintf(journal->holder, sizeof journal->holder, "%016llx", bits);
}

tb_job_journal *tb_job_journal_open(const tb_job_site *site, const char *id, const tb_chunk_plan *plan, int64_t chunk,
                                    tb_chunk_role role)
{
    tb_job_journal *journal = tb_allocate_zeroed(sizeof *journal);
    journal->site = site;
    journal->id = id;
    journal->chunk = chunk;
    journal->role = role;
    journal->is_whole_job = plan->chunks == 1;
    journal->is_lent = plan->rows == 0 || tb_extent_of_chunk(plan, chunk).rows <= MOST_JOURNALLED_ROWS;
    journal->is_shared = journal->is_lent && journal->is_whole_job && role != TB_AS_STANDALONE;
    journal->interface = journal->is_shared ? (tb_journal){journal, find, record, claim, release, wait_for_others}
                                            : (tb_journal){journal, find, .record = record};
    journal->opened_at = tb_now();
    journal->written_at = tb_milliseconds_now();
    journal->unwritten.most = journal->batch.most = TB_MOST_JOURNAL_BYTES;
    tb_lock_init(&journal->lock);
    tb_lock_init(&journal->store_lock);
    tb_condition_init(&journal->closing);
    name_holder(journal);
    if (journal->is_lent) {
        journal->cache = tb_memory_journal_new(2 * (size_t)TB_MOST_JOURNAL_BYTES); // with room for its index
        read_from_store(journal);
    }
    journal->writer = tb_thread_start(keep_writing, journal);
    return journal;
}

static void drop_claims(const tb_job_journal *journal)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(journal->site->database, TB_DELETING, arena, &(tb_error){0});
    tb_drop_claims(transaction, journal->id, journal->holder, tb_milliseconds_now());
    tb_commit(transaction);
    tb_arena_free(arena);
}

// A chunk that is not to be resumed is about to be saved, which ends a shared job and so deletes its claims.
void tb_job_journal_close(tb_job_journal *journal, bool will_resume)
{
    uv_mutex_lock(&journal->lock);
    journal->is_closing = true;
    uv_cond_signal(&journal->closing);
    uv_mutex_unlock(&journal->lock);
    uv_thread_join(&journal->writer);
    if (will_resume)
        write_if_due(journal);
    if (will_resume && journal->is_shared)
        drop_claims(journal);
    tb_buffer_release(&journal->unwritten);
    tb_buffer_release(&journal->batch);
    tb_buffer_release(&journal->claims);
    tb_buffer_release(&journal->others_claims);
    tb_memory_journal_free(journal->cache);
    uv_cond_destroy(&journal->closing);
    uv_mutex_destroy(&journal->store_lock);
    uv_mutex_destroy(&journal->lock);
    free(journal);
}

const tb_journal *tb_job_journal_interface(const tb_job_journal *journal)
{
    return journal->is_lent ? &journal->interface : NULL;
}

void tb_job_journal_progress(tb_job_journal *journal, double fraction)
{
    if (journal->is_whole_job)
        journal->fraction = fmin(fraction, 1);
}

bool tb_job_journal_yields(const tb_job_journal *journal)
{
    return journal->yields;
}
