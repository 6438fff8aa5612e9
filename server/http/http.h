// The HTTP layer, over libmicrohttpd.
#ifndef TB_HTTP_HTTP_H
#define TB_HTTP_HTTP_H

#include "http/exchange.h"

// Takes over the listening socket. NULL if it cannot start.
struct MHD_Daemon *tb_http_start(tb_server *server, int listener);

void tb_http_stop(tb_server *server, struct MHD_Daemon *http); // once the lanes are closed

enum MHD_Result tb_send_reply(tb_exchange *exchange);

// Counts an exchange that has ended, and logs it.
void tb_account_for(const tb_exchange *exchange);

#endif
