// Running one chunk of a job and saving it. It knows nothing of who hands out chunks, and a chunk may be handed out
// twice, or after its job has ended.
//
// An attempt is stored before the chunk runs, and cleared when it is saved or given back. So the attempts that remain
// are those under which a process died. After a few, the chunk runs only alone, where a death can be nobody else's
// fault, and after a few more its job fails. An assistant's attempts are not counted.
#ifndef TB_JOBS_EXECUTE_H
#define TB_JOBS_EXECUTE_H

#include "jobs/journal.h"
#include "tenbin/runtime.h"

enum { TB_ATTEMPTS_IN_COMPANY = 4, TB_MOST_ATTEMPTS = 6 };

typedef struct tb_chunk_host {
    tb_runtime
        runtime;   // without `progress` or `journal`. Its context also serves the callbacks here, which may be NULL
    bool is_alone; // no other chunk will run in this process meanwhile

    // Asked once a chunk is computed: another of the same job to go on with, or -1. One commit then serves for both.
    int64_t (*next_chunk)(void *context);

    // Hears how each write went. After a failure it may wait, and say whether to try again; no work is lost meanwhile.
    bool (*after_write)(void *context, const tb_error *error);

    tb_chunk_role role;
} tb_chunk_host;

typedef enum tb_chunk_outcome {
    TB_CHUNK_SAVED,       // now or earlier; a chunk's own error is saved like any other result
    TB_CHUNK_NEEDLESS,    // the job is over or gone, or a lower chunk has failed
    TB_CHUNK_STOPPED,     // by the runtime, and given back
    TB_CHUNK_YIELDED,     // to another job, and given back; or an assistant is of no use
    TB_CHUNK_QUARANTINED, // not run: it needs a host that is alone
    TB_CHUNK_FOREIGN,     // not run: a later release has the job, or another build is at work on it
    TB_CHUNK_UNSTORED,    // the store failed, and the error is filled
} tb_chunk_outcome;

// The outcome is that of the last chunk taken on. Follow it with tb_finish_job.
tb_chunk_outcome tb_execute_chunk(const tb_job_site *site, const char *id, int64_t chunk, const tb_chunk_host *host,
                                  tb_error *error);

#endif
