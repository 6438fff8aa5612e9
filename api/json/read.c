// Reads JSON with jansson. Its tree takes up to eighty times the room of the text, so the limits are checked on the
// text first.
#include "json/json.h"

#include <iconv.h>
#include <jansson.h>
#include <stdint.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct span {
    const char *bytes;
    size_t length;
} span;

static bool starts_with(span text, const char *mark)
{
    return text.length >= strlen(mark) && memcmp(text.bytes, mark, strlen(mark)) == 0;
}

// The text ends at the first unit that is no character, with a byte that the parser refuses at its line and column.
static span from_utf16(span text, bool big_endian, tb_arena *arena)
{
    size_t room = text.length / 2 * 3, left = text.length;
    char *bytes = TB_ARRAY(arena, char, room + 1), *end = bytes, *next = (char *)text.bytes;
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter != -1) {
        (void)iconv(converter, &next, &left, &end, &room);
        iconv_close(converter);
    }
    if (left)
        *end++ = '\xFF';
    return (span){bytes, (size_t)(end - bytes)};
}

// Windows PowerShell writes UTF-16. Without a mark it shows in the first character, which in JSON is ASCII.
static span as_utf8(span text, tb_arena *arena)
{
    bool unmarked = text.length >= 2 && !text.bytes[0] != !text.bytes[1];
    if (unmarked || starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        text = from_utf16(text, !text.bytes[0] || text.bytes[0] == '\xFE', arena);
    return starts_with(text, "\xEF\xBB\xBF") ? (span){text.bytes + 3, text.length - 3} : text;
}

// The position of the quote that closes the string opening at `at`, or the end of the text.
static size_t string_end(span text, size_t at)
{
    for (at++; at < text.length && text.bytes[at] != '"'; at++)
        at += text.bytes[at] == '\\';
    return at;
}

static bool within_limits(span text, tb_error *error)
{
    int depth = 0, values = 1;
    char previous = 0;
    for (size_t at = 0; at < text.length; at++) {
        char letter = text.bytes[at];
        if ((unsigned char)letter <= ' ')
            continue;
        bool closes = letter == ']' || letter == '}';
        values += letter == ',' || ((previous == '[' || previous == '{') && !closes);
        depth += (letter == '[' || letter == '{') - closes;
        previous = letter;
        if (letter == '"')
            at = string_end(text, at);
        if (depth > TB_JSON_MOST_DEPTH)
            return tb_fail(error, "too_deep", "", "the JSON nests more than %d deep; flatten it", TB_JSON_MOST_DEPTH);
        if (values > TB_JSON_MOST_VALUES)
            return tb_fail(error, "too_many_values", "",
                           "the JSON holds more than 200,000 values; split the request, or give an axis as "
                           "from, to and step");
    }
    return true;
}

// The last string that ends by `end`, quotes included. jansson quotes only short keys in its own message.
static span last_string(span text, size_t end)
{
    span found = {"", 0};
    for (size_t at = 0; at < end && at < text.length; at++) {
        if (text.bytes[at] != '"')
            continue;
        size_t close = string_end(text, at);
        if (close < text.length)
            found = (span){text.bytes + at, close + 1 - at};
        at = close;
    }
    return found;
}

// What people most often did, judged from the token that the parser stopped at.
static const char *advice(const json_error_t *fault)
{
    static const char *const hints[][2] = {
        {"near '''", TB_PHRASE("; JSON takes double quotes only")},
        {"near '/'", TB_PHRASE("; JSON has no comments")},
        {"near '@'", TB_PHRASE("; to send a file with curl, write -d @FILE outside any quotes")},
        // not a message
        {"string or '}' expected near '}'", TB_PHRASE("; remove the comma before it")},
        // not a message
        {"unexpected token near ']'", TB_PHRASE("; remove the comma before it")},
        // not a message
        {"string or '}' expected",
         TB_PHRASE("; keys need double quotes, which a shell removes unless they are quoted too")},
        // not a message
        {"end of file expected", TB_PHRASE("; send one JSON object and nothing after it")},
        // not a message
        {"near end of file", TB_PHRASE("; the text ends before its brackets and quotes are closed")},
        // not a message
        {"unable to decode", TB_PHRASE("; save the file as UTF-8")},
        {"overflow", TB_PHRASE("; numbers go up to 1.8e308")},
    };
    for (int i = 0; i < TB_COUNT(hints); i++)
        if (strstr(fault->text, hints[i][0]))
            return hints[i][1];
    return "";
}

// jansson writes "REASON near 'TOKEN'" or "REASON near end of file". A reason that is not listed stays in English.
static const char *reason_of(const json_error_t *fault, tb_arena *arena)
{
    static const char *const reasons[] = {
        TB_PHRASE("invalid token"),          TB_PHRASE("unexpected token"),       TB_PHRASE("invalid escape"),
        TB_PHRASE("unexpected newline"),     TB_PHRASE("premature end of input"), TB_PHRASE("end of file expected"),
        TB_PHRASE("string or '}' expected"), TB_PHRASE("':' expected"),           TB_PHRASE("'}' expected"),
        TB_PHRASE("']' expected"),           TB_PHRASE("real number overflow"),
    };
    static const char near[] = " near ";
    const char *place = strstr(fault->text, near);
    const char *reason = tb_copy_text(arena, fault->text, place ? (size_t)(place - fault->text) : strlen(fault->text));
    for (int i = 0; i < TB_COUNT(reasons); i++)
        if (strcmp(reason, tb_spell_out(arena, reasons[i], NULL)) == 0)
            reason = reasons[i];
    if (!place)
        return reason;
    place += strlen(near);
    return tb_message(arena, "%s near %s", reason, *place == '\'' ? place : TB_PHRASE("end of file"));
}

static void explain(span text, json_error_t *fault, tb_arena *arena, tb_error *error)
{
    enum { LONGEST_KEY_SHOWN = 200 };
    enum json_error_code code = json_error_code(fault);
    if (code == json_error_duplicate_key) {
        span key = last_string(text, (size_t)fault->position);
        tb_fail(error, "duplicate_key", "", "line %d, column %d: duplicate key %.*s; keep one of the two", fault->line,
                fault->column, key.length > LONGEST_KEY_SHOWN ? LONGEST_KEY_SHOWN : (int)key.length, key.bytes);
    } else if (code == json_error_null_character || code == json_error_null_byte_in_key) {
        tb_fail(error, "invalid_json", "", "line %d, column %d: text may not hold the NUL character \\u0000; remove it",
                fault->line, fault->column);
    } else {
        const char *hint = advice(fault);
        for (char *letter = fault->text; *letter; letter++) // the token may be cut in the middle of a character
            if ((unsigned char)*letter < ' ' || (unsigned char)*letter > '~')
                *letter = '?';
        tb_fail(error, "invalid_json", "", "not JSON at line %d, column %d: %s%s", fault->line, fault->column,
                reason_of(fault, arena), hint);
    }
}

// jansson takes a NUL byte after a number or a word for white space, which would let a damaged file through.
static bool free_of_nul(span text, tb_error *error)
{
    const char *nul = memchr(text.bytes, 0, text.length);
    int line = 1, column = 1;
    for (const char *at = text.bytes; nul && at < nul; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return !nul || tb_fail(error, "invalid_json", "",
                           "not JSON at line %d, column %d: a NUL byte; save the file as UTF-8 text", line, column);
}

const tb_value *tb_json_float(tb_arena *arena, double number)
{
    tb_value *value = TB_NEW(arena, tb_value);
    *value = (tb_value){TB_NUMBER, .number = number, .is_float = true};
    return value;
}

// Moves past the next number of valid JSON, and says whether it has a point or an exponent. jansson tells the two
// types apart only if it may also refuse an integer of 20 digits, without naming its place.
static bool passes_a_float(span *rest)
{
    size_t at = 0;
    while (at < rest->length && (rest->bytes[at] < '0' || rest->bytes[at] > '9'))
        at = (rest->bytes[at] == '"' ? string_end(*rest, at) : at) + 1;
    bool is_float = false;
    for (; at < rest->length && strchr("0123456789+-.eE", rest->bytes[at]); at++)
        is_float |= strchr(".eE", rest->bytes[at]) != NULL;
    *rest = (span){rest->bytes + at, rest->length - at};
    return is_float;
}

// Only what is read back may hold a NUL, which stands for a message's mark.
static const tb_value *convert_string(json_t *json, tb_arena *arena)
{
    const char *text = json_string_value(json);
    size_t length = json_string_length(json);
    if (strlen(text) == length)
        return tb_text(arena, text);
    char *message = tb_copy_text(arena, text, length);
    for (size_t i = 0; i < length; i++)
        if (!message[i])
            message[i] = *TB_MARK;
    return tb_text(arena, message);
}

// jansson keeps the order of the text, so `rest` can follow along the numbers. It is NULL if their types are not
// wanted.
static const tb_value *convert(json_t *json, span *rest, tb_arena *arena)
{
    if (json_is_object(json)) {
        tb_value *object = tb_object(arena);
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
            const char *key = json_object_iter_key(at);
            tb_put(arena, object, tb_copy_text(arena, key, strlen(key)),
                   convert(json_object_iter_value(at), rest, arena));
        }
        return object;
    }
    if (json_is_array(json)) {
        tb_value *list = tb_list(arena);
        for (size_t i = 0; i < json_array_size(json); i++)
            tb_append(arena, list, convert(json_array_get(json, i), rest, arena));
        return list;
    }
    if (json_is_string(json))
        return convert_string(json, arena);
    if (json_is_number(json))
        return (rest && passes_a_float(rest) ? tb_json_float : tb_number)(arena, json_number_value(json));
    return json_is_null(json) ? tb_null() : tb_boolean(json_is_true(json));
}

static const tb_value *parse_utf8(span text, size_t flags, bool is_typed, tb_arena *arena, tb_error *error)
{
    json_error_t fault;
    json_t *json = json_loadb(text.bytes, text.length, flags | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &fault);
    if (!json) {
        explain(text, &fault, arena, error);
        return NULL;
    }
    const tb_value *value = convert(json, is_typed ? &text : NULL, arena);
    json_decref(json);
    return value;
}

static const tb_value *parse(const char *text, size_t length, bool is_typed, tb_arena *arena, tb_error *error)
{
    if (length == 0) {
        tb_fail(error, "invalid_json", "",
                "not JSON at line 1, column 1: the request is empty; send an object such as {\"scenario\": {...}}");
        return NULL;
    }
    if (length > TB_JSON_MOST_BYTES) {
        tb_fail(error, "too_large", "", "the request is larger than 4 MiB; split it");
        return NULL;
    }
    span utf8 = as_utf8((span){text, length}, arena);
    return free_of_nul(utf8, error) && within_limits(utf8, error)
               ? parse_utf8(utf8, JSON_REJECT_DUPLICATES, is_typed, arena, error)
               : NULL;
}

const tb_value *tb_json_parse(const char *text, size_t length, tb_arena *arena, tb_error *error)
{
    return parse(text, length, false, arena, error);
}

const tb_value *tb_json_parse_typed(const char *text, size_t length, tb_arena *arena, tb_error *error)
{
    return parse(text, length, true, arena, error);
}

const tb_value *tb_json_read_back(const char *text, size_t length, tb_arena *arena, tb_error *error)
{
    return parse_utf8((span){text, length}, JSON_ALLOW_NUL, false, arena, error);
}

static const char stored_mark[] = "\\u0000";

static bool has_stored_mark(span text)
{
    for (size_t at = 0; at < text.length; at++)
        if (text.bytes[at] == '\\' && starts_with((span){text.bytes + at, text.length - at}, stored_mark))
            return true;
    return false;
}

void tb_json_splice(tb_buffer *out, const char *json, size_t length)
{
    size_t written = 0;
    for (size_t at = memchr(json, '\\', length) ? 0 : length; at < length; at++) {
        if (json[at] != '"')
            continue;
        size_t start = at;
        at = string_end((span){json, length}, at);
        if (at >= length || !has_stored_mark((span){json + start, at - start}))
            continue;
        tb_arena *arena = tb_arena_new();
        const tb_value *message = tb_json_read_back(json + start, at + 1 - start, arena, &(tb_error){0});
        if (message) {
            tb_buffer_write(out, json + written, start - written);
            tb_json_write(out, message);
            written = at + 1;
        }
        tb_arena_free(arena);
    }
    tb_buffer_write(out, json + written, length - written);
}

const char *tb_message_from_stored(tb_arena *arena, const char *stored)
{
    bool is_message = *stored == '"' && strncmp(stored + 1, stored_mark, strlen(stored_mark)) == 0;
    const tb_value *message = is_message ? tb_json_read_back(stored, strlen(stored), arena, &(tb_error){0}) : NULL;
    return message ? tb_message_of(message) : stored;
}
