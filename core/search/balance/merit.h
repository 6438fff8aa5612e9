// The merit function that a balance's search makes least: the sum of each variable's cost and each constraint's
// penalty.
#ifndef TB_SEARCH_BALANCE_MERIT_H
#define TB_SEARCH_BALANCE_MERIT_H

#include "search/balance/surrogate.h"

// The penalty for each unit of scaled response outside a band, and outside the part of it that keeps clear of sampling
// error.
#define TB_MISS_PRICE 1000.0
#define TB_MARGIN_PRICE 30.0

double tb_cost_of_offset(double offset);

// Each includes the constraint's weight.
double tb_penalty_of_scaled_responses(const tb_balancer *balancer, int constraint, const double *scaled_responses);
double tb_penalty_seen(const tb_balancer *balancer, const tb_observation *seen, const double *predicted);
double tb_penalty_of_order(const tb_balancer *balancer, int constraint, const int64_t *positions);

// As it was measured there, or else as the model expects. It includes orders.
double tb_penalty_at(const tb_balancer *balancer, int constraint, const int64_t *positions);

// Moves there if that truly lowers the merit, measuring no more than it takes to tell.
bool tb_try_positions(tb_balancer *balancer, const int *variables, const int64_t *wanted, int count);

#endif
