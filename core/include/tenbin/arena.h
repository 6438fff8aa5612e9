// Memory that is freed all at once. Whatever takes an arena returns things that live as long as the arena does.
#ifndef TENBIN_ARENA_H
#define TENBIN_ARENA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// An arena is used by one thread at a time. Every caller bounds what it asks for by the documented limits, so
// running out of memory here means the machine is failing, and aborts rather than burdening each call with a check.
typedef struct tb_arena tb_arena;

tb_arena *tb_arena_new(void);
void tb_arena_free(tb_arena *arena); // accepts NULL

// Zeroed memory for `count` things of `size` bytes, aligned for any scalar type.
void *tb_arena_allocate(tb_arena *arena, size_t count, size_t size);

// The bytes taken from the system so far.
size_t tb_arena_size(const tb_arena *arena);

#ifdef __cplusplus
}
#endif

#endif
