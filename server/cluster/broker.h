// The work queue, in NATS JetStream. It delivers, leases and retries chunks, and is never the record: a message is
// only a subject with a job's id and a chunk's number, and whatever is lost is published again.
#ifndef TB_CLUSTER_BROKER_H
#define TB_CLUSTER_BROKER_H

#include <stdint.h>

#include "tenbin/error.h"

#define TB_ERROR_NO_QUEUE "queue_unavailable"

// A chunk whose lease is not renewed for this long goes to another worker.
enum { TB_LEASE_MILLISECONDS = 4000 };

// A number from this one up is no chunk's. It asks for one more worker to assist with a job's only chunk.
enum { TB_FIRST_ASSISTANT = 1000000000 };

// One thread's connection, made when it is first needed. No error shows the URLs, which are as --nats takes them.
typedef struct tb_broker tb_broker;

tb_broker *tb_broker_new(const char *urls);
void tb_broker_free(tb_broker *broker);
void tb_brokers_end(void); // once all have been freed

// How many worker threads are busy or asking for work. Makes the queue if it is not there.
int tb_broker_demand(tb_broker *broker, tb_error *error);

// After tb_broker_demand. It does nothing if the chunk is in the queue already, leased or not.
bool tb_broker_offer(tb_broker *broker, const char *job, int64_t chunk, tb_error *error);

typedef struct tb_lease {
    void *message;
    char job[64];
    int64_t chunk;
} tb_lease;

// Waits up to half a second. False if there was nothing, or with the error filled.
bool tb_broker_take(tb_broker *broker, tb_lease *lease, tb_error *error);

// Another thread may renew a lease, so long as it is not ended meanwhile.
void tb_lease_renew(const tb_lease *lease);
void tb_lease_end(tb_lease *lease, bool is_done); // if not, it is soon delivered again

#endif
