// What a tune turns: axes laid out as lines of whole positions, with the ends that the request or the model sets.
#ifndef TB_SEARCH_DIMENSION_H
#define TB_SEARCH_DIMENSION_H

#include "search/search.h"
#include "study/axis.h"

enum { TB_MOST_DIMENSIONS = 8 };
#define TB_FARTHEST_VALUE 1e9 // that an open end goes to; no unit has more HP

typedef struct tb_dimension {
    tb_axis axis;          // never open: position 0 of a range is `from`, and positions may be negative
    double present;        // NaN if the scenario has no number there
    bool unordered;        // its points are not numbers, so neighbours need not be alike
    bool is_float;         // its values need not be whole, whichever one is chosen
    bool is_count;         // only whole values make sense
    bool stops_at_zero[2]; // on this side, where the scenario would allow more
    int64_t bounds[2];     // the positions that the ends may be moved out to
    tb_end ends[2];
} tb_dimension;

typedef struct tb_dimensions {
    tb_dimension *items;
    int count;
} tb_dimensions;

// Reads `vary` for a study that is open.
bool tb_read_dimensions(tb_study *study, tb_field vary, tb_dimensions *dimensions);

// Whether the step is the tune's own choice, for a value that can take a finer one.
bool tb_dimension_can_refine(const tb_dimension *dimension);

// Divides the step by ten.
void tb_dimension_refine(tb_dimension *dimension);

// What has become of a position from before the dimension was last refined.
int64_t tb_dimension_refined_position(const tb_dimension *dimension, int64_t position);

// Whether a position is at an end that neither the request nor the scenario set, but only the reach of a search.
bool tb_dimension_is_at_reach(const tb_dimension *dimension, int64_t position);

// Moves the end at this position further out, if it is only the reach of a joint search.
bool tb_dimension_reach_further(tb_dimension *dimension, int64_t position);

// The number of combinations of positions.
double tb_dimensions_size(const tb_dimensions *dimensions);

// How far a position is from the present value, in proportion to that; where either is no number, how far down the
// list.
double tb_dimension_distance(const tb_dimension *dimension, int64_t position);

// The position nearest to the present value; the middle one if there is no such value.
int64_t tb_dimension_start(const tb_dimension *dimension);

// The positions, one or more, that make a fair-sized move from this one.
double tb_dimension_stride(const tb_dimension *dimension, int64_t position);

#endif
