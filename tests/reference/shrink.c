// Makes a scenario smaller one edit at a time. An edit that leaves it invalid changes the mismatch, and so is not kept.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "differential.h"

enum { MOST_DIFFERENTIALS = 1200 };

// Walks the edits of a scenario in a fixed order, outer parts first, and makes the one that `skipped` others precede.
typedef struct editor {
    tb_arena *arena;
    int skipped;
} editor;

static bool is_due(editor *self)
{
    return self->skipped-- == 0;
}

// The statements of a script without one of them, or in place of any other formula a plain 1.
static const tb_value *edit_text(editor *self, const char *text)
{
    for (const char *start = text; strchr(text, ';') && *start;) {
        size_t length = strcspn(start, ";");
        const char *rest = start + length + (start[length] == ';');
        if (is_due(self))
            return tb_text(self->arena, tb_format(self->arena, "%.*s%s", (int)(start - text), text, rest));
        start = rest;
    }
    bool is_formula = strpbrk(text, ".(=") || (text[0] == 'd' && text[1] >= '0' && text[1] <= '9');
    return is_formula && is_due(self) ? tb_number(self->arena, 1) : NULL;
}

static const tb_value *without(tb_arena *arena, const tb_value *whole, int dropped)
{
    tb_value *rest = whole->type == TB_LIST ? tb_list(arena) : tb_object(arena);
    for (int i = 0; i < whole->count; i++)
        if (i != dropped && whole->type == TB_LIST)
            tb_append(arena, rest, whole->items[i]);
        else if (i != dropped)
            tb_put(arena, rest, whole->keys[i], whole->items[i]);
    return rest;
}

// Without its limit on turns, a scenario would be shorter to read and far longer to play.
static bool may_drop(const tb_value *whole, int index)
{
    return whole->type == TB_LIST ||
           (strcmp(whole->keys[index], "rules") != 0 && strcmp(whole->keys[index], "max_turns") != 0);
}

// The edited value, or NULL if the edit that is due lies beyond it.
static const tb_value *edit(editor *self, const tb_value *value)
{
    if (value->type == TB_TEXT)
        return edit_text(self, value->text);
    if (value->type == TB_NUMBER)
        return value->number >= 2 && value->number < 10 && is_due(self) ? tb_number(self->arena, value->number - 1)
                                                                        : NULL;
    for (int i = 0; i < value->count; i++)
        if (may_drop(value, i) && is_due(self))
            return without(self->arena, value, i);
    for (int i = 0; i < value->count; i++) {
        const tb_value *item = edit(self, value->items[i]);
        if (item) {
            tb_value *copy = tb_copy_shallow(self->arena, value);
            tb_replace(self->arena, copy, i, item);
            return copy;
        }
    }
    return NULL;
}

const tb_value *tb_shrink(tb_arena *arena, tb_case subject, tb_verdict *verdict)
{
    // A pass can open the way for edits that it has gone by, so passes go on until one changes nothing.
    bool has_shrunk = false;
    for (int next = 0, differentials = 0; differentials < MOST_DIFFERENTIALS; differentials++) {
        tb_case smaller = subject;
        smaller.scenario = edit(&(editor){arena, next}, subject.scenario);
        if (!smaller.scenario && !has_shrunk)
            break;
        if (!smaller.scenario) {
            has_shrunk = false;
            next = 0;
            continue;
        }
        tb_verdict again = tb_test_in_child(&smaller, true);
        if (strcmp(again.mismatch, verdict->mismatch) == 0) {
            subject = smaller;
            *verdict = again;
            has_shrunk = true;
        } else {
            next++;
        }
    }
    return subject.scenario;
}
