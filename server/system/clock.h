// Clocks for how long things take, and for when they happened.
#ifndef TB_SYSTEM_CLOCK_H
#define TB_SYSTEM_CLOCK_H

#include <uv.h>

#include "tenbin/arena.h"

// Seconds since some moment in the past, on a clock that never steps.
static inline double tb_now(void)
{
    return (double)uv_hrtime() * 1e-9;
}

// Seconds for which the calling thread has had a processor.
double tb_thread_seconds(void);

// Milliseconds since 1970, as times are stored, and the same as RFC 3339 text.
int64_t tb_milliseconds_now(void);
const char *tb_time_text(int64_t milliseconds, tb_arena *arena);

#endif
