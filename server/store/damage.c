#include "store/damage.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "store/sqlite.h"

// From SQLite's file format. A backup is not in WAL mode until a server first opens it.
enum { HEADER_BYTES = 100, JOURNAL_MODE_AT = 18, WAL_MODE = 2 };

static const char magic[] = "SQLite format 3";

static bool has_a_log(const char *file)
{
    char log[PATH_MAX];
    (void)snprintf(log, sizeof log, "%.4000s-wal", file);
    struct stat found;
    return stat(log, &found) == 0 && found.st_size > 0;
}

bool tb_is_missing_its_file(const char *file, tb_error *error)
{
    if (has_a_log(file))
        tb_fail(error, TB_ERROR_NO_STORE, "",
                "%.400s is missing, though its log is there; put it back, or copy a backup into a new folder as "
                "tenbin.db and give that as --data. For an empty store, give a new folder",
                file);
    return tb_failed(error);
}

static bool fail_as_damaged(const char *file, const char *reason, tb_error *error)
{
    return tb_fail(error, TB_ERROR_NO_STORE, "",
                   "the store %.300s is damaged (%.200s); copy a backup into a new folder as tenbin.db and give that "
                   "as --data. For an empty store, give a new folder",
                   file, reason);
}

static bool verify_header(const char *file, tb_error *error)
{
    unsigned char header[HEADER_BYTES] = {0};
    FILE *stream = fopen(file, "rbe");
    size_t size = stream ? fread(header, 1, sizeof header, stream) : 0;
    if (!stream || ferror(stream))
        tb_fail(error, TB_ERROR_NO_STORE, "", "cannot read the store %.400s: %s", file, strerror(errno));
    else if (size == 0)
        tb_fail(error, TB_ERROR_NO_STORE, "",
                "the store %.400s has been emptied; copy a backup into a new folder as tenbin.db and give that as "
                "--data. For an empty store, give a new folder",
                file);
    else if (size < sizeof header || memcmp(header, magic, sizeof magic) != 0)
        fail_as_damaged(file, sqlite3_errstr(SQLITE_NOTADB), error);
    else if (header[JOURNAL_MODE_AT] != WAL_MODE && has_a_log(file))
        tb_fail(error, TB_ERROR_NO_STORE, "",
                "%.400s is a backup, and the log of the store that it replaced would corrupt it; remove tenbin.db-wal "
                "and tenbin.db-shm from beside it",
                file);
    if (stream)
        (void)fclose(stream);
    return !tb_failed(error);
}

// The query gives `ok`, or what is wrong. SQLITE_ERROR means that it names a table that is not there.
static bool passes(sqlite3 *connection, const char *file, const char *sql, tb_error *error)
{
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(connection, sql, -1, &statement, NULL);
    status = status == SQLITE_OK ? sqlite3_step(statement) : status;
    const char *verdict = status == SQLITE_ROW ? (const char *)sqlite3_column_text(statement, 0) : NULL;
    if (verdict && strcmp(verdict, "ok") != 0)
        fail_as_damaged(file, strrchr(verdict, '\n') ? strrchr(verdict, '\n') + 1 : verdict, error);
    else if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        fail_as_damaged(file, sqlite3_errmsg(connection), error);
    else if (status == SQLITE_ERROR || status == SQLITE_DONE)
        tb_fail(error, TB_ERROR_NO_STORE, "",
                "%.400s holds no Tenbin store; copy a backup into a new folder as tenbin.db and give that as --data. "
                "For an empty store, give a new folder",
                file);
    else if (!verdict)
        tb_fail(error, TB_ERROR_NO_STORE, "", "cannot read the store %.400s: %s", file, sqlite3_errmsg(connection));
    sqlite3_finalize(statement);
    return !tb_failed(error);
}

// It is opened for writing, where that is allowed, so that SQLite can undo a change of journal mode that was cut short.
bool tb_verify_store(const char *file, tb_error *error)
{
    if (!verify_header(file, error))
        return false;
    sqlite3 *connection = NULL;
    sqlite3_open_v2(file, &connection, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_timeout(connection, TB_BUSY_MILLISECONDS);
    bool is_sound =
        passes(connection, file, "PRAGMA integrity_check(1)", error) &&
        passes(connection, file, "SELECT 'ok' FROM migrations WHERE version = 1 AND applied_at >= 0", error);
    sqlite3_close(connection);
    return is_sound;
}

// The header is read through SQLite's own descriptor, which keeps its locks.
bool tb_is_in_place(sqlite3 *connection)
{
    int has_moved = 0;
    sqlite3_file *file = NULL;
    char start[sizeof magic];
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return !has_moved && file && file->pMethods && file->pMethods->xRead(file, start, sizeof start, 0) == SQLITE_OK &&
           memcmp(start, magic, sizeof magic) == 0;
}
