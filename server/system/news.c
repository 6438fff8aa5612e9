#include "system/news.h"

#include <stdlib.h>

#include "base/text.h"
#include "system/clock.h"
#include "system/network.h"
#include "system/resources.h"

enum { TOPICS = 1021 }; // which names share by their hash

typedef LIST_HEAD(waiters, tb_waiter) waiters;

struct tb_news {
    uv_mutex_t lock;
    waiters waiting;
    int count;
    bool is_closed;
    uint64_t editions[TOPICS];
};

tb_news *tb_news_new(void)
{
    tb_news *news = tb_allocate_zeroed(sizeof *news);
    tb_lock_init(&news->lock);
    return news;
}

void tb_news_free(tb_news *news)
{
    uv_mutex_destroy(&news->lock);
    free(news);
}

static int number_of(const char *topic)
{
    return (int)(tb_hash_text(0, topic) % TOPICS);
}

void tb_news_watch(tb_news *news, tb_waiter *waiter, const char *topic)
{
    waiter->topic = number_of(topic);
    uv_mutex_lock(&news->lock);
    waiter->seen = news->editions[waiter->topic];
    uv_mutex_unlock(&news->lock);
}

static bool has_news(const tb_news *news, const tb_waiter *waiter)
{
    return news->is_closed || news->editions[waiter->topic] != waiter->seen;
}

void tb_news_wait(tb_news *news, tb_waiter *waiter)
{
    uv_mutex_lock(&news->lock);
    bool waits = !has_news(news, waiter);
    if (waits)
        LIST_INSERT_HEAD(&news->waiting, waiter, link);
    news->count += waits;
    uv_mutex_unlock(&news->lock);
    if (!waits)
        waiter->wake(waiter->data);
}

int tb_news_waiters(tb_news *news)
{
    uv_mutex_lock(&news->lock);
    int count = news->count;
    uv_mutex_unlock(&news->lock);
    return count;
}

// Called with the lock held, which it lets go before it wakes anyone.
static void wake_the_due(tb_news *news, bool sweeps)
{
    waiters due = LIST_HEAD_INITIALIZER(due);
    double now = tb_now();
    for (tb_waiter *waiter = LIST_FIRST(&news->waiting), *next = NULL; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (!has_news(news, waiter) && !(sweeps && (now >= waiter->until || tb_has_hung_up(waiter->socket))))
            continue;
        LIST_REMOVE(waiter, link);
        LIST_INSERT_HEAD(&due, waiter, link);
        news->count--;
    }
    uv_mutex_unlock(&news->lock);
    for (tb_waiter *waiter = LIST_FIRST(&due), *next = NULL; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        waiter->wake(waiter->data);
    }
}

void tb_news_tell(tb_news *news, const char *topic)
{
    int first = topic ? number_of(topic) : 0, end = topic ? first + 1 : TOPICS;
    uv_mutex_lock(&news->lock);
    for (int i = first; i < end; i++)
        news->editions[i]++;
    wake_the_due(news, false);
}

void tb_news_sweep(tb_news *news)
{
    uv_mutex_lock(&news->lock);
    wake_the_due(news, true);
}

void tb_news_close(tb_news *news)
{
    uv_mutex_lock(&news->lock);
    news->is_closed = true;
    wake_the_due(news, false);
}
