// The handlers behind /v1/scenarios, /v1/values and OFREP.
#ifndef TB_DOCUMENTS_HANDLERS_H
#define TB_DOCUMENTS_HANDLERS_H

#include "exchange.h"
#include "store/documents.h"

tb_document_kind tb_kind_of_route(const tb_exchange *exchange);

// Checks the name in the path, and that the query has only the `known` parameters.
bool tb_check_document_url(tb_exchange *exchange, const char *const *known);

tb_handler tb_fetch_document, tb_serve_documents, tb_serve_versions, tb_serve_evidence;
tb_handler tb_put_scenario, tb_put_values, tb_roll_back;
tb_handler tb_evaluate_flag, tb_evaluate_flags;

#endif
