// The next positions that a balance's search should measure, found on its models alone.
#ifndef TB_SEARCH_BALANCE_PROPOSAL_H
#define TB_SEARCH_BALANCE_PROPOSAL_H

#include "search/balance/merit.h"

// Whether any constraint that counts for now bears on the variable.
bool tb_is_movable(const tb_balancer *balancer, int variable);

// The best values within the trust region as if they were continuous, each rounded to its nearest position.
void tb_propose_rounded(tb_balancer *balancer, int64_t *positions, tb_arena *scratch);

// Improves positions within the trust region by moves of a step or two.
void tb_repair(tb_balancer *balancer, int64_t *positions, tb_arena *scratch);

// The same search on an additive model, which sees the treads of a staircase: each variable near a missed constraint is
// measured alone at a few positions, about `spacing` apart in offset. That is dear, so it is the last resort. False on
// failure.
bool tb_propose_from_profiles(tb_balancer *balancer, double spacing, int64_t *positions, tb_arena *scratch);

#endif
