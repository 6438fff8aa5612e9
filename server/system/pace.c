// The rate is measured over back-to-back windows, the first of which opens at the first report: compiling, and a try
// for an exact answer, come before it and say nothing of the rest. Later windows are longer, so that a hiccup does not
// condemn work that is well under way. Where shares are uneven, as a table's cells or a search's guessed length are,
// more evidence is wanted and the rest is taken to go twice as fast.
#include "system/pace.h"

#include <math.h>

static const double whole = 0x1p48;

static const struct {
    double shortest_window, speed_up;
} uneven = {1.5, 2}, even = {0.5, 1.15};

static double forecast(tb_pace *pace, bool is_even, double now)
{
    double done = (double)pace->done / whole, seconds = now - pace->window_start, rest = -1;
    if (pace->has_begun) {
        double shortest = is_even ? even.shortest_window : uneven.shortest_window;
        if (seconds < fmax(shortest, (pace->window_start - pace->first_report) / 2) || done <= pace->done_at_start)
            return -1;
        rest = fmax(0, 1 - done) * seconds / (done - pace->done_at_start) / (is_even ? even.speed_up : uneven.speed_up);
    } else {
        pace->has_begun = true;
        pace->first_report = now;
    }
    pace->window_start = now;
    pace->done_at_start = done;
    return rest;
}

double tb_pace_note(tb_pace *pace, double share, bool is_even, double now)
{
    pace->done += (uint64_t)ceil(share * whole);
    if (atomic_exchange(&pace->is_being_read, true))
        return -1;
    double rest = forecast(pace, is_even, now);
    pace->is_being_read = false;
    return rest;
}
