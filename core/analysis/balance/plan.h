// A request for a balance, as the search needs it: the numbers that may change, and the encounters that they bear on.
#ifndef TB_ANALYSIS_BALANCE_PLAN_H
#define TB_ANALYSIS_BALANCE_PLAN_H

#include "search/balance/balancer.h"
#include "variant/game.h"

typedef struct tb_varied {
    const tb_place *place;
    bool is_float;
    bool is_pinned; // only `rising` names it, so it keeps its value
} tb_varied;

typedef struct tb_balanced {
    const tb_encounter *encounter;
    const tb_value *target; // its own, or else the request's
    tb_goals goals;         // none if it has no target
    tb_model outline;       // as much of its model as a target is judged by
    int *variables, variable_count;
} tb_balanced;

typedef struct tb_balance_plan {
    tb_varied *varied; // one for each variable
    tb_decision_variable *variables;
    int variable_count;
    tb_balanced *encounters;
    int encounter_count;
    tb_constraint *orders;
    int order_count;
} tb_balance_plan;

// NULL on failure.
tb_balance_plan *tb_read_balance(tb_study *study, tb_field request);

#endif
