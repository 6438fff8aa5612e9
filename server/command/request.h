// The request of `tenbin NAME FILE`: what the file holds, which may be only a scenario, and the flags laid over it.
#ifndef TB_COMMAND_REQUEST_H
#define TB_COMMAND_REQUEST_H

#include "settings/settings.h"

// Fills the empty `body`. A file that is a whole request, with no flag to add to it, is passed on byte for byte.
bool tb_gather_request(const char *analysis, const tb_configuration *settings, tb_buffer *body, bool *is_scenario,
                       tb_error *error);

#endif
