// Starting a simulator's process, so that it learns none of Tenbin's secrets and cannot outlive it.
#ifndef TB_SIMULATORS_SPAWN_H
#define TB_SIMULATORS_SPAWN_H

#include <uv.h>

// Tenbin's ends of the child's pipes.
enum { TB_TO_INPUT, TB_FROM_OUTPUT, TB_FROM_ERRORS, TB_LIFELINE, TB_CHILD_PIPES };

// The child leads a process group, which is killed when the lifeline is closed. Gives 0, or an error of libuv's and
// ends of -1. Either way the handle must be closed.
int tb_spawn(uv_loop_t *loop, uv_process_t *handle, char **words, uv_exit_cb on_exit, int ends[TB_CHILD_PIPES]);

#endif
