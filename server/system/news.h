// Waiting for something to change without holding a thread: what long polls and event streams are made of.
//
// A waiter watches a topic before it looks at the store, so news that comes between the look and the wait is not lost.
// It may be woken for nothing, and always looks again.
#ifndef TB_SYSTEM_NEWS_H
#define TB_SYSTEM_NEWS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

typedef struct tb_waiter {
    LIST_ENTRY(tb_waiter) link;
    int topic;
    uint64_t seen;
    double until; // by tb_now
    int socket;   // whose closing also ends the wait
    void (*wake)(void *data);
    void *data;
} tb_waiter;

typedef struct tb_news tb_news;

tb_news *tb_news_new(void);
void tb_news_free(tb_news *news);

void tb_news_watch(tb_news *news, tb_waiter *waiter, const char *topic);

// Calls `wake` once, from any thread and perhaps at once.
void tb_news_wait(tb_news *news, tb_waiter *waiter);
int tb_news_waiters(tb_news *news);

// From any thread. NULL stands for every topic.
void tb_news_tell(tb_news *news, const char *topic);

// Wakes those whose time has come or whose client has left.
void tb_news_sweep(tb_news *news);

// Wakes everyone, and from now on lets nobody wait.
void tb_news_close(tb_news *news);

#endif
