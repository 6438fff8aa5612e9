#include "measure/cost.h"

#include <math.h>

#include "measure/spans.h"

enum {
    MOST_ROWS_A_PIECE = 4096, // a megabyte or so of text
    // Under `auto` each piece first tries for an exact answer, so there are few pieces and each is worth that try.
    MOST_AUTO_PIECES = 64,
    FEWEST_AUTO_SPANS = 8,
};

static const double seconds_to_compile = 1e-4;
static const double seconds_to_solve_a_duel = 5e-6, seconds_to_solve_any = 0.02;
static const double seconds_a_duel_turn = 5e-9, seconds_any_trial = 5e-7;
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

double tb_guess_seconds(const tb_probe *probe, const tb_settings *settings)
{
    double turns = duel_turns(probe);
    double trials = settings->precision > 0 ? fmax(settings->trials, pow(settings->precision, -2)) : settings->trials;
    double sampling = trials * seconds_a_trial(turns);
    if (settings->method >= TB_METHOD_SAMPLED)
        return seconds_to_compile + sampling;
    if (turns > 0 || probe->adjusted) // only a duel can be adjusted
        return seconds_to_solve_a_duel * fmax(1, turns / usual_duel_turns);
    return seconds_to_solve_any + (settings->method == TB_METHOD_AUTO ? sampling : 0);
}

// Each piece costs a cluster's database a few milliseconds, so work that could keep many machines busy has longer ones.
static double seconds_a_piece(double seconds_in_all)
{
    const double shortest = 0.25, longest = 2, usual_pieces = 1000;
    return fmax(shortest, fmin(longest, seconds_in_all / usual_pieces));
}

tb_cutting tb_cut_rows(int64_t rows, double seconds_each)
{
    double size = fmax(1, fmin(MOST_ROWS_A_PIECE, seconds_a_piece((double)rows * seconds_each) / seconds_each));
    return (tb_cutting){TB_CUT_ROWS, .units = rows, .units_a_piece = (int64_t)size, .rows = rows};
}

void tb_cut_trials(const tb_study *study, tb_cutting *cutting)
{
    const tb_settings *settings = &study->settings;
    double turns = duel_turns(&study->probe), seconds_each = seconds_a_trial(turns);
    double size = seconds_a_piece(settings->trials * seconds_each) / seconds_each;
    bool may_sample = settings->method == TB_METHOD_AUTO && turns == 0;
    if (may_sample)
        size = fmax(FEWEST_AUTO_SPANS * TB_SPAN_TRIALS, settings->trials / MOST_AUTO_PIECES);
    if ((may_sample || settings->method == TB_METHOD_SAMPLED) && settings->precision == 0 &&
        settings->trials > TB_SPAN_TRIALS)
        *cutting = (tb_cutting){TB_CUT_TRIALS, .units = (int64_t)settings->trials, .units_a_piece = (int64_t)size};
}
