// The search is of the scenario as written, and made only for an entry that a path adds, so compiling pays nothing for
// it. Where it cannot tell, as with `tables[a.kind]`, the entry counts as named.
#include "variant/entry.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/token.h"

typedef enum naming {
    BY_TEXT, // "fire", or 'fire' in a formula
    BY_WORD, // vary(x)
    BY_PART, // tables.chart
} naming;

typedef struct entry_kind {
    const char *outer, *key; // of what holds such entries; `outer` is NULL at the top of the scenario
    naming naming;
    const char *noun, *advice;
} entry_kind;

static const entry_kind entry_kinds[] = {
    {NULL, "actions", BY_TEXT, "action", "name it in a policy"},
    {NULL, "statuses", BY_TEXT, "status", "apply it or give it to a unit"},
    {NULL, "cards", BY_TEXT, "card", "put it in a deck"},
    {NULL, "characters", BY_TEXT, "character", "seat it"},
    {NULL, "formulas", BY_WORD, "formula", "use it in another"},
    {NULL, "tables", BY_PART, "table", "use it in a formula"},
    {NULL, "match", BY_PART, "match value", "use it in a formula"},
    {"rules", "team", BY_PART, "team value", "use it in a formula or a cost"},
};

typedef struct entry {
    const entry_kind *kind;
    const tb_place *place;
    const char *name;
    size_t length;       // of the name, which for a formula ends before its parameters
    const tb_value *own; // what it holds, in which it may name itself
} entry;

static bool is_key(tb_step step, const char *key)
{
    return step.key && strcmp(step.key, key) == 0;
}

static bool holds(const entry_kind *kind, const tb_place *place)
{
    int depth = kind->outer ? 3 : 2;
    return place->depth == depth && is_key(place->steps[depth - 2], kind->key) && place->steps[depth - 1].key &&
           (!kind->outer || is_key(place->steps[0], kind->outer));
}

// Without a kind if the place is no new entry. The built-in attack is there even where it is not written.
static entry new_entry_at(const tb_place *place)
{
    for (const entry_kind *kind = entry_kinds; kind < entry_kinds + TB_COUNT(entry_kinds); kind++) {
        if (place->value || !holds(kind, place) || strcmp(place->text, "actions.attack") == 0)
            continue;
        const char *name = place->steps[place->depth - 1].key;
        if (kind->naming == BY_WORD && name[strspn(name, " ")])
            name += strspn(name, " ");
        return (entry){kind, place, name, .length = strcspn(name, kind->naming == BY_WORD ? " (" : "")};
    }
    return (entry){0};
}

static bool starts_with_word(const char *text, const char *word, size_t length)
{
    return strncmp(text, word, length) == 0 && !tb_is_in_word(text + length);
}

// The first place in the text, at or after `from`, where the word stands by itself; NULL if there is none.
static const char *find_word(const char *text, const char *from, const char *word, size_t length)
{
    for (const char *at = strchr(from, *word); at; at = strchr(at + 1, *word))
        if (starts_with_word(at, word, length) && !tb_follows_word(text, at))
            return at;
    return NULL;
}

static const char *skip_spaces(const char *text)
{
    while (tb_space_length(text))
        text += tb_space_length(text);
    return text;
}

// Whether the word found at `at` is a use of the entry. For a part, that word is the name of the whole.
static bool is_use(const entry *sought, const char *text, const char *at)
{
    if (sought->kind->naming == BY_TEXT)
        return at == text ? !at[sought->length] : (at[-1] == '\'' || at[-1] == '"') && at[sought->length] == at[-1];
    if (at > text && at[-1] == '.')
        return false;
    if (sought->kind->naming == BY_WORD)
        return true;
    const char *after = skip_spaces(at + strlen(sought->kind->key));
    return *after != '.' || starts_with_word(skip_spaces(after + 1), sought->name, sought->length);
}

static bool text_names(const entry *sought, const char *text)
{
    const char *word = sought->kind->naming == BY_PART ? sought->kind->key : sought->name;
    size_t length = sought->kind->naming == BY_PART ? strlen(word) : sought->length;
    for (const char *at = text; (at = find_word(text, at, word, length)) != NULL; at++)
        if (is_use(sought, text, at))
            return true;
    return false;
}

static bool is_label(const char *key)
{
    return strcmp(key, "name") == 0 || strcmp(key, "id") == 0 || strcmp(key, "description") == 0;
}

static bool has_names_for_keys(const char *key)
{
    return strcmp(key, "use") == 0 || strcmp(key, "deck") == 0 || strcmp(key, "cost") == 0;
}

// `key` is that under which the value stands.
static bool scenario_names(const entry *sought, const char *key, const tb_value *value)
{
    if (value->type == TB_TEXT)
        return strcmp(key, "description") != 0 && text_names(sought, value->text);
    for (int i = 0; value != sought->own && i < value->count; i++) {
        bool is_member = value->type == TB_OBJECT;
        if ((is_member && has_names_for_keys(key) && text_names(sought, value->keys[i])) ||
            scenario_names(sought, is_member ? value->keys[i] : key, value->items[i]))
            return true;
    }
    return false;
}

static const char *suggest_fellow(tb_arena *arena, const entry *added, const tb_value *holder)
{
    const char **fellows = NULL;
    int count = 0;
    if (strcmp(added->kind->key, "actions") == 0)
        *TB_PUSH(arena, fellows, count) = "attack";
    for (int i = 0; holder && holder->type == TB_OBJECT && i < holder->count; i++)
        if (!is_key(added->place->steps[added->place->depth - 1], holder->keys[i]))
            *TB_PUSH(arena, fellows, count) = holder->keys[i];
    const char *nearest = tb_nearest_name(added->name, fellows, count);
    return nearest ? tb_format(arena, ", or did you mean '%.100s'?", nearest) : "";
}

bool tb_require_entry_named(const tb_model *model, const tb_place *place, tb_error *error)
{
    entry added = new_entry_at(place);
    if (!added.kind)
        return true;
    const tb_value *holder =
        tb_get(added.kind->outer ? tb_get(model->scenario, added.kind->outer) : model->scenario, added.kind->key);
    added.own = tb_get(holder, place->steps[place->depth - 1].key);
    return scenario_names(&added, "", model->scenario) ||
           tb_fail(error, "unread_path", place->field,
                   "'%.200s' adds a new %s that nothing in the scenario names, so it would do nothing; %s%s",
                   place->path, added.kind->noun, added.kind->advice, suggest_fellow(model->arena, &added, holder));
}

// A path to the entry itself repeats whatever slip is in it.
static bool request_text_names(const entry *sought, const char *text)
{
    return !starts_with_word(text, sought->place->path, strlen(sought->place->path)) &&
           find_word(text, text, sought->name, sought->length);
}

// Paths and fragments of scenarios name things in too many ways to tell apart, so here the bare word is enough.
static bool request_names(const entry *sought, const tb_value *value)
{
    if (value->type == TB_TEXT)
        return request_text_names(sought, value->text);
    for (int i = 0; i < value->count; i++) {
        const char *key = value->type == TB_OBJECT ? value->keys[i] : "";
        if (!is_label(key) && (request_text_names(sought, key) || request_names(sought, value->items[i])))
            return true;
    }
    return false;
}

bool tb_variants_name_entry(const tb_value *request, const tb_place *place)
{
    static const char *const sources[] = {"vary", "for_each", "cases", "roster", "against"};
    entry added = new_entry_at(place);
    for (int i = 0; added.kind && i < TB_COUNT(sources); i++)
        if (tb_get(request, sources[i]) && request_names(&added, tb_get(request, sources[i])))
            return true;
    return false;
}
