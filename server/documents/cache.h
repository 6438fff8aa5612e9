// The newest version of the value sets in use, ready to send, so that a fetch never leaves its HTTP thread.
#ifndef TB_DOCUMENTS_CACHE_H
#define TB_DOCUMENTS_CACHE_H

#include <stddef.h>
#include <stdint.h>

#include "tenbin/value.h"

// It never changes, and lives in an arena of its own.
typedef struct tb_snapshot {
    tb_arena *arena;
    const char *name, *etag;
    int64_t version;
    const char *reply;
    size_t reply_length;
    const tb_value *values; // in the order of their keys
} tb_snapshot;

// Any thread may use it. When it is full, what was fetched longest ago makes room.
typedef struct tb_value_cache tb_value_cache;

tb_value_cache *tb_value_cache_new(size_t most_bytes);
void tb_value_cache_free(tb_value_cache *cache); // once every snapshot has been released

// NULL if the cache does not have it. A snapshot stays whole until it is released, even if it is dropped meanwhile.
const tb_snapshot *tb_value_cache_find(tb_value_cache *cache, const char *name);
void tb_snapshot_release(const tb_snapshot *snapshot); // accepts NULL

// Take the edition before reading the store, and give it back with what was read. If the name was dropped in between,
// what was read may be old already, and is not kept. Either way the snapshot's arena is taken over, and the copy
// returned must be released.
uint64_t tb_value_cache_edition(tb_value_cache *cache, const char *name);
const tb_snapshot *tb_value_cache_keep(tb_value_cache *cache, tb_snapshot snapshot, uint64_t edition);

// NULL stands for every name.
void tb_value_cache_drop(tb_value_cache *cache, const char *name);

#endif
