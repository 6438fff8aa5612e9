#include "documents/cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/memory.h"
#include "base/text.h"
#include "system/resources.h"

enum { BUCKETS = 1021 };

typedef struct entry {
    tb_snapshot snapshot; // first, so that each can be cast to the other
    atomic_int holders;   // of which the cache is one
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_use;
} entry;

typedef struct bucket {
    LIST_HEAD(, entry) entries;
    uint64_t edition;
} bucket;

struct tb_value_cache {
    uv_mutex_t lock;
    size_t bytes, most_bytes;
    TAILQ_HEAD(, entry) by_use; // the latest last
    bucket buckets[BUCKETS];
};

tb_value_cache *tb_value_cache_new(size_t most_bytes)
{
    tb_value_cache *cache = tb_allocate_zeroed(sizeof *cache);
    tb_lock_init(&cache->lock);
    TAILQ_INIT(&cache->by_use);
    cache->most_bytes = most_bytes;
    return cache;
}

void tb_value_cache_free(tb_value_cache *cache)
{
    tb_value_cache_drop(cache, NULL);
    uv_mutex_destroy(&cache->lock);
    free(cache);
}

void tb_snapshot_release(const tb_snapshot *snapshot)
{
    if (snapshot && --((entry *)snapshot)->holders == 0)
        tb_arena_free(snapshot->arena);
}

static bucket *bucket_of(tb_value_cache *cache, const char *name)
{
    return &cache->buckets[tb_hash_text(0, name) % BUCKETS];
}

static entry *find_entry(tb_value_cache *cache, const char *name)
{
    entry *found = LIST_FIRST(&bucket_of(cache, name)->entries);
    while (found && strcmp(found->snapshot.name, name) != 0)
        found = LIST_NEXT(found, in_bucket);
    return found;
}

static void evict(tb_value_cache *cache, entry *old)
{
    LIST_REMOVE(old, in_bucket);
    TAILQ_REMOVE(&cache->by_use, old, by_use);
    cache->bytes -= tb_arena_size(old->snapshot.arena);
    tb_snapshot_release(&old->snapshot);
}

static void shrink_to(tb_value_cache *cache, size_t bytes)
{
    while (cache->bytes > bytes)
        evict(cache, TAILQ_FIRST(&cache->by_use));
}

const tb_snapshot *tb_value_cache_find(tb_value_cache *cache, const char *name)
{
    uv_mutex_lock(&cache->lock);
    entry *found = find_entry(cache, name);
    if (found) {
        found->holders++;
        TAILQ_REMOVE(&cache->by_use, found, by_use);
        TAILQ_INSERT_TAIL(&cache->by_use, found, by_use);
    }
    uv_mutex_unlock(&cache->lock);
    return found ? &found->snapshot : NULL;
}

uint64_t tb_value_cache_edition(tb_value_cache *cache, const char *name)
{
    uv_mutex_lock(&cache->lock);
    uint64_t edition = bucket_of(cache, name)->edition;
    uv_mutex_unlock(&cache->lock);
    return edition;
}

const tb_snapshot *tb_value_cache_keep(tb_value_cache *cache, tb_snapshot snapshot, uint64_t edition)
{
    entry *fresh = TB_NEW(snapshot.arena, entry);
    fresh->snapshot = snapshot;
    fresh->holders = 1;
    size_t bytes = tb_arena_size(snapshot.arena);
    bucket *home = bucket_of(cache, snapshot.name);
    uv_mutex_lock(&cache->lock);
    if (home->edition == edition && bytes <= cache->most_bytes && !find_entry(cache, snapshot.name)) {
        shrink_to(cache, cache->most_bytes - bytes);
        fresh->holders++;
        cache->bytes += bytes;
        LIST_INSERT_HEAD(&home->entries, fresh, in_bucket);
        TAILQ_INSERT_TAIL(&cache->by_use, fresh, by_use);
    }
    uv_mutex_unlock(&cache->lock);
    return &fresh->snapshot;
}

void tb_value_cache_drop(tb_value_cache *cache, const char *name)
{
    uv_mutex_lock(&cache->lock);
    if (name) {
        entry *old = find_entry(cache, name);
        if (old)
            evict(cache, old);
        bucket_of(cache, name)->edition++;
    } else {
        shrink_to(cache, 0);
        for (int i = 0; i < BUCKETS; i++)
            cache->buckets[i].edition++;
    }
    uv_mutex_unlock(&cache->lock);
}
