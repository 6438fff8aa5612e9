// Transactions, over connections that are kept for the next one.
#include "store/driver.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "system/clock.h"
#include "system/resources.h"

enum { MOST_IDLE = 16 };

static const double seconds_of_a_stall = 1;

struct tb_database {
    const tb_driver *driver;
    tb_arena *arena;
    const char *address;
    uv_mutex_t lock, writing;
    void *idle[MOST_IDLE];
    int idle_count;
    tb_error stall; // why the last attempt to connect failed, if it was slow to
    int connecting;
    atomic_bool is_migrated;
};

struct tb_transaction {
    tb_database *database;
    tb_arena *arena;
    tb_error *error;
    void *connection;
    tb_access access;
    bool holds_the_turn;
    bool is_broken; // the database itself failed, so the connection is not to be trusted again
};

tb_database *tb_open_database(const tb_driver *driver, const char *address, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_database *database = TB_NEW(arena, tb_database);
    *database = (tb_database){driver, arena, .address = tb_format(arena, "%s", address)};
    tb_lock_init(&database->lock);
    tb_lock_init(&database->writing);
    tb_error failure = {0};
    if (tb_commit(tb_begin(database, TB_READING, arena, &failure)) ||
        (driver->may_start_later && tb_failed_with(&failure, TB_ERROR_NO_STORE)))
        return database;
    *error = failure;
    tb_close_database(database);
    return NULL;
}

void tb_close_database(tb_database *database)
{
    if (!database)
        return;
    while (database->idle_count)
        database->driver->disconnect(database->idle[--database->idle_count]);
    uv_mutex_destroy(&database->lock);
    uv_mutex_destroy(&database->writing);
    tb_arena_free(database->arena);
}

static void *take_idle_connection(tb_database *database)
{
    uv_mutex_lock(&database->lock);
    void *connection = database->idle_count ? database->idle[--database->idle_count] : NULL;
    uv_mutex_unlock(&database->lock);
    return connection;
}

static void give_back(tb_database *database, void *connection, bool is_sound)
{
    uv_mutex_lock(&database->lock);
    bool is_kept = is_sound && database->idle_count < MOST_IDLE;
    if (is_kept)
        database->idle[database->idle_count++] = connection;
    uv_mutex_unlock(&database->lock);
    if (!is_kept)
        database->driver->disconnect(connection);
}

// Gives the statement that begins the transaction.
static const char *prepare(const tb_transaction *transaction, void *connection)
{
    const tb_driver *driver = transaction->database->driver;
    if (transaction->access == TB_READING)
        return driver->begin_reading;
    if (connection && driver->before_writing)
        driver->before_writing(connection, transaction->access);
    return driver->begin_writing;
}

// A connection that has lain idle may have died without a sign, as it does when its server restarts. The others are
// then likely dead too, and are not each waited for.
static bool begin_on_idle_connection(tb_transaction *transaction)
{
    tb_database *database = transaction->database;
    void *connection = take_idle_connection(database);
    if (connection && database->driver->run(connection, prepare(transaction, connection), NULL, 0, transaction->arena,
                                            &(tb_rows){0}, &(tb_error){0})) {
        transaction->connection = connection;
        return true;
    }
    for (; connection; connection = take_idle_connection(database))
        database->driver->disconnect(connection);
    return false;
}

// While the database is stalled one caller at a time waits for it, and the rest are refused at once. Otherwise each
// would wait out the timeouts of all those queued before it.
static void *new_connection(tb_database *database, tb_error *error)
{
    uv_mutex_lock(&database->lock);
    if (database->connecting && tb_failed(&database->stall))
        *error = database->stall;
    else
        database->connecting++;
    uv_mutex_unlock(&database->lock);
    if (tb_failed(error))
        return NULL;
    double began_at = tb_now();
    void *connection = database->driver->connect(database->address, error);
    uv_mutex_lock(&database->lock);
    database->connecting--;
    database->stall = tb_now() - began_at > seconds_of_a_stall ? *error : (tb_error){0};
    uv_mutex_unlock(&database->lock);
    return connection;
}

static tb_transaction *begin(tb_database *database, tb_access access, tb_arena *arena, tb_error *error)
{
    tb_transaction *transaction = TB_NEW(arena, tb_transaction);
    *transaction = (tb_transaction){database, arena, error, .access = access};
    if (tb_failed(error))
        return transaction;
    transaction->holds_the_turn = access != TB_READING && database->driver->queues_writers;
    if (transaction->holds_the_turn)
        uv_mutex_lock(&database->writing);
    if (begin_on_idle_connection(transaction))
        return transaction;
    transaction->connection = new_connection(database, error);
    tb_query(transaction, prepare(transaction, transaction->connection), "");
    return transaction;
}

tb_transaction *tb_begin(tb_database *database, tb_access access, tb_arena *arena, tb_error *error)
{
    if (!database->is_migrated) {
        tb_transaction *migration = begin(database, TB_WRITING, arena, error);
        tb_migrate(migration, error);
        if (tb_commit(migration))
            database->is_migrated = true;
    }
    tb_transaction *transaction = begin(database, access, arena, error);
    if (access != TB_READING && database->driver->is_shared)
        tb_require_known_schema(transaction, error);
    return transaction;
}

bool tb_is_ready(tb_database *database, tb_arena *arena, tb_error *error)
{
    tb_transaction *transaction = tb_begin(database, TB_READING, arena, error);
    if (!tb_failed(error) && database->driver->is_ready)
        database->driver->is_ready(transaction->connection, arena, error);
    tb_require_known_schema(transaction, error);
    tb_query(transaction,
             "SELECT 1 FROM documents, document_versions, evidence, jobs, job_requests, job_endings, job_chunks,"
             " job_attempts, job_journal, job_claims LIMIT 0",
             "");
    return tb_commit(transaction);
}

void tb_keep_results_in(tb_transaction *transaction, tb_arena *arena)
{
    transaction->arena = arena;
}

tb_rows tb_query_with(tb_transaction *transaction, const char *sql, const tb_cell *parameters, int count)
{
    tb_rows rows = {0};
    if (tb_failed(transaction->error))
        return rows;
    transaction->is_broken = !transaction->database->driver->run(transaction->connection, sql, parameters, count,
                                                                 transaction->arena, &rows, transaction->error);
    return transaction->is_broken ? (tb_rows){0} : rows;
}

tb_rows tb_query(tb_transaction *transaction, const char *sql, const char *types, ...)
{
    tb_cell parameters[TB_MOST_PARAMETERS];
    int count = 0;
    va_list arguments;
    va_start(arguments, types);
    for (; types[count] && count < TB_MOST_PARAMETERS; count++) {
        if (types[count] == 't') {
            const char *text = va_arg(arguments, const char *);
            parameters[count] = (tb_cell){text, text ? strlen(text) : 0, .is_null = !text};
        } else {
            parameters[count] =
                (tb_cell){.number = types[count] == 'i' ? va_arg(arguments, int) : va_arg(arguments, int64_t)};
        }
    }
    va_end(arguments);
    return tb_query_with(transaction, sql, parameters, count);
}

// A broken connection is closed, which undoes its transaction. One that met a full disk is kept for the readers, since
// opening another may itself need room.
bool tb_commit(tb_transaction *transaction)
{
    tb_database *database = transaction->database;
    tb_error *error = transaction->error, ignored = {0};
    if (transaction->access != TB_READING && !tb_failed(error) && database->driver->may_commit)
        database->driver->may_commit(transaction->connection, transaction->access, error);
    if (transaction->connection && !transaction->is_broken) {
        transaction->error = tb_failed(error) ? &ignored : error;
        tb_query(transaction, tb_failed(error) ? "ROLLBACK" : "COMMIT", "");
    }
    if (transaction->is_broken && tb_failed_with(transaction->error, TB_ERROR_DISK_FULL)) {
        database->driver->run(transaction->connection, "ROLLBACK", NULL, 0, transaction->arena, &(tb_rows){0},
                              &(tb_error){0});
        transaction->is_broken = false;
    }
    if (transaction->connection)
        give_back(database, transaction->connection, !transaction->is_broken);
    if (transaction->holds_the_turn)
        uv_mutex_unlock(&database->writing);
    return !tb_failed(error);
}
