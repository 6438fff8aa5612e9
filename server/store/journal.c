#include "store/journal.h"

#include <string.h>

#include "store/jobs.h"

enum { BATCHES_AT_ONCE = 64 };

// A job from before this has no build, so it starts over if it is unfinished.
const char *const tb_journal_migration[] = {
    "ALTER TABLE jobs ADD COLUMN build TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE jobs ADD COLUMN active_at BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE jobs ADD COLUMN journal_bytes BIGINT NOT NULL DEFAULT 0",
    ("CREATE TABLE job_journal (" TB_OWNED_BY_A_JOB ", chunk BIGINT NOT NULL, batch BIGINT NOT NULL,"
     " bytes BIGINT NOT NULL, entries TEXT NOT NULL, PRIMARY KEY (job, chunk, batch))"),
    ("CREATE TABLE job_claims (" TB_OWNED_BY_A_JOB ", holder TEXT NOT NULL, expires_at BIGINT NOT NULL,"
     " claimed TEXT NOT NULL, PRIMARY KEY (job, holder))"),
    NULL,
};

int64_t tb_append_batch(tb_transaction *transaction, const char *id, int64_t chunk, const char *entries)
{
    int64_t bytes = (int64_t)strlen(entries) + TB_JOURNAL_ROW_BYTES;
    tb_rows counted = tb_query(
        transaction, "UPDATE jobs SET journal_bytes = journal_bytes + $2 WHERE id = $1 AND journal_bytes + $2 <= $3",
        "tli", id, bytes, TB_MOST_JOURNAL_BYTES);
    if (!counted.changed) {
        tb_query(transaction, "UPDATE jobs SET journal_bytes = $2 WHERE id = $1", "ti", id, TB_MOST_JOURNAL_BYTES);
        return 0;
    }
    return tb_only_number(tb_query(transaction,
                                   "INSERT INTO job_journal VALUES ($1, $2, (SELECT coalesce(max(batch), 0) + 1"
                                   " FROM job_journal WHERE job = $1 AND chunk = $2), $3, $4) RETURNING batch",
                                   "tllt", id, chunk, bytes, entries));
}

tb_rows tb_batches_after(tb_transaction *transaction, const char *id, int64_t chunk, int64_t batch)
{
    return tb_query(
        transaction,
        "SELECT batch, entries FROM job_journal WHERE job = $1 AND chunk = $2 AND batch > $3 ORDER BY batch LIMIT $4",
        "tlli", id, chunk, batch, BATCHES_AT_ONCE);
}

void tb_delete_chunk_journal(tb_transaction *transaction, const char *id, int64_t chunk)
{
    tb_query(transaction,
             "UPDATE jobs SET journal_bytes ="
             " (SELECT coalesce(sum(bytes), 0) FROM job_journal WHERE job = $1 AND chunk <> $2) WHERE id = $1",
             "tl", id, chunk);
    tb_query(transaction, "DELETE FROM job_journal WHERE job = $1 AND chunk = $2", "tl", id, chunk);
}

void tb_delete_journal(tb_transaction *transaction, const char *id)
{
    tb_query(transaction, "UPDATE jobs SET journal_bytes = 0 WHERE id = $1", "t", id);
    tb_query(transaction, "DELETE FROM job_journal WHERE job = $1", "t", id);
    tb_query(transaction, "DELETE FROM job_claims WHERE job = $1", "t", id);
}

void tb_save_claims(tb_transaction *transaction, const char *id, const char *holder, const char *keys,
                    int64_t expires_at)
{
    tb_query(transaction,
             "INSERT INTO job_claims VALUES ($1, $2, $3, $4)"
             " ON CONFLICT (job, holder) DO UPDATE SET expires_at = excluded.expires_at, claimed = excluded.claimed",
             "ttlt", id, holder, expires_at, keys);
}

void tb_drop_claims(tb_transaction *transaction, const char *id, const char *holder, int64_t now)
{
    tb_query(transaction, "DELETE FROM job_claims WHERE job = $1 AND (holder = $2 OR expires_at <= $3)", "ttl", id,
             holder, now);
}

tb_rows tb_claims_of_others(tb_transaction *transaction, const char *id, const char *holder, int64_t now)
{
    return tb_query(transaction, "SELECT claimed FROM job_claims WHERE job = $1 AND holder <> $2 AND expires_at > $3",
                    "ttl", id, holder, now);
}
