// Recording prints each argument by its own conversion, so spelling out only puts texts in places: no format from a
// catalogue or a store ever reaches printf.
#include "base/message.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_ARGUMENTS = 16, MOST_DEPTH = 32, MARK_BYTES = 2 };

typedef struct builder {
    tb_arena *arena;
    char *bytes;
    size_t length, capacity;
} builder;

static void add(builder *text, const char *bytes, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 16;
        char *room = tb_arena_take(text->arena, text->capacity, 1);
        text->bytes = text->bytes ? memcpy(room, text->bytes, text->length) : room;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static void add_text(builder *text, const char *more)
{
    add(text, more, strlen(more));
}

static void drop_broken(char *text, bool keeps_marks)
{
    char *kept = text;
    while (*text) {
        utf8proc_int32_t letter = 0;
        utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &letter);
        if (keeps_marks && *text == *TB_MARK && text[1] >= TB_MARK_OPEN[1] && text[1] <= TB_MARK_CLOSE[1])
            bytes = MARK_BYTES;
        for (int i = 0; i < bytes; i++)
            *kept++ = text[i];
        text += bytes > 0 ? bytes : 1;
    }
    *kept = '\0';
}

void tb_drop_broken_characters(char *text)
{
    drop_broken(text, false);
}

// From a % to the letter that ends its conversion.
static const char *letter_of(const char *percent)
{
    return percent + 1 + strspn(percent + 1, "0123456789$.*+-#hljzt");
}

// The conversion alone, with the number in place of each star.
static const char *take_conversion(tb_arena *arena, const char *at, const char *letter, va_list *arguments)
{
    builder conversion = {.arena = arena};
    add_text(&conversion, "%");
    while (++at <= letter) {
        if (*at == '*')
            add_text(&conversion, tb_format(arena, "%d", va_arg(*arguments, int)));
        else
            add(&conversion, at, 1);
    }
    return conversion.bytes;
}

static const char *take_argument(tb_arena *arena, const char *conversion, char letter, va_list *arguments)
{
    if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        // A precision cuts plain text, which may have no NUL, but never a message.
        if (strcmp(conversion, "%s") == 0)
            return text;
        const char *printed = tb_format(arena, conversion, text);
        return tb_has_message(printed) ? text : printed;
    }
    if (strchr("eEfFgG", letter))
        return tb_format(arena, conversion, va_arg(*arguments, double));
    if (strstr(conversion, "ll"))
        return tb_format(arena, conversion, va_arg(*arguments, long long));
    if (strpbrk(conversion, "ljzt"))
        return tb_format(arena, conversion, va_arg(*arguments, long));
    return tb_format(arena, conversion, va_arg(*arguments, int));
}

const char *tb_vmessage(tb_arena *arena, const char *format, va_list arguments)
{
    builder message = {.arena = arena};
    va_list rest;
    va_copy(rest, arguments);
    add_text(&message, TB_MARK_OPEN);
    add_text(&message, format);
    for (const char *at = strchr(format, '%'); at && *letter_of(at); at = strchr(letter_of(at) + 1, '%')) {
        const char *letter = letter_of(at);
        if (*letter == '%')
            continue;
        add_text(&message, TB_MARK_NEXT);
        add_text(&message, take_argument(arena, take_conversion(arena, at, letter, &rest), *letter, &rest));
    }
    va_end(rest);
    add_text(&message, TB_MARK_CLOSE);
    drop_broken(message.bytes, true);
    return message.bytes;
}

const char *tb_message(tb_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = tb_vmessage(arena, format, arguments);
    va_end(arguments);
    return message;
}

bool tb_has_message(const char *text)
{
    return strstr(text, TB_MARK_OPEN) != NULL;
}

char *tb_without_marks(char *text)
{
    for (char *at = strstr(text, TB_MARK); at; at = strstr(at, TB_MARK))
        *at = '\xFF';
    return text;
}

const char *tb_message_of(const tb_value *text)
{
    return text->is_message ? text->text + strlen(text->text) + 1 : text->text;
}

typedef struct reader {
    tb_arena *arena;
    tb_translator *translate;
    const char *at;
} reader;

static bool take_mark(reader *from, const char *mark)
{
    bool found = strncmp(from->at, mark, MARK_BYTES) == 0;
    from->at += found ? MARK_BYTES : 0;
    return found;
}

// A % that stands for no argument is kept, as in a phrase's "70% of fights". An argument is used at most once, so that
// a damaged record cannot multiply itself.
static void fill_in(builder *out, const char *format, const char **arguments, int count)
{
    long next = 0;
    for (const char *at = strchr(format, '%'); at; at = strchr(format, '%')) {
        add(out, format, (size_t)(at - format));
        const char *letter = letter_of(at);
        char *end = NULL;
        long position = strtol(at + 1, &end, 10);
        position = *end == '$' && position > 0 ? position - 1 : next;
        bool is_argument = at[1] != '%' && *letter && position < count;
        add_text(out, is_argument ? arguments[position] : "%");
        if (is_argument)
            arguments[position] = "";
        format = is_argument ? letter + 1 : at + 1 + (at[1] == '%');
        next += is_argument;
    }
    add_text(out, format);
}

static const char *read_text(reader *from, int depth);

static void read_message(reader *from, builder *out, int depth)
{
    const char *id = read_text(from, depth), *arguments[MOST_ARGUMENTS];
    int count = 0;
    while (count < MOST_ARGUMENTS && take_mark(from, TB_MARK_NEXT))
        arguments[count++] = read_text(from, depth);
    take_mark(from, TB_MARK_CLOSE);
    const char *format = from->translate ? from->translate(id) : NULL;
    fill_in(out, format ? format : id, arguments, count);
}

// Up to the mark that ends an id or an argument, or at depth 0 to the end.
static const char *read_text(reader *from, int depth)
{
    builder out = {.arena = from->arena};
    for (;;) {
        size_t plain = strcspn(from->at, TB_MARK);
        add(&out, from->at, plain);
        from->at += plain;
        bool ends =
            strncmp(from->at, TB_MARK_NEXT, MARK_BYTES) == 0 || strncmp(from->at, TB_MARK_CLOSE, MARK_BYTES) == 0;
        if (!*from->at || (ends && depth > 0))
            return out.bytes;
        if (depth < MOST_DEPTH && take_mark(from, TB_MARK_OPEN))
            read_message(from, &out, depth + 1);
        else
            from->at += ends ? MARK_BYTES : 1;
    }
}

const char *tb_spell_out(tb_arena *arena, const char *text, tb_translator *translate)
{
    return tb_has_message(text) ? read_text(&(reader){arena, translate, text}, 0) : text;
}
