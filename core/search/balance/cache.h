// All that a balance's search has measured, by constraint, positions and trials, so that nothing is measured twice.
#ifndef TB_SEARCH_BALANCE_CACHE_H
#define TB_SEARCH_BALANCE_CACHE_H

#include "search/balance/response.h"

// An observation's key is the sum of its constraint's part and a part for each variable, so one move changes it
// cheaply.
uint64_t tb_key_of_constraint(const tb_balancer *balancer, int constraint, double trials);
uint64_t tb_key_of_position(int variable, int64_t position);
uint64_t tb_key_at(const tb_balancer *balancer, int constraint, const int64_t *positions, double trials);
const tb_observation *tb_recall(const tb_balancer *balancer, uint64_t key);

// The observation of a constraint at these positions of all the variables. A new one is blank until tb_measure_waiting.
const tb_observation *tb_ask(tb_balancer *balancer, int constraint, const int64_t *positions, double trials);
bool tb_measure_waiting(tb_balancer *balancer);

// Both of those, with the current trials. NULL on failure.
const tb_observation *tb_observe(tb_balancer *balancer, int constraint, const int64_t *positions);

#endif
