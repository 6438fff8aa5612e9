// The range of values that the trials of a sampled tune cannot tell apart.
#ifndef TB_SEARCH_RESOLUTION_H
#define TB_SEARCH_RESOLUTION_H

#include "search/tuner.h"

// Adds `indistinguishable` for each dimension that is a number, after a search. It may measure a few more points.
bool tb_write_resolution(tb_tuner *tuner, tb_value *answer);

#endif
