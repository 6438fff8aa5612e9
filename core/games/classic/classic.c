// The plain duel as the classic script plays it, to the last digit: one mulberry32 stream for the whole run, drawn
// from in the script's order, and HP that is never rounded. The scenario is read as a battle, which also supplies the
// parameters, the warnings and the report; only the playing is this model's own.
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "games/battle/battle.h"

enum { TURNS_BETWEEN_POLLS = 100000 };
enum { WIN, LOSS, DRAW, FLED, TIMEOUT, TURNS, HP_LEFT, DEATHS, TURNS_TO_WIN, FIGURE_COUNT };

static const char *const figure_names[FIGURE_COUNT] = {"win_rate",    "loss_rate",    "draw_rate",
                                                       "fled_rate",   "timeout_rate", "avg_turns",
                                                       "avg_hp_left", "avg_deaths",   "avg_turns_to_win"};

typedef struct classic {
    tb_battle battle;
    tb_plain_duel duel;
} classic;

typedef struct fight_end {
    int outcome, turns;
    double hp_left;
} fight_end;

// mulberry32
static double draw(uint32_t *state)
{
    uint32_t bits = *state += 0x6d2b79f5;
    bits = (bits ^ bits >> 15) * (bits | 1);
    bits ^= bits + (bits ^ bits >> 7) * (bits | 61);
    return (bits ^ bits >> 14) / 4294967296.0;
}

static double strike(uint32_t *state, double atk, double acc, double crit)
{
    if (draw(state) >= acc)
        return 0;
    double damage = atk * (0.8 + draw(state) * 0.4);
    if (draw(state) < crit)
        damage *= 2;
    return round(damage); // never negative, so this is Math.round
}

static fight_end fight(const tb_plain_duel *duel, uint32_t *state)
{
    double player = duel->player.hp, enemy = duel->enemy.hp;
    for (int turn = 1; turn <= duel->max_turns; turn++) {
        enemy -= strike(state, duel->player.atk, duel->player.acc, duel->player.crit);
        if (enemy <= 0)
            return (fight_end){WIN, turn, player};
        player -= strike(state, duel->enemy.atk, duel->enemy.acc, duel->enemy.crit);
        if (player <= 0)
            return (fight_end){LOSS, turn, 0};
    }
    return (fight_end){TIMEOUT, duel->max_turns, 0};
}

static void record(tb_tally *figures, fight_end end)
{
    figures[end.outcome].sum++;
    tb_tally_merge(&figures[TURNS], (tb_tally){1, end.turns, 0});
    if (end.outcome != WIN)
        return;
    tb_tally_merge(&figures[HP_LEFT], (tb_tally){1, end.hp_left, 0});
    tb_tally_merge(&figures[TURNS_TO_WIN], (tb_tally){1, end.turns, 0});
}

static void hand_over(const tb_model *model, double trials, tb_tally *figures, tb_tally *tallies)
{
    for (int i = WIN; i <= TIMEOUT; i++)
        figures[i] = (tb_tally){trials, figures[i].sum, figures[i].sum * (trials - figures[i].sum) / trials};
    figures[DEATHS] = figures[LOSS];
    for (int i = 0; i < model->metric_count; i++)
        for (int j = 0; j < FIGURE_COUNT; j++)
            if (strcmp(model->measures[i].name, figure_names[j]) == 0)
                tallies[i] = figures[j];
}

static bool sample_run(const tb_model *model, uint64_t seed, int trials, tb_script_run *run, tb_tally *tallies,
                       tb_error *error)
{
    const tb_plain_duel duel = ((const classic *)model)->duel;
    tb_tally figures[FIGURE_COUNT];
    _Static_assert(sizeof figures <= sizeof run->tallies, "a run has room for every figure");
    memcpy(figures, run->tallies, sizeof figures);
    int trial = (int)run->trials;
    uint32_t state = trial > 0 ? (uint32_t)run->random_state : (uint32_t)seed;
    for (double until = figures[TURNS].sum + TURNS_BETWEEN_POLLS; trial < trials && figures[TURNS].sum < until; trial++)
        record(figures, fight(&duel, &state));
    if (!tb_require_ended(model, figures[TIMEOUT].sum, error))
        return false;
    run->trials = trial;
    run->random_state = state;
    memcpy(run->tallies, figures, sizeof figures);
    hand_over(model, trial, figures, tallies);
    return true;
}

static void compile(tb_model *model, tb_field scenario, tb_model_options options)
{
    if (options.detail)
        tb_fail(scenario.error, "invalid_value", "detail", "the classic method gives no detail; use \"auto\"");
    else if (tb_schema_of(scenario.value) != &tb_battle_schema)
        tb_fail(scenario.error, "invalid_value", "method",
                "`classic` is for the plain duel only; use auto, exact or sampled");
    else
        tb_battle_kind.compile(model, scenario, options);
    if (!tb_failed(scenario.error))
        tb_read_plain_duel(model, &((classic *)model)->duel, scenario.error);
}

static void release(tb_model *model)
{
    tb_battle_kind.release(model);
}

static bool prepare(tb_model *model, const tb_runtime *runtime, tb_error *error)
{
    (void)model;
    return tb_may_continue(runtime, error);
}

static void report(const tb_model *model, const tb_report *report)
{
    tb_battle_kind.report(model, report);
}

static const tb_model_kind classic_kind = {
    .name = "classic",
    .schema = &tb_battle_schema,
    .size = sizeof(classic),
    .compile = compile,
    .release = release,
    .list_parameters = tb_list_battle_parameters,
    .prepare = prepare,
    .sample_run = sample_run,
    .report = report,
    .plain_duel = tb_read_plain_duel,
};

const tb_script tb_classic_script = {.kind = &classic_kind,
                                     .seed_bits = UINT32_MAX,
                                     .metric = "win_rate",
                                     .side = "enemy",
                                     .stat = "hp",
                                     .low = 10,
                                     .high = 400};
