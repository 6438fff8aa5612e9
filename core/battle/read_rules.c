// The scenario's top level.
#include "battle/rules.h"

#include "base/fail.h"
#include "base/memory.h"

static const char built_in_hit[] = "chance(a.acc)";
static const char built_in_damage[] =
    "a.atk * uniform(1 - a.variance, 1 + a.variance) * (chance(a.crit) ? a.crit_mult : 1)";

static const tb_formula *formula_or(tb_field field, const char *source)
{
    return field.value ? tb_read_formula(field) : tb_parse_formula(source, field.path, field.arena, field.error);
}

static void read_actions(tb_rules *rules, tb_field actions)
{
    tb_read_object(actions, (const char *const[]){"attack", NULL});
    tb_field attack = tb_member(actions, "attack"), hit = tb_member(attack, "hit"),
             damage = tb_member(attack, "damage");
    tb_read_object(attack, (const char *const[]){"hit", "damage", NULL});
    *TB_PUSH(actions.arena, rules->actions, rules->action_count) =
        (tb_action){"attack",   attack.path,  formula_or(hit, built_in_hit), formula_or(damage, built_in_damage),
                    !hit.value, !damage.value};
}

void tb_read_rules(tb_rules *rules, tb_field scenario)
{
    static const char *const orders[] = {"player_first", "enemy_first", "coin", "simultaneous", NULL};
    tb_read_object(scenario, (const char *const[]){"player", "enemy", "actions", "rules", TB_SCENARIO_FIELDS, NULL});
    tb_read_library(&rules->library, scenario);
    tb_field general = tb_member(scenario, "rules");
    tb_read_object(general, (const char *const[]){"order", "max_turns", "defaults", NULL});
    rules->order.kind = (tb_order_kind)tb_read_choice(tb_member(general, "order"), orders, TB_PLAYER_FIRST);
    rules->max_turns = (int)tb_read_whole(tb_member(general, "max_turns"), 1, TB_MOST_TURNS, 200);
    tb_read_defaults(rules, tb_member(general, "defaults"));
    read_actions(rules, tb_member(scenario, "actions"));
    tb_read_roster(rules, tb_member(scenario, "player"));
    tb_read_roster(rules, tb_member(scenario, "enemy"));
}
