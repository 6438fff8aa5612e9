// A log line and a count for each request.
#include <math.h>

#include "base/text.h"
#include "http/http.h"
#include "system/clock.h"

enum { LONGEST_LOGGED = 200, CLIENT_LEFT = 499 };

// A path need not be UTF-8.
static const tb_value *printable(tb_arena *arena, const char *text)
{
    char *copy = tb_format(arena, "%.*s", LONGEST_LOGGED, text);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)(*letter >= ' ' && *letter <= '~' ? *letter : '?');
    return tb_text(arena, copy);
}

// The query and the headers are left out, since they are where a key might be.
void tb_account_for(const tb_exchange *exchange)
{
    const tb_server *server = exchange->server;
    tb_arena *arena = exchange->arena;
    double seconds = tb_now() - exchange->began_at;
    int status = exchange->has_replied ? exchange->status : CLIENT_LEFT;
    tb_metrics_count_request(server->metrics, exchange->route ? exchange->route : "other", status, seconds);
    if (!server->settings->logs_requests)
        return;
    tb_value *details = tb_object(arena);
    tb_put(arena, details, "method", printable(arena, exchange->method));
    tb_put(arena, details, "path", printable(arena, exchange->path));
    tb_put(arena, details, "status", tb_number(arena, status));
    tb_put(arena, details, "ms", tb_number(arena, round(seconds * 1e6) / 1e3));
    if (server->settings->keys)
        tb_put(arena, details, "role", tb_text(arena, tb_role_name(exchange->role)));
    if (tb_failed(&exchange->error))
        tb_put(arena, details, "code", tb_text(arena, exchange->error.code));
    tb_log_event(server->log, "request", details, arena);
}
