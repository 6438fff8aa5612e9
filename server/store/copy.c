#include "store/copy.h"

#include <unistd.h>

#include "base/fail.h"
#include "base/text.h"
#include "store/sqlite.h"

// A row may hold megabytes.
enum { ROWS_AT_ONCE = 8 };

typedef struct copying {
    tb_transaction *from, *to;
    tb_error *error;
    int64_t rows;
} copying;

static const char *insertion(const char *table, int columns, tb_arena *arena)
{
    const char *places = "$1";
    for (int i = 2; i <= columns; i++)
        places = tb_format(arena, "%s, $%d", places, i);
    return tb_format(arena, "INSERT INTO %s VALUES (%s)", table, places);
}

// Gives the last rowid copied, or `after` if there were no more.
static int64_t copy_some(copying *copy, const char *table, int64_t after)
{
    tb_arena *arena = tb_arena_new();
    tb_keep_results_in(copy->from, arena);
    tb_keep_results_in(copy->to, arena);
    const char *selection = tb_format(arena, "SELECT rowid, * FROM %s WHERE rowid > $1 ORDER BY rowid LIMIT $2", table);
    tb_rows rows = tb_query(copy->from, selection, "li", after, ROWS_AT_ONCE);
    for (int i = 0; i < rows.count; i++) {
        copy->rows +=
            tb_query_with(copy->to, insertion(table, rows.width - 1, arena), tb_row(rows, i) + 1, rows.width - 1)
                .changed;
        after = tb_row(rows, i)->number;
    }
    tb_arena_free(arena);
    return after;
}

// The tables are asked of the store itself, in the order that they were made, so none is forgotten or copied too early.
static void copy_tables(copying *copy, tb_arena *arena)
{
    tb_rows tables = tb_query(
        copy->from, "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'migrations' ORDER BY rowid", "");
    for (int i = 0; i < tables.count; i++)
        if (tb_query(copy->to, tb_format(arena, "SELECT 1 FROM %s LIMIT 1", tb_row(tables, i)->text), "").count)
            tb_fail(copy->error, "usage", "--postgres",
                    "this database already holds jobs or documents; copy into an empty one");
    for (int i = 0; i < tables.count; i++)
        for (int64_t before = -1, last = 0; last != before;)
            last = copy_some(copy, tb_row(tables, i)->text, before = last);
    tb_keep_results_in(copy->from, arena);
    tb_keep_results_in(copy->to, arena);
}

int64_t tb_copy_store(const char *folder, const char *postgres_url, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    if (access(tb_sqlite_file(folder, arena), R_OK) != 0)
        tb_fail(error, "usage", "--data", "there is no store in %.400s; name the server's data folder", folder);
    int claim = tb_failed(error) ? -1 : tb_claim_folder(folder, error);
    tb_database *source = claim >= 0 ? tb_open_sqlite(folder, error) : NULL;
    tb_database *target = source ? tb_open_postgres(postgres_url, error) : NULL;
    copying copy = {.error = error};
    if (target) {
        copy.from = tb_begin(source, TB_READING, arena, error);
        copy.to = tb_begin(target, TB_WRITING, arena, error);
        copy_tables(&copy, arena);
        tb_commit(copy.from);
        tb_commit(copy.to);
    }
    tb_close_database(target);
    tb_close_database(source);
    if (claim >= 0)
        close(claim);
    tb_arena_free(arena);
    return copy.rows;
}
