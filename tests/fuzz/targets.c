// Any input may be refused. None may crash, leak, run on without polling, or be refused without a reason.
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "answer.h"
#include "base/memory.h"
#include "base/text.h"
#include "json/json.h"

enum { MOST_POLLS = 12 };

static const char battle[] =
    "{\"params\": {\"k\": 2}, \"tables\": {\"chart\": {\"fire\": {\"ice\": 2}}, \"list\": [1, 2, 3]},"
    "\"formulas\": {\"twice(x)\": \"x * 2\"}, \"statuses\": {\"poison\": {\"on_turn_end\": \"a.hp -= status.power\"}},"
    "\"player\": [{\"name\": \"a.b\", \"hp\": 9, \"atk\": 3, \"mp\": 1, \"type\": \"fire\"}, {\"id\": 7, \"hp\": 4, "
    "\"atk\": 1,"
    "\"mp\": 0, \"type\": \"ice\", \"reserve\": true}], \"enemy\": {\"hp\": 6, \"atk\": 2, \"mp\": 2, \"type\": "
    "\"ice\", \"count\": 2},"
    "\"actions\": {\"jab\": {\"damage\": 1}}, \"rules\": {\"max_turns\": 3, \"team\": {\"sp\": 1}}}";
static const char adventure[] =
    "{\"kind\": \"adventure\", \"jobs\": [{\"id\": \"j\", \"baseAbilities\": {\"combat\": 3}}], \"player\": "
    "{\"job_id\": \"j\"},"
    "\"events\": [{\"id\": \"gate\", \"resolutions\": [{\"type\": \"combat\", \"difficulty\": 3}]}]}";
static const char contest[] =
    "{\"kind\": \"contest\", \"items\": [{\"name\": \"hat\", \"quality\": 1, \"count\": 3}], \"score\": "
    "\"item.quality\","
    "\"characters\": {\"rose\": {\"prefers\": \"random\"}}, \"player\": {}, \"opponents\": [\"rose\"]}";

static bool is_tired(void *polls)
{
    return ++*(int *)polls > MOST_POLLS;
}

void tb_fuzz_ask_with(const struct tb_simulators *simulators, const char *analysis, const tb_answer_format *format,
                      const tb_buffer *body)
{
    int polls = 0;
    tb_runtime runtime = tb_runtime_defaults();
    runtime.context = &polls;
    runtime.should_stop = is_tired;
    runtime.simulators = simulators;
    tb_buffer answer = {.most = 1 << 22};
    tb_error error = {0};
    tb_question question = {.analysis = analysis, .body = body, .format = format, .most_seconds = 1};
    if (tb_answer(&question, &runtime, &answer, &error) ? !answer.length : !error.detail[0])
        abort();
    tb_buffer_release(&answer);
}

void tb_fuzz_ask(const char *analysis, const tb_answer_format *format, const tb_buffer *body)
{
    tb_fuzz_ask_with(NULL, analysis, format, body);
}

static void ask_with_change(const char *analysis, const char *scenario, const char *path, const char *value)
{
    tb_arena *arena = tb_arena_new();
    tb_buffer body = {0};
    tb_buffer_print(&body, tb_format(arena, "{\"trials\": 40, \"scenario\": %s, \"set\": {", scenario));
    tb_json_write_member(&body, path, tb_text(arena, value));
    tb_buffer_print(&body, "}}");
    tb_fuzz_ask(analysis, &tb_json_format, &body);
    tb_buffer_release(&body);
    tb_arena_free(arena);
}

void tb_fuzz_formula(const char *bytes, size_t length)
{
    tb_arena *arena = tb_arena_new();
    const char *formula = tb_copy_text(arena, bytes, length);
    ask_with_change("evaluate", battle, "actions.attack.damage", formula);
    ask_with_change("replay", battle, "actions.attack.effect", formula);
    ask_with_change("evaluate", adventure, "check", formula);
    ask_with_change("evaluate", contest, "score", formula);
    tb_arena_free(arena);
}

void tb_fuzz_path(const char *bytes, size_t length)
{
    const char *scenarios[] = {battle, adventure, contest};
    tb_arena *arena = tb_arena_new();
    for (int i = 0; i < TB_COUNT(scenarios); i++) {
        tb_buffer body = {0};
        tb_buffer_print(&body,
                        tb_format(arena, "{\"method\": \"sampled\", \"trials\": 8, \"scenario\": %s,", scenarios[i]));
        tb_json_write_member(&body, "vary", tb_text(arena, tb_copy_text(arena, bytes, length)));
        tb_buffer_print(&body, "}");
        tb_fuzz_ask("sensitivity", &tb_csv_format, &body);
        ask_with_change("replay", scenarios[i], tb_copy_text(arena, bytes, length), "2");
        tb_buffer_release(&body);
    }
    tb_arena_free(arena);
}

static const char *text_or(const tb_value *value, const char *fallback)
{
    return value && value->type == TB_TEXT ? value->text : fallback;
}

void tb_fuzz_request(const char *bytes, size_t length)
{
    tb_arena *arena = tb_arena_new();
    tb_error ignored = {0};
    const tb_value *whole = tb_json_parse(bytes, length, arena, &ignored), *request = tb_get(whole, "request");
    const char *analysis = tb_analysis_named(text_or(tb_get(whole, "analysis"), "evaluate"));
    const tb_answer_format *format = tb_format_named(text_or(tb_get(whole, "format"), "json"), &ignored);
    tb_buffer body = {0};
    if (request && analysis && format) {
        tb_json_write(&body, request);
        tb_fuzz_ask(analysis, format, &body);
    }
    tb_buffer_release(&body);
    tb_arena_free(arena);
}
