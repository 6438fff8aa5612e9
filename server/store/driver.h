// What a kind of database supplies.
#ifndef TB_STORE_DRIVER_H
#define TB_STORE_DRIVER_H

#include "store/database.h"

typedef struct tb_driver {
    void *(*connect)(const char *address, tb_error *error); // NULL at a failure
    void (*disconnect)(void *connection);
    bool (*run)(void *connection, const char *sql, const tb_cell *parameters, int count, tb_arena *arena, tb_rows *rows,
                tb_error *error);
    const char *begin[2]; // for each tb_access
    bool queues_writers;  // in this process, since the database itself would only have them poll
    bool may_start_later; // than this process
} tb_driver;

tb_database *tb_open_database(const tb_driver *driver, const char *address, tb_error *error);

// migrations.c
void tb_migrate(tb_transaction *transaction, tb_error *error);

#endif
