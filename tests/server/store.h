// An empty store for one test: SQLite in a new folder or, if TEST_POSTGRES holds a URL, that database wiped clean.
#ifndef TB_TESTS_SERVER_STORE_H
#define TB_TESTS_SERVER_STORE_H

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "store/sqlite.h"

// `folder` is a template for mkdtemp.
static inline tb_database *open_empty_store(char *folder, tb_arena *arena, tb_error *error)
{
    const char *url = getenv("TEST_POSTGRES");
    if (!url)
        return mkdtemp(folder) ? tb_open_sqlite(folder, error) : NULL;
    tb_database *old = tb_open_postgres(url, error);
    if (!old)
        return NULL;
    tb_transaction *transaction = tb_begin(old, TB_WRITING, arena, error);
    tb_query(transaction, "DROP SCHEMA public CASCADE; CREATE SCHEMA public", "");
    bool is_wiped = tb_commit(transaction);
    tb_close_database(old);
    return is_wiped ? tb_open_postgres(url, error) : NULL;
}

static inline int remove_store(tb_database *database, const char *folder, tb_arena *arena)
{
    tb_close_database(database);
    (void)remove(tb_format(arena, "%s" TB_BALLAST_SUFFIX, tb_sqlite_file(folder, arena)));
    return !getenv("TEST_POSTGRES") && (remove(tb_sqlite_file(folder, arena)) || remove(folder));
}

#endif
