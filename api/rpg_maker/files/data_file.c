// A table may be far larger than a request, and the parser's own tree is many times the size of its text. So a table is
// parsed a row at a time, each within a request's limits.
#include "rpg_maker/files/data_file.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/schema.h"
#include "json/json.h"

enum { MOST_ROWS = 10000, MOST_TREE_BYTES = 256 * 1024 * 1024 };

static int line_of(const tb_rpg_text *text, const char *place)
{
    int line = 1;
    for (const char *at = text->whole.start; at < place; at++)
        line += *at == '\n';
    return line;
}

bool tb_rpg_open_text(tb_rpg_text *text, const char *name, const tb_buffer *bytes, tb_arena *arena, tb_error *error)
{
    const char *start = tb_buffer_text(bytes);
    *text = (tb_rpg_text){name, {start, start + bytes->length}, .arena = arena, .error = error};
    tb_sheet_options options = {.encoding = strncmp(start, "\xFF\xFE", 2) == 0   ? "utf-16le"
                                            : strncmp(start, "\xFE\xFF", 2) == 0 ? "utf-16be"
                                                                                 : "utf-8"};
    if (!tb_decode_text(start, bytes->length, &options, &text->decoded, &(tb_error){0}))
        return tb_fail(error, "invalid_project", name,
                       "line %d is not UTF-8 text, so the file is damaged, encrypted or in another encoding; use the "
                       "one that the editor saves",
                       line_of(text, start + tb_utf8_prefix(start, bytes->length)));
    text->whole = (tb_span){text->decoded.text, text->decoded.text + text->decoded.length};
    if (text->decoded.length >= 3 && memcmp(text->whole.start, "\xEF\xBB\xBF", 3) == 0)
        text->whole.start += 3;
    return true;
}

void tb_rpg_close_text(tb_rpg_text *text)
{
    tb_buffer_release(&text->decoded.room);
}

static const tb_value *refuse_at(const tb_rpg_text *text, const char *place)
{
    if (place == text->whole.end)
        tb_fail(text->error, "invalid_project", text->name,
                "the file is empty or cut short; save the project again in the editor");
    else
        tb_fail(
            text->error, "invalid_project", text->name,
            "line %d is not as the editor writes it; use the file that the editor saves, not one that is encrypted, "
            "compressed or half merged",
            line_of(text, place));
    return NULL;
}

// The parser counts from the start of what it is given, so it is given the part again, where it stood in the file.
static void refuse_part(const tb_rpg_text *text, tb_span part)
{
    tb_buffer placed = {0};
    int column = 0;
    for (const char *at = text->whole.start; at < part.start; at++)
        column = *at == '\n' ? 0 : column + ((*at & 0xC0) != 0x80);
    tb_buffer_repeat(&placed, "\n", line_of(text, part.start) - 1);
    tb_buffer_repeat(&placed, " ", column);
    tb_buffer_write(&placed, part.start, tb_span_length(part));
    tb_error cause = {0};
    tb_json_parse(tb_buffer_text(&placed), placed.length, text->arena, &cause);
    tb_buffer_release(&placed);
    if (tb_failed_with(&cause, "invalid_json") || tb_failed_with(&cause, "duplicate_key"))
        tb_fail(text->error, "invalid_project", text->name, "%s", cause.message);
    else
        refuse_at(text, part.start);
}

// The first text that stands where the engine reckons with a number, and that it would make NaN.
static const char *word_for_a_number(const tb_value *value, bool is_reckoned)
{
    static const char *const reckoned[] = {"params", "value",    "value1",   "value2",      "dataId",  "rating",
                                           "mpCost", "tpCost",   "tpGain",   "successRate", "repeats", "variance",
                                           "speed",  "minTurns", "maxTurns", NULL};
    double number;
    if (value->type == TB_TEXT)
        return is_reckoned && *value->text && !tb_spells_number(value->text, &number) ? value->text : NULL;
    const char *word = NULL;
    for (int i = 0; i < value->count && !word; i++) {
        const char *key = value->type == TB_OBJECT ? value->keys[i] : NULL;
        if (!key || !tb_is_listed((const char *const[]){"parameters", "meta", NULL}, key))
            word = word_for_a_number(value->items[i], key ? tb_is_listed(reckoned, key) : is_reckoned);
    }
    return word;
}

static const tb_value *parse_part(const tb_rpg_text *text, tb_span part)
{
    tb_error cause = {0};
    if (tb_span_is(part, "null"))
        return tb_null();
    if (part.start == part.end || *part.start != '{')
        return refuse_at(text, part.start);
    const tb_value *value = tb_json_parse(part.start, tb_span_length(part), text->arena, &cause);
    if (tb_failed_with(&cause, "invalid_json") || tb_failed_with(&cause, "duplicate_key"))
        refuse_part(text, part);
    else if (!value)
        tb_fail(text->error, "too_large", text->name,
                "the entry at line %d is larger than 4 MiB, 200,000 values or 64 levels; split it in the editor",
                line_of(text, part.start));
    else if (tb_arena_size(text->arena) > MOST_TREE_BYTES)
        tb_fail(text->error, "too_large", text->name,
                "the project's database takes more than 256 MiB of memory; import a copy with less in it");
    return tb_failed(text->error) ? NULL : value;
}

const tb_value *tb_rpg_parse_object(const tb_rpg_text *text)
{
    tb_span part = tb_span_trimmed(text->whole);
    return tb_span_is(part, "null") ? refuse_at(text, part.start) : parse_part(text, part);
}

const tb_value *tb_rpg_parse_table(const tb_rpg_text *text)
{
    tb_value *rows = tb_list(text->arena);
    tb_span_walk walk = tb_walk_span(text->whole, '[');
    while (tb_span_next(&walk)) {
        if (walk.index > MOST_ROWS) {
            tb_fail(text->error, "too_large", text->name, "the table has more than 10,000 rows; lower its maximum");
            return NULL;
        }
        const tb_value *row =
            walk.value.end == text->whole.end ? refuse_at(text, walk.value.end) : parse_part(text, walk.value);
        if (!row)
            return NULL;
        const char *word = word_for_a_number(row, false);
        if (word) {
            tb_fail(text->error, "invalid_project", text->name,
                    "the entry at line %d has '%.40s' in place of a number; correct it in the editor",
                    line_of(text, walk.value.start), word);
            return NULL;
        }
        tb_append(text->arena, rows, row);
    }
    tb_span rest = tb_span_trimmed(walk.rest);
    return walk.is_broken || rest.start != rest.end ? refuse_at(text, rest.start) : rows;
}
