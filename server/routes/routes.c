#include "routes/routes.h"

const tb_route *const tb_routes[] = {tb_monitoring_routes, tb_about_routes, tb_analysis_routes, tb_document_routes,
                                     tb_job_routes,        tb_sheet_routes, tb_page_routes,     NULL};
