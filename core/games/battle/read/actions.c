// Actions.
#include "games/battle/read/rules.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static const char built_in_hit[] = "chance(a.acc)";
static const char built_in_damage[] =
    "a.atk * uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";

void tb_name_actions(tb_rules *rules, tb_field actions)
{
    int count = tb_read_named(actions, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(actions) : NULL;
    *TB_PUSH(actions.arena, rules->action_names, rules->action_count) = "attack";
    for (int i = 0; i < count; i++)
        if (tb_item(actions, order[i]).value && strcmp(actions.value->keys[order[i]], "attack") != 0)
            *TB_PUSH(actions.arena, rules->action_names, rules->action_count) = actions.value->keys[order[i]];
}

static void refuse_repeated_cost(const tb_action *action, tb_cost cost, tb_field field)
{
    for (int i = 0; cost.stat && cost.amount && i < action->cost_count; i++)
        if (action->costs[i].stat && tb_same_name(action->costs[i].stat, cost.stat))
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is paid twice, since letter case is ignored; keep one", cost.stat);
}

static void read_costs(const tb_rules *rules, tb_action *action, tb_field costs)
{
    static const char team[] = "team.";
    int count = tb_read_named(costs, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(costs) : NULL;
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(costs, order[i]);
        tb_cost cost = {costs.value->keys[order[i]], .amount = tb_read_formula(field)};
        if (strncmp(cost.stat, team, strlen(team)) == 0) {
            cost.team_value =
                tb_find_named(field, "team value", cost.stat + strlen(team), rules->team_names, rules->team_count);
            cost.stat = NULL;
        }
        for (int j = 0; cost.stat && tb_find_stat(rules, cost.stat) < 0 && j < rules->team_count; j++)
            if (strcmp(cost.stat, rules->team_names[j]) == 0)
                tb_fail(field.error, "unknown_name", field.path,
                        "no unit has the stat '%.100s'; did you mean 'team.%.100s'?", cost.stat, cost.stat);
        refuse_repeated_cost(action, cost, field);
        if (cost.amount)
            *TB_PUSH(costs.arena, action->costs, action->cost_count) = cost;
    }
}

static tb_application read_application(const tb_rules *rules, tb_field field)
{
    tb_field name = field;
    if (!tb_field_is(field, TB_TEXT)) {
        tb_read_object(field, (const char *const[]){"status", "chance", "turns", "power", NULL});
        name = tb_member(field, "status");
    }
    tb_application application = {
        .status = tb_find_named(name, "status", tb_read_text(name, NULL), rules->status_names, rules->status_count)};
    if (!tb_field_is(field, TB_OBJECT))
        return application;
    application.chance = tb_read_formula(tb_member(field, "chance"));
    application.turns = tb_read_formula(tb_member(field, "turns"));
    application.power = tb_read_formula(tb_member(field, "power"));
    return application;
}

static void read_applications(const tb_rules *rules, tb_action *action, tb_field field)
{
    bool is_list = tb_field_is(field, TB_LIST);
    int count = is_list ? tb_read_count(field, TB_LIST, TB_MOST_NAMED) : field.value != NULL;
    for (int i = 0; i < count; i++)
        *TB_PUSH(field.arena, action->applications, action->application_count) =
            read_application(rules, is_list ? tb_item(field, i) : field);
}

static const tb_formula *formula_at(tb_field field, const char *key)
{
    return tb_get(field.value, key) ? tb_read_formula(tb_member(field, key)) : NULL;
}

static void read_formulas(tb_action *action, tb_field field)
{
    action->when = formula_at(field, "when");
    action->cooldown = formula_at(field, "cooldown");
    action->priority = formula_at(field, "priority");
    action->repeat = formula_at(field, "repeat");
    action->before = formula_at(field, "before");
    action->after = formula_at(field, "after");
    action->hit = formula_at(field, "hit");
    action->damage = formula_at(field, "damage");
    action->heal = formula_at(field, "heal");
    action->effect = formula_at(field, "effect");
}

static void add_built_in(tb_action *action, tb_field field)
{
    action->built_in_hit = !action->hit;
    action->built_in_damage = !action->damage;
    if (!action->hit)
        action->hit = tb_parse_formula(built_in_hit, tb_member(field, "hit").path, field.arena, field.error);
    if (!action->damage)
        action->damage = tb_parse_formula(built_in_damage, tb_member(field, "damage").path, field.arena, field.error);
}

static void read_fields(const tb_rules *rules, tb_action *action, tb_field field)
{
    tb_read_object(field, (const char *const[]){"when", "cost", "cooldown", "target", "repeat", "before", "after",
                                                "hit", "damage", "heal", "apply", "cure", "effect", "priority", "free",
                                                "description", NULL});
    read_formulas(action, field);
    read_costs(rules, action, tb_member(field, "cost"));
    read_applications(rules, action, tb_member(field, "apply"));
    action->cures = tb_read_status_names(rules, tb_member(field, "cure"), &action->cure_count);
    action->is_free = tb_read_boolean(tb_member(field, "free"), false);
    action->target = tb_read_selector(tb_member(field, "target"));
    action->aims_at_foe = !tb_member(field, "target").value;
    tb_read_text(tb_member(field, "description"), NULL);
}

void tb_read_actions(tb_rules *rules, tb_field actions)
{
    rules->actions = TB_ARRAY(actions.arena, tb_action, rules->action_count);
    for (int i = 0; i < rules->action_count && !tb_failed(actions.error); i++) {
        tb_field field = tb_member(actions, rules->action_names[i]);
        tb_action *action = &rules->actions[i];
        *action = (tb_action){rules->action_names[i], field.path, .aims_at_foe = true};
        if (field.value)
            read_fields(rules, action, field);
        if (i == 0)
            add_built_in(action, field);
        if (action->aims_at_foe && action->heal && !action->damage) {
            action->aims_at_foe = false;
            action->target.whom = TB_SELF;
        }
    }
}
