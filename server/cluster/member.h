// What a server does as one of a cluster: it feeds the work queue, and hears what other processes have stored.
#ifndef TB_CLUSTER_MEMBER_H
#define TB_CLUSTER_MEMBER_H

#include "documents/cache.h"
#include "jobs/life.h"

typedef struct tb_cluster_member tb_cluster_member;

tb_cluster_member *tb_member_start(tb_job_site site, tb_value_cache *values, const char *nats_url);
void tb_member_stop(tb_cluster_member *member);

// From any thread, after a job has been added.
void tb_member_wake(tb_cluster_member *member);

// Why jobs cannot be handed out at present, if that is so.
tb_error tb_member_trouble(tb_cluster_member *member);

// Whether the last try at NATS worked. Just after the start, it waits for the first.
bool tb_member_reaches_queue(tb_cluster_member *member, tb_error *error);

#endif
