// Planning chunks and running them.
#include "chunk/chunk.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "chunk/lines.h"
#include "provenance.h"
#include "render/csv_steps.h"
#include "json/json.h"

// A kind of plan that 1.0.0 stored. The result of such a job can be read, but it cannot be run any further.
enum { CUT_BY_TRIALS = 2 };

typedef struct row_keeper {
    tb_buffer *rows;
    tb_csv_columns columns;
} row_keeper;

bool tb_require_same_engine(tb_chunked job, const tb_chunk_plan *plan, tb_error *error)
{
    return strcmp(job.plan, tb_plan_for_cutting(plan->cutting).text) == 0 ||
           tb_fail(error, "conflict", "", "this job was begun by another version of Tenbin; run it again");
}

static tb_analysis_options job_options(void)
{
    tb_analysis_options options = tb_analysis_defaults();
    options.most_cells = TB_JOB_MOST_CELLS;
    return options;
}

tb_chunk_plan tb_plan_for_cutting(tb_cutting cutting)
{
    tb_chunk_plan plan = {(cutting.units - 1) / cutting.units_a_piece + 1, cutting.units, cutting.rows, cutting, ""};
    char workers[sizeof " x2147483647"] = "";
    if (cutting.workers > 1)
        (void)snprintf(workers, sizeof workers, " x%d", cutting.workers);
    (void)snprintf(plan.text, sizeof plan.text, "%d %" PRId64 " %" PRId64 " %" PRId64 "%s %s/%d", (int)cutting.kind,
                   cutting.units, cutting.units_a_piece, cutting.rows, workers, tb_library_version(),
                   tb_sampler_version());
    return plan;
}

bool tb_plan_chunks(const char *analysis, const char *request, const tb_runtime *runtime, tb_chunk_plan *plan,
                    tb_error *error)
{
    tb_runtime unstoppable = tb_runtime_defaults();
    tb_arena *arena = tb_arena_new();
    const tb_value *value = tb_json_parse(request, strlen(request), arena, error);
    tb_analysis_options options = job_options();
    tb_cutting cutting;
    bool planned = value && tb_cut_analysis(analysis, value, &options, TB_MOST_CHUNKS, runtime ? runtime : &unstoppable,
                                            &cutting, error);
    if (planned)
        *plan = tb_plan_for_cutting(cutting);
    tb_arena_free(arena);
    return planned;
}

bool tb_read_chunk_plan(const char *text, tb_chunk_plan *plan)
{
    int64_t numbers[4];
    for (int i = 0; i < TB_COUNT(numbers); i++) {
        char *end = NULL;
        numbers[i] = strtoll(text, &end, 10);
        if (end == text || *end != ' ' || numbers[i] < 0)
            return false;
        text = end + 1;
    }
    if (numbers[0] > CUT_BY_TRIALS || numbers[1] == 0 || numbers[2] == 0)
        return false;
    tb_cut_kind kind = numbers[0] == TB_CUT_ROWS ? TB_CUT_ROWS : TB_CUT_NOWHERE;
    int workers = *text == 'x' ? (int)strtol(text + 1, NULL, 10) : 1;
    *plan = tb_plan_for_cutting((tb_cutting){kind, numbers[1], numbers[2], numbers[3], workers});
    return true;
}

static tb_piece piece_of(const tb_chunk_plan *plan, int64_t chunk)
{
    int64_t size = plan->cutting.units_a_piece, first = chunk * size;
    return (tb_piece){plan->cutting.kind, first, size < plan->total - first ? first + size : plan->total};
}

tb_chunk_extent tb_extent_of_chunk(const tb_chunk_plan *plan, int64_t chunk)
{
    tb_piece piece = piece_of(plan, chunk);
    int64_t units = piece.end - piece.first;
    return piece.kind == TB_CUT_ROWS ? (tb_chunk_extent){units, piece.first, units}
                                     : (tb_chunk_extent){units, 0, plan->rows};
}

int64_t tb_chunk_of_row(const tb_chunk_plan *plan, int64_t row)
{
    return plan->cutting.kind == TB_CUT_ROWS ? row / plan->cutting.units_a_piece : 0;
}

static bool keep_row(void *context, const tb_value *row)
{
    row_keeper *keeper = context;
    tb_write_json_line(keeper->rows, row);
    tb_csv_note_columns(&keeper->columns, row);
    return keeper->rows->state == TB_BUFFER_SOUND;
}

static void run_piece(tb_chunked job, tb_piece piece, const tb_runtime *runtime, row_keeper *keeper, tb_buffer *summary,
                      tb_error *error)
{
    tb_arena *arena = keeper->columns.arena;
    tb_analysis_options options = job_options();
    options.on_row = keep_row;
    options.context = keeper;
    const tb_value *request = tb_json_parse(job.request, strlen(job.request), arena, error);
    const tb_value *found =
        request ? tb_run_piece(job.analysis, request, &options, piece, runtime, arena, error) : NULL;
    if (!found)
        return;
    tb_value *head = tb_object(arena);
    tb_put(arena, head, "kernel", tb_number(arena, runtime->kernel));
    tb_put(arena, head, "columns", keeper->columns.labels);
    tb_write_json_line(summary, head);
    tb_write_json_line(summary, found);
}

bool tb_run_chunk(tb_chunked job, int64_t chunk, const tb_runtime *runtime, tb_buffer *rows, tb_buffer *summary,
                  tb_error *error)
{
    tb_chunk_plan plan;
    if (!tb_read_chunk_plan(job.plan, &plan) || chunk < 0 || chunk >= plan.chunks)
        return tb_fail_damaged(error);
    if (!tb_require_same_engine(job, &plan, error))
        return false;
    tb_arena *arena = tb_arena_new();
    row_keeper keeper = {rows, {.arena = arena, .labels = tb_object(arena)}};
    run_piece(job, piece_of(&plan, chunk), runtime, &keeper, summary, error);
    tb_buffer_release(&keeper.columns.last_shape);
    tb_arena_free(arena);
    return tb_require_room(rows, error) && tb_require_room(summary, error);
}
