// POST /v1/import and POST /v1/export. The reader's limits bound their time, so neither has a deadline.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "documents/misleading.h"
#include "routes/routes.h"
#include "routes/upload.h"
#include "sheet/export.h"
#include "sheet/import.h"
#include "sheet/sheet.h"

typedef struct export_request {
    const char *values;
    int64_t version;
    tb_sheet_export job;
} export_request;

static const char *const options[] = {TB_SHEET_OPTION_NAMES, NULL};
static const char *const import_options[] = {TB_SHEET_OPTION_NAMES, TB_GAME_OPTION_NAMES, NULL};

static void read_roster(tb_exchange *exchange)
{
    tb_upload upload;
    exchange->content_type = "application/json";
    if (tb_upload_open(&upload, exchange, import_options))
        tb_import_sheets(upload.file, &upload.options, &upload.game, &exchange->reply, &exchange->error);
    tb_upload_close(&upload);
}

// A small sheet does not wait behind large computations.
static tb_lane lane_for(const tb_exchange *exchange)
{
    enum { SMALL_SHEET_BYTES = 64 * 1024 };
    return exchange->body.length <= SMALL_SHEET_BYTES ? TB_LANE_BRIEF : TB_LANE_COMPUTE;
}

static void serve_import(tb_exchange *exchange)
{
    if (tb_exchange_takes(exchange, import_options))
        tb_exchange_defer(exchange, lane_for(exchange), read_roster);
}

static void write_sheet(tb_exchange *exchange)
{
    export_request *request = exchange->state;
    tb_sheet_export *job = &request->job;
    tb_arena *arena = exchange->arena;
    tb_upload upload;
    bool is_written = tb_upload_open(&upload, exchange, options) &&
                      tb_export_sheet(upload.file, &upload.options, job, &exchange->reply, &exchange->error);
    tb_upload_close(&upload);
    if (!is_written)
        return;
    exchange->content_type =
        tb_format(arena, "text/%s; charset=%s", job->has_tabs ? "tab-separated-values" : "csv", job->encoding);
    tb_exchange_add_header(exchange, "Tenbin-Changed-Cells", tb_format(arena, "%d", job->changed_cells));
    tb_exchange_add_header(exchange, "Tenbin-Unmatched-Keys", tb_format(arena, "%d", job->unmatched_keys));
}

static void load_values(tb_exchange *exchange)
{
    export_request *request = exchange->state;
    const tb_document *document = tb_load_document(exchange->server->database, TB_VALUES, request->values,
                                                   request->version, exchange->arena, &exchange->error);
    if (!document) {
        tb_fail_no_document(TB_VALUES, request->values, request->version, &exchange->error);
        return;
    }
    request->job.values = tb_parse_stored(document->content, exchange->arena, &exchange->error);
    if (request->job.values)
        request->job.cautions = tb_find_misleading_keys(exchange->server->database, document, request->job.values,
                                                        exchange->arena, &exchange->error);
    tb_exchange_defer(exchange, lane_for(exchange), write_sheet);
}

static void serve_export(tb_exchange *exchange)
{
    if (!tb_exchange_takes(exchange,
                           (const char *const[]){"values", "version", "unmatched", TB_SHEET_OPTION_NAMES, NULL}))
        return;
    export_request *request = exchange->state = TB_NEW(exchange->arena, export_request);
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
    {"POST", "/v1/import", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_import, .most_bytes = TB_SHEET_MOST_BYTES},
    {"POST", "/v1/export", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_export, .most_bytes = TB_SHEET_MOST_BYTES},
    {0},
};
