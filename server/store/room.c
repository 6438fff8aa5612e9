// SQLite appends every change to its write-ahead log, and a checkpoint later copies it into the main file. Even a
// deletion needs room in the log, and the log is emptied only by a checkpoint, so a store that takes the last byte of
// its disk can never be written again. Three things prevent that.
//
// 1. A write is undone unless its checkpoint will fit, and will leave a reserve: all of it after a job's write, an
//    eighth after any other that adds pages, and none after a deletion.
// 2. Near the reserve, the log is emptied before each write.
// 3. A ballast file holds room against other programs, and is given up when they have taken the rest.
//
// A limit on the size of files counts as a disk of that size.
#include "store/room.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "store/sqlite.h"

enum { LARGEST_RESERVE = 32 * 1024 * 1024, RESERVES_IN_A_SMALL_DISK = 8, SHARES_OF_THE_RESERVE = 8 };

static const int64_t unlimited = INT64_MAX / 4;

// All sizes are in bytes.
typedef struct disk {
    int64_t available, largest_file, reserve;
} disk;

typedef struct usage {
    int64_t pages, free_pages, log;
    int64_t growth; // that the next checkpoint adds to the main file
} usage;

static disk measure_disk(const char *file)
{
    disk found = {unlimited, unlimited, LARGEST_RESERVE};
    struct statvfs volume;
    struct rlimit limit;
    if (statvfs(file, &volume) == 0 && volume.f_blocks > 0) {
        found.available = (int64_t)MIN(volume.f_bavail * volume.f_frsize, (uint64_t)unlimited);
        found.reserve = (int64_t)MIN(volume.f_blocks * volume.f_frsize / RESERVES_IN_A_SMALL_DISK, LARGEST_RESERVE);
    }
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < (rlim_t)unlimited)
        found.largest_file = (int64_t)limit.rlim_cur;
    found.reserve = MIN(found.reserve, found.largest_file / RESERVES_IN_A_SMALL_DISK);
    return found;
}

static int64_t size_of(const char *file)
{
    struct stat found;
    return stat(file, &found) == 0 ? found.st_size : 0;
}

static int64_t pragma(sqlite3 *connection, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(connection, sql, -1, &statement, NULL);
    int64_t number = statement && sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

static usage measure_store(sqlite3 *connection, const char *file)
{
    int64_t page = pragma(connection, "PRAGMA page_size"), pages = page * pragma(connection, "PRAGMA page_count");
    int64_t growth = pages - size_of(file);
    return (usage){pages, page * pragma(connection, "PRAGMA freelist_count"), size_of(sqlite3_filename_wal(file)),
                   MAX(growth, 0)};
}

static void name_ballast(char path[PATH_MAX], const char *file)
{
    (void)snprintf(path, PATH_MAX, "%.4000s" TB_BALLAST_SUFFIX, file);
}

void tb_drop_ballast_if_needed(const char *file)
{
    char ballast[PATH_MAX];
    name_ballast(ballast, file);
    disk room = measure_disk(file);
    if (room.available < room.reserve / 2)
        unlink(ballast);
}

// The store works without it, so a failure is let pass.
static void take_on_ballast(const char *file, int64_t size)
{
    char ballast[PATH_MAX];
    name_ballast(ballast, file);
    int descriptor = size_of(ballast) < size ? open(ballast, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    if (descriptor < 0)
        return;
    posix_fallocate(descriptor, 0, size);
    close(descriptor);
}

// A reader that is in the way, such as a backup, is not waited for.
static void empty_the_log(sqlite3 *connection)
{
    sqlite3_busy_timeout(connection, 0);
    sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(connection, TB_BUSY_MILLISECONDS);
}

void tb_make_room(sqlite3 *connection, tb_access access)
{
    const char *file = sqlite3_db_filename(connection, "main");
    disk room = measure_disk(file);
    usage used = measure_store(connection, file);
    if (MIN(room.available - 2 * used.growth, room.largest_file - MAX(used.pages, used.log)) > 3 * room.reserve) {
        take_on_ballast(file, room.reserve / 4);
        return;
    }
    if (access != TB_WRITING_FOR_A_JOB)
        tb_drop_ballast_if_needed(file);
    empty_the_log(connection);
}

// New pages lie in both the log and the main file until the checkpoint is over. The pages of deleted jobs count
// towards the reserve, since they are used before the file grows. A job that only fills those needs no more than room
// for the log, which is less than the other writers must leave, so that deleting a job always lets the next one run.
bool tb_leaves_room(sqlite3 *connection, tb_access access)
{
    if (access == TB_DELETING)
        return true;
    const char *file = sqlite3_db_filename(connection, "main");
    disk room = measure_disk(file);
    usage used = measure_store(connection, file);
    int64_t left = MIN(room.available + used.log - used.growth, room.largest_file - used.pages);
    int64_t share = room.reserve / SHARES_OF_THE_RESERVE;
    if (used.growth > 0 && (room.available < 2 * used.growth || left < share))
        return false;
    return access != TB_WRITING_FOR_A_JOB || (left >= share / 2 && left + used.free_pages >= room.reserve);
}
