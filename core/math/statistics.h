// Intervals at 95%, and the cutting of derived numbers. Only + - * / and sqrt are used, which round alike everywhere.
#ifndef TB_MATH_STATISTICS_H
#define TB_MATH_STATISTICS_H

#include "math/tally.h"

// Both ends are NaN where the sample says nothing of the spread.
typedef struct tb_interval {
    double low, high;
} tb_interval;

// Two runs over the same trials. The last three cover only the trials that gave a number in both.
typedef struct tb_pairs {
    tb_tally before, after;
    tb_tally shared_before, shared_after, differences;
} tb_pairs;

// To 12 significant digits.
double tb_round_digits(double number);

// A sum cut at the 12th digit of its larger term, so that -0.3 + 3 * 0.1 is 0 and not what rounding left over.
double tb_round_sum(double left, double right);

// The 97.5th percentile of Student's t, for one or more degrees of freedom.
double tb_student_t(double freedom);

// Wilson's interval, for a tally of zeros and ones.
tb_interval tb_rate_interval(tb_tally tally);

// Student's interval, widened for outcomes too rare to have shown in the sample.
tb_interval tb_mean_interval(tb_tally tally);

// Bonett and Price's interval for the change in a rate, from the tally of differences (-1, 0 or 1) trial by trial.
tb_interval tb_rate_change_interval(tb_tally differences);

// For the change in a mean. With no shared trials it is the interval for two independent runs.
tb_interval tb_mean_change_interval(const tb_pairs *pairs);

// The trials that bring the interval of such a rate within plus or minus `precision`.
double tb_trials_for_rate(double rate, double precision);

// The same for a mean, from a tally over `trials` trials. NaN if fewer than two of them gave a number.
double tb_trials_for_mean(tb_tally tally, double trials, double precision);

#endif
