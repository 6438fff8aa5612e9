// The interface that every store implements: SQL in transactions. What is stored, and how, is written once above it, in
// the SQL that SQLite and PostgreSQL have in common.
//
// Parameters are $1, $2 and so on. Columns are TEXT or BIGINT; JSON is kept as text, so that it comes back byte for
// byte.
#ifndef TB_STORE_DATABASE_H
#define TB_STORE_DATABASE_H

#include <stddef.h>
#include <stdint.h>

#include "tenbin/arena.h"
#include "tenbin/error.h"

#define TB_ERROR_DISK_FULL "storage_full"
#define TB_ERROR_NO_STORE "storage_unavailable"
#define TB_ERROR_REFUSED "storage_refused" // for what the data is, so trying again cannot help

enum { TB_MOST_PARAMETERS = 24 };

typedef struct tb_database tb_database;
typedef struct tb_transaction tb_transaction;

// Readers see one moment of the store. Writers take turns, so what one has read stays true until it commits.
// Writers differ in how near they may come to filling the disk: a job's must leave room for the others, and those must
// leave room for a deletion, which also stands for a cancellation.
typedef enum tb_access { TB_READING, TB_WRITING_FOR_A_JOB, TB_WRITING, TB_DELETING } tb_access;

// A parameter, or a cell of a result. As a parameter it is text if `text` is set.
typedef struct tb_cell {
    const char *text; // of a result: ended by a NUL, and NULL only where the cell is
    size_t length;
    int64_t number;
    bool is_null;
} tb_cell;

typedef struct tb_rows {
    tb_cell *cells;
    int count, width;
    int64_t changed; // by an INSERT, UPDATE or DELETE
} tb_rows;

static inline const tb_cell *tb_row(tb_rows rows, int row)
{
    return rows.cells + (size_t)row * (size_t)rows.width;
}

// The first cell of a result, or 0 if it has none.
static inline int64_t tb_only_number(tb_rows rows)
{
    return rows.count ? rows.cells->number : 0;
}

// Any thread may use a database. It has been brought up to this release's schema by the time it is returned.
// A folder without a store is given a new one, and a store that is emptied or damaged is refused.
tb_database *tb_open_sqlite(const char *folder, tb_error *error);

// One that cannot be reached is returned all the same. Its transactions fail until it can, and the first migrates it.
tb_database *tb_open_postgres(const char *url, tb_error *error);
bool tb_is_postgres_url(const char *url);

void tb_close_database(tb_database *database); // accepts NULL

// Whether the store can be read, and could take a new job.
bool tb_is_ready(tb_database *database, tb_arena *arena, tb_error *error);

// Never NULL. After a failure, which is left in `error`, queries give no rows, so callers check once, at the commit.
// Results live in the arena.
tb_transaction *tb_begin(tb_database *database, tb_access access, tb_arena *arena, tb_error *error);

// For a long transaction, whose results would otherwise pile up.
void tb_keep_results_in(tb_transaction *transaction, tb_arena *arena);

// `types` has a letter for each argument: `t` for a const char * (NULL for SQL's NULL), `i` for an int, `l` for an
// int64_t.
tb_rows tb_query(tb_transaction *transaction, const char *sql, const char *types, ...);
tb_rows tb_query_with(tb_transaction *transaction, const char *sql, const tb_cell *parameters, int count);

// Ends the transaction. True once it is on disk; if the error holds any failure, the caller's own included, it is
// undone.
bool tb_commit(tb_transaction *transaction);

#endif
