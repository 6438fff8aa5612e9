// Where the embedded store lies.
#ifndef TB_STORE_SQLITE_H
#define TB_STORE_SQLITE_H

#include "store/database.h"

// Only another process, such as a backup, can hold a lock that this one must wait for.
enum { TB_BUSY_MILLISECONDS = 10000 };

// Added to the store's name, for the file that only holds room (see room.c).
#define TB_BALLAST_SUFFIX "-reserve"

const char *tb_sqlite_file(const char *folder, tb_arena *arena);

// Makes it and any parents that are missing.
bool tb_make_folder(const char *folder, tb_error *error);

// Makes sure that the file's name is on the disk, where the file system can.
void tb_sync_folder_of(const char *file, tb_arena *arena);

// Two servers on one folder would each serve its own cache of the values. Gives a descriptor that keeps others out
// until it is closed, or -1.
int tb_claim_folder(const char *folder, tb_error *error);

#endif
