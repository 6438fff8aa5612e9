// Which handler answers which method and path.
#ifndef TB_HTTP_ROUTER_H
#define TB_HTTP_ROUTER_H

#include "http/exchange.h"

typedef struct tb_route {
    const char *method;
    const char *path; // a * stands for one step of it, and "/v1/ANALYSIS" for each analysis
    tb_role role;
    tb_lane lane;
    tb_handler *handler;
    size_t most_bytes;        // of the body; 0 for the usual
    bool takes_rest;          // its * is all the rest of the path, slashes included
    const char *if_too_large; // a message that says what to send instead; NULL for the usual
} tb_route;

// Gives the exchange its handler, or an error.
void tb_find_route(tb_exchange *exchange);

#endif
