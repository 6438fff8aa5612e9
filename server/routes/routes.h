// Every route of the server.
#ifndef TB_ROUTES_ROUTES_H
#define TB_ROUTES_ROUTES_H

#include "http/router.h"

// Each ends with an empty route.
extern const tb_route tb_monitoring_routes[];
extern const tb_route tb_about_routes[];
extern const tb_route tb_analysis_routes[];
extern const tb_route tb_document_routes[];
extern const tb_route tb_job_routes[];
extern const tb_route tb_sheet_routes[];
extern const tb_route tb_page_routes[];

// Those tables, and then NULL.
extern const tb_route *const tb_routes[];

#endif
