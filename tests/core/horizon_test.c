// Runs without max_turns are played to their end, and best play breaks its ties. The figures are closed forms.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

enum { TRIALS = 5000 };

static const tb_value *evaluate(tb_arena *arena, const char *method, const char *scenario)
{
    return ask(arena, "evaluate",
               tb_format(arena, "`scenario`: {%s}, `trials`: %d, `method`: `%s`", scenario, TRIALS, method));
}

// `spread` bounds the standard deviation of one run's figure.
static void expect(tb_arena *arena, const char *scenario, const char *metric, double mean, double spread)
{
    const char *pointer = tb_format(arena, "metrics/%s", metric);
    assert_near(number(evaluate(arena, "exact", scenario), pointer), mean, 1e-9 * fmax(1, mean));
    assert_near(number(evaluate(arena, "sampled", scenario), pointer), mean, 1e-9 + 4 * spread / sqrt(TRIALS));
}

static void a_long_fight_is_played_to_its_end(void **state)
{
    static const char *const orders[] = {"`player_first`", "`simultaneous`", "{`by`: `a.hp`}", "{`delay`: 100}"};
    for (int i = 0; i < TB_COUNT(orders); i++) {
        const char *scenario = tb_format(
            *state,
            "`player`: {`hp`: 900}, `enemy`: {`hp`: 700}, `actions`: {`attack`: {`damage`: 1}}, `rules`: {`order`: %s}",
            orders[i]);
        expect(*state, scenario, "win_rate", 1, 0);
        expect(*state, scenario, "avg_turns_to_win", 700, 0);
    }
    static const char party[] =
        "`player`: {`hp`: 1, `count`: 2}, `enemy`: {`hp`: 16000, `policy`: []}, `actions`: {`attack`: {`damage`: 1}}";
    expect(*state, party, "avg_turns", 8000, 0);
    static const char duel[] = "`player`: {`hp`: 900, `atk`: 1}, `enemy`: {`hp`: 700, `atk`: 1}";
    assert_near(number(evaluate(*state, "classic", duel), "metrics/avg_turns"), 700, 0);
}

static void a_rule_that_starts_late_is_played(void **state)
{
    static const char *const policies[] = {"[`attack`]", "{`optimal`: [`attack`, `wait`]}"};
    for (int i = 0; i < TB_COUNT(policies); i++) {
        const char *scenario = tb_format(*state,
                                         "`player`: {`hp`: 9, `policy`: %s}, `enemy`: {`hp`: 9}, `actions`: {`attack`: "
                                         "{`damage`: `turn > 300 ? 9 : 0`}, `wait`: {}}",
                                         policies[i]);
        expect(*state, scenario, "win_rate", 1, 0);
        expect(*state, scenario, "avg_turns", 301, 0);
    }
    // 249 blows of 1, 250 of 2 and 84 of 3.
    expect(*state,
           "`player`: {`hp`: 1000}, `enemy`: {`hp`: 1000}, `actions`: {`attack`: {`damage`: `1 + floor(turn / 250)`}}",
           "avg_turns", 583, 0);
}

static void a_rare_hit_is_waited_for(void **state)
{
    static const char scenario[] = "`player`: {`hp`: 1, `count`: 2}, `enemy`: {`hp`: 1, `policy`: []}, `actions`: "
                                   "{`attack`: {`hit`: `chance(0.001)`, `damage`: 1}}";
    expect(*state, scenario, "win_rate", 1, 0);
    expect(*state, scenario, "avg_turns_to_win", 1 / (1 - 0.999 * 0.999), 500);
}

static void a_stalemate_times_out_while_the_long_fights_beside_it_end(void **state)
{
    static const char scenario[] = "`player`: {`hp`: 1, `edge`: `=d2 - 1`}, `enemy`: {`hp`: 500, `policy`: []}, "
                                   "`actions`: {`attack`: {`damage`: `a.edge`}}";
    expect(*state, scenario, "win_rate", 0.5, 0.5);
    expect(*state, scenario, "timeout_rate", 0.5, 0.5);
    expect(*state, scenario, "avg_turns_to_win", 500, 0);
    assert_string_equal(at(evaluate(*state, "auto", scenario), "warnings/0/code")->text, "timeouts");
}

static void detail_and_replay_follow_a_long_fight(void **state)
{
    static const char scenario[] = "`scenario`: {`player`: {`hp`: 900}, `enemy`: {`hp`: 250, `count`: 1}, `actions`: "
                                   "{`attack`: {`damage`: 1, `cooldown`: 0}}}";
    static const char *const methods[] = {"exact", "sampled"};
    for (int i = 0; i < TB_COUNT(methods); i++) {
        const tb_value *answer =
            ask(*state, "evaluate",
                tb_format(*state, "%s, `detail`: true, `trials`: 100, `method`: `%s`", scenario, methods[i]));
        assert_near(number(answer, "distributions/turns/percentiles/p5"), 250, 0);
        assert_near(number(answer, "units/0/damage_dealt"), 250, 1e-9);
    }
    assert_near(number(ask(*state, "replay", scenario), "turns"), 250, 0);
}

static void a_fight_too_long_to_play_is_refused(void **state)
{
    static const refusal refusals[] = {
        {"evaluate", "`scenario`: {`player`: {`hp`: 1e6, `atk`: 1}, `enemy`: {`hp`: 1e6, `atk`: 1}}", "limit_exceeded",
         "scenario.rules.max_turns", "give max_turns"},
        {"evaluate", "`scenario`: {`player`: {`hp`: 1e6, `atk`: 1, `count`: 2}, `enemy`: {`hp`: 1e6, `atk`: 1}}",
         "limit_exceeded", "scenario.rules.max_turns", "give max_turns"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

static void best_play_does_not_gamble_against_a_clock_that_nobody_set(void **state)
{
    static const char scenario[] =
        "`player`: {`hp`: 1, `policy`: {`optimal`: [`gamble`, `chip`]}}, `enemy`: {`hp`: 500, `policy`: []}, "
        "`actions`: {`chip`: {`damage`: 1}, `gamble`: {`effect`: `if (chance(0.5)) end('win') else end('loss')`}}";
    expect(*state, scenario, "win_rate", 1, 0);
    expect(*state, scenario, "avg_turns", 500, 0);
}

static void best_play_times_out_in_a_stalemate_that_counts_the_turns(void **state)
{
    static const char scenario[] = "`player`: {`hp`: 100, `policy`: {`optimal`: [`attack`, `wait`]}}, `enemy`: {`hp`: "
                                   "100}, `actions`: {`attack`: {`damage`: `turn < 3 ? d4 : 0`}, `wait`: {}}";
    assert_near(number(evaluate(*state, "exact", scenario), "metrics/timeout_rate"), 1, 1e-9);
    expect_refusals(
        *state,
        &(refusal){"evaluate",
                   "`scenario`: {`player`: {`hp`: 100, `policy`: {`optimal`: [`attack`, `wait`]}}, `enemy`: {`hp`: "
                   "100}, `actions`: {`attack`: {`damage`: `turn < 3 ? d4 : turn > 9000 ? 100 : 0`}, `wait`: {}}}",
                   "optimal_needs_exact", "scenario.player", "max_turns"},
        1);
}

static void best_play_takes_the_shorter_fight_and_then_more_hp(void **state)
{
    expect(*state,
           "`player`: {`hp`: 100, `policy`: {`optimal`: [`heal`, `attack`]}}, `enemy`: {`hp`: 30}, `actions`: {`heal`: "
           "{`heal`: 20}, `attack`: {`damage`: 10}}",
           "avg_turns", 3, 0);
    expect(*state,
           "`player`: {`hp`: 100, `policy`: {`optimal`: [`reckless`, `clean`]}}, `enemy`: {`hp`: 1, `policy`: []}, "
           "`actions`: {`reckless`: {`damage`: 1, `effect`: `a.hp -= 60`}, `clean`: {`damage`: 1}}",
           "avg_hp_left", 100, 0);
}

static void the_turns_of_a_win_are_summed_over_waves(void **state)
{
    // Two hits are needed and a second miss is fatal: 2 turns with chance 1/4, and 3 with chance 1/4.
    static const char scenario[] =
        "`player`: {`hp`: 2, `atk`: 1, `acc`: 0.5}, `waves`: [{`hp`: 1, `atk`: 1}, {`hp`: 1, `atk`: 1}]";
    expect(*state, scenario, "win_rate", 0.5, 0.5);
    expect(*state, scenario, "avg_turns_to_win", 2.5, 1);
}

static void an_adventure_is_played_to_its_end_by_the_shortest_way(void **state)
{
    static const char story[] =
        "`kind`: `adventure`, `player`: {`choose`: `%s`}, `check`: `1`, `events`: [{`id`: `road`, `resolutions`: [%s"
        "{`type`: `walk`, `difficulty`: 0, `when`: `flags.steps < 300`, `on_success`: {`set`: {`steps`: `flags.steps + "
        "1`}, `go`: `road`}}, "
        "{`type`: `walk`, `difficulty`: 0, `when`: `flags.steps == 300`}]}], `jobs`: [{`id`: `scout`, "
        "`base_abilities`: {`walk`: 1}}]";
    expect(*state, tb_format(*state, story, "best", ""), "avg_turns", 301, 0);
    const char *dawdling =
        tb_format(*state, story, "optimal", "{`type`: `walk`, `difficulty`: 0, `on_success`: {`go`: `road`}}, ");
    expect(*state, dawdling, "win_rate", 1, 0);
    expect(*state, dawdling, "avg_turns", 301, 0);
}

static void end_does_not_undo_a_simultaneous_round(void **state)
{
    static const char scenario[] =
        "`player`: {`hp`: 10, `statuses`: [`retreat`]}, `enemy`: {`hp`: 10}, `rules`: {`order`: `simultaneous`}, "
        "`actions`: {`attack`: {`damage`: 3}}, `statuses`: {`retreat`: {`%s`: `end('fled')`}}, `metrics`: {`left`: "
        "`a.hp`}";
    expect(*state, tb_format(*state, scenario, "on_round_end"), "left", 7, 0);
    expect(*state, tb_format(*state, scenario, "on_attacked"), "left", 7, 0);
}

static void a_metric_of_the_side_is_counted_once(void **state)
{
    static const char scenario[] =
        "`player`: {`hp`: 50, `atk`: 99, `count`: 4}, `enemy`: {`hp`: 9, `atk`: 1}, `rules`: {`team`: {`potions`: 3}}, "
        "`metrics`: {`plain`: `team.potions`, `shared`: `team.potions / allies`, `heads`: `allies`, `each`: `a.hp + "
        "team.potions`, `ones`: 1}";
    expect(*state, scenario, "plain", 3, 0);
    expect(*state, scenario, "shared", 3, 0);
    expect(*state, scenario, "heads", 4, 0);
    expect(*state, scenario, "each", 212, 0);
    expect(*state, scenario, "ones", 4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_fight_is_played_to_its_end),
        cmocka_unit_test(a_rule_that_starts_late_is_played),
        cmocka_unit_test(a_rare_hit_is_waited_for),
        cmocka_unit_test(a_stalemate_times_out_while_the_long_fights_beside_it_end),
        cmocka_unit_test(detail_and_replay_follow_a_long_fight),
        cmocka_unit_test(a_fight_too_long_to_play_is_refused),
        cmocka_unit_test(best_play_does_not_gamble_against_a_clock_that_nobody_set),
        cmocka_unit_test(best_play_times_out_in_a_stalemate_that_counts_the_turns),
        cmocka_unit_test(best_play_takes_the_shorter_fight_and_then_more_hp),
        cmocka_unit_test(the_turns_of_a_win_are_summed_over_waves),
        cmocka_unit_test(an_adventure_is_played_to_its_end_by_the_shortest_way),
        cmocka_unit_test(end_does_not_undo_a_simultaneous_round),
        cmocka_unit_test(a_metric_of_the_side_is_counted_once),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
