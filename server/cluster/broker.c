#include "cluster/broker.h"

#include <nats/nats.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "system/resources.h"

#define SUBJECT "tenbin.chunks."

enum { ANSWER_MILLISECONDS = 2000, TAKE_MILLISECONDS = 500, RETRY_MILLISECONDS = 250, MOST_WORKER_THREADS = 65536 };

// A worker that hears nothing for this many tries makes sure that the queue is still there.
enum { QUIET_TRIES = 4 };

static const char stream_name[] = "TENBIN", consumer_name[] = "workers";

struct tb_broker {
    const char *url;
    natsConnection *connection;
    jsCtx *streams;
    natsSubscription *subscription;
    int quiet_tries;
};

tb_broker *tb_broker_new(const char *url)
{
    tb_broker *broker = tb_allocate_zeroed(sizeof *broker);
    broker->url = url;
    return broker;
}

static void disconnect(tb_broker *broker)
{
    natsSubscription_Destroy(broker->subscription);
    jsCtx_Destroy(broker->streams);
    natsConnection_Destroy(broker->connection);
    *broker = (tb_broker){.url = broker->url};
}

void tb_broker_free(tb_broker *broker)
{
    disconnect(broker);
    free(broker);
}

void tb_brokers_end(void)
{
    nats_CloseAndWait(ANSWER_MILLISECONDS);
}

static bool check(tb_broker *broker, natsStatus status, tb_error *error)
{
    if (status == NATS_OK)
        return true;
    disconnect(broker);
    return tb_fail(
        error, TB_ERROR_NO_QUEUE, "",
        "cannot use NATS (%s); check that it is running with JetStream on, and the address and password in --nats",
        natsStatus_GetText(status));
}

// Without this, the library prints to standard error.
static void ignore_error(natsConnection *connection, natsSubscription *subscription, natsStatus status, void *context)
{
    (void)connection, (void)subscription, (void)status, (void)context;
}

// The library reconnects by itself too, which lets a lease be renewed across a restart of NATS.
static natsStatus connect_to(tb_broker *broker)
{
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status != NATS_OK)
        return status;
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RETRY_MILLISECONDS);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    status = natsOptions_SetURL(options, broker->url);
    if (status == NATS_OK)
        status = natsConnection_Connect(&broker->connection, options);
    natsOptions_Destroy(options);
    if (status != NATS_OK)
        return status;
    return natsConnection_JetStream(&broker->streams, broker->connection, &(jsOptions){.Wait = ANSWER_MILLISECONDS});
}

// A stream that an operator has made, with replicas say, is left as it is. Deliveries are not limited here, since the
// store counts the attempts.
static natsStatus make_queue(const tb_broker *broker, jsConsumerInfo **consumer)
{
    const char *subjects[] = {SUBJECT ">"};
    jsStreamConfig stream;
    jsStreamConfig_Init(&stream);
    stream.Name = stream_name;
    stream.Subjects = subjects;
    stream.SubjectsLen = 1;
    stream.Retention = js_WorkQueuePolicy;
    jsErrCode code = 0;
    natsStatus status = js_AddStream(NULL, broker->streams, &stream, NULL, &code);
    if (status != NATS_OK && code != JSStreamNameExistErr)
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
    natsStatus status = broker->connection ? NATS_OK : connect_to(broker);
    if (status == NATS_OK && natsConnection_Status(broker->connection) != NATS_CONN_STATUS_CONNECTED)
        status = NATS_CONNECTION_DISCONNECTED;
    if (status == NATS_OK)
        status = js_GetConsumerInfo(&consumer, broker->streams, stream_name, consumer_name, NULL, &code);
    if (status == NATS_NOT_FOUND || code == JSStreamNotFoundErr)
        status = make_queue(broker, &consumer);
    int demand = check(broker, status, error) && consumer ? (int)(consumer->NumWaiting + consumer->NumAckPending) : 0;
    jsConsumerInfo_Destroy(consumer);
    return demand;
}

// A message id would also turn away a chunk that is published again after its ack, so the subject does the telling
// apart.
bool tb_broker_offer(tb_broker *broker, const char *job, int64_t chunk, tb_error *error)
{
    char subject[128];
    (void)snprintf(subject, sizeof subject, SUBJECT "%.63s.%lld", job, (long long)chunk);
    jsErrCode code = 0;
    natsStatus status =
        js_Publish(NULL, broker->streams, subject, "", 0, &(jsPubOptions){.ExpectNoMessage = true}, &code);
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
