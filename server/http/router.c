#include "http/router.h"

#include <string.h>

#include "answer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "tenbin/analysis.h"

static const char any_analysis[] = "/v1/ANALYSIS", version[] = "/v1/";

// What the path names, or NULL if it is not this route's.
static const char *match(const tb_route *route, const char *path, tb_arena *arena)
{
    if (strcmp(route->path, any_analysis) == 0)
        return strncmp(path, version, strlen(version)) == 0 ? tb_analysis_named(path + strlen(version)) : NULL;
    size_t before = strcspn(route->path, "*");
    if (strncmp(path, route->path, before) != 0)
        return NULL;
    if (!route->path[before])
        return path[before] ? NULL : route->path;
    size_t step = strcspn(path + before, route->takes_rest ? "" : "/");
    return step && strcmp(path + before + step, route->path + before + 1) == 0
               ? tb_copy_text(arena, path + before, step)
               : NULL;
}

static const char *nearest_path(const tb_route *const *tables, const char *path, tb_arena *arena)
{
    const char **known = NULL;
    int count = 0;
    for (const tb_route *const *table = tables; *table; table++)
        for (const tb_route *route = *table; route->method; route++)
            if (strcmp(route->path, any_analysis) != 0)
                *TB_PUSH(arena, known, count) = route->path;
    for (int i = 0; tb_analysis_name(i); i++)
        *TB_PUSH(arena, known, count) = tb_format(arena, "%s%s", version, tb_analysis_name(i));
    return tb_nearest_name(path, known, count);
}

static void refuse_path(tb_exchange *exchange)
{
    const char *shown = tb_format(exchange->arena, "%.100s", exchange->path);
    const char *nearest = nearest_path(exchange->server->routes, shown, exchange->arena);
    if (nearest)
        tb_fail(&exchange->error, "not_found", "", "nothing is at %s; did you mean %s? /openapi.yaml lists every route",
                shown, nearest);
    else
        tb_fail(&exchange->error, "not_found", "", "nothing is at %s; /openapi.yaml lists every route", shown);
}

static void serve_options(tb_exchange *exchange)
{
    exchange->status = MHD_HTTP_NO_CONTENT;
}

// A browser asks with OPTIONS before it will send a key, so that needs none.
static void answer_other_method(tb_exchange *exchange, const char *methods)
{
    exchange->allow = tb_format(exchange->arena, "%s, OPTIONS", methods);
    if (strcmp(exchange->method, "OPTIONS") == 0)
        exchange->handler = serve_options;
    else
        tb_fail(&exchange->error, "method_not_allowed", "", "%.100s takes %s", exchange->path, methods);
}

static void take(tb_exchange *exchange, const tb_route *route, const char *subject)
{
    bool is_analysis = strcmp(route->path, any_analysis) == 0;
    exchange->subject = subject;
    exchange->if_too_large = route->if_too_large;
    exchange->route = is_analysis ? exchange->path : route->path;
    if (is_analysis || route->most_bytes)
        exchange->body.most = is_analysis ? tb_most_bytes_for(subject) : route->most_bytes;
    exchange->role = tb_role_of(exchange->server->settings->keys, tb_exchange_header(exchange, "Authorization"));
    if (tb_require_role(exchange->role, route->role, &exchange->error))
        tb_exchange_defer(exchange, route->lane, route->handler);
}

void tb_find_route(tb_exchange *exchange)
{
    const char *wanted = strcmp(exchange->method, "HEAD") == 0 ? "GET" : exchange->method, *methods = "";
    for (const tb_route *const *table = exchange->server->routes; *table; table++) {
        for (const tb_route *route = *table; route->method; route++) {
            const char *subject = match(route, exchange->path, exchange->arena);
            if (subject && strcmp(route->method, wanted) == 0) {
                take(exchange, route, subject);
                return;
            }
            if (subject)
                methods = tb_format(exchange->arena, "%s%s%s", methods, *methods ? ", " : "",
                                    strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
        }
    }
    if (*methods)
        answer_other_method(exchange, methods);
    else
        refuse_path(exchange);
}
