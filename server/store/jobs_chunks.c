// The finished chunks of jobs, and the attempts at unfinished ones.
#include "store/jobs.h"

bool tb_save_chunk(tb_transaction *transaction, const char *id, int64_t chunk, const char *rows, const char *summary)
{
    tb_query(transaction, "DELETE FROM job_attempts WHERE job = $1 AND chunk = $2", "tl", id, chunk);
    tb_rows saved = tb_query(transaction, "INSERT INTO job_chunks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                             "tltt", id, chunk, summary, rows);
    return saved.changed > 0;
}

void tb_delete_chunks(tb_transaction *transaction, const char *id)
{
    tb_query(transaction, "DELETE FROM job_attempts WHERE job = $1", "t", id);
    tb_query(transaction, "DELETE FROM job_chunks WHERE job = $1", "t", id);
}

bool tb_delete_some_chunks(tb_transaction *transaction, const char *id, int most)
{
    tb_rows deleted = tb_query(transaction,
                               "DELETE FROM job_chunks WHERE job = $1 AND chunk IN"
                               " (SELECT chunk FROM job_chunks WHERE job = $1 ORDER BY chunk DESC LIMIT $2)",
                               "ti", id, most);
    return deleted.changed > 0;
}

int64_t tb_next_missing_chunk(tb_transaction *transaction, const char *id, int64_t from)
{
    if (!tb_query(transaction, "SELECT chunk FROM job_chunks WHERE job = $1 AND chunk = $2", "tl", id, from).count)
        return from;
    tb_rows last = tb_query(transaction,
                            "SELECT chunk FROM job_chunks AS saved WHERE job = $1 AND chunk >= $2 AND NOT EXISTS"
                            " (SELECT 1 FROM job_chunks WHERE job = $1 AND chunk = saved.chunk + 1)"
                            " ORDER BY chunk LIMIT 1",
                            "tl", id, from);
    return last.count ? last.cells->number + 1 : from;
}

const char *tb_chunk_rows(tb_transaction *transaction, const char *id, int64_t chunk)
{
    tb_rows rows =
        tb_query(transaction, "SELECT row_text FROM job_chunks WHERE job = $1 AND chunk = $2", "tl", id, chunk);
    return rows.count ? rows.cells->text : NULL;
}

tb_rows tb_chunk_summaries(tb_transaction *transaction, const char *id, int64_t first, int64_t end)
{
    return tb_query(transaction,
                    "SELECT summary FROM job_chunks WHERE job = $1 AND chunk >= $2 AND chunk < $3 ORDER BY chunk",
                    "tll", id, first, end);
}

int64_t tb_chunk_attempts(tb_transaction *transaction, const char *id, int64_t chunk)
{
    return tb_only_number(
        tb_query(transaction, "SELECT attempts FROM job_attempts WHERE job = $1 AND chunk = $2", "tl", id, chunk));
}

void tb_add_chunk_attempts(tb_transaction *transaction, const char *id, int64_t chunk, int change)
{
    int64_t attempts = tb_chunk_attempts(transaction, id, chunk) + change;
    tb_query(transaction, "DELETE FROM job_attempts WHERE job = $1 AND chunk = $2", "tl", id, chunk);
    if (attempts > 0)
        tb_query(transaction, "INSERT INTO job_attempts VALUES ($1, $2, $3)", "tll", id, chunk, attempts);
}
