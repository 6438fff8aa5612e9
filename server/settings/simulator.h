// --simulator and --simulator-timeout. A command comes only from here, and never from a request.
#ifndef TB_SETTINGS_SIMULATOR_H
#define TB_SETTINGS_SIMULATOR_H

#include "settings/settings.h"

// NAME=COMMAND, or several on lines of their own.
bool tb_read_simulators(tb_configuration *settings, const char *text, const char *source, tb_error *error);
bool tb_read_simulator_timeout(tb_configuration *settings, const char *text, const char *source, tb_error *error);

#endif
