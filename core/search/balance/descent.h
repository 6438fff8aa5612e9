// The local search of a balance, over the constraints that have a weight.
#ifndef TB_SEARCH_BALANCE_DESCENT_H
#define TB_SEARCH_BALANCE_DESCENT_H

#include "search/balance/merit.h"

typedef enum tb_descent_goal {
    TB_DESCEND_ROUGHLY, // on few trials, to come near
    TB_DESCEND_TO_MET,  // until the constraints are met, however large the change
    TB_DESCEND_TO_LEAST,
} tb_descent_goal;

// Never raises the merit. False on failure.
bool tb_descend(tb_balancer *balancer, tb_descent_goal goal);

// Whether an encounter's constraint is missed where the search stands, which it measures if need be. False on failure.
bool tb_is_missed(tb_balancer *balancer, int constraint);

#endif
