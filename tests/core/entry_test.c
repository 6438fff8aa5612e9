// Paths that add a named entry: refused as slips unless something uses the name.
#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

// Every blow does 1 and the enemy cannot win, so a fight lasts 12 turns over the damage of a blow.
#define STEADY                                                                                                        \
    "`scenario`: {`player`: {`hp`: 99, `atk`: 1}, `enemy`: {`hp`: 12, `atk`: 1}, `rules`: {`defaults`: {`variance`: " \
    "0}}}"
#define SHOP                                                                                                     \
    "`scenario`: {`kind`: `contest`, `items`: [{}, {}], `score`: 0, `hand`: 1, `cards`: {`ssr`: `match.luck`}, " \
    "`match`: {`luck`: 1}, `characters`: {`ann`: {`deck`: {`ssr`: 1}}}, `player`: {}, `opponents`: [`ann`]}"
#define SET(changes) ", `set`: {" changes "}"
#define FIRE "`actions.fire`: {`damage`: 4}"

static void a_new_entry_that_nothing_names_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", STEADY SET("`actions.attack`: {}, `actions.atack`: {`damage`: 50}"), "unread_path",
         "set.actions\\.atack", "'attack'"},
        {"evaluate", STEADY SET("`actions.heal`: {`heal`: 5, `description`: `heal`}"), "unread_path",
         "set.actions\\.heal", "policy"},
        {"evaluate", STEADY SET("`formulas.atk`: 2, `actions.attack.damage`: `a.atk`"), "unread_path",
         "set.formulas\\.atk", "formula"},
        {"evaluate", STEADY SET("`tables.mul`: 2, `tables.mult`: 2, `actions.attack.damage`: `tables.mult`"),
         "unread_path", "set.tables\\.mul", "'mult'"},
        {"evaluate", STEADY SET("`statuses.x`: {`on_turn_end`: `cure(a, 'x')`}"), "unread_path", "set.statuses\\.x",
         "apply"},
        {"evaluate", STEADY SET("`rules.team.sp`: 3"), "unread_path", "set.rules\\.team\\.sp", "cost"},
        {"evaluate", SHOP SET("`match.lcuk`: 3"), "unread_path", "set.match\\.lcuk", "'luck'"},
        {"evaluate", SHOP SET("`characters.anne`: {}"), "unread_path", "set.characters\\.anne", "'ann'"},
        {"table", SHOP ", `vary`: {`path`: `cards.srr`, `values`: [1, 2]}", "unread_path", "vary.path", "'ssr'"},
        {"table", SHOP SET("`cards.srr`: 1") ", `vary`: {`path`: `cards.srr`, `values`: [1, 2]}", "unread_path",
         "set.cards\\.srr", "'ssr'"},
        {"compare", SHOP ", `cases`: [{`name`: `a`}, {`name`: `b`, `set`: {`cards.srr`: 2}}]", "unread_path",
         "cases.1.set.cards\\.srr", "'ssr'"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void one_set_may_add_an_entry_and_its_use(void **state)
{
    static const char *const blows_of_4[] = {
        "`actions.attack`: {`damage`: `4 * a.atk`}",
        "`actions.fire`: {`damage`: 4}, `player.policy`: [`fire`]",
        "`actions.fire`: {`damage`: 4}, `player.policy`: [{`use`: {`fire`: 1}}]",
        "`actions.jab`: {`damage`: 3}, `actions.attack.after`: `strike(a, b, 'jab')`",
        "`statuses.rage`: {`modify`: {`atk`: 4}}, `player.statuses`: [`rage`]",
        "`formulas.twice(x)`: `2 * x`, `actions.attack.damage`: `twice(2)`",
        "`formulas.four`: 4, `actions.attack.damage`: `0 +\u3000four\u3000`",
        "`tables.blow`: 4, `actions.attack.damage`: `tables . blow`",
        "`tables.blow`: 4, `actions.attack.damage`: `tables['blow']`",
        "`rules.team.sp`: 4, `actions.attack.damage`: `team.sp`",
        "`rules.team.sp`: 9, `actions.attack`: {`damage`: 4, `cost`: {`team.sp`: 1}}",
    };
    for (int i = 0; i < TB_COUNT(blows_of_4); i++)
        assert_near(
            number(ask(*state, "evaluate", tb_format(*state, STEADY SET("%s"), blows_of_4[i])), "metrics/avg_turns"), 3,
            1e-9);
    assert_near(
        number(ask(*state, "evaluate", SHOP SET("`cards.ur`: 2, `player.deck`: {`ur`: 1}")), "metrics/win_rate"), 1, 0);
}

static void an_entry_may_be_set_for_only_some_variants_to_use(void **state)
{
    const tb_value *table =
        ask(*state, "table", STEADY SET(FIRE) ", `vary`: {`path`: `player.policy`, `values`: [[`attack`], [`fire`]]}");
    assert_near(number(table, "rows/0/metrics/avg_turns"), 12, 1e-9);
    assert_near(number(table, "rows/1/metrics/avg_turns"), 3, 1e-9);
    const tb_value *compared =
        ask(*state, "compare",
            STEADY SET(FIRE) ", `cases`: [{`name`: `a`}, {`name`: `b`, `set`: {`player.policy`: [`fire`]}}]");
    assert_near(number(compared, "cases/1/metrics/avg_turns"), 3, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_entry_that_nothing_names_is_refused),
        cmocka_unit_test(one_set_may_add_an_entry_and_its_use),
        cmocka_unit_test(an_entry_may_be_set_for_only_some_variants_to_use),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
