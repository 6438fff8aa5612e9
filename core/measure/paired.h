// Judging the change in a metric between two variants that were played on the same luck.
#ifndef TB_MEASURE_PAIRED_H
#define TB_MEASURE_PAIRED_H

#include "measure/outcome.h"

// For a sampled outcome, against the first variant of its group.
tb_interval tb_change_interval(tb_measure_kind kind, const tb_outcome *outcome);

// Adds `change`, from the mean `before` to the outcome's, and for a sampled one `interval` and `significant`.
void tb_write_change(tb_arena *arena, tb_measure_kind kind, double before, const tb_outcome *outcome, tb_value *entry);

// For a sampled outcome: the two-sided chance of so large a change by luck alone. It is under 0.05 just where the
// change's interval leaves out 0, and 1 if there is no interval.
double tb_change_p_value(tb_measure_kind kind, const tb_outcome *outcome);

// Whether two exact figures are further apart than their own errors could put them.
bool tb_exactly_apart(double first, double second);

// Holm's step-down at 5%: the largest of the p-values that is significant, or -1 if none is. They are `count` of the
// `family` that was tested, the rest being 1. Sorts them.
double tb_holm_threshold(double *p_values, int count, int family);

// The chance that a standard normal value lies further than `distance` from 0, to seven digits.
double tb_normal_tails(double distance);

#endif
