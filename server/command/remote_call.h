// Calls to another Tenbin's API, which outlast a restart of it.
#ifndef TB_COMMAND_REMOTE_CALL_H
#define TB_COMMAND_REMOTE_CALL_H

#include <stdatomic.h>
#include <stdio.h>

#include "settings/settings.h"

typedef struct tb_remote tb_remote;

// Every call carries one idempotency key, so a job that is submitted twice is still one job. Once `interrupted` is
// set, a GET is abandoned and nothing is tried again. NULL, with the error filled, on failure.
tb_remote *tb_remote_open(const tb_configuration *settings, const atomic_bool *interrupted, tb_error *error);
void tb_remote_close(tb_remote *remote); // accepts NULL

// A GET, or a POST if there is a body. Returns the reply's JSON; a refusal becomes the error.
const tb_value *tb_remote_ask(tb_remote *remote, const char *path, const char *body, tb_arena *arena, tb_error *error);

// A GET whose whole reply is left in a temporary file, for the caller to read and close.
FILE *tb_remote_download(tb_remote *remote, const char *path, tb_error *error);

// Fills the error from a problem's JSON.
void tb_take_problem(const tb_value *problem, tb_error *error);

#endif
