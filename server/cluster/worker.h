// `tenbin worker`.
#ifndef TB_CLUSTER_WORKER_H
#define TB_CLUSTER_WORKER_H

#include "settings/settings.h"

// Works until SIGTERM or SIGINT, and returns the exit status.
int tb_work_for_cluster(const tb_configuration *settings);

#endif
