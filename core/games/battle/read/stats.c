// Stats, as people type them.
#include "games/battle/read/fields.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/synonyms.h"
#include "model/schema.h"

enum { MOST_KEYS_IN_A_BLOCK = 256, MOST_STATS = 512, MOST_STATS_OF_A_DATABASE = 1024 };

static const char *const known_stats[TB_KNOWN_STATS] = {"hp",       "max_hp",    "atk",  "acc", "crit",
                                                        "variance", "crit_mult", "name", "id"};

bool tb_is_reserved(const char *key)
{
    for (int i = 0; i < tb_block_table.count; i++)
        if (tb_same_name(key, tb_block_table.rows[i].key))
            return true;
    return false;
}

// Most names differ in their first letter, whose case is the bit of a space.
int tb_find_stat(const tb_rules *rules, const char *name)
{
    for (int i = 0; i < rules->stat_count; i++)
        if ((*rules->stat_names[i] | ' ') == (*name | ' ') && tb_same_name(rules->stat_names[i], name))
            return i;
    return -1;
}

tb_stat_entry *tb_find_entry(const tb_stat_list *list, int stat)
{
    for (int i = 0; i < list->count; i++)
        if (list->entries[i].stat == stat)
            return &list->entries[i];
    return NULL;
}

const tb_stat_entry *tb_entry_of(const tb_rules *rules, const tb_stat_block *block, int stat)
{
    const tb_stat_entry *own = tb_find_entry(&block->stats, stat);
    return own ? own : tb_find_entry(&rules->defaults, stat);
}

static int add_stat(tb_rules *rules, tb_arena *arena, const char *name, bool given)
{
    int stat = tb_find_stat(rules, name), count = rules->stat_count;
    if (stat < 0) {
        stat = rules->stat_count;
        *TB_PUSH(arena, rules->stat_names, rules->stat_count) = name;
        (void)TB_PUSH(arena, rules->stat_is_given, count);
    }
    rules->stat_is_given[stat] |= given;
    return stat;
}

static const char *setting_like(tb_arena *arena, const char *key)
{
    static const char *const settings[] = {"statuses", "target", "policy"};
    const char *usual = tb_usual_key(tb_bare_name(arena, key));
    for (int i = 0; i < TB_COUNT(settings); i++)
        if (tb_is_misspelling(arena, usual ? usual : key, settings[i]))
            return settings[i];
    return NULL;
}

static tb_stat_entry read_entry(const tb_rules *rules, tb_field field, const char *key, int stat)
{
    const tb_value *value = field.value;
    tb_stat_entry entry = {stat, key, field.path, value->number, .is_truth = value->type == TB_BOOLEAN};
    const char *setting = value->type == TB_LIST || value->type == TB_OBJECT ? setting_like(field.arena, key) : NULL;
    if (setting)
        tb_fail(field.error, "invalid_value", field.path,
                "'%.100s' would be a stat, which cannot hold a list or an object; did you mean '%s'?", key, setting);
    else if (value->type == TB_LIST || value->type == TB_OBJECT)
        tb_field_fail(field, TB_PHRASE("a stat: a number, text, or a formula after `=`"));
    else if (value->type == TB_TEXT && value->text[0] == '=')
        entry.formula = tb_read_cached_formula(rules->library.parse_cache, field);
    else if (value->type == TB_TEXT && !tb_spells_number(value->text, &entry.number))
        entry.text = value->text;
    else if (value->type == TB_TEXT)
        entry.spelling = value->text;
    if (entry.text && stat <= TB_STAT_MAX_HP)
        tb_field_fail(field, TB_PHRASE("a number from 1 to 1000000000, or a formula after `=`"));
    return entry;
}

static void read_stat(tb_rules *rules, tb_stat_list *list, tb_field field, const char *key)
{
    int stat = add_stat(rules, field.arena, key, true);
    int most = rules->extent == TB_DATABASE ? MOST_STATS_OF_A_DATABASE : MOST_STATS;
    const tb_stat_entry *twin = tb_find_entry(list, stat);
    if (key[0] == '$')
        tb_fail(field.error, "unknown_field", field.path,
                "keys that start with $ are reserved; name the stat without it");
    else if (twin)
        tb_fail(field.error, "invalid_value", field.path,
                "'%.100s' and '%.100s' are the same stat, since letter case is ignored; keep one", twin->key, key);
    else if (rules->stat_count > most)
        tb_fail(field.error, "limit_exceeded", field.path, "a scenario has at most %d different stats", most);
    else
        *TB_PUSH(field.arena, list->entries, list->count) = read_entry(rules, field, key, stat);
}

tb_stat_list tb_read_stats(tb_rules *rules, tb_field block)
{
    tb_stat_list list = {0};
    int count = tb_read_named(block, rules->extent == TB_LONE_FIGHT ? MOST_KEYS_IN_A_BLOCK : MOST_STATS_OF_A_DATABASE);
    const int *order = count ? tb_sorted_members(block) : NULL;
    for (int i = 0; i < count && !block.error->code[0]; i++) {
        tb_field field = tb_item(block, order[i]);
        const char *key = block.value->keys[order[i]];
        if (tb_is_reserved(key))
            continue;
        if (field.value)
            read_stat(rules, &list, field, key);
        else if (!tb_is_ignored(rules, key))
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is null; give it a value, or leave it out to take the default", key);
    }
    return list;
}

void tb_read_defaults(tb_rules *rules, tb_field defaults)
{
    for (int stat = 0; stat < TB_KNOWN_STATS; stat++)
        add_stat(rules, defaults.arena, known_stats[stat], stat != TB_STAT_ATK);
    rules->defaults = tb_read_stats(rules, defaults);
    for (int i = 0; tb_field_is(defaults, TB_OBJECT) && i < defaults.value->count; i++)
        if (tb_is_reserved(defaults.value->keys[i]))
            tb_fail(defaults.error, "unknown_field", tb_item(defaults, i).path,
                    "`defaults` holds stats only; put '%s' in each stat block", defaults.value->keys[i]);
    for (const tb_built_in_stat *built_in = tb_battle_schema.built_in_stats; built_in->name; built_in++) {
        int stat = TB_STAT_ACC + (int)(built_in - tb_battle_schema.built_in_stats); // they are in one order
        if (!tb_find_entry(&rules->defaults, stat))
            *TB_PUSH(defaults.arena, rules->defaults.entries, rules->defaults.count) =
                (tb_stat_entry){stat, known_stats[stat], .number = built_in->value.number};
    }
}
