// Copying the embedded store while a server may be writing to it.
#ifndef TB_STORE_BACKUP_H
#define TB_STORE_BACKUP_H

#include "tenbin/arena.h"
#include "tenbin/error.h"

// Copies one moment of the store in `folder` to the file `target`, or to a file named by the time if that is a folder.
// Returns the file's name, or NULL after failing. The file appears whole or not at all, and never replaces another.
const char *tb_back_up(const char *folder, const char *target, tb_arena *arena, tb_error *error);

#endif
