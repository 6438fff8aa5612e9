// From the summaries of chunks to a job's ending.
#include <string.h>

#include "base/memory.h"
#include "chunk/lines.h"
#include "provenance.h"
#include "render/csv_steps.h"
#include "json/json.h"

struct tb_merger {
    tb_arena *arena;
    tb_chunked job;
    tb_chunk_plan plan;
    tb_joining *joining;
    tb_csv_columns columns;
    tb_kernel kernel;
    int64_t chunks, rows; // added so far
    tb_error error;
};

tb_merger *tb_merger_new(tb_chunked job)
{
    tb_arena *arena = tb_arena_new();
    tb_merger *merger = TB_NEW(arena, tb_merger);
    *merger = (tb_merger){arena, job, .joining = tb_joining_new(arena), .kernel = tb_kernel_best()};
    merger->columns = (tb_csv_columns){.arena = arena, .labels = tb_object(arena)};
    if (!tb_read_chunk_plan(job.plan, &merger->plan))
        tb_fail_damaged(&merger->error);
    return merger;
}

static bool add_head(tb_merger *merger, const tb_value *head)
{
    const tb_value *kernel = tb_get(head, "kernel"), *columns = tb_get(head, "columns");
    if (!kernel || !columns || merger->chunks >= merger->plan.chunks)
        return tb_fail_damaged(&merger->error);
    merger->kernel = (tb_kernel)kernel->number;
    for (int i = 0; i < columns->count; i++)
        tb_csv_add_column(&merger->columns, columns->keys[i], columns->items[i]->text);
    merger->rows += tb_extent_of_chunk(&merger->plan, merger->chunks++).rows;
    return true;
}

void tb_merger_add(tb_merger *merger, const char *summary)
{
    if (tb_failed(&merger->error))
        return;
    tb_arena *scratch = tb_arena_new();
    if (add_head(merger, tb_read_json_line(&summary, scratch, &merger->error)))
        tb_join_piece(merger->joining, tb_read_json_line(&summary, scratch, &merger->error), &merger->error);
    tb_arena_free(scratch);
}

static const tb_value *find_answer(tb_merger *merger)
{
    if (merger->chunks < merger->plan.chunks) {
        tb_value *answer = tb_object(merger->arena);
        tb_put(merger->arena, answer, "partial", tb_boolean(true));
        tb_put(merger->arena, answer, "warnings", tb_joined_warnings(merger->joining));
        return answer;
    }
    if (!tb_require_same_engine(merger->job, &merger->plan, &merger->error))
        return NULL;
    return tb_joined_answer(merger->joining, merger->plan.cutting.kind);
}

static void write_ending(tb_merger *merger, tb_buffer *ending)
{
    tb_arena *arena = merger->arena;
    const tb_value *request = tb_json_parse(merger->job.request, strlen(merger->job.request), arena, &merger->error);
    const tb_value *found = request ? find_answer(merger) : NULL;
    if (!found)
        return;
    tb_value *head = tb_object(arena), *answer = tb_object(arena);
    tb_put(arena, head, "rows", tb_number(arena, (double)merger->rows));
    tb_put(arena, head, "columns", merger->columns.labels);
    for (int i = 0; i < found->count; i++)
        if (merger->plan.rows == 0 || strcmp(found->keys[i], "rows") != 0)
            tb_put(arena, answer, found->keys[i], found->items[i]);
    tb_write_json_line(ending, head);
    tb_write_json_line(ending, tb_with_provenance(answer, request, merger->kernel, arena));
}

bool tb_merger_end(tb_merger *merger, tb_buffer *ending, tb_error *error)
{
    if (!tb_failed(&merger->error))
        write_ending(merger, ending);
    if (tb_failed(&merger->error))
        *error = merger->error;
    tb_merger_free(merger);
    return tb_require_room(ending, error);
}

void tb_merger_free(tb_merger *merger)
{
    if (merger)
        tb_arena_free(merger->arena);
}
