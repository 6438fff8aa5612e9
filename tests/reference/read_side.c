// Reads a side's stat blocks and their policies.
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

static tb_slow_rule read_rule(tb_arena *arena, const tb_slow_library *library, const tb_value *given)
{
    const tb_value *use = given->type == TB_TEXT ? given : tb_get(given, "use");
    if (!use)
        tb_slow_unsupported("a rule without", "use");
    if (use->type == TB_TEXT) {
        tb_value *alone = tb_object(arena);
        tb_put(arena, alone, use->text, tb_number(arena, 1));
        use = alone;
    }
    tb_slow_rule rule = {tb_slow_read_formula(arena, given, "when"), tb_slow_read_formulas(arena, use), false};
    rule.needs_foe = tb_slow_mentions(library, rule.when, "b");
    for (int i = 0; i < rule.weights.count; i++)
        rule.needs_foe |= tb_slow_mentions(library, rule.weights.items[i].formula, "b");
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
        *TB_PUSH(arena, block->rules, block->rule_count) = read_rule(arena, &battle->library, tb_slow_item(policy, i));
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
