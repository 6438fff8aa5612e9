// table: a result for each cell of the crossed axes. A cell's result depends on no cell but the first, which guides
// `auto`, and the one whose learned player it starts from. Each row is handed over as soon as those before it have
// been, so a table may be far larger than memory.
#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "measure/cost.h"
#include "study/axis.h"
#include "study/idle.h"

enum { MOST_AXES = 16 };

typedef struct table_plan {
    tb_axes axes;
    int64_t cells;
    int most_changes;
    bool learns; // in the first cell
    tb_study *study;
    tb_value *rows;
} table_plan;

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
    tb_require(vary, TB_PHRASE("an axis such as {\"path\": \"enemy.hp\", \"from\": 100, \"to\": 200, \"step\": 20}"));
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
    plan->study = study;
    plan->learns = plan->axes.count > 0 && tb_model_learns(study->probe.model);
    tb_study_expect_cells(study, cells);
    return plan;
}

static void describe_cell(void *context, int64_t cell, tb_group *group, tb_arena *arena)
{
    const table_plan *plan = context;
    group->changes[0] = changes_at(plan, cell, TB_ARRAY(arena, tb_change, plan->most_changes));
    group->is_written[0] = true;
    int64_t teacher = plan->learns ? tb_teacher_of(&plan->axes.items[plan->axes.count - 1], cell) : cell;
    group->has_teacher = teacher != cell;
    if (group->has_teacher)
        group->teacher = changes_at(plan, teacher, TB_ARRAY(arena, tb_change, plan->most_changes));
}

static bool add_row(void *context, int64_t cell, const tb_measured *measured, tb_arena *scratch)
{
    const table_plan *plan = context;
    tb_study *study = plan->study;
    bool kept = !study->options->on_row;
    tb_arena *arena = kept ? study->arena : scratch;
    const tb_value *result = kept ? tb_copy_deep(arena, measured->result) : measured->result;
    int64_t indices[MOST_AXES] = {0};
    locate(plan, cell, indices);
    tb_value *row = tb_object(arena), *at = tb_object(arena);
    for (int i = 0; i < plan->axes.count; i++)
        tb_put(arena, at, plan->axes.items[i].name, tb_axis_label(arena, &plan->axes.items[i], indices[i]));
    tb_put(arena, row, "at", at);
    for (int i = 0; i < result->count; i++)
        tb_put(arena, row, result->keys[i], result->items[i]);
    study->place = at;
    tb_study_add_warnings(study, measured->warnings);
    tb_check_precision(study, &measured->outcome, study->settings.precision);
    study->place = NULL;
    return tb_study_add_row(study, plan->rows, row);
}

static bool run_table(tb_study *study, void *data, tb_value *answer)
{
    table_plan *plan = data;
    if (!tb_study_learn_from_probe(study)) // which stands at the first cell, in every piece
        return false;
    for (int i = 0; i < plan->axes.count; i++)
        tb_axis_check_end(study, &plan->axes.items[i]);
    plan->rows = tb_list(study->arena);
    tb_put(study->arena, answer, "metric", tb_text(study->arena, study->settings.metric));
    tb_put(study->arena, answer, "rows", plan->rows);
    tb_piece wanted = tb_study_rows(study, plan->cells);
    study->meter->total = (double)(wanted.end - wanted.first);
    tb_meter_expect(study->meter, study->meter->total);
    return tb_study_measure(study, (tb_variants){plan, wanted.first, wanted.end, describe_cell, .take = add_row});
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
    if (!plan->learns)
        return;
    // A piece holds whole groups of cells where it can, so that no other has to learn the same teacher.
    int64_t line = plan->axes.items[plan->axes.count - 1].count;
    int64_t group = line % TB_CELLS_A_TEACHER && line < plan->cells ? line : TB_CELLS_A_TEACHER;
    cutting->units_a_piece = (cutting->units_a_piece + group - 1) / group * group;
}

static const char *const fields[] = {TB_COMMON_FIELDS, "vary", NULL};
const tb_analysis tb_table = {"table", fields, read_table, run_table, cut_table};
