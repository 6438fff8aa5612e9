// A battle's replay is the very fight that the sampled run counts.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"

#define DUEL \
    "`scenario`: {`player`: {`hp`: 30, `atk`: 8, `acc`: 0.6}, `enemy`: {`hp`: 30, `atk`: 8, `acc`: 0.6}}, `seed`: 11"

enum { TRIALS = 40 };

static const tb_value *replay_of(tb_arena *arena, int trial)
{
    return ask(arena, "replay", tb_format(arena, "%s, `trial`: %d", DUEL, trial));
}

static bool ended_in(const tb_value *replay, const char *outcome)
{
    return strcmp(at(replay, "outcome")->text, outcome) == 0;
}

static void replays_add_up_to_the_sampled_run(void **state)
{
    double wins = 0, turns = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const tb_value *replay = replay_of(*state, trial);
        wins += ended_in(replay, "win");
        turns += number(replay, "turns");
    }
    const tb_value *run =
        ask(*state, "evaluate", tb_format(*state, "%s, `method`: `sampled`, `trials`: %d", DUEL, TRIALS));
    assert_near(number(run, "metrics/win_rate"), wins / TRIALS, 1e-9);
    assert_near(number(run, "metrics/avg_turns"), turns / TRIALS, 1e-9);
}

static void find_agrees_with_replaying_every_trial(void **state)
{
    static const char *const kinds[] = {"win", "loss", "shortest", "longest"};
    const tb_value *found[4] = {0};
    double highest[4] = {0, 0, -INFINITY, -INFINITY};
    for (int trial = 0; trial < TRIALS; trial++) {
        const tb_value *replay = replay_of(*state, trial);
        double scores[] = {ended_in(replay, "win"), ended_in(replay, "loss"), -number(replay, "turns"),
                           number(replay, "turns")};
        for (int i = 0; i < 4; i++) {
            found[i] = scores[i] > highest[i] ? replay : found[i];
            highest[i] = fmax(highest[i], scores[i]);
        }
    }
    for (int i = 0; i < 4; i++) {
        const char *request = tb_format(*state, "%s, `find`: `%s`, `trials`: %d", DUEL, kinds[i], TRIALS);
        assert_non_null(found[i]);
        assert_true(same(ask(*state, "replay", request), found[i]));
    }
}

static void a_gain_at_full_hp_is_shown_when_it_counts_against_the_rounds_damage(void **state)
{
    const tb_value *replay = ask(*state, "replay",
                                 "`scenario`: {`player`: {`hp`: 9, `statuses`: [`regen`], `policy`: []}, "
                                 "`enemy`: {`hp`: 9, `atk`: 5, `variance`: 0}, "
                                 "`statuses`: {`regen`: {`on_turn_end`: `a.hp += 2`}}, "
                                 "`rules`: {`order`: `simultaneous`, `max_turns`: 1}}");
    assert_near(number(replay, "log/event=heal/amount"), 2, 0);
    assert_near(number(replay, "log/event=land/hp"), 9 - 5 + 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_add_up_to_the_sampled_run),
        cmocka_unit_test(a_gain_at_full_hp_is_shown_when_it_counts_against_the_rounds_damage),
        cmocka_unit_test(find_agrees_with_replaying_every_trial),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
