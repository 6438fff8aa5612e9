// Filling the cache of value sets from the store.
#ifndef TB_DOCUMENTS_SNAPSHOT_H
#define TB_DOCUMENTS_SNAPSHOT_H

#include "documents/cache.h"
#include "store/database.h"

// The newest version, to be released; NULL if there is none or after failing. Not for an HTTP thread.
const tb_snapshot *tb_load_snapshot(tb_database *database, tb_value_cache *cache, const char *name, tb_error *error);

#endif
