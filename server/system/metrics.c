#include "system/metrics.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "system/resources.h"

static const double bounds[] = {0.001, 0.005, 0.02, 0.1, 0.5, 2, 10};
enum { BUCKETS = sizeof bounds / sizeof *bounds + 1 };

typedef struct series {
    const char *route;
    int status;
    double counts[BUCKETS], seconds;
} series;

struct tb_metrics {
    tb_arena *arena;
    uv_mutex_t lock;
    series *series;
    int count;
};

tb_metrics *tb_metrics_new(void)
{
    tb_arena *arena = tb_arena_new();
    tb_metrics *metrics = TB_NEW(arena, tb_metrics);
    metrics->arena = arena;
    tb_lock_init(&metrics->lock);
    return metrics;
}

void tb_metrics_free(tb_metrics *metrics)
{
    uv_mutex_destroy(&metrics->lock);
    tb_arena_free(metrics->arena);
}

static series *series_for(tb_metrics *metrics, const char *route, int status)
{
    for (int i = 0; i < metrics->count; i++)
        if (metrics->series[i].status == status && strcmp(metrics->series[i].route, route) == 0)
            return &metrics->series[i];
    series *added = TB_PUSH(metrics->arena, metrics->series, metrics->count);
    *added = (series){tb_format(metrics->arena, "%s", route), .status = status};
    return added;
}

void tb_metrics_count_request(tb_metrics *metrics, const char *route, int status, double seconds)
{
    int bucket = 0;
    while (bucket < BUCKETS - 1 && seconds > bounds[bucket])
        bucket++;
    uv_mutex_lock(&metrics->lock);
    series *counted = series_for(metrics, route, status);
    counted->counts[bucket]++;
    counted->seconds += seconds;
    uv_mutex_unlock(&metrics->lock);
}

void tb_metrics_describe(tb_buffer *out, const char *name, const char *type, const char *help)
{
    const char *words[] = {"# HELP ", name, " ", help, "\n# TYPE ", name, " ", type, "\n"};
    for (int i = 0; i < TB_COUNT(words); i++)
        tb_buffer_print(out, words[i]);
}

void tb_metrics_sample(tb_buffer *out, const char *name, const char *labels, double value)
{
    char number[32];
    (void)snprintf(number, sizeof number, " %.15g\n", value);
    tb_buffer_print(out, name);
    tb_buffer_print(out, labels);
    tb_buffer_print(out, number);
}

static void write_series(const series *counted, tb_buffer *out, tb_arena *arena)
{
    const char *labels = tb_format(arena, "route=\"%s\",status=\"%d\"", counted->route, counted->status);
    double total = 0;
    for (int i = 0; i < BUCKETS; i++) {
        const char *bound = i < BUCKETS - 1 ? tb_format(arena, "%g", bounds[i]) : "+Inf";
        total += counted->counts[i];
        tb_metrics_sample(out, "tenbin_request_seconds_bucket", tb_format(arena, "{%s,le=\"%s\"}", labels, bound),
                          total);
    }
    labels = tb_format(arena, "{%s}", labels);
    tb_metrics_sample(out, "tenbin_request_seconds_sum", labels, counted->seconds);
    tb_metrics_sample(out, "tenbin_request_seconds_count", labels, total);
}

void tb_metrics_write_requests(tb_metrics *metrics, tb_buffer *out)
{
    tb_arena *arena = tb_arena_new();
    tb_metrics_describe(out, "tenbin_request_seconds", "histogram",
                        "Time from a request's headers to the end of its reply.");
    uv_mutex_lock(&metrics->lock);
    for (int i = 0; i < metrics->count; i++)
        write_series(&metrics->series[i], out, arena);
    uv_mutex_unlock(&metrics->lock);
    tb_arena_free(arena);
}
