// The linear model of each encounter in a balance.
#ifndef TB_SEARCH_BALANCE_SURROGATE_H
#define TB_SEARCH_BALANCE_SURROGATE_H

#include "search/balance/cache.h"

// The model's scaled responses at these positions of all the variables. Without a model they are NaN.
void tb_predict(const tb_balancer *balancer, int constraint, const int64_t *positions, double *scaled_responses);

// Broyden's secant update. A step that is short beside `damping` shows more of noise and of rounding than of the slope.
void tb_update_slopes(tb_balancer *balancer, const tb_observation *seen, double damping);

// That update, damped as suits the observation.
void tb_learn(tb_balancer *balancer, const tb_observation *seen);

// Takes the slopes of these constraints at their anchors. `positions` is room for those of all the variables.
bool tb_measure_slopes(tb_balancer *balancer, const int *constraints, int count, int64_t *positions);

// Whether the slopes were taken too far from this observation, or never.
bool tb_is_stale(const tb_balancer *balancer, const tb_observation *here);

#endif
