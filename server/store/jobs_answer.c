// A job's answer as a value tree.

#include "base/fail.h"
#include "chunk/chunk.h"
#include "store/jobs.h"
#include "json/json.h"

static void write_rows(tb_transaction *transaction, const char *id, tb_result_writer *writer, tb_buffer *text,
                       tb_error *error)
{
    while (!tb_failed(error) && tb_result_wants(writer) >= 0) {
        const char *rows = tb_chunk_rows(transaction, id, tb_result_wants(writer));
        if (rows)
            tb_result_add(writer, rows, text, error);
        else
            tb_fail(error, TB_ERROR_NO_STORE, "", "some rows of job %s are not in the store; rerun it", id);
    }
}

const tb_value *tb_job_answer(tb_transaction *transaction, const tb_job *job, int64_t most_rows, tb_arena *arena,
                              tb_error *error)
{
    if (job->rows > most_rows)
        tb_fail(error, "limit_exceeded", "job", "job %s has %lld rows, and at most %lld can be used here", job->id,
                (long long)job->rows, (long long)most_rows);
    tb_chunked work = {job->analysis, tb_job_request_text(transaction, job->id), job->plan};
    const char *ending = tb_job_ending(transaction, job->id);
    if (tb_failed(error))
        return NULL;
    tb_result_writer *writer = tb_result_writer_new(work, ending, &tb_json_format, (tb_page){0, -1}, error);
    tb_buffer text = {.language = TB_UNDECIDED};
    write_rows(transaction, job->id, writer, &text, error);
    bool written = !tb_failed(error) && tb_result_end(writer, &text, error);
    const tb_value *answer = written ? tb_json_read_back(tb_buffer_text(&text), text.length, arena, error) : NULL;
    tb_buffer_release(&text);
    tb_result_writer_free(writer);
    return answer;
}
