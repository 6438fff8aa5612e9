#include "answer.h"

#include <string.h>

#include "base/fail.h"
#include "provenance.h"
#include "sheet/records.h"
#include "sheet/sheet.h"
#include "tenbin/analysis.h"
#include "json/json.h"

const char *tb_analysis_named(const char *name)
{
    for (int i = 0; tb_analysis_name(i); i++)
        if (strcmp(name, tb_analysis_name(i)) == 0)
            return tb_analysis_name(i);
    return NULL;
}

bool tb_takes_sheets(const char *analysis)
{
    return strcmp(analysis, "records") == 0;
}

size_t tb_most_bytes_for(const char *analysis)
{
    return tb_takes_sheets(analysis) ? TB_SHEET_MOST_BYTES : TB_JSON_MOST_BYTES;
}

bool tb_is_sheet_request(const char *analysis, const tb_buffer *body)
{
    return tb_takes_sheets(analysis) && !tb_looks_like_json(body);
}

bool tb_failed_its_check(const tb_value *answer)
{
    const tb_value *passed = tb_get(answer, "passed"), *conflicts = tb_get(answer, "conflicts");
    if (conflicts)
        return conflicts->count > 0;
    return passed && passed->type == TB_BOOLEAN && passed->number == 0; // null says that nothing was checked
}

static bool is_a_name(const tb_value *scenario)
{
    return scenario && scenario->type == TB_TEXT;
}

static const tb_value *resolve(const tb_question *question, const tb_value *request, tb_arena *arena, tb_error *error)
{
    const char *key = is_a_name(tb_get(request, "scenario")) ? "scenario" : "before";
    if (!is_a_name(tb_get(request, key)))
        return request;
    if (question->resolve)
        return question->resolve(question->context, request, arena, error);
    tb_fail(error, "invalid_value", key,
            "only a server knows stored scenarios by name; add --server URL, or give the scenario itself as an object");
    return NULL;
}

// A sheet is too large to be given back in the provenance, so its size stands for it.
static const tb_value *read_request(const tb_question *question, tb_arena *arena, tb_error *error)
{
    if (!tb_is_sheet_request(question->analysis, question->body))
        return resolve(question, tb_json_parse(question->body->bytes, question->body->length, arena, error), arena,
                       error);
    tb_value *request = tb_object(arena);
    tb_put(arena, request, "sheet_bytes", tb_number(arena, (double)question->body->length));
    return request;
}

static bool take_row(void *report, const tb_value *row)
{
    return tb_printout_row(report, row);
}

static const tb_value *analyse(const tb_question *question, const tb_value *request, const tb_runtime *runtime,
                               tb_printout *report, tb_arena *arena, tb_error *error)
{
    tb_analysis_options options = tb_analysis_defaults();
    options.on_row = take_row;
    options.context = report;
    if (question->most_seconds > 0)
        options.most_seconds = question->most_seconds;
    const tb_value *found = tb_is_sheet_request(question->analysis, question->body)
                                ? tb_sum_up_sheet(question->body, &question->sheet_options, runtime, arena, error)
                                : tb_analyse(question->analysis, request, &options, runtime, arena, error);
    if (!found)
        return NULL;
    if (question->failed_check)
        *question->failed_check = tb_failed_its_check(found);
    return tb_with_provenance(found, request, runtime->kernel, arena);
}

// A lack of room is the reason for the stop that the core reports, so it takes that error's place.
static void explain_lack_of_room(const tb_buffer *out, tb_error *error)
{
    *error = (tb_error){0};
    if (out->state == TB_BUFFER_TOO_LONG)
        tb_fail(error, TB_ERROR_USE_A_JOB, "", "the answer is larger than %zu MiB; ask for fewer rows at a time",
                out->most >> 20);
    else
        tb_fail(error, "busy", "", "there is no memory to spare for this answer; try again, or ask for fewer rows");
}

bool tb_answer(const tb_question *question, const tb_runtime *runtime, tb_buffer *out, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    const tb_value *request = read_request(question, arena, error);
    if (request) {
        tb_printout report = tb_printout_start(question->format, request, out);
        tb_printout_end(&report, analyse(question, request, runtime, &report, arena, error));
    }
    tb_arena_free(arena);
    if (out->state != TB_BUFFER_SOUND)
        explain_lack_of_room(out, error);
    if (tb_failed(error))
        tb_buffer_release(out);
    return !tb_failed(error);
}
