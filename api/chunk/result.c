// From stored rows and an ending to the bytes of a result. JSON is spliced together unread. CSV is written a chunk at a
// time, since the ending knows its columns. Text is held to the end, when the widths of its columns are known.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "chunk/lines.h"
#include "render/csv_steps.h"
#include "json/json.h"

enum { MOST_HELD_BYTES = 256 * 1024 * 1024 };

struct tb_result_writer {
    tb_arena *arena;
    tb_chunk_plan plan;
    const char *answer_line;
    const tb_value *answer, *columns; // not for JSON
    int64_t first_row, next_row, end_row;
    bool begun;
    tb_printout report; // writes to `held`
    tb_buffer held, csv_tail;
};

static bool is_json(const tb_result_writer *writer)
{
    return writer->report.format == &tb_json_format;
}

static bool streams_csv(const tb_result_writer *writer)
{
    return writer->report.format == &tb_csv_format && writer->plan.rows > 0;
}

static bool choose_rows(tb_result_writer *writer, tb_page page, int64_t known, tb_error *error)
{
    int64_t first = page.offset < 0 ? 0 : page.offset < known ? page.offset : known;
    writer->first_row = writer->next_row = first;
    writer->end_row = page.limit >= 0 && page.limit < known - first ? first + page.limit : known;
    if (writer->report.format != &tb_text_format || writer->end_row - first <= TB_MOST_TEXT_ROWS)
        return true;
    return tb_fail(error, "limit_exceeded", "format",
                   "text holds at most 100,000 rows; use csv or json, or ask for a page with offset and limit");
}

static bool read_answer(tb_result_writer *writer, const char *request_text, tb_error *error)
{
    const char *line = writer->answer_line;
    const tb_value *request = tb_json_parse(request_text, strlen(request_text), writer->arena, error);
    const tb_value *stored = request ? tb_read_json_line(&line, writer->arena, error) : NULL;
    if (!stored)
        return false;
    tb_value *answer = tb_copy_shallow(writer->arena, stored);
    if (writer->plan.rows > 0)
        tb_put(writer->arena, answer, "rows", tb_list(writer->arena));
    writer->answer = answer;
    writer->report = tb_printout_start(writer->report.format, request, &writer->held);
    return true;
}

static bool read_ending(tb_result_writer *writer, tb_chunked job, const char *ending, tb_page page, tb_error *error)
{
    const tb_value *head = tb_read_json_line(&ending, writer->arena, error), *known = tb_get(head, "rows");
    writer->columns = tb_get(head, "columns");
    if (!known || !writer->columns || *ending != '{' || !tb_read_chunk_plan(job.plan, &writer->plan))
        return tb_fail_damaged(error);
    writer->answer_line = tb_copy_text(writer->arena, ending, strlen(ending));
    return choose_rows(writer, page, (int64_t)known->number, error) &&
           (is_json(writer) || read_answer(writer, job.request, error));
}

tb_result_writer *tb_result_writer_new(tb_chunked job, const char *ending, const tb_answer_format *format, tb_page page,
                                       tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_result_writer *writer = TB_NEW(arena, tb_result_writer);
    *writer = (tb_result_writer){arena, .held.most = MOST_HELD_BYTES};
    writer->report = tb_printout_start(format, NULL, &writer->held);
    if (read_ending(writer, job, ending, page, error))
        return writer;
    tb_result_writer_free(writer);
    return NULL;
}

int64_t tb_result_wants(const tb_result_writer *writer)
{
    return writer->next_row < writer->end_row ? tb_chunk_of_row(&writer->plan, writer->next_row) : -1;
}

static void empty_the_grid(tb_result_writer *writer, tb_buffer *out)
{
    const tb_value *columns = writer->columns;
    tb_grid_end(&writer->report.grid, out);
    writer->report.grid = tb_grid_start(&writer->held);
    for (int i = 0; i < columns->count; i++)
        tb_grid_add_column(&writer->report.grid,
                           (tb_grid_column){.key = columns->keys[i], .label = columns->items[i]->text});
}

static void begin(tb_result_writer *writer, tb_buffer *out)
{
    if (writer->begun)
        return;
    writer->begun = true;
    writer->held.language = writer->csv_tail.language = writer->report.grid.cells.language = out->language;
    if (is_json(writer))
        tb_buffer_print(out, writer->plan.rows > 0 ? "{\"rows\":[" : "{");
    if (streams_csv(writer)) {
        empty_the_grid(writer, out);
        tb_csv_write_heading(&writer->report.grid, writer->answer, out, &writer->csv_tail);
    }
}

static void add_row(tb_result_writer *writer, const char *line, size_t length, tb_buffer *out, tb_error *error)
{
    if (is_json(writer)) {
        tb_buffer_print(out, writer->next_row > writer->first_row ? "," : "");
        tb_json_splice(out, line, length);
        return;
    }
    tb_arena *scratch = tb_arena_new();
    const tb_value *row = tb_read_json_line(&line, scratch, error);
    if (row)
        tb_printout_row(&writer->report, row);
    tb_arena_free(scratch);
}

bool tb_result_add(tb_result_writer *writer, const char *rows, tb_buffer *out, tb_error *error)
{
    begin(writer, out);
    tb_chunk_extent extent = tb_extent_of_chunk(&writer->plan, tb_result_wants(writer));
    for (int64_t row = extent.first_row; row < extent.first_row + extent.rows && row < writer->end_row; row++) {
        const char *end = strchr(rows, '\n');
        if (!end)
            return tb_fail_damaged(error);
        if (row == writer->next_row) {
            add_row(writer, rows, (size_t)(end - rows), out, error);
            writer->next_row++;
        }
        rows = end + 1;
    }
    if (streams_csv(writer)) {
        tb_csv_write_lines(&writer->report.grid, &writer->csv_tail, out);
        empty_the_grid(writer, out);
    }
    return tb_require_room(&writer->csv_tail, error) && tb_require_room(out, error);
}

bool tb_result_end(tb_result_writer *writer, tb_buffer *out, tb_error *error)
{
    begin(writer, out);
    if (is_json(writer)) {
        tb_buffer_print(out, writer->plan.rows > 0 ? "]," : "");
        const char *members = writer->answer_line + strlen("{");
        tb_json_splice(out, members, strlen(members));
    } else if (!streams_csv(writer)) {
        tb_printout_end(&writer->report, writer->answer);
        tb_buffer_write(out, tb_buffer_text(&writer->held), writer->held.length);
    }
    return tb_require_room(&writer->held, error) && tb_require_room(out, error);
}

void tb_result_writer_free(tb_result_writer *writer)
{
    if (!writer)
        return;
    tb_printout_end(&writer->report, NULL);
    tb_buffer_release(&writer->held);
    tb_buffer_release(&writer->csv_tail);
    tb_arena_free(writer->arena);
}
