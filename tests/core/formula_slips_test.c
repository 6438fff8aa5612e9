// Slips in formulas that would otherwise give a plausible figure, beside the forms that look like them and are right.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

// One blow at an enemy with 2 HP.
#define BLOW(player, enemy, attack, rest)                                                              \
    "{`player`: {`hp`: 9, `atk`: 2" player "}, `enemy`: {`hp`: 2, `policy`: []" enemy "}, `actions`: " \
    "{`attack`: {" attack "}}, `rules`: {`max_turns`: 1}" rest "}"
#define HIT(player, hit) BLOW(player, "", "`hit`: `" hit "`, `damage`: 2", "")
#define HIT_WITH(player, hit, rest) BLOW(player, "", "`hit`: `" hit "`, `damage`: 2", rest)
#define DAMAGE(player, damage) BLOW(player, "", "`damage`: `" damage "`", "")
#define EFFECT(player, script) BLOW(player, "", "`effect`: `" script "`", "")
#define STORY(way, rest)                                                                                     \
    "{`kind`: `adventure`, `jobs`: [{`id`: `j`, `base_abilities`: {`combat`: 0.7, `luck`: 30}}], `events`: " \
    "[{`resolutions`: [{`type`: `combat`, `difficulty`: 0.8" way "}]}]" rest "}"
#define CONTEST(item, score)                                                                              \
    "{`kind`: `contest`, `items`: [{`color`: `red`, `count`: 2" item "}], `scenes`: [{`theme`: `Red`}], " \
    "`score`: `" score "`, `characters`: {`c`: {}}, `player`: `c`, `opponents`: [`c`]}"

static tb_error error_of(tb_arena *arena, const char *scenario)
{
    tb_analysis_options options = tb_analysis_defaults();
    tb_error error = {0};
    tb_analyse("evaluate", json(arena, "{`scenario`: %s}", scenario), &options, NULL, arena, &error);
    return error;
}

static void expect_refused(tb_arena *arena, const char *scenario, const char *words)
{
    tb_error error = error_of(arena, scenario);
    if (!strstr(error.detail, words))
        fail_msg("%s: wanted '%s', got '%s'", scenario, words, error.detail);
}

static void expect_wins(tb_arena *arena, const char *scenario, double rate)
{
    const tb_value *answer = ask(arena, "evaluate", tb_format(arena, "`scenario`: %s", scenario));
    assert_near(number(answer, "metrics/win_rate"), rate, 1e-9);
}

static void two_slashes_do_not_divide(void **state)
{
    expect_refused(*state, DAMAGE("", "a.atk // 2"), "floor");
    expect_refused(*state, DAMAGE("", "(a.atk + 1)//2"), "floor");
    expect_refused(*state, DAMAGE(", `x`: `=7 // 2`", "a.x"), "floor");
    expect_refused(*state, CONTEST("", "round // 2"), "floor");
    expect_wins(*state, DAMAGE("", "x = 2; // a note\\n// another\\nif (x) // a third\\n x else 0"), 1);
}

static void a_percentage_alone_is_no_amount(void **state)
{
    static const char *const scenarios[] = {
        DAMAGE("", "50%"),
        DAMAGE("", "max(1, a.atk + 10%)"),
        DAMAGE("", "a.hp < 3 ? 50% : 2"),
        DAMAGE(", `power`: `150%`", "a.power"),
        BLOW("", "", "`heal`: `params.p`", ", `params`: {`p`: `50%`}"),
        BLOW("", "", "`damage`: `tables.t[0]`", ", `tables`: {`t`: [`50%`]}"),
        BLOW("", "", "`cost`: {`hp`: `10%`}", ""),
        EFFECT("", "b.hp -= 10%"),
        BLOW("", "", "`apply`: {`status`: `s`, `power`: `5%`}",
             ", `statuses`: {`s`: {`on_turn_start`: `a.hp -= status.power`}}"),
        BLOW("", ", `statuses`: [`s`]", "", ", `statuses`: {`s`: {`on_damage`: `amount -= 20%`}}"),
        "{`player`: {`hp`: `100%`, `max_hp`: 50, `atk`: 1}, `enemy`: {`hp`: 2, `atk`: 1}}",
    };
    for (int i = 0; i < TB_COUNT(scenarios); i++)
        expect_refused(*state, scenarios[i], "max_hp * 50%");
    expect_refused(*state, EFFECT("", "revive(b, 50%)"), "max_hp * 50%");
    expect_refused(*state, EFFECT("", "a.atk += 20%"), "share");
    expect_wins(*state, DAMAGE("", "a.atk * (50% + 50%)"), 1);
    expect_wins(*state, BLOW(", `acc`: `=20% + 0.01 * a.hp`", "", "`damage`: 2, `before`: `a.acc += 5%`", ""), 0.34);
}

static void only_a_number_takes_a_percent_sign(void **state)
{
    expect_refused(*state, DAMAGE(", `power`: 150", "a.atk * a.power% - 1"), "x / 100");
    expect_refused(*state, DAMAGE(", `power`: 50", "a.atk * (100 + a.power)% + 1"), "x / 100");
    expect_wins(*state, HIT("", "a.hp%7 == 2 && a.hp% -7 == 2 && a.hp % - 7 == 2"), 1);
}

static void what_is_compared_is_on_one_scale(void **state)
{
    expect_refused(*state, HIT("", "a.hp < 30%"), "max_hp * 30%");
    expect_refused(*state, HIT("", "50% >= b.hp"), "max_hp * 30%");
    expect_refused(*state, HIT_WITH(", `mp`: 20", "a.mp > params.p", ", `params`: {`p`: `50%`}"), "share of 'mp'");
    expect_refused(*state, HIT("", "d100 <= 30%"), "chance(30%)");
    expect_refused(*state, HIT("", "d100 <= 0.3"), "chance(30%)");
    expect_refused(*state, HIT("", "0.005 > d100"), "chance(30%)");
    expect_refused(*state, HIT("", "d4 < 0.5"), "chance(30%)");
    expect_refused(*state, HIT_WITH("", "d100 <= params.p", ", `params`: {`p`: 0.3}"), "chance(30%)");
    expect_refused(*state, HIT(", `acc`: 0.9", "d100 <= a.acc"), "chance(30%)");
    expect_refused(*state, HIT(", `aim`: 90", "Math.random() < a.aim"), "player.aim can be 90");
    expect_refused(*state, HIT("", "30 > Math.random()"), "can be 30");
    expect_wins(*state, HIT("", "a.hp > a.max_hp * 30% && a.hp / a.max_hp > 30% && a.atk > 150%"), 1);
    expect_wins(*state, HIT(", `acc`: `90%`", "a.acc > 50% && d100 <= a.acc * 100"), 0.9);
    expect_wins(*state, HIT(", `acc`: 1", "d100 <= a.acc"), 0.01);
    expect_wins(*state, HIT("", "Math.random() < 30%"), 0.3);
}

static void written_odds_are_no_condition(void **state)
{
    static const char *const scenarios[] = {
        DAMAGE("", "30% ? 2 : 1"),         DAMAGE("", "0.3 ? 2 : 1"),       DAMAGE("", "a.hp > 1 && 0.3 ? 2 : 1"),
        DAMAGE("", "0.3 || a.hp ? 2 : 1"), EFFECT("", "if (30%) b.hp = 0"), EFFECT("", "0.3 && end('win')"),
    };
    for (int i = 0; i < TB_COUNT(scenarios); i++)
        expect_refused(*state, scenarios[i], "chance(0.3)");
    expect_refused(*state, DAMAGE(", `stun`: `30%`", "a.stun ? 2 : 1"), "chance(...)");
    expect_wins(*state, DAMAGE("", "chance(30%) ? 2 : 1"), 0.3);
    expect_wins(*state, DAMAGE(", `x`: 0", "p = 0.5; p ? 8 * p * (a.x || 0.5) : 0"), 1);
    expect_wins(*state, DAMAGE(", `boost`: `50%`", "a.boost ? 4 * a.boost : 0"), 1);
}

static void a_fraction_of_a_point_is_no_share_of_hp(void **state)
{
    static const char *const scenarios[] = {
        BLOW("", "", "`when`: `a.hp < 0.3`", ""), HIT_WITH("", "params.p >= b.hp", ", `params`: {`p`: 0.3}"),
        BLOW("", "", "`heal`: 0.3", ""),          BLOW(", `regen`: 0.5", "", "`heal`: `a.regen`", ""),
        BLOW("", "", "`cost`: {`hp`: 0.1}", ""),  EFFECT("", "b.hp -= 0.3"),
    };
    for (int i = 0; i < TB_COUNT(scenarios); i++)
        expect_refused(*state, scenarios[i], "max_hp * 0.3");
    expect_wins(*state, HIT("", "a.hp / a.max_hp > 0.3 && a.hp > 1e-9 && a.atk > 0.5"), 1);
    expect_wins(*state, DAMAGE("", "a.atk * 0.1"), 0);
    expect_wins(*state, EFFECT("", "b.hp *= 0.1"), 1);
}

static void a_percent_sign_after_a_space_is_no_remainder_by_a_sum(void **state)
{
    expect_refused(*state, DAMAGE("", "a.atk * 150 % - b.hp"), "write 150%");
    expect_refused(*state, DAMAGE("", "a.atk * 150 %-b.hp"), "write 150%");
    expect_refused(*state, DAMAGE("", "a.atk * 150 % + 1"), "write 150%");
    expect_refused(*state, DAMAGE(", `power`: 150", "a.atk * a.power % - b.hp"), "x / 100");
    expect_wins(*state, HIT("", "17 % -5 == 2 && 17 % (-b.hp) == 1 && a.hp % -b.hp == 1"), 1);
}

static void a_fraction_is_not_divided_by_100_again(void **state)
{
    expect_refused(*state, HIT(", `acc`: `90%`", "chance(a.acc / 100)"), "leave out");
    expect_refused(*state, HIT(", `acc`: 0.9", "chance(a.acc / 100)"), "leave out");
    expect_refused(*state, HIT(", `aim`: `90%`", "chance((a.aim - 5%) / 100)"), "leave out");
    expect_wins(*state, HIT(", `acc`: 90", "chance(a.acc / 100)"), 0.9);
    expect_wins(*state, HIT(", `proc`: 0.5", "chance(a.proc / 100)"), 0.005);
    expect_wins(*state, HIT(", `acc`: `90%`", "chance(a.acc > 1 ? a.acc / 100 : a.acc)"), 0.9);
}

static void a_plain_chance_above_1_is_refused(void **state)
{
    expect_refused(*state, HIT("", "chance(30)"), "can be 30");
    expect_refused(*state, HIT(", `aim`: 90", "p = a.aim; chance(p)"), "player.aim can be 90");
    expect_refused(*state, HIT(", `aim`: `=d4 / 2`", "chance(a.aim)"), "player.aim can be 2");
    expect_refused(*state, BLOW(", `acc`: `=d100`", "", "", ""), "'acc' is a fraction");
    expect_refused(*state, HIT_WITH("", "proc(params.p)", ", `params`: {`p`: 5}, `formulas`: {`proc(x)`: `chance(x)`}"),
                   "params.p");
    expect_refused(*state, HIT_WITH("", "chance(tables.t[d2 - 1])", ", `tables`: {`t`: [80, 90]}"), "can be 90");
    expect_refused(*state, BLOW("", "", "`apply`: {`status`: `s`, `chance`: 30}", ", `statuses`: {`s`: {}}"), "be 30");
    expect_refused(*state, BLOW(", `mistakes`: `a.slip`, `slip`: 20", "", "", ""), "can be 20");
    expect_refused(*state, STORY("", ", `check`: `chance(abilities.luck)`"), "can be 30");
    expect_refused(*state, STORY(", `ability`: `luck`", ", `check`: `chance(value)`"), "can be 30");
    expect_refused(*state, CONTEST(", `shine`: 40", "chance(item.shine)"), "can be 40");
}

static void a_computed_chance_may_pass_1(void **state)
{
    expect_wins(*state, HIT(", `aim`: 0.9", "chance(a.aim + 0.5)"), 1);
    expect_wins(*state, STORY(", `modifier`: 0.5", ", `check`: `chance(value)`"), 1);
    expect_wins(*state, HIT(", `aim`: 90", "chance(a.aim > 1 ? a.aim / 100 : a.aim)"), 0.9);
    expect_wins(*state, BLOW(", `acc`: 0.9", "", "`damage`: 2, `before`: `a.acc += 0.5`", ""), 1);
}

static void odds_are_not_a_test(void **state)
{
    static const char *const scenarios[] = {
        HIT(", `acc`: 0.9", "a.acc"),
        HIT("", "a.acc"),
        HIT("", "0.8"),
        HIT("", "80"),
        HIT(", `aim`: 0.9", "d2 == 1 || a.aim"),
        HIT(", `aim`: 0.9", "a.aim - 0.1 * turn"),
        HIT(", `acc`: 95", "a.acc - 5"),
        HIT(", `hit_rate`: 95", "a.hit_rate"),
        HIT(", `acc`: 0.9", "a.acc && b.hp > 0"),
        HIT("", "Math.random()"),
        DAMAGE(", `crit`: 0.1", "a.crit ? 2 : 1"),
        STORY(", `when`: 0.5", ""),
        STORY("", ", `check`: `value / (value + difficulty)`"),
    };
    for (int i = 0; i < TB_COUNT(scenarios); i++)
        expect_refused(*state, scenarios[i], "chance(");
    expect_wins(*state, HIT(", `arrows`: 3", "a.arrows"), 1);
    expect_wins(*state, HIT(", `crit`: 0.25", "a.crit && chance(a.crit)"), 0.25);
    expect_wins(*state, STORY("", ", `check`: `value > difficulty ? 1 : value > 0 ? 0.5 : 0`"), 1);
}

static void texts_that_only_look_equal_are_refused(void **state)
{
    expect_refused(*state, HIT(", `type`: `Fire`", "a.type == 'fire'"), "'Fire'");
    expect_refused(*state, HIT(", `type`: `ＦＩＲＥ `", "'fire' != a.type"), "ＦＩＲＥ");
    expect_refused(*state, BLOW(", `type`: `Fire`", ", `weak`: `fire`", "`hit`: `a.type == b.weak`", ""), "'Fire'");
    expect_refused(*state, HIT(", `type`: `fire`", "a.type == 'fier'"), "did you mean 'fire'");
    expect_refused(*state, HIT(", `boss`: `big`", "a.boss == true"), "true");
    expect_refused(*state, HIT(", `boss`: `FALSE`", "a.boss == false"), "without quotes");
    expect_refused(*state, HIT(", `boss`: true", "a.boss == 'true'"), "without quotes");
    expect_refused(*state, CONTEST("", "item.color == scene.theme"), "'Red'");
    expect_refused(*state, CONTEST("", "item.color == 'rde'"), "did you mean 'red'");
    expect_wins(*state, HIT(", `type`: `Fire`", "a.type == 'fire' || a.type == 'Fire'"), 1);
    expect_wins(*state, HIT(", `type`: `night`", "a.type == 'light'"), 0);
    expect_wins(*state, HIT(", `type`: `slime_a`", "a.type == 'slime_b'"), 0);
    expect_wins(*state, HIT(", `weak`: `fire`", "a.weak != false"), 1);
    expect_wins(*state, BLOW(", `form`: `plant`", "", "`hit`: `a.form != 'planet'`, `effect`: `a.form = 'planet'`", ""),
                1);
}

static void a_number_written_as_text_keeps_its_spelling(void **state)
{
    expect_wins(*state, HIT(", `stage`: `1.1`", "a.stage == '1.10'"), 0);
    expect_wins(*state, HIT(", `stage`: `1.10`", "a.stage == '1.10' && a.stage == 1.1 && a.stage > 1"), 1);
    expect_wins(*state, HIT(", `stage`: 1.1", "a.stage == '1.10'"), 1);
    expect_wins(*state, HIT_WITH(", `stage`: `1.1`", "a.stage == params.s", ", `params`: {`s`: `1.10`}"), 0);
    expect_wins(*state,
                HIT_WITH(", `s`: `1.1`", "chance(tables.t[a.s])", ", `tables`: {`t`: {`1.1`: 0.25, `1.10`: 1}}"), 0.25);
    expect_wins(*state, HIT_WITH(", `s`: `01`", "chance(tables.t[a.s])", ", `tables`: {`t`: [0, 0.5]}"), 0.5);
}

static void a_hint_names_what_would_work_or_nothing(void **state)
{
    expect_refused(*state, DAMAGE("", "atk * 2"), "'a.atk'");
    expect_refused(*state, DAMAGE("", "mhp"), "'a.max_hp'");
    expect_refused(*state, DAMAGE("", "b.mhp"), "'max_hp'");
    expect_refused(*state, DAMAGE(", `Sp. Atk`: 3", "a.sp_atk"), "a[\"Sp. Atk\"]");
    expect_refused(*state, DAMAGE(", `Sp. Atk`: 3", "a.Sp.Atk"), "a[\"Sp. Atk\"]");
    expect_refused(*state, DAMAGE(", `max mp`: 3", "a.max mp"), "a[\"max mp\"]");
    expect_refused(*state, BLOW("", "", "", ", `enemy2`: {}"), "list");
    expect_refused(*state, STORY(", `modifier`: `luck`", ""), "'abilities.luck'");
    expect_refused(*state, CONTEST("", "color == 'red'"), "'item.color'");
    static const char *const far[] = {HIT_WITH("", "has(a, 'まひ')", ", `statuses`: {`どく`: {}}"),
                                      DAMAGE("", "a.max_mp"), DAMAGE("", "zzz")};
    for (int i = 0; i < TB_COUNT(far); i++) {
        tb_error error = error_of(*state, far[i]);
        assert_string_equal(error.code, "unknown_name");
        assert_null(strstr(error.detail, "did you mean"));
    }
}

static void a_path_is_hinted_at_by_its_last_name(void **state)
{
    static const char request[] = "{`scenario`: " HIT("", "1") ", `set`: {`player.%s`: 3}}";
    tb_analysis_options options = tb_analysis_defaults();
    tb_error far = {0}, near = {0};
    tb_analyse("evaluate", json(*state, request, "gold"), &options, NULL, *state, &far);
    tb_analyse("evaluate", json(*state, request, "hpp"), &options, NULL, *state, &near);
    assert_non_null(strstr(far.detail, "reads 'player.gold'"));
    assert_null(strstr(far.detail, "did you mean"));
    assert_non_null(strstr(near.detail, "did you mean 'player.hp'"));
}

static void a_misspelt_flag_or_ability_is_refused(void **state)
{
    expect_refused(*state, STORY(", `modifier`: `flags.kye`", ", `flags`: {`key`: 1}"), "did you mean flags.key");
    expect_refused(*state, STORY(", `modifier`: `flags.luck`", ""), "did you mean abilities.luck");
    expect_refused(*state, STORY(", `on_success`: {`set`: {`combat`: 9}}", ""), "did you mean abilities.combat");
    expect_refused(*state, STORY("", ", `player`: {`abilities`: {`Combat`: 9}}"), "did you mean abilities.combat");
    expect_refused(*state, STORY("", ", `skills`: [{`resolution_type`: `comabt`, `modifier`: 1}]"), "'combat'");
}

static void fractions_meet_a_difficulty_as_on_paper(void **state)
{
    expect_wins(*state, STORY(", `modifier`: 0.1", ", `check`: `value >= difficulty`"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_slashes_do_not_divide),
        cmocka_unit_test(a_percentage_alone_is_no_amount),
        cmocka_unit_test(only_a_number_takes_a_percent_sign),
        cmocka_unit_test(what_is_compared_is_on_one_scale),
        cmocka_unit_test(written_odds_are_no_condition),
        cmocka_unit_test(a_fraction_of_a_point_is_no_share_of_hp),
        cmocka_unit_test(a_percent_sign_after_a_space_is_no_remainder_by_a_sum),
        cmocka_unit_test(a_fraction_is_not_divided_by_100_again),
        cmocka_unit_test(a_plain_chance_above_1_is_refused),
        cmocka_unit_test(a_computed_chance_may_pass_1),
        cmocka_unit_test(odds_are_not_a_test),
        cmocka_unit_test(texts_that_only_look_equal_are_refused),
        cmocka_unit_test(a_number_written_as_text_keeps_its_spelling),
        cmocka_unit_test(a_hint_names_what_would_work_or_nothing),
        cmocka_unit_test(a_path_is_hinted_at_by_its_last_name),
        cmocka_unit_test(a_misspelt_flag_or_ability_is_refused),
        cmocka_unit_test(fractions_meet_a_difficulty_as_on_paper),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
