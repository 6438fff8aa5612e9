// Figures from the rules of battle: by playing fights, or by carrying probability along every step between states.
#include "reference.h"

#include <math.h>

#include "base/memory.h"
#include "graph.h"

enum { MOST_PLAYS = 20000000 };

const char *const tb_slow_metric_names[TB_SLOW_METRICS] = {
    "win_rate",  "loss_rate",   "draw_rate",  "fled_rate",        "timeout_rate",
    "avg_turns", "avg_hp_left", "avg_deaths", "avg_turns_to_win",
};

// Of one counter over some fights, each weighted by its probability.
typedef struct moments {
    double weight, sum, squares, largest;
} moments;

// Adds the fights of `from` that go on, with some probability, to gain an amount.
static void carry(moments *into, moments from, double probability, double amount)
{
    into->weight += probability * from.weight;
    into->sum += probability * (from.sum + amount * from.weight);
    into->squares += probability * (from.squares + 2 * amount * from.sum + amount * amount * from.weight);
    into->largest = fmax(into->largest, from.largest + fabs(amount));
}

// HP left and the turns to win are over wins, and a wave's figures are over the fights that cleared it.
static double share_of(const moments *totals, int counter)
{
    if (counter == TB_SLOW_AVG_HP_LEFT || counter == TB_SLOW_AVG_TURNS_TO_WIN)
        return totals[TB_SLOW_WIN_RATE].sum;
    int wave = (counter - TB_SLOW_WAVE_COUNTERS) / TB_SLOW_PER_WAVE, cleared = tb_slow_of_wave(wave, TB_SLOW_CLEARED);
    return counter > cleared && counter < TB_SLOW_UNIT_COUNTERS && wave >= 0 ? totals[cleared].sum : 1;
}

static void sum_up(tb_slow_figures *figures, const moments *totals)
{
    for (int i = 0; i < TB_SLOW_COUNTERS; i++) {
        double share = share_of(totals, i), weight = share < 1e-9 ? NAN : share, mean = totals[i].sum / weight;
        double variance = fabs(totals[i].squares / weight - mean * mean);
        figures->metrics[i] = (tb_slow_metric){share, mean, variance, totals[i].largest};
    }
}

static void count_ending(tb_slow_figures *figures, const tb_slow_state *state, double probability)
{
    figures->turns[(int)fmin(state->round, TB_SLOW_VALUES - 1)] += probability;
    if (state->outcome == TB_SLOW_WIN)
        figures->hp_left[(int)fmin(state->hp_left, TB_SLOW_VALUES - 1)] += probability;
}

static const char *play_fight(const tb_slow_battle *battle, tb_slow_state *state, tb_slow_rng *rng,
                              tb_slow_gains *gains)
{
    const char *failure = NULL;
    while (!failure && state->phase != TB_SLOW_FINISHED) {
        if (state->question.count > 0)
            tb_slow_unsupported("how to sample", "optimal");
        failure = tb_slow_step(battle, state, rng, gains);
    }
    return failure;
}

tb_slow_figures tb_slow_sample(const tb_value *scenario, uint64_t seed, int trials)
{
    tb_arena *arena = tb_arena_new();
    const tb_slow_battle *battle = tb_slow_read_battle(arena, scenario);
    tb_slow_dice dice = tb_slow_dice_seeded(seed);
    tb_slow_figures figures = {0};
    moments totals[TB_SLOW_COUNTERS] = {0};
    for (int trial = 0; trial < trials; trial++) {
        tb_slow_state state = {0};
        tb_slow_gains gains = {0};
        const char *failure = play_fight(battle, &state, &dice.rng, &gains);
        if (failure) {
            figures.failure = failure;
            figures.failure_rate += 1.0 / trials;
            continue;
        }
        count_ending(&figures, &state, 1.0 / trials);
        for (int i = 0; i < gains.count; i++)
            carry(&totals[gains.items[i].counter], (moments){.weight = 1}, 1.0 / trials, gains.items[i].amount);
    }
    sum_up(&figures, totals);
    tb_arena_free(arena);
    return figures;
}

static double gain_of(const tb_slow_edge *edge, int counter)
{
    for (int i = 0; i < edge->gain_count; i++)
        if (edge->gains[i].counter == counter)
            return edge->gains[i].amount;
    return 0;
}

// Leaves each place's moments in `at`, and gives those of the finished fights.
static moments follow(const tb_slow_graph *graph, int counter, double negligible, moments *at)
{
    moments total = {0};
    for (int i = 0; i < graph->count; i++)
        at[i] = (moments){.weight = i == graph->first->index};
    for (const tb_slow_place *place = graph->first; place; place = place->next) {
        if (at[place->index].weight <= negligible)
            continue;
        if (!place->edges)
            carry(&total, at[place->index], 1, 0);
        for (const tb_slow_edge *edge = place->edges; edge; edge = edge->next)
            if (edge->to)
                carry(&at[edge->to->index], at[place->index], edge->probability, gain_of(edge, counter));
    }
    return total;
}

static void figure_out(tb_arena *arena, const tb_slow_graph *graph, double negligible, tb_slow_figures *figures)
{
    moments totals[TB_SLOW_COUNTERS] = {0}, *at = TB_ARRAY(arena, moments, graph->count);
    bool is_gained[TB_SLOW_COUNTERS] = {0};
    figures->failure = graph->failure;
    follow(graph, TB_SLOW_WIN_RATE, negligible, at);
    for (const tb_slow_place *place = graph->first; place; place = place->next) {
        if (!place->edges)
            count_ending(figures, place->state, at[place->index].weight);
        for (const tb_slow_edge *edge = place->edges; edge; edge = edge->next) {
            figures->failure_rate += edge->to ? 0 : at[place->index].weight * edge->probability;
            for (int i = 0; i < edge->gain_count; i++)
                is_gained[edge->gains[i].counter] = true;
        }
    }
    for (int counter = 0; counter < TB_SLOW_COUNTERS; counter++)
        if (is_gained[counter])
            totals[counter] = follow(graph, counter, negligible, at);
    sum_up(figures, totals);
}

static bool solve(const tb_value *scenario, double negligible, int most_plays, tb_slow_figures *figures)
{
    tb_arena *arena = tb_arena_new();
    tb_slow_graph graph;
    bool solved = tb_slow_explore(arena, tb_slow_read_battle(arena, scenario), most_plays, &graph);
    *figures = (tb_slow_figures){0};
    if (solved)
        figure_out(arena, &graph, negligible, figures);
    tb_arena_free(arena);
    return solved;
}

bool tb_slow_solve(const tb_value *scenario, double negligible, tb_slow_figures *figures)
{
    return solve(scenario, negligible, MOST_PLAYS, figures);
}

bool tb_slow_solve_within(const tb_value *scenario, int most_plays, tb_slow_figures *figures)
{
    return solve(scenario, 0, most_plays, figures);
}
