#include "measure/paired.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "math/number.h"

static bool is_paired_rate(tb_measure_kind kind, const tb_outcome *outcome)
{
    return kind == TB_MEASURE_RATE && outcome->pairs.differences.count == outcome->trials;
}

tb_interval tb_change_interval(tb_measure_kind kind, const tb_outcome *outcome)
{
    tb_interval sampled = is_paired_rate(kind, outcome) ? tb_rate_change_interval(outcome->pairs.differences)
                                                        : tb_mean_change_interval(&outcome->pairs);
    if (!outcome->has_doubt || isnan(sampled.low))
        return sampled;
    return (tb_interval){fmin(sampled.low, outcome->doubt.low), fmax(sampled.high, outcome->doubt.high)};
}

void tb_write_change(tb_arena *arena, tb_measure_kind kind, double before, const tb_outcome *outcome, tb_value *entry)
{
    tb_put(arena, entry, "change", tb_number(arena, tb_round_sum(outcome->metric.mean, -before)));
    if (outcome->trials == 0)
        return;
    tb_interval interval = tb_change_interval(kind, outcome);
    tb_put(arena, entry, "interval", tb_write_interval(arena, interval));
    tb_put(arena, entry, "significant", tb_boolean(interval.low > 0 || interval.high < 0));
}

// A Chebyshev fit to erfc. The C library's own differs in its last bits from one platform to another.
double tb_normal_tails(double distance)
{
    static const double terms[] = {0.17087277,  -0.82215223, 1.48851587, -1.13520398, 0.27886807,
                                   -0.18628806, 0.09678418,  0.37409196, 1.00002368,  -1.26551223};
    double x = fabs(distance) / sqrt(2), t = 1 / (1 + x / 2), sum = 0;
    for (int i = 0; i < TB_COUNT(terms); i++)
        sum = sum * t + terms[i];
    return fmin(1, t * tb_exponential(sum - x * x));
}

// The spread is read from the end nearer to 0, since the far end of a rate's interval may have been cut off at 1.
double tb_change_p_value(tb_measure_kind kind, const tb_outcome *outcome)
{
    static const double errors_to_an_end = 1.959963984540054;
    tb_interval interval = tb_change_interval(kind, outcome);
    tb_tally differences = outcome->pairs.differences;
    double middle =
        is_paired_rate(kind, outcome) ? differences.sum / (differences.count + 2) : (interval.low + interval.high) / 2;
    double reach = middle > 0 ? middle - interval.low : interval.high - middle;
    if (isnan(reach) || middle == 0)
        return 1;
    return reach > 0 ? tb_normal_tails(errors_to_an_end * middle / reach) : 0;
}

bool tb_exactly_apart(double first, double second)
{
    return fabs(first - second) > 2e-9 * fmax(1, fmax(fabs(first), fabs(second)));
}

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

double tb_holm_threshold(double *p_values, int count, int family)
{
    if (count > 1)
        qsort(p_values, (size_t)count, sizeof *p_values, ascending);
    int passed = 0;
    while (passed < count && p_values[passed] * (family - passed) <= 0.05)
        passed++;
    return passed ? p_values[passed - 1] : -1;
}
