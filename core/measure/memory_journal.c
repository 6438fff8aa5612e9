// A hash table with chaining, in an arena. A lock is held only while an entry is copied, so it is a spin lock.
#include "tenbin/journal.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { FIRST_BUCKETS = 64 };

typedef struct node {
    struct node *next;
    const char *key;
    char *entry;
    size_t room; // for the entry's characters
} node;

typedef struct memory_journal {
    tb_journal journal;
    tb_arena *arena;
    node **buckets;
    size_t bucket_count, count, bytes, most_bytes;
    atomic_bool locked;
} memory_journal;

static void lock(memory_journal *memory)
{
    while (atomic_exchange_explicit(&memory->locked, true, memory_order_acquire))
        continue;
}

static void unlock(memory_journal *memory)
{
    atomic_store_explicit(&memory->locked, false, memory_order_release);
}

// Where the key's node is, or would be linked in.
static node **link_to(const memory_journal *memory, const char *key)
{
    node **link = &memory->buckets[tb_hash_text(0, key) % memory->bucket_count];
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    return link;
}

static void grow(memory_journal *memory)
{
    node **old = memory->buckets;
    size_t old_count = memory->bucket_count;
    memory->bucket_count = old_count ? 4 * old_count : FIRST_BUCKETS;
    memory->buckets = TB_ARRAY(memory->arena, node *, memory->bucket_count);
    for (size_t i = 0; i < old_count; i++) {
        for (node *moved = old[i], *next; moved; moved = next) {
            next = moved->next;
            moved->next = NULL;
            *link_to(memory, moved->key) = moved;
        }
    }
}

static const char *find(void *context, const char *key, tb_arena *arena)
{
    memory_journal *memory = context;
    lock(memory);
    const node *found = *link_to(memory, key);
    const char *entry = found ? tb_copy_text(arena, found->entry, strlen(found->entry)) : NULL;
    unlock(memory);
    return entry;
}

static void keep(memory_journal *memory, const char *key, const char *entry)
{
    size_t length = strlen(entry), bytes = sizeof(node) + strlen(key) + length;
    node **link = link_to(memory, key);
    if (!*link || (*link)->room < length) {
        if (bytes > memory->most_bytes - memory->bytes)
            return;
        memory->bytes += bytes;
        if (!*link) {
            *link = TB_NEW(memory->arena, node);
            (*link)->key = tb_copy_text(memory->arena, key, strlen(key));
            memory->count++;
        }
        (*link)->entry = TB_ARRAY(memory->arena, char, length + 1);
        (*link)->room = length;
    }
    memcpy((*link)->entry, entry, length + 1);
    if (memory->count > memory->bucket_count)
        grow(memory);
}

static void record(void *context, const char *key, const char *entry)
{
    lock(context);
    keep(context, key, entry);
    unlock(context);
}

tb_journal *tb_memory_journal_new(size_t most_bytes)
{
    tb_arena *arena = tb_arena_new();
    memory_journal *memory = TB_NEW(arena, memory_journal);
    memory->journal = (tb_journal){.context = memory, .find = find, .record = record};
    memory->arena = arena;
    memory->most_bytes = most_bytes;
    grow(memory);
    return &memory->journal;
}

void tb_memory_journal_free(tb_journal *journal)
{
    if (journal)
        tb_arena_free(((memory_journal *)journal->context)->arena);
}
