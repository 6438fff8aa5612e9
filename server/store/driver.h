// What a kind of database supplies.
#ifndef TB_STORE_DRIVER_H
#define TB_STORE_DRIVER_H

#include "store/database.h"

typedef struct tb_driver {
    void *(*connect)(const char *address, tb_error *error); // NULL at a failure
    void (*disconnect)(void *connection);
    bool (*run)(void *connection, const char *sql, const tb_cell *parameters, int count, tb_arena *arena, tb_rows *rows,
                tb_error *error);
    const char *begin_reading, *begin_writing;
    bool queues_writers;  // in this process, since the database itself would only have them poll
    bool may_start_later; // than this process
    bool is_shared;       // with processes that may be of a later release

    // Each may be NULL.
    void (*before_writing)(void *connection, tb_access access);
    bool (*may_commit)(void *connection, tb_access access, tb_error *error);
    bool (*is_ready)(void *connection, tb_arena *arena, tb_error *error); // within a reader's transaction
} tb_driver;

tb_database *tb_open_database(const tb_driver *driver, const char *address, tb_error *error);

// migrations.c
void tb_migrate(tb_transaction *transaction, tb_error *error);
void tb_require_known_schema(tb_transaction *transaction, tb_error *error);

#endif
