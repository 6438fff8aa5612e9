// The flags and TENBIN_* variables. A flag wins over its variable.
#ifndef TB_SETTINGS_SETTINGS_H
#define TB_SETTINGS_SETTINGS_H

#include "render/format.h"
#include "settings/keys.h"
#include "settings/request.h"
#include "sheet/options.h"
#include "system/network.h"
#include "tenbin/runtime.h"

// The command that is being set up. Each is a bit, since most flags serve several.
typedef enum tb_mode {
    TB_MODE_SERVE = 1,
    TB_MODE_ANALYSE = 2,
    TB_MODE_BACKUP = 4,
    TB_MODE_WORKER = 8,
    TB_MODE_COPY = 16,
    TB_MODE_CHECK = 32 // of a simulator
} tb_mode;

typedef struct tb_simulator_command {
    const char *name;
    char **words; // and then NULL
} tb_simulator_command;

typedef struct tb_configuration {
    tb_arena *arena;
    int threads;
    tb_kernel kernel;
    tb_simulator_command *simulators;
    int simulator_count;
    double simulator_timeout; // in seconds

    const char *file;               // "-" for standard input
    const tb_answer_format *format; // NULL unless given
    tb_given_flag *fields;          // in the order given
    int field_count;
    tb_sheet_options sheet;
    const char *sheet_flag;   // the last that set one of those, or NULL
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
} tb_configuration;

// Reads the words after the command's name. The settings live in the arena and in `words`, from which any
// password is wiped.
bool tb_settings_read(tb_configuration *settings, tb_mode mode, char **words, tb_arena *arena, tb_error *error);

bool tb_may_hold_a_password(const char *text);

#endif
