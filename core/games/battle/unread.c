// The stats and actions of a battle that nothing uses. One that was plainly meant to count is refused: a defence, or a
// near miss of a name that would count in its place. The rest are warned of, unless `rules.ignore` lists them.
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/battle.h"
#include "games/battle/read/synonyms.h"

enum { MOST_NAMES_LISTED = 12 };

typedef struct stat_note {
    bool is_ignored, is_listed, knows_the_alike;
    int *alike; // stats that formulas read, and for which this one could be a slip
    int alike_count;
} stat_note;

typedef struct review {
    tb_battle *battle;
    const tb_rule_mentions *found;
    tb_error *error;
    const char **bare_names, **usual_keys; // for each stat, once needed
    stat_note *notes;                      // for each stat
    const char *listed, *first_path;
    int listed_count;
} review;

// A stat block, or the defaults if `block` is NULL.
typedef struct holder {
    const tb_stat_block *block;
    int roster, position;
} holder;

// A database has no program to show who reads what, so a stat that any formula reads is read of everyone.
static int uses_in_database(const tb_battle *battle, int stat)
{
    const tb_stat_mentions *mentions = &battle->mentions.stats[stat];
    bool is_built_in = stat == TB_STAT_CRIT_MULT && battle->rules.actions->built_in_damage;
    return (stat <= TB_STAT_MAX_HP || mentions->read_on_entry || mentions->read_in_play ? TB_READ : 0) |
           (is_built_in ? TB_READ_BY_BUILT_IN : 0);
}

int tb_stat_uses(const tb_battle *battle, int roster, int block, int stat)
{
    if (battle->rules.extent == TB_DATABASE)
        return uses_in_database(battle, stat);
    int uses = battle->range_analysis[roster].uses[block * battle->rules.stat_count + stat];
    return stat <= TB_STAT_MAX_HP ? uses | TB_READ : uses;
}

int tb_stat_uses_by_all(const tb_battle *battle, int stat, bool only_defaulted)
{
    if (battle->rules.extent == TB_DATABASE)
        return uses_in_database(battle, stat);
    int uses = 0;
    for (int roster = 0; roster < battle->rules.roster_count; roster++)
        for (int block = 0; block < battle->rules.rosters[roster].block_count; block++)
            if (!only_defaulted || !tb_find_entry(&battle->rules.rosters[roster].blocks[block].stats, stat))
                uses |= tb_stat_uses(battle, roster, block, stat);
    return uses;
}

static bool is(const char *key, const char *wanted)
{
    return key && wanted && strcmp(key, wanted) == 0;
}

// Short names of the designer's own, such as `str` and `star`, are too often one letter apart.
static bool is_typo(const char *bare, const char *meant, bool is_built_in)
{
    size_t length = strlen(bare), meant_length = strlen(meant);
    if (bare[0] != meant[0] || length > meant_length + 1 || meant_length > length + 1 ||
        !(is_built_in || meant_length >= 5 || length == meant_length))
        return false;
    tb_arena *arena = tb_arena_new();
    bool is_near = tb_is_misspelling(arena, bare, meant);
    tb_arena_free(arena);
    return is_near;
}

// A usual name of a defence with a letter doubled or a word such as `value` after it, or a misspelt `defense`.
static bool sounds_like_a_defence(tb_arena *arena, const char *bare)
{
    static const char *const endings[] = {"value", "val", "stat", "points", "pts", "rating", "score", "値"};
    char *stem = tb_format(arena, "%s", bare), *end = stem;
    size_t length = strlen(stem);
    for (int i = 0; i < TB_COUNT(endings); i++)
        if (length > strlen(endings[i]) && strcmp(bare + length - strlen(endings[i]), endings[i]) == 0)
            stem[length - strlen(endings[i])] = '\0';
    if (tb_usual_key(stem))
        return is(tb_usual_key(stem), "def");
    if (is_typo(stem, "defense", true) || is_typo(stem, "defence", true))
        return true;
    for (const char *at = stem; *at; at++)
        if (at[0] != at[1])
            *end++ = *at;
    *end = '\0';
    return strlen(stem) > 2 && is(tb_usual_key(stem), "def");
}

static void name_stats(review *it)
{
    const tb_rules *rules = &it->battle->rules;
    tb_arena *arena = it->battle->model.arena;
    if (it->bare_names)
        return;
    it->bare_names = TB_ARRAY(arena, const char *, rules->stat_count);
    it->usual_keys = TB_ARRAY(arena, const char *, rules->stat_count);
    for (int stat = 0; stat < rules->stat_count; stat++) {
        it->bare_names[stat] = tb_bare_name(arena, rules->stat_names[stat]);
        it->usual_keys[stat] = tb_usual_key(it->bare_names[stat]);
        if (!it->usual_keys[stat] && sounds_like_a_defence(arena, it->bare_names[stat]))
            it->usual_keys[stat] = "def";
    }
}

static bool is_read_by_a_formula(const review *it, int stat)
{
    const tb_stat_mentions *mentions = &it->found->stats[stat];
    return stat <= TB_STAT_MAX_HP || mentions->read_on_entry || mentions->read_in_play ||
           (it->found->computes_stat_names && tb_stat_uses_by_all(it->battle, stat, false));
}

static bool is_number(const tb_stat_entry *entry, double number)
{
    return entry && !entry->text && !entry->formula && entry->number == number;
}

// Whether the holder takes the stat from a default, and would play differently with `entry` in its place.
static bool would_count(const review *it, holder whose, const tb_stat_entry *entry, int stat)
{
    const tb_rules *rules = &it->battle->rules;
    const tb_stat_entry *own = tb_find_entry(whose.block ? &whose.block->stats : &rules->defaults, stat);
    if (own && own->path)
        return false;
    bool is_fixed = is_number(entry, entry->number) && !it->found->stats[entry->stat].changed;
    if (is_fixed && stat >= TB_STAT_ACC && stat <= TB_STAT_CRIT_MULT &&
        is_number(whose.block ? tb_entry_of(rules, whose.block, stat) : own, entry->number))
        return false;
    if (!whose.block)
        return stat != TB_STAT_HP && tb_stat_uses_by_all(it->battle, stat, true);
    if (stat == TB_STAT_MAX_HP && !entry->formula &&
        is_number(tb_entry_of(rules, whose.block, TB_STAT_HP), entry->number))
        return false;
    if (stat == TB_STAT_CRIT_MULT && is_number(tb_entry_of(rules, whose.block, TB_STAT_CRIT), 0) &&
        !it->found->stats[TB_STAT_CRIT].changed &&
        tb_stat_uses(it->battle, whose.roster, whose.position, stat) & TB_READ_BY_BUILT_IN)
        return false;
    return tb_stat_uses(it->battle, whose.roster, whose.position, stat);
}

static const stat_note *list_the_alike(review *it, int stat)
{
    stat_note *note = &it->notes[stat];
    for (int other = 0; !note->knows_the_alike && other < it->battle->rules.stat_count; other++)
        if (other != TB_STAT_NAME && other != TB_STAT_ID && is_read_by_a_formula(it, other) &&
            (is(it->usual_keys[stat], it->usual_keys[other]) || is(it->bare_names[stat], it->bare_names[other]) ||
             is_typo(it->bare_names[stat], it->bare_names[other], other < TB_KNOWN_STATS)))
            *TB_PUSH(it->battle->model.arena, note->alike, note->alike_count) = other;
    note->knows_the_alike = true;
    return note;
}

static const char *stat_meant(review *it, holder whose, const tb_stat_entry *entry)
{
    const stat_note *note = list_the_alike(it, entry->stat);
    for (int i = 0; i < note->alike_count; i++)
        if (!(entry->text && note->alike[i] < TB_KNOWN_STATS) && would_count(it, whose, entry, note->alike[i]))
            return it->battle->rules.stat_names[note->alike[i]];
    return NULL;
}

static bool is_among(const char *text, const char *const *names, int count)
{
    for (int i = 0; text && i < count; i++)
        if (tb_same_name(text, names[i]))
            return true;
    return false;
}

static bool has_key(const tb_stat_block *block, const char *key)
{
    for (int i = 0; block && i < block->written->count; i++)
        if (tb_same_name(block->written->keys[i], key))
            return true;
    return false;
}

static bool sounds_like_a_selector(const char *text)
{
    static const char *const words[] = {"first", "random", "weakest", "lowest", "highest"};
    for (int i = 0; text && i < TB_COUNT(words); i++)
        if (strncmp(text, words[i], strlen(words[i])) == 0)
            return true;
    return false;
}

// A sheet's `status` may say "draft" and its `skill` "Fireball", so such a key is a slip only if its value would suit.
static const char *setting_meant(const review *it, holder whose, const tb_stat_entry *entry)
{
    const tb_rules *rules = &it->battle->rules;
    const char *bare = it->bare_names[entry->stat], *text = entry->text;
    bool may_name = text && (it->usual_keys[entry->stat] || bare[0] == 's' || bare[0] == 'p');
    const struct {
        const char *key;
        bool suits;
    } settings[] = {
        {"statuses", may_name && is_among(text, rules->status_names, rules->status_count)},
        {"target", sounds_like_a_selector(text) || (text && is(bare, "targeting"))},
        {"policy", may_name && (is_among(text, rules->action_names + 1, rules->action_count - 1) ||
                                is(text, "optimal") || is(text, "learned"))},
        {"count", !text && !is_number(entry, 1)},
        {"mistakes", !text && !is_number(entry, 0)},
        {"reserve", entry->is_truth && !is_number(entry, 0)},
    };
    for (int i = 0; i < TB_COUNT(settings); i++)
        if (settings[i].suits && !has_key(whose.block, settings[i].key) &&
            (is(it->usual_keys[entry->stat], settings[i].key) || is_typo(bare, settings[i].key, true)))
            return settings[i].key;
    return NULL;
}

static void refuse_defence(const review *it, const tb_stat_entry *entry)
{
    const char *key = entry->key;
    const char *term = tb_format(it->battle->model.arena, strpbrk(key, " -.()%") ? "b['%.100s']" : "b.%.100s", key);
    tb_fail(it->error, "unread_path", entry->path,
            "no formula reads '%.100s', so this defence would not count; read it in actions.attack.damage, as in "
            "\"max(1, a.atk - %s)\", or put \"ignore\": [\"%.100s\"] in `rules` if that is meant",
            key, term, key);
}

// One that is raised or lowered only to sway the fight, unlike a tally such as gold or kills.
static bool is_a_combat_stat(const review *it, int stat)
{
    static const char *const keys[] = {"atk", "def", "acc", "crit", "crit_mult"};
    static const char *const names[] = {"spd",  "speed",   "agi",    "agility", "initiative", "haste", "dex",
                                        "eva",  "evasion", "dodge",  "str",     "strength",   "mat",   "matk",
                                        "mag",  "mdf",     "mdef",   "素早さ",  "すばやさ",   "敏捷",  "敏捷性",
                                        "速度", "回避",    "回避率", "魔力"};
    return is_among(it->usual_keys[stat], keys, TB_COUNT(keys)) ||
           is_among(it->bare_names[stat], names, TB_COUNT(names));
}

static void refuse_if_meant_to_count(review *it, holder whose, const tb_stat_entry *entry)
{
    if (is_read_by_a_formula(it, entry->stat) || entry->stat == TB_STAT_NAME || entry->stat == TB_STAT_ID)
        return;
    name_stats(it);
    const char *meant = stat_meant(it, whose, entry);
    meant = meant ? meant : setting_meant(it, whose, entry);
    if (meant)
        tb_fail(it->error, "unread_path", entry->path,
                "nothing reads '%.100s'; did you mean '%.100s'? Rename it, or put \"ignore\": [\"%.100s\"] in `rules` "
                "if it is meant to change nothing",
                entry->key, meant, entry->key);
    else if (is(it->usual_keys[entry->stat], "def") && !entry->text && !entry->is_truth &&
             (!is_number(entry, 0) || it->found->stats[entry->stat].changed))
        refuse_defence(it, entry);
    else if (it->found->stats[entry->stat].changed && is_a_combat_stat(it, entry->stat))
        tb_fail(it->error, "unread_path", it->found->stats[entry->stat].changed->path,
                "changing '%.100s' does nothing, since no formula reads it; read it in an action or in rules.order, as "
                "in {\"by\": \"a.spd\"}, or put \"ignore\": [\"%.100s\"] in `rules` if that is meant",
                entry->key, entry->key);
}

static void list_for_warning(review *it, const tb_stat_entry *entry)
{
    if (it->notes[entry->stat].is_listed)
        return;
    it->notes[entry->stat].is_listed = true;
    tb_arena *arena = it->battle->model.arena;
    if (it->listed_count == 0) {
        it->first_path = entry->path;
        it->listed = tb_format(arena, "'%.100s'", entry->key);
    } else if (it->listed_count <= MOST_NAMES_LISTED) {
        it->listed = it->listed_count < MOST_NAMES_LISTED ? tb_format(arena, "%s, '%.100s'", it->listed, entry->key)
                                                          : tb_format(arena, "%s, …", it->listed);
    }
    it->listed_count++;
}

// `is_used` may be true of a stat that only its own assignments read.
static void review_stat(review *it, holder whose, const tb_stat_entry *entry, bool is_used)
{
    if (!entry->path || tb_failed(it->error))
        return;
    if (!is_used)
        tb_add_unread(&it->battle->model, entry->path, NULL, NULL);
    if (it->notes[entry->stat].is_ignored || it->battle->rules.extent == TB_ENCOUNTER)
        return;
    refuse_if_meant_to_count(it, whose, entry);
    // A default that every unit overrides does no harm.
    bool is_idle = !is_used && (whose.block || !tb_stat_uses_by_all(it->battle, entry->stat, false));
    bool is_only_changed = it->found->stats[entry->stat].changed && !is_read_by_a_formula(it, entry->stat);
    if (!entry->text && (is_idle || is_only_changed))
        list_for_warning(it, entry);
}

static void review_stats(review *it)
{
    tb_battle *battle = it->battle;
    const tb_rules *rules = &battle->rules;
    for (int roster = 0; roster < rules->roster_count; roster++) {
        for (int position = 0; position < rules->rosters[roster].block_count; position++) {
            const tb_stat_block *block = &rules->rosters[roster].blocks[position];
            for (int i = 0; block->count && i < block->stats.count; i++)
                review_stat(it, (holder){block, roster, position}, &block->stats.entries[i],
                            tb_stat_uses(battle, roster, position, block->stats.entries[i].stat));
        }
    }
    for (int i = 0; i < rules->defaults.count; i++)
        review_stat(it, (holder){0}, &rules->defaults.entries[i],
                    tb_stat_uses_by_all(battle, rules->defaults.entries[i].stat, true));
    if (it->listed)
        tb_warn(battle->model.arena, battle->model.warnings, "unused_stat", it->first_path,
                tb_message(battle->model.arena,
                           "nothing reads %s here; to make a stat count, use it in a formula such as "
                           "actions.attack.damage, and otherwise list it in rules.ignore",
                           it->listed));
}

static bool sounds_like_the_attack(tb_arena *arena, const char *name)
{
    static const char *const names[] = {"basicattack", "normalattack", "defaultattack",
                                        "autoattack",  "通常攻撃",     "たたかう"};
    const char *bare = tb_bare_name(arena, name);
    return is(tb_usual_key(bare), "atk") || is_typo(bare, "attack", true) || is_among(bare, names, TB_COUNT(names));
}

static void review_actions(const review *it)
{
    tb_model *model = &it->battle->model;
    const tb_rules *rules = &it->battle->rules;
    bool is_built_in = !tb_get(tb_get(model->scenario, "actions"), "attack");
    for (int i = is_built_in; i < rules->action_count; i++) {
        const tb_action *action = &rules->actions[i];
        if (tb_is_action_named(it->found, i) || tb_is_ignored(rules, action->name))
            continue;
        if (is_built_in && it->found->is_chosen[0] && sounds_like_the_attack(model->arena, action->name))
            tb_fail(it->error, "unread_path", action->path,
                    "no policy names '%.100s', so units would use the built-in attack; call it 'attack' to replace "
                    "that, or give a unit \"policy\": [\"%.100s\"]",
                    action->name, action->name);
        tb_warn(model->arena, model->warnings, "unused_action", action->path,
                tb_message(model->arena,
                           "no policy or strike() names '%.100s', so it is never used; add it to a unit's `policy`, or "
                           "list it in rules.ignore",
                           action->name));
    }
}

void tb_review_the_unread(tb_battle *battle, tb_error *error)
{
    review it = {battle, &battle->mentions, error,
                 .notes = TB_ARRAY(battle->model.arena, stat_note, battle->rules.stat_count)};
    for (int stat = 0; stat < battle->rules.stat_count; stat++)
        it.notes[stat].is_ignored = tb_is_ignored(&battle->rules, battle->rules.stat_names[stat]);
    if (battle->rules.extent != TB_ENCOUNTER)
        review_actions(&it);
    review_stats(&it);
}
