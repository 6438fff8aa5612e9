// The routes that teach the API: its description, the examples and the names of the simulators.
#include <string.h>

#include "base/text.h"
#include "embedded.h"
#include "routes/routes.h"
#include "json/json.h"

static void serve_openapi(tb_exchange *exchange)
{
    exchange->content_type = "application/yaml";
    for (const tb_embedded_file *file = tb_embedded_files; file->name; file++)
        if (strcmp(file->name, "openapi.yaml") == 0)
            tb_buffer_write(&exchange->reply, file->bytes, file->length);
}

// The examples are the program's own, so their words are ids in the catalogue.
static const tb_value *as_phrase(const tb_value *text, tb_arena *arena)
{
    return tb_text(arena, tb_format(arena, TB_MARK_OPEN "%s" TB_MARK_CLOSE, text->text));
}

// `stem` is the file's name within its folder: NAME.ANALYSIS.json.
static const tb_value *describe_example(const char *stem, const tb_value *request, tb_arena *arena)
{
    size_t length = strcspn(stem, ".");
    const char *analysis = stem + length + 1;
    const tb_value *name = tb_text(arena, tb_copy_text(arena, stem, length));
    const tb_value *title = tb_get(tb_get(request, "scenario"), "name");
    const tb_value *description = tb_get(tb_get(request, "scenario"), "description");
    tb_value *example = tb_object(arena);
    tb_put(arena, example, "name", name);
    tb_put(arena, example, "analysis", tb_text(arena, tb_copy_text(arena, analysis, strcspn(analysis, "."))));
    tb_put(arena, example, "title", title ? as_phrase(title, arena) : name);
    tb_put(arena, example, "description", description ? as_phrase(description, arena) : tb_text(arena, ""));
    tb_put(arena, example, "request", request);
    return example;
}

static void serve_examples(tb_exchange *exchange)
{
    static const char folder[] = "examples/";
    tb_arena *arena = exchange->arena;
    tb_value *examples = tb_list(arena), *answer = tb_object(arena);
    for (const tb_embedded_file *file = tb_embedded_files; file->name; file++) {
        if (strncmp(file->name, folder, strlen(folder)) != 0)
            continue;
        const tb_value *request = tb_json_parse(file->bytes, file->length, arena, &exchange->error);
        if (request)
            tb_append(arena, examples, describe_example(file->name + strlen(folder), request, arena));
    }
    tb_put(arena, answer, "examples", examples);
    tb_exchange_reply(exchange, answer);
}

// Their commands are the operator's business.
static void serve_simulators(tb_exchange *exchange)
{
    const tb_configuration *settings = exchange->server->settings;
    tb_arena *arena = exchange->arena;
    tb_value *simulators = tb_list(arena), *answer = tb_object(arena);
    for (int i = 0; i < settings->simulator_count; i++) {
        tb_value *entry = tb_object(arena);
        tb_put(arena, entry, "name", tb_text(arena, settings->simulators[i].name));
        tb_append(arena, simulators, entry);
    }
    tb_put(arena, answer, "simulators", simulators);
    tb_exchange_reply(exchange, answer);
}

const tb_route tb_about_routes[] = {
    {"GET", "/openapi.yaml", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_openapi},
    {"GET", "/v1/examples", TB_ROLE_NONE, TB_LANE_HTTP, .handler = serve_examples},
    {"GET", "/v1/simulators", TB_ROLE_DESIGN, TB_LANE_HTTP, .handler = serve_simulators},
    {0},
};
