#include "model/histogram.h"

#include <math.h>

#include "backend/solver/solver.h"
#include "base/memory.h"
#include "math/statistics.h"

enum { EXACT_BITS = 12, EXACT = 1 << EXACT_BITS, A_DOUBLING = 512, MOST_BARS = 60 };

// An exact distribution has a tail far too thin to see, which must not squeeze the rest into one bar.
static const double thin_tail = 1e-5;

// What is left in a counter after the same weight has been added and taken away by different routes.
static const double rounding_error = 1e-13;

static int counter_of(double value)
{
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    if (value < EXACT)
        return (int)value;
    return EXACT + (exponent - EXACT_BITS - 1) * A_DOUBLING + (int)((2 * fraction - 1) * A_DOUBLING);
}

static double least_in(int counter)
{
    if (counter < EXACT)
        return counter;
    int doublings = (counter - EXACT) / A_DOUBLING, step = (counter - EXACT) % A_DOUBLING;
    return ldexp(1 + (double)step / A_DOUBLING, EXACT_BITS + doublings);
}

tb_histogram tb_histogram_new(int *counter_count, double most)
{
    tb_histogram histogram = {*counter_count, counter_of(most) + 1};
    *counter_count += histogram.count;
    return histogram;
}

void tb_histogram_add(tb_histogram histogram, double *counters, double value, double weight)
{
    counters[histogram.first + counter_of(value)] += weight;
}

// The first counter at which that much has been passed, forgiving the rounding of a sum that should just reach it.
static int reaching(const double *weights, int count, double wanted)
{
    int counter = 0;
    double passed = weights[0];
    while (counter + 1 < count && (passed == 0 || passed < wanted * (1 - 1e-12)))
        passed += weights[++counter];
    return counter;
}

static const tb_value *percentiles_of(const double *weights, int count, double total, tb_arena *arena)
{
    static const struct {
        const char *name;
        double share;
    } marks[] = {{"p5", 0.05}, {"p25", 0.25}, {"p50", 0.5}, {"p75", 0.75}, {"p95", 0.95}, {"p99", 0.99}};
    tb_value *percentiles = tb_object(arena);
    for (int i = 0; i < TB_COUNT(marks); i++)
        tb_put(arena, percentiles, marks[i].name,
               tb_number(arena, least_in(reaching(weights, count, marks[i].share * total))));
    return percentiles;
}

static void add_bar(tb_value *bars, int first, int end, double rate, tb_arena *arena)
{
    tb_value *bar = tb_object(arena);
    tb_put(arena, bar, "from", tb_number(arena, least_in(first)));
    tb_put(arena, bar, "to", tb_number(arena, least_in(end) - 1));
    tb_put(arena, bar, "rate", tb_number(arena, tb_round_digits(rate)));
    tb_append(arena, bars, bar);
}

// The bars are equally wide, except that the last takes in the thin tail.
static const tb_value *bars_of(const double *weights, int count, double total, tb_arena *arena)
{
    int first = reaching(weights, count, 0), last_seen = reaching(weights, count, total * (1 - thin_tail));
    while (weights[count - 1] == 0)
        count--;
    double from = least_in(first), width = ceil((least_in(last_seen) - from + 1) / MOST_BARS);
    tb_value *bars = tb_list(arena);
    for (int end = first; first < count; first = end) {
        double limit = from + width * (floor((least_in(first) - from) / width) + 1), sum = 0;
        while (end < count && (least_in(end) < limit || limit > least_in(last_seen)))
            sum += weights[end++];
        add_bar(bars, first, end, sum / total, arena);
    }
    return bars;
}

const tb_value *tb_describe_histogram(tb_histogram histogram, const double *counters, tb_arena *arena)
{
    double *weights = TB_ARRAY(arena, double, histogram.count), total = 0;
    for (int i = 0; i < histogram.count; i++)
        total += counters[histogram.first + i];
    for (int i = 0; i < histogram.count; i++)
        weights[i] = counters[histogram.first + i] > total * rounding_error ? counters[histogram.first + i] : 0;
    if (total < TB_RAREST)
        return tb_null();
    tb_value *described = tb_object(arena);
    tb_put(arena, described, "percentiles", percentiles_of(weights, histogram.count, total, arena));
    tb_put(arena, described, "histogram", bars_of(weights, histogram.count, total, arena));
    return described;
}
