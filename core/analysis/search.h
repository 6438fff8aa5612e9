// The search along a line of whole positions for the one that best meets a goal. It knows nothing of games: the caller
// says how far from the goal a position is.
#ifndef TB_ANALYSIS_SEARCH_H
#define TB_ANALYSIS_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

#include "tenbin/arena.h"
#include "tenbin/error.h"

typedef struct tb_point {
    int64_t position;
    double level;    // the metric; NaN where it has no value
    double noise;    // how far the level may be off
    double gap;      // from the goal: negative below it, 0 on it, NaN with the level
    double distance; // from the present value, which settles ties
    bool wrong_side; // such a point is chosen only if there is no other
    void *found;     // the caller's
} tb_point;

// One direction of the line. Unless both ends are given, the search grows outward from position 0.
typedef struct tb_end {
    int64_t limit;  // the last position that may be tried
    bool given;     // by the request, so a failure on the way to it is the request's failure
    int64_t stride; // the next step outward
    bool cut_short; // exact answers stopped fitting before the limit
} tb_end;

typedef struct tb_search {
    // Fills in the point whose position is set, or leaves a failure in `error`.
    bool (*measure)(void *context, tb_point *point);
    void *context;
    tb_arena *arena;
    tb_error *error;
    tb_end ends[2]; // downward, then upward
    bool whole;     // every position is to be tried, however many

    tb_point *points; // those seen, in order of position
    int count;
} tb_search;

// Leaves the best point among those seen, together with the positions either side of it where they exist.
bool tb_search_run(tb_search *search);

// Measures a position unless it has been seen. The point holds until the next visit; NULL on failure.
const tb_point *tb_search_visit(tb_search *search, int64_t position);

// NULL unless the position has been seen.
const tb_point *tb_search_find(const tb_search *search, int64_t position);

const tb_point *tb_search_best(const tb_search *search);
bool tb_search_is_monotone(const tb_search *search);
bool tb_search_is_exhaustive(const tb_search *search);

// Whether the goal lies between two positions that are next to each other.
bool tb_search_has_crossing(const tb_search *search);

// Whether exact answers gave out in a direction in which the goal may yet lie.
bool tb_search_was_cut_short(const tb_search *search);

#endif
