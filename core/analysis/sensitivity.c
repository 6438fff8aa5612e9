// sensitivity: how far the metric moves when each path is nudged up and down, or each axis is run through, alone.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "math/number.h"
#include "measure/paired.h"
#include "search/search.h"
#include "study/axis.h"
#include "study/idle.h"
#include "variant/nudge.h"

enum { MOST_EFFECTS = 2000, MOST_FIGURES = 450000, GROUP = TB_MOST_SAMPLED_TOGETHER - 1 };

// A learned player has little to gain by adapting to a nudge of up to this part of a value, and less than two trainings
// differ by. So the base's plays it, and the change is free of that noise.
static const double most_held_nudge = 0.15;

typedef struct effect {
    tb_axis axis;
    int order; // in the request
    tb_nudged nudged;
    tb_nudge nudges[2]; // up, then down, if the axis is open

    tb_value *entries; // one for each variant measured
    double lowest, highest;
    bool lacks_metric; // in some variant
} effect;

typedef struct variant {
    effect *effect;
    int64_t index;
} variant;

typedef struct sensitivity_plan {
    effect *effects;
    int count;
    double by, step; // NaN unless a step is given
    double variants, precision;
    double rows; // the variants of axes, each of which keeps a whole result
    tb_field vary;

    tb_study *study;
    tb_outcome base;
    tb_value *base_result;
    variant *queue;             // every variant, effect by effect
    int taken;                  // of those, so far
    int first, end, group_size; // of those now being measured
} sensitivity_plan;

static bool is_nudged(const effect *of)
{
    return of->axis.kind == TB_AXIS_OPEN;
}

static int64_t variant_count(const effect *of)
{
    return is_nudged(of) ? 2 : of->axis.count;
}

static bool find_parameter(tb_study *study, effect *of)
{
    const tb_axis *axis = &of->axis;
    if (!isnan(axis->from) || !isnan(axis->to))
        return tb_fail(study->error, "missing_field", axis->field, "give both 'from' and 'to', or neither");
    if (!axis->place->value && !tb_require_read(study->probe.model, axis->place, study->error))
        return false;
    if (!tb_find_nudged(study->probe.model, axis->place, &of->nudged))
        return tb_fail_no_number(study, axis, TB_PHRASE("{path, values}"));
    return tb_may_continue(study->runtime, study->error);
}

static tb_nudge_size size_for(const tb_study *study, const sensitivity_plan *plan, const effect *of)
{
    return (tb_nudge_size){plan->by, of->axis.step_given ? of->axis.step : plan->step, of->axis.step_given,
                           study->settings.script != NULL};
}

static bool read_effect(tb_study *study, const sensitivity_plan *plan, effect *of)
{
    if (plan->vary.value && !tb_require_axes_read(study, (tb_axes){&of->axis, 1}))
        return false;
    if (!is_nudged(of))
        return tb_require_points(&of->axis, study->error);
    return find_parameter(study, of) &&
           (tb_can_nudge(&of->nudged, size_for(study, plan, of)) ||
            tb_fail(study->error, "missing_field", of->axis.field,
                    "'%.200s' is 0, and a fraction of 0 moves nothing; give a 'step'", of->axis.place->path));
}

// Each nudge is compiled to see whether it is allowed, so this is left out of reading, which a job's submitter waits
// for.
static bool find_nudges(tb_study *study, const sensitivity_plan *plan, effect *of)
{
    for (int i = 0; i < 2 && tb_may_continue(study->runtime, study->error); i++)
        of->nudges[i] =
            tb_find_nudge(study->arena, study->scenario, &of->nudged, size_for(study, plan, of), i ? -1 : 1);
    return !tb_failed(study->error);
}

// Such a number says which one something is, and has no more or less.
static bool is_identifier(const char *path)
{
    const char *dot = strrchr(path, '.'), *underscore = strrchr(path, '_');
    return (dot && tb_same_name(dot, ".index")) || (underscore && tb_same_name(underscore, "_id"));
}

static tb_axes every_given_stat(tb_study *study, tb_field vary)
{
    int count = 0;
    const tb_parameter *parameters = tb_model_parameters(study->probe.model, &count);
    tb_axes axes = {TB_ARRAY(study->arena, tb_axis, count), 0};
    for (int i = 0; i < count; i++) {
        double value = parameters[i].is_formula ? parameters[i].worked_out : parameters[i].value;
        bool is_wanted = parameters[i].given && value != 0 && !is_identifier(parameters[i].path);
        const tb_place *place = is_wanted ? tb_place_of_parameter(study->scenario, &parameters[i], vary) : NULL;
        if (place)
            axes.items[axes.count++] = (tb_axis){.kind = TB_AXIS_OPEN,
                                                 .name = place->path,
                                                 .field = vary.path,
                                                 .place = place,
                                                 .from = NAN,
                                                 .to = NAN,
                                                 .most_changes = 1};
    }
    return axes;
}

static void read_sizes(tb_field request, sensitivity_plan *plan)
{
    tb_field by = tb_member(request, "by"), step = tb_member(request, "step");
    plan->by = tb_read_number(by, -DBL_MAX, DBL_MAX, 0.1);
    plan->step = tb_read_number(step, -DBL_MAX, DBL_MAX, NAN);
    if (plan->by <= 0 || plan->by > 1)
        tb_field_fail(by, TB_PHRASE("a fraction above 0 and up to 1 (0.1 or \"10%\" for ten percent)"));
    if (plan->step <= 0 || plan->step > 1e15)
        tb_field_fail(step, TB_PHRASE("an amount above 0 and up to 1e15"));
    if (by.value && step.value)
        tb_fail(request.error, "invalid_value", step.path, "give the fraction 'by' or the amount 'step', not both");
}

static void *read_sensitivity(tb_study *study, tb_field request)
{
    sensitivity_plan *plan = TB_NEW(study->arena, sensitivity_plan);
    read_sizes(request, plan);
    if (!tb_study_open(study, (tb_changes){0}))
        return NULL;
    tb_field vary = tb_member(request, "vary");
    tb_axes axes = vary.value ? tb_read_axes(study, vary, MOST_EFFECTS) : every_given_stat(study, vary);
    plan->effects = TB_ARRAY(study->arena, effect, axes.count);
    plan->count = axes.count;
    plan->vary = vary;
    plan->precision = study->settings.precision;
    for (int i = 0; i < axes.count; i++) {
        effect *of = &plan->effects[i];
        *of = (effect){.axis = axes.items[i], .order = i};
        plan->variants += (double)variant_count(of);
        plan->rows += is_nudged(of) ? 0 : (double)variant_count(of);
        if (!read_effect(study, plan, of))
            return NULL;
    }
    if (tb_require_rows(study, plan->variants, vary.path) &&
        tb_require_kept(study->probe.model, plan->rows, MOST_FIGURES, vary))
        tb_study_expect_runs(study, plan->variants + 1);
    return plan;
}

static tb_changes changes_of(variant to, tb_arena *arena)
{
    const tb_axis *axis = &to.effect->axis;
    tb_changes changes = {TB_ARRAY(arena, tb_change, axis->most_changes), 0};
    if (!is_nudged(to.effect))
        tb_axis_add_changes(axis, to.index, &changes);
    else if (!to.effect->nudges[to.index].obstacle)
        changes.items[changes.count++] = (tb_change){axis->place, .value = to.effect->nudges[to.index].value};
    return changes;
}

static void record(tb_study *study, sensitivity_plan *plan, variant which, const tb_measured *measured)
{
    const tb_outcome *outcome = &measured->outcome;
    tb_arena *arena = study->arena;
    effect *of = which.effect;
    tb_value *entry = tb_object(arena);
    if (is_nudged(of)) {
        tb_put(arena, entry, "value", of->nudges[which.index].value);
        tb_put(arena, entry, "capped", tb_boolean(of->nudges[which.index].capped));
    } else {
        tb_value *at = tb_object(arena);
        tb_put(arena, at, of->axis.name, tb_axis_label(arena, &of->axis, which.index));
        tb_put(arena, entry, "at", at);
        study->place = at;
        tb_study_add_result(study, measured, entry);
        study->place = NULL;
    }
    tb_check_precision(study, outcome, plan->precision);
    tb_write_change(arena, study->metric_kind, plan->base.metric.mean, outcome, entry);
    tb_append(arena, of->entries, entry);
    of->lacks_metric |= isnan(outcome->metric.mean);
    of->lowest = fmin(of->lowest, outcome->metric.mean);
    of->highest = fmax(of->highest, outcome->metric.mean);
}

static bool is_slight(variant to)
{
    const tb_nudge *nudge = &to.effect->nudges[is_nudged(to.effect) ? to.index : 0];
    double present = to.effect->nudged.parameter.value;
    return is_nudged(to.effect) &&
           (nudge->obstacle || (nudge->value->type == TB_NUMBER &&
                                fabs(nudge->value->number - present) <= most_held_nudge * fabs(present)));
}

// Sampled variants are played beside the base a few at a time: pairing then needs no record of every trial.
static void describe_group(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    const sensitivity_plan *plan = context;
    group->is_paired = group->settings.method != TB_METHOD_EXACT;
    group->count = group->is_paired;
    int first = plan->first + (int)index * plan->group_size;
    for (int i = first; i < first + plan->group_size && i < plan->end; i++) {
        group->settings.coaching.held |= (unsigned)is_slight(plan->queue[i]) << group->count;
        group->is_written[group->count] = !is_nudged(plan->queue[i].effect);
        group->changes[group->count++] = changes_of(plan->queue[i], arena);
    }
}

static bool admit(void *context, const tb_model *model, tb_error *error)
{
    const sensitivity_plan *plan = context;
    tb_field vary = plan->vary;
    vary.error = error;
    return tb_require_kept(model, plan->rows, MOST_FIGURES, vary);
}

static bool take_group(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)index, (void)scratch;
    sensitivity_plan *plan = context;
    measured += plan->study->settings.method != TB_METHOD_EXACT;
    for (int i = 0; i < plan->group_size && plan->taken < plan->end; i++)
        record(plan->study, plan, plan->queue[plan->taken++], &measured[i]);
    return true;
}

// The variants from the next that is to be taken, up to `end`.
static bool measure_up_to(tb_study *study, sensitivity_plan *plan, int end)
{
    plan->first = plan->taken;
    plan->end = end;
    int groups = (end - plan->first + plan->group_size - 1) / plan->group_size;
    return tb_study_measure(study,
                            (tb_variants){plan, 0, groups, describe_group, take_group, .admit = admit,
                                          .first_window = study->settings.method == TB_METHOD_EXACT || plan->first > 0,
                                          .is_large = plan->group_size < GROUP});
}

// A nudge may fail only in play, as when it leads to a key that a table lacks. It then stays at the present value.
// One that is only too large to solve can be played, and leaving it out would understate the swing.
static bool withdraw(tb_study *study, variant which)
{
    tb_error *error = study->error;
    if (!is_nudged(which.effect) || which.effect->nudges[which.index].obstacle || !tb_is_refusal(error))
        return false;
    which.effect->nudges[which.index] = tb_no_nudge(study->arena, &which.effect->nudged, error);
    *error = (tb_error){0};
    return true;
}

// The variants of a group that has failed are measured one by one, to find which is at fault.
static bool measure_playable(tb_study *study, sensitivity_plan *plan)
{
    int count = (int)plan->variants;
    while (!measure_up_to(study, plan, count)) {
        if (tb_failed_with(study->error, TB_ERROR_STOPPED))
            return false;
        *study->error = (tb_error){0};
        for (int end = (int)fmin(count, plan->taken + plan->group_size); plan->taken < end;)
            if (!measure_up_to(study, plan, plan->taken + 1) &&
                !(withdraw(study, plan->queue[plan->taken]) && measure_up_to(study, plan, plan->taken + 1)))
                return false;
    }
    return true;
}

static bool raise_trials_for(tb_study *study, variant which, double *most)
{
    tb_probe probe = {.scenario = study->scenario, .options = study->probe.options};
    tb_workplace at = tb_study_workplace(study, tb_arena_new());
    tb_settings settings = study->settings;
    settings.coaching.held = is_slight(which);
    bool is_settled = tb_may_continue(at.runtime, at.error) &&
                      tb_probe_move(&probe, changes_of(which, at.arena), at.error) &&
                      tb_raise_trials(&probe, settings, at, most);
    tb_probe_close(&probe);
    tb_arena_free(at.arena);
    return is_settled;
}

static bool settle_trials(tb_study *study, sensitivity_plan *plan, tb_workplace at)
{
    if (study->settings.method == TB_METHOD_EXACT || study->settings.precision == 0)
        return true;
    double most = 0;
    if (!tb_raise_trials(&study->probe, study->settings, at, &most))
        return false;
    for (effect *of = plan->effects; of < TB_END(plan->effects, plan->count); of++)
        for (int64_t index = 0; index < variant_count(of); index++)
            if (!raise_trials_for(study, (variant){of, index}, &most) && !withdraw(study, (variant){of, index}))
                return false;
    return tb_accept_trials(&study->settings, most, study->error);
}

// Every variant starts from the base's player, whose training takes as long as several of them.
static bool learn_base(tb_study *study, const sensitivity_plan *plan, tb_workplace at)
{
    tb_settings settings = study->settings;
    if (settings.method != TB_METHOD_SAMPLED || !tb_model_learns(study->probe.model))
        return true;
    settings.weight = 1 / (1 - TB_LEARNING_SHARE);
    tb_study_guess_runs(study, settings.weight + 1 + plan->variants + ceil(plan->variants / plan->group_size));
    study->settings.coaching.start = tb_learn_fight(&study->probe, &settings, at);
    return study->settings.coaching.start != NULL;
}

static bool measure_base(tb_study *study, sensitivity_plan *plan)
{
    tb_workplace at = tb_study_workplace(study, study->arena);
    if (!learn_base(study, plan, at) || !settle_trials(study, plan, at) ||
        !tb_measure_variant(&study->probe, &study->settings, at, &plan->base) ||
        !tb_study_can_afford(study, plan->base.work * 2 * plan->count))
        return false;
    plan->base_result = tb_object(study->arena);
    tb_study_write_result(study, study->probe.model, &plan->base, plan->base_result);
    tb_check_precision(study, &plan->base, plan->precision);
    return true;
}

static bool measure_all(tb_study *study, void *data)
{
    sensitivity_plan *plan = data;
    bool exact = study->settings.method == TB_METHOD_EXACT;
    if (!tb_probe_move(&study->probe, (tb_changes){0}, study->error))
        return false;
    plan->taken = 0;
    plan->group_size = exact ? 1 : tb_most_partners(study->probe.model);
    tb_meter_expect(study->meter, 1 + plan->variants + (exact ? 0 : ceil(plan->variants / plan->group_size)));
    if (!measure_base(study, plan))
        return false;
    for (effect *of = plan->effects; of < TB_END(plan->effects, plan->count); of++) {
        of->entries = tb_list(study->arena);
        of->lacks_metric = false;
        of->lowest = of->highest = is_nudged(of) ? plan->base.metric.mean : NAN;
    }
    return measure_playable(study, plan);
}

static double swing_of(const effect *of)
{
    return tb_round_sum(of->highest, -of->lowest);
}

static int by_swing(const void *left, const void *right)
{
    double first = fmax(swing_of(left), -1), second = fmax(swing_of(right), -1); // one with no swing goes last
    return first != second ? (first < second) - (first > second)
                           : ((const effect *)left)->order - ((const effect *)right)->order;
}

static void warn_of_misleading_swing(tb_study *study, const effect *of)
{
    const char *path = is_nudged(of) ? tb_format(study->arena, "scenario.%s", of->axis.place->text) : of->axis.field;
    tb_axis_check_end(study, &of->axis);
    const char *obstacle = of->nudges[0].obstacle ? of->nudges[0].obstacle : of->nudges[1].obstacle;
    if (obstacle)
        tb_study_warn(study, "not_moved", path,
                      tb_message(study->arena, "a nudge of this value cannot be played, so the swing leaves it out: %s",
                                 obstacle));
    if (of->lacks_metric)
        tb_study_warn(study, "metric_missing", path,
                      TB_PHRASE("at some of these values no fight gives the metric, so the swing leaves them out"));
    else if (is_nudged(of) && !obstacle && swing_of(of) == 0)
        tb_study_warn(study, "no_effect", path,
                      TB_PHRASE("neither nudge changed the metric, but rounding can swallow a small one; "
                                "try a larger 'by' or 'step' before ruling this value out"));
}

static const tb_value *write_effect(tb_study *study, const effect *of)
{
    tb_arena *arena = study->arena;
    tb_value *written = tb_object(arena);
    if (is_nudged(of)) {
        tb_put(arena, written, "path", tb_text(arena, of->axis.place->path));
        tb_put(arena, written, "value", tb_present_value(arena, &of->nudged));
        tb_put(arena, written, "up", of->entries->items[0]);
        tb_put(arena, written, "down", of->entries->items[1]);
    } else {
        tb_put(arena, written, "name", tb_text(arena, of->axis.name));
        tb_put(arena, written, "rows", of->entries);
    }
    tb_put(arena, written, "swing", tb_number(arena, swing_of(of)));
    warn_of_misleading_swing(study, of);
    return written;
}

static bool run_sensitivity(tb_study *study, void *data, tb_value *answer)
{
    sensitivity_plan *plan = data;
    plan->study = study;
    plan->queue = TB_ARRAY(study->arena, variant, plan->variants);
    variant *next = plan->queue;
    for (effect *of = plan->effects; of < TB_END(plan->effects, plan->count); of++)
        for (int64_t index = 0; index < variant_count(of); index++)
            *next++ = (variant){of, index};
    for (effect *of = plan->effects; of < TB_END(plan->effects, plan->count); of++)
        if (is_nudged(of) && !find_nudges(study, plan, of))
            return false;
    if (!tb_study_attempt(study, measure_all, plan))
        return false;
    qsort(plan->effects, (size_t)plan->count, sizeof *plan->effects, by_swing);
    tb_value *effects = tb_list(study->arena);
    for (int i = 0; i < plan->count; i++)
        tb_append(study->arena, effects, write_effect(study, &plan->effects[i]));
    tb_put(study->arena, answer, "metric", tb_text(study->arena, study->settings.metric));
    tb_put(study->arena, answer, "base", plan->base_result);
    tb_put(study->arena, answer, "effects", effects);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "vary", "by", "step", NULL};
const tb_analysis tb_sensitivity = {"sensitivity", fields, read_sensitivity, run_sensitivity, NULL};
