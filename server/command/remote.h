// `tenbin NAME FILE --server URL`: one analysis, run as a job on a server.
#ifndef TB_COMMAND_REMOTE_H
#define TB_COMMAND_REMOTE_H

#include "settings/settings.h"

// Returns the exit status.
int tb_run_remotely(const char *analysis, const tb_buffer *body, const tb_configuration *settings);

#endif
