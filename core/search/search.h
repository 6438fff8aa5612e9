// The search along a line of whole positions for the one that best meets some goals. It knows nothing of games: the
// caller says how far from the goals a position is.
#ifndef TB_SEARCH_SEARCH_H
#define TB_SEARCH_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

#include "tenbin/arena.h"
#include "tenbin/error.h"

// A range of up to this many positions is tried whole, and a longer one is first scanned at so many.
enum { TB_WHOLE_POINTS = 256, TB_RANGE_SCAN_POINTS = 33 };

// How one goal stands at a point.
typedef struct tb_reading {
    double level; // the metric; NaN where it has no value
    double noise; // how far the level may be off
    double gap;   // from the goal: negative below it, 0 on it, NaN with the level
    bool met;     // the level is within the goal's tolerance

    double least, most; // bounds on the level that luck all but never passes; NaN if there are none
    double first_level; // on the trials that every point starts with
} tb_reading;

typedef struct tb_point {
    int64_t position;
    tb_reading *readings; // one for each goal
    double miss;          // what the search makes least; infinite where a metric has no value
    double noise;         // how far the miss may be off
    double distance;      // from the present value, which settles ties
    bool met;             // every goal is; such a point beats any other on its side
    bool wrong_side;      // such a point is chosen only if there is no other
    bool doubtful;        // luck may be all that put it on the right side
    bool refuted;         // sampled, with an interval that lies wholly off some goal
    bool stalemate;       // its fights do not end, so it is never met, and loses even to a wrong side
    bool drags;           // its fights are so long that it is slow to measure
    const void *found;    // the caller's

    double trials;               // 0 if exact
    double turns;                // that its fights last on average; 0 in a game that has none
    const struct tb_point *hope; // the best that it may prove to be; NULL unless it is rough: short of all its trials
    bool is_accepted;            // the trials could show no point to be better, so it is best and the search ends
    bool is_placed;              // though rough, it is sure to be off some goal, or else inside them all
} tb_point;

typedef enum tb_look {
    TB_LOOK_CLOSELY, // over a given range or else outward, and more closely if the curve turns back
    TB_LOOK_OUTWARD, // from position 0 until every goal is passed
    TB_LOOK_NEARBY,  // from position 0 for as long as that helps
} tb_look;

// One direction of the line. Unless both ends are given, the search grows outward from position 0.
typedef struct tb_end {
    int64_t limit;             // the last position that may be tried
    bool given;                // by the request, so a failure on the way to it is the request's failure
    int64_t stride;            // the next step outward
    const tb_error *cut_short; // why exact answers stopped fitting before the limit, if they did
    bool has_moved;            // some metric has, on the way outward
    int level_strides;         // the latest in a row that moved none
    bool left_behind_endings;  // some point on the way outward was no stalemate
    bool dragged_on;           // fights grew endless for no gain, so the limit was drawn in
    bool levelled_off;         // so the limit was drawn in
} tb_end;

typedef struct tb_search {
    // Fills in the point whose position is set, or leaves a failure in `error`.
    bool (*measure)(void *context, tb_point *point);
    void *context;
    tb_arena *arena;
    tb_error *error;
    int goal_count;
    tb_look look;
    tb_end ends[2]; // downward, then upward
    bool whole;     // every position is to be tried, however many
    bool is_dear;   // points are so slow to measure that a range is only bracketed, at a few
    bool concedes;  // a goal out of reach is not worth finding the very nearest point to; see step 5 in search.c

    // NULL unless points may be rough. The first comes before closing in, and may visit points. The second comes after,
    // and measures those seen more closely, until the best of them is sure.
    bool (*approach)(void *context, struct tb_search *search);
    bool (*settle)(void *context, struct tb_search *search);

    tb_point *points; // those seen, in order of position
    int count;
} tb_search;

// Leaves the best point among those seen, together with the positions either side of it where they exist.
bool tb_search_run(tb_search *search);

// Goes on with a search that has been run, after positions have been made between those that it saw.
bool tb_search_close_in(tb_search *search);

// The positions at which a long range is first scanned, by their rank, which is below TB_RANGE_SCAN_POINTS.
int64_t tb_scan_position(int64_t low, int64_t high, int rank);

// Measures a position unless it has been seen. The point holds until the next visit; NULL on failure.
const tb_point *tb_search_visit(tb_search *search, int64_t position);

// Takes in a point that was measured elsewhere, at a position not yet seen.
const tb_point *tb_search_add(tb_search *search, tb_point point);

// NULL unless the position has been seen.
const tb_point *tb_search_find(const tb_search *search, int64_t position);

const tb_point *tb_search_best(const tb_search *search);
bool tb_search_is_exhaustive(const tb_search *search);

// The first goal whose metric both rises and falls over the points seen, or -1.
int tb_search_turning_goal(const tb_search *search);

// The first of two positions that are next to each other and have a goal between them, neither being a
// stalemate; NULL if there are none.
const tb_point *tb_search_crossing(const tb_search *search);

// The reason, if exact answers gave out in a direction in which the goals may yet lie; else NULL.
const tb_error *tb_search_was_cut_short(const tb_search *search);

// Whether no point meets the goals, and all lie on one side of some goal.
bool tb_search_falls_short(const tb_search *search);

// Whether the best point is so only by concession, and others may be a little nearer.
bool tb_search_has_conceded(const tb_search *search);

// The outermost point, 0 downward or 1 upward, if it is as near to the goals as any but for luck and its fights end
// soon; else NULL.
const tb_point *tb_search_hopeful_end(const tb_search *search, int side);

// Whether the curve was seen to move away from the goals towards this end: 0 downward, 1 upward.
bool tb_search_rules_out(const tb_search *search, int side);

// Whether it meets every goal from the side that was asked for.
bool tb_point_is_tuned(const tb_point *point);

bool tb_point_is_better(const tb_point *point, const tb_point *other);

// Whether the two are on opposite sides of a goal.
bool tb_points_straddle(const tb_point *left, const tb_point *right, int goal);

// How much higher the second's level is, on trials that both have played.
double tb_points_rise(const tb_point *left, const tb_point *right, int goal);

// Whether a failure says that the scenario cannot take a value, rather than that time or exactness ran out.
bool tb_is_refusal(const tb_error *error);

#endif
