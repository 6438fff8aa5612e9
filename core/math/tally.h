// The running count, sum and spread of one figure over sampled trials.
#ifndef TB_MATH_TALLY_H
#define TB_MATH_TALLY_H

// Whole numbers are summed exactly up to 2^53. The spread is kept as squared distances from the mean, because a plain
// sum of squares loses it altogether when HP is near a billion.
typedef struct tb_tally {
    double count, sum, squared_deviations;
} tb_tally;

// Floating-point addition does not associate, so callers merge in the order of the trials, whatever ran first.
static inline void tb_tally_merge(tb_tally *into, tb_tally more)
{
    if (into->count > 0 && more.count > 0) {
        double gap = more.sum / more.count - into->sum / into->count;
        into->squared_deviations += gap * gap * into->count * more.count / (into->count + more.count);
    }
    into->count += more.count;
    into->sum += more.sum;
    into->squared_deviations += more.squared_deviations;
}

#endif
