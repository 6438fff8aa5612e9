// The trainer on a toy duel that is played here in plain C, against its optimum by dynamic programming.
#include <math.h>
#include <string.h>

#include "backend/learner/training.h"
#include "base/memory.h"
#include "math/random.h"
#include "support/asking.h"
#include "support/check.h"

// The hero strikes for 2 with a chance of 0.8, or drinks one of two potions for 7. The foe then strikes for 1 or 4.
enum { HERO_HP = 12, POTIONS = 2, POTION_HP = 7, MOST_FOE_HP = 16, LANES = 256 };
enum { HERO = TB_LEADING_FEATURES, POTIONS_LEFT, FEATURES };

static const char *const names[FEATURES] = {"over", "won", "health", "progress", "time", "hero.hp", "potions"};

typedef struct duel {
    int hero, foe, potions, turn;
} duel;

static double optimum(duel at, double known[HERO_HP + 1][MOST_FOE_HP + 1][POTIONS + 1]);

static double after_foe(duel at, double known[HERO_HP + 1][MOST_FOE_HP + 1][POTIONS + 1])
{
    if (at.foe <= 0)
        return 1;
    return (optimum((duel){at.hero - 1, at.foe, at.potions, 0}, known) +
            optimum((duel){at.hero - 4, at.foe, at.potions, 0}, known)) /
           2;
}

static int healed(int hp)
{
    return hp + POTION_HP < HERO_HP ? hp + POTION_HP : HERO_HP;
}

static double optimum(duel at, double known[HERO_HP + 1][MOST_FOE_HP + 1][POTIONS + 1])
{
    if (at.hero <= 0)
        return 0;
    double *best = &known[at.hero][at.foe][at.potions];
    if (*best == 0)
        *best = fmax(0.8 * after_foe((duel){at.hero, at.foe - 2, at.potions, 0}, known) + 0.2 * after_foe(at, known),
                     at.potions ? after_foe((duel){healed(at.hero), at.foe, at.potions - 1, 0}, known) : 0);
    return *best;
}

static double best_win_rate(int foe_hp)
{
    double known[HERO_HP + 1][MOST_FOE_HP + 1][POTIONS + 1] = {{{0}}};
    return optimum((duel){HERO_HP, foe_hp, POTIONS, 0}, known);
}

typedef struct toy {
    int foe_hp, wins;
    uint64_t luck;
    float now[FEATURES], before[FEATURES];
} toy;

static bool chance(toy *game, double probability)
{
    game->luck = tb_derive(game->luck, 0);
    return (double)(game->luck >> 11) * 0x1p-53 < probability;
}

static duel act(duel at, bool drinks, bool hits)
{
    return drinks ? (duel){healed(at.hero), at.foe, at.potions - 1, at.turn}
                  : (duel){at.hero, at.foe - 2 * hits, at.potions, at.turn};
}

static void show(const toy *game, duel at, float *features)
{
    features[TB_FEATURE_OVER] = at.hero <= 0 || at.foe <= 0 ? 1 : 0;
    features[TB_FEATURE_WON] = at.foe <= 0 ? 1 : 0;
    features[TB_FEATURE_HEALTH] = features[HERO] = fmaxf(0, (float)at.hero / HERO_HP);
    features[TB_FEATURE_PROGRESS] = 1 - fmaxf(0, (float)at.foe / (float)game->foe_hp);
    features[TB_FEATURE_TIME] = (float)at.turn / (float)(at.turn + 20);
    features[POTIONS_LEFT] = (float)at.potions / POTIONS;
}

static bool prefers_potion(toy *game, duel at, const tb_player *player, const tb_sight *sight)
{
    show(game, at, game->now);
    show(game, at, game->before);
    player->look(player->context, sight);
    float lead = 0, value;
    for (int sample = 0; sample < player->samples; sample++) {
        for (int drinks = 0; drinks < 2; drinks++) {
            show(game, act(at, drinks, chance(game, 0.8)), game->now);
            player->value(player->context, sight, &value);
            lead += drinks ? value : -value;
        }
    }
    return lead > 0;
}

static void play_one(toy *game, const tb_player *player, uint32_t trial)
{
    const float *now[FEATURES], *before[FEATURES];
    int changed[FEATURES];
    for (int i = 0; i < FEATURES; i++) {
        now[i] = &game->now[i];
        before[i] = &game->before[i];
        changed[i] = i;
    }
    int32_t explored;
    tb_sight sight = {&(uint16_t){0}, 1, now, &trial, before, changed, FEATURES, &explored};
    duel at = {HERO_HP, game->foe_hp, POTIONS, 1};
    for (; at.hero > 0 && at.foe > 0; at.turn++) {
        explored = chance(game, player->exploration);
        bool drinks = at.potions && (explored ? chance(game, 0.5) : prefers_potion(game, at, player, &sight));
        at = act(at, drinks, chance(game, 0.8));
        show(game, at, game->now);
        if (player->observe && at.foe > 0)
            player->observe(player->context, &sight);
        at.hero -= at.foe <= 0 ? 0 : chance(game, 0.5) ? 1 : 4;
    }
    show(game, at, game->now);
    if (player->observe)
        player->observe(player->context, &sight);
    game->wins += at.foe <= 0;
}

static bool play(void *engine, const tb_practice *practice, tb_error *error)
{
    toy *game = engine;
    for (uint32_t trial = practice->first; trial < practice->first + (uint32_t)practice->count; trial++) {
        game->luck = tb_derive(practice->seed, trial);
        play_one(game, practice->player, trial);
    }
    return true;
}

static void *new_engine(const void *context, const tb_runtime *runtime, tb_arena *arena)
{
    toy *game = TB_NEW(arena, toy);
    game->foe_hp = *(const int *)context;
    return game;
}

static bool step(tb_learner *player, int foe_hp, tb_runtime runtime)
{
    return tb_train(player, &(tb_environment){names, FEATURES, LANES, &foe_hp, new_engine, play}, &runtime,
                    &(tb_error){0});
}

static tb_learner trained(int foe_hp, tb_training training, tb_arena *arena)
{
    tb_learner player = tb_learner_new(names, FEATURES, training, arena);
    while (!tb_learner_progress(&player).is_done) {
        double share = tb_learner_progress(&player).share_done;
        assert_true(step(&player, foe_hp, tb_runtime_defaults()));
        assert_true(tb_learner_progress(&player).share_done >= share);
    }
    assert_near(tb_learner_progress(&player).share_done, 1, 0);
    return player;
}

static double win_rate(const tb_learner *player, int foe_hp, tb_arena *arena)
{
    enum { TRIALS = 20000 };
    tb_network *network = tb_network_new(names, FEATURES, arena);
    tb_learner_load(player, names, network);
    tb_player hooks = tb_agent_player(tb_agent_new(LANES, tb_kernel_best(), arena), network, NULL);
    toy game = {.foe_hp = foe_hp};
    play(&game, &(tb_practice){&hooks, 1, 0, TRIALS}, NULL);
    return (double)game.wins / TRIALS;
}

static void a_player_nears_the_optimum_and_its_neighbour_does_for_less(void **state)
{
    tb_learner first = trained(12, (tb_training){.effort = 1}, *state);
    assert_near(win_rate(&first, 12, *state), best_win_rate(12), 0.015);
    assert_false(tb_learner_progress(&first).is_improving);

    tb_learner second = trained(14, (tb_training){.effort = 1, .start = &first}, *state);
    assert_near(win_rate(&second, 14, *state), best_win_rate(14), 0.015);
    assert_true(tb_learner_progress(&second).fights < tb_learner_progress(&first).fights / 2);
}

static void an_easy_fight_stops_early(void **state)
{
    tb_learner player = trained(2, (tb_training){.effort = 1}, *state);
    assert_true(tb_learner_progress(&player).fights < 12000);
    assert_near(win_rate(&player, 2, *state), best_win_rate(2), 0.002);
}

static void every_kernel_and_order_of_tasks_gives_the_same_bits(void **state)
{
    tb_learner usual = tb_learner_new(names, FEATURES, (tb_training){7, .effort = 1}, *state);
    assert_true(step(&usual, 12, tb_runtime_defaults()));
    for (tb_kernel kernel = TB_KERNEL_SCALAR; kernel <= TB_KERNEL_AVX512; kernel++) {
        tb_runtime runtime = backwards_runtime();
        runtime.kernel = kernel;
        tb_learner other = tb_learner_new(names, FEATURES, (tb_training){7, .effort = 1}, *state);
        assert_true(step(&other, 12, runtime));
        assert_memory_equal(other.numbers, usual.numbers, usual.count * sizeof(double));
    }
}

static bool always(void *context)
{
    return true;
}

static void a_step_that_is_stopped_leaves_the_player_as_it_was(void **state)
{
    tb_learner player = tb_learner_new(names, FEATURES, (tb_training){.effort = 1}, *state);
    const double *before = tb_arena_copy(*state, player.numbers, player.count, sizeof(double));
    tb_runtime runtime = tb_runtime_defaults();
    runtime.should_stop = always;
    assert_false(step(&player, 12, runtime));
    assert_memory_equal(player.numbers, before, player.count * sizeof(double));
}

static void weights_follow_their_features_names(void **state)
{
    tb_learner player = tb_learner_new(names, FEATURES, (tb_training){.effort = 1}, *state);
    const float *own = tb_learner_weights(&player, TB_WEIGHTS_BEST, *state);
    const char *const others[] = {"potions", "unknown"};
    tb_network *network = tb_network_new(others, 2, *state);
    tb_learner_load(&player, others, network);
    static const float zeros[TB_HIDDEN];
    assert_memory_equal(network->weights, own + (ptrdiff_t)POTIONS_LEFT * TB_HIDDEN, sizeof zeros);
    assert_memory_not_equal(network->weights, zeros, sizeof zeros);
    assert_memory_equal(network->weights + TB_HIDDEN, zeros, sizeof zeros);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_nears_the_optimum_and_its_neighbour_does_for_less),
        cmocka_unit_test(an_easy_fight_stops_early),
        cmocka_unit_test(every_kernel_and_order_of_tasks_gives_the_same_bits),
        cmocka_unit_test(a_step_that_is_stopped_leaves_the_player_as_it_was),
        cmocka_unit_test(weights_follow_their_features_names),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
