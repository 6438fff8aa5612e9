// Telling a change in a fight from a difference between the two players who learnt it before and after.
#ifndef TB_MEASURE_CROSSPLAY_H
#define TB_MEASURE_CROSSPLAY_H

#include "measure/outcome.h"

// For variants that were just sampled together: fills in the `doubt` of each whose player is not the first's.
bool tb_cross_play(tb_probe *probes, int count, const tb_settings *settings, tb_workplace at, tb_outcome *outcomes);

#endif
