// Each row is a study of its own, which reads the request afresh against its own scenario: a row may replace the very
// unit whose stat is tuned. Threads take whole rows. With fewer rows than threads, the rows take turns and each
// samples on all of them.
#include "analysis/each.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "measure/cost.h"
#include "study/axis.h"

enum { WINDOW_ROWS = 64, USUAL_RESULTS_A_ROW = 30 };

typedef struct each_plan {
    const tb_analysis *analysis;
    const tb_value *request;
    tb_axis axis;
    tb_study *whole;
    tb_value *rows;
    const char *metric;
    double seconds_a_row; // a guess
    tb_piece wanted;
    const tb_value *passed; // of all rows so far; NULL unless the analysis passes or fails
} each_plan;

// What a row's study points to.
typedef struct row_frame {
    tb_analysis_options options;
    tb_meter meter;
} row_frame;

// The study of one row, in an arena of its own. It has an equal part of the time of all the threads.
static tb_study open_row(const each_plan *plan, int64_t index, tb_workplace at)
{
    const tb_study *whole = plan->whole;
    tb_arena *arena = tb_arena_new();
    row_frame *frame = TB_NEW(arena, row_frame);
    double part = fmax(1, whole->runtime->threads) / fmax(1, at.runtime->threads) /
                  (double)(plan->wanted.end - plan->wanted.first);
    frame->options =
        (tb_analysis_options){whole->options->most_cells, .most_seconds = whole->options->most_seconds * part};
    tb_meter_start(&frame->meter, at.runtime, at.meter);
    tb_study study = {arena,
                      at.error,
                      at.runtime,
                      &frame->options,
                      .settings = whole->settings,
                      .meter = &frame->meter,
                      .thread_seconds = whole->thread_seconds,
                      .other_rows = (double)plan->axis.count - 1};
    study.settings.coaching = tb_coaching_for_row(whole->settings.coaching, arena);
    study.set.items = TB_ARRAY(study.arena, tb_change, whole->set.count + plan->axis.most_changes);
    for (; study.set.count < whole->set.count; study.set.count++)
        study.set.items[study.set.count] = whole->set.items[study.set.count];
    tb_axis_add_changes(&plan->axis, index, &study.set);
    study.row = (tb_changes){study.set.items + whole->set.count, study.set.count - whole->set.count};
    study.scenario = study.probe.scenario = tb_apply_changes(study.arena, whole->scenario, study.row);
    study.probe.options.script = study.settings.script;
    study.warnings = tb_list(study.arena);
    return study;
}

// NULL unless the row brings its tune a target.
static const tb_field *own_target(const each_plan *plan, int64_t index)
{
    const tb_field *targets = plan->analysis == &tb_tune ? plan->axis.targets : NULL;
    return targets && targets[index].value ? &targets[index] : NULL;
}

// A row's own target takes the place of the request's, and a fault in it is told where it was written.
static void *read_row(tb_study *study, const each_plan *plan, int64_t index)
{
    const tb_field *target = own_target(plan, index);
    tb_value *request = tb_copy_shallow(study->arena, plan->request);
    if (target)
        tb_set(study->arena, request, "target", target->value);
    void *own_plan = plan->analysis->read(study, (tb_field){request, "", study->arena, study->error});
    if (target && strncmp(study->error->path, "target", strlen("target")) == 0) {
        tb_error cause = *study->error;
        *study->error = (tb_error){0};
        tb_fail(study->error, cause.code, tb_format(study->arena, "%s%s", target->path, cause.path + strlen("target")),
                "%s", cause.message);
    }
    return own_plan;
}

static void close_row(tb_study *study)
{
    if (tb_failed(study->error))
        tb_blame(study->row, study->error);
    tb_probe_close(&study->probe);
    tb_arena_free(study->arena);
}

// Where the rows bring a tune its targets, the one that brings none is named before any is tuned.
static bool require_targets(const tb_study *study, tb_field request, const tb_axis *axis)
{
    int64_t lacking = -1, brought = 0;
    for (int64_t i = 0; axis->targets && i < axis->count; i++) {
        brought += axis->targets[i].value != NULL;
        lacking = lacking < 0 && !axis->targets[i].value ? i : lacking;
    }
    const tb_encounter *chosen = axis->encounters ? NULL : tb_chosen_encounter(study->scenario);
    if (lacking < 0 || (!brought && !axis->encounters) || tb_member(request, "target").value ||
        (chosen && chosen->target))
        return true;
    return tb_fail(study->error, "missing_field", "target",
                   "'%.200s' has no target; give it one, or give the request a 'target' for the rows that have none",
                   axis->labels->items[lacking]->text);
}

void *tb_read_each(tb_study *study, tb_field request, const tb_analysis *analysis)
{
    tb_field field = tb_member(request, "for_each");
    tb_axes axes = tb_read_axes(study, field, 1);
    if (axes.count == 0 || !tb_require_points(axes.items, study->error) ||
        !tb_require_rows(study, (double)axes.items->count, field.path) ||
        (analysis == &tb_tune && !require_targets(study, request, axes.items)))
        return NULL;
    each_plan *plan = TB_NEW(study->arena, each_plan);
    *plan = (each_plan){analysis, request.value, .axis = axes.items[0], .whole = study};
    plan->wanted = tb_study_rows(study, plan->axis.count);
    // The first row stands for the scenario, which need not be whole without what the axis supplies.
    tb_study first = open_row(plan, 0, tb_study_workplace(study, study->arena));
    read_row(&first, plan, 0);
    plan->metric = tb_text(study->arena, first.settings.metric)->text;
    plan->seconds_a_row = USUAL_RESULTS_A_ROW * tb_guess_seconds(&first.probe, &first.settings);
    close_row(&first);
    return plan;
}

// A row names its metric only if its own target made that differ from the answer's.
static const tb_value *write_row(const tb_study *study, const each_plan *plan, int64_t index, const tb_value *answer)
{
    const tb_axis *axis = &plan->axis;
    tb_value *row = tb_object(study->arena), *at = tb_object(study->arena);
    tb_put(study->arena, at, axis->name, tb_axis_label(study->arena, axis, index));
    tb_put(study->arena, row, "at", at);
    if (own_target(plan, index))
        tb_put(study->arena, row, "target", own_target(plan, index)->value);
    for (int i = 0; i < answer->count; i++)
        if (strcmp(answer->keys[i], "metric") != 0 || strcmp(answer->items[i]->text, plan->metric) != 0)
            tb_put(study->arena, row, answer->keys[i], answer->items[i]);
    tb_put(study->arena, row, "warnings", study->warnings);
    return row;
}

// Only the row is kept, since a search leaves much more behind it.
static bool answer_row(void *context, tb_work_item *item, tb_workplace at)
{
    const each_plan *plan = context;
    tb_study study = open_row(plan, item->index, at);
    void *own_plan = read_row(&study, plan, item->index);
    tb_value *answer = tb_object(study.arena);
    if (!tb_failed(study.error) && plan->analysis->run(&study, own_plan, answer)) {
        tb_write_all_learning(study.arena, &study.settings.coaching, answer);
        item->result = (void *)tb_copy_deep(at.arena, write_row(&study, plan, item->index, answer));
        tb_meter_finish(study.meter);
    }
    close_row(&study);
    return item->result != NULL;
}

static bool add_row(void *context, int64_t index, void *row, tb_arena *scratch)
{
    (void)index, (void)scratch;
    each_plan *plan = context;
    tb_study *study = plan->whole;
    const tb_value *passed = tb_get(row, "passed");
    if (passed)
        plan->passed = tb_boolean(passed->number != 0 && (!plan->passed || plan->passed->number != 0));
    study->place = tb_get(row, "at");
    tb_study_add_warnings(study, tb_get(row, "warnings"));
    study->place = NULL;
    return tb_study_add_row(study, plan->rows, study->options->on_row ? row : tb_copy_deep(study->arena, row));
}

bool tb_run_each(tb_study *study, void *data, tb_value *answer)
{
    each_plan *plan = data;
    tb_axis_check_end(study, &plan->axis);
    plan->rows = tb_list(study->arena);
    tb_put(study->arena, answer, "metric", tb_text(study->arena, plan->metric));
    tb_put(study->arena, answer, "rows", plan->rows);
    double count = study->meter->total = (double)(plan->wanted.end - plan->wanted.first);
    tb_meter_expect(study->meter, count);
    tb_workload rows = {plan,
                        plan->wanted.first,
                        plan->wanted.end,
                        answer_row,
                        add_row,
                        WINDOW_ROWS,
                        .in_turn = count < study->runtime->threads};
    if (!tb_execute(&rows, tb_study_workplace(study, study->arena)))
        return false;
    if (plan->passed)
        tb_put(study->arena, answer, "passed", plan->passed);
    return true;
}

void tb_cut_each(tb_study *study, void *data, tb_cutting *cutting)
{
    (void)study;
    const each_plan *plan = data;
    *cutting = tb_cut_rows(plan->axis.count, plan->seconds_a_row);
}
