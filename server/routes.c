#include "routes.h"

#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "tenbin/analysis.h"

typedef struct route {
    const char *method, *path;
    tb_handler *handler;
    bool per_analysis; // the path goes on with the name of an analysis
} route;

static const route routes[] = {
    {"POST", "/v1/", tb_serve_analysis, true},
    {"GET", "/healthz", tb_serve_health, false},
    {"GET", "/openapi.yaml", tb_serve_openapi, false},
    {"GET", "/v1/examples", tb_serve_examples, false},
};

// What the path names, as text that outlives the request, or NULL if it is not this route's.
static const char *match(const route *candidate, const char *path)
{
    size_t length = strlen(candidate->path);
    if (strncmp(path, candidate->path, length) != 0)
        return NULL;
    if (candidate->per_analysis)
        return tb_analysis_named(path + length);
    return path[length] ? NULL : candidate->path;
}

static const char *nearest_path(const char *path, tb_arena *arena)
{
    const char **known = NULL;
    int count = 0;
    for (const route *each = routes; each < routes + TB_COUNT(routes); each++) {
        if (!each->per_analysis)
            *TB_PUSH(arena, known, count) = each->path;
        for (int i = 0; each->per_analysis && tb_analysis_name(i); i++)
            *TB_PUSH(arena, known, count) = tb_format(arena, "%s%s", each->path, tb_analysis_name(i));
    }
    return tb_nearest_name(path, known, count);
}

static void refuse_path(tb_exchange *exchange, const char *path)
{
    tb_arena *arena = tb_arena_new();
    const char *shown = tb_format(arena, "%.100s", path);
    const char *guess = strcmp(path, "/") == 0 ? "" : tb_format(arena, "did you mean %s? ", nearest_path(shown, arena));
    tb_fail(&exchange->error, "not_found", "", "nothing is at %s; %s/openapi.yaml lists every route", shown, guess);
    tb_arena_free(arena);
}

static void serve_options(tb_exchange *exchange)
{
    exchange->status = MHD_HTTP_NO_CONTENT;
}

static void answer_other_method(tb_exchange *exchange, const route *found, const char *method, const char *path)
{
    exchange->allow = strcmp(found->method, "GET") == 0 ? "GET, HEAD, OPTIONS" : "POST, OPTIONS";
    if (strcmp(method, "OPTIONS") == 0)
        exchange->handler = serve_options;
    else
        tb_fail(&exchange->error, "method_not_allowed", "", "%s takes %s", path, found->method);
}

void tb_route(tb_exchange *exchange, const char *method, const char *path)
{
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    const route *same_path = NULL;
    for (const route *each = routes; each < routes + TB_COUNT(routes); each++) {
        exchange->subject = match(each, path);
        if (!exchange->subject)
            continue;
        if (strcmp(each->method, wanted) == 0) {
            exchange->handler = each->handler;
            exchange->body.most = each->per_analysis ? tb_most_bytes_for(exchange->subject) : exchange->body.most;
            return;
        }
        same_path = each;
    }
    if (same_path)
        answer_other_method(exchange, same_path, method, path);
    else
        refuse_path(exchange, path);
}
