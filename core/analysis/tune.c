// tune: the value at which a metric comes nearest to a target, and an honest word on how near that is.
#include <float.h>
#include <math.h>
#include <string.h>

#include "analysis/dial.h"
#include "analysis/outcome.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

enum { USUAL_EVALUATIONS = 12, FEWEST_EVALUATIONS = 3 };
typedef enum tune_pick { NEAREST, AT_LEAST, AT_MOST } tune_pick;

typedef struct tune_plan {
    double target, tolerance;
    tune_pick pick;
    tb_dial dial;
    double precision; // as asked for

    tb_study *study;
    tb_runtime runtime; // for one evaluation
    tb_change *room;    // for the changes of one position
    tb_search search;
    int64_t chosen;
    int evaluations;
    double work; // of the exact answers so far
} tune_plan;

// A target is a number or {metric: number}. This gives the number's field, and makes the metric the study's.
static tb_field find_target(tb_study *study, tb_field request)
{
    tb_field target = tb_member(request, "target");
    if (!tb_field_is(target, TB_OBJECT) || target.value->count != 1)
        return target;
    const char *metric = target.value->keys[0];
    if (tb_member(request, "metric").value && strcmp(metric, study->settings.metric) != 0)
        tb_fail(study->error, "invalid_value", "metric", "the target is for '%.100s'; leave 'metric' out", metric);
    target = tb_item(target, 0);
    if (tb_probe_move(&study->probe, (tb_changes){0}, study->error))
        tb_find_metric(study->probe.model, metric, target.path, study->error);
    study->settings.metric = metric;
    return target;
}

static double read_amount(const tb_study *study, tb_field field, double low, double fallback)
{
    double amount = tb_read_number(field, low, DBL_MAX, fallback);
    if (study->metric_kind != TB_MEASURE_MEAN && (amount < 0 || amount > 1))
        tb_field_fail(field, "a fraction from 0 to 1 (0.7 or \"70%\" for 70 percent)");
    return amount;
}

static void read_goal(tb_study *study, tb_field request, tb_field target, tune_plan *plan)
{
    if (!tb_field_is(target, TB_NUMBER) && !tb_field_is(target, TB_TEXT))
        tb_field_fail(target, "a number such as 0.7, or one metric with its number, such as {\"avg_turns\": 9}");
    plan->target = read_amount(study, target, -DBL_MAX, 0);
    tb_field tolerance = tb_member(request, "tolerance");
    if (tb_field_is(tolerance, TB_OBJECT) &&
        tb_read_object(tolerance, (const char *const[]){study->settings.metric, NULL}))
        tolerance = tb_member(tolerance, study->settings.metric);
    plan->tolerance = read_amount(study, tolerance, 0,
                                  study->metric_kind == TB_MEASURE_MEAN ? tb_cut(0.05 * fabs(plan->target)) : 0.02);
    static const char *const picks[] = {"nearest", "at_least", "at_most", NULL};
    plan->pick = (tune_pick)tb_read_choice(tb_member(request, "pick"), picks, NEAREST);
    if (study->settings.method == TB_METHOD_CLASSIC &&
        (plan->pick == AT_MOST || strcmp(study->settings.metric, "win_rate") != 0))
        tb_fail(
            study->error, "invalid_value", "method",
            "the classic method finds the last HP with a win_rate above the target; use \"auto\" for anything else");
}

static void *read_tune(tb_study *study, tb_field request)
{
    tune_plan *plan = TB_NEW(study->arena, tune_plan);
    tb_field target = find_target(study, request);
    if (!tb_study_open(study, (tb_changes){0}))
        return NULL;
    read_goal(study, request, target, plan);
    if (tb_read_dial(study, tb_member(request, "vary"), &plan->dial))
        tb_study_expect_runs(study, fmax(FEWEST_EVALUATIONS, fmin(33, (double)plan->dial.axis.count)));
    plan->precision = study->settings.precision;
    return plan;
}

static bool move_to(tune_plan *plan, int64_t position)
{
    tb_changes changes = {plan->room, 0};
    tb_axis_add_changes(&plan->dial.axis, position, &changes);
    return tb_probe_move(&plan->study->probe, changes, plan->study->error);
}

static bool measure_at(tune_plan *plan, int64_t position, const tb_settings *settings, tb_outcome *outcome)
{
    tb_study *study = plan->study;
    tb_workplace at = {&plan->runtime, study->arena, study->error};
    return move_to(plan, position) && tb_measure_variant(&study->probe, settings, at, outcome);
}

static bool measure_point(void *context, tb_point *point)
{
    tune_plan *plan = context;
    tb_outcome *outcome = TB_NEW(plan->study->arena, tb_outcome);
    if (!measure_at(plan, point->position, &plan->study->settings, outcome))
        return false;
    tb_figure metric = outcome->metric;
    point->found = outcome;
    point->level = metric.mean;
    point->noise = outcome->trials > 0 ? (metric.high - metric.low) / 2 : 1e-9 * fmax(1, fabs(metric.mean));
    point->gap = tb_cut_sum(metric.mean, -plan->target);
    point->distance = tb_dial_distance(&plan->dial, point->position);
    point->wrong_side = (plan->pick == AT_LEAST && point->gap < 0) || (plan->pick == AT_MOST && point->gap > 0);
    double done = plan->search.count + 1;
    double expected =
        plan->dial.axis.count > 0 && plan->dial.axis.count <= 256 ? (double)plan->dial.axis.count : USUAL_EVALUATIONS;
    tb_tell_progress(plan->study->runtime, done, fmax(expected, done) + 1);
    double work = plan->study->probe.model->work;
    plan->work += work;
    return tb_study_can_afford(plan->study, plan->work + work * fmax(0, expected - done));
}

static bool bisect_as_the_script_does(tune_plan *plan)
{
    tb_search *search = &plan->search;
    int64_t low = 0, last = search->ends[1].limit, high = last;
    while (high - low > 1) {
        const tb_point *middle = tb_search_visit(search, (low + high) / 2);
        if (!middle)
            return false;
        *(middle->level > plan->target ? &low : &high) = middle->position;
    }
    plan->chosen = low;
    plan->evaluations = search->count;
    return tb_search_visit(search, low) && tb_search_visit(search, high) &&
           (low == 0 || tb_search_visit(search, low - 1));
}

// All points get the same trials, so that they share their luck. A rate ends up near its target, whatever it is now.
static bool settle_trials(tune_plan *plan)
{
    tb_study *study = plan->study;
    tb_settings *settings = &study->settings;
    if (settings->method == TB_METHOD_EXACT || settings->precision == 0)
        return true;
    if (study->metric_kind == TB_MEASURE_MEAN)
        return tb_probe_move(&study->probe, (tb_changes){0}, study->error) &&
               tb_settle_trials(&study->probe, settings, (tb_workplace){&plan->runtime, study->arena, study->error});
    double hardest = fmax(plan->target - plan->tolerance, fmin(0.5, plan->target + plan->tolerance));
    return tb_accept_trials(settings, tb_trials_for_rate(hardest, settings->precision), study->error);
}

static bool is_near(const tune_plan *plan, double gap)
{
    return fabs(gap) <= plan->tolerance;
}

static bool search_once(tb_study *study, void *data)
{
    tune_plan *plan = data;
    tb_search *search = &plan->search;
    *search = (tb_search){.measure = measure_point,
                          .context = plan,
                          .arena = study->arena,
                          .error = study->error,
                          .ends = {plan->dial.ends[0], plan->dial.ends[1]},
                          .whole = plan->dial.axis.labels != NULL};
    if (!settle_trials(plan))
        return false;
    if (study->settings.method == TB_METHOD_CLASSIC)
        return bisect_as_the_script_does(plan);
    if (!tb_search_run(search))
        return false;
    const tb_point *best = tb_search_best(search);
    plan->chosen = best->position;
    plan->evaluations = search->count;
    if (!tb_search_has_crossing(search) && !is_near(plan, best->gap) && tb_search_was_cut_short(search))
        return tb_fail(study->error, TB_ERROR_NOT_EXACT, "method",
                       "exact answers stop fitting before '%.200s' brings the target within reach",
                       plan->dial.axis.name);
    return true;
}

static bool write_point(tune_plan *plan, const tb_point *point, tb_value *result)
{
    tb_study *study = plan->study;
    const tb_axis *axis = &plan->dial.axis;
    if (!move_to(plan, point->position))
        return false;
    tb_value *values = tb_object(study->arena);
    tb_put(study->arena, values, axis->place ? axis->place->path : axis->name,
           tb_axis_label(study->arena, axis, point->position));
    tb_put(study->arena, result, "values", values);
    if (point->position == plan->chosen)
        tb_study_write_result(study, study->probe.model, point->found, result);
    else // the answer's warnings are about the value chosen
        tb_write_result(study->arena, study->probe.model, point->found, result, tb_list(study->arena));
    return true;
}

static bool write_neighbours(tune_plan *plan, tb_value *answer)
{
    tb_arena *arena = plan->study->arena;
    tb_value *neighbours = tb_list(arena);
    tb_put(arena, answer, "neighbours", neighbours);
    for (int offset = -1; offset <= 1; offset += 2) {
        const tb_point *point = tb_search_find(&plan->search, plan->chosen + offset);
        if (!point)
            continue;
        tb_value *result = tb_object(arena);
        tb_append(arena, neighbours, result);
        if (!write_point(plan, point, result))
            return false;
    }
    return true;
}

// The search favours a point whose luck happened to suit the target, so its own figure is slightly too good.
static bool verify(tune_plan *plan, const tb_point *chosen, tb_value *answer)
{
    tb_study *study = plan->study;
    tb_settings settings = study->settings;
    settings.seed = tb_derive_seed(settings.seed, "verification");
    tb_outcome outcome;
    if (!measure_at(plan, plan->chosen, &settings, &outcome))
        return false;
    tb_value *result = tb_object(study->arena);
    tb_study_write_result(study, study->probe.model, &outcome, result);
    tb_put(study->arena, answer, "verification", result);
    if (is_near(plan, chosen->gap) && !is_near(plan, tb_cut_sum(outcome.metric.mean, -plan->target)))
        tb_study_warn(study, "not_verified", "trials",
                      "on fresh luck the chosen value misses the target by more than the tolerance; use more trials");
    return true;
}

static void write_verdict(tune_plan *plan, const tb_point *chosen, tb_value *answer)
{
    tb_study *study = plan->study;
    tb_arena *arena = study->arena;
    const char *failure = tb_search_has_crossing(&plan->search) ? "cliff" : "unreachable";
    bool monotone = tb_search_is_monotone(&plan->search);
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "status", tb_text(arena, is_near(plan, chosen->gap) ? "tuned" : failure));
    tb_put(arena, answer, "evaluations", tb_number(arena, plan->evaluations));
    tb_put(arena, answer, "exhaustive", tb_boolean(tb_search_is_exhaustive(&plan->search)));
    tb_put(arena, answer, "monotone", tb_boolean(monotone));
    if (!monotone)
        tb_study_warn(
            study, "not_monotone", "vary",
            tb_format(
                arena,
                "%s both rises and falls along %s, so other values may meet the target too; a table shows the curve",
                study->settings.metric, plan->dial.axis.name));
    if (chosen->wrong_side)
        tb_study_warn(study, "pick_not_met", "pick",
                      "no value tried is on that side of the target; this is the nearest on the other");
    tb_check_precision(study, chosen->found, plan->precision);
}

static bool run_tune(tb_study *study, void *data, tb_value *answer)
{
    tune_plan *plan = data;
    plan->study = study;
    plan->runtime = tb_runtime_for_part(study->runtime);
    plan->room = TB_ARRAY(study->arena, tb_change, plan->dial.axis.most_changes);
    if (!tb_study_attempt(study, search_once, plan))
        return false;
    const tb_point *chosen = tb_search_find(&plan->search, plan->chosen);
    if (!write_point(plan, chosen, answer))
        return false;
    write_verdict(plan, chosen, answer);
    if (!write_neighbours(plan, answer) || (study->settings.method != TB_METHOD_EXACT && !verify(plan, chosen, answer)))
        return false;
    tb_tell_progress(study->runtime, plan->search.count + 1, plan->search.count + 1);
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "target", "vary", "pick", "tolerance", NULL};
const tb_analysis tb_tune = {"tune", fields, read_tune, run_tune};
