// What was plainly meant to count and does not is refused, and what only looks like that still plays.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// The player deals 2 a turn and so wins in the third, unless something else counts.
#define FIGHT(player, enemy, rules, more)                               \
    "`scenario`: {`player`: {`hp`: 9, `atk`: 2, `variance`: 0, " player \
    "}, `enemy`: {`hp`: 6, `atk`: 1, `variance`: 0, " enemy "}, `rules`: {" rules "}, " more "}"
#define PLAYER(members) FIGHT(members, "", "", "")
#define ACTIONS(player, actions) FIGHT(player, "", "", "`actions`: {" actions "}")
#define HOLDING(status) FIGHT("`statuses`: [`s`]", "", "", "`statuses`: {`s`: {" status "}}")
#define LEVELS(rules, more)                                                                                 \
    "`scenario`: {`player`: {`hp`: 99, `atk`: `=2 * a.level`, `level`: 1}, `waves`: [{`hp`: 2, `atk`: 0}, " \
    "{`hp`: 12, `atk`: 0}], `rules`: {`defaults`: {`variance`: 0}, " rules "}, " more "}"

// A macro's empty argument leaves a comma before a brace.
static const char *tidy(tb_arena *arena, const char *fields)
{
    char *text = tb_format(arena, "%s", fields);
    for (char *comma = strstr(text, ", }"); comma; comma = strstr(comma, ", }"))
        *comma = ' ';
    return text;
}

static void expect_each_refused(tb_arena *arena, const refusal *refusals, int count)
{
    for (int i = 0; i < count; i++) {
        refusal tidied = refusals[i];
        tidied.fields = tidy(arena, tidied.fields);
        expect_refusals(arena, &tidied, 1);
    }
}

static const tb_value *expect_turns(tb_arena *arena, const char *fields, double turns)
{
    const tb_value *answer = ask(arena, "evaluate", tidy(arena, fields));
    assert_near(number(answer, "metrics/avg_turns"), turns, 1e-9);
    return at(answer, "warnings");
}

static void expect_slip(tb_arena *arena, const char *fields, const char *path, const char *part_of_detail)
{
    expect_each_refused(arena, &(refusal){"evaluate", fields, "unread_path", path, part_of_detail}, 1);
}

static void an_unread_defence_is_refused_under_any_name(void **state)
{
    static const char *const names[] = {"def",     "DEF",         "Defense", "defence",  "armour",       "Armor Class",
                                        "ＤＥＦ",  "防御力",      "しゅび",  "防禦",     "방어력",       "Défense",
                                        "Rüstung", "defensa",     "p_def",   "护甲",     "Verteidigung", "AC",
                                        "deff",    "armor_value", "defnese", "DefPoints"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        expect_slip(*state, tb_format(*state, FIGHT("", "`%s`: 1", "", ""), names[i]),
                    tb_format(*state, "scenario.enemy.%s", names[i]), "ignore");
        const char *meant = tb_format(*state, FIGHT("", "`%s`: 1", "`ignore`: [`%s`]", ""), names[i], names[i]);
        assert_int_equal(expect_turns(*state, meant, 3)->count, 0);
    }
}

static void the_suggested_damage_makes_a_defence_count(void **state)
{
    expect_slip(*state, FIGHT("", "`守備力`: 1", "", ""), "scenario.enemy.守備力", "max(1, a.atk - b.守備力)");
    expect_turns(
        *state,
        FIGHT("`守備力`: 0", "`守備力`: 1", "", "`actions`: {`attack`: {`damage`: `max(1, a.atk - b.守備力)`}}"), 6);
}

static void raising_a_defence_is_not_reading_it(void **state)
{
    expect_slip(*state, FIGHT("", "", "`defaults`: {`def`: 1}", ""), "scenario.rules.defaults.def", "defence");
    expect_slip(*state, ACTIONS("`def`: 1, `policy`: [`brace`]", "`brace`: {`effect`: `a.def += 1`}"),
                "scenario.player.def", "defence");
    expect_slip(*state, ACTIONS("`def`: 0, `policy`: [`brace`]", "`brace`: {`effect`: `a.def += 1`}"),
                "scenario.player.def", "defence");
    expect_slip(*state, FIGHT("`def`: 1", "", "", "`statuses`: {`guard`: {`modify`: {`def`: `a.def * 2`}}}"),
                "scenario.player.def", "defence");
    expect_slip(*state, FIGHT("`def`: 1", "", "", "`formulas`: {`blow()`: `a.atk - b.def`}"), "scenario.player.def",
                "defence");
}

static void a_defence_that_is_not_in_doubt_plays(void **state)
{
    expect_turns(*state, PLAYER("`def`: 0, `armor`: `leather`, `mdef`: 5"), 3);
    expect_turns(*state, ACTIONS("`def`: 1", "`slash`: {`damage`: `a.atk - b.def`}"), 3);
    expect_turns(*state,
                 FIGHT("`def`: 0", "`def`: 1", "",
                       "`params`: {`guard`: `def`}, `actions`: {`attack`: {`damage`: `a.atk - b[params.guard]`}}"),
                 6);
    expect_turns(
        *state,
        FIGHT("`def`: 0", "`def`: 1", "",
              "`formulas`: {`blow(x, y)`: `x.atk - y['DEF']`}, `actions`: {`attack`: {`damage`: `blow(a, b)`}}"),
        6);
}

static void a_near_miss_is_refused_with_the_name_that_counts(void **state)
{
    static const char *const misses[][3] = {
        {"accuracy", "0.5", "acc"},       {"Hit Rate", "`50%`", "acc"},
        {"命中率", "0.5", "acc"},         {"crit_chance", "0.5", "crit"},
        {"cirt", "0.5", "crit"},          {"maxHP", "20", "max_hp"},
        {"mhp", "20", "max_hp"},          {"targeting", "`weakest`", "target"},
        {"status", "`rage`", "statuses"}, {"skill", "`fire`", "policy"},
        {"polcy", "`fire`", "policy"},    {"copies", "3", "count"},
        {"mistake", "0.2", "mistakes"},   {"reserved", "true", "reserve"},
        {"max_mana", "3", "maxmana"},     {"defense", "3", "def"},
    };
    for (int i = 0; i < TB_COUNT(misses); i++)
        expect_slip(*state,
                    tb_format(*state,
                              FIGHT("`%s`: %s", "", "`defaults`: {`def`: 0, `maxmana`: 0}",
                                    "`statuses`: {`rage`: {}}, `actions`: {`fire`: {}, `attack`: {`effect`: `b.hp += "
                                    "b.def + a.maxmana`}}"),
                              misses[i][0], misses[i][1]),
                    tb_format(*state, "scenario.player.%s", misses[i][0]),
                    tb_format(*state, "did you mean '%s'", misses[i][2]));
    expect_slip(*state, PLAYER("`crit`: 0.5, `crit_damage`: 3"), "scenario.player.crit_damage", "'crit_mult'");
    expect_slip(*state, FIGHT("", "", "`defaults`: {`accuracy`: 0.5}", ""), "scenario.rules.defaults.accuracy",
                "'acc'");
    expect_slip(*state, ACTIONS("", "`Attack`: {`damage`: 6}"), "scenario.actions.Attack", "call it 'attack'");
    expect_slip(*state, ACTIONS("", "`atack`: {`damage`: 6}"), "scenario.actions.atack", "call it 'attack'");
    expect_slip(*state, ACTIONS("", "`攻撃`: {`damage`: 6}"), "scenario.actions.攻撃", "call it 'attack'");
}

static void a_name_that_would_not_count_is_no_near_miss(void **state)
{
    expect_turns(*state, PLAYER("`acc`: 1, `accuracy`: 0.5, `damage`: 7, `maxhp`: 9, `crit_damage`: 3"), 3);
    expect_turns(*state, PLAYER("`status`: `draft`, `skill`: `Fireball`, `mount`: 2, `grit`: 3, `focus`: 5"), 3);
    expect_turns(*state, ACTIONS("`accuracy`: 0.5", "`attack`: {`hit`: true}"), 3);
    expect_turns(*state, ACTIONS("`policy`: [`Attack`]", "`Attack`: {`damage`: 6}"), 1);
}

static void a_near_miss_plays_only_while_it_equals_the_default(void **state)
{
    expect_turns(*state, PLAYER("`accuracy`: 1, `crit_rate`: 0, `dex`: 3, `mdef_value`: 2"), 3);
    expect_turns(*state, FIGHT("", "", "`defaults`: {`accuracy`: 1}", ""), 3);
    static const refusal refusals[] = {
        {"evaluate", FIGHT("`accuracy`: 1", "", "`defaults`: {`acc`: 0.5}", ""), "unread_path",
         "scenario.player.accuracy", "'acc'"},
        {"evaluate",
         FIGHT("`accuracy`: 1", "`accuracy`: 1", "", "`actions`: {`attack`: {`effect`: `a.accuracy -= 0.5`}}"),
         "unread_path", "scenario.player.accuracy", "'acc'"},
        {"tune", PLAYER("`accuracy`: 1") ", `target`: 0.7, `vary`: `player.accuracy`", "unread_path", "vary",
         "accuracy"},
    };
    expect_each_refused(*state, refusals, TB_COUNT(refusals));
}

static void a_crit_multiplier_is_not_in_percent(void **state)
{
    expect_each_refused(*state,
                        &(refusal){"evaluate", PLAYER("`crit`: 1, `crit_mult`: 150"), "invalid_value",
                                   "scenario.player.crit_mult", "1.5"},
                        1);
    expect_turns(*state, PLAYER("`crit`: 1, `crit_mult`: `150%`"), 2);
    expect_turns(*state, PLAYER("`crit`: 1, `crit_mult`: `15000%`"), 1);
    expect_turns(*state, PLAYER("`crit`: 1, `crit_mult`: 9999"), 1);
}

static void changing_a_stat_is_not_reading_it(void **state)
{
#define HASTE "`actions`: {`attack`: {`effect`: `a.spd += 5`}}"
    expect_slip(*state, FIGHT("`spd`: 2", "`spd`: 1", "", HASTE), "scenario.actions.attack.effect", "rules.order");
    expect_turns(*state, FIGHT("`spd`: 2", "`spd`: 1", "`order`: {`by`: `a.spd`}", HASTE), 3);
    expect_turns(*state, FIGHT("`spd`: 2", "`spd`: 1", "`ignore`: [`spd`]", HASTE), 3);
    const tb_value *warnings = expect_turns(
        *state, FIGHT("`gold`: 0", "`gold`: 0", "", "`actions`: {`attack`: {`effect`: `a.gold += 5`}}"), 3);
    assert_string_equal(at(warnings, "code=unused_stat/path")->text, "scenario.player.gold");
}

static void nulls_and_misplaced_lists_are_refused(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", PLAYER("`acc`: null"), "invalid_value", "scenario.player.acc", "null"},
        {"evaluate", FIGHT("", "", "`defaults`: {`crit`: null}", ""), "invalid_value", "scenario.rules.defaults.crit",
         "null"},
        {"evaluate", FIGHT("", "", "`team`: {`sp`: null}", ""), "invalid_value", "scenario.rules.team.sp", "null"},
        {"evaluate", PLAYER("`status`: [`rage`]"), "invalid_value", "scenario.player.status", "'statuses'"},
        {"evaluate", PLAYER("`skills`: [`attack`]"), "invalid_value", "scenario.player.skills", "'policy'"},
        {"evaluate", FIGHT("", "", "`ignore`: [3]", ""), "invalid_value", "scenario.rules.ignore.0", "a name"},
    };
    expect_each_refused(*state, refusals, TB_COUNT(refusals));
    expect_turns(*state, FIGHT("`drop`: null, `name`: null", "", "`ignore`: [`drop`, `absent`]", ""), 3);
}

static void a_change_that_comes_too_late_is_refused(void **state)
{
    expect_slip(*state, LEVELS("`between_waves`: `a.level += 2`", ""), "scenario.rules.between_waves",
                "scenario.player.atk");
    expect_slip(*state, LEVELS("`between_waves`: `a.level = min(9, a.Level + 2)`", ""), "scenario.rules.between_waves",
                "'level'");
    expect_slip(*state, LEVELS("", "`statuses`: {`bless`: {`modify`: {`level`: `a.level + 2`}}}"),
                "scenario.statuses.bless.modify.level", "'level'");
    expect_turns(*state, LEVELS("`between_waves`: `a.level += 2; a.atk = 2 * a.level`", ""), 1 + 2);
    expect_turns(*state, LEVELS("`between_waves`: `a.level += 2`, `ignore`: [`level`]", ""), 1 + 6);
}

static void a_revival_that_can_never_act_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", ACTIONS("", "`raise`: {`target`: `weakest_ally`, `effect`: `revive(b, 5)`}"), "invalid_formula",
         "scenario.actions.raise.effect", "\"down\": true"},
        {"evaluate", ACTIONS("", "`raise`: {`target`: {`side`: `allies`, `down`: true}, `after`: `revive(b, 5)`}"),
         "invalid_formula", "scenario.actions.raise.after", "`effect`"},
        {"evaluate", ACTIONS("", "`raise`: {`target`: {`side`: `allies`, `down`: true}, `effect`: `revive(b, 0.25)`}"),
         "invalid_formula", "scenario.actions.raise.effect", "max_hp"},
        {"evaluate", ACTIONS("", "`raise`: {`target`: {`side`: `allies`, `down`: true}, `heal`: 5}"), "invalid_value",
         "scenario.actions.raise.heal", "revive(b"},
        {"evaluate", HOLDING("`on_damage`: `if (amount >= a.hp) revive(a, 5)`"), "invalid_formula",
         "scenario.statuses.s.on_damage", "a.hp - 1"},
        {"evaluate", HOLDING("`on_round_end`: `revive(a, 5)`"), "invalid_formula", "scenario.statuses.s.on_round_end",
         "never"},
        {"evaluate", LEVELS("`between_waves`: `a.hp += 3; revive(a, 5)`", ""), "invalid_formula",
         "scenario.rules.between_waves", "never"},
    };
    expect_each_refused(*state, refusals, TB_COUNT(refusals));
    expect_turns(*state, HOLDING("`on_turn_start`: `a.hp -= 9; revive(a, 5)`"), 3);
    expect_turns(*state, ACTIONS("", "`attack`: {`effect`: `if (turn == 3) revive(b, 2)`}"), 4);
}

static void a_script_or_priority_without_effect_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", HOLDING("`on_turn_end`: `hp = 0`"), "invalid_formula", "scenario.statuses.s.on_turn_end", "a.hp"},
        {"evaluate", HOLDING("`on_turn_end`: `a.atk += 1; hp = 0`"), "invalid_formula",
         "scenario.statuses.s.on_turn_end", "a.hp"},
        {"evaluate", HOLDING("`on_turn_end`: `a.hp - 3`"), "invalid_formula", "scenario.statuses.s.on_turn_end",
         "a.hp -= 3"},
        {"evaluate", HOLDING("`on_damage`: `damage = 0`"), "invalid_formula", "scenario.statuses.s.on_damage",
         "`amount`"},
        {"evaluate", ACTIONS("", "`attack`: {`before`: `atk = 6`}"), "invalid_formula",
         "scenario.actions.attack.before", "a.atk"},
        {"evaluate", ACTIONS("", "`attack`: {`priority`: 1}"), "unread_path", "scenario.actions.attack.priority",
         "choose_first"},
    };
    expect_each_refused(*state, refusals, TB_COUNT(refusals));
    expect_turns(
        *state, ACTIONS("", "`attack`: {`before`: `atk = a.atk + 1`, `damage`: `atk`, `effect`: 0, `priority`: 0}"), 2);
    expect_turns(*state, FIGHT("", "", "`ignore`: [`priority`]", "`actions`: {`attack`: {`priority`: 1}}"), 3);
}

static void a_drain_does_not_heal_the_foe_unasked(void **state)
{
    expect_each_refused(*state,
                        &(refusal){"evaluate", ACTIONS("", "`attack`: {`heal`: 1}"), "invalid_value",
                                   "scenario.actions.attack.heal", "a.hp +="},
                        1);
    expect_turns(*state, ACTIONS("", "`attack`: {`heal`: `min(1, b.hp)`, `target`: `first_foe`}"), 5);
    expect_turns(*state, ACTIONS("", "`attack`: {`heal`: 0}"), 3);
}

static void other_unread_stats_share_one_warning(void **state)
{
    const tb_value *warnings =
        expect_turns(*state, FIGHT("`gold`: 1, `xp`: 2", "`gold`: 3, `luck`: 4", "`ignore`: [`XP`]", ""), 3);
    assert_int_equal(warnings->count, 1);
    assert_string_equal(at(warnings, "code=unused_stat/path")->text, "scenario.player.gold");
    assert_non_null(strstr(at(warnings, "0/message")->text, "reads 'gold', 'luck' here"));
}

static void an_action_that_nothing_names_is_warned_of_once(void **state)
{
#define SPARE ACTIONS("", "`attack`: {`effect`: `strike(a, b, 'jab')`}, `jab`: {`damage`: 1}, `spare`: {`damage`: 9}")
    static const char *const requests[] = {SPARE, SPARE ", `detail`: true"};
    for (int i = 0; i < TB_COUNT(requests); i++) {
        const tb_value *warnings = expect_turns(*state, requests[i], 2);
        assert_int_equal(warnings->count, 1);
        assert_string_equal(at(warnings, "code=unused_action/path")->text, "scenario.actions.spare");
    }
}

static void a_default_that_every_unit_overrides_cannot_be_tuned(void **state)
{
    expect_each_refused(
        *state,
        &(refusal){"tune",
                   FIGHT("`acc`: 0.9", "`acc`: 0.8", "`defaults`: {`acc`: 0.5}", "") ", `target`: 0.7, "
                                                                                     "`vary`: `rules.defaults.acc`",
                   "unread_path", "vary", "rules.defaults.acc"},
        1);
}

// Neither mage reads a defence, casts `slash` or takes the default, but the knight does.
static void a_round_robin_is_judged_as_a_whole(void **state)
{
    const tb_value *answer = ask(
        *state, "matchups",
        "`scenario`: {`actions`: {`slash`: {`damage`: `4 - b.def - a.def`}, `zap`: {`damage`: 1}, `spare`: {}}}, "
        "`set`: {`rules.defaults.def`: 0}, `roster`: [{`name`: `knight`, `hp`: 9, `policy`: [`slash`]}], `against`: "
        "[{`name`: `mage`, `hp`: 3, `def`: 1, `policy`: [`zap`]}, {`name`: `post`, `hp`: 3, `def`: 1, `policy`: []}]");
    assert_int_equal(at(answer, "warnings")->count, 1);
    assert_string_equal(at(answer, "warnings/code=unused_action/path")->text, "scenario.actions.spare");
    answer = ask(*state, "matchups",
                 "`scenario`: {`actions`: {`attack`: {`damage`: `4 - b.def`}}}, `set`: {`rules.defaults.def`: 0}, "
                 "`roster`: [{`name`: `x`, `hp`: 3, `def`: 1}, {`name`: `y`, `hp`: 4}]");
    assert_near(number(answer, "win_rate/0/1"), 0.5, 1e-9); // whoever strikes first wins
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unread_defence_is_refused_under_any_name),
        cmocka_unit_test(the_suggested_damage_makes_a_defence_count),
        cmocka_unit_test(raising_a_defence_is_not_reading_it),
        cmocka_unit_test(a_defence_that_is_not_in_doubt_plays),
        cmocka_unit_test(a_near_miss_is_refused_with_the_name_that_counts),
        cmocka_unit_test(a_name_that_would_not_count_is_no_near_miss),
        cmocka_unit_test(a_near_miss_plays_only_while_it_equals_the_default),
        cmocka_unit_test(a_crit_multiplier_is_not_in_percent),
        cmocka_unit_test(changing_a_stat_is_not_reading_it),
        cmocka_unit_test(nulls_and_misplaced_lists_are_refused),
        cmocka_unit_test(a_change_that_comes_too_late_is_refused),
        cmocka_unit_test(a_revival_that_can_never_act_is_refused),
        cmocka_unit_test(a_script_or_priority_without_effect_is_refused),
        cmocka_unit_test(a_drain_does_not_heal_the_foe_unasked),
        cmocka_unit_test(other_unread_stats_share_one_warning),
        cmocka_unit_test(an_action_that_nothing_names_is_warned_of_once),
        cmocka_unit_test(a_default_that_every_unit_overrides_cannot_be_tuned),
        cmocka_unit_test(a_round_robin_is_judged_as_a_whole),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
