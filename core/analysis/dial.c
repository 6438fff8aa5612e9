#include "analysis/dial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/text.h"
#include "math/number.h"

enum { CLASSIC_LOW = 10, CLASSIC_HIGH = 400 };
static const double farthest_value = 1e9; // no unit has more HP
static const double most_steps = 1e11;    // past this, neighbours would be cut to the same 12 digits

static bool is_fractional(double number)
{
    return isfinite(number) && number != floor(number);
}

static bool is_a_share(const tb_knob *knob)
{
    return !knob->whole && knob->low >= 0 && knob->high <= 1;
}

static void span_axis(tb_dial *dial)
{
    dial->ends[0] = (tb_end){.limit = 0, .given = true};
    dial->ends[1] = (tb_end){.limit = dial->axis.count - 1, .given = true};
}

static int by_number(const void *left, const void *right)
{
    double first = (*(const tb_value *const *)left)->number, second = (*(const tb_value *const *)right)->number;
    return (first > second) - (first < second);
}

// Neighbours, cliffs and turning back mean something only if numbers are in order.
static void sort_numbers(tb_arena *arena, tb_axis *axis)
{
    for (int i = 0; i < axis->labels->count; i++)
        if (axis->labels->items[i]->type != TB_NUMBER)
            return;
    tb_value *sorted = tb_copy_shallow(arena, axis->labels);
    qsort((void *)sorted->items, (size_t)sorted->count, sizeof(const tb_value *), by_number);
    axis->labels = sorted;
}

static int64_t steps_within(double distance, double step)
{
    return (int64_t)fmin(floor(tb_cut(fmax(distance, 0) / step)), most_steps);
}

static bool open_out(tb_study *study, const tb_knob *knob, tb_dial *dial)
{
    tb_axis *axis = &dial->axis;
    if (isnan(knob->value))
        return tb_fail(
            study->error, axis->place->value ? "invalid_value" : "unread_path", axis->field,
            "'%.200s' is not a number that the scenario reads; check its name, or give 'from' and 'to', or 'values'",
            axis->name);
    double low = isnan(axis->from) ? fmax(knob->low, fmin(-farthest_value, knob->value)) : axis->from;
    double high = isnan(axis->to) ? fmin(knob->high, fmax(farthest_value, knob->value)) : axis->to;
    double origin = fmax(low, fmin(high, knob->whole ? tb_round(knob->value) : knob->value));
    if (!axis->step_given)
        axis->step = is_a_share(knob) || (!knob->whole && is_fractional(origin)) ? 0.01 : 1;
    // The first stride is an eighth of the value, since balance seldom needs more.
    int64_t stride = 1 + steps_within(fabs(origin) / 8, axis->step);
    dial->ends[0] = (tb_end){-steps_within(tb_cut_sum(origin, -low), axis->step), !isnan(axis->from), stride, false};
    dial->ends[1] = (tb_end){steps_within(tb_cut_sum(high, -origin), axis->step), !isnan(axis->to), stride, false};
    axis->kind = TB_AXIS_RANGE;
    axis->from = origin;
    return true;
}

static bool lay_out_classic(tb_study *study, tb_dial *dial)
{
    tb_axis *axis = &dial->axis;
    const tb_place *place = axis->place;
    bool enemy_hp = place && place->depth > 1 && strcmp(place->steps[0].key, "enemy") == 0 &&
                    place->steps[place->depth - 1].key && tb_same_name(place->steps[place->depth - 1].key, "hp");
    if (!enemy_hp || axis->kind == TB_AXIS_VALUES || axis->step < 0)
        return tb_fail(study->error, axis->place->value ? "invalid_value" : "unread_path", axis->field,
                       "the classic method tunes a rising range of enemy.hp only; use \"auto\" for anything else");
    axis->kind = TB_AXIS_RANGE;
    axis->from = isnan(axis->from) ? fmin(CLASSIC_LOW, axis->to) : axis->from;
    axis->to = isnan(axis->to) ? fmax(CLASSIC_HIGH, axis->from) : axis->to;
    return tb_axis_set_step(axis, axis->step_given ? axis->step : 1, study->error);
}

static bool lay_out(tb_study *study, const tb_knob *knob, tb_dial *dial)
{
    tb_axis *axis = &dial->axis;
    if (study->settings.method == TB_METHOD_CLASSIC)
        return lay_out_classic(study, dial);
    if (axis->kind == TB_AXIS_VALUES)
        sort_numbers(study->arena, axis);
    if (axis->kind != TB_AXIS_RANGE || axis->step_given || knob->whole)
        return true;
    bool fine = is_a_share(knob) || is_fractional(axis->from) || is_fractional(axis->to) ||
                (is_fractional(knob->value) && fabs(axis->to - axis->from) <= 2);
    return !fine || tb_axis_set_step(axis, 0.01, study->error);
}

bool tb_read_dial(tb_study *study, tb_field vary, tb_dial *dial)
{
    vary.value = vary.value ? vary.value : tb_text(study->arena, "enemy.hp");
    tb_axes axes = tb_read_axes(study, vary, 1);
    if (axes.count == 0)
        return false;
    *dial = (tb_dial){.axis = axes.items[0]};
    tb_knob knob = {.value = NAN};
    if (dial->axis.place) {
        tb_knob_at(study->probe.model, dial->axis.place, &knob);
        bool known = dial->axis.place->value || dial->axis.kind == TB_AXIS_OPEN; // a new one is checked when it is made
        if (known && !tb_require_read(study->probe.model, dial->axis.place, study->error))
            return false;
    }
    dial->present = knob.value;
    if (!lay_out(study, &knob, dial))
        return false;
    if (dial->axis.kind == TB_AXIS_OPEN)
        return open_out(study, &knob, dial);
    span_axis(dial);
    return dial->axis.kind == TB_AXIS_RANGE || tb_require_rows(study, (double)dial->axis.count, vary.path);
}

double tb_dial_distance(const tb_dial *dial, int64_t position)
{
    const tb_axis *axis = &dial->axis;
    double value = axis->from + (double)position * axis->step;
    if (axis->labels)
        value = axis->labels->items[position]->type == TB_NUMBER ? axis->labels->items[position]->number : NAN;
    return isnan(value - dial->present) ? (double)position : fabs(tb_cut_sum(value, -dial->present));
}
