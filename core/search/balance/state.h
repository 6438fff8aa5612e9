// What the parts of a balance's search share: where it stands, all that it has measured, and a linear model of each
// encounter.
#ifndef TB_SEARCH_BALANCE_STATE_H
#define TB_SEARCH_BALANCE_STATE_H

#include "search/balance/balancer.h"

// A sample on the scale in which the model is linear: scaled responses are the logits of rates and the logarithms of
// means.
typedef struct tb_observation {
    tb_design_point sample;
    uint64_t key;
    double *offsets;          // one for each of the constraint's variables
    double *scaled_responses; // one for each response
} tb_observation;

typedef struct tb_scaled_band {
    double low, high, inner_low, inner_high;
} tb_scaled_band;

typedef struct tb_surrogate {
    double weight; // of its penalty: 1 as a rule, little once it is given up, and 0 while it is left out
    tb_scaled_band *bands;
    const tb_observation *anchor;    // that the model passes through; NULL until there is a model
    const tb_observation *sloped_at; // where the slopes were measured
    double *slopes;                  // of each scaled response by each variable's offset, a response at a time
    bool has_misled;                 // since then
    int escapes;                     // from a plateau, in this descent
    uint64_t epoch;                  // observations of an earlier one are forgotten
} tb_surrogate;

// A variable's part in a constraint.
typedef struct tb_link {
    int constraint, slot;
} tb_link;

typedef struct tb_decision_variable_state {
    tb_link *links;
    int link_count;
    double radius; // of the trust region, as an offset
} tb_decision_variable_state;

struct tb_balancer {
    const tb_balance_problem *problem;
    tb_arena *arena;
    int64_t *positions;
    tb_decision_variable_state *variables;
    tb_surrogate *surrogates;
    bool is_rough; // few trials will do for now
    bool has_searched;
    int setbacks;             // rounds in a row that have left a constraint missed and gained nothing
    double work;              // on the models, in links visited
    double measurements_left; // an estimate, which only informs the meter
    uint64_t draws;           // of the generator that proposes moves

    tb_observation **table; // by key, with open addressing
    size_t table_size, observed;
    tb_design_point **waiting; // to be measured
    int waiting_count, waiting_room;
};

static inline const tb_constraint *tb_constraint_of(const tb_balancer *balancer, const tb_observation *seen)
{
    return &balancer->problem->constraints[seen->sample.constraint];
}

// Whether it is an encounter's, and counts for now.
static inline bool tb_is_played(const tb_balancer *balancer, int constraint)
{
    return balancer->problem->constraints[constraint].response_count > 0 && balancer->surrogates[constraint].weight > 0;
}

#endif
