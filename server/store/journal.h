// The journals of unfinished chunks, and the claims of the workers that share one. The conventions are those of jobs.h.
//
// A chunk's journal is a log of batches, numbered from 1. A batch is one row however many entries it holds, so a write
// is a single append, and a reader asks only for the batches after the last that it has seen.
#ifndef TB_STORE_JOURNAL_H
#define TB_STORE_JOURNAL_H

#include "store/database.h"

// For all the chunks of one job. A batch counts for its text and for the row that holds it.
enum { TB_MOST_JOURNAL_BYTES = 64 * 1024 * 1024, TB_JOURNAL_ROW_BYTES = 64 };

extern const char *const tb_journal_migration[];

// Gives the batch's number, or 0 if the job has no room for it. Its `journal_bytes` then stand at the most, until
// some chunk's journal is deleted.
int64_t tb_append_batch(tb_transaction *transaction, const char *id, int64_t chunk, const char *entries);

// The next few batches in order, each as its number and its entries. None means that there are no more.
tb_rows tb_batches_after(tb_transaction *transaction, const char *id, int64_t chunk, int64_t batch);

void tb_delete_chunk_journal(tb_transaction *transaction, const char *id, int64_t chunk);
void tb_delete_journal(tb_transaction *transaction, const char *id); // of every chunk, with the claims

// A worker has one row, which says that it is at work on the job and lists all the keys that it holds, if any.
void tb_save_claims(tb_transaction *transaction, const char *id, const char *holder, const char *keys,
                    int64_t expires_at);

// Deletes that holder's row, and any that has expired by `now`.
void tb_drop_claims(tb_transaction *transaction, const char *id, const char *holder, int64_t now);

// A row for each other worker whose claims have not expired, with its keys as the only cell.
tb_rows tb_claims_of_others(tb_transaction *transaction, const char *id, const char *holder, int64_t now);

#endif
