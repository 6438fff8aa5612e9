// The flags of a cluster. Neither URL is ever shown, since it may hold a password. Each is copied.
#ifndef TB_SETTINGS_CLUSTER_H
#define TB_SETTINGS_CLUSTER_H

#include "settings/settings.h"

bool tb_read_postgres_url(tb_configuration *settings, const char *text, const char *source, tb_error *error);
bool tb_read_nats_url(tb_configuration *settings, const char *text, const char *source, tb_error *error);
void tb_require_urls(const tb_configuration *settings, tb_mode mode, tb_error *error);

#endif
