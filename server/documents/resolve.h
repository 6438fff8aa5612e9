// Requests that name a stored scenario ("boss", or "boss@3" for one version) in place of spelling it out.
#ifndef TB_DOCUMENTS_RESOLVE_H
#define TB_DOCUMENTS_RESOLVE_H

#include "store/database.h"
#include "tenbin/value.h"

// The request with the stored scenario in place of its name, and "boss@3" in its `labels` as `stored_scenario`. So
// too for an impact's `before`, as `stored_before`. A request that names none is returned as it is. NULL after failing.
// It reads the store in a transaction of its own, so it must not be called on an HTTP thread.
const tb_value *tb_resolve_scenario(tb_database *database, const tb_value *request, tb_arena *arena, tb_error *error);

#endif
