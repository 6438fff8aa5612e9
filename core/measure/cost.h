// Guesses, made without playing, of how much work fills a piece. A wrong one costs time but never changes an answer.
#ifndef TB_MEASURE_COST_H
#define TB_MEASURE_COST_H

#include "study/study.h"

// The seconds of one core that a result takes where the probe stands. It need not have a model.
double tb_guess_seconds(const tb_probe *probe, const tb_settings *settings);

tb_cutting tb_cut_rows(int64_t rows, double seconds_each);

// For an open study that samples once. Leaves the cutting as it is unless the trials are known and many.
void tb_cut_trials(const tb_study *study, tb_cutting *cutting);

#endif
