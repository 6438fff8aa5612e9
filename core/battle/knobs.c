// The numbers of a battle that a designer may turn.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "battle/battle.h"

static bool is_plain_number(const tb_stat_entry *entry)
{
    return entry && !entry->text && !entry->formula && !entry->is_truth && entry->stat != TB_STAT_NAME &&
           entry->stat != TB_STAT_ID;
}

static tb_knob knob_for(const tb_stat_entry *entry, int uses)
{
    tb_knob knob = {.value = entry->number, .low = -DBL_MAX, .high = DBL_MAX, .whole = entry->stat <= TB_STAT_MAX_HP};
    if (knob.whole) {
        knob.low = 1;
        knob.high = TB_MOST_HP;
    } else if (uses & TB_READ_BY_BUILT_IN && entry->stat != TB_STAT_CRIT_MULT) {
        knob.low = 0;
        knob.high = entry->stat == TB_STAT_ATK ? DBL_MAX : 1;
    }
    if (uses & TB_READ_BY_BUILT_IN && !knob.whole && entry->stat != TB_STAT_ATK)
        knob.use = entry->stat == TB_STAT_CRIT_MULT ? TB_KNOB_MULTIPLIER : TB_KNOB_CHANCE;
    return knob;
}

// A path can use a label only if it picks out this block alone, and could not be taken for a position.
static bool picks_out(const tb_roster *roster, const tb_stat_block *block, const char *label)
{
    if (!label || !label[strspn(label, "0123456789")])
        return false;
    for (const tb_stat_block *other = roster->blocks; other < roster->blocks + roster->block_count; other++)
        if (other != block &&
            ((other->id && tb_same_name(other->id, label)) || (other->name && tb_same_name(other->name, label))))
            return false;
    return true;
}

static const char *friendly_path(const tb_roster *roster, const tb_stat_block *block, tb_arena *arena)
{
    const char *label = picks_out(roster, block, block->id)     ? block->id
                        : picks_out(roster, block, block->name) ? block->name
                                                                : NULL;
    return tb_place_of(roster->is_list && label ? tb_path_key(arena, roster->path, label) : block->path);
}

static void bound_hp_by_its_pair(const tb_rules *rules, const tb_stat_block *block, int stat, tb_knob *knob)
{
    const tb_stat_entry *other = stat <= TB_STAT_MAX_HP ? tb_entry_of(rules, block, TB_STAT_MAX_HP - stat) : NULL;
    if (is_plain_number(other))
        *(stat == TB_STAT_HP ? &knob->high : &knob->low) = other->number;
}

// These are turned only when asked for by name.
static void add_setting_knob(tb_model *model, const char *parent, const char *block_path, const char *key, tb_knob knob)
{
    knob.path = tb_path_key(model->arena, parent, key);
    knob.place = tb_path_key(model->arena, tb_place_of(block_path), key);
    tb_add_knob(model, knob);
}

static void add_setting_knobs(tb_model *model, const tb_stat_block *block, const char *parent)
{
    const tb_formula *mistakes = block->policy.mistakes;
    add_setting_knob(model, parent, block->path, "count",
                     (tb_knob){.value = block->count, .low = 1, TB_MOST_UNITS, .whole = true});
    if (!mistakes || mistakes->root->kind == TB_SYNTAX_NUMBER)
        add_setting_knob(model, parent, block->path, "mistakes",
                         (tb_knob){.value = mistakes ? mistakes->root->number : 0, .low = 0, .high = 1});
}

static void add_block_knobs(tb_battle *battle, int roster, int position)
{
    const tb_stat_block *block = &battle->rules.rosters[roster].blocks[position];
    tb_arena *arena = battle->model.arena;
    const char *parent = friendly_path(&battle->rules.rosters[roster], block, arena);
    for (int stat = 0; stat < battle->rules.stat_count; stat++) {
        int uses = tb_stat_uses(battle, roster, position, stat);
        const tb_stat_entry *entry = uses ? tb_entry_of(&battle->rules, block, stat) : NULL;
        if (!is_plain_number(entry))
            continue;
        tb_knob knob = knob_for(entry, uses);
        knob.path = tb_path_key(arena, parent, entry->key);
        knob.place = tb_path_key(arena, tb_place_of(block->path), entry->key);
        knob.given = tb_find_entry(&block->stats, stat) != NULL;
        bound_hp_by_its_pair(&battle->rules, block, stat, &knob);
        tb_add_knob(&battle->model, knob);
    }
    add_setting_knobs(&battle->model, block, parent);
}

void tb_list_battle_knobs(tb_model *model)
{
    tb_battle *battle = (tb_battle *)model;
    const tb_rules *rules = &battle->rules;
    for (int roster = 0; roster < rules->roster_count; roster++)
        for (int block = 0; block < rules->rosters[roster].block_count; block++)
            add_block_knobs(battle, roster, block);
    for (const tb_stat_entry *entry = rules->defaults.entries; entry < rules->defaults.entries + rules->defaults.count;
         entry++) {
        int uses = tb_stat_uses_by_all(battle, entry->stat, true);
        if (!uses || !is_plain_number(entry))
            continue;
        tb_knob knob = knob_for(entry, uses);
        knob.path = knob.place = tb_path_key(model->arena, "rules.defaults", entry->key);
        knob.given = entry->path != NULL;
        tb_add_knob(model, knob);
    }
    for (const tb_team_value *value = rules->team; value < rules->team + rules->team_count; value++)
        add_setting_knob(model, "rules.team", "scenario.rules.team", value->name,
                         (tb_knob){.value = value->start, .low = -DBL_MAX, .high = DBL_MAX});
    tb_add_param_knobs(model, &rules->library);
}
