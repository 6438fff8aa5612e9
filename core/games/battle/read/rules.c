// The scenario's top level and its `rules`: their tables, and the order in which a battle is read.
#include "games/battle/read/fields.h"

#include <float.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "games/battle/read/omissions.h"

enum { MOST_WAVES = 100, MOST_METRICS = 32, MOST_IGNORED = 1024 };

int tb_find_named(tb_field field, const char *what, const char *name, const char *const *names, int count)
{
    for (int i = 0; name && i < count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    if (name)
        tb_fail_unknown(field.error, field.path, what, name, names, count);
    else
        tb_field_fail(field, TB_PHRASE("a name"));
    return -1;
}

int tb_find_action(const tb_rules *rules, tb_field field, const char *name)
{
    int found = name ? tb_find_text(&rules->action_index, name) : -1;
    return found >= 0 ? found
                      : tb_find_named(field, TB_PHRASE("action"), name, rules->action_names, rules->action_count);
}

int tb_find_status(const tb_rules *rules, tb_field field)
{
    const char *name = tb_read_text(field, NULL);
    int found = name ? tb_find_text(&rules->status_index, name) : -1;
    return found >= 0 ? found
                      : tb_find_named(field, TB_PHRASE("status"), name, rules->status_names, rules->status_count);
}

static tb_order read_gauges(tb_field field)
{
    static const char *const paces[] = {"player", "enemy", "everyone", NULL};
    tb_read_object(field, (const char *const[]){"gauge", "start", "windup", "paused", "wait", "pace", NULL});
    int pace = tb_read_choice(tb_member(field, "pace"), paces, 2);
    return (tb_order){TB_GAUGES,
                      tb_read_formula(tb_member(field, "gauge")),
                      .start = tb_read_formula(tb_member(field, "start")),
                      .windup = tb_read_formula(tb_member(field, "windup")),
                      .paused = tb_read_formula(tb_member(field, "paused")),
                      .wait = tb_read_formula(tb_member(field, "wait")),
                      .sets_pace = {pace != 1, pace != 0}};
}

static tb_order read_order(tb_field field)
{
    static const char *const orders[] = {"player_first", "enemy_first", "coin", "simultaneous", NULL};
    if (!tb_field_is(field, TB_OBJECT))
        return (tb_order){.kind = (tb_order_kind)tb_read_choice(field, orders, TB_PLAYER_FIRST)};
    if (tb_member(field, "gauge").value)
        return read_gauges(field);
    tb_field by = tb_member(field, "by"), delay = tb_member(field, "delay");
    if (delay.value && !by.value) {
        tb_read_object(field, (const char *const[]){"delay", "turn_length", NULL});
        return (tb_order){TB_TIMELINE, tb_read_formula(delay),
                          .turn_length = tb_read_number(tb_member(field, "turn_length"), 1e-6, 1e15, 100)};
    }
    if (delay.value)
        tb_fail(field.error, "invalid_value", field.path, "an order has `by` or `delay`, not both; keep one");
    tb_read_object(field, (const char *const[]){"by", "reroll", "choose_first", "delay", "gauge", NULL});
    tb_require(by, TB_PHRASE("a formula such as \"a.agi + d6\", or `delay` in its place for a timeline"));
    return (tb_order){TB_RANKED, tb_read_formula(by), tb_read_boolean(tb_member(field, "reroll"), false),
                      .choose_first = tb_read_boolean(tb_member(field, "choose_first"), false)};
}

// A name need not occur in the scenario, since one set of rules serves many rosters.
static void read_ignored(const tb_rule_reading *at)
{
    tb_rules *rules = at->rules;
    tb_field names = at->field;
    int count = tb_read_count(names, TB_LIST, MOST_IGNORED);
    for (int i = 0; i < count; i++) {
        tb_field name = tb_item(names, i);
        if (tb_field_is(name, TB_TEXT))
            *TB_PUSH(names.arena, rules->ignored, rules->ignored_count) = name.value->text;
        else
            tb_field_fail(name, TB_PHRASE("a name"));
    }
}

bool tb_is_ignored(const tb_rules *rules, const char *name)
{
    for (int i = 0; i < rules->ignored_count; i++)
        if (tb_same_name(rules->ignored[i], name))
            return true;
    return false;
}

static void read_carried(const tb_rule_reading *at)
{
    int count = tb_read_count(at->field, TB_LIST, TB_MOST_NAMED);
    for (int i = 0; i < count; i++) {
        tb_field name = tb_item(at->field, i);
        if (tb_field_is(name, TB_TEXT))
            *TB_PUSH(name.arena, at->rules->carried, at->rules->carried_count) = name;
        else
            tb_field_fail(name, TB_PHRASE("a name"));
    }
}

// In an encounter, a stat that nobody has may be another encounter's.
static void check_carried(const tb_rules *rules)
{
    for (int i = 0; i < rules->carried_count && rules->extent != TB_ENCOUNTER; i++) {
        tb_field name = rules->carried[i];
        if (tb_find_stat(rules, name.value->text) < 0 && !tb_is_ignored(rules, name.value->text))
            tb_fail_unknown(name.error, name.path, TB_PHRASE("unit has the stat"), name.value->text, rules->stat_names,
                            rules->stat_count);
    }
}

static void read_team(const tb_rule_reading *at)
{
    tb_rules *rules = at->rules;
    tb_field team = at->field;
    int count = rules->team_count = tb_read_named(team, TB_MOST_NAMED);
    const int *order = count ? tb_sorted_members(team) : NULL;
    rules->team = TB_ARRAY(team.arena, tb_team_value, count);
    rules->team_names = TB_ARRAY(team.arena, const char *, count);
    for (int i = 0; i < count; i++) {
        tb_field field = tb_item(team, order[i]);
        if (!field.value)
            tb_fail(team.error, "invalid_value", field.path,
                    "a team value cannot be null; give the number it starts at");
        rules->team_names[i] = team.value->keys[order[i]];
        rules->team[i] = (tb_team_value){rules->team_names[i], tb_field_is(field, TB_BOOLEAN)
                                                                   ? field.value->number
                                                                   : tb_read_number(field, -DBL_MAX, DBL_MAX, 0)};
    }
}

static void read_metrics(const tb_rule_reading *at)
{
    tb_rules *rules = at->rules;
    tb_field metrics = at->field;
    int count = tb_read_named(metrics, MOST_METRICS);
    const int *order = count ? tb_sorted_members(metrics) : NULL;
    for (int i = 0; i < count; i++) {
        const tb_formula *formula = tb_read_formula(tb_item(metrics, order[i]));
        if (formula)
            *TB_PUSH(metrics.arena, rules->metrics, rules->metric_count) =
                (tb_own_metric){metrics.value->keys[order[i]], formula};
    }
}

static void read_enemies(tb_rules *rules, tb_field enemy, tb_field waves)
{
    rules->has_waves = waves.value != NULL;
    int count = tb_read_count(waves, TB_LIST, MOST_WAVES);
    if (!rules->has_waves)
        tb_read_roster(rules, enemy);
    else if (enemy.value)
        tb_fail(waves.error, "invalid_value", waves.path, "`waves` replaces `enemy`; keep one of the two");
    else if (!count)
        tb_field_fail(waves, TB_PHRASE("a list of one or more enemy sides"));
    for (int i = 0; i < count && !tb_failed(waves.error); i++)
        tb_read_roster(rules, tb_item(waves, i));
}

static void walk_metrics(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_rules *rules = record;
    for (int i = 0; i < rules->metric_count; i++)
        tb_visit_site(visitor, (tb_formula_site){row, .formula = rules->metrics[i].formula});
}

static void read_own_order(const tb_rule_reading *at)
{
    *(tb_order *)at->member = read_order(at->field);
}

static void walk_order(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_order *order = tb_member_of(row, record);
    tb_visit_site(visitor, (tb_formula_site){row, order->formula, .roles = TB_AS_AMOUNT});
    tb_visit_site(visitor, (tb_formula_site){row, order->start, .roles = TB_AS_AMOUNT});
    tb_visit_site(visitor, (tb_formula_site){row, order->windup, .roles = TB_AS_AMOUNT});
    tb_visit_site(visitor, (tb_formula_site){row, .formula = order->paused});
    tb_visit_site(visitor, (tb_formula_site){row, .formula = order->wait});
}

static void read_defaults(const tb_rule_reading *at)
{
    tb_read_defaults(at->rules, at->field);
}

static const tb_rule_type ignored_type = {.read = read_ignored};
static const tb_rule_type carried_type = {.read = read_carried};
static const tb_rule_type order_type = {read_own_order, .walk = walk_order};
static const tb_rule_type defaults_type = {read_defaults, .reads_absent = true};
static const tb_rule_type team_type = {.read = read_team};
static const tb_rule_type metrics_type = {read_metrics, .walk = walk_metrics};

// clang-format off
static const tb_rule_field general_fields[] = {
    {"ignore",        &ignored_type,   TB_AT(tb_rules, ignored),       TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"order",         &order_type,     TB_AT(tb_rules, order),         TB_PHASE_FIGHT,
     .traits = TB_RACE_SAFE | TB_KEEPS_STATE},
    {"moves",         &tb_formula_type, TB_AT(tb_rules, moves),        TB_PHASE_FIGHT, .roles = TB_AS_COUNT},
    {"max_turns",     &tb_whole_type,  TB_AT(tb_rules, max_turns),     TB_PHASE_FIGHT,
     TB_RACE_SAFE, .low = 1, .high = TB_MOST_TURNS, .fallback = 200},
    {"defaults",      &defaults_type,  TB_AT(tb_rules, defaults),      TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"team",          &team_type,      TB_AT(tb_rules, team),          TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"fight",         &tb_fight_values_type, TB_AT(tb_rules, fight_values), .phase = TB_PHASE_SETUP},
    {"ends",          &tb_ends_type,   TB_AT(tb_rules, ends_between_actions), .phase = TB_PHASE_FIGHT},
    {"both_down",     &tb_both_down_type, TB_AT(tb_rules, both_down),  .phase = TB_PHASE_FIGHT},
    {"between_waves", &tb_script_type, TB_AT(tb_rules, between_waves), TB_PHASE_FIGHT, .traits = TB_RACE_SAFE},
    {"carry",         &carried_type,   TB_AT(tb_rules, carried_count), TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"banned",        &tb_staged_type, TB_NO_MEMBER,                   .phase = TB_PHASE_CHOOSING},
};
// clang-format on
const tb_rule_table tb_general_table = {general_fields, .count = TB_COUNT(general_fields)};

// clang-format off
static const tb_rule_field scenario_fields[] = {
    {"player",   &tb_staged_type, TB_NO_MEMBER,             TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"enemy",    &tb_staged_type, TB_NO_MEMBER,             TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"waves",    &tb_staged_type, TB_NO_MEMBER,             .phase = TB_PHASE_SETUP},
    {"actions",  &tb_staged_type, TB_NO_MEMBER,             TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"statuses", &tb_staged_type, TB_NO_MEMBER,             TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"rules",    &tb_staged_type, TB_NO_MEMBER,             TB_PHASE_SETUP, .traits = TB_RACE_SAFE},
    {"scripts",  &tb_scripts_type, TB_AT(tb_rules, scripts), .phase = TB_PHASE_FIGHT},
    {"metrics",  &metrics_type,   TB_AT(tb_rules, metrics), .phase = TB_PHASE_FIGHT},
};
// clang-format on
const tb_rule_table tb_scenario_table = {
    scenario_fields, .count = TB_COUNT(scenario_fields),
    .other_keys = (const char *const[]){TB_SCENARIO_FIELDS, "not_translated", "waived", NULL}};

static void index_names(tb_texts *index, tb_arena *arena, const char *const *names, int count)
{
    index->arena = arena;
    for (int i = 0; i < count; i++)
        tb_text_number(index, names[i]);
}

// The designer wrote more entries than are here, so the usual refusal would mislead.
static void require_small_closure(tb_field scenario)
{
    static const char *const limited[] = {"actions", "statuses", "formulas"};
    for (int i = 0; i < TB_COUNT(limited); i++) {
        const tb_value *used = tb_get(scenario.value, limited[i]);
        if (used && used->count > TB_MOST_NAMED)
            tb_fail(scenario.error, "limit_exceeded", tb_member(scenario, limited[i]).path,
                    "this encounter uses %d of these, and the most is %d; give its units fewer", used->count,
                    TB_MOST_NAMED);
    }
}

void tb_read_rules_before_sides(tb_rules *rules, tb_field scenario)
{
    if (rules->extent == TB_ENCOUNTER)
        require_small_closure(scenario);
    if (rules->extent == TB_DATABASE)
        tb_read_whole_library(&rules->library, scenario, TB_MOST_IN_A_DATABASE);
    else
        tb_read_library(&rules->library, scenario, rules->library.parse_cache);
    rules->library.is_partial = rules->extent == TB_ENCOUNTER;
    tb_read_omissions(rules, scenario);
    tb_field general = tb_member(scenario, "rules");
    tb_check_rule_keys(&tb_general_table, general);
    rules->bars_race = tb_read_rule_fields(rules, &tb_general_table, rules, general);
    rules->bars_race |= tb_read_rule_fields(rules, &tb_scenario_table, rules, scenario);
    rules->has_turn_limit = tb_rule_member(&tb_general_table, general, "max_turns").value != NULL;
    tb_name_actions(rules, tb_member(scenario, "actions"));
    tb_name_statuses(rules, tb_member(scenario, "statuses"));
    if (rules->extent != TB_DATABASE)
        return;
    index_names(&rules->action_index, scenario.arena, rules->action_names, rules->action_count);
    index_names(&rules->status_index, scenario.arena, rules->status_names, rules->status_count);
}

void tb_read_rules_after_sides(tb_rules *rules, tb_field scenario)
{
    tb_read_actions(rules);
    tb_read_bans(rules, tb_rule_member(&tb_general_table, tb_member(scenario, "rules"), "banned"));
    tb_read_statuses(rules);
    check_carried(rules);
}

// Names come before the stat blocks that use them, and the stats of those before the actions and statuses that do.
void tb_read_rules(tb_rules *rules, tb_field scenario)
{
    tb_check_rule_keys(&tb_scenario_table, scenario);
    tb_read_rules_before_sides(rules, scenario);
    tb_read_roster(rules, tb_member(scenario, "player"));
    read_enemies(rules, tb_member(scenario, "enemy"), tb_member(scenario, "waves"));
    tb_read_rules_after_sides(rules, scenario);
}
