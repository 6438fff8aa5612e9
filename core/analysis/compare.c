// compare: named cases side by side, each against the one before, held to their bands and to an expected order.
#include <math.h>
#include <string.h>

#include "analysis/band.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/paired.h"
#include "study/axis.h"
#include "study/idle.h"

enum { MOST_CASES = 100, GROUP = TB_MOST_SAMPLED_TOGETHER - 1 };

typedef struct compared_case {
    const char *name, *field;
    tb_changes changes;
    tb_band band;
    double mean; // of the metric
    tb_value *result;
} compared_case;

// A pair whose figures are out of order, if only by luck.
typedef struct suspect {
    int earlier, later;
    double p_value; // 0 if exact
} suspect;

typedef struct compare_plan {
    compared_case *cases;
    int count;
    tb_texts names;
    int direction; // 1 if the metric should rise from case to case, -1 if fall, 0 if nothing is expected
    double precision;

    tb_study *study;
    int *group_starts; // where each group of suspects begins, and then their count
    suspect *suspects;
    int suspect_count;
    int most_partners; // that fit beside the largest case
    bool bands_met;
    bool lacks_metric; // some case does
} compare_plan;

static bool read_case(tb_study *study, tb_field field, compare_plan *plan, int index)
{
    compared_case *of = &plan->cases[index];
    if (!tb_require(field, TB_PHRASE("{name, set, band}")) ||
        !tb_read_object(field, (const char *const[]){"name", "set", "band", NULL}))
        return false;
    of->name = tb_read_case_name(tb_member(field, "name"), &plan->names);
    if (tb_failed(study->error))
        return false;
    of->field = field.path;
    of->changes = tb_read_changes(study->scenario, tb_member(field, "set"));
    if (!tb_require_row_kept(study, of->changes) || !tb_study_open(study, of->changes))
        return false;
    plan->most_partners = (int)fmin(plan->most_partners, tb_most_partners(study->probe.model));
    of->band = tb_read_band(tb_member(field, "band"), study->probe.model);
    return !tb_failed(study->error) && tb_may_continue(study->runtime, study->error);
}

static bool require_cases_read(const tb_study *study, const compare_plan *plan)
{
    tb_value *names = tb_list(study->arena);
    tb_axis axis = {TB_AXIS_CASES, .count = plan->count, names, TB_ARRAY(study->arena, tb_changes, plan->count)};
    for (int i = 0; i < plan->count; i++) {
        tb_append(study->arena, names, tb_text(study->arena, plan->cases[i].name));
        axis.cases[i] = plan->cases[i].changes;
        axis.most_changes = (int)fmax(axis.most_changes, axis.cases[i].count);
    }
    return tb_require_axes_read(study, (tb_axes){&axis, 1});
}

static void *read_compare(tb_study *study, tb_field request)
{
    static const char *const orders[] = {"decreasing", "increasing", NULL};
    compare_plan *plan = TB_NEW(study->arena, compare_plan);
    plan->names.arena = study->arena;
    tb_field cases = tb_member(request, "cases"), expect = tb_member(request, "expect");
    plan->direction = expect.value ? 2 * tb_read_choice(expect, orders, 0) - 1 : 0;
    plan->precision = study->settings.precision;
    plan->most_partners = GROUP;
    plan->count = tb_read_count(cases, TB_LIST, MOST_CASES);
    if (plan->count == 0)
        tb_field_fail(cases, TB_PHRASE("a list of one or more {name, set, band}"));
    plan->cases = TB_ARRAY(study->arena, compared_case, plan->count);
    for (int i = 0; i < plan->count; i++)
        if (!read_case(study, tb_item(cases, i), plan, i))
            return NULL;
    if (!tb_failed(study->error) && require_cases_read(study, plan) && tb_require_rows(study, plan->count, cases.path))
        tb_study_expect_runs(study, 2 * plan->count - 1);
    return plan;
}

static bool settle_trials(tb_study *study, compare_plan *plan)
{
    double most = 0;
    tb_workplace at = tb_study_workplace(study, study->arena);
    for (int i = 0; i < plan->count; i++)
        if (!tb_probe_move(&study->probe, plan->cases[i].changes, study->error) ||
            !tb_raise_trials(&study->probe, study->settings, at, &most))
            return false;
    return tb_accept_trials(&study->settings, most, study->error);
}

static void record(tb_study *study, compare_plan *plan, int index, const tb_measured *measured)
{
    const tb_outcome *outcome = &measured->outcome;
    compared_case *of = &plan->cases[index];
    of->mean = outcome->metric.mean;
    of->result = tb_object(study->arena);
    tb_put(study->arena, of->result, "name", tb_text(study->arena, of->name));
    tb_value *place = tb_object(study->arena);
    tb_put(study->arena, place, "case", tb_get(of->result, "name"));
    study->place = place;
    tb_study_add_result(study, measured, of->result);
    study->place = NULL;
    if (index > 0)
        tb_write_change(study->arena, study->metric_kind, plan->cases[index - 1].mean, outcome, of->result);
    else
        tb_put(study->arena, of->result, "change", tb_null());
    plan->bands_met &= tb_judge_band(study, of->band, outcome, of->result);
    plan->lacks_metric |= isnan(of->mean);
    tb_check_precision(study, outcome, plan->precision);
    if (isnan(of->mean))
        tb_study_warn(
            study, "metric_missing", of->field,
            TB_PHRASE(
                "no trial of this case gives the metric, so it has no change, and an expected order cannot pass"));
}

// A sampled case is played again beside the next, which costs less than keeping a record of every trial.
static void describe_case(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    (void)arena;
    const compare_plan *plan = context;
    group->is_paired = group->settings.method != TB_METHOD_EXACT;
    if (group->is_paired)
        group->blamed = plan->cases[index].changes;
    if (group->is_paired && index > 0)
        group->changes[group->count++ - 1] = plan->cases[index - 1].changes;
    group->changes[group->count - 1] = plan->cases[index].changes;
    group->is_written[group->count - 1] = true;
}

static bool take_case(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)scratch;
    compare_plan *plan = context;
    tb_study *study = plan->study;
    record(study, plan, (int)index, &measured[study->settings.method != TB_METHOD_EXACT && index > 0]);
    return tb_study_can_afford(study, measured->outcome.work * (double)(plan->count - 1 - index));
}

// How many pairs will be out of order is not known yet, so the meter leaves room for one.
static bool measure_cases(tb_study *study, void *data)
{
    compare_plan *plan = data;
    bool exact = study->settings.method == TB_METHOD_EXACT;
    plan->bands_met = true;
    plan->lacks_metric = false;
    tb_meter_expect(study->meter, exact ? plan->count : 2 * plan->count - 1 + (plan->direction ? 2 : 0));
    return (exact || plan->precision == 0 || settle_trials(study, plan)) &&
           tb_study_measure(study, (tb_variants){plan, 0, plan->count, describe_case, take_case, .first_window = exact,
                                                 .is_large = plan->most_partners < GROUP});
}

static void find_suspects(const tb_study *study, compare_plan *plan)
{
    for (int earlier = 0; earlier < plan->count; earlier++) {
        for (int later = earlier + 1; later < plan->count; later++) {
            double before = plan->cases[earlier].mean, after = plan->cases[later].mean;
            if ((after - before) * plan->direction < 0 && tb_exactly_apart(before, after))
                *TB_PUSH(study->arena, plan->suspects, plan->suspect_count) = (suspect){earlier, later, 0};
        }
    }
}

// The suspects of a group share their earlier case, and are played beside it.
static void describe_suspects(void *context, int64_t index, tb_group *group, tb_arena *arena)
{
    (void)arena;
    const compare_plan *plan = context;
    group->is_paired = true;
    group->changes[0] = plan->cases[plan->suspects[plan->group_starts[index]].earlier].changes;
    for (int i = plan->group_starts[index]; i < plan->group_starts[index + 1]; i++)
        group->changes[group->count++] = plan->cases[plan->suspects[i].later].changes;
}

static bool test_group(void *context, int64_t index, const tb_measured *measured, tb_arena *scratch)
{
    (void)scratch;
    const compare_plan *plan = context;
    for (int i = plan->group_starts[index]; i < plan->group_starts[index + 1]; i++)
        plan->suspects[i].p_value = tb_change_p_value(plan->study->metric_kind, &(++measured)->outcome);
    return true;
}

static bool test_suspects(tb_study *study, compare_plan *plan)
{
    int groups = 0;
    plan->group_starts = TB_ARRAY(study->arena, int, plan->suspect_count + 1);
    for (int first = 0, end = 0; first < plan->suspect_count; first = end) {
        while (end < plan->suspect_count && end - first < plan->most_partners &&
               plan->suspects[end].earlier == plan->suspects[first].earlier)
            end++;
        plan->group_starts[++groups] = end;
    }
    tb_meter_expect(study->meter, groups + plan->suspect_count);
    return tb_study_measure(
        study, (tb_variants){plan, 0, groups, describe_suspects, test_group, .is_large = plan->most_partners < GROUP});
}

static double largest_significant(const tb_study *study, const compare_plan *plan)
{
    double *p_values = TB_ARRAY(study->arena, double, plan->suspect_count);
    for (int i = 0; i < plan->suspect_count; i++)
        p_values[i] = plan->suspects[i].p_value;
    return tb_holm_threshold(p_values, plan->suspect_count, plan->count * (plan->count - 1) / 2);
}

static const tb_value *write_inversion(tb_arena *arena, const compared_case *earlier, const compared_case *later)
{
    tb_value *inversion = tb_object(arena);
    tb_put(arena, inversion, "earlier", tb_get(earlier->result, "name"));
    tb_put(arena, inversion, "later", tb_get(later->result, "name"));
    tb_put(arena, inversion, "gap", tb_number(arena, fabs(tb_round_sum(later->mean, -earlier->mean))));
    return inversion;
}

// The later case of an inversion names the earlier too, so that its line in a sheet says so.
static const tb_value *write_inversions(tb_study *study, const compare_plan *plan)
{
    tb_arena *arena = study->arena;
    tb_value *inversions = tb_list(arena), *marks[MOST_CASES];
    for (int i = 0; i < plan->count; i++) {
        marks[i] = tb_list(arena);
        if (plan->direction)
            tb_put(arena, plan->cases[i].result, "out_of_order_with", marks[i]);
    }
    double threshold = largest_significant(study, plan);
    for (int i = 0; i < plan->suspect_count; i++) {
        const suspect *pair = &plan->suspects[i];
        const compared_case *earlier = &plan->cases[pair->earlier], *later = &plan->cases[pair->later];
        if (pair->p_value <= threshold) {
            tb_append(arena, inversions, write_inversion(arena, earlier, later));
            tb_append(arena, marks[pair->later], tb_get(earlier->result, "name"));
        } else {
            tb_study_warn(study, "order_uncertain", later->field,
                          tb_message(arena,
                                     "out of order with '%s', but by no more than luck explains; give more 'trials'",
                                     tb_shortened(arena, earlier->name)));
        }
    }
    return inversions;
}

static bool run_compare(tb_study *study, void *data, tb_value *answer)
{
    compare_plan *plan = data;
    tb_arena *arena = study->arena;
    plan->study = study;
    if (!tb_study_attempt(study, measure_cases, plan))
        return false;
    find_suspects(study, plan);
    if (study->settings.method != TB_METHOD_EXACT && !test_suspects(study, plan))
        return false;
    const tb_value *inversions = write_inversions(study, plan);
    tb_value *cases = tb_list(arena);
    for (int i = 0; i < plan->count; i++)
        tb_append(arena, cases, plan->cases[i].result);
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "cases", cases);
    tb_put(arena, answer, "inversions", inversions);
    bool is_in_order = inversions->count == 0 && !(plan->direction && plan->lacks_metric);
    tb_put(arena, answer, "passed", tb_boolean(plan->bands_met && is_in_order));
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "cases", "expect", "for_each", NULL};
const tb_analysis tb_compare = {"compare", fields, read_compare, run_compare, NULL};
