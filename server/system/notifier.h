// Waiting for something to change without holding a thread: what long polls and event streams are made of.
//
// A waiter watches a topic before it looks at the store, so a change that comes between the look and the wait is not
// lost. It may be woken for nothing, and always looks again.
#ifndef TB_SYSTEM_NOTIFIER_H
#define TB_SYSTEM_NOTIFIER_H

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

typedef struct tb_notifier tb_notifier;

tb_notifier *tb_notifier_new(void);
void tb_notifier_free(tb_notifier *notifier);

void tb_notifier_watch(tb_notifier *notifier, tb_waiter *waiter, const char *topic);

// Calls `wake` once, from any thread and perhaps at once.
void tb_notifier_wait(tb_notifier *notifier, tb_waiter *waiter);
int tb_notifier_waiters(tb_notifier *notifier);

// From any thread. NULL stands for every topic.
void tb_notify(tb_notifier *notifier, const char *topic);

// Wakes those whose time has come or whose client has left.
void tb_notifier_sweep(tb_notifier *notifier);

// Wakes everyone, and from now on lets nobody wait.
void tb_notifier_close(tb_notifier *notifier);

#endif
