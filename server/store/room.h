// The room that the embedded store keeps on its disk, so that a full one can still be published to and emptied.
#ifndef TB_STORE_ROOM_H
#define TB_STORE_ROOM_H

#include <sqlite3.h>

#include "store/database.h"

// Before a writer begins.
void tb_make_room(sqlite3 *connection, tb_access access);

// Before it commits: whether what it has written leaves the room that a writer of its kind must.
bool tb_leaves_room(sqlite3 *connection, tb_access access);

// Frees the ballast if the disk of that store is all but full.
void tb_drop_ballast_if_needed(const char *file);

#endif
