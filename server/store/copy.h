// Moving from one machine to a cluster.
#ifndef TB_STORE_COPY_H
#define TB_STORE_COPY_H

#include "store/database.h"

// Copies all that a data folder holds into an empty PostgreSQL store, or nothing. Gives how many rows.
int64_t tb_copy_store(const char *folder, const char *postgres_url, tb_error *error);

#endif
