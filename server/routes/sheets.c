// POST /v1/import and POST /v1/export. The readers' limits bound their time, so neither has a deadline.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "documents/document.h"
#include "documents/misleading.h"
#include "export.h"
#include "routes/routes.h"
#include "routes/upload.h"
#include "rpg_maker/files/import.h"
#include "rpg_maker/files/report.h"
#include "sheet/import.h"
#include "sheet/sheet.h"

typedef struct export_request {
    const char *values; // the name of a set, or NULL if they are in the form
    int64_t version;
    tb_sheet_export job;
} export_request;

static const char *const export_options[] = {TB_SHEET_OPTION_NAMES, "values", NULL};
static const char *const import_options[] = {TB_SHEET_OPTION_NAMES, TB_GAME_OPTION_NAMES, TB_RPG_OPTION_NAMES, NULL};

static void import_project(tb_exchange *exchange, const tb_upload *upload)
{
    static const char *const known[] = {TB_RPG_OPTION_NAMES};
    if (upload->sheet_option) {
        tb_fail_unknown(&exchange->error, "", TB_PHRASE("option"), upload->sheet_option, known, TB_COUNT(known));
        return;
    }
    const tb_answer_format *format = tb_exchange_format(exchange);
    if (!format)
        return;
    exchange->content_type = format->content_type;
    tb_arena *arena = tb_arena_new(); // the project is far larger than the reply, and need not wait until that is sent
    const tb_value *answer = tb_import_zipped_project(upload->file, &upload->project, arena, &exchange->error);
    if (answer)
        tb_write_project_import(&exchange->reply, answer, format);
    tb_arena_free(arena);
}

static void import_upload(tb_exchange *exchange, const tb_upload *upload)
{
    const char *project_option =
        tb_exchange_parameter(exchange, "format") ? "format" : tb_rpg_given_option(&upload->project);
    if (tb_is_rpg_archive(upload->file))
        import_project(exchange, upload);
    else if (project_option)
        tb_refuse_rpg_option(project_option, &exchange->error);
    else
        tb_import_sheets(upload->file, &upload->options, &upload->game, &exchange->reply, &exchange->error);
}

static void import_file(tb_exchange *exchange)
{
    tb_upload upload;
    exchange->content_type = "application/json";
    if (tb_upload_open(&upload, exchange, import_options))
        import_upload(exchange, &upload);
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
    static const char *const parameters[] = {TB_SHEET_OPTION_NAMES, TB_GAME_OPTION_NAMES, TB_RPG_OPTION_NAMES, "format",
                                             NULL};
    if (tb_exchange_takes(exchange, parameters))
        tb_exchange_defer(exchange, lane_for(exchange), import_file);
}

static bool take_values(tb_exchange *exchange, const tb_upload *upload)
{
    export_request *request = exchange->state;
    if (request->values && upload->values.length)
        return tb_fail(&exchange->error, "invalid_value", "values", "give '%s' once", "values");
    if (!request->values && !upload->values.length)
        return tb_fail(&exchange->error, "missing_field", "values",
                       "name the value set to write, as ?values=NAME, or send the values in a form, as curl -F "
                       "values=@balance.json does");
    return request->values ||
           tb_set_export_values(&request->job, &upload->values, tb_exchange_parameter(exchange, "accept"),
                                exchange->arena, &exchange->error);
}

static void write_file(tb_exchange *exchange)
{
    export_request *request = exchange->state;
    tb_sheet_export *job = &request->job;
    tb_arena *arena = exchange->arena;
    tb_upload upload;
    bool is_ready = tb_upload_open(&upload, exchange, export_options) && take_values(exchange, &upload);
    const char *type =
        is_ready ? tb_export_file(upload.file, &upload.options, job, &exchange->reply, &exchange->error) : NULL;
    tb_upload_close(&upload);
    if (!type)
        return;
    exchange->content_type = tb_format(arena, "%s; charset=%s", type, job->encoding);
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
    tb_exchange_defer(exchange, lane_for(exchange), write_file);
}

static void serve_export(tb_exchange *exchange)
{
    if (!tb_exchange_takes(
            exchange, (const char *const[]){"values", "version", "unmatched", "accept", TB_SHEET_OPTION_NAMES, NULL}))
        return;
    export_request *request = exchange->state = TB_NEW(exchange->arena, export_request);
    request->values = tb_exchange_parameter(exchange, "values");
    request->version = tb_exchange_whole(exchange, "version", 1, INT64_MAX, TB_NEWEST);
    tb_set_unmatched(&request->job, tb_exchange_parameter(exchange, "unmatched"), &exchange->error);
    if (!request->values && request->version != TB_NEWEST)
        tb_fail(&exchange->error, "missing_field", "values", "name the value set to write, as ?values=NAME");
    else if (!request->values)
        tb_exchange_defer(exchange, lane_for(exchange), write_file);
    else if (tb_require_document_name(request->values, "values", &exchange->error))
        tb_exchange_defer(exchange, TB_LANE_STORAGE, load_values);
}

const tb_route tb_sheet_routes[] = {
    {"POST", "/v1/import", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_import, .most_bytes = TB_SHEET_MOST_BYTES,
     .if_too_large = TB_PHRASE("split the sheet, or of an RPG Maker project, zip only the data and js folders")},
    {"POST", "/v1/export", TB_ROLE_DESIGN, TB_LANE_HTTP, serve_export, .most_bytes = TB_SHEET_MOST_BYTES},
    {0},
};
