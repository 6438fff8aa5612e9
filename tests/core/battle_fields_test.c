// The tables that describe a battle's rules, and what must follow from them.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/battle/battle.h"
#include "games/battle/read/fields.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

typedef struct invention {
    const tb_formula *lifesteal;
    bool pierces;
} invention;

static bool bars_race(tb_arena *arena, unsigned traits, const char *written)
{
    const tb_rule_field rows[] = {
        {"lifesteal", &tb_formula_type, TB_AT(invention, lifesteal), TB_PHASE_FOLLOW_UP, .traits = traits},
        {"pierces", &tb_flag_type, TB_AT(invention, pierces), TB_PHASE_BLOW, .traits = traits},
        {"events", &tb_staged_type, TB_NO_MEMBER, TB_PHASE_FIGHT, .traits = traits},
    };
    tb_error error = {0};
    tb_field field = {json(arena, "%s", written), "action", arena, &error};
    bool bars =
        tb_read_rule_fields(&(tb_rules){0}, &(tb_rule_table){rows, .count = TB_COUNT(rows)}, &(invention){0}, field);
    assert_false(tb_failed(&error));
    return bars;
}

static void a_new_row_bars_the_race_unless_it_is_declared_safe(void **state)
{
    static const char *const uses[] = {"{`lifesteal`: 0.5}", "{`lifesteal`: 0}", "{`pierces`: true}",
                                       "{`events`: [1]}"};
    for (int i = 0; i < TB_COUNT(uses); i++) {
        assert_true(bars_race(*state, 0, uses[i]));
        assert_false(bars_race(*state, TB_RACE_SAFE, uses[i]));
    }
}

static void a_row_that_is_not_in_use_leaves_the_race_open(void **state)
{
    assert_false(bars_race(*state, 0, "{}"));
    assert_false(bars_race(*state, 0, "{`lifesteal`: null, `pierces`: false, `events`: []}"));
}

static bool is_race(tb_arena *arena, const char *player, const char *attack, const char *rest)
{
    tb_error error = {0};
    const tb_value *scenario =
        json(arena, "{`player`: {`hp`: 30, `atk`: 5%s}, `enemy`: {`hp`: 30, `atk`: 4}, `actions`: {`attack`: {%s}}%s}",
             player, attack, rest);
    tb_model *model = tb_model_compile(scenario, (tb_model_options){0}, &error);
    if (!model)
        fail_msg("%s: %s", error.path, error.detail);
    bool races = model && ((tb_battle *)model)->race != NULL;
    tb_model_free(model);
    return races;
}

static void each_table_has_its_say_on_the_race(void **state)
{
    assert_true(is_race(*state, "", "", ""));
    assert_true(is_race(*state, ", `Count`: 1, `statuses`: [], `reserve`: false",
                        "`damage`: `a.atk + d4`, `free`: false, `cost`: {}",
                        ", `metrics`: {}, `rules`: {`order`: `coin`}"));
    assert_false(is_race(*state, "", "`cooldown`: 1", ""));
    assert_false(is_race(*state, "", "`target`: `first_foe`", ""));
    assert_false(is_race(*state, ", `mistakes`: 0.1", "", ""));
    assert_false(is_race(*state, ", `policy`: [{`when`: `true`, `use`: `attack`}]", "", ""));
    assert_false(is_race(*state, "", "", ", `metrics`: {`left`: `a.hp`}"));
}

// Whatever rows are added, none may hide a slip by never being played.
static void every_formula_of_an_unused_action_or_status_is_checked(void **state)
{
    const tb_rule_table *tables[] = {&tb_action_table, &tb_status_table};
    const char *holders[] = {"actions", "statuses"};
    int checked = 0;
    for (int i = 0; i < TB_COUNT(tables); i++) {
        for (const tb_rule_field *row = tables[i]->rows; row < tables[i]->rows + tables[i]->count; row++) {
            if (row->type != &tb_formula_type && row->type != &tb_script_type)
                continue;
            tb_error error = {0};
            const tb_value *scenario = json(
                *state,
                "{`player`: {`hp`: 9, `atk`: 1}, `enemy`: {`hp`: 9, `atk`: 1}, `%s`: {`spare`: {`%s`: `nonesuch`}}}",
                holders[i], row->key);
            assert_null(tb_model_compile(scenario, (tb_model_options){0}, &error));
            assert_string_equal(error.code, "unknown_name");
            assert_string_equal(error.path, tb_format(*state, "scenario.%s.spare.%s", holders[i], row->key));
            checked++;
        }
    }
    assert_true(checked >= 17);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_row_bars_the_race_unless_it_is_declared_safe),
        cmocka_unit_test(a_row_that_is_not_in_use_leaves_the_race_open),
        cmocka_unit_test(each_table_has_its_say_on_the_race),
        cmocka_unit_test(every_formula_of_an_unused_action_or_status_is_checked),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
