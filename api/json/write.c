// Writes JSON. jansson's writer prints 0.1 as 0.10000000000000001, and needs a whole tree of its own first.
#include "json/json.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { NUMBER_ROOM = 32, MOST_PLACES = 22 };

// Every power of ten that a double holds exactly.
static const double powers[MOST_PLACES + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                               1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static void write_decimal(tb_buffer *out, bool negative, uint64_t digits, int places)
{
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    char text[NUMBER_ROOM], *end = text + sizeof text, *at = end;
    for (int place = 0; digits || place <= places; place++, digits /= 10) {
        if (place == places && places > 0)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    tb_buffer_write(out, at, (size_t)(end - at));
}

// No two decimals of 15 digits read as the same double, and one division of two exact numbers rounds as reading does.
// So if the 15 digits divide back to the number, they are its shortest form, with zeros after it.
static bool write_short(tb_buffer *out, double number)
{
    double size = fabs(number);
    if (size < 0x1p53 && size == (double)(uint64_t)size) {
        write_decimal(out, number < 0, (uint64_t)size, 0);
        return true;
    }
    if (size < 1e-6 || size >= 1e15)
        return false;
    int places = MOST_PLACES;
    while (size * powers[places] >= 1e15)
        places--;
    double digits = rint(size * powers[places]);
    if (digits / powers[places] != size)
        return false;
    write_decimal(out, number < 0, (uint64_t)digits, places);
    return true;
}

static void write_number(tb_buffer *out, double number, bool is_float)
{
    if (write_short(out, number)) {
        if (is_float && number == trunc(number))
            tb_buffer_print(out, ".0");
        return;
    }
    char text[NUMBER_ROOM];
    for (int digits = fabs(number) < DBL_MIN ? 1 : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    tb_buffer_print(out, text);
    if (is_float && !strpbrk(text, ".e"))
        tb_buffer_print(out, ".0");
}

static void write_escape(tb_buffer *out, unsigned char letter)
{
    static const char hex[] = "0123456789abcdef";
    if (letter == '\n')
        tb_buffer_print(out, "\\n");
    else if (letter == '"' || letter == '\\')
        tb_buffer_print(out, letter == '"' ? "\\\"" : "\\\\");
    else
        tb_buffer_write(out, (char[]){'\\', 'u', '0', '0', hex[letter >> 4], hex[letter & 15]}, 6);
}

static void write_text(tb_buffer *out, const char *text, bool has_marks)
{
    tb_buffer_write(out, "\"", 1);
    while (*text) {
        const char *end = text;
        while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\' && !(has_marks && *end == *TB_MARK))
            end++;
        tb_buffer_write(out, text, (size_t)(end - text));
        if (*end)
            write_escape(out, *end == *TB_MARK ? 0 : (unsigned char)*end);
        text = end + (*end != '\0');
    }
    tb_buffer_write(out, "\"", 1);
}

static void write_message(tb_buffer *out, const char *message)
{
    tb_arena *arena = tb_arena_new();
    write_text(out, out->language == TB_UNDECIDED ? message : tb_translate(arena, message, out->language),
               out->language == TB_UNDECIDED);
    tb_arena_free(arena);
}

const char *tb_message_to_stored(tb_arena *arena, const char *message)
{
    if (!tb_has_message(message))
        return message;
    tb_buffer json = {0};
    write_text(&json, tb_message(arena, "%s", message), true);
    const char *stored = tb_copy_text(arena, tb_buffer_text(&json), json.length);
    tb_buffer_release(&json);
    return stored;
}

void tb_json_write_member(tb_buffer *out, const char *key, const tb_value *value)
{
    write_text(out, key, false);
    tb_buffer_write(out, ":", 1);
    tb_json_write(out, value);
}

static void write_container(tb_buffer *out, const tb_value *container)
{
    bool is_object = container->type == TB_OBJECT;
    tb_buffer_write(out, is_object ? "{" : "[", 1);
    for (int i = 0; i < container->count && out->state == TB_BUFFER_SOUND; i++) {
        if (i > 0)
            tb_buffer_write(out, ",", 1);
        if (is_object)
            tb_json_write_member(out, container->keys[i], container->items[i]);
        else
            tb_json_write(out, container->items[i]);
    }
    tb_buffer_write(out, is_object ? "}" : "]", 1);
}

void tb_json_write(tb_buffer *out, const tb_value *value)
{
    if (value->type == TB_LIST || value->type == TB_OBJECT)
        write_container(out, value);
    else if (value->type == TB_TEXT && (value->is_message || tb_has_message(value->text)))
        write_message(out, tb_message_of(value));
    else if (value->type == TB_TEXT)
        write_text(out, value->text, false);
    else if (value->type == TB_NUMBER)
        write_number(out, value->number, value->is_float);
    else if (value->type == TB_BOOLEAN)
        tb_buffer_print(out, value->number != 0 ? "true" : "false");
    else
        tb_buffer_print(out, "null");
}
