// Reads a battle's actions, statuses and rules from a scenario.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "reader.h"

int tb_slow_position(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return TB_SLOW_NONE;
}

// A rule that was passed over in silence would make a test agree with the wrong game.
static void allow_only(const tb_value *object, const char *const *keys)
{
    for (int i = 0; object && i < object->count; i++)
        if (tb_slow_position(object->keys[i], keys) < 0)
            tb_slow_unsupported("this field", object->keys[i]);
}

int tb_slow_item_count(const tb_value *items)
{
    return items && items->type == TB_LIST ? items->count : items != NULL;
}

const tb_value *tb_slow_item(const tb_value *items, int index)
{
    return items->type == TB_LIST ? items->items[index] : items;
}

double tb_slow_read_number(const tb_value *object, const char *key, double fallback)
{
    const tb_value *given = tb_get(object, key);
    if (given && given->type != TB_NUMBER && given->type != TB_BOOLEAN)
        tb_slow_unsupported("anything but a number here", key);
    return given ? given->number : fallback;
}

static const char *read_text(const tb_value *object, const char *key)
{
    const tb_value *given = tb_get(object, key);
    return given && given->type == TB_TEXT ? given->text : "";
}

const tb_slow_node *tb_slow_read_formula(tb_arena *arena, const tb_value *object, const char *key)
{
    const tb_value *given = tb_get(object, key);
    return given ? tb_slow_parse(arena, given) : NULL;
}

tb_slow_formulas tb_slow_read_formulas(tb_arena *arena, const tb_value *object)
{
    tb_slow_formulas formulas = {0};
    for (int i = 0; object && i < object->count; i++)
        *TB_PUSH(arena, formulas.items, formulas.count) =
            (struct tb_slow_named){object->keys[i], tb_slow_parse(arena, object->items[i])};
    return formulas;
}

static tb_slow_selector read_named_selector(tb_arena *arena, const char *name)
{
    bool allies = strstr(name, "_all") != NULL;
    tb_slow_selector selector = {.foes = !allies, .allies = allies, .standing = true};
    if (strcmp(name, "self") == 0) {
        selector.pick = TB_SLOW_SELF;
    } else if (strcmp(name, "first_foe") == 0) {
        selector.pick = TB_SLOW_FIRST;
    } else if (strcmp(name, "all_foes") == 0 || strcmp(name, "all_allies") == 0) {
        selector.pick = TB_SLOW_ALL;
    } else if (strcmp(name, "random_foe") == 0 || strcmp(name, "random_ally") == 0) {
        selector.pick = TB_SLOW_WEIGHTED;
        selector.measure = tb_slow_parse(arena, tb_number(arena, 1));
    } else if (strcmp(name, "weakest_foe") == 0 || strcmp(name, "weakest_ally") == 0) {
        selector.pick = TB_SLOW_LOWEST;
        selector.measure = tb_slow_parse(arena, tb_text(arena, "b.hp"));
    } else {
        tb_slow_unsupported("this selector", name);
    }
    return selector;
}

tb_slow_selector tb_slow_read_selector(tb_arena *arena, const tb_value *given)
{
    static const char *const measures[] = {"lowest", "highest", "weight"};
    if (given->type == TB_TEXT)
        return read_named_selector(arena, given->text);
    allow_only(given, (const char *[]){"side", "where", "lowest", "highest", "weight", "all", "down", "count",
                                       "replace", "fixed", NULL});
    const char *side = read_text(given, "side");
    bool either = strcmp(read_text(given, "down"), "either") == 0;
    bool down = either || tb_slow_read_number(given, "down", 0);
    tb_slow_selector selector = {
        .pick = tb_slow_read_number(given, "all", 0) ? TB_SLOW_ALL : TB_SLOW_FIRST,
        .foes = strcmp(side, "allies") != 0,
        .allies = strcmp(side, "allies") == 0 || strcmp(side, "everyone") == 0,
        .standing = either || !down,
        .down = down,
        .count = (int)tb_slow_read_number(given, "count", 0),
        .replaces = tb_slow_read_number(given, "replace", 0),
        .fixed = tb_slow_read_formula(arena, given, "fixed"),
        .where = tb_slow_read_formula(arena, given, "where"),
    };
    for (int i = 0; i < TB_COUNT(measures); i++)
        if (tb_get(given, measures[i])) {
            selector.pick = (tb_slow_pick)(TB_SLOW_LOWEST + i);
            selector.measure = tb_slow_read_formula(arena, given, measures[i]);
        }
    return selector;
}

int tb_slow_find_action(const tb_slow_battle *battle, const char *name)
{
    for (int i = 0; i < battle->action_count; i++)
        if (strcmp(battle->actions[i].name, name) == 0)
            return i;
    tb_slow_unsupported("this action", name);
}

int tb_slow_find_status(const tb_slow_battle *battle, const char *name)
{
    for (int i = 0; i < battle->status_count; i++)
        if (strcmp(battle->statuses[i].name, name) == 0)
            return i;
    tb_slow_unsupported("this status", name);
}

static tb_slow_status read_status(tb_arena *arena, const char *name, const tb_value *given)
{
    // The triggers come first, in their own order.
    static const char *const fields[] = {"on_turn_start", "on_turn_end", "on_damage", "on_attacked", "on_round_end",
                                         "on_expire",     "on_targeted", "intercept", "on_enter",    "on_gain",
                                         "on_lose",       "on_down",     "on_kill",   "on",          "undying",
                                         "force",         "modify",      "skip",      "priority",    "max_stacks",
                                         "clock",         NULL};
    allow_only(given, fields);
    tb_slow_status status = {
        .name = name,
        .skip = tb_slow_read_formula(arena, given, "skip"),
        .modify = tb_slow_read_formulas(arena, tb_get(given, "modify")),
        .priority = tb_slow_read_number(given, "priority", 0),
        .max_stacks = tb_slow_read_number(given, "max_stacks", 1),
        .handlers = tb_slow_read_formulas(arena, tb_get(given, "on")),
        .undying = tb_slow_read_number(given, "undying", 0),
        .forced = tb_get(given, "force") ? read_text(given, "force") : NULL,
    };
    if (tb_get(given, "clock"))
        status.clock = tb_slow_position(read_text(given, "clock"), (const char *[]){"turn", "round", "script", NULL});
    for (int trigger = 0; trigger < TB_SLOW_TRIGGERS; trigger++)
        status.scripts[trigger] = tb_slow_read_formula(arena, given, fields[trigger]);
    return status;
}

static int by_priority_then_name(const void *left, const void *right)
{
    const tb_slow_status *first = left, *second = right;
    if (first->priority != second->priority)
        return first->priority < second->priority ? -1 : 1;
    return strcmp(first->name, second->name);
}

static void read_statuses(tb_arena *arena, tb_slow_battle *battle, const tb_value *statuses)
{
    for (int i = 0; statuses && i < statuses->count; i++) {
        if (i == TB_SLOW_STATUSES)
            tb_slow_unsupported("so many statuses", statuses->keys[i]);
        battle->statuses[battle->status_count++] = read_status(arena, statuses->keys[i], statuses->items[i]);
    }
    qsort(battle->statuses, (size_t)battle->status_count, sizeof battle->statuses[0], by_priority_then_name);
}

static void read_applications(tb_arena *arena, const tb_slow_battle *battle, tb_slow_action *action,
                              const tb_value *applications)
{
    for (int i = 0; i < tb_slow_item_count(applications); i++) {
        const tb_value *given = tb_slow_item(applications, i);
        allow_only(given, (const char *[]){"status", "chance", "turns", "power", NULL});
        *TB_PUSH(arena, action->applications, action->application_count) = (tb_slow_application){
            .status = tb_slow_find_status(battle, read_text(given, "status")),
            .chance = tb_slow_read_formula(arena, given, "chance"),
            .turns = tb_slow_read_formula(arena, given, "turns"),
            .power = tb_slow_read_formula(arena, given, "power"),
        };
    }
}

static bool needs_foe(const tb_slow_library *library, const tb_slow_action *action)
{
    const tb_slow_node *see_foe[] = {action->when, action->cooldown, action->repeat, action->before, action->after};
    bool needed = action->target.pick == TB_SLOW_OWN_FOE && action->needs_target;
    for (int i = 0; i < TB_COUNT(see_foe); i++)
        needed |= tb_slow_mentions(library, see_foe[i], "b");
    for (int i = 0; i < action->cost.count; i++)
        needed |= tb_slow_mentions(library, action->cost.items[i].formula, "b");
    return needed;
}

static void add_action(tb_arena *arena, tb_slow_battle *battle, const char *name, const tb_value *given)
{
    allow_only(given,
               (const char *[]){"when",   "cost",  "cooldown", "target", "repeat",       "before",     "after", "hit",
                                "damage", "heal",  "apply",    "cure",   "effect",       "priority",   "free",  "hits",
                                "on_hit", "speed", "tags",     "values", "needs_target", "relentless", NULL});
    if (battle->action_count == TB_SLOW_ACTIONS)
        tb_slow_unsupported("so many actions", name);
    tb_slow_action *action = &battle->actions[battle->action_count++];
    *action = (tb_slow_action){
        .name = name,
        .when = tb_slow_read_formula(arena, given, "when"),
        .cooldown = tb_slow_read_formula(arena, given, "cooldown"),
        .repeat = tb_slow_read_formula(arena, given, "repeat"),
        .before = tb_slow_read_formula(arena, given, "before"),
        .after = tb_slow_read_formula(arena, given, "after"),
        .hit = tb_slow_read_formula(arena, given, "hit"),
        .damage = tb_slow_read_formula(arena, given, "damage"),
        .heal = tb_slow_read_formula(arena, given, "heal"),
        .effect = tb_slow_read_formula(arena, given, "effect"),
        .cost = tb_slow_read_formulas(arena, tb_get(given, "cost")),
        .priority = tb_slow_read_number(given, "priority", 0),
        .free = tb_slow_read_number(given, "free", 0),
        .hits = tb_slow_read_formula(arena, given, "hits"),
        .on_hit = tb_slow_read_formula(arena, given, "on_hit"),
        .speed = tb_slow_read_formula(arena, given, "speed"),
        .tags = tb_get(given, "tags"),
        .values = tb_get(given, "values"),
        .needs_target = tb_slow_read_number(given, "needs_target", 1),
        .relentless = tb_slow_read_number(given, "relentless", 0),
        .target = {TB_SLOW_OWN_FOE, .foes = true, .standing = true},
    };
    if (tb_get(given, "target"))
        action->target = tb_slow_read_selector(arena, tb_get(given, "target"));
    else if (action->heal && !action->damage)
        action->target.pick = TB_SLOW_SELF;
    read_applications(arena, battle, action, tb_get(given, "apply"));
    const tb_value *cures = tb_get(given, "cure");
    for (int i = 0; i < tb_slow_item_count(cures); i++)
        action->cures[tb_slow_find_status(battle, tb_slow_item(cures, i)->text)] = true;
    action->needs_foe = needs_foe(&battle->library, action);
}

static void read_actions(tb_arena *arena, tb_slow_battle *battle, const tb_value *actions)
{
    static const char damage[] = "a.atk * uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";
    const tb_value *given = tb_get(actions, "attack");
    tb_value *attack = given ? tb_copy_shallow(arena, given) : tb_object(arena);
    if (!tb_get(attack, "hit"))
        tb_put(arena, attack, "hit", tb_text(arena, "chance(a.acc)"));
    if (!tb_get(attack, "damage"))
        tb_put(arena, attack, "damage", tb_text(arena, damage));
    add_action(arena, battle, "attack", attack);
    for (int i = 0; actions && i < actions->count; i++)
        if (strcmp(actions->keys[i], "attack") != 0)
            add_action(arena, battle, actions->keys[i], actions->items[i]);
}

static void read_gauges(tb_arena *arena, tb_slow_battle *battle, const tb_value *order)
{
    allow_only(order, (const char *[]){"gauge", "start", "windup", "paused", "wait", "pace", NULL});
    battle->order = TB_SLOW_GAUGES;
    battle->choose_first = true;
    battle->pace = tb_slow_read_formula(arena, order, "gauge");
    battle->start = tb_slow_read_formula(arena, order, "start");
    battle->windup = tb_slow_read_formula(arena, order, "windup");
    battle->paused = tb_slow_read_formula(arena, order, "paused");
    battle->wait = tb_slow_read_formula(arena, order, "wait");
    for (int side = TB_SLOW_PLAYER; side <= TB_SLOW_ENEMY; side++)
        battle->sets_pace[side] = strcmp(read_text(order, "pace"), tb_slow_side_name(!side)) != 0;
}

static void read_order(tb_arena *arena, tb_slow_battle *battle, const tb_value *order)
{
    static const char *const names[] = {"player_first", "enemy_first", "coin", "simultaneous", NULL};
    if (order->type == TB_TEXT) {
        if (tb_slow_position(order->text, names) < 0)
            tb_slow_unsupported("this order", order->text);
        battle->order = (tb_slow_order)tb_slow_position(order->text, names);
        return;
    }
    if (tb_get(order, "gauge")) {
        read_gauges(arena, battle, order);
        return;
    }
    allow_only(order, (const char *[]){"by", "reroll", "choose_first", "delay", "turn_length", NULL});
    battle->order = tb_get(order, "by") ? TB_SLOW_BY : TB_SLOW_TIMELINE;
    battle->pace = tb_slow_read_formula(arena, order, battle->order == TB_SLOW_BY ? "by" : "delay");
    battle->reroll = tb_slow_read_number(order, "reroll", 0);
    battle->choose_first = tb_slow_read_number(order, "choose_first", 0);
    battle->turn_length = tb_slow_read_number(order, "turn_length", 100);
    if (!battle->pace)
        tb_slow_unsupported("this field", "order");
}

static void read_rules(tb_arena *arena, tb_slow_battle *battle, const tb_value *rules)
{
    allow_only(rules, (const char *[]){"order", "max_turns", "defaults", "team", "between_waves", "ignore", "moves",
                                       "fight", "ends", "both_down", "carry", NULL});
    if (tb_get(rules, "order"))
        read_order(arena, battle, tb_get(rules, "order"));
    battle->max_turns = (int)tb_slow_read_number(rules, "max_turns", 200);
    battle->team = tb_slow_read_formulas(arena, tb_get(rules, "team"));
    battle->between_waves = tb_slow_read_formula(arena, rules, "between_waves");
    battle->moves = tb_slow_read_formula(arena, rules, "moves");
    battle->carried = tb_get(rules, "carry");
    battle->fight_values = tb_get(rules, "fight");
    battle->ends_between_actions = strcmp(read_text(rules, "ends"), "between_actions") == 0;
    battle->both_down = tb_get(rules, "both_down") ? read_text(rules, "both_down") : "draw";
    if (battle->fight_values && battle->fight_values->count > TB_SLOW_FIGHT_VALUES)
        tb_slow_unsupported("so many", "fight values");
}

static void read_scripts(tb_arena *arena, tb_slow_battle *battle, const tb_value *scripts)
{
    static const char *const moments[] = {
        "on_start", "on_round_start", "before_turns", "after_action", "after_turns", "on_round_end", NULL};
    allow_only(scripts, moments);
    for (int moment = 0; moment < TB_SLOW_MOMENTS; moment++) {
        const tb_value *given = tb_get(scripts, moments[moment]);
        tb_slow_formulas *list = &battle->scripts[moment];
        for (int i = 0; i < tb_slow_item_count(given); i++)
            TB_PUSH(arena, list->items, list->count)->formula = tb_slow_parse(arena, tb_slow_item(given, i));
    }
}

static bool revives_or_summons(const tb_value *value)
{
    bool found = value->type == TB_TEXT && (strstr(value->text, "revive(") || strstr(value->text, "summon("));
    for (int i = 0; i < value->count; i++)
        found |= revives_or_summons(value->items[i]);
    return found;
}

const tb_slow_battle *tb_slow_read_battle(tb_arena *arena, const tb_value *scenario)
{
    allow_only(scenario,
               (const char *[]){"kind", "name", "description", "version", "params", "tables", "formulas", "player",
                                "enemy", "waves", "actions", "statuses", "rules", "metrics", "scripts", NULL});
    tb_slow_battle *battle = TB_NEW(arena, tb_slow_battle);
    const tb_value *waves = tb_get(scenario, "waves");
    battle->library = tb_slow_read_library(arena, scenario);
    battle->metrics = tb_slow_read_formulas(arena, tb_get(scenario, "metrics"));
    battle->has_latecomers = revives_or_summons(scenario);
    battle->is_dungeon = waves != NULL;
    battle->wave_count = waves ? waves->count : 1;
    read_statuses(arena, battle, tb_get(scenario, "statuses"));
    read_actions(arena, battle, tb_get(scenario, "actions"));
    read_rules(arena, battle, tb_get(scenario, "rules"));
    read_scripts(arena, battle, tb_get(scenario, "scripts"));
    if (battle->wave_count < 1 || battle->wave_count > TB_SLOW_WAVES || battle->metrics.count > TB_SLOW_OWN_METRICS ||
        battle->team.count > TB_SLOW_TEAM_STATS)
        tb_slow_unsupported("this number of", "waves, metrics or team stats");
    tb_slow_read_side(arena, battle, tb_get(scenario, "player"), TB_SLOW_PLAYER, 0);
    for (int wave = 0; wave < battle->wave_count; wave++)
        tb_slow_read_side(arena, battle, waves ? waves->items[wave] : tb_get(scenario, "enemy"), TB_SLOW_ENEMY, wave);
    return battle;
}
