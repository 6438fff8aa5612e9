#include "simulators/output.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/json.h"

enum { LONGEST_QUOTE = 320 };

void tb_add_chatter(tb_output *output, const char *bytes, size_t length)
{
    size_t added = length < TB_KEPT_CHATTER ? length : TB_KEPT_CHATTER, room = TB_KEPT_CHATTER - added;
    size_t kept = output->chatter_length < room ? output->chatter_length : room;
    memmove(output->chatter, output->chatter + output->chatter_length - kept, kept);
    memcpy(output->chatter + kept, bytes + length - added, added);
    output->chatter_length = kept + added;
}

size_t tb_add_output(tb_output *output, const char *bytes, size_t length, bool *is_whole)
{
    static const char before_a_reply[] = " \t\xEF\xBB\xBF"; // with a byte order mark
    const char *newline = memchr(bytes, '\n', length), *end = newline ? newline + 1 : bytes + length, *start = bytes;
    if (!output->is_chatter && !output->line.length) {
        while (start < end && memchr(before_a_reply, *start, sizeof before_a_reply - 1))
            start++;
        output->is_chatter = start < end && *start != '{';
    }
    if (output->is_chatter)
        tb_add_chatter(output, bytes, (size_t)(end - bytes));
    else if (start < end)
        tb_buffer_write(&output->line, start, (size_t)(end - start));
    *is_whole = newline && !output->is_chatter;
    output->is_chatter &= !newline;
    return (size_t)(end - bytes);
}

// A program may well print what it was asked, which has `tenbin` too.
const tb_value *tb_take_reply(tb_output *output, tb_arena *arena, const char **fault)
{
    const tb_buffer *line = &output->line;
    tb_error error = {0};
    bool is_marked = memmem(line->bytes, line->length, "\"tenbin\"", strlen("\"tenbin\"")) != NULL;
    const tb_value *reply = is_marked ? tb_json_parse(line->bytes, line->length, arena, &error) : NULL;
    if (tb_failed(&error))
        *fault = tb_message(arena, "its answer cannot be read: %s", error.message);
    if (!tb_get(reply, "tenbin") || (tb_get(reply, "params") && !tb_get(reply, "results") && !tb_get(reply, "error")))
        reply = NULL;
    if (!reply)
        tb_add_chatter(output, line->bytes, line->length);
    tb_buffer_release(&output->line);
    return reply;
}

// JavaScript and C# print their stack after the message, which it would crowd out.
static bool is_stack_frame(const char *line)
{
    size_t indent = strspn(line, " \t");
    return indent > 0 && strncmp(line + indent, "at ", strlen("at ")) == 0;
}

const char *tb_quote_chatter(const tb_output *output, tb_arena *arena)
{
    size_t length = output->chatter_length, unended = output->line.length < LONGEST_QUOTE ? output->line.length : 0;
    char *all = TB_ARRAY(arena, char, length + unended + 1), *quote = TB_ARRAY(arena, char, 3 * (length + unended) + 1);
    memcpy(all, output->chatter, length);
    memcpy(all + length, tb_buffer_text(&output->line), unended);
    for (size_t i = 0; i < length + unended; i++)
        all[i] = (char)(all[i] != '\n' && iscntrl((unsigned char)all[i]) ? ' ' : all[i]);
    char *end = quote;
    for (char *line = strsep(&all, "\n"); line; line = strsep(&all, "\n"))
        if (line[strspn(line, " ^~")] && !is_stack_frame(line))
            end = stpcpy(end > quote ? stpcpy(end, " / ") : end, line + strspn(line, " "));
    quote = tb_without_marks(end - quote > LONGEST_QUOTE ? end - LONGEST_QUOTE : quote);
    tb_drop_broken_characters(quote);
    return quote;
}
