// Keeps the work queue supplied with the chunks that the store says are missing. Every server does so, and none needs
// to know of another, since offering a chunk twice does nothing.
#ifndef TB_CLUSTER_FEED_H
#define TB_CLUSTER_FEED_H

#include "cluster/broker.h"
#include "store/database.h"

bool tb_feed_queue(tb_database *database, tb_broker *broker, tb_error *error);

#endif
