// What the parts of a balance's search share: where it stands, all that it has measured, and a linear model of each
// encounter. The merit that they all make least is the sum of each knob's cost and each demand's penalty.
#ifndef TB_SEARCH_BALANCE_SURROGATE_H
#define TB_SEARCH_BALANCE_SURROGATE_H

#include "search/balance/balancer.h"

// The penalty for each unit of height outside a band, and outside the part of it that keeps clear of luck.
#define TB_MISS_PRICE 1000.0
#define TB_MARGIN_PRICE 30.0

// A sample on the scale in which the model is linear: heights are the logits of rates and the logarithms of means.
typedef struct tb_observation {
    tb_playtest sample;
    uint64_t key;
    double *offsets; // one for each of the demand's knobs
    double *heights; // one for each aim
} tb_observation;

typedef struct tb_height_band {
    double low, high, inner_low, inner_high;
} tb_height_band;

typedef struct tb_surrogate {
    double weight; // of its penalty: 1 as a rule, little once it is given up, and 0 while it is left out
    tb_height_band *bands;
    const tb_observation *anchor;    // that the model passes through; NULL until there is a model
    const tb_observation *sloped_at; // where the slopes were measured
    double *slopes;                  // of each aim's height by each knob's offset, an aim at a time
    bool has_misled;                 // since then
    int escapes;                     // from a plateau, in this descent
    uint64_t era;                    // observations of an earlier one are forgotten
} tb_surrogate;

// A knob's part in a demand.
typedef struct tb_link {
    int demand, slot;
} tb_link;

typedef struct tb_knob_state {
    tb_link *links;
    int link_count;
    double radius; // of the trust region, as an offset
} tb_knob_state;

struct tb_balancer {
    const tb_balance_problem *problem;
    tb_arena *arena;
    int64_t *positions;
    tb_knob_state *knobs;
    tb_surrogate *surrogates;
    bool is_rough; // few trials will do for now
    bool has_searched;
    int setbacks;   // rounds in a row that have left a demand missed and gained nothing
    double work;    // on the models, in links visited
    uint64_t draws; // of the generator that proposes moves

    tb_observation **table; // by key, with open addressing
    size_t table_size, observed;
    tb_playtest **waiting; // to be measured
    int waiting_count, waiting_room;
};

uint64_t tb_scramble(uint64_t bits);

// The trials at which a demand is measured for now, and those of a rough look.
double tb_current_trials(const tb_balancer *balancer, int demand);
double tb_rough_trials(const tb_demand *demand);

// An observation's key is the sum of its demand's part and a part for each knob, so one move changes it cheaply.
uint64_t tb_key_of_demand(const tb_balancer *balancer, int demand, double trials);
uint64_t tb_key_of_position(int knob, int64_t position);
const tb_observation *tb_recall(const tb_balancer *balancer, uint64_t key);

// The observation of a demand at these positions of all the knobs. A new one is blank until tb_measure_waiting.
const tb_observation *tb_ask(tb_balancer *balancer, int demand, const int64_t *positions, double trials);
bool tb_measure_waiting(tb_balancer *balancer);

// Both of those, with the current trials. NULL on failure.
const tb_observation *tb_observe(tb_balancer *balancer, int demand, const int64_t *positions);

// -1 below the aim's band, 1 above it and 0 inside; 2 if the observation says nothing.
int tb_side_of(const tb_balancer *balancer, const tb_observation *seen, int aim);
bool tb_is_met(const tb_balancer *balancer, const tb_observation *seen);

double tb_cost_of_offset(double offset);

// Each includes the demand's weight.
double tb_penalty_of_heights(const tb_balancer *balancer, int demand, const double *heights);
double tb_penalty_seen(const tb_balancer *balancer, const tb_observation *seen, const double *predicted);
double tb_penalty_of_order(const tb_balancer *balancer, int demand, const int64_t *positions);

// The model's heights at these positions of all the knobs. Without a model they are NaN.
void tb_predict(const tb_balancer *balancer, int demand, const int64_t *positions, double *heights);

// As it was measured there, or else as the model expects. It includes orders.
double tb_penalty_at(const tb_balancer *balancer, int demand, const int64_t *positions);

// Corrects the slopes by Broyden's secant update.
void tb_learn(tb_balancer *balancer, const tb_observation *seen);

// Makes the models of the demands that matter fit for use where the search stands.
bool tb_fit_surrogates(tb_balancer *balancer);

// Moves there if that truly lowers the merit, measuring no more than it takes to tell.
bool tb_try_positions(tb_balancer *balancer, const int *knobs, const int64_t *wanted, int count);

#endif
