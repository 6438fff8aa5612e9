// Which handler answers which method and path.
#ifndef TB_SERVER_ROUTES_H
#define TB_SERVER_ROUTES_H

#include "http.h"

// Gives the exchange its handler, or an error.
void tb_route(tb_exchange *exchange, const char *method, const char *path);

tb_handler tb_serve_analysis, tb_serve_health, tb_serve_openapi, tb_serve_examples;

#endif
