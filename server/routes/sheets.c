// POST /v1/import and POST /v1/export. The reader's limits bound their time, so neither has a deadline.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "routes/routes.h"
#include "sheet/export.h"
#include "sheet/import.h"
#include "sheet/sheet.h"

typedef struct sheet_request {
    tb_sheet_options options;
    const char *values;
    int64_t version;
    tb_sheet_export job;
} sheet_request;

static enum MHD_Result take_option(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    static const char *const options[] = {TB_SHEET_OPTION_NAMES};
    tb_exchange *exchange = context;
    sheet_request *request = exchange->state;
    for (int i = 0; i < TB_COUNT(options); i++)
        if (strcmp(name, options[i]) == 0)
            tb_set_sheet_option(&request->options, name, value ? value : "", exchange->arena, &exchange->error);
    return tb_failed(&exchange->error) ? MHD_NO : MHD_YES;
}

// NULL after failing.
static sheet_request *read_query(tb_exchange *exchange, const char *const *known)
{
    exchange->state = TB_NEW(exchange->arena, sheet_request);
    if (tb_exchange_takes(exchange, known))
        MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, take_option, exchange);
    return tb_failed(&exchange->error) ? NULL : exchange->state;
}

static void read_roster(tb_exchange *exchange)
{
    const sheet_request *request = exchange->state;
    exchange->content_type = "application/json";
    tb_import_sheet(&exchange->body, &request->options, &exchange->reply, &exchange->error);
}

static void serve_import(tb_exchange *exchange)
{
    if (read_query(exchange, (const char *const[]){TB_SHEET_OPTION_NAMES, NULL}))
        tb_exchange_defer(exchange, TB_LANE_COMPUTE, read_roster);
}

static void write_sheet(tb_exchange *exchange)
{
    sheet_request *request = exchange->state;
    tb_sheet_export *job = &request->job;
    tb_arena *arena = exchange->arena;
    if (!tb_export_sheet(&exchange->body, &request->options, job, &exchange->reply, &exchange->error))
        return;
    exchange->content_type =
        tb_format(arena, "text/%s; charset=%s", job->has_tabs ? "tab-separated-values" : "csv", job->encoding);
    tb_exchange_add_header(exchange, "Tenbin-Changed-Cells", tb_format(arena, "%d", job->changed_cells));
    tb_exchange_add_header(exchange, "Tenbin-Unmatched-Keys", tb_format(arena, "%d", job->unmatched_keys));
}

static void load_values(tb_exchange *exchange)
{
    sheet_request *request = exchange->state;
    const tb_document *document = tb_load_document(exchange->server->database, TB_VALUES, request->values,
                                                   request->version, exchange->arena, &exchange->error);
    if (!document) {
        tb_fail_no_document(TB_VALUES, request->values, request->version, &exchange->error);
        return;
    }
    request->job.values = tb_parse_stored(document->content, exchange->arena, &exchange->error);
    tb_exchange_defer(exchange, TB_LANE_COMPUTE, write_sheet);
}

static void serve_export(tb_exchange *exchange)
{
    sheet_request *request =
        read_query(exchange, (const char *const[]){"values", "version", "unmatched", TB_SHEET_OPTION_NAMES, NULL});
    if (!request)
        return;
    const char *unmatched = tb_exchange_parameter(exchange, "unmatched");
    request->values = tb_exchange_parameter(exchange, "values");
    request->version = tb_exchange_whole(exchange, "version", 1, INT64_MAX, TB_NEWEST);
    request->job.skips_unmatched = unmatched && strcmp(unmatched, "skip") == 0;
    if (unmatched && !request->job.skips_unmatched && strcmp(unmatched, "refuse") != 0)
        tb_fail(&exchange->error, "invalid_value", "unmatched", "expected refuse or skip, not '%.40s'", unmatched);
    if (!request->values)
        tb_fail(&exchange->error, "missing_field", "values", "name the value set to write, as ?values=NAME");
    else if (tb_require_document_name(request->values, "values", &exchange->error))
        tb_exchange_defer(exchange, TB_LANE_STORAGE, load_values);
}

const tb_route tb_sheet_routes[] = {
    {"POST", "/v1/import", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_import, TB_SHEET_MOST_BYTES},
    {"POST", "/v1/export", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_export, TB_SHEET_MOST_BYTES},
    {0},
};
