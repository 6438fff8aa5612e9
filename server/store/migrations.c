// Brings a store up to this release's schema. A released migration never changes; a change is a new one at the end.
#include "base/fail.h"
#include "base/memory.h"
#include "store/documents.h"
#include "store/driver.h"
#include "store/jobs.h"
#include "store/journal.h"
#include "system/clock.h"

// Each is a list of statements that ends with NULL.
static const char *const *const migrations[] = {tb_documents_migration, tb_jobs_migration, tb_journal_migration, NULL};

enum { LATEST = TB_COUNT(migrations) - 1 };

static int64_t known_version(tb_transaction *transaction, tb_error *error)
{
    int64_t version = tb_only_number(tb_query(transaction, "SELECT max(version) FROM migrations", ""));
    if (version > LATEST)
        tb_fail(error, "newer_schema", "",
                "the store has schema version %lld, and this release knows only up to %d; nothing was changed. Run a "
                "newer Tenbin, or restore a backup made by this one",
                (long long)version, LATEST);
    return version;
}

void tb_require_known_schema(tb_transaction *transaction, tb_error *error)
{
    known_version(transaction, error);
}

void tb_migrate(tb_transaction *transaction, tb_error *error)
{
    tb_query(transaction,
             "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY, applied_at BIGINT NOT NULL)", "");
    for (int64_t version = known_version(transaction, error); version >= 0 && version < LATEST; version++) {
        for (const char *const *statement = migrations[version]; *statement; statement++)
            tb_query(transaction, *statement, "");
        tb_query(transaction, "INSERT INTO migrations VALUES ($1, $2)", "ll", version + 1, tb_milliseconds_now());
    }
}
