// Battles that cannot be played are refused, with the path of the fault.
#include "base/memory.h"
#include "support/asking.h"
#include "support/check.h"

#define UNIT "{`hp`: 9, `atk`: 1}"
#define SCENARIO(members) "evaluate", "`scenario`: {" members "}"
#define PLAYER(members) SCENARIO("`player`: {`hp`: 9, `atk`: 1, " members "}, `enemy`: " UNIT)
#define DUEL(members) SCENARIO("`player`: " UNIT ", `enemy`: " UNIT ", " members)
#define ATTACK(members) DUEL("`actions`: {`attack`: {" members "}}")

static void unknown_names_are_refused(void **state)
{
    static const refusal refusals[] = {
        {PLAYER("`policy`: [`atack`]"), "unknown_name", "scenario.player.policy.0", "did you mean 'attack'"},
        {PLAYER("`policy`: [{`use`: {`fire`: 1}}]"), "unknown_name", "scenario.player.policy.0.use.fire",
         "no action 'fire'"},
        {ATTACK("`effect`: `strike(a, b, 'kick')`"), "unknown_name", "scenario.actions.attack.effect",
         "no action 'kick'"},
        {ATTACK("`apply`: {`status`: `poison`}"), "unknown_name", "scenario.actions.attack.apply.status",
         "no status 'poison'"},
        {ATTACK("`cure`: [`poison`]"), "unknown_name", "scenario.actions.attack.cure.0", "no status 'poison'"},
        {ATTACK("`effect`: `apply(b, 'poison', 2)`"), "unknown_name", "scenario.actions.attack.effect",
         "no status 'poison'"},
        {PLAYER("`statuses`: [`poison`]"), "unknown_name", "scenario.player.statuses.0", "no status 'poison'"},
        {ATTACK("`effect`: `summon('imp')`"), "unknown_name", "scenario.actions.attack.effect", "'imp'"},
        {ATTACK("`effect`: `end('won')`"), "unknown_name", "scenario.actions.attack.effect", "did you mean 'win'"},
        {ATTACK("`target`: `weakest`"), "invalid_value", "scenario.actions.attack.target", "weakest_foe"},
        {ATTACK("`cost`: {`hp`: 1, `HP`: 2}"), "invalid_value", "scenario.actions.attack.cost.hp", "paid twice"},
        {ATTACK("`cost`: {`team.sp`: 1}"), "unknown_name", "scenario.actions.attack.cost.team\\.sp", "'sp'"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void missing_stats_are_refused(void **state)
{
    static const refusal refusals[] = {
        {SCENARIO("`player`: {`hp`: 9, `atk`: 1, `def`: 1}, `enemy`: {`hp`: 9, `atk`: 1}, `actions`: {`attack`: "
                  "{`damage`: `a.atk - b.def`}}"),
         "missing_stat", "scenario.enemy.def", "needs 'def'"},
        {ATTACK("`cost`: {`mp`: 1}"), "unknown_name", "scenario.actions.attack.cost.mp", "'mp'"},
        {DUEL("`metrics`: {`left`: `a.mp`}"), "unknown_name", "scenario.metrics.left", "'mp'"},
        {DUEL("`metrics`: {`left`: `a.potions`}"), "unknown_name", "scenario.metrics.left", "there are 'hp', "},
        {DUEL("`actions`: {`spare`: {`damage`: `a.atkk`}}"), "unknown_name", "scenario.actions.spare.damage",
         "did you mean 'atk'"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void rules_that_make_no_sense_are_refused(void **state)
{
    static const refusal refusals[] = {
        {DUEL("`metrics`: {`win_rate`: `a.hp`}"), "invalid_value", "scenario.metrics.win_rate", "another name"},
        {DUEL("`statuses`: {`big`: {`modify`: {`hp`: 5}}}"), "invalid_value", "scenario.statuses.big.modify.hp",
         "cannot change hp"},
        {ATTACK("`when`: `chance(0.5)`"), "invalid_formula", "scenario.actions.attack.when", "may not draw"},
        {ATTACK("`target`: {`where`: `d6 > 3`}"), "invalid_formula", "scenario.actions.attack.target.where",
         "may not draw"},
        {ATTACK("`damage`: `b.hp -= 1; 1`"), "invalid_formula", "scenario.actions.attack.damage", "only a script"},
        {ATTACK("`target`: {`lowest`: `b.hp`, `all`: true}"), "invalid_value", "scenario.actions.attack.target",
         "at most one"},
        {PLAYER("`target`: `all_foes`"), "invalid_value", "scenario.player.target", "one standing foe"},
        {PLAYER("`mistakes`: 2"), "invalid_value", "scenario.player.mistakes", "from 0 to 1"},
        {PLAYER("`policy`: [{`use`: {`attack`: -1}}]"), "formula_failed", "scenario.player.policy.0.use.attack",
         "came to -1"},
        {SCENARIO("`player`: {`hp`: 10, `atk`: 1, `max_hp`: 5}, `enemy`: {`hp`: 9, `atk`: 1}"), "formula_failed",
         "scenario.player.hp", "more than max_hp"},
        {PLAYER("`reserve`: true"), "invalid_value", "scenario.player", "nobody"},
        {DUEL("`waves`: [{`hp`: 9, `atk`: 1}]"), "invalid_value", "scenario.waves", "replaces"},
        {SCENARIO("`player`: {`hp`: 9, `atk`: 1}, `enemy`: {`hp`: 9, `atk`: 1, `policy`: {`optimal`: [`attack`]}}"),
         "invalid_value", "scenario.enemy.policy", "player's side"},
        {ATTACK("`effect`: `advance(a, 1)`"), "invalid_formula", "scenario.actions.attack.effect", "timeline"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void nothing_can_go_on_for_ever(void **state)
{
    static const refusal refusals[] = {
        {ATTACK("`effect`: `strike(b, a, 'attack')`"), "invalid_formula", "scenario.actions.attack.effect",
         "leads back to itself"},
        {SCENARIO("`player`: {`hp`: 9, `atk`: 1, `statuses`: [`thorns`]}, `enemy`: {`hp`: 9, `atk`: 1, `statuses`: "
                  "[`thorns`]}, `statuses`: {`thorns`: {`on_damage`: `strike(a, b, 'attack')`}}"),
         "invalid_formula", "scenario.statuses.thorns.on_damage", "leads back to itself"},
        {DUEL("`rules`: {`order`: {`delay`: 0}}"), "formula_failed", "scenario.rules.order.delay", "came to 0"},
        {DUEL("`rules`: {`order`: {`delay`: `a.hp - 8`}}"), "formula_failed", "scenario.rules.order.delay",
         "came to 0"},
        {DUEL("`rules`: {`order`: {`delay`: 100}}, `actions`: {`attack`: {`damage`: 0, `after`: `advance(a, 100)`}}"),
         "formula_failed", "scenario.rules.order.delay", "100000 turns"},
        {DUEL("`rules`: {`order`: {`delay`: 100}}, `actions`: {`attack`: {`damage`: 0, `effect`: `advance(b, 1000)`}}"),
         "formula_failed", "scenario.rules.order.delay", "100000 turns"},
        {DUEL("`rules`: {`order`: {`delay`: 1e-06}}, `actions`: {`attack`: {`damage`: 0}}"), "formula_failed",
         "scenario.rules.order.delay", "100000 turns"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void sizes_past_the_limits_are_refused(void **state)
{
    static const refusal refusals[] = {
        {PLAYER("`count`: 33"), "invalid_value", "scenario.player.count", "0 to 32"},
        {SCENARIO("`player`: [{`hp`: 9, `atk`: 1, `count`: 20}, {`hp`: 9, `atk`: 1, `count`: 13}], `enemy`: {`hp`: 9, "
                  "`atk`: 1}"),
         "limit_exceeded", "scenario.player", "at most 32 units"},
        {ATTACK("`repeat`: 1000000000.0"), "formula_failed", "scenario.actions.attack.repeat", "0 to 1000"},
        {ATTACK("`repeat`: `a.hp * 1e6`"), "formula_failed", "scenario.actions.attack.repeat", "0 to 1000"},
        {ATTACK("`effect`: `repeat (1000) { repeat (1000) { repeat (1000) { a.atk += 1 } } }`"), "limit_exceeded",
         "scenario.actions.attack.effect", "1000000 steps"},
        {ATTACK("`effect`: `repeat (a.hp * 100) { repeat (a.hp * 100) { repeat (a.hp * 100) { a.atk += 1 } } }`"),
         "limit_exceeded", "scenario.actions.attack.effect", "1000000 steps"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_names_are_refused),
        cmocka_unit_test(missing_stats_are_refused),
        cmocka_unit_test(rules_that_make_no_sense_are_refused),
        cmocka_unit_test(nothing_can_go_on_for_ever),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
