// Keys and their roles. Each role may do all that those before it may.
#ifndef TB_SETTINGS_KEYS_H
#define TB_SETTINGS_KEYS_H

#include "tenbin/arena.h"
#include "tenbin/error.h"

typedef enum tb_role { TB_ROLE_NONE, TB_ROLE_READ, TB_ROLE_DESIGN, TB_ROLE_PUBLISH } tb_role;

typedef struct tb_keys tb_keys;

// NULL, with the error filled. No error quotes the file, since any word of it may be a key.
const tb_keys *tb_read_keys(const char *file, const char *source, tb_arena *arena, tb_error *error);

// By an Authorization header, which may be NULL. Where there are no keys, everyone may do everything.
tb_role tb_role_of(const tb_keys *keys, const char *authorization);

const char *tb_role_name(tb_role role);
bool tb_require_role(tb_role held, tb_role needed, tb_error *error);

#endif
