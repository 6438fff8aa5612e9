#include "store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/text.h"
#include "store/damage.h"
#include "store/sqlite.h"
#include "system/clock.h"

static bool is_folder(const char *path)
{
    struct stat found;
    return path[strlen(path) - 1] == '/' || (stat(path, &found) == 0 && S_ISDIR(found.st_mode));
}

// Without colons, which some file systems refuse.
static const char *dated_file(const char *folder, tb_arena *arena)
{
    char *time = tb_format(arena, "%s", tb_time_text(tb_milliseconds_now(), arena));
    for (char *colon = strchr(time, ':'); colon; colon = strchr(colon, ':'))
        *colon = '-';
    return tb_format(arena, "%s%stenbin-%s.db", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", time);
}

static bool cannot_write(const char *file, tb_error *error)
{
    if (errno == EEXIST)
        return tb_fail(error, "usage", "", "%.400s exists, and a backup replaces nothing; name a new file or a folder",
                       file);
    return tb_fail(error, "cannot_write", "", "cannot write %.400s: %s", file, strerror(errno));
}

// The store is opened for reading only, so that a backup neither creates one nor migrates it.
static bool copy_store(const char *store, const char *copy, tb_error *error)
{
    sqlite3 *connection = NULL;
    sqlite3_stmt *statement = NULL;
    bool copied = sqlite3_open_v2(store, &connection, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
                  sqlite3_busy_timeout(connection, TB_BUSY_MILLISECONDS) == SQLITE_OK &&
                  sqlite3_prepare_v2(connection, "VACUUM INTO ?", -1, &statement, NULL) == SQLITE_OK &&
                  sqlite3_bind_text(statement, 1, copy, -1, SQLITE_STATIC) == SQLITE_OK &&
                  sqlite3_step(statement) == SQLITE_DONE;
    if (!copied)
        tb_fail(error, "cannot_write", "", "cannot copy %.400s (%s); no backup was made. Check both disks for room",
                store, sqlite3_errmsg(connection));
    sqlite3_finalize(statement);
    sqlite3_close(connection);
    return copied;
}

// Some file systems cannot rename without replacing, and others have no links.
static bool take_name(const char *partial, const char *file)
{
    return renameat2(AT_FDCWD, partial, AT_FDCWD, file, RENAME_NOREPLACE) == 0 || link(partial, file) == 0;
}

static bool write_backup(const char *store, const char *file, tb_arena *arena, tb_error *error)
{
    char *partial = tb_format(arena, "%s%s.partial-XXXXXX", file[0] == '/' ? "" : "./", file); // never a URI
    int descriptor = mkstemp(partial);
    if (descriptor < 0)
        return cannot_write(file, error);
    if (copy_store(store, partial, error) && (fsync(descriptor) != 0 || !take_name(partial, file)))
        cannot_write(file, error);
    close(descriptor);
    unlink(partial);
    tb_sync_folder_of(file, arena);
    return !tb_failed(error);
}

const char *tb_back_up(const char *folder, const char *target, tb_arena *arena, tb_error *error)
{
    const char *store = tb_sqlite_file(folder, arena);
    if (access(store, R_OK) != 0)
        tb_fail(error, "usage", "--data", "cannot read a store at %.400s: %s; name the server's data folder", store,
                strerror(errno));
    else if (tb_verify_store(store, error) && is_folder(target) && mkdir(target, S_IRWXU) != 0 && errno != EEXIST)
        cannot_write(target, error);
    const char *file = is_folder(target) ? dated_file(target, arena) : target;
    return !tb_failed(error) && write_backup(store, file, arena, error) ? file : NULL;
}
