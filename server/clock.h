#ifndef TB_SERVER_CLOCK_H
#define TB_SERVER_CLOCK_H

#include <uv.h>

// Seconds since some moment in the past, on a clock that never steps.
static inline double tb_now(void)
{
    return (double)uv_hrtime() * 1e-9;
}

#endif
