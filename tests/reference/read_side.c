// Reads a side's stat blocks and their policies.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "reader.h"

const char *tb_slow_side_name(int side)
{
    return side == TB_SLOW_PLAYER ? "player" : "enemy";
}

const char *tb_slow_name_of(const tb_slow_block *block)
{
    return block->name ? block->name : tb_slow_side_name(block->side);
}

int tb_slow_find_stat(const tb_slow_block *block, const char *name)
{
    int slot = 0;
    while (slot < block->stat_count && !tb_same_name(block->stats[slot].name, name))
        slot++;
    return slot;
}

// Replaces any stat of that name.
static void set_stat(tb_arena *arena, tb_slow_block *block, const char *name, const tb_value *value)
{
    int slot = tb_slow_find_stat(block, name);
    if (slot == TB_SLOW_STATS)
        tb_slow_unsupported("so many stats", name);
    block->stat_count += slot == block->stat_count;
    tb_slow_stat *stat = &block->stats[slot];
    *stat = (tb_slow_stat){.name = name};
    double number = value->number;
    if (value->type != TB_TEXT || tb_spells_number(value->text, &number))
        stat->start = tb_slow_parse(arena, tb_number(arena, number));
    else if (value->text[0] == '=')
        stat->start = tb_slow_parse(arena, tb_text(arena, value->text + 1));
    else
        stat->text = value->text;
}

static void set_stats(tb_arena *arena, tb_slow_block *block, const tb_value *stats)
{
    static const char *const reserved[] = {"id",     "name",     "description", "count",    "target",
                                           "policy", "mistakes", "reserve",     "statuses", NULL};
    for (int i = 0; stats && i < stats->count; i++)
        if (tb_slow_position(stats->keys[i], reserved) < 0)
            set_stat(arena, block, stats->keys[i], stats->items[i]);
}

static tb_slow_option read_listed_option(tb_arena *arena, const tb_slow_battle *battle, const tb_value *given)
{
    const tb_value *name = given->type == TB_TEXT ? given : tb_get(given, "action");
    if (!name)
        tb_slow_unsupported("an option without", "action");
    return (tb_slow_option){tb_slow_find_action(battle, name->text), tb_slow_read_formula(arena, given, "weight"),
                            tb_slow_read_formula(arena, given, "when")};
}

static tb_slow_rule read_rule(tb_arena *arena, const tb_slow_battle *battle, const tb_value *given)
{
    const tb_value *use = given->type == TB_TEXT ? given : tb_get(given, "use");
    if (!use)
        tb_slow_unsupported("a rule without", "use");
    tb_slow_rule rule = {tb_slow_read_formula(arena, given, "when"),
                         .within = tb_slow_read_number(given, "within", INFINITY)};
    rule.needs_foe = tb_slow_mentions(&battle->library, rule.when, "b");
    for (int i = 0; i < (use->type == TB_TEXT ? 1 : use->count); i++) {
        tb_slow_option option = use->type == TB_OBJECT ? (tb_slow_option){tb_slow_find_action(battle, use->keys[i]),
                                                                          .weight = tb_slow_parse(arena, use->items[i])}
                                                       : read_listed_option(arena, battle, tb_slow_item(use, i));
        rule.needs_foe |= tb_slow_mentions(&battle->library, option.weight, "b") ||
                          tb_slow_mentions(&battle->library, option.when, "b");
        *TB_PUSH(arena, rule.options, rule.option_count) = option;
    }
    return rule;
}

// An optimal policy is kept as a rule for each of its actions.
static void read_policy(tb_arena *arena, const tb_slow_battle *battle, tb_slow_block *block, const tb_value *policy)
{
    block->optimal = tb_get(policy, "optimal") != NULL;
    if (block->optimal)
        policy = tb_get(policy, "optimal");
    if (!policy)
        policy = tb_text(arena, "attack");
    for (int i = 0; i < tb_slow_item_count(policy); i++)
        *TB_PUSH(arena, block->rules, block->rule_count) = read_rule(arena, battle, tb_slow_item(policy, i));
}

static tb_slow_block read_block(tb_arena *arena, const tb_slow_battle *battle, const tb_value *given)
{
    const tb_value *name = tb_get(given, "name"), *target = tb_get(given, "target");
    const tb_value *statuses = tb_get(given, "statuses");
    tb_slow_block block = {
        .name = name ? name->text : NULL,
        .reserve = tb_slow_read_number(given, "reserve", 0),
        .target = tb_slow_read_selector(arena, target ? target : tb_text(arena, "first_foe")),
        .mistakes = tb_slow_read_formula(arena, given, "mistakes"),
        .stats = {{.name = "hp"}, {.name = "max_hp"}},
        .stat_count = 2,
    };
    read_policy(arena, battle, &block, tb_get(given, "policy"));
    for (int i = 0; i < tb_slow_item_count(statuses); i++)
        block.holds[tb_slow_find_status(battle, tb_slow_item(statuses, i)->text)] = true;
    set_stat(arena, &block, "acc", tb_number(arena, 1));
    set_stat(arena, &block, "crit", tb_number(arena, 0));
    set_stat(arena, &block, "variance", tb_number(arena, 0.2));
    set_stat(arena, &block, "crit_mult", tb_number(arena, 2));
    set_stats(arena, &block, tb_get(tb_get(battle->library.scenario, "rules"), "defaults"));
    set_stats(arena, &block, given);
    if (!block.stats[TB_SLOW_HP].start)
        tb_slow_unsupported("a unit without", "hp");
    return block;
}

void tb_slow_read_side(tb_arena *arena, tb_slow_battle *battle, const tb_value *blocks, int side, int wave)
{
    bool anyone_stands = false;
    for (int i = 0; i < tb_slow_item_count(blocks); i++) {
        tb_slow_block block = read_block(arena, battle, tb_slow_item(blocks, i));
        int count = (int)tb_slow_read_number(tb_slow_item(blocks, i), "count", 1);
        block.side = side;
        block.wave = wave;
        if (battle->form_count == TB_SLOW_FORMS)
            tb_slow_unsupported("so many", "stat blocks");
        block.form = battle->form_count;
        battle->forms[battle->form_count++] = block;
        for (int copy = 0; copy < count; copy++) {
            if (battle->unit_count == TB_SLOW_UNITS)
                tb_slow_unsupported("so many", "units");
            battle->blocks[battle->unit_count++] = block;
            anyone_stands |= !block.reserve;
        }
    }
    if (!anyone_stands)
        tb_slow_unsupported("a side without", "units");
}
