// table: a result for each cell of the crossed axes. Cells are measured in batches, each thread taking whole cells, and
// a batch's rows are handed over in order before the next begins. A cell's result depends on no other cell.
#include <math.h>
#include <stdatomic.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "measure/outcome.h"
#include "study/axis.h"
#include "study/idle.h"

enum {
    MOST_AXES = 16,
    BATCH_CELLS = 512,
    BATCH_FIGURES = 65536, // waves and metrics can make a result hundreds of times the usual size
    MOST_TRIALS_ON_ONE_THREAD = 16 * TB_BLOCK_TRIALS, // a larger run keeps all threads busy by itself
};

typedef struct table_plan {
    tb_axes axes;
    int64_t cells;
    int most_changes;
    int measure_count; // of the first cell
} table_plan;

typedef struct table_cell {
    tb_outcome outcome;
    tb_value *result, *warnings; // NULL until it is measured
    const tb_error *error;
} table_cell;

typedef struct cell_worker {
    tb_probe probe;
    tb_changes changes;
    tb_arena *arena; // lasts for a batch
    tb_error error;
} cell_worker;

typedef struct table_run {
    tb_study *study;
    const table_plan *plan;
    cell_worker *workers; // and one more, for the cells that all threads sample together
    int worker_count;
    bool samples_together;
    table_cell *batch;
    int64_t cells;
    int64_t first_cell; // of this batch
    int batch_cells;
    atomic_int next_cell;
    atomic_bool failed;
    atomic_int_fast64_t cells_done;
} table_run;

static void locate(const table_plan *plan, int64_t cell, int64_t *indices)
{
    for (int i = plan->axes.count - 1; i >= 0; i--) {
        indices[i] = cell % plan->axes.items[i].count;
        cell /= plan->axes.items[i].count;
    }
}

static tb_changes changes_at(const table_plan *plan, int64_t cell, tb_change *room)
{
    int64_t indices[MOST_AXES] = {0};
    locate(plan, cell, indices);
    tb_changes changes = {room, 0};
    for (int i = 0; i < plan->axes.count; i++)
        tb_axis_add_changes(&plan->axes.items[i], indices[i], &changes);
    return changes;
}

static void *read_table(tb_study *study, tb_field request)
{
    tb_field vary = tb_member(request, "vary");
    tb_require(vary, "an axis such as {\"path\": \"enemy.hp\", \"from\": 100, \"to\": 200, \"step\": 20}");
    table_plan *plan = TB_NEW(study->arena, table_plan);
    plan->axes = tb_read_axes(study, vary, MOST_AXES);
    double cells = 1;
    for (int i = 0; i < plan->axes.count; i++) {
        const tb_axis *axis = &plan->axes.items[i];
        tb_require_points(axis, study->error);
        cells *= (double)axis->count;
        plan->most_changes += axis->most_changes;
    }
    if (tb_failed(study->error) || !tb_require_independent(study->arena, plan->axes, study->error) ||
        !tb_require_rows(study, cells, vary.path))
        return NULL;
    plan->cells = (int64_t)cells;
    // The first cell stands for the scenario, which need not be whole without what the axes supply.
    if (!tb_study_open(study, changes_at(plan, 0, TB_ARRAY(study->arena, tb_change, plan->most_changes))) ||
        !tb_require_axes_read(study, plan->axes))
        return NULL;
    plan->measure_count = study->probe.model->measure_count;
    tb_study_expect_runs(study, cells);
    return plan;
}

static bool measure_cell(table_run *run, cell_worker *worker, int slot, const tb_settings *settings,
                         const tb_runtime *runtime)
{
    table_cell *cell = &run->batch[slot];
    tb_changes changes = changes_at(run->plan, run->first_cell + slot, worker->changes.items);
    tb_workplace at = {runtime, worker->arena, &worker->error};
    if (!tb_probe_move(&worker->probe, changes, at.error) ||
        !tb_measure_variant(&worker->probe, settings, at, &cell->outcome))
        return false;
    cell->result = tb_object(at.arena);
    cell->warnings = tb_list(at.arena);
    tb_write_result(at.arena, worker->probe.model, &cell->outcome, cell->result, cell->warnings);
    tb_tell_progress(run->study->runtime, (double)atomic_fetch_add(&run->cells_done, 1) + 1, (double)run->cells);
    return true;
}

// Cells are taken in order and a cell once taken is finished, so the lowest that fails is always met.
static void work(void *data, int index)
{
    table_run *run = data;
    cell_worker *worker = &run->workers[index];
    tb_runtime alone = tb_runtime_for_part(run->study->runtime);
    alone.run = NULL;
    alone.threads = 1;
    tb_settings settings = run->study->settings;
    bool puts_off = run->samples_together && settings.method == TB_METHOD_AUTO;
    settings.method = puts_off ? TB_METHOD_EXACT : settings.method;
    while (!atomic_load(&run->failed)) {
        int slot = atomic_fetch_add(&run->next_cell, 1);
        if (slot >= run->batch_cells)
            return;
        if (measure_cell(run, worker, slot, &settings, &alone))
            continue;
        if (puts_off && tb_failed_with(&worker->error, TB_ERROR_NOT_EXACT)) {
            worker->error = (tb_error){0};
        } else {
            run->batch[slot].error = &worker->error;
            atomic_store(&run->failed, true);
        }
    }
}

static bool finish_cell(table_run *run, int slot)
{
    table_cell *cell = &run->batch[slot];
    cell_worker *together = &run->workers[run->worker_count];
    tb_runtime runtime = tb_runtime_for_part(run->study->runtime);
    tb_settings settings = run->study->settings;
    settings.method = TB_METHOD_SAMPLED;
    if (!cell->result && !cell->error && !measure_cell(run, together, slot, &settings, &runtime))
        cell->error = &together->error;
    if (cell->error)
        *run->study->error = *cell->error;
    return !cell->error;
}

static bool hand_over(table_run *run, int slot, tb_value *rows)
{
    tb_study *study = run->study;
    const table_cell *cell = &run->batch[slot];
    bool kept = !study->options->on_row;
    tb_arena *arena = kept ? study->arena : run->workers[run->worker_count].arena;
    const tb_value *result = kept ? tb_copy_deep(arena, cell->result) : cell->result;
    int64_t indices[MOST_AXES] = {0};
    locate(run->plan, run->first_cell + slot, indices);
    tb_value *row = tb_object(arena), *at = tb_object(arena);
    for (int i = 0; i < run->plan->axes.count; i++)
        tb_put(arena, at, run->plan->axes.items[i].name, tb_axis_label(arena, &run->plan->axes.items[i], indices[i]));
    tb_put(arena, row, "at", at);
    for (int i = 0; i < result->count; i++)
        tb_put(arena, row, result->keys[i], result->items[i]);
    tb_study_add_warnings(study, cell->warnings);
    tb_check_precision(study, &cell->outcome, study->settings.precision);
    return tb_study_add_row(study, rows, row);
}

static bool run_batch(table_run *run, tb_value *rows)
{
    for (int i = 0; i <= run->worker_count; i++)
        run->workers[i].arena = tb_arena_new();
    run->batch = TB_ARRAY(run->workers[run->worker_count].arena, table_cell, run->batch_cells);
    atomic_store(&run->next_cell, 0);
    if (!run->samples_together || run->study->settings.method != TB_METHOD_SAMPLED)
        tb_run_tasks(run->study->runtime, work, run, run->worker_count);
    bool going = true;
    for (int slot = 0; slot < run->batch_cells && going; slot++)
        going = finish_cell(run, slot) && hand_over(run, slot, rows);
    for (int i = 0; i <= run->worker_count; i++)
        tb_arena_free(run->workers[i].arena);
    return going;
}

// The rows of the cells from `first` up to `end`.
static bool run_cells(tb_study *study, const table_plan *plan, int64_t first, int64_t end, tb_value *rows)
{
    table_run run = {.study = study,
                     .plan = plan,
                     .cells = end - first,
                     .worker_count = tb_worker_count(study->runtime, (double)(end - first))};
    run.samples_together = study->settings.trials > MOST_TRIALS_ON_ONE_THREAD || end - first < study->runtime->threads;
    run.workers = TB_ARRAY(study->arena, cell_worker, run.worker_count + 1);
    for (int i = 0; i <= run.worker_count; i++) {
        run.workers[i].probe.scenario = study->scenario;
        run.workers[i].changes.items = TB_ARRAY(study->arena, tb_change, plan->most_changes);
    }
    double most_cells = fmin(BATCH_CELLS, fmax(run.worker_count, (double)BATCH_FIGURES / plan->measure_count));
    bool going = true;
    for (run.first_cell = first; run.first_cell < end && going; run.first_cell += run.batch_cells) {
        run.batch_cells = (int)fmin(most_cells, (double)(end - run.first_cell));
        going = run_batch(&run, rows);
    }
    for (int i = 0; i <= run.worker_count; i++)
        tb_probe_close(&run.workers[i].probe);
    return going;
}

static bool run_table(tb_study *study, void *data, tb_value *answer)
{
    const table_plan *plan = data;
    for (int i = 0; i < plan->axes.count; i++)
        tb_axis_check_end(study, &plan->axes.items[i]);
    tb_value *rows = tb_list(study->arena);
    tb_put(study->arena, answer, "metric", tb_text(study->arena, study->settings.metric));
    tb_put(study->arena, answer, "rows", rows);
    tb_piece wanted = tb_study_rows(study, plan->cells);
    return run_cells(study, plan, wanted.first, wanted.end, rows);
}

// The dearer of the first cell and the last stands for all. If the last is at fault, its own piece will say so.
static void cut_table(tb_study *study, void *data, tb_cutting *cutting)
{
    const table_plan *plan = data;
    tb_change *room = TB_ARRAY(study->arena, tb_change, plan->most_changes);
    tb_probe_move(&study->probe, changes_at(plan, plan->cells - 1, room), &(tb_error){0});
    double last = tb_guess_seconds(&study->probe, &study->settings);
    tb_probe_move(&study->probe, changes_at(plan, 0, room), &(tb_error){0});
    *cutting = tb_cut_rows(plan->cells, fmax(last, tb_guess_seconds(&study->probe, &study->settings)));
}

static const char *const fields[] = {TB_COMMON_FIELDS, "vary", NULL};
const tb_analysis tb_table = {"table", fields, read_table, run_table, cut_table};
