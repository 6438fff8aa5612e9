// Deletes jobs that ended longer ago than --keep-jobs.
#ifndef TB_JOBS_RETENTION_H
#define TB_JOBS_RETENTION_H

#include <stdatomic.h>

#include "queue.h"

struct tb_server;

// Start one as {0}.
typedef struct tb_retention {
    tb_work work;
    double due_at;
    atomic_bool is_busy;
} tb_retention;

// For the loop's thread to call often. When a sweep is due, it is run in the storage lane.
void tb_retention_tick(struct tb_server *server);

#endif
