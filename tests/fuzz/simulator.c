// The bytes are all that a simulator writes, and arrive a few at a time. Each seed gets one of the results of one of
// its replies, always the same, so that most inputs pass for repeatable.
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/value.h"
#include "simulators/output.h"
#include "tenbin/simulator.h"

enum { BYTES_A_READ = 61 };

static const tb_value *read_replies(const char *bytes, size_t length, tb_arena *arena)
{
    tb_output output = {0};
    tb_value *replies = tb_list(arena);
    for (size_t used = 0; used < length;) {
        bool is_whole = false;
        const char *fault = NULL;
        used += tb_add_output(&output, bytes + used, length - used < BYTES_A_READ ? length - used : BYTES_A_READ,
                              &is_whole);
        if (!is_whole && (used < length || !output.line.length))
            continue;
        const tb_value *reply = tb_take_reply(&output, arena, &fault);
        if (reply)
            tb_append(arena, replies, reply);
    }
    if (strpbrk(tb_quote_chatter(&output, arena), "\n\r\x1b"))
        abort();
    return replies;
}

static const tb_value *play(void *context, tb_simulation *simulation, const tb_runtime *runtime, tb_arena *arena,
                            tb_error *error)
{
    const tb_value *replies = *(const tb_value **)context;
    uint32_t turn = (uint32_t)tb_get(simulation->params, "reply")->number;
    const tb_value *reply = replies->items[turn % (uint32_t)replies->count], *given = tb_get(reply, "results");
    if (!given || given->type != TB_LIST || !given->count)
        return reply;
    tb_value *played = tb_copy_shallow(arena, reply), *results = tb_list(arena);
    for (int i = 0; i < simulation->count; i++)
        tb_append(arena, results, given->items[simulation->seeds[i] % (uint32_t)given->count]);
    tb_set(arena, played, "results", results);
    return played;
}

void tb_fuzz_simulator(const char *bytes, size_t length)
{
    static const char *const requests[][2] = {
        {"evaluate", "\"metric\": \"avg_turns\""},
        {"table", "\"vary\": {\"path\": \"params.reply\", \"values\": [0, 1]}"},
        {"compare", "\"cases\": [{\"name\": \"a\"}, {\"name\": \"b\", \"set\": {\"params.reply\": 1}}]"},
        {"replay", "\"find\": \"longest\""},
    };
    const tb_answer_format *formats[] = {&tb_json_format, &tb_csv_format, &tb_text_format};
    tb_arena *arena = tb_arena_new();
    const tb_value *replies = read_replies(bytes, length, arena);
    tb_simulators simulators = {(void *)&replies, (const char *const[]){"game"}, 1, play, NULL};
    for (int i = 0; replies->count && i < TB_COUNT(requests); i++) {
        tb_buffer body = {0};
        tb_buffer_print(&body, "{\"scenario\": {\"kind\": \"simulator\", \"simulator\": \"game\", \"params\": "
                               "{\"reply\": 0}}, \"trials\": 40, ");
        tb_buffer_print(&body, requests[i][1]);
        tb_buffer_print(&body, "}");
        for (int j = 0; j < TB_COUNT(formats); j++)
            tb_fuzz_ask_with(&simulators, requests[i][0], formats[j], &body);
        tb_buffer_release(&body);
    }
    tb_arena_free(arena);
}
