// Typed shorthands over the arena.
#ifndef TB_BASE_MEMORY_H
#define TB_BASE_MEMORY_H

#include "tenbin/arena.h"

#define TB_NEW(arena, type) ((type *)tb_arena_allocate(arena, 1, sizeof(type)))
#define TB_ARRAY(arena, type, count) ((type *)tb_arena_allocate(arena, (size_t)(count), sizeof(type)))
#define TB_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Where a loop over an array ends. An empty one may be NULL, and C does not allow even 0 to be added to that.
#define TB_END(items, count) ((count) ? (items) + (count) : (items))

// Makes room for one more item in an array that has only ever grown this way, starting from NULL and 0.
// The capacity follows from the count, so it is stored nowhere.
void *tb_arena_grow(tb_arena *arena, void *items, int count, size_t size);

// Adds a zeroed item to such an array and gives its address, which holds until the next push.
#define TB_PUSH(arena, items, count) \
    ((items) = tb_arena_grow(arena, (void *)(items), count, sizeof(*(items))), &(items)[(count)++])

// As tb_arena_allocate, but not zeroed.
void *tb_arena_take(tb_arena *arena, size_t count, size_t size);

void *tb_arena_copy(tb_arena *arena, const void *items, size_t count, size_t size);

#endif
