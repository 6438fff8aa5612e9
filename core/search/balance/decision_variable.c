#include "search/balance/decision_variable.h"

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

double tb_position_value(const tb_decision_variable *variable, int64_t position)
{
    if (variable->listed)
        return variable->listed[position];
    if (position == variable->extra)
        return variable->present;
    double multiple = variable->first + (double)(position - (position > variable->extra));
    return variable->step == floor(variable->step) ? multiple * variable->step
                                                   : tb_round_digits(multiple * variable->step);
}

double tb_position_offset(const tb_decision_variable *variable, int64_t position)
{
    return tb_signed_logarithm(tb_position_value(variable, position) / variable->scale) - variable->origin;
}

double tb_position_gradient(const tb_decision_variable *variable, int64_t position)
{
    double value = tb_position_value(variable, position);
    return sqrt(value * value + variable->scale * variable->scale);
}

int64_t tb_position_at_least(const tb_decision_variable *variable, double value)
{
    int64_t low = 0, high = variable->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (tb_position_value(variable, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t tb_position_at(const tb_decision_variable *variable, double offset)
{
    double power = tb_exponential(variable->origin + offset);
    int64_t above = tb_position_at_least(variable, variable->scale * (power - 1 / power) / 2);
    if (above == 0 || above == variable->count)
        return above ? above - 1 : 0;
    return tb_position_offset(variable, above) - offset < offset - tb_position_offset(variable, above - 1) ? above
                                                                                                           : above - 1;
}

int64_t tb_position_moved(const tb_decision_variable *variable, int64_t position, double offset)
{
    int64_t moved = tb_position_at(variable, tb_position_offset(variable, position) + offset);
    if (moved == position && offset != 0)
        moved += offset > 0 ? position + 1 < variable->count : -(position > 0);
    return moved;
}

static tb_decision_variable centred(tb_decision_variable variable)
{
    variable.scale = variable.present != 0 ? bend * fabs(variable.present) : steps_at_zero * variable.step;
    variable.origin = tb_signed_logarithm(variable.present / variable.scale);
    variable.home = tb_position_at(&variable, 0);
    return variable;
}

tb_decision_variable tb_decision_variable_of_steps(double present, double low, double high, double step)
{
    double first = fmax(-most_steps, ceil(tb_round_digits(low / step))) + 0.0; // the sum turns -0 into 0
    double last = fmin(most_steps, floor(tb_round_digits(high / step)));
    int64_t count = (int64_t)fmax(0, last - first + 1);
    tb_decision_variable variable = {present, .step = step, .first = first, .count = count, .extra = count};
    int64_t own = tb_position_at_least(&variable, present);
    if (present >= low && present <= high && (own == count || tb_position_value(&variable, own) != present)) {
        variable.extra = own;
        variable.count++;
    }
    return centred(variable);
}

tb_decision_variable tb_decision_variable_of_values(double present, const double *values, int count)
{
    double span = values[count - 1] - values[0];
    return centred(
        (tb_decision_variable){present, values, .step = span > 0 ? span / steps_at_zero : 1, .count = count, count});
}
