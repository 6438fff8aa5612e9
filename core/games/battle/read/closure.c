// A search of the scenario as written, from its sides and rules: a policy leads to actions, an action to statuses, and
// a formula to whatever it calls or names in quotes. Each entry is looked at once, and only if it is reached, so the
// rest of the game costs nothing and changes nothing.
//
// A name that a formula computes is not known until the formula is written into the program. The writing then demands
// it, and the search is made again with that entry as one more root.
#include "games/battle/read/closure.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "formula/builtin.h"
#include "model/schema.h"

static const char *const collections[TB_ENTRY_KINDS] = {"actions", "statuses", "formulas", "tables"};

struct tb_entry_index {
    const tb_value *entries[TB_ENTRY_KINDS];
    tb_texts names[TB_ENTRY_KINDS];
    int *positions[TB_ENTRY_KINDS]; // by the number of a name
};

typedef struct search {
    tb_arena *arena;
    const tb_entry_index *index;
    const tb_value *all[TB_ENTRY_KINDS]; // NULL unless an object
    tb_value *reached[TB_ENTRY_KINDS];   // each is a queue too
    tb_texts asked[TB_ENTRY_KINDS];
    const tb_value *fight_values; // NULL unless an object
    tb_texts named_fight_values;
    bool takes_every_fight_value, takes_every_table, has_missed, computes_names;
} search;

static bool is_a(const tb_value *value, tb_value_type type)
{
    return value && value->type == type;
}

// A formula's key has its parameters after its name.
static const char *name_in_key(tb_arena *arena, tb_entry_kind kind, const char *key)
{
    if (kind != TB_FORMULAS)
        return key;
    while (tb_space_length(key))
        key += tb_space_length(key);
    size_t length = 0;
    while (key[length] && key[length] != '(' && !tb_space_length(key + length))
        length++;
    return key[length] ? tb_copy_text(arena, key, length) : key;
}

const tb_entry_index *tb_index_entries(tb_field game)
{
    tb_entry_index *index = TB_NEW(game.arena, tb_entry_index);
    for (tb_entry_kind kind = 0; kind < TB_ENTRY_KINDS; kind++) {
        const tb_value *entries = index->entries[kind] = tb_get(game.value, collections[kind]);
        int count = is_a(entries, TB_OBJECT) ? entries->count : 0;
        index->names[kind].arena = game.arena;
        index->positions[kind] = TB_ARRAY(game.arena, int, count);
        for (int i = 0; i < count; i++)
            index->positions[kind]
                            [tb_text_number(&index->names[kind], name_in_key(game.arena, kind, entries->keys[i]))] = i;
    }
    return index;
}

void tb_demand(tb_demands *demands, tb_entry_kind kind, const char *name)
{
    tb_texts *names = &demands->names[kind];
    if (tb_find_text(names, name) >= 0)
        return;
    tb_text_number(names, tb_copy_text(names->arena, name, strlen(name)));
    demands->count++;
}

// A change may have added to the entries that were indexed, or put others in their place. -1 if there is none.
static int position_of(const search *it, tb_entry_kind kind, const char *name)
{
    const tb_value *all = it->all[kind];
    int number = tb_find_text(&it->index->names[kind], name);
    int position = number < 0 ? -1 : it->index->positions[kind][number];
    if (all == it->index->entries[kind] ||
        (position >= 0 && position < all->count &&
         tb_same_text(all->keys[position], it->index->entries[kind]->keys[position])))
        return position;
    for (int i = 0; i < all->count; i++)
        if (strstr(all->keys[i], name) && tb_same_text(name_in_key(it->arena, kind, all->keys[i]), name))
            return i;
    return -1;
}

// False if the name is new to the search, and no entry has it.
static bool reach(search *it, tb_entry_kind kind, const char *name)
{
    if (!it->all[kind] || tb_find_text(&it->asked[kind], name) >= 0)
        return true;
    tb_text_number(&it->asked[kind], name);
    int position = position_of(it, kind, name);
    if (position >= 0)
        tb_put(it->arena, it->reached[kind], it->all[kind]->keys[position], it->all[kind]->items[position]);
    return position >= 0;
}

// A name that must exist. If it does not, the nearest is kept for the refusal to suggest.
static void require(search *it, tb_entry_kind kind, const char *name)
{
    if (reach(it, kind, name) || it->has_missed)
        return;
    it->has_missed = true;
    const char *nearest = tb_nearest_name(name, it->all[kind]->keys, it->all[kind]->count);
    if (nearest)
        reach(it, kind, nearest);
}

// One name, or a list of them.
static void require_each(search *it, tb_entry_kind kind, const tb_value *names)
{
    if (is_a(names, TB_TEXT))
        require(it, kind, names->text);
    for (int i = 0; is_a(names, TB_LIST) && i < names->count; i++)
        require_each(it, kind, names->items[i]);
}

const char *tb_name_of_part(const tb_syntax *part)
{
    if (part->kind == TB_SYNTAX_INDEX)
        return part->parts[1]->kind == TB_SYNTAX_TEXT ? part->parts[1]->text : NULL;
    return part->kind == TB_SYNTAX_MEMBER ? part->text : NULL;
}

const tb_syntax *tb_naming_argument(const tb_syntax *call, tb_entry_kind *kind)
{
    bool strikes = tb_same_text(call->text, "strike");
    int position = strikes ? 2 : 1;
    *kind = strikes || tb_same_text(call->text, "use") ? TB_ACTIONS : TB_STATUSES;
    static const char *const of_statuses[] = {"has",       "apply",    "cure",      "turns_of",
                                              "stacks_of", "power_of", "source_of", NULL};
    bool names = *kind == TB_ACTIONS || tb_is_listed(of_statuses, call->text);
    return names && position < call->count ? call->parts[position] : NULL;
}

static bool is_the_tables(const tb_syntax *syntax)
{
    return syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, "tables");
}

static bool is_the_fight(const search *it, const tb_syntax *syntax)
{
    return it->fight_values && syntax->kind == TB_SYNTAX_NAME && tb_same_text(syntax->text, "fight");
}

static void search_syntax(search *it, const tb_syntax *syntax)
{
    if (tb_name_of_part(syntax) && is_the_fight(it, syntax->parts[0])) {
        tb_text_number(&it->named_fight_values, tb_name_of_part(syntax));
        return;
    }
    it->takes_every_fight_value |= is_the_fight(it, syntax);
    if (tb_name_of_part(syntax) && is_the_tables(syntax->parts[0])) {
        require(it, TB_TABLES, tb_name_of_part(syntax));
        return;
    }
    it->takes_every_table |= is_the_tables(syntax);
    tb_entry_kind kind = TB_ACTIONS;
    const tb_syntax *named = syntax->kind == TB_SYNTAX_CALL ? tb_naming_argument(syntax, &kind) : NULL;
    if (named && it->all[TB_FORMULAS] && position_of(it, TB_FORMULAS, syntax->text) >= 0)
        named = NULL; // the designer's own formula of that name is called
    if (named && named->kind == TB_SYNTAX_TEXT)
        require(it, kind, named->text);
    else if (named)
        it->computes_names = true;
    if (syntax->kind == TB_SYNTAX_NAME || (syntax->kind == TB_SYNTAX_CALL && !tb_find_builtin(syntax->text)))
        reach(it, TB_FORMULAS, syntax->text);
    for (int i = 0; i < syntax->count; i++)
        search_syntax(it, syntax->parts[i]);
}

// Every text in the value, which may be NULL, is taken for a formula.
static void search_formulas(search *it, const tb_value *value)
{
    if (is_a(value, TB_TEXT) &&
        (it->all[TB_FORMULAS] || it->all[TB_TABLES] || it->fight_values || strchr(value->text, '('))) {
        tb_error ignored = {0};
        search_syntax(it, tb_parse_formula(value->text, "", it->arena, &ignored)->root);
    }
    for (int i = 0; value && i < value->count; i++)
        search_formulas(it, value->items[i]);
}

static void search_policy(search *it, const tb_value *policy)
{
    if (is_a(policy, TB_TEXT))
        require(it, TB_ACTIONS, policy->text);
    for (int i = 0; is_a(policy, TB_LIST) && i < policy->count; i++)
        search_policy(it, policy->items[i]);
    const tb_value *use = tb_get(policy, "use");
    for (int i = 0; is_a(use, TB_OBJECT) && i < use->count; i++) {
        require(it, TB_ACTIONS, use->keys[i]);
        search_formulas(it, use->items[i]);
    }
    for (int i = 0; is_a(use, TB_LIST) && i < use->count; i++) {
        require_each(it, TB_ACTIONS, tb_get(use->items[i], "action"));
        search_formulas(it, tb_get(use->items[i], "when"));
        search_formulas(it, tb_get(use->items[i], "weight"));
    }
    require_each(it, TB_ACTIONS, use);
    require_each(it, TB_ACTIONS, tb_get(policy, "optimal"));
    require_each(it, TB_ACTIONS, tb_get(policy, "learned"));
    search_formulas(it, tb_get(policy, "when"));
}

// A stat block, a side, or a list of sides.
static void search_blocks(search *it, const tb_value *blocks)
{
    for (int i = 0; blocks && i < blocks->count; i++) {
        const tb_value *item = blocks->items[i];
        const char *key = blocks->type == TB_OBJECT ? blocks->keys[i] : NULL;
        if (!key)
            search_blocks(it, item);
        else if (tb_same_name(key, "policy"))
            search_policy(it, item);
        else if (tb_same_name(key, "statuses"))
            require_each(it, TB_STATUSES, item);
        else if (tb_same_name(key, "target") || tb_same_name(key, "mistakes") ||
                 (is_a(item, TB_TEXT) && item->text[0] == '='))
            search_formulas(it, item);
    }
}

static void search_applications(search *it, const tb_value *applied)
{
    if (is_a(applied, TB_TEXT))
        require(it, TB_STATUSES, applied->text);
    for (int i = 0; applied && i < applied->count; i++) {
        if (applied->type == TB_LIST || tb_same_text(applied->keys[i], "status"))
            search_applications(it, applied->items[i]);
        else
            search_formulas(it, applied->items[i]);
    }
}

static bool is_label(const char *key)
{
    return tb_same_text(key, "title") || tb_same_text(key, "description") || tb_same_text(key, "tags") ||
           tb_same_text(key, "values");
}

static void search_entry(search *it, const tb_value *entry)
{
    if (!is_a(entry, TB_OBJECT))
        search_formulas(it, entry);
    for (int i = 0; is_a(entry, TB_OBJECT) && i < entry->count; i++) {
        if (tb_same_text(entry->keys[i], "apply"))
            search_applications(it, entry->items[i]);
        else if (tb_same_text(entry->keys[i], "force"))
            require_each(it, TB_ACTIONS, entry->items[i]);
        else if (tb_same_text(entry->keys[i], "cure"))
            require_each(it, TB_STATUSES, entry->items[i]);
        else if (!is_label(entry->keys[i]))
            search_formulas(it, entry->items[i]);
    }
}

static void search_roots(search *it, const tb_value *scenario, const tb_demands *demands)
{
    const tb_value *rules = tb_get(scenario, "rules");
    reach(it, TB_ACTIONS, "attack");
    for (tb_entry_kind kind = TB_ACTIONS; kind <= TB_STATUSES; kind++)
        for (int i = 0; i < demands->names[kind].count; i++)
            require(it, kind, demands->names[kind].texts[i]);
    search_blocks(it, tb_get(scenario, "player"));
    search_blocks(it, tb_get(scenario, "enemy"));
    search_blocks(it, tb_get(scenario, "waves"));
    search_blocks(it, tb_get(rules, "defaults"));
    search_formulas(it, tb_get(rules, "order"));
    search_formulas(it, tb_get(rules, "moves"));
    search_formulas(it, tb_get(rules, "between_waves"));
    search_formulas(it, tb_get(scenario, "metrics"));
    search_formulas(it, tb_get(scenario, "scripts"));
    require_each(it, TB_ACTIONS, tb_get(rules, "banned"));
}

static void search_what_is_reached(search *it)
{
    int searched[TB_TABLES] = {0};
    for (int kind = 0; kind < TB_TABLES;) {
        if (searched[kind] == it->reached[kind]->count) {
            kind++;
            continue;
        }
        search_entry(it, it->reached[kind]->items[searched[kind]++]);
        kind = 0;
    }
}

// If a name is missing, the nearest is kept for the refusal to suggest.
static const tb_value *with_named_fight_values(search *it, const tb_value *rules)
{
    const tb_value *all = it->fight_values;
    if (!all || it->takes_every_fight_value)
        return rules;
    tb_value *named = tb_object(it->arena), *narrowed = tb_copy_shallow(it->arena, rules);
    for (int i = 0; i < all->count; i++)
        if (tb_find_text(&it->named_fight_values, all->keys[i]) >= 0)
            tb_put(it->arena, named, all->keys[i], all->items[i]);
    for (int i = 0; named->count < it->named_fight_values.count && i < it->named_fight_values.count; i++) {
        if (tb_get(named, it->named_fight_values.texts[i]))
            continue;
        const char *nearest = tb_nearest_name(it->named_fight_values.texts[i], all->keys, all->count);
        nearest = nearest ? nearest : all->keys[0];
        tb_set(it->arena, named, nearest, tb_get(all, nearest));
        break;
    }
    tb_set(it->arena, narrowed, "fight", named);
    return narrowed;
}

// A collection of which nothing is used is left out, so that a fight is the same whether or not the game has one.
tb_closure tb_closure_of(const tb_entry_index *index, const tb_value *fight, const tb_demands *demands, tb_arena *arena)
{
    search it = {arena, .index = index};
    for (int kind = 0; kind < TB_ENTRY_KINDS; kind++) {
        const tb_value *all = tb_get(fight, collections[kind]);
        it.all[kind] = is_a(all, TB_OBJECT) ? all : NULL;
        it.reached[kind] = tb_object(arena);
        it.asked[kind].arena = arena;
    }
    const tb_value *fight_values = tb_get(tb_get(fight, "rules"), "fight");
    it.fight_values = is_a(fight_values, TB_OBJECT) && fight_values->count ? fight_values : NULL;
    it.named_fight_values.arena = arena;
    search_roots(&it, fight, demands);
    search_what_is_reached(&it);
    tb_value *part = tb_object(arena);
    for (int i = 0; i < fight->count; i++) {
        int kind = 0;
        while (kind < TB_ENTRY_KINDS && !(it.all[kind] && tb_same_text(fight->keys[i], collections[kind])))
            kind++;
        if (tb_same_text(fight->keys[i], "rules"))
            tb_put(arena, part, fight->keys[i], with_named_fight_values(&it, fight->items[i]));
        else if (kind == TB_ENTRY_KINDS || (kind == TB_TABLES && it.takes_every_table))
            tb_put(arena, part, fight->keys[i], fight->items[i]);
        else if (it.reached[kind]->count)
            tb_put(arena, part, fight->keys[i], it.reached[kind]);
    }
    return (tb_closure){part, it.computes_names};
}
