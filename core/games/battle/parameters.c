// The numbers of a battle that a designer may turn.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/battle.h"
#include "games/battle/read/fields.h"
#include "math/number.h"

static void note_stats(tb_usage *usage, const tb_stat_list *stats)
{
    for (const tb_stat_entry *entry = stats->entries; entry < TB_END(stats->entries, stats->count); entry++) {
        tb_note_stat_formula(usage, entry->key, entry->formula);
        tb_note_stat_value(usage, entry->key, entry->number);
    }
}

typedef struct usage_walk {
    tb_usage *usage;
    const tb_rules *rules;
} usage_walk;

static void note_site(void *context, const tb_formula_site *site)
{
    const usage_walk *walk = context;
    const char *gives = site->modifier ? walk->rules->stat_names[site->modifier->stat] : site->row->gives;
    if (gives)
        tb_note_stat_formula(walk->usage, gives, site->formula);
    else
        tb_note_formula(walk->usage, site->formula, site->roles);
    if (!site->cost)
        return;
    const char *purse = site->cost->stat ? site->cost->stat : walk->rules->team_names[site->cost->team_value];
    const tb_syntax *amount = site->formula->root;
    tb_note_stat_use(walk->usage, purse, TB_AS_TALLY);
    tb_note_stat_value(walk->usage, purse, amount->kind == TB_SYNTAX_NUMBER ? amount->number : 0);
}

static tb_usage *usage_of(const tb_rules *rules, tb_arena *arena)
{
    tb_usage *usage = tb_usage_new(arena, &rules->library);
    tb_note_stat_use(usage, "hp", TB_AS_AMOUNT);
    tb_note_stat_use(usage, "max_hp", TB_AS_AMOUNT);
    note_stats(usage, &rules->defaults);
    for (int roster = 0; roster < rules->roster_count; roster++)
        for (int block = 0; block < rules->rosters[roster].block_count; block++)
            note_stats(usage, &rules->rosters[roster].blocks[block].stats);
    tb_walk_battle_formulas(rules, (tb_formula_visitor){note_site, &(usage_walk){usage, rules}});
    return usage;
}

static bool is_plain_number(const tb_stat_entry *entry)
{
    return entry && !entry->text && !entry->formula && !entry->is_truth && entry->stat != TB_STAT_NAME &&
           entry->stat != TB_STAT_ID;
}

static bool is_parameter(const tb_stat_entry *entry)
{
    return is_plain_number(entry) || (entry && entry->formula);
}

// The stats that a roster enters with, for each block and then each stat.
typedef struct entering_stat {
    double number; // NaN if it is rolled
    bool is_text;
} entering_stat;

// False if any is a formula.
static bool copy_written_stats(const tb_rules *rules, const tb_roster *roster, entering_stat *stats)
{
    for (int block = 0; block < roster->block_count; block++) {
        for (int stat = 0; roster->blocks[block].count && stat < rules->stat_count; stat++) {
            const tb_stat_entry *entry = tb_entry_of(rules, &roster->blocks[block], stat);
            if (entry && entry->formula)
                return false;
            if (entry)
                stats[block * rules->stat_count + stat] = (entering_stat){
                    stat <= TB_STAT_MAX_HP ? tb_round(entry->number) : entry->number, entry->text != NULL};
        }
    }
    return true;
}

static void copy_stats_of_form(const tb_rules *rules, const tb_stat_block *form, entering_stat *stats)
{
    for (int stat = 0; stat < rules->stat_count; stat++) {
        const tb_stat_entry *entry = tb_entry_of(rules, form, stat);
        if (entry)
            stats[stat] = (entering_stat){entry->formula ? NAN : entry->number, entry->text != NULL};
    }
}

static const entering_stat *work_out_stats(tb_battle *battle, int roster)
{
    const tb_roster *of = &battle->rules.rosters[roster];
    int stat_count = battle->rules.stat_count;
    entering_stat *stats = TB_ARRAY(battle->model.arena, entering_stat, of->block_count * stat_count);
    for (int block = 0; block < of->block_count; block++)
        if (battle->range_analysis[roster].takers[block])
            copy_stats_of_form(&battle->rules, &of->blocks[block], stats + (ptrdiff_t)block * stat_count);
    if (copy_written_stats(&battle->rules, of, stats))
        return stats;
    tb_error error = {0};
    tb_builder builder;
    tb_builder_begin(&builder, tb_arena_new(), &error);
    tb_fight fight = {&builder, &battle->rules, .range_analysis = battle->range_analysis, .is_lean = true};
    const tb_side *side = tb_enter_side(&fight, roster);
    for (int unit = 0; unit < of->unit_count && !tb_failed(&error); unit++) {
        for (int stat = 0; stat < stat_count; stat++) {
            const tb_start *start = &side->stats[stat].starts[unit];
            double number = tb_is_constant(&builder, start->value) ? tb_constant_at(&builder, start->value) : NAN;
            stats[of->blocks_of_units[unit] * stat_count + stat] = (entering_stat){number, start->is_text};
        }
    }
    tb_arena *arena = builder.arena;
    tb_builder_end(&builder);
    tb_arena_free(arena);
    return stats;
}

static tb_parameter parameter_for(tb_usage *usage, const tb_stat_entry *entry, int uses)
{
    tb_parameter parameter = {
        .value = entry->number, .low = -DBL_MAX, .high = DBL_MAX, .whole = entry->stat <= TB_STAT_MAX_HP};
    if (entry->formula) {
        parameter.is_formula = true;
        parameter.value = parameter.worked_out = NAN;
    }
    if (parameter.whole) {
        parameter.low = 1;
        parameter.high = TB_MOST_HP;
    } else if (uses & TB_READ_BY_BUILT_IN && entry->stat != TB_STAT_CRIT_MULT) {
        parameter.low = 0;
        parameter.high = entry->stat == TB_STAT_ATK ? DBL_MAX : 1;
    } else if (uses & TB_READ_BY_BUILT_IN && entry->number < TB_LEAST_CRIT_IN_PERCENT) {
        parameter.high = TB_LEAST_CRIT_IN_PERCENT - 1;
    } else if (uses & TB_READ_BY_BUILT_IN && entry->number > TB_MOST_CRIT_IN_PERCENT) {
        parameter.low = TB_MOST_CRIT_IN_PERCENT + 1;
    }
    if (uses & TB_READ_BY_BUILT_IN && !parameter.whole && entry->stat != TB_STAT_ATK)
        parameter.use = entry->stat == TB_STAT_CRIT_MULT ? TB_PARAMETER_MULTIPLIER : TB_PARAMETER_CHANCE;
    else if (!parameter.whole)
        tb_classify_stat(usage, entry->key, &parameter);
    return parameter;
}

// A path can use a label only if it picks out this block alone, and could not be taken for a position.
static bool picks_out(const tb_roster *roster, const tb_stat_block *block, const char *label)
{
    if (!label || !label[strspn(label, "0123456789")])
        return false;
    for (const tb_stat_block *other = roster->blocks; other < TB_END(roster->blocks, roster->block_count); other++)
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

// An `hp` that is raised takes an equal `max_hp` with it, so only a greater one is a limit.
static void bound_hp_by_its_pair(const tb_rules *rules, const tb_stat_block *block, int stat, tb_parameter *parameter)
{
    const tb_stat_entry *other = stat <= TB_STAT_MAX_HP ? tb_entry_of(rules, block, TB_STAT_MAX_HP - stat) : NULL;
    if (is_plain_number(other) && (stat != TB_STAT_HP || other->number != parameter->worked_out))
        *(stat == TB_STAT_HP ? &parameter->high : &parameter->low) = other->number;
}

// These are turned only when asked for by name.
static void add_setting_parameter(tb_model *model, const char *parent, const char *block_path, const char *key,
                                  tb_parameter parameter)
{
    parameter.path = tb_path_key(model->arena, parent, key);
    parameter.place = tb_path_key(model->arena, tb_place_of(block_path), key);
    tb_add_parameter(model, parameter);
}

static void add_setting_parameters(tb_model *model, const tb_stat_block *block, const char *parent)
{
    const tb_formula *mistakes = block->policy.mistakes;
    add_setting_parameter(
        model, parent, block->path, "count",
        (tb_parameter){.value = block->count, .low = 1, TB_MOST_UNITS, .whole = true, .use = TB_PARAMETER_COUNT});
    if (!mistakes || mistakes->root->kind == TB_SYNTAX_NUMBER)
        add_setting_parameter(
            model, parent, block->path, "mistakes",
            (tb_parameter){
                .value = mistakes ? mistakes->root->number : 0, .low = 0, .high = 1, .use = TB_PARAMETER_CHANCE});
}

static void add_block_parameters(tb_battle *battle, tb_usage *usage, int roster, int position,
                                 const entering_stat *stats)
{
    const tb_stat_block *block = &battle->rules.rosters[roster].blocks[position];
    tb_arena *arena = battle->model.arena;
    const char *parent = friendly_path(&battle->rules.rosters[roster], block, arena);
    for (int stat = 0; stat < battle->rules.stat_count; stat++) {
        int uses = tb_stat_uses(battle, roster, position, stat);
        const tb_stat_entry *entry = uses ? tb_entry_of(&battle->rules, block, stat) : NULL;
        if (!is_parameter(entry) || stats[stat].is_text)
            continue;
        tb_parameter parameter = parameter_for(usage, entry, uses);
        parameter.worked_out = stats[stat].number;
        parameter.high =
            parameter.worked_out > parameter.high ? DBL_MAX : parameter.high; // a computed chance may pass 1
        parameter.path = tb_path_key(arena, parent, entry->key);
        parameter.place = tb_path_key(arena, tb_place_of(block->path), entry->key);
        parameter.given = tb_find_entry(&block->stats, stat) != NULL;
        bound_hp_by_its_pair(&battle->rules, block, stat, &parameter);
        tb_add_parameter(&battle->model, parameter);
    }
    add_setting_parameters(&battle->model, block, parent);
}

void tb_list_battle_parameters(tb_model *model)
{
    tb_battle *battle = (tb_battle *)model;
    const tb_rules *rules = &battle->rules;
    tb_usage *usage = usage_of(rules, model->arena);
    bool *is_text = TB_ARRAY(model->arena, bool, rules->stat_count); // for some unit
    for (int roster = 0; roster < rules->roster_count; roster++) {
        const entering_stat *stats = work_out_stats(battle, roster);
        for (int block = 0; block < rules->rosters[roster].block_count; block++, stats += rules->stat_count) {
            add_block_parameters(battle, usage, roster, block, stats);
            for (int stat = 0; stat < rules->stat_count; stat++)
                is_text[stat] |= stats[stat].is_text;
        }
    }
    for (const tb_stat_entry *entry = rules->defaults.entries;
         entry < TB_END(rules->defaults.entries, rules->defaults.count); entry++) {
        int uses = tb_stat_uses_by_all(battle, entry->stat, true);
        if (!uses || !is_parameter(entry) || (entry->formula && is_text[entry->stat]))
            continue;
        tb_parameter parameter = parameter_for(usage, entry, uses);
        parameter.path = parameter.place = tb_path_key(model->arena, "rules.defaults", entry->key);
        parameter.given = entry->path != NULL;
        tb_add_parameter(model, parameter);
    }
    for (const tb_team_value *value = rules->team; value < TB_END(rules->team, rules->team_count); value++) {
        tb_parameter parameter = {.value = value->start, .low = -DBL_MAX, .high = DBL_MAX};
        tb_classify_stat(usage, value->name, &parameter);
        add_setting_parameter(model, "rules.team", "scenario.rules.team", value->name, parameter);
    }
    for (int i = 0; i < rules->fight_names.count; i++) {
        if (rules->fight_values[i].holds_unit || rules->fight_values[i].is_truth)
            continue;
        tb_parameter parameter = {.value = rules->fight_values[i].start, .low = -DBL_MAX, .high = DBL_MAX};
        tb_classify_stat(usage, rules->fight_names.texts[i], &parameter);
        add_setting_parameter(model, "rules.fight", "scenario.rules.fight", rules->fight_names.texts[i], parameter);
    }
    tb_add_classified_params(model, usage);
}
