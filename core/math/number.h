// Rounding as formulas mean it, and powers that come out the same on every processor.
#ifndef TB_MATH_NUMBER_H
#define TB_MATH_NUMBER_H

#include <math.h>

// Designers write decimals and doubles are binary, so 100 * 1.15 falls just short of 115. Rounding forgives that much.
#define TB_FORGIVEN_ERROR 1e-9
#define TB_FORGIVEN_SHARE 1e-15

// Rounds down, unless the fraction reaches `threshold`.
static inline double tb_round_from(double x, double threshold)
{
    double below = floor(x), fraction = x - below, share = fabs(x) * TB_FORGIVEN_SHARE;
    double forgiven = share > TB_FORGIVEN_ERROR ? share : TB_FORGIVEN_ERROR;
    return below + (fraction > 0 && fraction >= threshold - forgiven);
}

static inline double tb_floor(double x)
{
    return tb_round_from(x, 1);
}

static inline double tb_round(double x)
{
    return tb_round_from(x, 0.5);
}

double tb_power(double base, double exponent);
double tb_exponential(double x);
double tb_logarithm(double x);

#endif
