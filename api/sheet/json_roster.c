#include "sheet/json_roster.h"

#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "sheet/name_index.h"
#include "json/json.h"

enum { MOST_ROSTERS = 256, MOST_CELLS_WITH_BLANKS = 20000000 };

static size_t past_space(const char *text, size_t length, size_t at)
{
    while (at < length && strchr(" \t\r\n\uFEFF", text[at]))
        at++;
    return at;
}

// Such a line is not JSON, but what follows it is meant to be, and the JSON parser has the better message for it.
static size_t past_comment_or_fence(const char *text, size_t length, size_t at)
{
    bool has_one = length - at >= 2 && (memcmp(text + at, "//", 2) == 0 || memcmp(text + at, "``", 2) == 0);
    const char *end = has_one ? memchr(text + at, '\n', length - at) : NULL;
    return end ? past_space(text, length, (size_t)(end - text)) : at;
}

// A CSV may open with a title such as "[Chapter 1]".
bool tb_starts_like_json_roster(const char *text, size_t length)
{
    size_t first = past_comment_or_fence(text, length, past_space(text, length, 0));
    size_t second = past_space(text, length, first + 1);
    if (first == length || text[first] != '[')
        return first < length && text[first] == '{';
    return second >= length || strchr("{[]\"", text[second]) ||
           (length - second >= 4 && memcmp(text + second, "null", 4) == 0);
}

static bool holds_blocks(const tb_value *value)
{
    for (int i = 0; i < value->count; i++)
        if (value->items[i]->type == TB_OBJECT)
            return true;
    return false;
}

static bool groups_stats(const char *key)
{
    static const char *const groups[] = {"stats",      "stat",   "base",   "basestats",  "attributes",
                                         "parameters", "params", "status", "ステータス", "能力値"};
    tb_folded folded = tb_fold_heading(key);
    for (int i = 0; i < TB_COUNT(groups); i++)
        if (strcmp(folded.text, groups[i]) == 0)
            return true;
    return false;
}

// {"slime": {"stats": {...}}} is a roster by name, and not a roster called "slime" with a unit called "stats".
static bool is_roster(const tb_value *value)
{
    for (int i = 0; value->type == TB_OBJECT && i < value->count; i++)
        if (value->items[i]->type != TB_OBJECT || groups_stats(value->keys[i]))
            return false;
    return holds_blocks(value);
}

const tb_value *tb_json_rosters(const tb_value *root, tb_arena *arena)
{
    tb_value *found = tb_object(arena);
    for (int i = 0; root->type == TB_OBJECT && i < root->count && found->count < MOST_ROSTERS; i++)
        if (is_roster(root->items[i]))
            tb_put(arena, found, root->keys[i], root->items[i]);
    if (!found->count || is_roster(root))
        tb_put(arena, found, "", root);
    return found;
}

typedef struct flattening {
    tb_row_maker *rows;
    tb_arena *arena;
    tb_name_index paths;
    const char *headings[TB_SHEET_MOST_COLUMNS];
    const tb_value *values[TB_SHEET_MOST_COLUMNS]; // of the present block
    int count;
} flattening;

// Where a value is in its block, and what its column is called.
typedef struct trail {
    char path[TB_LONGEST_HEADING + 1], heading[TB_LONGEST_HEADING + 1];
} trail;

static void place(flattening *flat, const trail *at, const tb_value *value)
{
    tb_name_entry *entry = tb_name_index_find(&flat->paths, at->path);
    if (!entry->name && flat->count == TB_SHEET_MOST_COLUMNS) {
        tb_fail(flat->rows->error, "limit_exceeded", "",
                "the stat blocks have more than %d different keys; remove some", TB_SHEET_MOST_COLUMNS);
        return;
    }
    if (!entry->name) {
        *entry = (tb_name_entry){tb_copy_text(flat->arena, at->path, strlen(at->path)), flat->count};
        flat->headings[flat->count++] = tb_copy_text(flat->arena, at->heading, strlen(at->heading));
    }
    flat->values[entry->number] = value;
}

static bool is_list_of_text(const tb_value *value)
{
    for (int i = 0; i < value->count; i++)
        if (value->items[i]->type != TB_TEXT)
            return false;
    return value->type == TB_LIST;
}

// {"stats": {"hp": 5}} gives `hp`, but {"growth": {"hp": 5}} gives `growth_hp`, which is not the unit's HP.
static void spread(flattening *flat, const trail *at, const tb_value *value)
{
    if (value->type != TB_OBJECT && (value->type != TB_LIST || is_list_of_text(value))) {
        place(flat, at, value);
        return;
    }
    const char *prefix = value->type == TB_OBJECT && *at->heading && groups_stats(at->heading) ? "" : at->heading;
    for (int i = 0; i < value->count && !tb_failed(flat->rows->error); i++) {
        char index[16];
        snprintf(index, sizeof index, "%d", i);
        const char *key = value->type == TB_OBJECT ? value->keys[i] : index;
        trail next;
        if (snprintf(next.path, sizeof next.path, "%s\n%s", at->path, key) > TB_LONGEST_HEADING ||
            snprintf(next.heading, sizeof next.heading, "%s%s%s", prefix, *prefix ? "_" : "", key) > TB_LONGEST_HEADING)
            tb_fail(flat->rows->error, "limit_exceeded", "", "the key '%.60s' is too long or too deep; shorten it",
                    key);
        else
            spread(flat, &next, value->items[i]);
    }
}

static void spread_block(flattening *flat, const tb_value *roster, int index)
{
    const tb_value *block = roster->items[index];
    memset((void *)flat->values, 0, (size_t)flat->count * sizeof *flat->values);
    if (block->type == TB_NULL) // RPG Maker starts its lists with one
        return;
    if (block->type != TB_OBJECT) {
        tb_fail(flat->rows->error, "invalid_sheet", "",
                "item %d is not a stat block; a JSON roster is a list such as [{\"name\": \"Slime\", \"hp\": 90}]",
                index + 1);
        return;
    }
    if (roster->type == TB_OBJECT)
        place(flat, &(trail){"key", "key"}, tb_text(flat->arena, roster->keys[index]));
    spread(flat, &(trail){"", ""}, block);
}

static void add_value(tb_row_maker *rows, int column, const tb_value *value, tb_buffer *text)
{
    bool is_number = value->type == TB_NUMBER || value->type == TB_BOOLEAN;
    text->length = 0;
    if (is_number)
        tb_json_write(text, &(tb_value){TB_NUMBER, .number = value->number});
    if (value->type == TB_TEXT)
        tb_buffer_print(text, value->text);
    for (int i = 0; i < value->count; i++) {
        tb_buffer_print(text, i ? ", " : "");
        tb_buffer_print(text, value->items[i]->text);
    }
    tb_row_add_cell(rows, column, text->bytes, text->length, is_number ? TB_CELL_NUMBER : TB_CELL_TYPED);
}

void tb_json_roster_read(const tb_value *roster, tb_row_maker *rows)
{
    tb_arena *arena = tb_arena_new();
    flattening flat = {rows, arena, .paths = tb_name_index_for(TB_SHEET_MOST_COLUMNS, arena)};
    tb_buffer text = {0};
    for (int i = 0; i < roster->count && !tb_failed(rows->error); i++)
        spread_block(&flat, roster, i);
    if ((double)flat.count * roster->count > MOST_CELLS_WITH_BLANKS)
        tb_fail(rows->error, "limit_exceeded", "", "the stat blocks have too many different keys; split the roster");
    for (int column = 0; column < flat.count; column++)
        tb_row_add_cell(rows, column, flat.headings[column], strlen(flat.headings[column]), TB_CELL_TYPED);
    tb_row_finish(rows);
    for (int i = 0; i < roster->count && !rows->has_stopped && !tb_failed(rows->error); i++) {
        spread_block(&flat, roster, i);
        rows->number = i + 1;
        for (int column = 0; column < flat.count; column++)
            if (flat.values[column])
                add_value(rows, column, flat.values[column], &text);
        tb_row_finish(rows);
    }
    tb_buffer_release_into(&text, &rows->text);
    tb_row_finish(rows); // reports a lack of memory
    tb_arena_free(arena);
}
