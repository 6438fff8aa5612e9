#include "cluster/broker.h"

#include <nats/nats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/fail.h"
#include "settings/nats.h"
#include "system/clock.h"
#include "system/resources.h"

#define SUBJECT "tenbin.chunks."

enum { ANSWER_MILLISECONDS = 2000, TAKE_MILLISECONDS = 500, RETRY_MILLISECONDS = 250, MOST_WORKER_THREADS = 65536 };

// A worker that hears nothing for this many tries makes sure that the queue is still there.
enum { QUIET_TRIES = 4 };

// A server that leaves this many pings unanswered is left for another.
enum { PING_MILLISECONDS = 1000, MOST_PINGS_OUT = 3 };

// Three copies of the queue outlive any one server.
enum { REPLICAS = 3, SECONDS_BETWEEN_REPLICATIONS = 10 };

// See tb_broker_offer.
enum { STUCK_ROUNDS = 20 };

static const char stream_name[] = "TENBIN", consumer_name[] = "workers";

struct tb_broker {
    tb_arena *arena;
    tb_nats_servers servers;
    natsConnection *connection;
    jsCtx *streams;
    natsSubscription *subscription;
    int quiet_tries;
    int empty_rounds; // in a row, in which the workers had nothing and nothing was added
    double next_replication;
};

tb_broker *tb_broker_new(const char *urls)
{
    tb_broker *broker = tb_allocate_zeroed(sizeof *broker);
    broker->arena = tb_arena_new();
    tb_read_nats_servers(urls, "", broker->arena, &broker->servers, &(tb_error){0}); // the settings have checked them
    return broker;
}

static void unsubscribe(tb_broker *broker)
{
    natsSubscription_Destroy(broker->subscription);
    broker->subscription = NULL;
}

static void disconnect(tb_broker *broker)
{
    unsubscribe(broker);
    jsCtx_Destroy(broker->streams);
    natsConnection_Destroy(broker->connection);
    *broker = (tb_broker){broker->arena, .servers = broker->servers};
}

void tb_broker_free(tb_broker *broker)
{
    disconnect(broker);
    tb_arena_free(broker->arena);
    free(broker);
}

// A closed library frees at exit a list of OpenSSL's, which OpenSSL then frees again. So once its connections' threads
// have ended, it is left open.
void tb_brokers_end(void)
{
    nats_CloseAndWait(ANSWER_MILLISECONDS);
    nats_Open(-1);
}

static bool explain(natsStatus status, tb_error *error)
{
    if (status == NATS_SECURE_CONNECTION_WANTED)
        return tb_fail(error, TB_ERROR_NO_QUEUE, "",
                       "NATS does not require TLS, which tls:// asks for, so no password was sent; give it a "
                       "certificate, or use nats:// on a network that you trust");
    if (status == NATS_SSL_ERROR)
        return tb_fail(error, TB_ERROR_NO_QUEUE, "",
                       "TLS with NATS failed, so no password was sent; its certificate must list the host in --nats, "
                       "and be signed by an authority that the system trusts or that SSL_CERT_FILE holds");
    return tb_fail(
        error, TB_ERROR_NO_QUEUE, "",
        "cannot use NATS (%s); check that it is running with JetStream on, and the address and password in --nats",
        natsStatus_GetText(status));
}

// A connection is kept through a failure, since it knows the cluster's other servers and moves to one by itself.
static bool check(tb_broker *broker, natsStatus status, tb_error *error)
{
    if (status == NATS_OK)
        return true;
    unsubscribe(broker);
    if (!broker->streams || natsConnection_IsClosed(broker->connection))
        disconnect(broker);
    return explain(status, error);
}

// Without this, the library prints to standard error.
static void ignore_error(natsConnection *connection, natsSubscription *subscription, natsStatus status, void *context)
{
    (void)connection, (void)subscription, (void)status, (void)context;
}

// The library takes no notice of a URL's scheme. A server lists its peers before TLS begins, where anyone could add to
// the list, so with TLS only the servers that were named are given the password.
static bool require_tls(natsOptions *options, tb_error *error)
{
    return (natsOptions_SetSecure(options, true) == NATS_OK &&
            natsOptions_SetIgnoreDiscoveredServers(options, true) == NATS_OK) ||
           tb_fail(error, TB_ERROR_NO_QUEUE, "",
                   "this system's libnats cannot use TLS, so no password was sent; install one that was built with it");
}

// The library reconnects by itself, which lets a lease be renewed across a restart of NATS.
static natsStatus connect_to(tb_broker *broker, tb_error *error)
{
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status != NATS_OK)
        return status;
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RETRY_MILLISECONDS);
    natsOptions_SetReconnectJitter(options, RETRY_MILLISECONDS / 2, RETRY_MILLISECONDS / 2);
    natsOptions_SetPingInterval(options, PING_MILLISECONDS);
    natsOptions_SetMaxPingsOut(options, MOST_PINGS_OUT);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    status = natsOptions_SetServers(options, broker->servers.urls, broker->servers.count);
    if (broker->servers.needs_tls && !require_tls(options, error))
        status = NATS_ILLEGAL_STATE;
    if (status == NATS_OK)
        status = natsConnection_Connect(&broker->connection, options);
    natsOptions_Destroy(options);
    if (status != NATS_OK)
        return status;
    return natsConnection_JetStream(&broker->streams, broker->connection, &(jsOptions){.Wait = ANSWER_MILLISECONDS});
}

static natsStatus add_stream(const tb_broker *broker, int replicas)
{
    const char *subjects[] = {SUBJECT ">"};
    jsStreamConfig stream;
    jsStreamConfig_Init(&stream);
    stream.Name = stream_name;
    stream.Subjects = subjects;
    stream.SubjectsLen = 1;
    stream.Retention = js_WorkQueuePolicy;
    stream.Replicas = replicas;
    jsErrCode code = 0;
    natsStatus status = js_AddStream(NULL, broker->streams, &stream, NULL, &code);
    return code == JSStreamNameExistErr ? NATS_OK : status;
}

// A queue on one server of several, such as one made while another was down, is copied as soon as it can be.
static void replicate(tb_broker *broker, const jsClusterInfo *cluster)
{
    if (!cluster || !cluster->Name || cluster->ReplicasLen > 0 || tb_now() < broker->next_replication)
        return;
    broker->next_replication = tb_now() + SECONDS_BETWEEN_REPLICATIONS;
    jsStreamInfo *stream = NULL;
    if (js_GetStreamInfo(&stream, broker->streams, stream_name, NULL, NULL) == NATS_OK &&
        stream->Config->Replicas < REPLICAS) {
        stream->Config->Replicas = REPLICAS;
        js_UpdateStream(NULL, broker->streams, stream->Config, NULL, NULL);
    }
    jsStreamInfo_Destroy(stream);
}

// A stream that an operator has made is used as it is. Deliveries are not limited here, since the store counts the
// attempts.
static natsStatus make_queue(const tb_broker *broker, jsConsumerInfo **consumer)
{
    natsStatus status = add_stream(broker, REPLICAS);
    if (status != NATS_OK && status != NATS_TIMEOUT)
        status = add_stream(broker, 1);
    if (status != NATS_OK)
        return status;
    jsConsumerConfig workers;
    jsConsumerConfig_Init(&workers);
    workers.Durable = consumer_name;
    workers.AckPolicy = js_AckExplicit;
    workers.AckWait = TB_LEASE_MILLISECONDS * INT64_C(1000000);
    workers.MaxDeliver = -1;
    workers.MaxAckPending = workers.MaxWaiting = MOST_WORKER_THREADS;
    return js_AddConsumer(consumer, broker->streams, stream_name, &workers, NULL, NULL);
}

int tb_broker_demand(tb_broker *broker, tb_error *error)
{
    jsConsumerInfo *consumer = NULL;
    jsErrCode code = 0;
    natsStatus status = broker->connection ? NATS_OK : connect_to(broker, error);
    if (status == NATS_OK && natsConnection_Status(broker->connection) != NATS_CONN_STATUS_CONNECTED)
        status = NATS_CONNECTION_DISCONNECTED;
    if (status == NATS_OK)
        status = js_GetConsumerInfo(&consumer, broker->streams, stream_name, consumer_name, NULL, &code);
    if (status == NATS_NOT_FOUND || code == JSStreamNotFoundErr)
        status = make_queue(broker, &consumer);
    int demand = 0;
    if (check(broker, status, error) && consumer) {
        demand = (int)(consumer->NumWaiting + consumer->NumAckPending);
        broker->empty_rounds =
            consumer->NumPending || consumer->NumAckPending ? 0 : MIN(broker->empty_rounds + 1, STUCK_ROUNDS);
        replicate(broker, consumer->Cluster);
    }
    jsConsumerInfo_Destroy(consumer);
    return demand;
}

// A message id would also turn away a chunk that is published again after its ack, so the subject does the telling
// apart. An acknowledged message that a change of leader leaves in the stream would turn its chunk away for ever, so
// the stream is purged if it holds one that the workers have long had no sight of.
bool tb_broker_offer(tb_broker *broker, const char *job, int64_t chunk, tb_error *error)
{
    char subject[128];
    (void)snprintf(subject, sizeof subject, SUBJECT "%.63s.%lld", job, (long long)chunk);
    jsErrCode code = 0;
    natsStatus status =
        js_Publish(NULL, broker->streams, subject, "", 0, &(jsPubOptions){.ExpectNoMessage = true}, &code);
    if (status == NATS_OK)
        broker->empty_rounds = 0;
    if (code == JSStreamWrongLastSequenceErr && broker->empty_rounds >= STUCK_ROUNDS) {
        broker->empty_rounds = 0;
        js_PurgeStream(broker->streams, stream_name, NULL, NULL);
    }
    return code == JSStreamWrongLastSequenceErr || check(broker, status, error);
}

static bool subscribe(tb_broker *broker, tb_error *error)
{
    broker->quiet_tries = 0;
    tb_broker_demand(broker, error);
    if (tb_failed(error) || broker->subscription)
        return !tb_failed(error);
    jsSubOptions bound;
    jsSubOptions_Init(&bound);
    bound.Stream = stream_name;
    bound.Consumer = consumer_name;
    return check(broker,
                 js_PullSubscribe(&broker->subscription, broker->streams, NULL, consumer_name, NULL, &bound, NULL),
                 error);
}

// Anything that is not a chunk comes out as a job that does not exist.
static void read_subject(const char *subject, tb_lease *lease)
{
    const char *job = strncmp(subject, SUBJECT, strlen(SUBJECT)) == 0 ? subject + strlen(SUBJECT) : "";
    const char *dot = strchr(job, '.');
    lease->chunk = dot ? strtoll(dot + 1, NULL, 10) : -1;
    (void)snprintf(lease->job, sizeof lease->job, "%.*s", lease->chunk >= 0 ? (int)(dot - job) : 0, job);
}

bool tb_broker_take(tb_broker *broker, tb_lease *lease, tb_error *error)
{
    if ((!broker->subscription || broker->quiet_tries >= QUIET_TRIES) && !subscribe(broker, error))
        return false;
    natsMsgList list = {0};
    natsStatus status = natsSubscription_Fetch(&list, broker->subscription, 1, TAKE_MILLISECONDS, NULL);
    bool has_one = status == NATS_OK && list.Count > 0;
    if (has_one) {
        lease->message = list.Msgs[0];
        list.Msgs[0] = NULL;
        read_subject(natsMsg_GetSubject(lease->message), lease);
    }
    natsMsgList_Destroy(&list);
    broker->quiet_tries = has_one ? 0 : broker->quiet_tries + 1;
    return (status == NATS_TIMEOUT || check(broker, status, error)) && has_one;
}

void tb_lease_renew(const tb_lease *lease)
{
    natsMsg_InProgress(lease->message, NULL);
}

void tb_lease_end(tb_lease *lease, bool is_done)
{
    if (is_done)
        natsMsg_Ack(lease->message, NULL);
    else
        natsMsg_NakWithDelay(lease->message, RETRY_MILLISECONDS, NULL);
    natsMsg_Destroy(lease->message);
    lease->message = NULL;
}
