#include "system/resources.h"

#include <stdlib.h>

void *tb_allocate_zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

uv_thread_t tb_thread_start(uv_thread_cb entry, void *argument)
{
    uv_thread_t thread;
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = TB_STACK_BYTES};
    if (uv_thread_create_ex(&thread, &options, entry, argument) != 0)
        abort();
    return thread;
}

void tb_lock_init(uv_mutex_t *lock)
{
    if (uv_mutex_init(lock) != 0)
        abort();
}

void tb_condition_init(uv_cond_t *condition)
{
    if (uv_cond_init(condition) != 0)
        abort();
}
