// The engine's side of a learned policy, played by players whose choices are known without any training.
#include <string.h>

#include "backend/sampler/batch.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "games/battle/battle.h"
#include "math/random.h"
#include "reference/generate.h"
#include "support/asking.h"
#include "support/check.h"
#include "support/json.h"

enum { MOST_OUTPUTS = 64 };

typedef struct playing {
    tb_model *model;
    const tb_schedule *schedule;
    tb_kernel kernel;
    tb_tally tallies[MOST_OUTPUTS];
    tb_error error;
} playing;

static bool compile(playing *it, const tb_value *scenario)
{
    tb_runtime runtime = tb_runtime_defaults();
    *it = (playing){.kernel = runtime.kernel};
    it->model = tb_model_compile(scenario, (tb_model_options){.detail = true}, &it->error);
    if (!it->model)
        return false;
    tb_program program = tb_prune(&((tb_battle *)it->model)->machine.builder.program, (tb_pruning){.keep_naming = true},
                                  it->model->arena);
    it->schedule = tb_make_schedule(&program, it->model->arena, &it->error);
    return it->schedule != NULL;
}

static bool play(playing *it, const tb_player *player, int count)
{
    tb_runtime runtime = tb_runtime_defaults();
    runtime.kernel = it->kernel;
    tb_trials trials = {.seed = 7, .count = count, .tallies = it->tallies, .player = player};
    return tb_batch_run(tb_batch_new(it->schedule, &runtime, it->model->arena), &trials, &it->error);
}

static int feature_named(const playing *it, const char *name)
{
    for (int i = 0; i < it->schedule->feature_count; i++)
        if (strcmp(it->schedule->feature_names[i], name) == 0)
            return i;
    fail_msg("no feature is named %s", name);
    return 0;
}

// It takes the first legal choice, as a list of rules does.
static void value_nothing(void *context, const tb_sight *sight, float *values)
{
    for (int i = 0; i < sight->count; i++)
        values[sight->lanes[i]] = 0;
}

static void value_one_feature(void *context, const tb_sight *sight, float *values)
{
    for (int i = 0; i < sight->count; i++)
        values[sight->lanes[i]] = sight->features[*(const int *)context][sight->lanes[i]];
}

static double mean_when_seeking(const tb_value *scenario, const char *feature, tb_player player, int output)
{
    enum { TRIALS = 20000 };
    playing it;
    if (!compile(&it, scenario))
        fail_msg("%s", it.error.detail);
    int sought = feature_named(&it, feature);
    player.value = value_one_feature;
    player.context = &sought;
    assert_true(play(&it, &player, TRIALS));
    tb_model_free(it.model);
    return it.tallies[output].sum / it.tallies[output].count;
}

static const tb_value *block_with(tb_arena *arena, const tb_value *block, const tb_value *policy, bool needs_target)
{
    tb_value *copy = tb_copy_shallow(arena, block);
    tb_set(arena, copy, "policy", policy);
    tb_set(arena, copy, "mistakes", tb_null());
    if (needs_target && !tb_get(block, "target"))
        tb_set(arena, copy, "target", tb_text(arena, "first_foe"));
    return copy;
}

// Each of the player's units is given every action, and `attack` last. The units in `learned` have it as a learned
// list.
static const tb_value *with_policies(tb_arena *arena, const tb_value *scenario, unsigned learned)
{
    const tb_value *actions = tb_get(scenario, "actions"), *player = tb_get(scenario, "player");
    tb_value *names = tb_list(arena), *learns = tb_object(arena), *side = tb_list(arena);
    bool has_condition = false; // which another foe than the first might meet
    for (int i = actions ? actions->count - 1 : -1; i >= 0; i--) {
        has_condition |= tb_get(actions->items[i], "when") != NULL;
        if (strcmp(actions->keys[i], "attack") != 0)
            tb_append(arena, names, tb_text(arena, actions->keys[i]));
    }
    tb_append(arena, names, tb_text(arena, "attack"));
    tb_put(arena, learns, "learned", names);
    for (int i = 0; i < (player->type == TB_LIST ? player->count : 1); i++)
        tb_append(arena, side,
                  block_with(arena, player->type == TB_LIST ? player->items[i] : player,
                             learned >> i & 1 ? learns : names, has_condition));
    tb_value *changed = tb_copy_shallow(arena, scenario);
    tb_set(arena, changed, "player", side);
    return changed;
}

static bool ranks_targets(const tb_rules *rules)
{
    for (const tb_action *action = rules->actions; action < rules->actions + rules->action_count; action++)
        if (action->target.picking == TB_PICK_LOWEST || action->target.picking == TB_PICK_HIGHEST)
            return true;
    return false;
}

static void expect_same_tallies(const playing *it, const tb_tally *wanted, const char *text)
{
    for (int i = 0; i < it->schedule->output_count; i++)
        if (it->tallies[i].count != wanted[i].count || fabs(it->tallies[i].sum - wanted[i].sum) > 1e-6)
            fail_msg("output %d is %g, not %g, in %s", i, it->tallies[i].sum, wanted[i].sum, text);
}

static void observe_nothing(void *context, const tb_sight *sight)
{
}

// Trial by trial, whatever was tried and taken back, and whatever luck that met. In about one battle in 400,
// none of these, the two programs fold a strike differently, and their rolls then agree only in distribution.
static void a_player_that_takes_the_first_choice_plays_as_a_list_of_rules(void **state)
{
    enum { TRIALS = 100 };
    int battles = getenv("TEST_SANITIZED") ? 100 : 600, compared = 0;
    for (int seed = 0; seed < battles; seed++) {
        tb_arena *arena = tb_arena_new();
        const char *text = tb_generate_battle(arena, (uint64_t)seed).json;
        const tb_value *scenario = json(arena, "%s", text);
        playing ruled = {0}, learnt = {0};
        bool may_learn = !strstr(text, "transform("); // a learned unit cannot change form
        if (may_learn && compile(&ruled, with_policies(arena, scenario, 0)) && play(&ruled, NULL, TRIALS)) {
            bool fits = compile(&learnt, with_policies(arena, scenario, seed % 3 ? ~0U : 5));
            if (!fits && !strstr(learnt.error.detail, "a learned fight compiles to at most"))
                fail_msg("%s: %s", learnt.error.detail, text);
            learnt.kernel = seed % 2 ? TB_KERNEL_BASELINE : learnt.kernel;
            tb_player player = {.value = value_nothing, .observe = observe_nothing, .samples = 2};
            if (fits && !play(&learnt, &player, TRIALS)) {
                assert_string_equal(learnt.error.code, "formula_failed"); // of a choice that the rules never make
            } else if (fits && !ranks_targets(&((tb_battle *)ruled.model)->rules)) {
                expect_same_tallies(&learnt, ruled.tallies, text);
                compared++;
            }
        }
        tb_model_free(ruled.model);
        tb_model_free(learnt.model);
        tb_arena_free(arena);
    }
    assert_true(compared > battles / 2);
}

enum { WITNESSED_TRIALS = 40, MOST_IMAGINED = 256 };

typedef struct witness {
    int feature_count, matches, ends;
    uint64_t imagined[WITNESSED_TRIALS][MOST_IMAGINED];
    int counts[WITNESSED_TRIALS];
} witness;

static uint64_t hash_of_state(const witness *it, const tb_sight *sight, int lane)
{
    uint64_t hash = 0;
    for (int i = 0; i < it->feature_count; i++)
        hash = tb_derive(hash, (uint64_t)(int64_t)(sight->features[i][lane] * 1e6));
    return hash;
}

static void remember(void *context, const tb_sight *sight, float *values)
{
    witness *it = context;
    for (int i = 0; i < sight->count; i++) {
        int lane = sight->lanes[i];
        uint32_t trial = sight->trials[lane];
        uint64_t hash = it->imagined[trial][it->counts[trial]++] = hash_of_state(it, sight, lane);
        values[lane] = (float)(tb_derive(hash, trial) % 1000);
    }
}

static void recognise(void *context, const tb_sight *sight)
{
    witness *it = context;
    for (int i = 0; i < sight->count; i++) {
        int lane = sight->lanes[i];
        uint32_t trial = sight->trials[lane];
        bool is_over = sight->features[TB_FEATURE_OVER][lane] != 0, is_known = false;
        for (int j = 0; j < it->counts[trial]; j++)
            is_known |= it->imagined[trial][j] == hash_of_state(it, sight, lane);
        assert_true(is_known || is_over || !it->counts[trial]);
        it->matches += is_known;
        it->ends += is_over;
        it->counts[trial] = 0;
    }
}

static const char *const orders[] = {"`player_first`",
                                     "`enemy_first`",
                                     "`coin`",
                                     "`simultaneous`",
                                     "{`by`: `a.spd + d6`}",
                                     "{`by`: `a.spd + d6`, `reroll`: false}",
                                     "{`by`: `a.spd + d6`, `choose_first`: true}",
                                     "{`delay`: `a.spd`, `turn_length`: 4}",
                                     "{`delay`: `a.spd + d3`, `turn_length`: 4}"};

// The player's actions have no luck here, so each state that play reaches must be one that was imagined.
static void what_is_imagined_is_what_happens(void **state)
{
    for (int i = 0; i < TB_COUNT(orders); i++) {
        const tb_value *scenario = json(
            *state,
            "{`player`: [{`hp`: 40, `mp`: 6, `spd`: 3, `count`: 2, `policy`: {`learned`: [`jab`, `venom`, `mend`, "
            "`rage`, `call`]}}, {`hp`: 30, `spd`: 2, `policy`: [`jab`]}, {`id`: `imp`, `hp`: 9, `spd`: 2, `reserve`: "
            "true, `policy`: {`learned`: [`jab`, `sweep`]}}], `waves`: [[{`hp`: 12, `spd`: 2, `count`: 2, `policy`: "
            "[`bite`], `target`: `random_foe`}], [{`hp`: 30, `spd`: 4, `policy`: [`bite`]}, {`hp`: 8, `spd`: 3, "
            "`policy`: [`bite`]}]], `actions`: {`jab`: {`damage`: 3, `repeat`: 2}, `bite`: {`damage`: `d6`}, `sweep`: "
            "{`damage`: 2, `target`: `all_foes`, `cooldown`: 2}, `venom`: {`cost`: {`mp`: 2}, `apply`: {`status`: "
            "`poison`, `turns`: 3}}, `mend`: {`target`: `weakest_ally`, `heal`: 5, `cooldown`: 3}, `rage`: {`free`: "
            "true, `target`: `self`, `cost`: {`mp`: 1}, `apply`: {`status`: `angry`, `turns`: 1}}, `call`: {`target`: "
            "`self`, `cooldown`: 9, `effect`: `summon('imp')`}}, `statuses`: {`poison`: {`max_stacks`: 2, "
            "`on_turn_start`: `a.hp -= status.stacks`}, `angry`: {`on_damage`: `amount += 1`}}, `rules`: "
            "{`max_turns`: 12, `order`: %s}}",
            orders[i]);
        playing it;
        if (!compile(&it, scenario))
            fail_msg("%s", it.error.detail);
        witness *seen = TB_NEW(*state, witness);
        seen->feature_count = it.schedule->feature_count;
        assert_true(
            play(&it, &(tb_player){.value = remember, .observe = recognise, .context = seen}, WITNESSED_TRIALS));
        assert_int_equal(seen->ends, WITNESSED_TRIALS);
        assert_true(seen->matches > 5 * WITNESSED_TRIALS);
        tb_model_free(it.model);
    }
}

// A fair coin takes two calls on average. Whoever saw it first would need fewer.
static void a_call_is_made_without_seeing_the_coin(void **state)
{
    for (int i = 0; i < TB_COUNT(orders); i++) {
        const tb_value *scenario = json(*state,
                                        "{`player`: {`hp`: 900, `spd`: 2, `calls`: 0, `policy`: {`learned`: [`heads`, "
                                        "`tails`]}}, `enemy`: {`hp`: 1, "
                                        "`spd`: 2, `atk`: 1}, `actions`: {`heads`: {`damage`: `d2 - 1`, `before`: "
                                        "`a.calls += 1`}, `tails`: {`damage`: "
                                        "`2 - d2`, `before`: `a.calls += 1`}}, `rules`: {`max_turns`: 60, `order`: "
                                        "%s}, `metrics`: {`calls`: `a.calls`}}",
                                        orders[i]);
        assert_near(mean_when_seeking(scenario, "progress", (tb_player){0}, TB_BATTLE_METRICS), 2, 0.04);
    }
}

typedef struct twins {
    int first, second; // features
    double gap, count;
} twins;

static void compare_twins(void *context, const tb_sight *sight, float *values)
{
    twins *it = context;
    for (int i = 0; i < sight->count; i++) {
        int lane = sight->lanes[i];
        it->gap += fabsf(sight->features[it->first][lane] - sight->features[it->second][lane]);
        it->count++;
        values[lane] = 0;
    }
}

// The hero acts before two orcs that differ only by a roll, so it must see them alike, even if it thinks of calling
// one.
static void rolls_that_are_yet_to_tell_are_not_seen(void **state)
{
    static const struct {
        const char *order, *orc, *side, *feature;
    } cases[] = {
        {"{`by`: `a.spd + d6`}", "`spd`: 0", "enemy.1", "acted"},
        {"{`by`: `a.spd + d6`, `reroll`: false}", "`spd`: 0", "enemy.1", "place"},
        {"{`delay`: `30 - a.spd + d6`, `turn_length`: 36}", "`spd`: 0", "enemy.1", "wait"},
        {"`player_first`", "`spd`: `=d6`", "player", "spd"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *orcs = tb_format(*state, "{`id`: `orc`, `hp`: 9, `atk`: 1, `count`: 2, %s", cases[i].orc);
        playing it;
        if (!compile(&it,
                     json(*state,
                          "{`player`: [{`hp`: 90, `atk`: 1, `spd`: 10, `policy`: {`learned`: [`attack`, `call`]}}, "
                          "%s, `reserve`: true}], `enemy`: %s}, `actions`: {`call`: {`effect`: `summon('orc')`}}, "
                          "`rules`: {`max_turns`: 1, `order`: %s}}",
                          orcs, orcs, cases[i].order)))
            fail_msg("%s", it.error.detail);
        twins seen = {feature_named(&it, tb_format(*state, "%s.orc.%s", cases[i].side, cases[i].feature)),
                      .second = feature_named(&it, tb_format(*state, "%s.orc#2.%s", cases[i].side, cases[i].feature))};
        assert_true(play(&it, &(tb_player){.value = compare_twins, .context = &seen}, 100));
        assert_true(seen.count >= 100);
        assert_near(seen.gap, 0, 0);
        tb_model_free(it.model);
    }
}

#define ONE_BLOW(unit, action, rules)                                                                                 \
    json(*state, "{`player`: {`hp`: 9, `policy`: {`learned`: [`poke`, `slay`]}" unit "}, `enemy`: [{`hp`: 9, `atk`: " \
                 "1, `count`: 2}, {`id`: `king`, `hp`: 9, `atk`: 1}], `actions`: {`poke`: {`damage`: 1, `target`: "   \
                 "`all_foes`}, `slay`: {`effect`: `if (b.id == 'king') { end('win') }`" action "}}, `rules`: "        \
                 "{`max_turns`: 1" rules "}}")

static double chance_to_win(const tb_value *scenario, tb_player player)
{
    return mean_when_seeking(scenario, "won", player, TB_WIN);
}

static void targets_are_chosen_where_they_are_open(void **state)
{
    assert_near(chance_to_win(ONE_BLOW("", "", ""), (tb_player){0}), 1, 0);
    assert_near(chance_to_win(ONE_BLOW(", `target`: `first_foe`", "", ""), (tb_player){0}), 0, 0);
    assert_near(chance_to_win(ONE_BLOW(", `target`: `random_foe`", "", ""), (tb_player){0}), 1 / 3.0, 0.012);
    assert_near(chance_to_win(ONE_BLOW("", ", `target`: `weakest_foe`", ""), (tb_player){0}), 1, 0);
    assert_near(chance_to_win(ONE_BLOW("", ", `target`: {`where`: `b.id != 'king'`}", ""), (tb_player){0}), 0, 0);
    assert_near(chance_to_win(ONE_BLOW("", "", ", `banned`: [`slay`]"), (tb_player){0}), 0, 0);

    // It slays only if the imagined pick was the king, and the real pick is then a third again.
    assert_near(chance_to_win(ONE_BLOW("", ", `target`: `random_foe`", ""), (tb_player){0}), 1 / 9.0, 0.008);
    assert_near(chance_to_win(ONE_BLOW("", ", `target`: {`lowest`: `d1000`}", ""), (tb_player){.samples = 64}), 1 / 3.0,
                0.012);
}

// One turn, and two spells that kill outright. Both are too rare, or too sure, to be told apart in eight plain tries.
static void rare_chances_are_weighed_at_their_true_odds(void **state)
{
    static const double odds[][2] = {{0.02, 0.03}, {0.06, 0.01}, {0.96, 0.99}, {0.995, 0.95}};
    for (int i = 0; i < TB_COUNT(odds); i++) {
        const tb_value *scenario =
            json(*state,
                 "{`player`: {`hp`: 1, `policy`: {`learned`: [`x`, `y`]}}, `enemy`: {`hp`: 1, `policy`: []}, "
                 "`actions`: {`x`: {`damage`: `chance(%g)`}, `y`: {`damage`: `chance(%g)`}}, "
                 "`rules`: {`max_turns`: 1}}",
                 odds[i][0], odds[i][1]);
        assert_near(chance_to_win(scenario, (tb_player){.samples = 8}), fmax(odds[i][0], odds[i][1]), 0.005);
    }
}

// The same with rolls, beside a chance that is a little better or a little worse.
static void rare_rolls_are_weighed_at_their_true_odds(void **state)
{
    static const struct {
        const char *kills;
        double odds;
    } rolls[] = {{"d100 <= 2", 0.02},
                 {"d20 == 1", 0.05},
                 {"d20 != 1", 0.95},
                 {"d100 == 37", 0.01},
                 {"Math.random() < 0.02", 0.02},
                 {"uniform(0, 50) > 49", 0.02},
                 {"3d6 == 3", 1 / 216.0},
                 {"3d6 >= 17", 4 / 216.0},
                 {"2d20kh1 <= 3", 9 / 400.0},
                 {"randint(1, 50) == 9", 0.02},
                 {"d100 <= a.hp", 0.01},
                 {"r = d20; r == 1 || r == 20", 0.1}};
    for (int i = 0; i < 2 * TB_COUNT(rolls); i++) {
        double odds = rolls[i / 2].odds, rival = odds + (i % 2 ? 0.4 : -0.4) * fmin(odds, 1 - odds);
        const tb_value *scenario =
            json(*state,
                 "{`player`: {`hp`: 1, `policy`: {`learned`: [`x`, `y`]}}, `enemy`: {`hp`: 1, `policy`: []}, "
                 "`actions`: {`x`: {`damage`: `%s ? 1 : 0`}, `y`: {`damage`: `chance(%g)`}}, "
                 "`rules`: {`max_turns`: 1}}",
                 rolls[i / 2].kills, rival);
        assert_near(chance_to_win(scenario, (tb_player){.samples = 8}), fmax(odds, rival),
                    0.025 * sqrt(odds * (1 - odds)));
    }
}

// There are four choices: to poke, or to slay one of three.
static void mistakes_are_even_among_the_choices(void **state)
{
    const tb_value *scenario = ONE_BLOW(", `mistakes`: 0.4", "", "");
    assert_near(chance_to_win(scenario, (tb_player){0}), 0.6 + 0.4 / 4, 0.012);
    assert_near(chance_to_win(scenario, (tb_player){.ignores_mistakes = true}), 1, 0);
    assert_near(chance_to_win(scenario, (tb_player){.ignores_mistakes = true, .exploration = 0.8}), 0.2 + 0.8 / 4,
                0.012);
}

static const char *repeated(tb_arena *arena, const char *before, const char *after, int count)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = tb_format(arena, "%s%s%s%d%s", text, i ? ", " : "", before, i, after);
    return text;
}

static void what_cannot_be_learnt_is_refused(void **state)
{
    const char *names = repeated(*state, "`a", "`", 9);
    const refusal refusals[] = {
        {"evaluate",
         "`scenario`: {`player`: {`hp`: 9, `atk`: 1}, `enemy`: {`hp`: 9, `atk`: 1, `policy`: {`learned`: "
         "[`attack`]}}}",
         "invalid_value", "scenario.enemy.policy", "for the player's side"},
        {"evaluate", "`scenario`: {`player`: {`hp`: 9, `policy`: {`learned`: []}}, `enemy`: {`hp`: 9, `atk`: 1}}",
         "invalid_value", "scenario.player.policy.learned", "a list of the actions"},
        {"evaluate",
         "`scenario`: {`player`: [{`hp`: 9, `atk`: 1, `policy`: {`learned`: [`attack`]}}, {`hp`: 9, `atk`: 1, "
         "`policy`: {`optimal`: [`attack`]}}], `enemy`: {`hp`: 9, `atk`: 1}}",
         "invalid_value", "scenario.player.1.policy", "beside `learned`"},
        {"evaluate",
         tb_format(*state,
                   "`scenario`: {`player`: {`hp`: 9, `policy`: {`learned`: [%s]}}, `enemy`: {`hp`: 9, `atk`: 1, "
                   "`count`: 32}, `actions`: {%s}}",
                   names, repeated(*state, "`a", "`: {`damage`: 1}", 9)),
         "limit_exceeded", "scenario.player", "at most 256 choices"},
        {"evaluate",
         tb_format(*state,
                   "`scenario`: {`player`: {`hp`: 9, `atk`: 1, `policy`: {`learned`: [`attack`]}}, `enemy`: {`hp`: 9, "
                   "`count`: 32, `policy`: [%s]}, `actions`: {%s}}",
                   repeated(*state, "`a", "`", 16), repeated(*state, "`a", "`: {`damage`: 1, `cooldown`: 20}", 16)),
         "limit_exceeded", "scenario", "at most 1024 numbers"},
    };
    expect_refusals(*state, refusals, TB_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_that_takes_the_first_choice_plays_as_a_list_of_rules),
        cmocka_unit_test(what_is_imagined_is_what_happens),
        cmocka_unit_test(a_call_is_made_without_seeing_the_coin),
        cmocka_unit_test(rolls_that_are_yet_to_tell_are_not_seen),
        cmocka_unit_test(targets_are_chosen_where_they_are_open),
        cmocka_unit_test(rare_chances_are_weighed_at_their_true_odds),
        cmocka_unit_test(rare_rolls_are_weighed_at_their_true_odds),
        cmocka_unit_test(mistakes_are_even_among_the_choices),
        cmocka_unit_test(what_cannot_be_learnt_is_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
