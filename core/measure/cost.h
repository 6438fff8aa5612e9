// Guesses, made without playing, of how long measuring takes. A wrong one costs time but never changes an answer.
#ifndef TB_MEASURE_COST_H
#define TB_MEASURE_COST_H

#include "measure/settings.h"
#include "variant/probe.h"

// The trials of a sampled result, before any pilot has settled them.
double tb_guess_trials(const tb_settings *settings);

// The seconds of one core that a result takes where the probe stands. It need not have a model.
double tb_guess_seconds(const tb_probe *probe, const tb_settings *settings);

// The same for one sampled trial.
double tb_guess_trial_seconds(const tb_probe *probe);

#endif
