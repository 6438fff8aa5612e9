// What a running chunk keeps in the store: its journal (tenbin/journal.h), its job's progress, and in a cluster its
// claims and its sign of life.
#ifndef TB_JOBS_JOURNAL_H
#define TB_JOBS_JOURNAL_H

#include "jobs/life.h"
#include "tenbin/journal.h"

// A claim that is not renewed for this long may be taken by another worker.
enum { TB_CLAIM_MILLISECONDS = 4000 };

typedef enum tb_chunk_role {
    TB_AS_STANDALONE, // on a server that has its store to itself
    TB_AS_OWNER,      // in a cluster, with the chunk's lease
    TB_AS_ASSISTANT,  // in a cluster, beside the owner of a job's only chunk
} tb_chunk_role;

typedef struct tb_job_journal tb_job_journal;

// Reads what earlier runs of the chunk left, and writes from now on. The site and the id must outlive it. No failure of
// the store is reported, since all that can come of one is that something is measured twice.
tb_job_journal *tb_job_journal_open(const tb_job_site *site, const char *id, const tb_chunk_plan *plan, int64_t chunk,
                                    tb_chunk_role role);

// Gives up the claims. If the chunk is to be run again, what is still unwritten is written first.
void tb_job_journal_close(tb_job_journal *journal, bool will_resume);

// What to lend to the analysis. NULL if its measurements are so small that to keep them would cost more than they do.
const tb_journal *tb_job_journal_interface(const tb_job_journal *journal);

// From any thread. The fraction is stored with the entries that bear it out, and only if the chunk is the whole job.
void tb_job_journal_progress(tb_job_journal *journal, double fraction);

// Whether this run should stop, to leave its worker to another job. Once true it stays true.
bool tb_job_journal_yields(const tb_job_journal *journal);

#endif
