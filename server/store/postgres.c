// The store of a cluster. No error repeats what libpq says of a connection, since a mistyped URL can put any part of
// its password there.
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "store/driver.h"

enum { BIGINT_TYPE = 20, ANSWER_MILLISECONDS = 20000, GREETING_MILLISECONDS = 2000 };

// A process that stalls while it has the writers' turn is cut off, so that it cannot stop the others.
static const char setup[] = "SET idle_in_transaction_session_timeout = '5s'; SET client_min_messages = error";
static const char begin_reading[] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
static const char begin_writing[] =
    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(127978942327150)";

// The classes of bad data, of broken constraints and of the server's built-in limits.
static bool is_about_the_data(const char *state)
{
    return strncmp(state, "22", 2) == 0 || strncmp(state, "23", 2) == 0 || strncmp(state, "54", 2) == 0;
}

static bool explain(const PGresult *result, tb_error *error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!state)
        return tb_fail(error, TB_ERROR_NO_STORE, "", "cannot reach PostgreSQL; the connection was lost. Try again");
    if (strcmp(state, "53100") == 0)
        return tb_fail(
            error, TB_ERROR_DISK_FULL, "",
            "PostgreSQL's disk is full, so this was not saved; all that was stored before is safe. Free some "
            "space and try again");
    if (strcmp(state, "42501") == 0 || strcmp(state, "3F000") == 0)
        return tb_fail(error, TB_ERROR_NO_STORE, "",
                       "PostgreSQL does not let this user make or use Tenbin's tables (%.300s); the user must own the "
                       "database and any tables in it. Run ALTER DATABASE name OWNER TO user",
                       PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    if (is_about_the_data(state))
        return tb_fail(error, TB_ERROR_REFUSED, "", "PostgreSQL refused the data with %.5s (%.300s); see its log",
                       state, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    return tb_fail(error, TB_ERROR_NO_STORE, "", "PostgreSQL failed with %.5s (%.300s); try again, or see its log",
                   state, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

// libpq would wait for ever on a server that has stalled.
static bool await_result(PGconn *connection, int milliseconds)
{
    while (PQisBusy(connection)) {
        int ready = poll(&(struct pollfd){.fd = PQsocket(connection), .events = POLLIN}, 1, milliseconds);
        if (ready == 0 || (ready < 0 && errno != EINTR) || !PQconsumeInput(connection))
            return false;
    }
    return true;
}

static void read_rows(PGresult *result, tb_arena *arena, tb_rows *rows)
{
    *rows = (tb_rows){NULL, PQntuples(result), PQnfields(result), strtoll(PQcmdTuples(result), NULL, 10)};
    tb_cell *cell = rows->cells = TB_ARRAY(arena, tb_cell, (size_t)rows->count * (size_t)rows->width);
    for (int row = 0; row < rows->count; row++) {
        for (int column = 0; column < rows->width; column++, cell++) {
            cell->is_null = PQgetisnull(result, row, column);
            cell->length = (size_t)PQgetlength(result, row, column);
            cell->text = cell->is_null ? NULL : tb_copy_text(arena, PQgetvalue(result, row, column), cell->length);
            cell->number = cell->is_null ? 0 : strtoll(cell->text, NULL, 10);
        }
    }
}

// Text is left for the server to type by where it stands.
static bool send_query(PGconn *connection, const char *sql, const tb_cell *parameters, int count, tb_arena *arena)
{
    if (count == 0)
        return PQsendQuery(connection, sql);
    const char **values = TB_ARRAY(arena, const char *, count);
    Oid *types = TB_ARRAY(arena, Oid, count);
    for (int i = 0; i < count; i++) {
        bool is_number = !parameters[i].text && !parameters[i].is_null;
        values[i] = is_number ? tb_format(arena, "%lld", (long long)parameters[i].number) : parameters[i].text;
        types[i] = is_number ? BIGINT_TYPE : 0;
    }
    return PQsendQueryParams(connection, sql, count, types, values, NULL, NULL, 0);
}

// To begin reading takes no work and no lock, so silence there shows a stall early.
static bool run(void *connection, const char *sql, const tb_cell *parameters, int count, tb_arena *arena, tb_rows *rows,
                tb_error *error)
{
    bool is_sent = send_query(connection, sql, parameters, count, arena), is_sound = true;
    while (is_sent && await_result(connection, sql == begin_reading ? GREETING_MILLISECONDS : ANSWER_MILLISECONDS)) {
        PGresult *result = PQgetResult(connection);
        if (!result)
            return is_sound;
        if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
            read_rows(result, arena, rows);
        else
            is_sound = explain(result, error);
        PQclear(result);
    }
    return tb_fail(error, TB_ERROR_NO_STORE, "", "cannot reach PostgreSQL; it stopped answering. Try again");
}

static bool explain_refusal(const char *message, tb_error *error)
{
    if (strstr(message, "password") || strstr(message, "authentication") || strstr(message, "pg_hba"))
        return tb_fail(error, TB_ERROR_NO_STORE, "", "cannot reach PostgreSQL; it refused the user or the password");
    if (strstr(message, "does not support SSL")) // not a message
        return tb_fail(error, TB_ERROR_NO_STORE, "",
                       "PostgreSQL offers no TLS, which sslmode requires, so no password was sent; turn on its `ssl`");
    if (strstr(message, "certificate"))
        return tb_fail(error, TB_ERROR_NO_STORE, "",
                       "PostgreSQL's certificate cannot be verified, so no password was sent; name its authority's "
                       "file with sslrootcert in --postgres, and use a host name that it lists");
    if (strstr(message, "does not exist")) // not a message
        return tb_fail(error, TB_ERROR_NO_STORE, "",
                       "cannot reach PostgreSQL; it has no such user or database. Create them, with the user as the "
                       "database's owner");
    if (strstr(message, "too many") || strstr(message, "connection slots")) // not a message
        return tb_fail(error, TB_ERROR_NO_STORE, "",
                       "cannot reach PostgreSQL; it has no connection to spare. Raise its max_connections, or run "
                       "fewer threads");
    return tb_fail(error, TB_ERROR_NO_STORE, "",
                   "cannot reach PostgreSQL; check that it is running, and the host and port in --postgres");
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

// In another encoding some names and results could never be saved. SQL_ASCII keeps any bytes.
static bool holds_any_text(const PGconn *connection, tb_error *error)
{
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    return !encoding || strcmp(encoding, "UTF8") == 0 || strcmp(encoding, "SQL_ASCII") == 0 ||
           tb_fail(error, TB_ERROR_NO_STORE, "",
                   "the PostgreSQL database is in %.40s, which cannot hold all text; create one with ENCODING 'UTF8'",
                   encoding);
}

// The URL comes after the defaults, so that it can override them, and before the encoding, which it may not.
static void *connect_to(const char *url, tb_error *error)
{
    const char *const names[] = {"connect_timeout", "tcp_user_timeout", "application_name",
                                 "dbname",          "client_encoding",  NULL};
    const char *const values[] = {"3", "20000", "tenbin", url, "UTF8", NULL};
    PGconn *connection = PQconnectdbParams(names, values, true);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    tb_arena *arena = tb_arena_new();
    bool is_ready = PQstatus(connection) == CONNECTION_OK ? run(connection, setup, NULL, 0, arena, &(tb_rows){0}, error)
                                                          : explain_refusal(PQerrorMessage(connection), error);
    tb_arena_free(arena);
    if (is_ready && holds_any_text(connection, error))
        return connection;
    PQfinish(connection);
    return NULL;
}

static void disconnect(void *connection)
{
    PQfinish(connection);
}

// A standby only reads, and so does many a hosted database once its disk is nearly full.
static bool takes_writes(void *connection, tb_arena *arena, tb_error *error)
{
    tb_rows rows = {0};
    return run(connection,
               "SELECT (pg_is_in_recovery() OR current_setting('default_transaction_read_only')::bool)::int", NULL, 0,
               arena, &rows, error) &&
           (!tb_only_number(rows) ||
            tb_fail(error, TB_ERROR_NO_STORE, "",
                    "PostgreSQL takes no writes; check that --postgres names the primary, and that its disk has room"));
}

// An at sign or a slash in a password puts a part of it in the host or the port, and so in a question to the DNS.
static bool holds_part_of_a_password(const PQconninfoOption *option)
{
    const char *value = option->val;
    if (value && strcmp(option->keyword, "host") == 0)
        return value[0] != '/' && value[0] != '@' && strchr(value, '@');
    return value && strcmp(option->keyword, "port") == 0 && value[strspn(value, "0123456789, ")];
}

bool tb_is_postgres_url(const char *url)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_sound = options != NULL;
    for (const PQconninfoOption *option = options; is_sound && option->keyword; option++)
        is_sound = !holds_part_of_a_password(option);
    PQconninfoFree(options);
    return is_sound;
}

tb_database *tb_open_postgres(const char *url, tb_error *error)
{
    static const tb_driver driver = {
        .connect = connect_to,
        .disconnect = disconnect,
        .run = run,
        .begin_reading = begin_reading,
        .begin_writing = begin_writing,
        .may_start_later = true,
        .is_shared = true,
        .is_ready = takes_writes,
    };
    return tb_open_database(&driver, url, error);
}
