#include "system/notifier.h"

#include <stdlib.h>

#include "base/text.h"
#include "system/clock.h"
#include "system/network.h"
#include "system/resources.h"

enum { TOPICS = 1021 }; // which names share by their hash

typedef LIST_HEAD(waiters, tb_waiter) waiters;

struct tb_notifier {
    uv_mutex_t lock;
    waiters waiting;
    int count;
    bool is_closed;
    uint64_t editions[TOPICS];
};

tb_notifier *tb_notifier_new(void)
{
    tb_notifier *notifier = tb_allocate_zeroed(sizeof *notifier);
    tb_lock_init(&notifier->lock);
    return notifier;
}

void tb_notifier_free(tb_notifier *notifier)
{
    uv_mutex_destroy(&notifier->lock);
    free(notifier);
}

static int number_of(const char *topic)
{
    return (int)(tb_hash_text(0, topic) % TOPICS);
}

void tb_notifier_watch(tb_notifier *notifier, tb_waiter *waiter, const char *topic)
{
    waiter->topic = number_of(topic);
    uv_mutex_lock(&notifier->lock);
    waiter->seen = notifier->editions[waiter->topic];
    uv_mutex_unlock(&notifier->lock);
}

static bool was_notified(const tb_notifier *notifier, const tb_waiter *waiter)
{
    return notifier->is_closed || notifier->editions[waiter->topic] != waiter->seen;
}

void tb_notifier_wait(tb_notifier *notifier, tb_waiter *waiter)
{
    uv_mutex_lock(&notifier->lock);
    bool waits = !was_notified(notifier, waiter);
    if (waits)
        LIST_INSERT_HEAD(&notifier->waiting, waiter, link);
    notifier->count += waits;
    uv_mutex_unlock(&notifier->lock);
    if (!waits)
        waiter->wake(waiter->data);
}

int tb_notifier_waiters(tb_notifier *notifier)
{
    uv_mutex_lock(&notifier->lock);
    int count = notifier->count;
    uv_mutex_unlock(&notifier->lock);
    return count;
}

// Called with the lock held, which it lets go before it wakes anyone.
static void wake_the_due(tb_notifier *notifier, bool sweeps)
{
    waiters due = LIST_HEAD_INITIALIZER(due);
    double now = tb_now();
    for (tb_waiter *waiter = LIST_FIRST(&notifier->waiting), *next = NULL; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (!was_notified(notifier, waiter) && !(sweeps && (now >= waiter->until || tb_has_hung_up(waiter->socket))))
            continue;
        LIST_REMOVE(waiter, link);
        LIST_INSERT_HEAD(&due, waiter, link);
        notifier->count--;
    }
    uv_mutex_unlock(&notifier->lock);
    for (tb_waiter *waiter = LIST_FIRST(&due), *next = NULL; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        waiter->wake(waiter->data);
    }
}

void tb_notify(tb_notifier *notifier, const char *topic)
{
    int first = topic ? number_of(topic) : 0, end = topic ? first + 1 : TOPICS;
    uv_mutex_lock(&notifier->lock);
    for (int i = first; i < end; i++)
        notifier->editions[i]++;
    wake_the_due(notifier, false);
}

void tb_notifier_sweep(tb_notifier *notifier)
{
    uv_mutex_lock(&notifier->lock);
    wake_the_due(notifier, true);
}

void tb_notifier_close(tb_notifier *notifier)
{
    uv_mutex_lock(&notifier->lock);
    notifier->is_closed = true;
    wake_the_due(notifier, false);
}
