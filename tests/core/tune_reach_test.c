// Targets that are known to be reachable, because they are what `evaluate` gives at a hidden point, must be tuned.
#include <string.h>

#include "base/text.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

enum { TARGETS = 200 };

static int draw(uint64_t *draws, int low, int high)
{
    *draws = *draws * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (int)((*draws >> 33) % (uint64_t)(high - low + 1));
}

// The fields of a tune for the figures of a hidden enemy; NULL if that fight is too one-sided to be a target.
static const char *reachable_tune(tb_arena *arena, uint64_t *draws, double variance, int shape)
{
    int player_hp = draw(draws, 60, 200), player_atk = draw(draws, 8, 25), crit = 10 * draw(draws, 0, 1);
    int hp = draw(draws, 60, 250), atk = draw(draws, 6, 20);
    int hidden_hp = draw(draws, hp / 2, 2 * hp), hidden_atk = draw(draws, atk / 2, 2 * atk);
    int hidden_acc = shape >= 2 ? draw(draws, 50, 100) : 85;
    const char *scenario = tb_format(arena,
                                     "`scenario`: {`player`: {`hp`: %d, `atk`: %d, `acc`: 0.9, `crit`: %g}, `enemy`: "
                                     "{`hp`: %d, `atk`: %d, `acc`: 0.85}, `rules`: {`defaults`: {`variance`: %g}}}",
                                     player_hp, player_atk, crit / 100.0, hp, atk, variance);
    const tb_value *hidden = ask(arena, "evaluate",
                                 tb_format(arena, "%s, `set`: {`enemy.hp`: %d, `enemy.atk`: %d, `enemy.acc`: %g}",
                                           scenario, hidden_hp, hidden_atk, hidden_acc / 100.0));
    double win_rate = number(hidden, "metrics/win_rate");
    if (win_rate < 0.05 || win_rate > 0.95)
        return NULL;
    const char *hp_left =
        shape % 2 ? tb_format(arena, ", `avg_hp_left`: %.1f", number(hidden, "metrics/avg_hp_left")) : "";
    return tb_format(
        arena, "%s, `vary`: [`enemy.hp`, `enemy.atk`%s], `target`: {`win_rate`: %.2f, `avg_turns`: %.1f%s}", scenario,
        shape >= 2 ? ", `enemy.acc`" : "", win_rate, number(hidden, "metrics/avg_turns"), hp_left);
}

// Two or three values, for two or three goals.
static void expect_all_found(double variance)
{
    uint64_t draws = 1;
    int missed = 0;
    double evaluations = 0;
    for (int tried = 0; tried < TARGETS;) {
        tb_arena *arena = tb_arena_new();
        const char *fields = reachable_tune(arena, &draws, variance, tried % 4);
        if (fields) {
            const tb_value *answer = ask(arena, "tune", fields);
            if (strcmp(at(answer, "status")->text, "tuned") != 0) {
                print_message("missed %g: %s\n", number(answer, "evaluations"), fields);
                missed++;
            }
            evaluations += number(answer, "evaluations");
            tried++;
        }
        tb_arena_free(arena);
    }
    print_message("found %d of %d, in %.0f evaluations each\n", TARGETS - missed, TARGETS, evaluations / TARGETS);
    assert_int_equal(missed, 0);
}

static void reachable_targets_are_found_with_fixed_damage(void **state)
{
    (void)state;
    expect_all_found(0);
}

static void reachable_targets_are_found_with_rolled_damage(void **state)
{
    (void)state;
    expect_all_found(0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reachable_targets_are_found_with_fixed_damage),
        cmocka_unit_test(reachable_targets_are_found_with_rolled_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
