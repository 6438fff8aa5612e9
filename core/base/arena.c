#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 16 * 1024, LARGEST_BLOCK = 1024 * 1024, FIRST_CAPACITY = 8 };

typedef struct block {
    struct block *previous;
    alignas(max_align_t) char bytes[];
} block;

struct tb_arena {
    block *last;
    char *next;
    size_t left, size;
};

static void *or_abort(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

tb_arena *tb_arena_new(void)
{
    return or_abort(calloc(1, sizeof(tb_arena)));
}

void tb_arena_free(tb_arena *arena)
{
    if (!arena)
        return;
    while (arena->last) {
        block *previous = arena->last->previous;
        free(arena->last);
        arena->last = previous;
    }
    free(arena);
}

static __attribute__((noinline)) char *add_block(tb_arena *arena, size_t bytes)
{
    block *added = or_abort(malloc(sizeof(block) + bytes));
    added->previous = arena->last;
    arena->last = added;
    arena->size += bytes;
    return added->bytes;
}

inline void *tb_arena_take(tb_arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        abort();
    bytes = (bytes + !bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (bytes > arena->left) {
        size_t usual = arena->size < FIRST_BLOCK ? FIRST_BLOCK : arena->size;
        usual = usual > LARGEST_BLOCK ? LARGEST_BLOCK : usual;
        if (bytes > usual / 2) // a large thing gets a block to itself, so the present one is not wasted
            return add_block(arena, bytes);
        arena->next = add_block(arena, usual);
        arena->left = usual;
    }
    arena->left -= bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

void *tb_arena_allocate(tb_arena *arena, size_t count, size_t size)
{
    return memset(tb_arena_take(arena, count, size), 0, count * size);
}

void *tb_arena_copy(tb_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = tb_arena_take(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *tb_arena_grow(tb_arena *arena, void *items, int count, size_t size)
{
    size_t used = (size_t)count * size;
    if (count == 0)
        items = tb_arena_take(arena, FIRST_CAPACITY, size);
    else if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)
        items = memcpy(tb_arena_take(arena, 2 * (size_t)count, size), items, used);
    memset((char *)items + used, 0, size);
    return items;
}

size_t tb_arena_size(const tb_arena *arena)
{
    return arena->size;
}
