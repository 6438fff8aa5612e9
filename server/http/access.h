// Where requests may come from. Without keys, listening on loopback keeps other machines out. A web page could still
// reach it through the user's browser, by its address (the Origin rule stops that) or by a name of its own pointed here
// (the Host rule).
#ifndef TB_HTTP_ACCESS_H
#define TB_HTTP_ACCESS_H

#include "settings/settings.h"

// Either header may be NULL.
bool tb_origin_is_listed(const tb_configuration *settings, const char *origin);
bool tb_access_check(const tb_configuration *settings, const char *host, const char *origin, tb_error *error);

#endif
