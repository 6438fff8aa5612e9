#include "measure/cost.h"

#include <math.h>

#include "measure/learning.h"
#include "model/kind.h"

static const double seconds_to_compile = 1e-4;
static const double seconds_to_solve_a_duel = 5e-6, seconds_to_solve_any = 0.02;
static const double seconds_a_duel_turn = 5e-9, seconds_any_trial = 5e-7;
static const double seconds_to_learn = 2, seconds_a_learned_trial = 2e-5;
static const double usual_duel_turns = 10;

// The turns that a plain duel lasts, or 0 for any other game.
static double duel_turns(const tb_probe *probe)
{
    tb_plain_duel duel;
    if (!probe->model || !tb_model_plain_duel(probe->model, &duel, &(tb_error){0}))
        return 0;
    double to_win = duel.enemy.hp / (duel.player.atk * duel.player.acc);
    double to_lose = duel.player.hp / (duel.enemy.atk * duel.enemy.acc);
    return fmax(usual_duel_turns, fmin(fmin(to_win, to_lose), duel.max_turns));
}

static double seconds_a_trial(double turns)
{
    return turns > 0 ? turns * seconds_a_duel_turn : seconds_any_trial;
}

double tb_guess_trials(const tb_settings *settings)
{
    return settings->precision > 0 ? fmax(settings->trials, pow(settings->precision, -2)) : settings->trials;
}

double tb_guess_seconds(const tb_probe *probe, const tb_settings *settings)
{
    if (probe->model && tb_model_learns(probe->model))
        return tb_guess_trials(settings) * seconds_a_learned_trial +
               (tb_must_learn(probe, 0, settings) ? settings->coaching.effort * seconds_to_learn : 0);
    if (probe->model && probe->model->kind->trial_seconds > 0)
        return tb_guess_trials(settings) * probe->model->kind->trial_seconds;
    double turns = duel_turns(probe);
    double sampling = tb_guess_trials(settings) * seconds_a_trial(turns);
    if (settings->method >= TB_METHOD_SAMPLED)
        return seconds_to_compile + sampling;
    if (turns > 0 || probe->adjusted) // only a duel can be adjusted
        return seconds_to_solve_a_duel * fmax(1, turns / usual_duel_turns);
    return seconds_to_solve_any + (settings->method == TB_METHOD_AUTO ? sampling : 0);
}

double tb_guess_trial_seconds(const tb_probe *probe)
{
    double own = probe->model ? probe->model->kind->trial_seconds : 0;
    return own > 0 ? own : seconds_a_trial(duel_turns(probe));
}
