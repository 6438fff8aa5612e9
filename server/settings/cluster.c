#include "settings/cluster.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/text.h"
#include "settings/nats.h"
#include "store/database.h"

bool tb_read_postgres_url(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->postgres = tb_format(settings->arena, "%s", text);
    return (*text && tb_is_postgres_url(text)) ||
           tb_fail(error, "usage", source,
                   "expected a URL such as postgresql://USER:PASSWORD@HOST/DATABASE, with any special character of the "
                   "password percent-encoded");
}

bool tb_read_nats_url(tb_configuration *settings, const char *text, const char *source, tb_error *error)
{
    settings->nats = tb_format(settings->arena, "%s", text);
    return tb_read_nats_servers(text, source, settings->arena, &(tb_nats_servers){0}, error);
}

void tb_require_urls(const tb_configuration *settings, tb_mode mode, tb_error *error)
{
    if (mode == TB_MODE_COPY && !settings->postgres)
        tb_fail(error, "usage", "", "name the database to copy into with --postgres URL");
    // A nightly backup that outlives a move to a cluster would go on copying the abandoned folder.
    const char *shared_store = getenv("TENBIN_POSTGRES");
    if (mode == TB_MODE_BACKUP && shared_store && *shared_store)
        tb_fail(error, "usage", "TENBIN_POSTGRES",
                "this command copies only a data folder; back up a cluster with pg_dump, or unset this variable");
    bool is_in_cluster = mode == TB_MODE_WORKER || (mode == TB_MODE_SERVE && (settings->postgres || settings->nats));
    if (is_in_cluster && (!settings->postgres || !settings->nats))
        tb_fail(error, "usage", "", "a cluster needs both --postgres URL and --nats URL");
}
