// Reads a battle's rules from a scenario.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "battle.h"

// The position of `word` in a list that ends with NULL, or -1.
static int position(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

// A rule that was passed over in silence would make a test agree with the wrong game.
static void allow_only(const tb_value *object, const char *const *keys)
{
    for (int i = 0; object && i < object->count; i++)
        if (position(object->keys[i], keys) < 0)
            tb_slow_unsupported("this field", object->keys[i]);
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
    for (int i = 0; stats && i < stats->count; i++) {
        const char *key = stats->keys[i];
        if (strcmp(key, "policy") == 0 && stats->items[i]->count == 0)
            block->passes = true;
        else if (position(key,
                          (const char *[]){"count", "target", "policy", "mistakes", "reserve", "statuses", NULL}) >= 0)
            tb_slow_unsupported("this field", key);
        else
            set_stat(arena, block, key, stats->items[i]);
    }
}

static void add_unit(tb_arena *arena, tb_slow_battle *battle, int side, const tb_value *stats)
{
    if (battle->unit_count == TB_SLOW_UNITS)
        tb_slow_unsupported("so many units", side == TB_SLOW_PLAYER ? "player" : "enemy");
    tb_slow_block *block = &battle->blocks[battle->unit_count++];
    *block = (tb_slow_block){.side = side, .stats = {{.name = "hp"}, {.name = "max_hp"}}, .stat_count = 2};
    set_stat(arena, block, "acc", tb_number(arena, 1));
    set_stat(arena, block, "crit", tb_number(arena, 0));
    set_stat(arena, block, "variance", tb_number(arena, 0.2));
    set_stat(arena, block, "crit_mult", tb_number(arena, 2));
    set_stats(arena, block, tb_get(tb_get(battle->library.scenario, "rules"), "defaults"));
    set_stats(arena, block, stats);
}

static void add_side(tb_arena *arena, tb_slow_battle *battle, int side, const tb_value *blocks)
{
    if (blocks->type != TB_LIST)
        add_unit(arena, battle, side, blocks);
    for (int i = 0; blocks->type == TB_LIST && i < blocks->count; i++)
        add_unit(arena, battle, side, blocks->items[i]);
}

static const tb_slow_node *read_formula(tb_arena *arena, const tb_value *given, const char *fallback)
{
    return tb_slow_parse(arena, given ? given : tb_text(arena, fallback));
}

static tb_slow_action read_attack(tb_arena *arena, const tb_value *attack)
{
    allow_only(attack, (const char *[]){"hit", "damage", NULL});
    return (tb_slow_action){
        .hit = read_formula(arena, tb_get(attack, "hit"), "chance(a.acc)"),
        .damage = read_formula(arena, tb_get(attack, "damage"),
                               "a.atk * uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)"),
    };
}

static void read_rules(tb_slow_battle *battle, const tb_value *rules)
{
    static const char *const orders[] = {"player_first", "enemy_first", "coin", "simultaneous", NULL};
    allow_only(rules, (const char *[]){"order", "max_turns", "defaults", NULL});
    const tb_value *order = tb_get(rules, "order"), *max_turns = tb_get(rules, "max_turns");
    if (order && (order->type != TB_TEXT || position(order->text, orders) < 0))
        tb_slow_unsupported("this field", "order");
    battle->order = order ? (tb_slow_order)position(order->text, orders) : TB_SLOW_PLAYER_FIRST;
    battle->max_turns = max_turns ? (int)max_turns->number : 200;
}

const tb_slow_battle *tb_slow_read_battle(tb_arena *arena, const tb_value *scenario)
{
    allow_only(scenario, (const char *[]){"kind", "name", "description", "version", "params", "tables", "formulas",
                                          "player", "enemy", "actions", "rules", NULL});
    allow_only(tb_get(scenario, "actions"), (const char *[]){"attack", NULL});
    tb_slow_battle *battle = TB_NEW(arena, tb_slow_battle);
    battle->library = tb_slow_read_library(arena, scenario);
    battle->attack = read_attack(arena, tb_get(tb_get(scenario, "actions"), "attack"));
    read_rules(battle, tb_get(scenario, "rules"));
    add_side(arena, battle, TB_SLOW_PLAYER, tb_get(scenario, "player"));
    add_side(arena, battle, TB_SLOW_ENEMY, tb_get(scenario, "enemy"));
    return battle;
}
