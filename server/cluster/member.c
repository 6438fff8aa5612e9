// The store is asked what has changed, ten times a second. Unlike a notification, the answer cannot be missed over a
// lost connection. The queue is fed on another thread, so that trouble with NATS does not delay published values.
#include "cluster/member.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "cluster/feed.h"
#include "documents/document.h"
#include "jobs/life.h"
#include "system/resources.h"

enum { LOOK_MILLISECONDS = 100, RETRY_MILLISECONDS = 500, FIRST_FEED_MILLISECONDS = 3000 };

typedef struct sight {
    tb_arena *arena; // NULL before the first
    const tb_job *newest;
    tb_jobs jobs;
} sight;

// The value sets, which are listed again only when some document has changed.
typedef struct catalogue {
    tb_arena *arena; // NULL unless they have been listed
    int64_t versions;
    tb_documents sets;
} catalogue;

struct tb_cluster_member {
    tb_job_site site;
    tb_value_cache *values;
    const char *nats_url;
    uv_thread_t feeder, watcher;
    uv_mutex_t lock;
    uv_cond_t changed, fed;
    bool is_stopping, has_new_job, has_tried_to_feed;
    tb_error trouble;
};

// False once it is time to stop.
static bool rest(tb_cluster_member *member, int milliseconds, bool *cue)
{
    uv_mutex_lock(&member->lock);
    if (!member->is_stopping && !*cue)
        (void)uv_cond_timedwait(&member->changed, &member->lock, (uint64_t)milliseconds * 1000000);
    *cue = false;
    bool goes_on = !member->is_stopping;
    uv_mutex_unlock(&member->lock);
    return goes_on;
}

static void set_trouble(tb_cluster_member *member, const tb_error *trouble)
{
    uv_mutex_lock(&member->lock);
    bool has_changed = strcmp(member->trouble.code, trouble->code) != 0;
    member->trouble = *trouble;
    member->has_tried_to_feed = true;
    uv_cond_broadcast(&member->fed);
    uv_mutex_unlock(&member->lock);
    if (!has_changed)
        return;
    tb_log_trouble(member->site.log, trouble);
    tb_notify(member->site.notifier, NULL);
}

static void keep_feeding(void *context)
{
    tb_cluster_member *member = context;
    tb_broker *broker = tb_broker_new(member->nats_url);
    tb_error trouble;
    do {
        trouble = (tb_error){0};
        tb_feed_queue(member->site.database, broker, &trouble);
        set_trouble(member, &trouble);
    } while (rest(member, tb_failed(&trouble) ? RETRY_MILLISECONDS : LOOK_MILLISECONDS, &member->has_new_job));
    tb_broker_free(broker);
}

static bool look(tb_database *database, int64_t known_versions, sight *seen, catalogue *listed)
{
    tb_error error = {0};
    seen->arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(database, TB_READING, seen->arena, &error);
    seen->newest = tb_list_jobs(transaction, TB_JOB_STATES, INT64_MAX, 1, seen->arena).items;
    seen->jobs = tb_unfinished_jobs(transaction, seen->arena);
    listed->versions = tb_count_versions(transaction);
    if (listed->versions != known_versions) {
        listed->arena = tb_arena_new();
        tb_keep_results_in(transaction, listed->arena);
        listed->sets = tb_list_documents(transaction, TB_VALUES, listed->arena);
    }
    return tb_commit(transaction);
}

static bool is_cached_otherwise(tb_value_cache *cache, const tb_document *set, tb_arena *arena)
{
    const tb_snapshot *cached = tb_value_cache_find(cache, set->name);
    bool differs = cached && strcmp(cached->etag, tb_document_etag(set, arena)) != 0;
    tb_snapshot_release(cached);
    return differs;
}

// Only the sets that changed are forgotten, so that the rest can still be served if PostgreSQL goes down. A store that
// is restored, or fails over, may also lose versions and whole sets. Both lists are in order of name.
static void forget_changed_sets(tb_value_cache *cache, const catalogue *before, const catalogue *now)
{
    int at = 0;
    for (int i = 0; i < now->sets.count; i++) {
        const tb_document *set = &now->sets.items[i];
        const tb_document *old = at < before->sets.count ? &before->sets.items[at] : NULL;
        bool is_known = old && strcmp(old->name, set->name) == 0;
        if (!is_known || old->version != set->version || old->created_at != set->created_at ||
            is_cached_otherwise(cache, set, now->arena))
            tb_value_cache_drop(cache, set->name);
        at += is_known;
    }
    if (at < before->sets.count)
        tb_value_cache_drop(cache, NULL);
}

static bool is_unchanged(const tb_job *before, const tb_job *now)
{
    return strcmp(before->id, now->id) == 0 && before->state == now->state && before->done == now->done &&
           before->thousandths == now->thousandths;
}

// A job may come and go between two looks, so any new one wakes everybody. Both lists are in order of number.
static void tell_of_changes(tb_notifier *notifier, const sight *before, const sight *now)
{
    if (now->newest && (!before->newest || strcmp(before->newest->id, now->newest->id) != 0))
        tb_notify(notifier, NULL);
    int at = 0;
    for (int i = 0; i < before->jobs.count; i++) {
        const tb_job *job = &before->jobs.items[i];
        while (at < now->jobs.count && now->jobs.items[at].number < job->number)
            at++;
        if (at == now->jobs.count || !is_unchanged(job, &now->jobs.items[at]))
            tb_notify(notifier, tb_job_topic(job->id, now->arena));
    }
}

// A count of versions says nothing across a gap, in which the store may have been replaced.
static void keep_watching(void *context)
{
    tb_cluster_member *member = context;
    sight before = {0};
    catalogue known = {0};
    bool has_seen = false;
    do {
        sight now = {0};
        catalogue listed = {0};
        has_seen = look(member->site.database, has_seen ? known.versions : -1, &now, &listed);
        if (has_seen && listed.arena) {
            forget_changed_sets(member->values, &known, &listed);
            tb_notify(member->site.notifier, NULL);
            tb_arena_free(known.arena);
            known = listed;
        } else {
            tb_arena_free(listed.arena);
        }
        if (has_seen)
            tell_of_changes(member->site.notifier, &before, &now);
        tb_arena_free(has_seen ? before.arena : now.arena);
        before = has_seen ? now : before;
    } while (rest(member, has_seen ? LOOK_MILLISECONDS : RETRY_MILLISECONDS, &(bool){false}));
    tb_arena_free(before.arena);
    tb_arena_free(known.arena);
}

tb_cluster_member *tb_member_start(tb_job_site site, tb_value_cache *values, const char *nats_url)
{
    tb_cluster_member *member = tb_allocate_zeroed(sizeof *member);
    member->site = site;
    member->values = values;
    member->nats_url = nats_url;
    tb_lock_init(&member->lock);
    tb_condition_init(&member->changed);
    tb_condition_init(&member->fed);
    member->feeder = tb_thread_start(keep_feeding, member);
    member->watcher = tb_thread_start(keep_watching, member);
    return member;
}

static void raise_flag(tb_cluster_member *member, bool *flag)
{
    uv_mutex_lock(&member->lock);
    *flag = true;
    uv_cond_broadcast(&member->changed);
    uv_mutex_unlock(&member->lock);
}

void tb_member_stop(tb_cluster_member *member)
{
    raise_flag(member, &member->is_stopping);
    uv_thread_join(&member->feeder);
    uv_thread_join(&member->watcher);
    tb_brokers_end();
    uv_cond_destroy(&member->changed);
    uv_cond_destroy(&member->fed);
    uv_mutex_destroy(&member->lock);
    free(member);
}

void tb_member_wake(tb_cluster_member *member)
{
    raise_flag(member, &member->has_new_job);
}

tb_error tb_member_trouble(tb_cluster_member *member)
{
    uv_mutex_lock(&member->lock);
    tb_error trouble = member->trouble;
    uv_mutex_unlock(&member->lock);
    return trouble;
}

bool tb_member_reaches_queue(tb_cluster_member *member, tb_error *error)
{
    uv_mutex_lock(&member->lock);
    if (!member->has_tried_to_feed)
        (void)uv_cond_timedwait(&member->fed, &member->lock, (uint64_t)FIRST_FEED_MILLISECONDS * 1000000);
    if (!member->has_tried_to_feed)
        tb_fail(error, TB_ERROR_NO_QUEUE, "", "NATS has not answered yet; check the address in --nats");
    else if (tb_failed_with(&member->trouble, TB_ERROR_NO_QUEUE))
        *error = member->trouble;
    uv_mutex_unlock(&member->lock);
    return !tb_failed(error);
}
