// How near a tune came: its status, and the warnings that say what stood in the way.
#ifndef TB_SEARCH_VERDICT_H
#define TB_SEARCH_VERDICT_H

#include "search/tuner.h"

// For a tuner that has searched. `again` is the chosen point on fresh luck, or NULL if it is exact.
void tb_write_verdict(const tb_tuner *tuner, const tb_point *again, tb_value *answer);

#endif
