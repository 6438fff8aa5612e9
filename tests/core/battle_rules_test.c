// One rule at a time, in fights small enough to work out on paper. The solver and the sampler must both agree.
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

enum { TRIALS = 20000 };

static double measure(tb_arena *arena, const char *method, const char *pointer, const char *scenario)
{
    const char *fields =
        tb_format(arena, "`scenario`: {%s}, `method`: `%s`, `trials`: %d, `detail`: true", scenario, method, TRIALS);
    return number(ask(arena, "evaluate", fields), pointer);
}

// For a figure that is the same in every fight.
static void expect_always(tb_arena *arena, const char *pointer, double value, const char *scenario)
{
    assert_near(measure(arena, "exact", pointer, scenario), value, 1e-9);
    assert_near(measure(arena, "sampled", pointer, scenario), value, 1e-9);
}

static void expect_rate(tb_arena *arena, const char *pointer, double rate, const char *scenario)
{
    assert_near(measure(arena, "exact", pointer, scenario), rate, 1e-9);
    assert_near(measure(arena, "sampled", pointer, scenario), rate, 4 * sqrt(rate * (1 - rate) / TRIALS));
}

// `rest` gives the player and the rules. Its foe has 1,000 HP and does nothing.
static void expect_damage(tb_arena *arena, int damage, const char *rest)
{
    expect_always(arena, "units/side=enemy/damage_taken", damage,
                  tb_format(arena, "`enemy`: {`hp`: 1000, `policy`: []}, %s", rest));
}

static void a_cooldown_of_two_allows_every_third_turn(void **state)
{
    // Rounds 1, 4 and 7 smash.
    expect_damage(*state, 3 * 10 + 4,
                  "`player`: {`hp`: 1, `policy`: [`smash`, `tap`]}, `rules`: {`max_turns`: 7}, "
                  "`actions`: {`smash`: {`cooldown`: 2, `damage`: 10}, `tap`: {`damage`: 1}}");
}

static void a_cost_is_paid_once_for_all_the_strikes(void **state)
{
    // 9 MP buys two uses.
    expect_damage(*state, 2 * (1 + 2 + 3),
                  "`player`: {`hp`: 1, `mp`: 9, `policy`: [`flurry`]}, `rules`: {`max_turns`: 5}, "
                  "`actions`: {`flurry`: {`cost`: {`mp`: 4}, `repeat`: 3, `damage`: `nth`}}");
}

static void a_side_shares_its_team_values(void **state)
{
    expect_damage(*state, 3 * 10,
                  "`player`: {`hp`: 1, `count`: 2, `policy`: [`skill`]}, `rules`: {`max_turns`: 5, `team`: {`sp`: 3}}, "
                  "`actions`: {`skill`: {`cost`: {`team.sp`: 1}, `damage`: 10}}");
}

static void a_free_action_is_used_once_a_turn(void **state)
{
    expect_damage(*state, 2 * (10 + 1),
                  "`player`: {`hp`: 1, `policy`: [`quick`, `tap`]}, `rules`: {`max_turns`: 2}, "
                  "`actions`: {`quick`: {`free`: true, `damage`: 10}, `tap`: {`damage`: 1}}");
}

static void poison_ticks_once_for_each_of_its_turns(void **state)
{
    expect_damage(*state, 3 * 7,
                  "`player`: {`hp`: 1, `darts`: 1, `policy`: [`dart`]}, `rules`: {`max_turns`: 9}, "
                  "`actions`: {`dart`: {`cost`: {`darts`: 1}, `apply`: {`status`: `poison`, `turns`: 3, `power`: 7}}}, "
                  "`statuses`: {`poison`: {`on_turn_start`: `a.hp -= status.power`}}");
}

static void a_script_that_cures_its_own_status_can_still_read_it(void **state)
{
    expect_damage(*state, 2 * (7 + 1),
                  "`player`: {`hp`: 1, `policy`: [`plant`]}, `rules`: {`max_turns`: 2}, "
                  "`actions`: {`plant`: {`apply`: {`status`: `bomb`, `power`: 7}}}, `statuses`: {`bomb`: "
                  "{`max_stacks`: 5, `on_turn_end`: `cure(a, 'bomb'); a.hp -= status.power + status.stacks`}}");
}

static void stacks_stop_at_their_limit(void **state)
{
    expect_damage(*state, 1 + 2 + 3 + 3 + 3,
                  "`player`: {`hp`: 1, `policy`: [`cut`]}, `rules`: {`max_turns`: 5}, "
                  "`actions`: {`cut`: {`apply`: {`status`: `bleed`}}}, "
                  "`statuses`: {`bleed`: {`max_stacks`: 3, `on_turn_end`: `a.hp -= status.stacks`}}");
}

static void modifiers_apply_by_priority_before_name(void **state)
{
    expect_damage(*state, (10 + 5) * 2,
                  "`player`: {`hp`: 1, `atk`: 10, `variance`: 0, `statuses`: [`double`, `plus`]}, "
                  "`rules`: {`max_turns`: 1}, `statuses`: {`double`: {`priority`: 1, `modify`: {`atk`: `a.atk * 2`}}, "
                  "`plus`: {`modify`: {`atk`: `a.atk + 5`}}}");
}

static void a_timeline_gives_turns_in_proportion_to_speed(void **state)
{
    // At 40, 80 and so on up to 400, which is the last moment of round 4.
    expect_damage(*state, 10,
                  "`player`: {`hp`: 1, `atk`: 1, `variance`: 0, `spd`: 250}, "
                  "`rules`: {`max_turns`: 4, `defaults`: {`spd`: 100}, `order`: {`delay`: `10000 / a.spd`}}");
}

static void sleep_takes_as_many_turns_as_it_lasts(void **state)
{
    expect_always(*state, "units/side=player/damage_taken", 5 - 2,
                  "`player`: {`hp`: 99, `songs`: 1, `policy`: [`sing`]}, `enemy`: {`hp`: 1, `atk`: 1, `variance`: 0}, "
                  "`actions`: {`sing`: {`cost`: {`songs`: 1}, `apply`: {`status`: `sleep`, `turns`: 2}}}, "
                  "`statuses`: {`sleep`: {`skip`: true}}, `rules`: {`max_turns`: 5}");
}

static void a_counter_does_not_answer_a_counter(void **state)
{
    // Each is hit on the other's turn, and countered on its own.
    expect_always(*state, "units/side=player/damage_taken", 2 * 3,
                  "`player`: {`hp`: 99, `atk`: 5, `statuses`: [`wary`]}, "
                  "`enemy`: {`hp`: 99, `atk`: 3, `statuses`: [`wary`]}, "
                  "`statuses`: {`wary`: {`on_attacked`: `strike(a, b, 'attack')`}}, "
                  "`rules`: {`max_turns`: 1, `defaults`: {`variance`: 0}}");
}

static void healing_stops_at_full_hp(void **state)
{
    expect_always(*state, "units/side=player/healing_received", 3,
                  "`player`: {`hp`: 7, `max_hp`: 10, `policy`: [`mend`]}, `enemy`: {`hp`: 1, `policy`: []}, "
                  "`actions`: {`mend`: {`heal`: 50}}, `rules`: {`max_turns`: 2}");
}

static void a_reserve_fights_only_if_summoned(void **state)
{
    static const char scenario[] = "`player`: {`hp`: 1, `atk`: 1, `variance`: 0}, `actions`: {`call`: {`effect`: "
                                   "`summon('imp')`}}, `enemy`: [{`hp`: 2, `policy`: [%s]}, "
                                   "{`name`: `imp`, `hp`: 3, `count`: 2, `reserve`: true, `policy`: []}]";
    expect_always(*state, "metrics/avg_turns", 2, tb_format(*state, scenario, ""));
    // The summoner lives for one turn of its own.
    expect_always(*state, "metrics/avg_turns", 2 + 3, tb_format(*state, scenario, "`call`"));
}

static void hp_carries_from_wave_to_wave(void **state)
{
    // Each foe lands two blows of 4 before it falls, and the rest gives back 3.
    const char *scenario = "`player`: {`hp`: 20, `atk`: 1}, `waves`: [{`hp`: 3, `atk`: 4}, {`hp`: 3, `atk`: 4}], "
                           "`rules`: {`defaults`: {`variance`: 0}, `between_waves`: `a.hp += 3`}";
    expect_always(*state, "waves/0/avg_hp_left", 12, scenario);
    expect_always(*state, "metrics/avg_hp_left", 7, scenario);
    expect_always(*state, "metrics/avg_turns", 6, scenario);
}

static void weights_share_out_the_foes(void **state)
{
    expect_rate(*state, "units/name=tank/survival_rate", 1 - 3.0 / 4,
                "`player`: [{`name`: `tank`, `hp`: 1, `aggro`: 3, `policy`: []}, {`hp`: 1, `aggro`: 1, `policy`: []}], "
                "`enemy`: {`hp`: 1, `atk`: 9, `target`: {`weight`: `b.aggro`}}, `rules`: {`max_turns`: 1}");
}

static void a_mistake_picks_evenly_and_ignores_the_rules(void **state)
{
    expect_rate(*state, "metrics/fled_rate", 0.3 / 2,
                "`player`: {`hp`: 1, `atk`: 9, `mistakes`: 0.3, `policy`: [{`when`: false, `use`: `run`}, `attack`]}, "
                "`enemy`: {`hp`: 1, `policy`: []}, `actions`: {`run`: {`effect`: `end('fled')`}}");
}

static void initiative_ties_go_to_the_player(void **state)
{
    expect_rate(*state, "metrics/win_rate", 21.0 / 36,
                "`player`: {`hp`: 1, `atk`: 9}, `enemy`: {`hp`: 1, `atk`: 9}, `rules`: {`order`: {`by`: `d6`}}");
}

static void optimal_play_gambles_only_when_it_must(void **state)
{
    // Two turns to deal 3. Gamble first: after a hit a sure jab ends it, and after a miss nothing can. Jab first: then
    // gamble. Either way it is one toss. To deal 2, two jabs are certain.
    static const char scenario[] =
        "`player`: {`hp`: 1, `policy`: {`optimal`: [`gamble`, `jab`]}}, `rules`: {`max_turns`: 2}, "
        "`actions`: {`jab`: {`damage`: 1}, `gamble`: {`hit`: `chance(0.5)`, `damage`: 2}}, "
        "`enemy`: {`hp`: %d, `policy`: []}";
    expect_rate(*state, "metrics/win_rate", 0.5, tb_format(*state, scenario, 3));
    expect_always(*state, "metrics/win_rate", 1, tb_format(*state, scenario, 2));
}

static void an_assignment_reads_its_own_stat_unmodified_however_it_is_spelt(void **state)
{
    static const char *const effects[] = {"a.atk = a.atk + 1", "a['atk'] += 1",     "a['atk'] = a['ATK'] + 1",
                                          "a.atk = up(a)",     "b.atk = a.atk + 1", "u = a; u.atk = a.atk + 1"};
    static const char scenario[] =
        "`player`: {`hp`: 1, `atk`: 10, `statuses`: [`fury`], `policy`: [`train`]}, `enemy`: {`hp`: 1, `policy`: []}, "
        "`statuses`: {`fury`: {`modify`: {`atk`: `a.atk * 2`}}}, `formulas`: {`up(u)`: `u.atk + 1`}, "
        "`actions`: {`train`: {`target`: `self`, `effect`: `%s`}}, `rules`: {`max_turns`: 1}, "
        "`metrics`: {`atk`: `a.atk`}";
    for (int i = 0; i < TB_COUNT(effects); i++)
        expect_always(*state, "metrics/atk", (10 + 1) * 2, tb_format(*state, scenario, effects[i]));
}

static void a_text_stat_can_follow_a_long_cycle(void **state)
{
    // Twenty steps round seven forms end on the sixth after `a`.
    expect_always(*state, "metrics/last", 1,
                  "`player`: {`hp`: 1, `form`: `a`}, `enemy`: {`hp`: 1, `policy`: []}, `rules`: {`max_turns`: 20}, "
                  "`tables`: {`next`: {`a`: `b`, `b`: `c`, `c`: `d`, `d`: `e`, `e`: `f`, `f`: `g`, `g`: `a`}}, "
                  "`actions`: {`attack`: {`damage`: 0, `effect`: `a.form = tables.next[a.form]`}}, "
                  "`metrics`: {`last`: `a.form == 'g'`}");
}

static void the_fallen_take_no_place_in_a_later_wave(void **state)
{
    // The first rat fells the first hero, whose place would then be a division by zero.
    expect_always(*state, "metrics/win_rate", 1,
                  "`player`: [{`hp`: 1}, {`hp`: 100}], `waves`: [{`hp`: 20}, {`hp`: 20}], "
                  "`rules`: {`order`: {`by`: `a.max_hp / a.hp`}, `defaults`: {`atk`: 5}}");
}

static void a_summons_gives_the_fallen_no_place(void **state)
{
    // One blow a round fells 1 + 3 + 1 HP.
    expect_always(
        *state, "metrics/avg_turns", 5,
        "`player`: {`hp`: 10}, `enemy`: [{`hp`: 1}, {`hp`: 3, `policy`: [`call`]}, "
        "{`name`: `imp`, `hp`: 1, `reserve`: true}], `rules`: {`order`: {`by`: `100 / a.hp`, `reroll`: true}}, "
        "`actions`: {`attack`: {`damage`: 1}, `call`: {`target`: `self`, `effect`: `summon('imp')`}}");
}

static void a_unit_revived_between_its_strikes_goes_on(void **state)
{
    // Statuses fire by name: the barbs fell the attacker after each strike, and mercy raises it.
    static const char scenario[] =
        "`player`: [{`hp`: 1}, {`hp`: 1, `policy`: []}], `enemy`: {`hp`: 9, `policy`: [], `statuses`: [%s]}, "
        "`actions`: {`attack`: {`damage`: 1, `repeat`: 3}}, `rules`: {`max_turns`: 1}, "
        "`statuses`: {`barbs`: {`on_attacked`: `b.hp -= 1`}, `mercy`: {`on_attacked`: `revive(b, 1)`}}";
    expect_always(*state, "units/side=enemy/damage_taken", 1, tb_format(*state, scenario, "`barbs`"));
    expect_always(*state, "units/side=enemy/damage_taken", 3, tb_format(*state, scenario, "`barbs`, `mercy`"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cooldown_of_two_allows_every_third_turn),
        cmocka_unit_test(a_cost_is_paid_once_for_all_the_strikes),
        cmocka_unit_test(a_side_shares_its_team_values),
        cmocka_unit_test(a_free_action_is_used_once_a_turn),
        cmocka_unit_test(poison_ticks_once_for_each_of_its_turns),
        cmocka_unit_test(a_script_that_cures_its_own_status_can_still_read_it),
        cmocka_unit_test(stacks_stop_at_their_limit),
        cmocka_unit_test(modifiers_apply_by_priority_before_name),
        cmocka_unit_test(a_timeline_gives_turns_in_proportion_to_speed),
        cmocka_unit_test(sleep_takes_as_many_turns_as_it_lasts),
        cmocka_unit_test(a_counter_does_not_answer_a_counter),
        cmocka_unit_test(healing_stops_at_full_hp),
        cmocka_unit_test(a_reserve_fights_only_if_summoned),
        cmocka_unit_test(hp_carries_from_wave_to_wave),
        cmocka_unit_test(weights_share_out_the_foes),
        cmocka_unit_test(a_mistake_picks_evenly_and_ignores_the_rules),
        cmocka_unit_test(initiative_ties_go_to_the_player),
        cmocka_unit_test(optimal_play_gambles_only_when_it_must),
        cmocka_unit_test(an_assignment_reads_its_own_stat_unmodified_however_it_is_spelt),
        cmocka_unit_test(a_text_stat_can_follow_a_long_cycle),
        cmocka_unit_test(the_fallen_take_no_place_in_a_later_wave),
        cmocka_unit_test(a_summons_gives_the_fallen_no_place),
        cmocka_unit_test(a_unit_revived_between_its_strikes_goes_on),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
