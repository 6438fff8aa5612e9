// survey: a result for each encounter, crossed with any other axes, and each held to its target. Threads take whole
// rows. What keeps one row from being played goes into that row, and only a fault of the request refuses it all.
//
// A spike is judged against the rows either side, so a survey is never cut into pieces. Its rows are kept to the end,
// and as a job it resumes and is shared through the journal.
#include "analysis/survey/survey.h"

#include <math.h>
#include <string.h>

#include "analysis/survey/fair.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "study/idle.h"

enum { MOST_AXES = 16, MOST_ROWS = 30000, WINDOW_ROWS = 64 };

static const double usual_spike = 0.2;

typedef struct survey_row {
    tb_value *value, *warnings;
    tb_figure win_rate; // its ends are its mean if it is exact; NaN if it was not played
    tb_judgement judgement;
    bool is_judged, has_failed;
    tb_outcome outcome;
    const tb_error *fair_error; // why no fair value could be looked for
} survey_row;

typedef struct kept_row {
    tb_value *value;
    tb_figure win_rate;
} kept_row;

typedef struct survey_plan {
    tb_study *study;
    tb_axes axes; // the first is that of the encounters
    int64_t count;
    int most_changes;
    tb_field target, tolerance;
    double spike;
    tb_fair fair;

    tb_probe *probes; // one for each worker
    kept_row *rows;
    int checked, faults; // rows that have a target; rows that are off it, or were not played
    int searched;        // rows that have a fair value, or are known to have none
    tb_error fair_error; // the first
} survey_plan;

static int64_t index_on(const survey_plan *plan, int axis, int64_t row)
{
    for (int i = plan->axes.count - 1; i > axis; i--)
        row /= plan->axes.items[i].count;
    return row % plan->axes.items[axis].count;
}

static tb_changes changes_at(const survey_plan *plan, int64_t row, tb_arena *arena)
{
    tb_changes changes = {TB_ARRAY(arena, tb_change, plan->most_changes), 0};
    for (int i = 0; i < plan->axes.count; i++)
        tb_axis_add_changes(&plan->axes.items[i], index_on(plan, i, row), &changes);
    return changes;
}

static tb_field moved_to(tb_field field, tb_workplace at)
{
    return (tb_field){field.value, field.path, at.arena, at.error};
}

// These end the whole request, whichever row meets them.
static bool ends_survey(const tb_error *error)
{
    return tb_failed_with(error, TB_ERROR_STOPPED) || tb_failed_with(error, TB_ERROR_USE_A_JOB);
}

// Reading

static bool read_axes(survey_plan *plan, tb_field request)
{
    tb_study *study = plan->study;
    tb_field vary = tb_member(request, "vary");
    tb_encounters encounters = tb_study_encounters(study, request);
    if (tb_failed(study->error))
        return false;
    tb_axes others = tb_read_axes(study, vary, MOST_AXES - 1);
    tb_axis *axes = TB_ARRAY(study->arena, tb_axis, others.count + 2); // with room for that of `fair`
    axes[0] = tb_encounter_axis(study->arena, encounters, "encounters");
    plan->axes = (tb_axes){axes, others.count + 1};
    double count = 1;
    for (int i = 0; i < plan->axes.count; i++) {
        axes[i] = i ? others.items[i - 1] : axes[0];
        if (i && axes[i].encounters)
            tb_fail(study->error, "invalid_value", axes[i].field,
                    "a survey already has a row for each encounter; to choose some, give 'encounters' beside 'vary'");
        tb_require_points(&axes[i], study->error);
        count *= (double)axes[i].count;
        plan->most_changes += axes[i].most_changes;
    }
    if (count > MOST_ROWS)
        tb_fail(study->error, "limit_exceeded", vary.path,
                "this asks for %.15g rows and a survey has at most %d; use fewer values or encounters, or a table",
                count, MOST_ROWS);
    if (tb_failed(study->error) || !tb_read_fair(study, tb_member(request, "fair"), &plan->fair))
        return false;
    plan->count = (int64_t)count;
    axes[plan->axes.count] = plan->fair.axis;
    return tb_require_rows(study, count, vary.path) &&
           tb_require_independent(study->arena, (tb_axes){axes, plan->axes.count + (plan->fair.axis.place != NULL)},
                                  study->error);
}

// The first row that compiles stands for the scenario. If none does, the probe is left without a model, and each row
// will tell its own fault unless the first is the request's.
static bool open_study(const survey_plan *plan)
{
    tb_study *study = plan->study;
    tb_error first = {0};
    for (int64_t row = 0; row < plan->count && tb_may_continue(study->runtime, study->error); row++) {
        tb_error later = {0};
        tb_changes changes = changes_at(plan, row, study->arena);
        if (tb_probe_move(&study->probe, changes, row ? &later : &first))
            return tb_study_open(study, changes);
    }
    if (!tb_failed(study->error) && strncmp(first.path, "scenario", strlen("scenario")) != 0)
        *study->error = first;
    return !tb_failed(study->error);
}

static bool check_target(const survey_plan *plan, tb_field target)
{
    const tb_study *study = plan->study;
    tb_goals goals;
    return !target.value || tb_read_target(target, plan->tolerance, study->settings.metric, study->probe.model, &goals);
}

// What the request itself asks for is checked now, or every row would fail for it.
static bool check_against_model(const survey_plan *plan)
{
    tb_study *study = plan->study;
    const tb_model *model = study->probe.model;
    bool one_each = tb_field_is(plan->tolerance, TB_OBJECT);
    for (int i = 0; i < (one_each ? plan->tolerance.value->count : 1); i++) {
        tb_field tolerance = one_each ? tb_item(plan->tolerance, i) : plan->tolerance;
        if (one_each)
            tb_find_metric(model, plan->tolerance.value->keys[i], tolerance.path, study->error);
        tb_read_number(tolerance, 0, 1e15, 0);
    }
    check_target(plan, plan->target);
    for (const tb_axis *axis = plan->axes.items + 1; axis < plan->axes.items + plan->axes.count; axis++)
        for (int i = 0; axis->targets && i < axis->count; i++)
            check_target(plan, axis->targets[i]);
    tb_fair_win_rate(plan->fair.target, model, &(tb_goals){0});
    return !tb_failed(study->error) && (plan->axes.count == 1 || tb_require_axes_read(study, plan->axes));
}

static void *read_survey(tb_study *study, tb_field request)
{
    survey_plan *plan = TB_NEW(study->arena, survey_plan);
    plan->study = study;
    plan->target = tb_member(request, "target");
    plan->tolerance = tb_member(request, "tolerance");
    plan->spike = tb_read_number(tb_member(request, "spike"), 0.001, 1, usual_spike);
    if (!read_axes(plan, request) || !open_study(plan) || (study->probe.model && !check_against_model(plan)))
        return NULL;
    tb_study_expect_runs(study, (double)plan->count);
    return plan;
}

// One row, on any thread

// A case's target outranks the encounter's, and that the request's. There may be none.
static bool read_row_goals(const survey_plan *plan, int64_t row, const tb_model *model, tb_workplace at,
                           tb_goals *goals)
{
    tb_field target = plan->target;
    const char *metric = plan->study->settings.metric;
    for (int i = 0; i < plan->axes.count; i++) {
        const tb_field *targets = plan->axes.items[i].targets;
        if (targets && targets[index_on(plan, i, row)].value) {
            target = targets[index_on(plan, i, row)];
            metric = i ? plan->study->settings.metric : model->measures[0].name;
        }
    }
    *goals = (tb_goals){0};
    return !target.value || tb_read_target(moved_to(target, at), plan->tolerance, metric, model, goals);
}

// Under `auto` the rows share the solver's time. One whose verdict luck could turn gets what an `evaluate` would.
static bool settle_exactly(const survey_plan *plan, tb_probe *probe, tb_workplace at, tb_outcome *outcome)
{
    tb_settings settings = plan->study->settings;
    if (settings.method != TB_METHOD_AUTO || settings.allowance.work >= TB_SPARE_WORK)
        return true;
    settings.method = TB_METHOD_EXACT;
    settings.allowance.work = TB_SPARE_WORK;
    settings.weight = 0;
    tb_outcome exact;
    if (tb_measure_variant(probe, &settings, at, &exact))
        *outcome = exact;
    else if (!ends_survey(at.error))
        *at.error = (tb_error){0};
    return !tb_failed(at.error);
}

static void write_judgement(const tb_goals *goals, survey_row *row, tb_arena *arena)
{
    tb_value *band = tb_object(arena), *missed = tb_list(arena);
    for (int i = 0; i < goals->count; i++) {
        const tb_value *metric = tb_text(arena, goals->items[i].metric);
        tb_put(arena, band, metric->text, tb_write_interval(arena, tb_goal_band(&goals->items[i])));
        if (row->judgement.missed[i])
            tb_append(arena, missed, metric);
    }
    tb_put(arena, row->value, "on_target", tb_boolean(row->judgement.met));
    tb_put(arena, row->value, "uncertain", tb_boolean(row->judgement.uncertain));
    if (row->judgement.stalemate)
        tb_put(arena, row->value, "stalemate", tb_boolean(true));
    tb_put(arena, row->value, "band", band);
    tb_put(arena, row->value, "out_of_band", missed);
}

// The search has a study of its own, since what a path holds differs from one encounter to the next.
static bool add_fair(const survey_plan *plan, tb_changes changes, const tb_settings *settings, double win_rate,
                     tb_workplace at, survey_row *row)
{
    const tb_study *whole = plan->study;
    tb_error error = {0};
    tb_study study = {tb_arena_new(), &error, at.runtime, whole->options, .settings = *settings};
    study.meter = at.meter;
    study.settings.weight = 0;
    study.scenario = study.probe.scenario = tb_apply_changes(study.arena, whole->scenario, changes);
    study.probe.options = whole->probe.options;
    study.warnings = tb_list(study.arena);
    tb_value *fields = tb_object(study.arena);
    if (isnan(win_rate))
        tb_fail(&error, "missing_field", "fair.target",
                "there is no target for the win rate to call fair; give 'fair' a 'target', such as 0.7");
    else if (tb_probe_move(&study.probe, (tb_changes){0}, &error))
        tb_find_fair(&study, &plan->fair, win_rate, fields);
    if (tb_failed(&error)) {
        row->fair_error = tb_arena_copy(at.arena, &error, 1, sizeof error);
        tb_put(study.arena, fields, "fair", tb_null());
        tb_put(study.arena, fields, "fair_status", tb_text(study.arena, "unknown"));
    }
    const tb_value *kept = tb_copy_deep(at.arena, fields);
    for (int i = 0; i < kept->count; i++)
        tb_put(at.arena, row->value, kept->keys[i], kept->items[i]);
    tb_probe_close(&study.probe);
    tb_arena_free(study.arena);
    if (ends_survey(&error))
        *at.error = error;
    return !ends_survey(&error);
}

static bool find_start(const survey_plan *plan, int64_t index, const tb_probe *probe, tb_settings *settings,
                       tb_workplace at)
{
    if (plan->axes.count == 1 || !tb_model_learns(probe->model) || settings->method == TB_METHOD_EXACT)
        return true;
    int64_t teacher = tb_teacher_of(&plan->axes.items[plan->axes.count - 1], index);
    return teacher == index || tb_start_from(probe, changes_at(plan, teacher, at.arena), settings, at);
}

static bool play_row(const survey_plan *plan, int64_t index, tb_probe *probe, tb_workplace at, survey_row *row)
{
    tb_settings settings = plan->study->settings;
    tb_changes changes = changes_at(plan, index, at.arena);
    tb_goals goals;
    tb_outcome outcome;
    if (!tb_probe_move(probe, changes, at.error) || !read_row_goals(plan, index, probe->model, at, &goals) ||
        !find_start(plan, index, probe, &settings, at) || !tb_measure_variant(probe, &settings, at, &outcome) ||
        (tb_judge_target(&goals, probe->model, &outcome).uncertain && !settle_exactly(plan, probe, at, &outcome)))
        return false;
    double fair_win_rate = tb_fair_win_rate(moved_to(plan->fair.target, at), probe->model, &goals);
    tb_write_result(at.arena, probe->model, &outcome, row->value, row->warnings);
    row->win_rate = outcome.figures[0];
    if (outcome.trials == 0)
        row->win_rate.low = row->win_rate.high = row->win_rate.mean;
    row->outcome = outcome;
    row->is_judged = goals.count > 0;
    if (row->is_judged) {
        row->judgement = tb_judge_target(&goals, probe->model, &outcome);
        write_judgement(&goals, row, at.arena);
    }
    return !plan->fair.range.value || add_fair(plan, changes, &settings, fair_win_rate, at, row);
}

static const tb_value *write_error(const tb_error *error, tb_arena *arena)
{
    const char *detail = error->message;
    if (tb_failed_with(error, TB_ERROR_NOT_EXACT))
        detail = tb_message(arena, "%.680s; use the method \"sampled\" or \"auto\"", detail);
    tb_value *written = tb_object(arena);
    tb_put(arena, written, "code", tb_text(arena, error->code));
    tb_put(arena, written, "detail", tb_text(arena, detail));
    tb_put(arena, written, "path", tb_text(arena, error->path));
    return written;
}

static bool answer_row(void *context, tb_work_item *item, tb_workplace at)
{
    const survey_plan *plan = context;
    survey_row *row = item->result = TB_NEW(at.arena, survey_row);
    *row = (survey_row){tb_object(at.arena), tb_list(at.arena), .win_rate = {NAN, NAN, NAN, 0}};
    tb_value *position = tb_object(at.arena);
    for (int i = 0; i < plan->axes.count; i++) {
        const tb_axis *axis = &plan->axes.items[i];
        tb_put(at.arena, position, axis->name, tb_axis_label(at.arena, axis, index_on(plan, i, item->index)));
    }
    tb_put(at.arena, row->value, "at", position);
    if (play_row(plan, item->index, &plan->probes[item->worker], at, row))
        return true;
    if (ends_survey(at.error))
        return false;
    row->has_failed = true;
    tb_put(at.arena, row->value, "error", write_error(at.error, at.arena));
    *at.error = (tb_error){0};
    return true;
}

// All rows, in order

static void warn_of_row(survey_plan *plan, const survey_row *row)
{
    tb_study *study = plan->study;
    study->place = tb_get(row->value, "at");
    tb_study_add_warnings(study, row->warnings);
    tb_check_precision(study, &row->outcome, study->settings.precision);
    if (row->judgement.uncertain)
        tb_study_warn(study, "band_uncertain", "trials",
                      TB_PHRASE("the interval reaches across an end of the band, so another seed may judge it "
                                "otherwise; give more 'trials'"));
    if (tb_get(row->value, "fair_uncertain"))
        tb_study_warn(study, "fair_uncertain", "trials",
                      TB_PHRASE("luck may have chosen this fair value over the next; give more 'trials'"));
    if (row->fair_error)
        tb_study_warn(study, "fair_unknown", row->fair_error->path, row->fair_error->message);
    study->place = NULL;
}

static bool keep_row(void *context, int64_t index, void *result, tb_arena *scratch)
{
    (void)scratch;
    survey_plan *plan = context;
    const survey_row *row = result;
    tb_arena *arena = plan->study->arena;
    plan->rows[index] = (kept_row){tb_copy_shallow(arena, tb_copy_deep(arena, row->value)), row->win_rate};
    plan->checked += row->is_judged;
    plan->faults += row->has_failed || (row->is_judged && !row->judgement.met);
    warn_of_row(plan, row);
    plan->searched += tb_get(row->value, "fair") && !row->fair_error;
    if (row->fair_error && !tb_failed(&plan->fair_error))
        plan->fair_error = *row->fair_error;
    return true;
}

static bool measure_rows(survey_plan *plan)
{
    tb_study *study = plan->study;
    double count = study->meter->total = (double)plan->count;
    int workers = tb_worker_count(study->runtime, count);
    plan->rows = TB_ARRAY(study->arena, kept_row, plan->count);
    plan->probes = TB_ARRAY(study->arena, tb_probe, workers);
    for (int i = 0; i < workers; i++)
        plan->probes[i] = (tb_probe){.scenario = study->scenario, .options = study->probe.options};
    tb_meter_expect(study->meter, count);
    tb_workload rows = {
        plan, 0, plan->count, answer_row, keep_row, WINDOW_ROWS, .in_turn = count < study->runtime->threads};
    bool measured = tb_execute(&rows, tb_study_workplace(study, study->arena));
    for (int i = 0; i < workers; i++)
        tb_probe_close(&plan->probes[i]);
    if (measured && plan->searched == 0) // then it is the request that is at fault
        *study->error = plan->fair_error;
    return !tb_failed(study->error);
}

// The nearest row that way which was played and differs only in its encounter; NULL if there is none.
static const kept_row *neighbour_of(const survey_plan *plan, int64_t row, int direction)
{
    int64_t stride = direction * plan->count / plan->axes.items->count;
    for (row += stride; row >= 0 && row < plan->count; row += stride)
        if (!isnan(plan->rows[row].win_rate.mean))
            return &plan->rows[row];
    return NULL;
}

// How far the win rate is under that of the harder neighbour, if that makes a spike; else 0. Between sampled figures
// the whole gap must lie between their intervals, so that luck makes no spike however many rows there are.
static double spike_at(const survey_plan *plan, int64_t row)
{
    tb_figure own = plan->rows[row].win_rate;
    double drop = INFINITY;
    for (int direction = -1; direction <= 1 && !isnan(own.mean); direction += 2) {
        const kept_row *neighbour = neighbour_of(plan, row, direction);
        if (neighbour && !(tb_round_sum(neighbour->win_rate.low, -own.high) >= plan->spike))
            return 0;
        drop = neighbour ? fmin(drop, tb_round_sum(neighbour->win_rate.mean, -own.mean)) : drop;
    }
    return isinf(drop) ? 0 : drop;
}

static const tb_value *mark_spikes(const survey_plan *plan)
{
    tb_arena *arena = plan->study->arena;
    tb_value *ids = tb_list(arena);
    for (int64_t row = 0, named = -1; row < plan->count; row++) {
        double drop = spike_at(plan, row);
        if (drop == 0)
            continue;
        tb_put(arena, plan->rows[row].value, "spike", tb_number(arena, drop));
        if (index_on(plan, 0, row) != named)
            tb_append(arena, ids, tb_axis_label(arena, plan->axes.items, named = index_on(plan, 0, row)));
    }
    return ids;
}

static bool run_survey(tb_study *study, void *data, tb_value *answer)
{
    survey_plan *plan = data;
    tb_arena *arena = study->arena;
    for (int i = 0; i < plan->axes.count; i++)
        tb_axis_check_end(study, &plan->axes.items[i]);
    if (!measure_rows(plan))
        return false;
    tb_value *rows = tb_list(arena);
    for (int64_t row = 0; row < plan->count; row++)
        tb_append(arena, rows, plan->rows[row].value);
    tb_put(arena, answer, "rows", rows);
    tb_put(arena, answer, "metric", tb_text(arena, study->settings.metric));
    tb_put(arena, answer, "passed", plan->checked || plan->faults ? tb_boolean(plan->faults == 0) : tb_null());
    tb_put(arena, answer, "checked", tb_number(arena, plan->checked));
    tb_put(arena, answer, "spikes", mark_spikes(plan));
    if (plan->fair.range.value)
        tb_put(arena, answer, "fair_path", tb_text(arena, plan->fair.axis.place->path));
    return true;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "encounters", "vary",  "target",
                                     "tolerance",      "fair",       "spike", NULL};
const tb_analysis tb_survey = {"survey", fields, read_survey, run_survey, NULL};
