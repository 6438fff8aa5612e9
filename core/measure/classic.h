// The usual JavaScript duel script, draw for draw, so that its users can check their old figures against ours.
#ifndef TB_MEASURE_CLASSIC_H
#define TB_MEASURE_CLASSIC_H

#include "model/model.h"

// Fills a tally for each of the model's measures. Fails unless the model is the plain duel.
bool tb_classic_sample(const tb_model *model, uint64_t seed, int trials, const tb_runtime *runtime, tb_tally *tallies,
                       tb_error *error);

#endif
