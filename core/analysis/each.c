// Each row is a study of its own, which reads the request afresh against its own scenario: a row may replace the very
// unit whose stat is tuned. Threads take whole rows, and a batch is handed over in order before the next begins.
#include "analysis/each.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "measure/sampling.h"
#include "study/axis.h"

enum { BATCH_ROWS = 64, BATCH_BYTES = 16 << 20, USUAL_RESULTS_A_ROW = 30 };

typedef struct each_plan {
    const tb_analysis *analysis;
    const tb_value *request;
    tb_axis axis;
    int worker_count;
    tb_runtime runtime;          // for one row
    tb_analysis_options options; // the same
    const char *metric;
    double seconds_a_row; // a guess
    tb_piece wanted;
    const tb_value *passed; // of all rows so far; NULL unless the analysis passes or fails
} each_plan;

typedef struct row_slot {
    tb_arena *arena;
    const tb_value *row; // NULL if it failed
    tb_error error;
} row_slot;

typedef struct row_batch {
    const tb_study *study;
    const each_plan *plan;
    int64_t first_row;
    int count;
    row_slot slots[BATCH_ROWS];
    atomic_int next_slot, rows_done;
    atomic_size_t bytes; // of the rows so far
    atomic_bool failed;
} row_batch;

// The study of one row, in an arena of its own.
static tb_study open_row(const tb_study *whole, const each_plan *plan, int64_t index, tb_error *error)
{
    tb_study study = {tb_arena_new(), error, &plan->runtime, &plan->options, .settings = whole->settings};
    study.set.items = TB_ARRAY(study.arena, tb_change, whole->set.count + plan->axis.most_changes);
    for (; study.set.count < whole->set.count; study.set.count++)
        study.set.items[study.set.count] = whole->set.items[study.set.count];
    tb_axis_add_changes(&plan->axis, index, &study.set);
    study.row = (tb_changes){study.set.items + whole->set.count, study.set.count - whole->set.count};
    study.scenario = study.probe.scenario = tb_apply_changes(study.arena, whole->scenario, study.row);
    study.warnings = tb_list(study.arena);
    return study;
}

static void *read_row(tb_study *study, const each_plan *plan)
{
    return plan->analysis->read(study, (tb_field){plan->request, "", study->arena, study->error});
}

static void close_row(tb_study *study)
{
    if (tb_failed(study->error))
        tb_blame(study->row, study->error);
    tb_probe_close(&study->probe);
    tb_arena_free(study->arena);
}

// With fewer rows than threads, the rows take turns and each samples on all of them.
static void share_out(const tb_study *study, each_plan *plan)
{
    double rows = (double)(plan->wanted.end - plan->wanted.first);
    plan->worker_count = rows < study->runtime->threads ? 1 : tb_worker_count(study->runtime, BATCH_ROWS);
    plan->runtime = tb_runtime_for_part(study->runtime);
    if (plan->worker_count > 1) {
        plan->runtime.run = NULL;
        plan->runtime.threads = 1;
    }
    plan->options = (tb_analysis_options){.most_cells = study->options->most_cells,
                                          .most_seconds = study->options->most_seconds * plan->worker_count / rows};
}

void *tb_read_each(tb_study *study, tb_field request, const tb_analysis *analysis)
{
    tb_field field = tb_member(request, "for_each");
    tb_axes axes = tb_read_axes(study, field, 1);
    if (axes.count == 0 || !tb_require_points(axes.items, study->error) ||
        !tb_require_rows(study, (double)axes.items->count, field.path))
        return NULL;
    each_plan *plan = TB_NEW(study->arena, each_plan);
    *plan = (each_plan){analysis, request.value, .axis = axes.items[0]};
    plan->wanted = tb_study_rows(study, plan->axis.count);
    share_out(study, plan);
    // The first row stands for the scenario, which need not be whole without what the axis supplies.
    tb_study first = open_row(study, plan, 0, study->error);
    read_row(&first, plan);
    plan->metric = tb_text(study->arena, first.settings.metric)->text;
    plan->seconds_a_row = USUAL_RESULTS_A_ROW * tb_guess_seconds(&first.probe, &first.settings);
    close_row(&first);
    return plan;
}

static const tb_value *write_row(const tb_study *study, const tb_axis *axis, int64_t index, const tb_value *answer)
{
    tb_value *row = tb_object(study->arena), *at = tb_object(study->arena);
    tb_put(study->arena, at, axis->name, tb_axis_label(study->arena, axis, index));
    tb_put(study->arena, row, "at", at);
    for (int i = 0; i < answer->count; i++)
        if (strcmp(answer->keys[i], "metric") != 0)
            tb_put(study->arena, row, answer->keys[i], answer->items[i]);
    tb_put(study->arena, row, "warnings", study->warnings);
    return row;
}

// Only the row is kept, since a search leaves much more behind it.
static bool answer_row(const row_batch *batch, int64_t index, row_slot *slot)
{
    tb_study study = open_row(batch->study, batch->plan, index, &slot->error);
    void *plan = read_row(&study, batch->plan);
    tb_value *answer = tb_object(study.arena);
    if (!tb_failed(study.error) && batch->plan->analysis->run(&study, plan, answer)) {
        slot->arena = tb_arena_new();
        slot->row = tb_copy_deep(slot->arena, write_row(&study, &batch->plan->axis, index, answer));
    }
    close_row(&study);
    return slot->row != NULL;
}

// Rows are taken in order and a row once taken is finished, so the lowest that fails is always met. Large rows end a
// batch early.
static void work(void *data, int worker)
{
    (void)worker;
    row_batch *batch = data;
    while (!atomic_load(&batch->failed) && atomic_load(&batch->bytes) < BATCH_BYTES) {
        int slot = atomic_fetch_add(&batch->next_slot, 1);
        if (slot >= batch->count)
            return;
        if (answer_row(batch, batch->first_row + slot, &batch->slots[slot]))
            atomic_fetch_add(&batch->bytes, tb_arena_size(batch->slots[slot].arena));
        else
            atomic_store(&batch->failed, true);
        tb_piece wanted = batch->plan->wanted;
        int64_t done = batch->first_row - wanted.first + atomic_fetch_add(&batch->rows_done, 1) + 1;
        tb_tell_progress(batch->study->runtime, (double)done, (double)(wanted.end - wanted.first));
    }
}

static bool hand_over(tb_study *study, each_plan *plan, const row_slot *slot, tb_value *rows)
{
    if (!slot->row) {
        *study->error = slot->error;
        return false;
    }
    const tb_value *passed = tb_get(slot->row, "passed");
    if (passed)
        plan->passed = tb_boolean(passed->number != 0 && (!plan->passed || plan->passed->number != 0));
    tb_study_add_warnings(study, tb_get(slot->row, "warnings"));
    return tb_study_add_row(study, rows, study->options->on_row ? slot->row : tb_copy_deep(study->arena, slot->row));
}

// Moves `next_row` past the rows that it answers.
static bool run_batch(tb_study *study, each_plan *plan, int64_t *next_row, tb_value *rows)
{
    tb_arena *arena = tb_arena_new();
    row_batch *batch = TB_NEW(arena, row_batch);
    batch->study = study;
    batch->plan = plan;
    batch->first_row = *next_row;
    batch->count = (int)fmin(BATCH_ROWS, (double)(plan->wanted.end - *next_row));
    tb_run_tasks(study->runtime, work, batch, plan->worker_count);
    int taken = (int)fmin(batch->count, atomic_load(&batch->next_slot));
    *next_row += taken;
    bool going = true;
    for (int i = 0; i < taken; i++) {
        going = going && hand_over(study, plan, &batch->slots[i], rows);
        tb_arena_free(batch->slots[i].arena);
    }
    tb_arena_free(arena);
    return going;
}

bool tb_run_each(tb_study *study, void *data, tb_value *answer)
{
    each_plan *plan = data;
    tb_axis_check_end(study, &plan->axis);
    tb_value *rows = tb_list(study->arena);
    tb_put(study->arena, answer, "metric", tb_text(study->arena, plan->metric));
    tb_put(study->arena, answer, "rows", rows);
    for (int64_t next_row = plan->wanted.first; next_row < plan->wanted.end;)
        if (!run_batch(study, plan, &next_row, rows))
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
