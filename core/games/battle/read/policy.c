// How a unit picks its targets and its actions.
#include "games/battle/read/fields.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

static tb_selector read_named_selector(tb_field field)
{
    static const char *const names[] = {"first_foe",    "random_foe",  "weakest_foe", "all_foes", "self",
                                        "weakest_ally", "random_ally", "all_allies",  NULL};
    static const tb_selector selectors[] = {
        {.whom = TB_FOES, TB_PICK_FIRST},       {.whom = TB_FOES, TB_PICK_BY_WEIGHT},
        {.whom = TB_FOES, TB_PICK_LOWEST},      {.whom = TB_FOES, TB_PICK_ALL},
        {.whom = TB_SELF, TB_PICK_FIRST},       {.whom = TB_ALLIES, TB_PICK_LOWEST},
        {.whom = TB_ALLIES, TB_PICK_BY_WEIGHT}, {.whom = TB_ALLIES, TB_PICK_ALL},
    };
    return selectors[tb_read_choice(field, names, 0)];
}

static void read_holding(tb_selector *selector, tb_field field)
{
    tb_field fixed = tb_member(field, "fixed"), replace = tb_member(field, "replace");
    selector->count = (int)tb_read_whole(tb_member(field, "count"), 1, TB_MOST_UNITS, 0);
    selector->replaces = tb_read_boolean(replace, false);
    selector->fixed = tb_field_is(fixed, TB_BOOLEAN) && !fixed.value->number ? NULL : tb_read_formula(fixed);
    if (selector->replaces && !selector->count)
        tb_fail(field.error, "invalid_value", replace.path, "`replace` is for several picks; give a `count` too");
    if (selector->picking == TB_PICK_ALL && (selector->count || selector->fixed))
        tb_fail(field.error, "invalid_value", field.path,
                "`all` takes everyone who qualifies, so it cannot have `count` or `fixed`; keep one");
}

static tb_whom read_whom(tb_field side)
{
    static const tb_whom whom[] = {TB_FOES, TB_ALLIES, TB_BOTH_SIDES};
    return whom[tb_read_choice(side, (const char *const[]){"foes", "allies", "everyone", NULL}, 0)];
}

static void read_down(tb_selector *selector, tb_field down)
{
    selector->either = tb_field_is(down, TB_TEXT) && tb_same_text(down.value->text, "either");
    if (!selector->either && tb_field_is(down, TB_TEXT))
        tb_field_fail(down, TB_PHRASE("true, false or \"either\""));
    selector->down = selector->either || tb_read_boolean(down, false);
}

tb_selector tb_read_selector(tb_field field)
{
    static const char *const keys[] = {
        [TB_PICK_LOWEST] = "lowest", [TB_PICK_HIGHEST] = "highest", [TB_PICK_BY_WEIGHT] = "weight"};
    if (!tb_field_is(field, TB_OBJECT))
        return read_named_selector(field);
    tb_read_object(field, (const char *const[]){"side", "where", "lowest", "highest", "weight", "all", "down", "count",
                                                "replace", "fixed", NULL});
    tb_selector selector = {read_whom(tb_member(field, "side")),
                            tb_read_boolean(tb_member(field, "all"), false) ? TB_PICK_ALL : TB_PICK_FIRST,
                            .where = tb_read_formula(tb_member(field, "where"))};
    for (tb_picking picking = TB_PICK_LOWEST; picking <= TB_PICK_BY_WEIGHT; picking++) {
        tb_field key = tb_member(field, keys[picking]);
        if (!key.value)
            continue;
        if (selector.picking != TB_PICK_FIRST)
            tb_fail(field.error, "invalid_value", field.path,
                    "a selector takes at most one of lowest, highest, weight and all; keep one");
        selector.picking = picking;
        selector.key = tb_read_formula(key);
    }
    read_down(&selector, tb_member(field, "down"));
    read_holding(&selector, field);
    return selector;
}

static void add_option(tb_rule *rule, tb_arena *arena, tb_option option)
{
    for (int i = 0; i < rule->option_count; i++)
        if (rule->options[i].action == option.action)
            return;
    *TB_PUSH(arena, rule->options, rule->option_count) = option;
}

static tb_option read_listed_option(const tb_rules *rules, tb_field field)
{
    if (!tb_field_is(field, TB_OBJECT))
        return (tb_option){.action = tb_find_action(rules, field, tb_read_text(field, NULL))};
    tb_read_object(field, (const char *const[]){"action", "when", "weight", NULL});
    tb_field name = tb_member(field, "action");
    return (tb_option){tb_find_action(rules, name, tb_read_text(name, NULL)),
                       tb_read_cached_formula(rules->library.parse_cache, tb_member(field, "weight")),
                       tb_read_cached_formula(rules->library.parse_cache, tb_member(field, "when"))};
}

static void read_options(const tb_rules *rules, tb_rule *rule, tb_field use)
{
    if (tb_field_is(use, TB_TEXT)) {
        add_option(rule, use.arena, (tb_option){.action = tb_find_action(rules, use, use.value->text)});
        return;
    }
    int count = tb_field_is(use, TB_OBJECT) ? tb_read_named(use, TB_MOST_NAMED) : 0;
    const int *order = count ? tb_sorted_members(use) : NULL;
    if (!count)
        tb_field_fail(use, TB_PHRASE("an action's name, or weights such as {\"attack\": 3, \"fire\": 1}"));
    for (int i = 0; i < count; i++) {
        tb_field weight = tb_item(use, order[i]);
        if (weight.value)
            add_option(rule, use.arena,
                       (tb_option){tb_find_action(rules, weight, use.value->keys[order[i]]),
                                   .weight = tb_read_cached_formula(rules->library.parse_cache, weight)});
    }
}

static void read_use(const tb_rule_reading *at)
{
    tb_rule *rule = at->record;
    int listed = tb_field_is(at->field, TB_LIST) ? tb_read_count(at->field, TB_LIST, TB_MOST_NAMED) : 0;
    for (int i = 0; i < listed; i++) {
        tb_option option = read_listed_option(at->rules, tb_item(at->field, i));
        *TB_PUSH(at->field.arena, rule->options, rule->option_count) = option;
    }
    if (!listed)
        read_options(at->rules, rule, at->field);
}

static void read_within(const tb_rule_reading *at)
{
    tb_rule *rule = at->record;
    rule->has_within = true;
    rule->within = tb_read_number(at->field, 0, 1e15, 0);
}

static void walk_weights(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_rule *rule = record;
    for (int i = 0; i < rule->option_count; i++) {
        tb_visit_site(visitor, (tb_formula_site){row, rule->options[i].when, .roles = TB_AS_TEST});
        tb_visit_site(visitor, (tb_formula_site){row, rule->options[i].weight, .roles = TB_AS_AMOUNT});
    }
}

static const tb_rule_type options_type = {read_use, walk_weights, .reads_absent = true};
static const tb_rule_type within_type = {read_within, .is_used_if_written = true};

// clang-format off
static const tb_rule_field rule_fields[] = {
    {"when",   &tb_formula_type, TB_AT(tb_rule, when),    TB_PHASE_CHOOSING, .roles = TB_AS_TEST},
    {"use",    &options_type,    TB_AT(tb_rule, options), TB_PHASE_CHOOSING, .traits = TB_REQUIRED | TB_RACE_SAFE},
    {"within", &within_type,     TB_AT(tb_rule, within),  .phase = TB_PHASE_CHOOSING},
};
// clang-format on
static const tb_rule_table rule_table = {rule_fields, .count = TB_COUNT(rule_fields)};

static tb_rule read_rule(tb_rules *rules, tb_field field)
{
    tb_rule rule = {0};
    if (!tb_field_is(field, TB_OBJECT))
        read_options(rules, &rule, field);
    else if (tb_check_rule_keys(&rule_table, field))
        rule.bars_race = tb_read_rule_fields(rules, &rule_table, &rule, field);
    for (int i = 0; i < rule.option_count; i++)
        rule.bars_race |= rule.options[i].when != NULL;
    return rule;
}

static tb_policy read_best_play(const tb_rules *rules, tb_field field, bool for_player)
{
    tb_read_object(field, (const char *const[]){"optimal", "learned", NULL});
    tb_field optimal = tb_member(field, "optimal"), learned = tb_member(field, "learned");
    tb_policy policy = {.is_optimal = !learned.value, .is_learned = learned.value != NULL};
    if (optimal.value && learned.value)
        tb_fail(field.error, "invalid_value", field.path, "a policy is `optimal` or `learned`, not both; keep one");
    tb_field names = policy.is_learned ? learned : optimal;
    int count = tb_read_count(names, TB_LIST, policy.is_learned ? TB_MOST_LEARNED_ACTIONS : TB_MOST_OPTIMAL_ACTIONS);
    if (!count)
        tb_field_fail(names, TB_PHRASE("a list of the actions to choose among"));
    if (!for_player && policy.is_learned)
        tb_fail(field.error, "invalid_value", field.path, "`learned` is for the player's side; give an enemy rules");
    else if (!for_player)
        tb_fail(field.error, "invalid_value", field.path, "`optimal` is for the player's side; give an enemy rules");
    for (int i = 0; i < count; i++) {
        tb_field name = tb_item(names, i);
        add_option(&policy.named, field.arena,
                   (tb_option){.action = tb_find_action(rules, name, tb_read_text(name, NULL))});
    }
    return policy;
}

static tb_policy read_policy(tb_rules *rules, tb_field field, bool for_player)
{
    static const tb_value attack = {.type = TB_TEXT, .text = "attack"};
    if (tb_field_is(field, TB_OBJECT))
        return read_best_play(rules, field, for_player);
    field.value = field.value ? field.value : &attack;
    tb_policy policy = {.rule_count = tb_field_is(field, TB_TEXT) ? 1 : tb_read_count(field, TB_LIST, TB_MOST_NAMED)};
    policy.rules = TB_ARRAY(field.arena, tb_rule, policy.rule_count);
    for (int i = 0; i < policy.rule_count && !tb_failed(field.error); i++) {
        policy.rules[i] = read_rule(rules, tb_field_is(field, TB_TEXT) ? field : tb_item(field, i));
        for (int j = 0; j < policy.rules[i].option_count; j++)
            add_option(&policy.named, field.arena, (tb_option){.action = policy.rules[i].options[j].action});
    }
    return policy;
}

// The player's roster is read first.
static void read_own_policy(const tb_rule_reading *at)
{
    *(tb_policy *)at->member = read_policy(at->rules, at->field, at->rules->roster_count == 1);
}

static void walk_policy(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_policy *policy = tb_member_of(row, record);
    for (int i = 0; i < policy->rule_count; i++)
        tb_walk_formulas(&rule_table, &policy->rules[i], visitor);
}

const tb_rule_type tb_policy_type = {read_own_policy, walk_policy, .reads_absent = true};
