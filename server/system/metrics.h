// What the server counts of itself, for Prometheus.
#ifndef TB_SYSTEM_METRICS_H
#define TB_SYSTEM_METRICS_H

#include "buffer.h"

typedef struct tb_metrics tb_metrics;

tb_metrics *tb_metrics_new(void);
void tb_metrics_free(tb_metrics *metrics);

// `route` is one of a fixed few, never a user's text.
void tb_metrics_count_request(tb_metrics *metrics, const char *route, int status, double seconds);
void tb_metrics_write_requests(tb_metrics *metrics, tb_buffer *out);

// A metric's two lines of description, and one sample of it. `labels` is "" or such as `{state="queued"}`.
void tb_metrics_describe(tb_buffer *out, const char *name, const char *type, const char *help);
void tb_metrics_sample(tb_buffer *out, const char *name, const char *labels, double value);

#endif
