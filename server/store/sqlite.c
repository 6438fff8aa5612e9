// The embedded store: one SQLite file in the data folder.
#include "store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "store/driver.h"

// The log is cut down again after a long reader has let it grow.
// Deleted pages are not wiped, so deleting needs hardly any room. Nothing here may write, or a full disk would stop
// readers.
static const char setup[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
    "PRAGMA secure_delete = OFF; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216";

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
    if (code == SQLITE_TOOBIG || code == SQLITE_CONSTRAINT)
        return tb_fail(error, TB_ERROR_REFUSED, "", "the store refused the data (%s)", sqlite3_errmsg(connection));
    return tb_fail(error, TB_ERROR_NO_STORE, "", "the store failed (%s); check the data folder and its disk",
                   sqlite3_errmsg(connection));
}

static void *connect_to(const char *file, tb_error *error)
{
    sqlite3 *connection = NULL;
    if (sqlite3_open_v2(file, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL) ==
            SQLITE_OK &&
        sqlite3_busy_timeout(connection, TB_BUSY_MILLISECONDS) == SQLITE_OK &&
        sqlite3_exec(connection, setup, NULL, NULL, NULL) == SQLITE_OK)
        return connection;
    explain(connection, error);
    sqlite3_close(connection);
    return NULL;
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

int tb_claim_folder(const char *folder, tb_error *error)
{
    int claim = tb_make_folder(folder, error) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) == 0)
        return claim;
    tb_fail(error, TB_ERROR_NO_STORE, "", "cannot use the data folder %.400s: %s; choose another with --data DIR",
            folder, errno == EWOULDBLOCK ? "another server has it" : strerror(errno));
    if (claim >= 0)
        close(claim);
    return -1;
}

// A transaction that reads and then writes fails at once, however long the timeout, unless it begins as IMMEDIATE.
tb_database *tb_open_sqlite(const char *folder, tb_error *error)
{
    static const tb_driver driver = {connect_to, disconnect, run, {"BEGIN", "BEGIN IMMEDIATE"}, .queues_writers = true};
    tb_arena *arena = tb_arena_new();
    tb_database *database =
        tb_make_folder(folder, error) ? tb_open_database(&driver, tb_sqlite_file(folder, arena), error) : NULL;
    tb_arena_free(arena);
    return database;
}
