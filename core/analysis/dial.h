// What a tune turns: an axis laid out as a line of whole positions, with the ends that the request or the model sets.
#ifndef TB_ANALYSIS_DIAL_H
#define TB_ANALYSIS_DIAL_H

#include "analysis/axis.h"
#include "analysis/search.h"

typedef struct tb_dial {
    tb_axis axis;   // never open: position 0 of a range is `from`, and positions may be negative
    double present; // NaN if the scenario has no number there
    tb_end ends[2];
} tb_dial;

// Reads `vary` for a study that is open.
bool tb_read_dial(tb_study *study, tb_field vary, tb_dial *dial);

// How far a position is from the present value; where either is no number, how far down the list.
double tb_dial_distance(const tb_dial *dial, int64_t position);

#endif
