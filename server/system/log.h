// The log: a JSON object a line, on standard error. A thread of its own does the writing, so a pipe that nobody reads
// costs lines and never holds up a request.
#ifndef TB_SYSTEM_LOG_H
#define TB_SYSTEM_LOG_H

#include "tenbin/error.h"
#include "tenbin/value.h"

typedef struct tb_log tb_log;

tb_log *tb_log_start(void);
void tb_log_stop(tb_log *log); // writes what is waiting, if that can be done at once

// From any thread. The line has `time`, `event`, and the members of `details`. A NULL log takes nothing.
void tb_log_event(tb_log *log, const char *event, const tb_value *details, tb_arena *arena);

// That jobs are held up, and why; or, if it holds no failure, that they go on.
void tb_log_trouble(tb_log *log, const tb_error *trouble);

#endif
