// The search is of the scenario as written, and made only for an entry that a path adds, so compiling pays nothing for
// it. Where it cannot tell, as with `tables[a.kind]`, the entry counts as named.
#include "variant/entry.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "formula/token.h"

typedef struct entry {
    const tb_schema *schema;
    const tb_collection *kind;
    const tb_place *place;
    const char *name;
    size_t length;       // of the name, which for a formula ends before its parameters
    const tb_value *own; // what it holds, in which it may name itself
} entry;

static bool is_key(tb_step step, const char *key)
{
    return step.key && strcmp(step.key, key) == 0;
}

static bool holds(const tb_collection *kind, const tb_place *place)
{
    int depth = kind->outer ? 3 : 2;
    return place->depth == depth && is_key(place->steps[depth - 2], kind->key) && place->steps[depth - 1].key &&
           (!kind->outer || is_key(place->steps[0], kind->outer));
}

// Without a kind if the place is no new entry.
static entry new_entry_at(const tb_value *scenario, const tb_place *place)
{
    const tb_schema *schema = tb_schema_of(scenario);
    for (const tb_collection *kind = schema->collections; kind->key; kind++) {
        if (place->value || !holds(kind, place) ||
            (kind->built_in && is_key(place->steps[place->depth - 1], kind->built_in)))
            continue;
        const char *name = place->steps[place->depth - 1].key;
        if (kind->naming == TB_NAMED_BY_WORD && name[strspn(name, " ")])
            name += strspn(name, " ");
        return (entry){schema, kind, place, name,
                       .length = strcspn(name, kind->naming == TB_NAMED_BY_WORD ? " (" : "")};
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
    if (sought->kind->naming == TB_NAMED_BY_TEXT)
        return at == text ? !at[sought->length] : (at[-1] == '\'' || at[-1] == '"') && at[sought->length] == at[-1];
    if (at > text && at[-1] == '.')
        return false;
    if (sought->kind->naming == TB_NAMED_BY_WORD)
        return true;
    const char *after = skip_spaces(at + strlen(sought->kind->key));
    return *after != '.' || starts_with_word(skip_spaces(after + 1), sought->name, sought->length);
}

static bool text_names(const entry *sought, const char *text)
{
    const char *word = sought->kind->naming == TB_NAMED_BY_PART ? sought->kind->key : sought->name;
    size_t length = sought->kind->naming == TB_NAMED_BY_PART ? strlen(word) : sought->length;
    for (const char *at = text; (at = find_word(text, at, word, length)) != NULL; at++)
        if (is_use(sought, text, at))
            return true;
    return false;
}

static bool is_label(const char *key)
{
    return strcmp(key, "name") == 0 || strcmp(key, "id") == 0 || strcmp(key, "description") == 0;
}

// `key` is that under which the value stands.
static bool scenario_names(const entry *sought, const char *key, const tb_value *value)
{
    if (value->type == TB_TEXT)
        return strcmp(key, "description") != 0 && text_names(sought, value->text);
    for (int i = 0; value != sought->own && i < value->count; i++) {
        bool is_member = value->type == TB_OBJECT;
        if ((is_member && tb_is_listed(sought->schema->keyed_by_names, key) && text_names(sought, value->keys[i])) ||
            scenario_names(sought, is_member ? value->keys[i] : key, value->items[i]))
            return true;
    }
    return false;
}

static const char *suggest_fellow(tb_arena *arena, const entry *added, const tb_value *holder)
{
    const char **fellows = NULL;
    int count = 0;
    if (added->kind->built_in)
        *TB_PUSH(arena, fellows, count) = added->kind->built_in;
    for (int i = 0; holder && holder->type == TB_OBJECT && i < holder->count; i++)
        if (!is_key(added->place->steps[added->place->depth - 1], holder->keys[i]))
            *TB_PUSH(arena, fellows, count) = holder->keys[i];
    const char *nearest = tb_nearest_name(added->name, fellows, count);
    return nearest ? tb_message(arena, ", or did you mean '%.100s'?", nearest) : "";
}

// Another program may give a meaning to a key that the scenario lacks, but hardly to one beside its near twin.
static bool require_no_twin(const tb_model *model, const tb_place *place, tb_error *error)
{
    const tb_value *holder = model->scenario;
    for (const tb_step *step = place->steps; holder && step < place->steps + place->depth - 1; step++)
        holder = step->key                     ? tb_get(holder, step->key)
                 : step->index < holder->count ? holder->items[step->index]
                                               : NULL;
    const char *key = place->steps[place->depth - 1].key;
    for (int i = 0; key && holder && holder->type == TB_OBJECT && i < holder->count; i++)
        if (!tb_same_text(holder->keys[i], key) && tb_is_near_name(key, holder->keys[i]))
            return tb_fail(
                error, "unknown_path", place->field,
                "'%.200s' is not in the scenario; did you mean '%.100s'? If it is meant, write it there first",
                place->path, holder->keys[i]);
    return true;
}

bool tb_require_entry_named(const tb_model *model, const tb_place *place, tb_error *error)
{
    const char *opaque = tb_schema_of(model->scenario)->opaque;
    if (opaque && !place->value && tb_starts_at(place, opaque))
        return require_no_twin(model, place, error);
    entry added = new_entry_at(model->scenario, place);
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
    entry added = new_entry_at(tb_get(request, "scenario"), place);
    for (int i = 0; added.kind && i < TB_COUNT(sources); i++)
        if (tb_get(request, sources[i]) && request_names(&added, tb_get(request, sources[i])))
            return true;
    return false;
}

bool tb_value_names(const tb_value *value, const tb_place *place)
{
    const char *name = place->steps[place->depth - 1].key;
    size_t length = name ? strcspn(name, "(") : 0;
    return length == 0 || request_names(&(entry){.place = place, .name = name, .length = length}, value);
}
