#include "math/statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double z = 1.959963984540054; // the 97.5th percentile of the normal distribution

static double cut_by_printing(double number)
{
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.11e", number);
    return strtod(digits, NULL);
}

// Powers of ten up to 1e22 are exact, so the division gives the double nearest to the decimal.
static double cut_at(double number, double size)
{
    if (number == 0 || !isfinite(number))
        return number + 0.0;
    if (size < 1e-11 || size >= 1e12)
        return cut_by_printing(number);
    double scale = 1;
    while (size * scale < 1e11 && scale < 1e22)
        scale *= 10;
    return rint(number * scale) / scale + 0.0; // adding zero turns -0 into 0
}

double tb_round_digits(double number)
{
    return cut_at(number, fabs(number));
}

double tb_round_sum(double left, double right)
{
    double sum = left + right;
    return cut_at(sum, fmax(fabs(sum), fmax(fabs(left), fabs(right))));
}

double tb_student_t(double freedom)
{
    static const double few[] = {12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818,
                                 2.4469119,  2.3646243, 2.3060041, 2.2621572};
    if (freedom < 10)
        return few[freedom < 1 ? 0 : (int)freedom - 1];
    // Fisher's expansion in powers of 1 / freedom, good to 1e-5 from ten on.
    double square = z * z;
    double first = (square + 1) / 4;
    double second = ((5 * square + 16) * square + 3) / 96;
    double third = (((3 * square + 19) * square + 17) * square - 15) / 384;
    double fourth = ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160;
    return z * (1 + (first + (second + (third + fourth / freedom) / freedom) / freedom) / freedom);
}

static tb_interval around(double middle, double reach)
{
    return (tb_interval){middle - reach, middle + reach};
}

tb_interval tb_rate_interval(tb_tally tally)
{
    if (tally.count < 1)
        return around(NAN, NAN);
    double padded = tally.count + z * z;
    double reach = z * sqrt(tally.sum * (tally.count - tally.sum) / tally.count + z * z / 4) / padded;
    tb_interval interval = around((tally.sum + z * z / 2) / padded, reach);
    return (tb_interval){tally.sum == 0 ? 0 : interval.low, tally.sum == tally.count ? 1 : interval.high};
}

// An outcome with a chance of up to z^2 / count may well be missing from a sample. How far off it would lie is unknown:
// one unit is assumed (less if all the spread seen is less), or the size of the mean if no spread was seen at all.
static double unseen_reach(tb_tally tally)
{
    double distance = fmin(1, sqrt(tally.squared_deviations));
    if (!(tally.squared_deviations > 0))
        distance = fmax(1, fabs(tally.sum / tally.count));
    return distance * z * z / tally.count;
}

static double variance_of_mean(tb_tally tally)
{
    return tally.squared_deviations / (tally.count - 1) / tally.count;
}

static double reach_of(double variance, double count, double unseen)
{
    double t = tb_student_t(count - 1);
    return sqrt(t * t * fmax(variance, 0) + unseen * unseen);
}

tb_interval tb_mean_interval(tb_tally tally)
{
    if (tally.count < 2)
        return around(NAN, NAN);
    return around(tally.sum / tally.count, reach_of(variance_of_mean(tally), tally.count, unseen_reach(tally)));
}

tb_interval tb_rate_change_interval(tb_tally differences)
{
    if (differences.count < 1)
        return around(NAN, NAN);
    double discordant = rint(differences.squared_deviations + differences.sum * differences.sum / differences.count);
    double padded = differences.count + 2, change = differences.sum / padded;
    tb_interval interval = around(change, z * sqrt(((discordant + 2) / padded - change * change) / padded));
    return (tb_interval){fmax(interval.low, -1), fmin(interval.high, 1)};
}

static double mean_of(tb_tally tally)
{
    return tally.sum / tally.count;
}

// The delta method: each mean is a ratio of two sums over the trials, and only shared trials tie the two together.
static double covariance_of_means(const tb_pairs *pairs)
{
    if (pairs->differences.count == 0)
        return 0;
    double within = (pairs->shared_before.squared_deviations + pairs->shared_after.squared_deviations -
                     pairs->differences.squared_deviations) /
                    2;
    double between = pairs->differences.count * (mean_of(pairs->shared_before) - mean_of(pairs->before)) *
                     (mean_of(pairs->shared_after) - mean_of(pairs->after));
    return (within + between) / pairs->before.count / pairs->after.count;
}

tb_interval tb_mean_change_interval(const tb_pairs *pairs)
{
    double fewer = fmin(pairs->before.count, pairs->after.count);
    if (fewer < 2)
        return around(NAN, NAN);
    if (pairs->differences.count == fmax(pairs->before.count, pairs->after.count))
        return tb_mean_interval(pairs->differences);
    double variance = variance_of_mean(pairs->before) + variance_of_mean(pairs->after) - 2 * covariance_of_means(pairs);
    double unseen = fmax(unseen_reach(pairs->before), unseen_reach(pairs->after));
    return around(mean_of(pairs->after) - mean_of(pairs->before), reach_of(variance, fewer, unseen));
}

// Wilson's half-width, z sqrt(n p q + z^2 / 4) / (n + z^2), is below z sqrt(n p q + z^2 / 4) / n, which solves for n.
double tb_trials_for_rate(double rate, double precision)
{
    double spread = rate * (1 - rate);
    return ceil(z * z * (spread + sqrt(spread * spread + precision * precision)) / (2 * precision * precision));
}

double tb_trials_for_mean(tb_tally tally, double trials, double precision)
{
    if (tally.count < 2)
        return NAN;
    // The first part of the reach shrinks with the root of the count and the second with the count itself.
    double seen = reach_of(variance_of_mean(tally), tally.count, 0) / precision;
    double unseen = unseen_reach(tally) / precision, half = seen * seen / 2;
    return ceil(trials * (half + sqrt(half * half + unseen * unseen)));
}
