// The embedded store: one SQLite file in the data folder.
#include "store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "store/damage.h"
#include "store/driver.h"
#include "store/room.h"

// The log is cut down again after a long reader has let it grow.
// Deleted pages are not wiped, so deleting needs hardly any room. Nothing here may write, or a full disk would stop
// readers.
static const char setup[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
    "PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216";

// A process serves one store. Once that is seen to be damaged, nothing more is entrusted to it.
static atomic_bool is_damaged;

// This may be sent to a client, so it does not say where the data folder is.
static bool fail_as_damaged(tb_error *error)
{
    is_damaged = true;
    return tb_fail(error, TB_ERROR_NO_STORE, "",
                   "the store's file has been damaged, emptied or removed; stop the server, copy a backup into a new "
                   "folder as tenbin.db, and give that as --data");
}

// SQLite does not record the system's error when it is a commit that fails.
static bool explain(sqlite3 *connection, tb_error *error)
{
    int code = sqlite3_errcode(connection),
        cause = sqlite3_system_errno(connection) ? sqlite3_system_errno(connection) : errno;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && (cause == ENOSPC || cause == EFBIG || cause == EDQUOT)))
        return tb_fail(
            error, TB_ERROR_DISK_FULL, "",
            "the disk of the data folder is full, so this was not saved; all that was stored before is safe. "
            "Free some space and try again");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || is_damaged)
        return fail_as_damaged(error);
    if (code == SQLITE_TOOBIG || code == SQLITE_CONSTRAINT)
        return tb_fail(error, TB_ERROR_REFUSED, "", "the store refused the data (%s)", sqlite3_errmsg(connection));
    return tb_fail(error, TB_ERROR_NO_STORE, "", "the store failed (%s); check the data folder and its disk",
                   sqlite3_errmsg(connection));
}

static void *open_file(const char *file, int flags, const char *sql, tb_error *error)
{
    sqlite3 *connection = NULL;
    if (sqlite3_open_v2(file, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(connection, TB_BUSY_MILLISECONDS) == SQLITE_OK &&
        sqlite3_exec(connection, sql, NULL, NULL, NULL) == SQLITE_OK)
        return connection;
    explain(connection, error);
    sqlite3_close(connection);
    return NULL;
}

// On finding the file empty, SQLite would delete its log and start afresh.
static void *connect_to(const char *file, tb_error *error)
{
    struct stat found;
    if (stat(file, &found) == 0 ? found.st_size > 0 : errno != ENOENT)
        return open_file(file, 0, setup, error);
    fail_as_damaged(error);
    return NULL;
}

static void *connect_to_new(const char *file, tb_error *error)
{
    return open_file(file, SQLITE_OPEN_CREATE, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = FULL", error);
}

static void disconnect(void *connection)
{
    sqlite3_close(connection);
}

// To SQLite, $2 is a name, and it is numbered by where it first appears.
static int bind(sqlite3_stmt *statement, int number, tb_cell cell)
{
    char name[16];
    (void)snprintf(name, sizeof name, "$%d", number);
    int at = sqlite3_bind_parameter_index(statement, name);
    if (cell.is_null)
        return sqlite3_bind_null(statement, at);
    return cell.text ? sqlite3_bind_text64(statement, at, cell.text, cell.length, SQLITE_STATIC, SQLITE_UTF8)
                     : sqlite3_bind_int64(statement, at, cell.number);
}

static tb_cell cell_at(sqlite3_stmt *statement, int column, tb_arena *arena)
{
    int type = sqlite3_column_type(statement, column);
    tb_cell cell = {.number = type == SQLITE_INTEGER ? sqlite3_column_int64(statement, column) : 0};
    const char *text = (const char *)sqlite3_column_text(statement, column);
    cell.is_null = !text;
    cell.length = (size_t)sqlite3_column_bytes(statement, column);
    cell.text = text ? tb_copy_text(arena, text, cell.length) : NULL;
    return cell;
}

static bool run(void *connection, const char *sql, const tb_cell *parameters, int count, tb_arena *arena, tb_rows *rows,
                tb_error *error)
{
    sqlite3_stmt *statement = NULL;
    errno = 0;
    int status = sqlite3_prepare_v2(connection, sql, -1, &statement, NULL), cell_count = 0;
    for (int i = 0; status == SQLITE_OK && i < count; i++)
        status = bind(statement, i + 1, parameters[i]);
    rows->width = sqlite3_column_count(statement);
    while ((status == SQLITE_OK || status == SQLITE_ROW) && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < rows->width; i++)
            *TB_PUSH(arena, rows->cells, cell_count) = cell_at(statement, i, arena);
        rows->count++;
    }
    rows->changed = sqlite3_changes64(connection);
    bool done = status == SQLITE_DONE || explain(connection, error);
    sqlite3_finalize(statement);
    return done;
}

static void before_writing(void *connection, tb_access access)
{
    if (!is_damaged)
        tb_make_room(connection, access);
}

static bool may_commit(void *connection, tb_access access, tb_error *error)
{
    if (is_damaged || !tb_is_in_place(connection))
        return fail_as_damaged(error);
    if (tb_leaves_room(connection, access))
        return true;
    if (access == TB_WRITING_FOR_A_JOB)
        return tb_fail(error, TB_ERROR_DISK_FULL, "",
                       "the disk of the data folder is too full for jobs; all that was stored before is safe. Delete "
                       "a job, or free some space");
    return tb_fail(error, TB_ERROR_DISK_FULL, "",
                   "the disk of the data folder is full, so this was not saved; all that was stored before is safe. "
                   "Delete a job or free some space, and try again");
}

// The start of each table is read again, from the file and not from this connection's cache.
static bool is_ready(void *connection, tb_arena *arena, tb_error *error)
{
    if (!tb_is_in_place(connection))
        return fail_as_damaged(error);
    tb_rows tables = {0};
    sqlite3_db_release_memory(connection);
    run(connection, "SELECT name FROM sqlite_master WHERE type = 'table'", NULL, 0, arena, &tables, error);
    for (int i = 0; i < tables.count && !tb_failed(error); i++)
        run(connection, tb_format(arena, "SELECT 1 FROM \"%s\" NOT INDEXED LIMIT 1", tb_row(tables, i)->text), NULL, 0,
            arena, &(tb_rows){0}, error);
    return !tb_failed(error) && may_commit(connection, TB_WRITING_FOR_A_JOB, error);
}

const char *tb_sqlite_file(const char *folder, tb_arena *arena)
{
    return tb_format(arena, "%s%s/tenbin.db", folder[0] == '/' ? "" : "./", folder); // so that it is never a URI
}

bool tb_make_folder(const char *folder, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    char *path = tb_format(arena, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash && !tb_failed(error); slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, S_IRWXU | S_IRGRP | S_IXGRP) != 0 && errno != EEXIST)
            tb_fail(error, TB_ERROR_NO_STORE, "", "cannot make the folder %.400s: %s; choose another with --data DIR",
                    path, strerror(errno));
        *slash = '/';
    }
    tb_arena_free(arena);
    return !tb_failed(error);
}

void tb_sync_folder_of(const char *file, tb_arena *arena)
{
    int folder = open(dirname(tb_format(arena, "%s", file)), O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

int tb_claim_folder(const char *folder, tb_error *error)
{
    int claim = tb_make_folder(folder, error) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) == 0)
        return claim;
    tb_fail(error, TB_ERROR_NO_STORE, "", "cannot use the data folder %.400s: %s; choose another with --data DIR",
            folder, errno == EWOULDBLOCK ? TB_PHRASE("another server has it") : strerror(errno));
    if (claim >= 0)
        close(claim);
    return -1;
}

// A store takes its name only once it is whole, so that one without its tables is never a first start cut short.
static void create_store(const char *file, tb_arena *arena, tb_error *error)
{
    static const tb_driver driver = {connect_to_new, disconnect, run, "BEGIN", .begin_writing = "BEGIN"};
    const char *partial = tb_format(arena, "%s.partial", file);
    unlink(partial);
    tb_close_database(tb_open_database(&driver, partial, error));
    if (!tb_failed(error) && rename(partial, file) != 0)
        tb_fail(error, TB_ERROR_NO_STORE, "", "cannot make the store %.400s: %s", file, strerror(errno));
    unlink(partial);
    tb_sync_folder_of(file, arena);
}

// A link to a volume that is not mounted is a store that cannot be read, and not a missing one.
static bool find_or_create_store(const char *file, tb_arena *arena, tb_error *error)
{
    tb_drop_ballast_if_needed(file);
    if (lstat(file, &(struct stat){0}) == 0 || errno != ENOENT)
        tb_verify_store(file, error);
    else if (!tb_is_missing_its_file(file, error))
        create_store(file, arena, error);
    return !tb_failed(error);
}

// A transaction that reads and then writes fails at once, however long the timeout, unless it begins as IMMEDIATE.
tb_database *tb_open_sqlite(const char *folder, tb_error *error)
{
    static const tb_driver driver = {
        .connect = connect_to,
        .disconnect = disconnect,
        .run = run,
        .begin_reading = "BEGIN",
        .begin_writing = "BEGIN IMMEDIATE",
        .queues_writers = true,
        .before_writing = before_writing,
        .may_commit = may_commit,
        .is_ready = is_ready,
    };
    tb_arena *arena = tb_arena_new();
    const char *file = tb_sqlite_file(folder, arena);
    bool is_there = tb_make_folder(folder, error) && find_or_create_store(file, arena, error);
    tb_database *database = is_there ? tb_open_database(&driver, file, error) : NULL;
    tb_arena_free(arena);
    return database;
}
