// Takes into the scenario the offered formulas and statuses that it mentions, and those that they mention in turn.
// The text is all the importer's own, so a search for names needs no parser.
#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/parts.h"

enum { LONGEST_NAME = 63 };

bool tb_rpg_is_offered(const tb_rpg_translation *t, const char *name)
{
    return tb_find_text(&t->database->offered, name) >= 0;
}

bool tb_rpg_is_mentioned(const tb_rpg_translation *t, const char *name)
{
    return tb_find_text(&t->database->mentioned, name) >= 0;
}

bool tb_rpg_is_stat_mentioned(const tb_rpg_translation *t, const char *stat)
{
    return tb_rpg_is_mentioned(t, tb_rpg_code(t, ".%s", stat));
}

static const char *name_in(const tb_rpg_translation *t, const char *signature)
{
    return tb_copy_text(t->arena, signature, strcspn(signature, "("));
}

static void offer(tb_rpg_translation *t, const char *name, tb_rpg_offer made)
{
    tb_rpg_database *database = t->database;
    if (tb_rpg_is_offered(t, name))
        return;
    tb_text_number(&database->offered, name);
    *TB_PUSH(t->arena, database->offers, database->offer_count) = made;
}

void tb_rpg_offer_formula(tb_rpg_translation *t, const char *signature, const char *body)
{
    offer(t, name_in(t, signature), (tb_rpg_offer){signature, tb_text(t->arena, *body ? body : "0"), t->formulas});
}

void tb_rpg_offer_status(tb_rpg_translation *t, const char *name, const tb_value *status)
{
    offer(t, name, (tb_rpg_offer){name, status, t->statuses});
}

const char *tb_rpg_call(tb_rpg_translation *t, const char *signature, const char *body, const char *arguments)
{
    tb_rpg_offer_formula(t, signature, body);
    return tb_rpg_code(t, "%s(%s)", name_in(t, signature), arguments);
}

static void mention(tb_rpg_translation *t, const char *start, size_t length)
{
    char name[LONGEST_NAME + 1] = {0};
    if (length > LONGEST_NAME)
        return;
    memcpy(name, start, length);
    if (!tb_rpg_is_mentioned(t, name))
        tb_text_number(&t->database->mentioned, tb_copy_text(t->arena, name, length));
}

static void search_text(tb_rpg_translation *t, const char *text)
{
    while (*text) {
        const char *start = text;
        text += *text == '.';
        while (isalnum((unsigned char)*text) || *text == '_')
            text++;
        if (text == start)
            text++;
        else
            mention(t, start, (size_t)(text - start));
    }
}

// These hold the project's own words.
static bool is_label(const char *key)
{
    static const char *const labels[] = {"name", "title", "tags", "not_translated", "waived"};
    for (int i = 0; i < TB_COUNT(labels); i++)
        if (tb_same_text(key, labels[i]))
            return true;
    return false;
}

static void search(tb_rpg_translation *t, const tb_value *value)
{
    if (value->type == TB_TEXT)
        search_text(t, value->text);
    for (int i = 0; i < value->count; i++) {
        const tb_value *item = value->items[i];
        const char *key = value->type == TB_OBJECT ? value->keys[i] : "";
        for (int j = 0; tb_same_text(key, "cost") && item->type == TB_OBJECT && j < item->count; j++)
            search_text(t, tb_rpg_code(t, ".%s", item->keys[j]));
        if (!is_label(key))
            search(t, item);
    }
}

void tb_rpg_link(tb_rpg_translation *t)
{
    tb_rpg_database *database = t->database;
    search(t, t->scenario);
    for (int i = 0; i < database->mentioned.count; i++) {
        int number = tb_find_text(&database->offered, database->mentioned.texts[i]);
        tb_rpg_offer *taken = number < 0 ? NULL : &database->offers[number];
        if (!taken || !taken->home)
            continue;
        tb_put(t->arena, taken->home, taken->key, taken->value);
        taken->home = NULL;
        search(t, taken->value);
    }
}
