#include "search/balance/knob.h"

#include <math.h>

#include "math/number.h"
#include "math/statistics.h"

static const double bend = 1.0 / 32;    // the share of the present value under which offsets are no longer logarithms
static const double steps_at_zero = 10; // that count as a change in full proportion, for a value that is zero
static const double most_steps = 1e11;  // past this, neighbours would be cut to the same 12 digits

double tb_signed_logarithm(double x)
{
    double size = fmin(fabs(x), 1e150);
    return copysign(tb_logarithm(size + sqrt(size * size + 1)), x);
}

double tb_knob_value(const tb_knob *knob, int64_t position)
{
    if (knob->listed)
        return knob->listed[position];
    if (position == knob->extra)
        return knob->present;
    double multiple = knob->first + (double)(position - (position > knob->extra));
    return knob->step == floor(knob->step) ? multiple * knob->step : tb_round_digits(multiple * knob->step);
}

double tb_knob_offset(const tb_knob *knob, int64_t position)
{
    return tb_signed_logarithm(tb_knob_value(knob, position) / knob->scale) - knob->origin;
}

double tb_knob_gradient(const tb_knob *knob, int64_t position)
{
    double value = tb_knob_value(knob, position);
    return sqrt(value * value + knob->scale * knob->scale);
}

int64_t tb_knob_at_least(const tb_knob *knob, double value)
{
    int64_t low = 0, high = knob->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (tb_knob_value(knob, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t tb_knob_at(const tb_knob *knob, double offset)
{
    double power = tb_exponential(knob->origin + offset);
    int64_t above = tb_knob_at_least(knob, knob->scale * (power - 1 / power) / 2);
    if (above == 0 || above == knob->count)
        return above ? above - 1 : 0;
    return tb_knob_offset(knob, above) - offset < offset - tb_knob_offset(knob, above - 1) ? above : above - 1;
}

int64_t tb_knob_moved(const tb_knob *knob, int64_t position, double offset)
{
    int64_t moved = tb_knob_at(knob, tb_knob_offset(knob, position) + offset);
    if (moved == position && offset != 0)
        moved += offset > 0 ? position + 1 < knob->count : -(position > 0);
    return moved;
}

static tb_knob centred(tb_knob knob)
{
    knob.scale = knob.present != 0 ? bend * fabs(knob.present) : steps_at_zero * knob.step;
    knob.origin = tb_signed_logarithm(knob.present / knob.scale);
    knob.home = tb_knob_at(&knob, 0);
    return knob;
}

tb_knob tb_knob_of_steps(double present, double low, double high, double step)
{
    double first = fmax(-most_steps, ceil(tb_round_digits(low / step))) + 0.0; // the sum turns -0 into 0
    double last = fmin(most_steps, floor(tb_round_digits(high / step)));
    int64_t count = (int64_t)fmax(0, last - first + 1);
    tb_knob knob = {present, .step = step, .first = first, .count = count, .extra = count};
    int64_t own = tb_knob_at_least(&knob, present);
    if (present >= low && present <= high && (own == count || tb_knob_value(&knob, own) != present)) {
        knob.extra = own;
        knob.count++;
    }
    return centred(knob);
}

tb_knob tb_knob_of_values(double present, const double *values, int count)
{
    double span = values[count - 1] - values[0];
    return centred((tb_knob){present, values, .step = span > 0 ? span / steps_at_zero : 1, .count = count, count});
}
