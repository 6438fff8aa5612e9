#include "problem.h"

#include <string.h>
#include <utf8proc.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "json/json.h"

typedef struct problem_kind {
    const char *code;
    int status;
    const char *title; // the status's own phrase, as the RFC asks of a problem whose type is about:blank
} problem_kind;

static const problem_kind kinds[] = {
    {"invalid_json", 400, TB_PHRASE("Bad Request")},
    {"duplicate_key", 400, TB_PHRASE("Bad Request")},
    {"client_closed", 400, TB_PHRASE("Bad Request")},
    {"unauthorized", 401, TB_PHRASE("Unauthorized")},
    {"forbidden_role", 403, TB_PHRASE("Forbidden")},
    {"forbidden_host", 403, TB_PHRASE("Forbidden")},
    {"forbidden_origin", 403, TB_PHRASE("Forbidden")},
    {"not_found", 404, TB_PHRASE("Not Found")},
    {"method_not_allowed", 405, TB_PHRASE("Method Not Allowed")},
    {"not_acceptable", 406, TB_PHRASE("Not Acceptable")},
    {"conflict", 409, TB_PHRASE("Conflict")},
    {"stale_version", 412, TB_PHRASE("Precondition Failed")},
    {"too_large", 413, TB_PHRASE("Content Too Large")},
    {"too_deep", 413, TB_PHRASE("Content Too Large")},
    {"too_many_values", 413, TB_PHRASE("Content Too Large")},
    {"too_many_requests", 429, TB_PHRASE("Too Many Requests")},
    {"storage_refused", 500, TB_PHRASE("Internal Server Error")},
    {"busy", 503, TB_PHRASE("Service Unavailable")},
    {"shutting_down", 503, TB_PHRASE("Service Unavailable")},
    {"storage_unavailable", 503, TB_PHRASE("Service Unavailable")},
    {"queue_unavailable", 503, TB_PHRASE("Service Unavailable")},
    {"newer_schema", 503, TB_PHRASE("Service Unavailable")},
    {"storage_full", 507, TB_PHRASE("Insufficient Storage")},
};

// Every other code comes from the core, and is about what the request says.
static const problem_kind wrong_content = {"", 422, TB_PHRASE("Unprocessable Content")};

static const problem_kind *kind_of(const tb_error *error)
{
    for (int i = 0; i < TB_COUNT(kinds); i++)
        if (tb_failed_with(error, kinds[i].code))
            return &kinds[i];
    return &wrong_content;
}

int tb_problem_status(const tb_error *error)
{
    return kind_of(error)->status;
}

// An error may quote a URL, whose bytes need not be UTF-8.
static const tb_value *valid_text(tb_arena *arena, const char *text)
{
    char *copy = tb_copy_text(arena, text, strlen(text));
    for (char *at = copy; *at;) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t length = utf8proc_iterate((utf8proc_uint8_t *)at, (long)strnlen(at, 4), &point);
        if (length > 0)
            at += length;
        else
            *at++ = '?';
    }
    return tb_text(arena, copy);
}

const char *tb_error_in(tb_arena *arena, const tb_error *error, tb_language language)
{
    return language == TB_ENGLISH || !*error->message ? error->detail : tb_translate(arena, error->message, language);
}

void tb_problem_write(tb_buffer *out, const tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_value *problem = tb_object(arena);
    tb_put(arena, problem, "type", tb_text(arena, "about:blank"));
    tb_put(arena, problem, "title", tb_text(arena, kind_of(error)->title));
    tb_put(arena, problem, "status", tb_number(arena, kind_of(error)->status));
    tb_put(arena, problem, "code", tb_text(arena, error->code));
    tb_put(arena, problem, "detail", valid_text(arena, tb_error_in(arena, error, out->language)));
    tb_put(arena, problem, "path", valid_text(arena, error->path));
    tb_json_write(out, problem);
    tb_buffer_print(out, "\n");
    tb_arena_free(arena);
}

bool tb_fail_no_memory(tb_error *error, const char *what)
{
    return tb_fail(error, "busy", "", "there is no memory to spare for %s; try again", what);
}
