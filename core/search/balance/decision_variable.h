// A decision variable, one number that a balance may change: the values that it may take, in rising order, and how far
// each is from its own.
#ifndef TB_SEARCH_BALANCE_DECISION_VARIABLE_H
#define TB_SEARCH_BALANCE_DECISION_VARIABLE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tb_decision_variable {
    double present;
    const double *listed; // in rising order; NULL if the values are the multiples of `step`
    double step, first;   // the first of those is `first` steps from zero
    int64_t count;        // of positions
    int64_t extra;        // the position of a present value that is no multiple, or else `count`
    int64_t home;         // the position nearest to the present value
    double scale, origin; // of tb_position_offset
} tb_decision_variable;

// The multiples of `step` from `low` to `high`, and the present value if it is within them. The count may be 0.
tb_decision_variable tb_decision_variable_of_steps(double present, double low, double high, double step);

// The values, which rise and are at least one, must outlive the variable.
tb_decision_variable tb_decision_variable_of_values(double present, const double *values, int count);

double tb_position_value(const tb_decision_variable *variable, int64_t position);

// The change from the present value: the logarithm of their ratio, bent near zero so that zero can be left and reached.
double tb_position_offset(const tb_decision_variable *variable, int64_t position);

// The rise of the value for each unit of offset.
double tb_position_gradient(const tb_decision_variable *variable, int64_t position);

// The position whose offset is nearest.
int64_t tb_position_at(const tb_decision_variable *variable, double offset);

// The position about so much offset away, but at least the next one that way if there is any.
int64_t tb_position_moved(const tb_decision_variable *variable, int64_t position, double offset);

// The first position whose value is at least this; `count` if there is none.
int64_t tb_position_at_least(const tb_decision_variable *variable, double value);

// The inverse hyperbolic sine, the same on every processor.
double tb_signed_logarithm(double x);

#endif
