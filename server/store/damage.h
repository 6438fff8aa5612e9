// Whether the embedded store is the one that was left there. SQLite itself takes an empty file for a new database,
// applies any log that lies beside a file, and notices a bad page only when it reads it.
#ifndef TB_STORE_DAMAGE_H
#define TB_STORE_DAMAGE_H

#include <sqlite3.h>

#include "tenbin/error.h"

// Reads the whole store, and changes nothing. Only for a process that does not have it open, since closing a file
// drops all of a process's locks on it.
bool tb_verify_store(const char *file, tb_error *error);

// Whether a log holds changes to a store that is not there.
bool tb_is_missing_its_file(const char *file, tb_error *error);

// A quick look at an open store: false if its file has been removed, replaced, emptied or overwritten.
bool tb_is_in_place(sqlite3 *connection);

#endif
