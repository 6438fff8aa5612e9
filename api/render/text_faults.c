// The head of an answer's text: what missed its target, and the warnings with the places that they are about.
#include <string.h>

#include "base/text.h"
#include "render/terminal.h"
#include "render/text.h"
#include "render/wording.h"

enum { MOST_MISSES_NAMED = 10 };

static const char *text_at(const tb_value *object, const char *key)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_TEXT ? tb_message_of(value) : "";
}

static void write_line(tb_buffer *out, const char *text)
{
    tb_terminal_print(out, text);
    tb_buffer_print(out, "\n");
}

// "encounter keep, mode hard"
static const char *word_place(const tb_value *at, tb_arena *arena)
{
    const char *words = "";
    for (int i = 0; at && i < at->count; i++) {
        tb_line_figure setting = {.name = at->keys[i], .value = at->items[i], .role = TB_FIGURE_SETTING};
        words =
            tb_format(arena, "%s%s%s %s", words, i > 0 ? ", " : "", setting.name, tb_word_figure(&setting, "", arena));
    }
    return words;
}

// Why a tune missed, or NULL if it is none or did not.
static const char *word_miss(const tb_value *result)
{
    const char *status = text_at(result, "status");
    if (strcmp(status, "cliff") == 0)
        return TB_PHRASE("the target lies between two neighbouring values; give a smaller step, or tune another stat");
    return strcmp(status, "unreachable") == 0 ? TB_PHRASE("no value that was tried meets the target") : NULL;
}

static bool did_not_pass(const tb_value *result)
{
    const tb_value *passed = tb_get(result, "passed");
    return passed && passed->type == TB_BOOLEAN && passed->number == 0;
}

void tb_note_miss(tb_printout *report, const tb_value *row)
{
    if ((!word_miss(row) && !did_not_pass(row)) || report->missed++ >= MOST_MISSES_NAMED)
        return;
    tb_arena *arena = tb_arena_new();
    report->misses.language = report->out->language;
    write_line(&report->misses, tb_format(arena, "  %s%s%s", word_place(tb_get(row, "at"), arena),
                                          word_miss(row) ? ": " : "", text_at(row, "status")));
    tb_arena_free(arena);
}

static void write_misses(tb_buffer *out, const tb_printout *report, const tb_value *answer, tb_arena *arena)
{
    if (word_miss(answer))
        write_line(out, tb_message(arena, "NOT TUNED: %s", word_miss(answer)));
    if (report->missed == 0)
        return;
    write_line(out,
               tb_message(arena,
                          tb_get(answer, "passed") ? "FAILED in %ld of %ld rows:" : "NOT TUNED in %ld of %ld rows:",
                          report->missed, report->rows));
    tb_buffer_print(out, tb_buffer_text(&report->misses));
    tb_buffer_print(out, report->missed > MOST_MISSES_NAMED ? "  ...\n" : "");
}

static void write_warning(tb_buffer *out, const tb_value *warning, tb_arena *arena)
{
    const char *path = text_at(warning, "path");
    write_line(out, tb_message(arena, "warning: %s%s%s [%s]", path, *path ? ": " : "", text_at(warning, "message"),
                               text_at(warning, "code")));
    const tb_value *others = tb_get(warning, "also_at");
    if (!tb_get(warning, "at"))
        return;
    const char *places = word_place(tb_get(warning, "at"), arena);
    for (int i = 0; others && i < others->count; i++)
        places = tb_format(arena, "%s; %s", places, word_place(others->items[i], arena));
    tb_buffer_print(out, "  ");
    write_line(out, tb_message(arena, tb_get(warning, "more_places") ? "at %s; and elsewhere" : "at %s", places));
}

// How much of the text is a verdict that its analysis wrote, with the blank line after it.
static size_t verdict_length(const tb_printout *report, const tb_value *answer, const char *text)
{
    bool failed = did_not_pass(answer) || strcmp(text_at(answer, "status"), "conflict") == 0;
    const char *end = failed && report->missed == 0 ? strstr(text, "\n\n") : NULL;
    return end ? (size_t)(end - text) + strlen("\n\n") : 0;
}

void tb_lead_with_faults(tb_printout *report, const tb_value *answer, tb_arena *arena)
{
    tb_buffer *out = report->out, head = {.language = out->language};
    write_misses(&head, report, answer, arena);
    const tb_value *warnings = tb_get(answer, "warnings");
    for (int i = 0; warnings && i < warnings->count; i++)
        write_warning(&head, warnings->items[i], arena);
    tb_buffer_print(&head, head.length > 0 ? "\n" : "");
    if (out->state == TB_BUFFER_SOUND) {
        tb_buffer body = *out;
        *out = (tb_buffer){.most = body.most, .allowance = body.allowance, .language = body.language};
        const char *text = tb_buffer_text(&body);
        size_t verdict = verdict_length(report, answer, text);
        tb_terminal_wrap(out, text, verdict);
        tb_terminal_wrap(out, tb_buffer_text(&head), head.length);
        tb_terminal_wrap(out, text + verdict, body.length - verdict);
        tb_buffer_release(&body);
    }
    tb_buffer_release_into(&head, out);
}
