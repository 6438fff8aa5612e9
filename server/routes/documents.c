#include "routes/documents.h"

#include <string.h>

#include "documents/document.h"
#include "documents/snapshot.h"
#include "routes/routes.h"

tb_document_kind tb_kind_of_route(const tb_exchange *exchange)
{
    static const char scenarios[] = "/v1/scenarios";
    return strncmp(exchange->route, scenarios, strlen(scenarios)) == 0 ? TB_SCENARIOS : TB_VALUES;
}

bool tb_check_document_url(tb_exchange *exchange, const char *const *known)
{
    return tb_require_document_name(exchange->subject, "", &exchange->error) && tb_exchange_takes(exchange, known);
}

// In this order, so that nobody is woken to find the old version.
void tb_document_changed(tb_server *server, tb_document_kind kind, const char *name)
{
    tb_arena *arena = tb_arena_new();
    if (kind == TB_VALUES)
        tb_value_cache_drop(server->values, name);
    tb_notify(server->notifier, tb_document_topic(kind, name, arena));
    tb_arena_free(arena);
}

const tb_snapshot *tb_newest_values(tb_exchange *exchange, const char *name, tb_handler *again)
{
    const tb_snapshot *cached = tb_value_cache_find(exchange->server->values, name);
    if (cached)
        return cached;
    if (exchange->lane != TB_LANE_HTTP)
        return tb_load_snapshot(exchange->server->database, exchange->server->values, name, &exchange->error);
    tb_exchange_defer(exchange, TB_LANE_STORAGE, again);
    return NULL;
}

// Evidence holds the scenario, which is not for the keys that game backends carry.
const tb_route tb_document_routes[] = {
    {"GET", "/v1/values/*", TB_ROLE_READ, TB_LANE_HTTP, .handler = tb_fetch_document},
    {"PUT", "/v1/values/*", TB_ROLE_PUBLISH, TB_LANE_STORAGE, .handler = tb_put_values},
    {"GET", "/v1/values", TB_ROLE_READ, TB_LANE_STORAGE, .handler = tb_serve_documents},
    {"GET", "/v1/values/*/versions", TB_ROLE_READ, TB_LANE_STORAGE, .handler = tb_serve_versions},
    {"GET", "/v1/values/*/evidence", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_serve_evidence},
    {"POST", "/v1/values/*/rollback", TB_ROLE_PUBLISH, TB_LANE_STORAGE, .handler = tb_roll_back},
    {"POST", "/ofrep/v1/evaluate/flags/*", TB_ROLE_READ, TB_LANE_HTTP, .handler = tb_evaluate_flag, .takes_rest = true},
    {"POST", "/ofrep/v1/evaluate/flags", TB_ROLE_READ, TB_LANE_STORAGE, .handler = tb_evaluate_flags},
    {"GET", "/v1/scenarios/*", TB_ROLE_DESIGN, TB_LANE_HTTP, .handler = tb_fetch_document},
    {"PUT", "/v1/scenarios/*", TB_ROLE_DESIGN, TB_LANE_COMPUTE, .handler = tb_put_scenario},
    {"GET", "/v1/scenarios", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_serve_documents},
    {"GET", "/v1/scenarios/*/versions", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_serve_versions},
    {"POST", "/v1/scenarios/*/rollback", TB_ROLE_DESIGN, TB_LANE_STORAGE, .handler = tb_roll_back},
    {0},
};
