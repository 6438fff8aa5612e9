// The settings of `--server`. Each reader names `source`, a flag or a variable, in its error.
#ifndef TB_SETTINGS_REMOTE_H
#define TB_SETTINGS_REMOTE_H

#include "settings/settings.h"

bool tb_read_server_url(tb_configuration *settings, const char *text, const char *source, tb_error *error);
bool tb_read_key_file(tb_configuration *settings, const char *text, const char *source, tb_error *error);

// Takes TENBIN_KEY, if a server is named and no file gave a key. No flag takes the key itself, since every user of a
// machine can see a command's words.
bool tb_read_key_variable(tb_configuration *settings, tb_error *error);

#endif
