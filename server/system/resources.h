// What the program cannot go on without. Each of these aborts if the system cannot provide it.
#ifndef TB_SYSTEM_RESOURCES_H
#define TB_SYSTEM_RESOURCES_H

#include <uv.h>

// The core's recursion is bounded but deep. Only the pages that are touched take memory.
enum { TB_STACK_BYTES = 16 * 1024 * 1024 };

void *tb_allocate_zeroed(size_t size); // to be freed

// A thread with a stack of that size.
uv_thread_t tb_thread_start(uv_thread_cb entry, void *argument);
void tb_lock_init(uv_mutex_t *lock);
void tb_condition_init(uv_cond_t *condition);

#endif
