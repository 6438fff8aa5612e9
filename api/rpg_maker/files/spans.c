#include "rpg_maker/files/spans.h"

#include <string.h>

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

tb_span tb_span_trimmed(tb_span text)
{
    while (text.start != text.end && is_space(*text.start))
        text.start++;
    return text;
}

size_t tb_span_length(tb_span text)
{
    return text.start ? (size_t)(text.end - text.start) : 0;
}

bool tb_span_is(tb_span text, const char *word)
{
    return text.start && tb_span_length(text) == strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

int tb_span_whole(tb_span text)
{
    int number = 0;
    if (tb_span_length(text) == 0 || tb_span_length(text) > 9)
        return -1;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at < '0' || *at > '9')
            return -1;
        number = number * 10 + (*at - '0');
    }
    return number;
}

static bool take_mark(tb_span *rest, char mark)
{
    *rest = tb_span_trimmed(*rest);
    bool is_there = rest->start != rest->end && *rest->start == mark;
    if (is_there)
        rest->start++;
    return is_there;
}

static const char *past_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at < end ? at + 1 : end;
}

static const char *past_brackets(const char *at, const char *end)
{
    static const bool matters[256] = {['"'] = true, ['['] = true, [']'] = true, ['{'] = true, ['}'] = true};
    for (int depth = 0; at < end;) {
        if (!matters[(unsigned char)*at]) {
            at++;
        } else if (*at == '"') {
            at = past_string(at, end);
        } else {
            depth += *at == '[' || *at == '{' ? 1 : -1;
            at++;
            if (depth == 0)
                break;
        }
    }
    return at;
}

// One that is never closed runs to the end of the text.
static tb_span take_value(tb_span *rest)
{
    *rest = tb_span_trimmed(*rest);
    const char *start = rest->start, *at = start;
    if (at != rest->end && *at == '"')
        at = past_string(at, rest->end);
    else if (at != rest->end && (*at == '[' || *at == '{'))
        at = past_brackets(at, rest->end);
    else
        while (at != rest->end && *at != ',' && *at != ']' && *at != '}' && !is_space(*at))
            at++;
    rest->start = at;
    return (tb_span){start, at};
}

tb_span_walk tb_walk_span(tb_span text, char opener)
{
    tb_span_walk walk = {.index = -1, .rest = text, .closer = opener == '[' ? ']' : '}'};
    walk.is_over = walk.is_broken = !take_mark(&walk.rest, opener);
    return walk;
}

bool tb_span_next(tb_span_walk *walk)
{
    if (walk->is_over || take_mark(&walk->rest, walk->closer)) {
        walk->is_over = true;
        return false;
    }
    bool is_sound = walk->index < 0 || take_mark(&walk->rest, ',');
    if (is_sound && walk->closer == '}') {
        walk->key = take_value(&walk->rest);
        is_sound = tb_span_length(walk->key) >= 2 && *walk->key.start == '"' && take_mark(&walk->rest, ':');
    }
    if (is_sound)
        walk->value = take_value(&walk->rest);
    walk->index++;
    walk->is_over = walk->is_broken = !is_sound || tb_span_length(walk->value) == 0;
    return !walk->is_over;
}

tb_span tb_span_member(tb_span object, const char *key)
{
    for (tb_span_walk walk = tb_walk_span(object, '{'); tb_span_next(&walk);)
        if (tb_span_is((tb_span){walk.key.start + 1, walk.key.end - 1}, key))
            return walk.value;
    return (tb_span){0};
}

tb_span tb_span_item(tb_span list, int index)
{
    for (tb_span_walk walk = tb_walk_span(list, '['); tb_span_next(&walk);)
        if (walk.index == index)
            return walk.value;
    return (tb_span){0};
}
