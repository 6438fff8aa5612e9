// The search of a balance: one position for each knob, as near to the present values as it can be, at which every
// encounter has its figures inside their bands. It knows nothing of games: the caller measures.
#ifndef TB_SEARCH_BALANCE_BALANCER_H
#define TB_SEARCH_BALANCE_BALANCER_H

#include "search/balance/knob.h"
#include "search/goal.h"

typedef struct tb_aim {
    bool is_rate;
    double low, high; // with the tolerance
} tb_aim;

// An encounter's target, or else the demand that the first of two knobs be no higher than the second.
typedef struct tb_demand {
    const int *knobs; // those that may bear on it
    int knob_count;
    tb_aim aims[TB_MOST_GOALS];
    int aim_count;        // 0 for an order
    double trials;        // that decide whether it is met; 0 if it is solved. They may be raised between searches
    double margin_trials; // its figures keep two standard errors of so many trials inside their bands
} tb_demand;

// One encounter at some values.
typedef struct tb_playtest {
    int demand;
    const int64_t *positions; // one for each of the demand's knobs
    double trials;            // 0 asks for an exact answer

    // Filled in by the caller.
    double *levels;   // one for each aim; NaN where the metric has no value
    double *spreads;  // the standard deviation of one trial's part in each; 0 if exact
    bool is_unusable; // the game refuses these values, or its fights do not end
} tb_playtest;

typedef struct tb_balance_problem {
    const tb_knob *knobs;
    int knob_count;
    tb_demand *demands;
    int demand_count;

    // Fills in the samples, all on the same luck, or leaves a failure in `error`.
    bool (*measure)(void *context, tb_playtest *const *samples, int count);
    void *context;
    const tb_runtime *runtime;
    tb_error *error;
} tb_balance_problem;

// Demands that were not met together, though they were with any one of them left out.
typedef struct tb_conflict {
    int *demands; // in rising order
    int count;
    int yielding; // the one that was given up
} tb_conflict;

typedef struct tb_balance_found {
    const int64_t *positions; // for each knob
    tb_conflict *conflicts;
    int conflict_count;
    bool is_cut_short; // the work allowed ran out, so a conflict may be too large, or none at all
} tb_balance_found;

typedef struct tb_balancer tb_balancer;

// NULL if the knobs' bounds leave no way to keep the orders. The problem must outlive it, and it lives in the arena.
tb_balancer *tb_balancer_new(const tb_balance_problem *problem, tb_arena *arena);

// Searches on from where the last search ended. What it found holds until the next.
bool tb_balancer_search(tb_balancer *balancer, tb_balance_found *found);

// Drops what was measured of a demand but keeps its slopes, for when the way that it is played has changed.
void tb_balancer_forget(tb_balancer *balancer, int demand);

#endif
