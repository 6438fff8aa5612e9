// Figures from the rules of battle: by playing fights, or by carrying every state forward a step at a time.
#include "reference.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "battle.h"

enum { BUCKETS = 1024 };

const char *const tb_slow_metric_names[TB_SLOW_METRICS] = {
    "win_rate", "loss_rate", "draw_rate", "fled_rate", "timeout_rate", "avg_turns", "avg_hp_left", "avg_deaths",
};

typedef struct totals {
    double weight[TB_SLOW_METRICS], sum[TB_SLOW_METRICS], squares[TB_SLOW_METRICS], largest[TB_SLOW_METRICS];
    const char *failure;
    double failure_rate;
} totals;

static void count_failure(totals *total, const char *failure, double probability)
{
    total->failure = total->failure ? total->failure : failure;
    total->failure_rate += probability;
}

static void count_ending(totals *total, const tb_slow_battle *battle, const tb_slow_state *state, double probability)
{
    double hp = 0, deaths = 0;
    for (int unit = 0; unit < battle->unit_count; unit++)
        if (battle->blocks[unit].side == TB_SLOW_PLAYER) {
            hp += state->units[unit].stats[TB_SLOW_HP];
            deaths += state->units[unit].stats[TB_SLOW_HP] == 0;
        }
    double values[TB_SLOW_METRICS] = {0, 0, 0, 0, 0, state->turn, state->outcome == TB_SLOW_WIN ? hp : NAN, deaths};
    values[state->outcome - TB_SLOW_WIN] = 1;
    for (int i = 0; i < TB_SLOW_METRICS; i++)
        if (!isnan(values[i])) {
            total->weight[i] += probability;
            total->sum[i] += probability * values[i];
            total->squares[i] += probability * values[i] * values[i];
            total->largest[i] = fmax(total->largest[i], values[i]);
        }
}

static tb_slow_figures figures_of(const totals *total)
{
    tb_slow_figures figures = {.failure = total->failure, .failure_rate = total->failure_rate};
    for (int i = 0; i < TB_SLOW_METRICS; i++) {
        double weight = total->weight[i] < 1e-9 ? NAN : total->weight[i], mean = total->sum[i] / weight;
        double variance = fabs(total->squares[i] / weight - mean * mean);
        figures.metrics[i] = (tb_slow_metric){total->weight[i], mean, variance, total->largest[i]};
    }
    return figures;
}

tb_slow_figures tb_slow_sample(const tb_value *scenario, uint64_t seed, int trials)
{
    tb_arena *arena = tb_arena_new();
    const tb_slow_battle *battle = tb_slow_read_battle(arena, scenario);
    tb_slow_dice dice = tb_slow_dice_seeded(seed);
    totals total = {0};
    for (int trial = 0; trial < trials; trial++) {
        tb_slow_state state = {0};
        const char *failure = NULL;
        while (!failure && state.outcome == TB_SLOW_GOING)
            failure = tb_slow_step(battle, &state, &dice.luck);
        if (failure)
            count_failure(&total, failure, 1.0 / trials);
        else
            count_ending(&total, battle, &state, 1.0 / trials);
    }
    tb_arena_free(arena);
    return figures_of(&total);
}

typedef struct entry {
    tb_slow_state state;
    double probability;
    struct entry *next, *next_in_bucket;
} entry;

// The states that a fight may be in after some number of steps.
typedef struct layer {
    tb_arena *arena;
    entry *first, *buckets[BUCKETS];
} layer;

static layer *new_layer(void)
{
    tb_arena *arena = tb_arena_new();
    layer *states = TB_NEW(arena, layer);
    states->arena = arena;
    return states;
}

static void add_state(layer *states, const tb_slow_state *state, double probability)
{
    const unsigned char *bytes = (const unsigned char *)state;
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof *state; i++)
        hash = hash * 31 + bytes[i];
    entry **link = &states->buckets[hash % BUCKETS];
    while (*link && memcmp((const unsigned char *)&(*link)->state, bytes, sizeof *state) != 0)
        link = &(*link)->next_in_bucket;
    if (!*link) {
        *link = TB_NEW(states->arena, entry);
        **link = (entry){.state = *state, .next = states->first};
        states->first = *link;
    }
    (*link)->probability += probability;
}

typedef struct solver {
    const tb_slow_battle *battle;
    const entry *from;
    tb_slow_state reached;
    const char *failure;
    layer *next;
    totals total;
} solver;

static void play_step(void *context, tb_slow_luck *luck)
{
    solver *self = context;
    self->reached = self->from->state;
    self->failure = tb_slow_step(self->battle, &self->reached, luck);
}

static void keep_step(void *context, double probability)
{
    solver *self = context;
    probability *= self->from->probability;
    if (self->failure)
        count_failure(&self->total, self->failure, probability);
    else if (self->reached.outcome != TB_SLOW_GOING)
        count_ending(&self->total, self->battle, &self->reached, probability);
    else
        add_state(self->next, &self->reached, probability);
}

bool tb_slow_solve(const tb_value *scenario, double negligible, tb_slow_figures *figures)
{
    tb_arena *arena = tb_arena_new();
    solver self = {.battle = tb_slow_read_battle(arena, scenario), .next = new_layer()};
    tb_slow_play play = {&self, play_step, keep_step};
    tb_slow_hints hints = {0};
    add_state(self.next, &(tb_slow_state){0}, 1);
    bool solved = true;
    while (solved && self.next->first) {
        layer *now = self.next;
        self.next = new_layer();
        for (self.from = now->first; solved && self.from; self.from = self.from->next)
            solved = self.from->probability < negligible || tb_slow_enumerate(&play, &hints);
        tb_arena_free(now->arena);
    }
    tb_arena_free(self.next->arena);
    tb_arena_free(arena);
    *figures = figures_of(&self.total);
    return solved;
}
