// The flags and TENBIN_* variables. A flag wins over its variable.
#ifndef TB_SERVER_SETTINGS_H
#define TB_SERVER_SETTINGS_H

#include <netinet/in.h>

#include "format.h"
#include "keys.h"
#include "tenbin/runtime.h"

enum { TB_EXIT_DONE = 0, TB_EXIT_NOT_PASSED = 1, TB_EXIT_REFUSED = 2, TB_EXIT_FAILED = 3 };

typedef enum tb_mode {
    TB_MODE_SERVE = 1,
    TB_MODE_ANALYSE = 2,
    TB_MODE_BACKUP = 4,
    TB_MODE_WORKER = 64,
    TB_MODE_COPY = 128
} tb_mode;

typedef union tb_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} tb_address;

typedef struct tb_settings {
    tb_arena *arena;
    int threads;
    tb_kernel kernel;

    const char *file; // "-" for standard input
    const tb_answer_format *format;
    const char *server, *key; // NULL unless given

    const char *listen;
    tb_address address;
    bool is_loopback, logs_requests;
    const tb_keys *keys; // NULL if there are none
    const char *data;
    const char *postgres, *nats; // NULL outside a cluster
    int most_jobs;               // that are unfinished
    double days_to_keep_jobs;    // after they end; 0 for ever
    const char **origins;
    int origin_count;
} tb_settings;

// Reads the words after the command's name. The settings live in the arena and in `words`.
bool tb_settings_read(tb_settings *settings, tb_mode mode, char **words, tb_arena *arena, tb_error *error);

// Tells the user on standard error, and returns `status`.
int tb_print_complaint(const tb_error *error, int status);

#endif
