// Every search works on whole positions, and a dimension maps them to values: position p of a range is from + p x step,
// held within the ends, so that a last, shorter step lands on an end. Without both ends, position 0 is the present
// value. Refining a dimension multiplies its positions by ten, so every value that was measured keeps a position.
#include "search/dimension.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "math/number.h"

static const double most_steps = 1e11; // past this, neighbours would be cut to the same 12 digits

// Several dimensions cannot each be followed out to a billion, so an end left out is this near: so many times the
// present value away from it, or so many steps if that is more.
enum { JOINT_REACH = 20, JOINT_STEPS = 100 };

enum { REFINEMENT = 10, FEWEST_FRACTIONAL_STEPS = 4 };
static const double first_fractional_step = 0.01;

static bool is_fractional(double number)
{
    return isfinite(number) && number != floor(number);
}

static bool is_a_share(const tb_parameter *parameter)
{
    return !parameter->whole && parameter->low >= 0 && parameter->high <= 1;
}

static void span_axis(tb_dimension *dimension)
{
    dimension->ends[0] = (tb_end){.limit = 0, .given = true};
    dimension->ends[1] = (tb_end){.limit = dimension->axis.count - 1, .given = true};
}

static int by_number(const void *left, const void *right)
{
    double first = (*(const tb_value *const *)left)->number, second = (*(const tb_value *const *)right)->number;
    return (first > second) - (first < second);
}

// Neighbours, cliffs and turning back mean something only if numbers are in order.
static bool sort_numbers(tb_arena *arena, tb_axis *axis)
{
    for (int i = 0; i < axis->labels->count; i++)
        if (axis->labels->items[i]->type != TB_NUMBER)
            return false;
    tb_value *sorted = tb_copy_shallow(arena, axis->labels);
    qsort((void *)sorted->items, (size_t)sorted->count, sizeof(const tb_value *), by_number);
    axis->labels = sorted;
    return true;
}

static int64_t steps_within(double distance, double step)
{
    return (int64_t)fmin(floor(tb_round_digits(fmax(distance, 0) / step)), most_steps);
}

// The last of them may be shorter than the rest.
static int64_t steps_to_reach(double distance, double step)
{
    return (int64_t)fmin(ceil(tb_round_digits(fmax(distance, 0) / step)), most_steps);
}

// A defence of -3 may play, but it is not what a designer who wrote 2 is asking for.
static void stop_at_zero(const tb_parameter *parameter, tb_dimension *dimension, double *low, double *high)
{
    const tb_axis *axis = &dimension->axis;
    dimension->stops_at_zero[0] = isnan(axis->from) && parameter->value >= 0 && *low < 0 && *high > 0;
    dimension->stops_at_zero[1] = isnan(axis->to) && parameter->value < 0 && *low < 0 && *high > 0;
    *low = dimension->stops_at_zero[0] ? 0 : *low;
    *high = dimension->stops_at_zero[1] ? 0 : *high;
}

static bool open_out(tb_study *study, const tb_parameter *parameter, tb_dimension *dimension)
{
    tb_axis *axis = &dimension->axis;
    if (isnan(parameter->value))
        return tb_fail_no_number(study, axis, TB_PHRASE("'from' and 'to', or 'values'"));
    double low = isnan(axis->from) ? fmax(parameter->low, fmin(-TB_FARTHEST_VALUE, parameter->value)) : axis->from;
    double high = isnan(axis->to) ? fmin(parameter->high, fmax(TB_FARTHEST_VALUE, parameter->value)) : axis->to;
    if (!axis->place || !tb_is_listed(tb_schema_of(study->scenario)->shifts, axis->place->text))
        stop_at_zero(parameter, dimension, &low, &high);
    double origin = fmax(low, fmin(high, parameter->whole ? tb_round(parameter->value) : parameter->value));
    if (!axis->step_given)
        axis->step = dimension->is_float ? first_fractional_step : 1;
    // The first stride is an eighth of the value, since balance seldom needs more.
    int64_t stride = 1 + steps_within(fabs(origin) / 8, axis->step);
    dimension->ends[0] =
        (tb_end){-steps_to_reach(tb_round_sum(origin, -low), axis->step), !isnan(axis->from), .stride = stride};
    dimension->ends[1] =
        (tb_end){steps_to_reach(tb_round_sum(high, -origin), axis->step), !isnan(axis->to), .stride = stride};
    axis->least = fmin(low, origin);
    axis->most = fmax(high, origin);
    axis->kind = TB_AXIS_RANGE;
    axis->from = origin;
    return true;
}

static bool lay_out_for_script(tb_study *study, tb_dimension *dimension)
{
    const tb_script *script = study->settings.script;
    tb_axis *axis = &dimension->axis;
    const tb_place *place = axis->place;
    bool is_its_stat = place && place->depth > 1 && strcmp(place->steps[0].key, script->side) == 0 &&
                       place->steps[place->depth - 1].key &&
                       tb_same_name(place->steps[place->depth - 1].key, script->stat);
    if (!is_its_stat || axis->kind == TB_AXIS_VALUES || axis->step < 0)
        return tb_fail(study->error, place && !place->value ? "unread_path" : "invalid_value", axis->field,
                       "the classic method tunes a rising range of enemy.hp only; use \"auto\" for anything else");
    axis->kind = TB_AXIS_RANGE;
    axis->from = isnan(axis->from) ? fmin(script->low, axis->to) : axis->from;
    axis->to = isnan(axis->to) ? fmax(script->high, axis->from) : axis->to;
    return tb_axis_set_step(axis, axis->step_given ? axis->step : 1, study->error);
}

static const tb_value *rounded_labels(tb_arena *arena, const tb_value *labels)
{
    tb_value *rounded = tb_copy_shallow(arena, labels);
    for (int i = 0; i < labels->count; i++) {
        double number = labels->items[i]->number;
        bool is_number = labels->items[i]->type == TB_NUMBER ||
                         (labels->items[i]->type == TB_TEXT && tb_spells_number(labels->items[i]->text, &number));
        if (is_number && is_fractional(number))
            tb_replace(arena, rounded, i, tb_number(arena, tb_round(number)));
    }
    return rounded;
}

// The value answered must be the one played. Steps under 1 would play each several times, and as its own neighbour.
static bool keep_whole(tb_study *study, tb_axis *axis)
{
    axis->whole = true;
    if (axis->labels)
        axis->labels = rounded_labels(study->arena, axis->labels);
    if (axis->labels || fabs(axis->step) > 1)
        return true;
    axis->from = isnan(axis->from) ? NAN : tb_round(axis->from);
    axis->to = isnan(axis->to) ? NAN : tb_round(axis->to);
    axis->step = 1;
    return axis->kind == TB_AXIS_OPEN || tb_axis_set_step(axis, 1, study->error);
}

// Where the scenario has a formula or nothing, only a variant with a number there can tell what sort of number it is.
static void learn_from_first_point(const tb_study *study, const tb_axis *axis, tb_parameter *parameter)
{
    tb_probe probe = {.scenario = study->scenario};
    tb_error ignored = {0};
    tb_change change;
    tb_changes first = {&change, 0};
    tb_axis_add_changes(axis, 0, &first);
    tb_parameter there = {0};
    if (tb_probe_move(&probe, first, &ignored))
        tb_parameter_at(probe.model, axis->place, &there);
    tb_probe_close(&probe);
    parameter->whole = there.whole;
    parameter->use = there.use;
}

// A power of ten that puts some points inside a narrow range, and is not lost in the digits of a huge one.
static double fractional_step_over(const tb_axis *axis)
{
    double step = first_fractional_step, width = fabs(axis->to - axis->from);
    while (width > 0 && width < FEWEST_FRACTIONAL_STEPS * step)
        step = tb_round_digits(step / REFINEMENT);
    while (step * most_steps < 2 * fmax(fabs(axis->from), fabs(axis->to)))
        step = tb_round_digits(step * REFINEMENT);
    return step;
}

static bool lay_out(tb_study *study, const tb_parameter *parameter, tb_dimension *dimension)
{
    tb_axis *axis = &dimension->axis;
    if (study->settings.script)
        return lay_out_for_script(study, dimension);
    if (parameter->whole && !keep_whole(study, axis))
        return false;
    dimension->unordered = axis->labels && !sort_numbers(study->arena, axis);
    if (axis->kind != TB_AXIS_RANGE)
        return true;
    if (tb_dimension_can_refine(dimension) && !tb_axis_set_step(axis, fractional_step_over(axis), study->error))
        return false;
    axis->least = fmin(axis->from, axis->to);
    axis->most = fmax(axis->from, axis->to);
    axis->count += tb_axis_number(axis, axis->count - 1) != tb_axis_number(axis, axis->count);
    return true;
}

static bool asks_for_fractions(const tb_axis *axis)
{
    for (int i = 0; axis->labels && i < axis->count; i++)
        if (is_fractional(tb_axis_number(axis, i)))
            return true;
    return !axis->labels && (is_fractional(axis->from) || is_fractional(axis->to) || is_fractional(axis->step));
}

// A stat written whole stays whole, since the game may well keep it in an integer.
static bool takes_fractions(const tb_parameter *parameter, const tb_axis *axis)
{
    return !parameter->whole && (parameter->use == TB_PARAMETER_CHANCE || parameter->use == TB_PARAMETER_MULTIPLIER ||
                                 is_a_share(parameter) || is_fractional(parameter->value) || asks_for_fractions(axis));
}

// A case may carry a label or a price along, but cases that change nothing else are all the same fight.
static bool require_a_case_read(tb_study *study, const tb_axis *axis)
{
    const tb_place *unread = NULL;
    for (int i = 0; axis->cases && i < axis->count; i++) {
        for (int j = 0; j < axis->cases[i].count; j++) {
            unread = axis->cases[i].items[j].place;
            if (tb_model_reads(study->probe.model, unread->text))
                return true;
        }
    }
    return !unread || tb_require_read(study->probe.model, unread, study->error);
}

static bool read_dimension(tb_study *study, tb_dimension *dimension)
{
    if (!require_a_case_read(study, &dimension->axis))
        return false;
    tb_parameter parameter = {.value = NAN};
    if (dimension->axis.place) {
        tb_parameter_at(study->probe.model, dimension->axis.place, &parameter);
        bool known = dimension->axis.place->value ||
                     dimension->axis.kind == TB_AXIS_OPEN; // a new one is checked when it is made
        if (known && !tb_require_read(study->probe.model, dimension->axis.place, study->error))
            return false;
        if (isnan(parameter.value) && dimension->axis.kind != TB_AXIS_OPEN)
            learn_from_first_point(study, &dimension->axis, &parameter);
    }
    dimension->present = parameter.value;
    dimension->is_float = takes_fractions(&parameter, &dimension->axis);
    dimension->is_count = parameter.whole || parameter.use == TB_PARAMETER_COUNT;
    if (!lay_out(study, &parameter, dimension))
        return false;
    if (dimension->axis.kind == TB_AXIS_OPEN)
        return open_out(study, &parameter, dimension);
    span_axis(dimension);
    static const double most_figures = 4.5e6; // listed values are all tried, and each one's figures kept
    double count = (double)dimension->axis.count;
    tb_field field = {.path = dimension->axis.field, .error = study->error};
    return dimension->axis.kind == TB_AXIS_RANGE || (tb_require_rows(study, count, field.path) &&
                                                     tb_require_kept(study->probe.model, count, most_figures, field));
}

static void draw_in_open_ends(tb_dimension *dimension)
{
    double reach = fmax(JOINT_STEPS, ceil(JOINT_REACH * fabs(dimension->axis.from / dimension->axis.step)));
    for (tb_end *end = dimension->ends; end < dimension->ends + 2; end++)
        if (!end->given)
            end->limit = (int64_t)fmax(-reach, fmin(reach, (double)end->limit));
}

static bool require_row_kept(const tb_study *study, const tb_axis *axis)
{
    for (int i = 0; axis->cases && i < axis->count; i++)
        if (!tb_require_row_kept(study, axis->cases[i]) || !tb_may_continue(study->runtime, study->error))
            return false;
    return !axis->place || tb_require_row_kept(study, (tb_changes){&(tb_change){.place = axis->place}, 1});
}

bool tb_read_dimensions(tb_study *study, tb_field vary, tb_dimensions *dimensions)
{
    tb_axes axes = tb_read_axes(study, vary, study->settings.script ? 1 : TB_MOST_DIMENSIONS);
    if (axes.count == 0 || (axes.count > 1 && !tb_require_independent(study->arena, axes, study->error)))
        return false;
    *dimensions = (tb_dimensions){TB_ARRAY(study->arena, tb_dimension, axes.count), axes.count};
    for (int i = 0; i < axes.count; i++) {
        dimensions->items[i].axis = axes.items[i];
        if (!require_row_kept(study, &axes.items[i]) || !read_dimension(study, &dimensions->items[i]))
            return false;
        for (int side = 0; side < 2; side++)
            dimensions->items[i].bounds[side] = dimensions->items[i].ends[side].limit;
        if (axes.count > 1)
            draw_in_open_ends(&dimensions->items[i]);
    }
    return true;
}

bool tb_dimension_can_refine(const tb_dimension *dimension)
{
    return dimension->is_float && !dimension->axis.labels && !dimension->axis.step_given;
}

// The last step to an end may have been a short one, which makes fewer than ten finer ones.
static int64_t refined_end(const tb_axis *axis, int64_t end)
{
    int64_t position = end * REFINEMENT, inward = end > 0 ? -1 : 1;
    for (int i = 1; i < REFINEMENT && end != 0; i++)
        if (tb_axis_number(axis, position + inward) == tb_axis_number(axis, position))
            position += inward;
    return position;
}

void tb_dimension_refine(tb_dimension *dimension)
{
    dimension->axis.step = tb_round_digits(dimension->axis.step / REFINEMENT);
    for (int side = 0; side < 2; side++) {
        dimension->ends[side].limit = refined_end(&dimension->axis, dimension->ends[side].limit);
        dimension->bounds[side] = refined_end(&dimension->axis, dimension->bounds[side]);
    }
}

int64_t tb_dimension_refined_position(const tb_dimension *dimension, int64_t position)
{
    int64_t low = dimension->ends[0].limit, high = dimension->ends[1].limit;
    position *= REFINEMENT;
    return position < low ? low : position > high ? high : position;
}

// Near the farthest value a step may gain too little to tell, so the best point can lie just short of it.
bool tb_dimension_is_at_reach(const tb_dimension *dimension, int64_t position)
{
    int side = position > 0;
    bool is_drawn_in = position == dimension->ends[side].limit && position != dimension->bounds[side];
    bool is_far = position != 0 && fabs(tb_axis_number(&dimension->axis, position)) >= TB_FARTHEST_VALUE / 2;
    return !dimension->ends[side].given && (is_drawn_in || is_far);
}

bool tb_dimension_reach_further(tb_dimension *dimension, int64_t position)
{
    int side = position > 0;
    int64_t bound = dimension->bounds[side];
    if (position != dimension->ends[side].limit || position == bound)
        return false;
    dimension->ends[side].limit = llabs(position) * JOINT_REACH < llabs(bound) ? position * JOINT_REACH : bound;
    return true;
}

static double span_of(const tb_dimension *dimension)
{
    return (double)(dimension->ends[1].limit - dimension->ends[0].limit);
}

double tb_dimensions_size(const tb_dimensions *dimensions)
{
    double size = 1;
    for (int i = 0; i < dimensions->count; i++)
        size *= span_of(&dimensions->items[i]) + 1;
    return size;
}

double tb_dimension_distance(const tb_dimension *dimension, int64_t position)
{
    double value = tb_axis_number(&dimension->axis, position);
    if (isnan(value - dimension->present))
        return (double)position / fmax(1, span_of(dimension));
    return fabs(tb_round_sum(value, -dimension->present)) / (dimension->present != 0 ? fabs(dimension->present) : 1);
}

int64_t tb_dimension_start(const tb_dimension *dimension)
{
    int64_t low = dimension->ends[0].limit, high = dimension->ends[1].limit;
    if (dimension->unordered || isnan(dimension->present))
        return dimension->unordered ? low : (low + high) / 2;
    if (!dimension->axis.labels)
        return (int64_t)fmax(
            (double)low, fmin((double)high, round((dimension->present - dimension->axis.from) / dimension->axis.step)));
    while (low < high && tb_dimension_distance(dimension, low + 1) <= tb_dimension_distance(dimension, low))
        low++;
    return low;
}

// An eighth of the value, since balance seldom needs more. Near 0 that says nothing, so the range has a say too.
double tb_dimension_stride(const tb_dimension *dimension, int64_t position)
{
    if (dimension->axis.labels)
        return ceil((span_of(dimension) + 1) / 16);
    return fmax(
        1, fmax(fabs(tb_axis_number(&dimension->axis, position) / dimension->axis.step) / 8, span_of(dimension) / 400));
}
