// Which handler answers which method and path.
#ifndef TB_SERVER_ROUTES_H
#define TB_SERVER_ROUTES_H

#include "exchange.h"

typedef struct tb_route {
    const char *method;
    const char *path; // a * stands for one step of it, and "/v1/ANALYSIS" for each analysis
    tb_role role;
    tb_lane lane;
    tb_handler *handler;
    size_t most_bytes; // of the body; 0 for the usual
} tb_route;

// Each ends with an empty route.
extern const tb_route tb_analysis_routes[], tb_job_routes[], tb_about_routes[], tb_document_routes[];
extern const tb_route tb_page_routes[], tb_sheet_routes[];

// Gives the exchange its handler, or an error.
void tb_find_route(tb_exchange *exchange);

tb_handler tb_serve_metrics;

#endif
