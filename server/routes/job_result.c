// GET /v1/jobs/ID/result, a chunk at a time. No transaction stays open while the client reads.
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "chunk/chunk.h"
#include "routes/jobs.h"
#include "json/json.h"

typedef struct download {
    tb_result_writer *writer;
    const char *plan, *build;
} download;

static void release(tb_exchange *exchange)
{
    tb_result_writer_free(((download *)exchange->state)->writer);
}

static void write_chunk(tb_exchange *exchange, const download *result, int64_t chunk)
{
    tb_arena *arena = tb_arena_new();
    tb_transaction *transaction = tb_begin(exchange->server->database, TB_READING, arena, &exchange->error);
    const tb_job *job = tb_require_job(exchange, transaction, arena);
    const char *rows = tb_chunk_rows(transaction, exchange->subject, chunk);
    if (job && (!rows || !tb_is_same_run(job, result->plan, result->build)))
        tb_fail(&exchange->error, "conflict", "", "job %s started over while it was being read; ask again", job->id);
    if (tb_commit(transaction))
        tb_result_add(result->writer, rows, &exchange->reply, &exchange->error);
    tb_arena_free(arena);
}

// Going to the back of the lane after each chunk keeps a long download from holding a thread.
static void write_more(tb_exchange *exchange)
{
    const download *result = exchange->state;
    if (tb_result_wants(result->writer) >= 0)
        write_chunk(exchange, result, tb_result_wants(result->writer));
    if (tb_failed(&exchange->error))
        return;
    if (tb_result_wants(result->writer) >= 0)
        tb_exchange_defer(exchange, TB_LANE_STORAGE, write_more);
    else
        tb_result_end(result->writer, &exchange->reply, &exchange->error);
}

// Only a client that asks for a page is given an unfinished result, so that nobody takes one for the whole.
static void require_result(tb_exchange *exchange, const tb_job *job)
{
    bool is_paged = tb_exchange_parameter(exchange, "offset") || tb_exchange_parameter(exchange, "limit");
    if (job->state == TB_JOB_SUCCEEDED || (is_paged && job->rows > 0 && job->state != TB_JOB_FAILED))
        return;
    if (job->state == TB_JOB_FAILED)
        tb_fail(&exchange->error, job->error_code, job->error_path, "%s",
                tb_message_from_stored(exchange->arena, job->error_detail));
    else
        tb_fail(&exchange->error, "conflict", "", "job %s is %s, so it has no whole result; %s%s", job->id,
                tb_job_state_names[job->state],
                tb_job_has_ended(job) ? TB_PHRASE("rerun it") : TB_PHRASE("wait for it with ?wait=SECONDS"),
                job->rows > 0 ? TB_PHRASE(", or ask for its finished rows with ?offset=0") : "");
}

static tb_result_writer *open_result(tb_exchange *exchange, const tb_answer_format *format, tb_page page,
                                     tb_arena *arena)
{
    tb_database *database = exchange->server->database;
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, &exchange->error);
    const tb_job *job = tb_require_job(exchange, transaction, arena);
    if (job)
        require_result(exchange, job);
    const char *request = tb_job_request_text(transaction, exchange->subject);
    const char *ending = tb_job_ending(transaction, exchange->subject);
    if (!tb_commit(transaction) || !job)
        return NULL;
    download *result = exchange->state;
    result->plan = tb_format(exchange->arena, "%s", job->plan);
    result->build = tb_format(exchange->arena, "%s", job->build);
    tb_buffer so_far = {0};
    tb_result_writer *writer = NULL;
    if (*ending || tb_merge_job(database, job, request, &so_far, &exchange->error))
        writer = tb_result_writer_new((tb_chunked){job->analysis, request, job->plan},
                                      *ending ? ending : tb_buffer_text(&so_far), format, page, &exchange->error);
    tb_buffer_release(&so_far);
    return writer;
}

void tb_serve_job_result(tb_exchange *exchange)
{
    tb_exchange_takes(exchange, (const char *const[]){"format", "offset", "limit", NULL});
    const tb_answer_format *format = tb_exchange_format(exchange);
    tb_page page = {tb_exchange_whole(exchange, "offset", 0, INT64_MAX, 0),
                    tb_exchange_whole(exchange, "limit", 0, INT64_MAX, -1)};
    download *result = exchange->state = TB_NEW(exchange->arena, download);
    exchange->release = release;
    tb_arena *arena = tb_arena_new();
    result->writer = open_result(exchange, format, page, arena);
    tb_arena_free(arena);
    if (!result->writer)
        return;
    exchange->streams = true;
    exchange->content_type = format->content_type;
    write_more(exchange);
}
