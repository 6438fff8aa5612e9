#include "rpg_maker/files/report.h"

#include <string.h>

#include "base/message.h"
#include "base/text.h"
#include "render/lines.h"
#include "render/terminal.h"

static const tb_value *list_in(const tb_value *answer, const char *key)
{
    static const tb_value none = {.type = TB_LIST};
    const tb_value *list = tb_get(tb_get(answer, "scenario"), key);
    return list ? list : &none;
}

static const char *words_of(const tb_value *object, const char *key)
{
    const tb_value *value = tb_get(object, key);
    return value && value->type == TB_TEXT ? tb_message_of(value) : "";
}

static bool is_waived(const tb_value *answer, const tb_value *entry)
{
    const tb_value *waived = list_in(answer, "waived");
    for (int i = 0; i < waived->count; i++)
        if (strcmp(waived->items[i]->text, words_of(entry, "id")) == 0 ||
            strcmp(waived->items[i]->text, words_of(entry, "group")) == 0)
            return true;
    return false;
}

static bool is_conditional(const tb_value *entry)
{
    return tb_get(entry, "if_reached") != NULL;
}

static int count_unwaived(const tb_value *answer, bool conditional)
{
    const tb_value *entries = list_in(answer, "not_translated");
    int count = 0;
    for (int i = 0; i < entries->count; i++)
        count += !is_waived(answer, entries->items[i]) && is_conditional(entries->items[i]) == conditional;
    return count;
}

static void write_line(tb_buffer *out, const char *message)
{
    tb_terminal_print(out, message);
    tb_buffer_print(out, "\n");
}

static void write_text(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    const tb_value *entries = list_in(answer, "not_translated"), *warnings = tb_get(answer, "warnings");
    const char *version = words_of(answer, "version");
    write_line(out, tb_message(arena, "RPG Maker %s. Troops: %d. Not translated: %d, of which waived: %d",
                               tb_format(arena, "%s%s%s", words_of(answer, "engine"), *version ? " " : "", version),
                               list_in(answer, "encounters")->count, entries->count,
                               entries->count - count_unwaived(answer, false) - count_unwaived(answer, true)));
    for (int i = 0; i < entries->count; i++) {
        const tb_value *entry = entries->items[i];
        tb_buffer_print(out, "\n");
        tb_terminal_print(out, words_of(entry, "id"));
        write_line(out, is_waived(answer, entry) ? TB_PHRASE(" (waived)")
                        : is_conditional(entry)  ? TB_PHRASE(" (refuses a fight only if play gets there)")
                                                 : "");
        tb_buffer_print(out, "  ");
        write_line(out, words_of(entry, "where"));
        tb_buffer_print(out, "  ");
        write_line(out, words_of(entry, "what"));
    }
    for (int i = 0; i < warnings->count; i++) {
        tb_buffer_print(out, i ? "" : "\n");
        tb_terminal_print(out, words_of(warnings->items[i], "path"));
        tb_buffer_print(out, ": ");
        write_line(out, words_of(warnings->items[i], "message"));
    }
}

static void write_csv(tb_buffer *out, const tb_value *answer, tb_arena *arena)
{
    const tb_value *entries = list_in(answer, "not_translated");
    tb_printout sheet = tb_printout_start(&tb_csv_format, tb_object(arena), out);
    for (int i = 0; i < entries->count; i++) {
        tb_value *row = tb_copy_shallow(arena, entries->items[i]);
        tb_put(arena, row, "waived", tb_boolean(is_waived(answer, entries->items[i])));
        tb_printout_row(&sheet, row);
    }
    tb_value *common = tb_object(arena);
    tb_put(arena, common, "engine", tb_get(answer, "engine"));
    tb_put(arena, common, "warnings", tb_get(answer, "warnings"));
    tb_printout_end(&sheet, common);
}

void tb_write_project_import(tb_buffer *out, const tb_value *answer, const tb_answer_format *format)
{
    enum { DEPTH_OF_A_UNIT = 3 };
    tb_arena *arena = tb_arena_new();
    if (format == &tb_text_format)
        write_text(out, answer, arena);
    else if (format == &tb_csv_format)
        write_csv(out, answer, arena);
    else
        tb_write_lines(out, answer, DEPTH_OF_A_UNIT);
    tb_arena_free(arena);
}

void tb_write_project_notes(tb_buffer *notes, const tb_value *answer)
{
    const tb_value *warnings = tb_get(answer, "warnings");
    for (int i = 0; i < warnings->count; i++)
        tb_write_note(notes, words_of(warnings->items[i], "path"), words_of(warnings->items[i], "message"));
    tb_arena *arena = tb_arena_new();
    int count = count_unwaived(answer, false);
    if (count)
        tb_write_note(notes, "coverage",
                      tb_message(arena,
                                 "not translated: %d. Analyses refuse the fights that they touch; --format text lists "
                                 "them, and --waive goes without them",
                                 count));
    tb_arena_free(arena);
}
