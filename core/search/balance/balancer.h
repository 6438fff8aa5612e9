// The search of a balance: one position for each variable, as near to the present values as it can be, at which every
// encounter has its figures inside their bands. It knows nothing of games: the caller measures.
#ifndef TB_SEARCH_BALANCE_BALANCER_H
#define TB_SEARCH_BALANCE_BALANCER_H

#include "search/balance/decision_variable.h"
#include "search/goal.h"

typedef struct tb_response {
    bool is_rate;
    double low, high; // with the tolerance
} tb_response;

// An encounter's target, or else the constraint that the first of two variables be no higher than the second.
typedef struct tb_constraint {
    const int *variables; // those that may bear on it
    int variable_count;
    tb_response responses[TB_MOST_GOALS];
    int response_count;   // 0 for an order
    double trials;        // that decide whether it is met; 0 if it is solved. They may be raised between searches
    double margin_trials; // its figures keep two standard errors of so many trials inside their bands
} tb_constraint;

// One encounter at some values.
typedef struct tb_design_point {
    int constraint;
    const int64_t *positions; // one for each of the constraint's variables
    double trials;            // 0 asks for an exact answer

    // Filled in by the caller.
    double *levels;   // one for each response; NaN where the metric has no value
    double *spreads;  // the standard deviation of one trial's part in each; 0 if exact
    bool is_unusable; // the game refuses these values, or its fights do not end
} tb_design_point;

typedef struct tb_balance_problem {
    const tb_decision_variable *variables;
    int variable_count;
    tb_constraint *constraints;
    int constraint_count;

    // Fills in the samples, on common random numbers, or leaves a failure in `error`.
    bool (*measure)(void *context, tb_design_point *const *samples, int count);
    void *context;
    const tb_runtime *runtime;
    tb_error *error;
} tb_balance_problem;

// Constraints that were not met together, though they were with any one of them left out.
typedef struct tb_conflict {
    int *constraints; // in rising order
    int count;
    int yielding; // the one that was given up
} tb_conflict;

typedef struct tb_balance_found {
    const int64_t *positions; // for each variable
    tb_conflict *conflicts;
    int conflict_count;
    bool is_cut_short; // the work allowed ran out, so a conflict may be too large, or none at all
} tb_balance_found;

typedef struct tb_balancer tb_balancer;

// NULL if the variables' bounds leave no way to keep the orders. The problem must outlive it, and it lives in the
// arena.
tb_balancer *tb_balancer_new(const tb_balance_problem *problem, tb_arena *arena);

// Searches on from where the last search ended. What it found holds until the next.
bool tb_balancer_search(tb_balancer *balancer, tb_balance_found *found);

// About how many more measurements of one encounter, at its full trials, the search under way will ask for.
double tb_balancer_measurements_left(const tb_balancer *balancer);

// Drops what was measured of a constraint but keeps its slopes, for when the way that it is played has changed.
void tb_balancer_forget(tb_balancer *balancer, int constraint);

#endif
