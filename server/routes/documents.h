// The handlers behind /v1/scenarios, /v1/values and OFREP.
#ifndef TB_ROUTES_DOCUMENTS_H
#define TB_ROUTES_DOCUMENTS_H

#include "http/exchange.h"
#include "store/documents.h"

tb_document_kind tb_kind_of_route(const tb_exchange *exchange);

// Checks the name in the path, and that the query has only the `known` parameters.
bool tb_check_document_url(tb_exchange *exchange, const char *const *known);

// Forgets what is cached of a document and wakes those who wait for it. Call it, from any thread, after a commit.
void tb_document_changed(tb_server *server, tb_document_kind kind, const char *name);

// The newest version of a value set, to be released; NULL if there is none or after failing. On an HTTP thread, one
// that is not cached also gives NULL, and defers the exchange to `again` in the storage lane.
const tb_snapshot *tb_newest_values(tb_exchange *exchange, const char *name, tb_handler *again);

tb_handler tb_fetch_document, tb_serve_documents, tb_serve_versions, tb_serve_evidence;
tb_handler tb_put_scenario, tb_put_values, tb_roll_back;
tb_handler tb_evaluate_flag, tb_evaluate_flags;

#endif
