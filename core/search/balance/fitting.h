// Keeps the linear models of a balance true to where its search stands.
#ifndef TB_SEARCH_BALANCE_FITTING_H
#define TB_SEARCH_BALANCE_FITTING_H

#include "search/balance/merit.h"

// Makes the models of the constraints that matter fit for use where the search stands.
bool tb_fit_surrogates(tb_balancer *balancer);

#endif
