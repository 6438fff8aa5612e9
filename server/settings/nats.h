// The NATS servers that --nats names.
#ifndef TB_SETTINGS_NATS_H
#define TB_SETTINGS_NATS_H

#include "tenbin/arena.h"
#include "tenbin/error.h"

typedef struct tb_nats_servers {
    const char **urls;
    int count;
    bool needs_tls;
} tb_nats_servers;

// URLs with commas between them. After the first, HOST:PORT will do. No error shows any of the text.
bool tb_read_nats_servers(const char *text, const char *source, tb_arena *arena, tb_nats_servers *servers,
                          tb_error *error);

#endif
