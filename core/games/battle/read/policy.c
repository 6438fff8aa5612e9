// How a unit picks its targets and its actions.
#include "games/battle/read/fields.h"

#include "base/fail.h"
#include "base/memory.h"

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

tb_selector tb_read_selector(tb_field field)
{
    static const char *const keys[] = {
        [TB_PICK_LOWEST] = "lowest", [TB_PICK_HIGHEST] = "highest", [TB_PICK_BY_WEIGHT] = "weight"};
    if (!tb_field_is(field, TB_OBJECT))
        return read_named_selector(field);
    tb_read_object(field, (const char *const[]){"side", "where", "lowest", "highest", "weight", "all", "down", NULL});
    tb_field side = tb_member(field, "side");
    tb_selector selector = {(tb_whom)tb_read_choice(side, (const char *const[]){"foes", "allies", NULL}, TB_FOES),
                            tb_read_boolean(tb_member(field, "all"), false) ? TB_PICK_ALL : TB_PICK_FIRST,
                            tb_read_formula(tb_member(field, "where")),
                            .down = tb_read_boolean(tb_member(field, "down"), false)};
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
    return selector;
}

static void add_option(tb_rule *rule, tb_arena *arena, tb_option option)
{
    for (int i = 0; i < rule->option_count; i++)
        if (rule->options[i].action == option.action)
            return;
    *TB_PUSH(arena, rule->options, rule->option_count) = option;
}

static void read_options(const tb_rules *rules, tb_rule *rule, tb_field use)
{
    if (tb_field_is(use, TB_TEXT)) {
        add_option(rule, use.arena, (tb_option){tb_find_action(rules, use, use.value->text), NULL});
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
                                   tb_read_cached_formula(rules->library.parse_cache, weight)});
    }
}

static void read_use(const tb_rule_reading *at)
{
    read_options(at->rules, at->record, at->field);
}

static void walk_weights(const tb_rule_field *row, const void *record, tb_formula_visitor visitor)
{
    const tb_rule *rule = record;
    for (int i = 0; i < rule->option_count; i++)
        tb_visit_site(visitor, (tb_formula_site){row, rule->options[i].weight, .roles = TB_AS_AMOUNT});
}

static const tb_rule_type options_type = {read_use, walk_weights, .reads_absent = true};

// clang-format off
static const tb_rule_field rule_fields[] = {
    {"when", &tb_formula_type, TB_AT(tb_rule, when),    TB_PHASE_CHOOSING, .roles = TB_AS_TEST},
    {"use",  &options_type,    TB_AT(tb_rule, options), TB_PHASE_CHOOSING, .traits = TB_REQUIRED | TB_RACE_SAFE},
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
                   (tb_option){tb_find_action(rules, name, tb_read_text(name, NULL)), NULL});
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
            add_option(&policy.named, field.arena, (tb_option){policy.rules[i].options[j].action, NULL});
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
