// Explores depth first. Time only moves on, so no state leads back to itself, and a state's chance of winning is known
// once those after it are. That is all that optimal play needs.
#include "graph.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { BUCKETS = 1 << 14, MOST_DEPTH = 5000 };

// Figures that differ by less are equal but for the noise of arithmetic.
static const double same_chance = 1e-12, same_amount = 1e-9;

typedef struct explorer {
    tb_arena *arena;
    const tb_slow_battle *battle;
    size_t state_size;
    tb_slow_graph *graph;
    tb_slow_hints hints;
    int plays_left;
    tb_slow_place *buckets[BUCKETS];

    // The step that was last played.
    tb_slow_place *from;
    tb_slow_state reached;
    tb_slow_gains gains;
    const char *failure;
} explorer;

static tb_slow_place *place_reached(explorer *self)
{
    const unsigned char *bytes = (const unsigned char *)&self->reached;
    uint64_t hash = 0;
    for (size_t i = 0; i < self->state_size; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        hash = (hash ^ word ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
    }
    tb_slow_place **link = &self->buckets[(hash >> 40) % BUCKETS];
    while (*link && memcmp((const unsigned char *)(*link)->state, bytes, self->state_size) != 0)
        link = &(*link)->next_in_bucket;
    if (!*link) {
        *link = TB_NEW(self->arena, tb_slow_place);
        (*link)->state = tb_arena_copy(self->arena, bytes, 1, self->state_size);
        (*link)->index = self->graph->count++;
    }
    return *link;
}

static void play_step(void *context, tb_slow_rng *rng)
{
    explorer *self = context;
    memcpy(&self->reached, self->from->state, self->state_size);
    self->gains.count = 0;
    self->failure = tb_slow_step(self->battle, &self->reached, rng, &self->gains);
    self->plays_left--;
}

static void keep_step(void *context, double probability)
{
    explorer *self = context;
    tb_slow_edge *edge = TB_NEW(self->arena, tb_slow_edge);
    *edge = (tb_slow_edge){.probability = probability, .next = self->from->edges};
    self->from->edges = edge;
    if (self->failure) {
        self->graph->failure = self->failure;
        return;
    }
    edge->to = place_reached(self);
    edge->gain_count = self->gains.count;
    edge->gains = tb_arena_copy(self->arena, self->gains.items, (size_t)self->gains.count, sizeof(tb_slow_gain));
}

static bool explore(explorer *self, tb_slow_place *place, int depth);

static bool is_better(const tb_slow_place *place, const tb_slow_place *best)
{
    if (fabs(place->win_chance - best->win_chance) > same_chance)
        return place->win_chance > best->win_chance;
    if (fabs(place->turns - best->turns) > same_amount)
        return place->turns < best->turns;
    return place->hp_left > best->hp_left + same_amount;
}

static void add_prospects(tb_slow_place *place, const tb_slow_edge *edge)
{
    if (!edge->to)
        return;
    place->win_chance += edge->probability * edge->to->win_chance;
    place->turns += edge->probability * edge->to->turns;
    place->hp_left += edge->probability * edge->to->hp_left;
}

static bool explore_answers(explorer *self, tb_slow_place *place, int depth)
{
    tb_slow_edge *best = place->edges = TB_NEW(self->arena, tb_slow_edge);
    for (int option = 0; option < place->state->question.count; option++) {
        memcpy(&self->reached, place->state, self->state_size);
        tb_slow_answer(&self->reached, option);
        tb_slow_place *answered = place_reached(self);
        if (!explore(self, answered, depth + 1))
            return false;
        if (option == 0 || is_better(answered, best->to))
            *best = (tb_slow_edge){.to = answered, .probability = 1};
    }
    add_prospects(place, best);
    return true;
}

static bool explore_luck(explorer *self, tb_slow_place *place, int depth)
{
    self->from = place;
    if (!tb_slow_enumerate(&(tb_slow_play){self, play_step, keep_step}, &self->hints))
        return false;
    for (const tb_slow_edge *edge = place->edges; edge; edge = edge->next) {
        if (edge->to && !explore(self, edge->to, depth + 1))
            return false;
        add_prospects(place, edge);
    }
    return true;
}

static bool explore(explorer *self, tb_slow_place *place, int depth)
{
    if (place->explored)
        return true;
    if (self->plays_left < 0 || depth > MOST_DEPTH)
        return false;
    if (place->state->phase == TB_SLOW_FINISHED) {
        place->win_chance = place->state->outcome == TB_SLOW_WIN;
        place->turns = place->state->round;
        place->hp_left = place->state->hp_left;
    } else if (!(place->state->question.count > 0 ? explore_answers : explore_luck)(self, place, depth)) {
        return false;
    }
    place->explored = true;
    place->next = self->graph->first;
    self->graph->first = place;
    return true;
}

bool tb_slow_explore(tb_arena *arena, const tb_slow_battle *battle, int most_plays, tb_slow_graph *graph)
{
    explorer *self = TB_NEW(arena, explorer);
    self->arena = arena;
    self->battle = battle;
    self->state_size = tb_slow_state_size(battle);
    self->graph = graph;
    self->plays_left = most_plays;
    *graph = (tb_slow_graph){0};
    return explore(self, place_reached(self), 0);
}
