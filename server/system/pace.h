// Forecasts how long a computation has still to run, from the shares of its work that it reports as done.
#ifndef TB_SYSTEM_PACE_H
#define TB_SYSTEM_PACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Starts as all zeros.
typedef struct tb_pace {
    _Atomic uint64_t done; // in fixed point
    atomic_bool is_being_read;
    bool has_begun;
    double first_report, window_start, done_at_start;
} tb_pace;

// Any thread may call it. At the end of each window of time it returns the fewest seconds that the rest can be expected
// to take, and otherwise a negative number. `is_even` says that equal shares are equal work.
double tb_pace_note(tb_pace *pace, double share, bool is_even, double now);

#endif
