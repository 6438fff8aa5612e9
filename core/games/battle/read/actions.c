// Actions: the table of their fields, and the types that only they have.
#include "games/battle/read/fields.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/labels.h"

static const char built_in_hit[] = "chance(a.acc)";
static const char built_in_damage[] =
    "a.atk * uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";

static void name_action(tb_rules *rules, const char *name, tb_field field)
{
    int count = rules->action_count;
    *TB_PUSH(field.arena, rules->action_fields, count) = field;
    *TB_PUSH(field.arena, rules->action_names, rules->action_count) = name;
}

void tb_name_actions(tb_rules *rules, tb_field actions)
{
    int count = tb_read_named(actions, tb_most_entries(rules));
    const int *order = count ? tb_sorted_members(actions) : NULL;
    name_action(rules, "attack", tb_member(actions, "attack"));
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(actions, order[i]);
        if (field.value && strcmp(actions.value->keys[order[i]], "attack") != 0)
            name_action(rules, actions.value->keys[order[i]], field);
    }
}

static void refuse_repeated_cost(const tb_action *action, tb_cost cost, tb_field field)
{
    for (int i = 0; cost.stat && cost.amount && i < action->cost_count; i++)
        if (action->costs[i].stat && tb_same_name(action->costs[i].stat, cost.stat))
            tb_fail(field.error, "invalid_value", field.path,
                    "'%.100s' is paid twice, since letter case is ignored; keep one", cost.stat);
}

static void read_costs(const tb_rule_reading *at)
{
    static const char team[] = "team.";
    const tb_rules *rules = at->rules;
    tb_action *action = at->record;
    tb_field costs = at->field;
    int count = tb_read_named(costs, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(costs) : NULL;
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(costs, order[i]);
        tb_cost cost = {costs.value->keys[order[i]], .amount = tb_read_formula(field)};
        if (strncmp(cost.stat, team, strlen(team)) == 0) {
            cost.team_value = tb_find_named(field, TB_PHRASE("team value"), cost.stat + strlen(team), rules->team_names,
                                            rules->team_count);
            cost.stat = NULL;
        }
        for (int j = 0;
             cost.stat && rules->extent != TB_ENCOUNTER && tb_find_stat(rules, cost.stat) < 0 && j < rules->team_count;
             j++)
            if (strcmp(cost.stat, rules->team_names[j]) == 0)
                tb_fail(field.error, "unknown_name", field.path,
                        "no unit has the stat '%.100s'; did you mean 'team.%.100s'?", cost.stat, cost.stat);
        refuse_repeated_cost(action, cost, field);
        if (cost.amount)
            *TB_PUSH(costs.arena, action->costs, action->cost_count) = cost;
    }
}

static void walk_costs(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_action *action = record;
    for (int i = 0; i < action->cost_count; i++)
        tb_visit_site(visitor,
                      (tb_formula_site){row, action->costs[i].amount, TB_AS_AMOUNT, .cost = &action->costs[i]});
}

static void read_status(const tb_rule_reading *at)
{
    *(int *)at->member = tb_find_status(at->rules, at->field);
}

static const tb_rule_type status_type = {read_status, .reads_absent = true};

// clang-format off
static const tb_rule_field application_fields[] = {
    {"status", &status_type,     TB_AT(tb_application, status), TB_PHASE_FOLLOW_UP, .traits = TB_REQUIRED},
    {"chance", &tb_formula_type, TB_AT(tb_application, chance), TB_PHASE_FOLLOW_UP, .roles = TB_AS_CHANCE},
    {"turns",  &tb_formula_type, TB_AT(tb_application, turns),  TB_PHASE_FOLLOW_UP, .roles = TB_AS_COUNT},
    {"power",  &tb_formula_type, TB_AT(tb_application, power),  TB_PHASE_FOLLOW_UP, .gives = "power"},
};
// clang-format on
static const tb_rule_table application_table = {application_fields, .count = TB_COUNT(application_fields)};

static void read_applications(const tb_rule_reading *at)
{
    tb_action *action = at->record;
    bool is_list = tb_field_is(at->field, TB_LIST);
    int count = is_list ? tb_read_count(at->field, TB_LIST, TB_MOST_NAMED) : 1;
    for (int i = 0; i < count; i++) {
        tb_field field = is_list ? tb_item(at->field, i) : at->field;
        tb_application application = {0};
        if (tb_field_is(field, TB_TEXT)) {
            application.status = tb_find_status(at->rules, field);
        } else {
            tb_check_rule_keys(&application_table, field);
            tb_read_rule_fields(at->rules, &application_table, &application, field);
        }
        *TB_PUSH(field.arena, action->applications, action->application_count) = application;
    }
}

static void walk_applications(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    (void)row;
    const tb_action *action = record;
    for (int i = 0; i < action->application_count; i++)
        tb_walk_formulas(&application_table, &action->applications[i], visitor);
}

static void read_cures(const tb_rule_reading *at)
{
    tb_action *action = at->record;
    action->cures = tb_read_status_names(at->rules, at->field, &action->cure_count);
}

static void read_needs_target(const tb_rule_reading *at)
{
    *(bool *)at->member = !tb_read_boolean(at->field, true);
}

static const tb_rule_type needs_target_type = {.read = read_needs_target};
static const tb_rule_type costs_type = {read_costs, .walk = walk_costs};
static const tb_rule_type applications_type = {read_applications, .walk = walk_applications};
static const tb_rule_type cures_type = {.read = read_cures};

// clang-format off
static const tb_rule_field action_fields[] = {
    {"when",        &tb_formula_type,   TB_AT(tb_action, when),         TB_PHASE_CHOOSING,
     TB_READS_FOE, .roles = TB_AS_TEST},
    {"cost",        &costs_type,        TB_AT(tb_action, costs),        TB_PHASE_PAYING, .traits = TB_READS_FOE},
    {"cooldown",    &tb_formula_type,   TB_AT(tb_action, cooldown),     TB_PHASE_PAYING,
     TB_READS_FOE | TB_KEEPS_STATE, .roles = TB_AS_COUNT},
    {"target",      &tb_selector_type,  TB_AT(tb_action, target),       .phase = TB_PHASE_TARGETING},
    {"repeat",      &tb_formula_type,   TB_AT(tb_action, repeat),       TB_PHASE_REPEAT,
     TB_READS_FOE, .roles = TB_AS_COUNT},
    {"before",      &tb_script_type,    TB_AT(tb_action, before),       TB_PHASE_BEFORE, .traits = TB_READS_FOE},
    {"after",       &tb_script_type,    TB_AT(tb_action, after),        TB_PHASE_AFTER, .traits = TB_READS_FOE},
    {"hits",        &tb_formula_type,   TB_AT(tb_action, hits),         TB_PHASE_REPEAT, .roles = TB_AS_COUNT},
    {"hit",         &tb_formula_type,   TB_AT(tb_action, hit),          TB_PHASE_BLOW,
     TB_RACE_SAFE, .roles = TB_AS_TEST},
    {"on_hit",      &tb_script_type,    TB_AT(tb_action, on_hit),       .phase = TB_PHASE_BLOW},
    {"damage",      &tb_formula_type,   TB_AT(tb_action, damage),       TB_PHASE_BLOW,
     TB_RACE_SAFE, .roles = TB_AS_AMOUNT},
    {"heal",        &tb_formula_type,   TB_AT(tb_action, heal),         TB_PHASE_HEAL, .roles = TB_AS_AMOUNT},
    {"apply",       &applications_type, TB_AT(tb_action, applications), .phase = TB_PHASE_FOLLOW_UP},
    {"cure",        &cures_type,        TB_AT(tb_action, cures),        .phase = TB_PHASE_FOLLOW_UP},
    {"effect",      &tb_script_type,    TB_AT(tb_action, effect),       .phase = TB_PHASE_FOLLOW_UP},
    {"priority",    &tb_formula_type,   TB_AT(tb_action, priority),     TB_PHASE_PLANNING,
     .traits = TB_READS_FOE | TB_RACE_SAFE},
    {"speed",       &tb_formula_type,   TB_AT(tb_action, speed),        TB_PHASE_PLANNING,
     TB_READS_FOE, .roles = TB_AS_AMOUNT},
    {"needs_target", &needs_target_type, TB_AT(tb_action, may_lack_target), .phase = TB_PHASE_CHOOSING},
    {"free",        &tb_flag_type,      TB_AT(tb_action, is_free),      .phase = TB_PHASE_CHOOSING},
    {"relentless",  &tb_flag_type,      TB_AT(tb_action, is_relentless), .phase = TB_PHASE_REPEAT},
    {"tags",        &tb_tags_type,      TB_AT(tb_action, tags),         TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"values",      &tb_values_type,    TB_AT(tb_action, values),       TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"title",       &tb_title_type,     TB_AT(tb_action, title),        TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"description", &tb_note_type,      TB_NO_MEMBER,                   TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
};
// clang-format on
const tb_rule_table tb_action_table = {action_fields, .count = TB_COUNT(action_fields)};

static void add_built_in(tb_action *action, tb_field field)
{
    action->built_in_hit = !action->hit;
    action->built_in_damage = !action->damage;
    if (!action->hit)
        action->hit = tb_parse_formula(built_in_hit, tb_member(field, "hit").path, field.arena, field.error);
    if (!action->damage)
        action->damage = tb_parse_formula(built_in_damage, tb_member(field, "damage").path, field.arena, field.error);
}

void tb_read_actions(tb_rules *rules)
{
    rules->actions = TB_ARRAY(rules->action_fields->arena, tb_action, rules->action_count);
    for (int i = 0; i < rules->action_count && !tb_failed(rules->action_fields->error); i++) {
        tb_field field = rules->action_fields[i];
        tb_action *action = &rules->actions[i];
        *action = (tb_action){rules->action_names[i], field.path,
                              .aims_at_foe = !tb_rule_member(&tb_action_table, field, "target").value};
        if (tb_check_rule_keys(&tb_action_table, field))
            action->bars_race = tb_read_rule_fields(rules, &tb_action_table, action, field);
        action->target.action = action;
        rules->has_fixed_targets |= action->target.fixed != NULL;
        rules->aims_at_everyone |= action->target.whom == TB_BOTH_SIDES;
        if (i == 0)
            add_built_in(action, field);
        if (action->aims_at_foe && action->heal && !action->damage) {
            action->aims_at_foe = false;
            action->target.whom = TB_SELF;
        }
    }
}

void tb_read_bans(tb_rules *rules, tb_field names)
{
    int count = tb_read_count(names, TB_LIST, TB_MOST_NAMED);
    for (int i = 0; i < count; i++) {
        tb_field name = tb_item(names, i);
        int action = tb_find_action(rules, name, tb_read_text(name, NULL));
        if (action >= 0)
            rules->actions[action].is_banned = true;
    }
}
