// With linear models, the least change that meets the bands is a sparse quadratic program. Its constraints are elastic:
// each has a price at which it is broken, so there is always an answer. It is solved by Chambolle and Pock's
// primal-dual method with diagonal preconditioning, which only ever multiplies by the sparse rows.
//
// Rounding that answer may break a band, and a step is often as wide as one. So it is repaired on the lattice, by moves
// of one knob or of two that share a demand: downhill, and by simulated annealing if some demand is still missed.
#include "search/balance/proposal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "math/number.h"

enum { SWEEPS = 1200, WINDOW = 3, WINDOW_SIZE = 2 * WINDOW + 1 };
enum { DESCENT_WORK = 150, ANNEALING_WORK = 1200, FEWEST_LINKS = 20, TEMPERATURES = 20 }; // work is in links visited

enum { PROFILE_ANNEALINGS = 4, PROFILE_HEAT = 4 };

static const double unusable_height = 1000;
static const double dual_pace = 8;
static const double centring = 0.45, most_inset = 0.5; // of a band's width from each end, and as a height
static const double most_miss_price = 100, most_margin_price = 10, order_price = 1000; // for rows of length 1
static const double first_temperature = 60, cooling = 0.68;

// low <= the sum of slopes times offsets <= high.
typedef struct row {
    const tb_demand *demand;
    double *slopes;
    double low, high, price, pace, multiplier;
} row;

typedef struct program {
    row *rows;
    int count;
    tb_arena *arena;
} program;

bool tb_is_movable(const tb_balancer *balancer, int knob)
{
    const tb_knob_state *state = &balancer->knobs[knob];
    for (int i = 0; i < state->link_count; i++)
        if (balancer->surrogates[state->links[i].demand].weight > 0)
            return true;
    return false;
}

static void add_row(program *to, row wanted, double most_price)
{
    int count = wanted.demand->knob_count;
    double length = 0, sum = 0;
    for (int i = 0; i < count; i++) {
        length += wanted.slopes[i] * wanted.slopes[i];
        sum += fabs(wanted.slopes[i]);
    }
    length = sqrt(length);
    if (!(length > 1e-9) || isnan(wanted.low) || isnan(wanted.high))
        return;
    double *slopes = TB_ARRAY(to->arena, double, count);
    for (int i = 0; i < count; i++)
        slopes[i] = wanted.slopes[i] / length;
    *TB_PUSH(to->arena, to->rows, to->count) = (row){wanted.demand,
                                                     slopes,
                                                     wanted.low / length,
                                                     wanted.high / length,
                                                     fmin(most_price, wanted.price * length),
                                                     .pace = dual_pace * length / sum};
}

static void add_order(const tb_balancer *balancer, const tb_demand *demand, program *to)
{
    double *slopes = TB_ARRAY(to->arena, double, 2), room = 0;
    for (int i = 0; i < 2; i++) {
        const tb_knob *knob = &balancer->problem->knobs[demand->knobs[i]];
        int64_t position = balancer->positions[demand->knobs[i]];
        double sign = i ? -1 : 1;
        slopes[i] = sign * tb_knob_gradient(knob, position);
        room += slopes[i] * tb_knob_offset(knob, position) - sign * tb_knob_value(knob, position);
    }
    add_row(to, (row){demand, slopes, -INFINITY, room, .price = INFINITY}, order_price);
}

static void add_bands(const tb_demand *demand, const tb_surrogate *model, bool is_centred, program *to)
{
    for (int aim = 0; aim < demand->aim_count; aim++) {
        double *slopes = &model->slopes[(ptrdiff_t)aim * demand->knob_count], base = model->anchor->heights[aim];
        for (int i = 0; i < demand->knob_count; i++)
            base -= slopes[i] * model->anchor->offsets[i];
        const tb_height_band *band = &model->bands[aim];
        add_row(to, (row){demand, slopes, band->low - base, band->high - base, .price = model->weight * TB_MISS_PRICE},
                most_miss_price * (model->weight < 1 ? 0.03 : 1));
        double inset = is_centred ? fmin(most_inset, centring * (band->inner_high - band->inner_low)) : 0;
        if (is_centred || band->inner_low != band->low || band->inner_high != band->high)
            add_row(to,
                    (row){demand, slopes, band->inner_low + inset - base, band->inner_high - inset - base,
                          .price = model->weight * TB_MARGIN_PRICE},
                    most_margin_price);
    }
}

typedef struct variable {
    double offset, ahead, low, high, pace, force;
} variable;

static void sweep(const program *problem, variable *variables, int count)
{
    for (row *own = problem->rows; own < problem->rows + problem->count; own++) {
        double reach = own->multiplier / own->pace;
        for (int i = 0; i < own->demand->knob_count; i++)
            reach += own->slopes[i] * variables[own->demand->knobs[i]].ahead;
        double pull = own->pace * (reach > own->high ? reach - own->high : reach < own->low ? reach - own->low : 0);
        own->multiplier = pull > own->price ? own->price : pull < -own->price ? -own->price : pull;
        for (int i = 0; pull != 0 && i < own->demand->knob_count; i++)
            variables[own->demand->knobs[i]].force += own->slopes[i] * own->multiplier;
    }
    for (variable *own = variables; own < variables + count; own++) {
        double next = (own->offset - own->pace * own->force) / (1 + 2 * own->pace);
        next = next < own->low ? own->low : next > own->high ? own->high : next;
        own->ahead = 2 * next - own->offset;
        own->offset = next;
        own->force = 0;
    }
}

static int64_t end_of_region(const tb_balancer *balancer, int knob, double sign)
{
    double radius = tb_is_movable(balancer, knob) ? balancer->knobs[knob].radius : 0;
    return tb_knob_moved(&balancer->problem->knobs[knob], balancer->positions[knob], sign * radius);
}

// The least change lies on the edges of bands, where rounding is likeliest to break them. So after each setback,
// demands one step further from those that are missed aim at their middles instead.
static const bool *demands_to_centre(const tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    bool *is_centred = TB_ARRAY(scratch, bool, problem->demand_count);
    bool *is_near = TB_ARRAY(scratch, bool, problem->knob_count);
    for (int demand = 0; balancer->setbacks && demand < problem->demand_count; demand++)
        is_centred[demand] = balancer->surrogates[demand].weight == 1 &&
                             tb_penalty_at(balancer, demand, balancer->positions) > TB_MARGIN_PRICE;
    for (int step = 0; step < balancer->setbacks; step++) {
        for (int knob = 0; knob < problem->knob_count; knob++)
            for (int i = 0; i < balancer->knobs[knob].link_count; i++)
                is_near[knob] |= is_centred[balancer->knobs[knob].links[i].demand];
        for (int knob = 0; knob < problem->knob_count; knob++)
            for (int i = 0; is_near[knob] && i < balancer->knobs[knob].link_count; i++)
                is_centred[balancer->knobs[knob].links[i].demand] = true;
    }
    return is_centred;
}

void tb_propose_rounded(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    const bool *is_centred = demands_to_centre(balancer, scratch);
    balancer->work += SWEEPS / 10.0 * (problem->knob_count + problem->demand_count);
    program rows = {.arena = scratch};
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_surrogate *model = &balancer->surrogates[demand];
        if (problem->demands[demand].aim_count == 0)
            add_order(balancer, &problem->demands[demand], &rows);
        else if (model->weight > 0)
            add_bands(&problem->demands[demand], model, is_centred[demand], &rows);
    }
    variable *variables = TB_ARRAY(scratch, variable, problem->knob_count);
    for (const row *own = rows.rows; rows.count && own < rows.rows + rows.count; own++)
        for (int i = 0; i < own->demand->knob_count; i++)
            variables[own->demand->knobs[i]].pace += fabs(own->slopes[i]);
    for (int i = 0; i < problem->knob_count; i++) {
        const tb_knob *knob = &problem->knobs[i];
        double offset = tb_knob_offset(knob, balancer->positions[i]);
        variables[i] = (variable){offset, offset, tb_knob_offset(knob, end_of_region(balancer, i, -1)),
                                  tb_knob_offset(knob, end_of_region(balancer, i, 1)),
                                  .pace = 1 / (dual_pace * fmax(variables[i].pace, 0.1))};
    }
    for (int i = 0; i < SWEEPS; i++)
        sweep(&rows, variables, problem->knob_count);
    for (int i = 0; i < problem->knob_count; i++)
        positions[i] = tb_knob_at(&problem->knobs[i], variables[i].offset);
}

// The positions near its first that a knob may be moved to.
typedef struct window {
    int64_t low, high;
    double offsets[WINDOW_SIZE];
    int64_t stride;
    double (*profiles)[WINDOW_SIZE][TB_MOST_GOALS]; // unless NULL, each link's heights as this knob alone moves
} window;

typedef struct forecast {
    double heights[TB_MOST_GOALS], penalty;
    uint64_t key;
} forecast;

typedef struct walk {
    tb_balancer *balancer;
    int64_t *positions;
    window *windows;
    forecast *forecasts;
    int *knobs, knob_count; // those that are being moved
    double links, work;
} walk;

static double penalty_of(const walk *state, int demand)
{
    const tb_balancer *balancer = state->balancer;
    const forecast *own = &state->forecasts[demand];
    if (balancer->problem->demands[demand].aim_count == 0)
        return tb_penalty_of_order(balancer, demand, state->positions);
    const tb_observation *seen = tb_recall(balancer, own->key);
    return seen ? tb_penalty_seen(balancer, seen, own->heights) : tb_penalty_of_heights(balancer, demand, own->heights);
}

// Gives the rise in the merit.
static double move(walk *state, int knob, int64_t to)
{
    const tb_balancer *balancer = state->balancer;
    const window *range = &state->windows[knob];
    int64_t from = state->positions[knob];
    int64_t left = (from - range->low) / range->stride, reached = (to - range->low) / range->stride;
    double before = range->offsets[left], after = range->offsets[reached];
    double rise = tb_cost_of_offset(after) - tb_cost_of_offset(before);
    uint64_t key_change = tb_key_of_position(knob, to) - tb_key_of_position(knob, from);
    state->positions[knob] = to;
    state->work += balancer->knobs[knob].link_count;
    state->balancer->work += balancer->knobs[knob].link_count;
    for (int i = 0; i < balancer->knobs[knob].link_count; i++) {
        tb_link link = balancer->knobs[knob].links[i];
        const tb_demand *demand = &balancer->problem->demands[link.demand];
        const tb_surrogate *model = &balancer->surrogates[link.demand];
        forecast *own = &state->forecasts[link.demand];
        if (model->weight == 0)
            continue;
        for (int aim = 0; aim < demand->aim_count; aim++)
            own->heights[aim] += range->profiles
                                     ? range->profiles[i][reached][aim] - range->profiles[i][left][aim]
                                     : model->slopes[aim * demand->knob_count + link.slot] * (after - before);
        own->key += key_change;
        double penalty = penalty_of(state, link.demand);
        rise += penalty - own->penalty;
        own->penalty = penalty;
    }
    return rise;
}

static int draw(walk *state, int count)
{
    return (int)((tb_scramble(++state->balancer->draws) >> 32) * (uint64_t)count >> 32);
}

static int64_t draw_neighbour(walk *state, int knob)
{
    const window *range = &state->windows[knob];
    int64_t step = (draw(state, 4) ? 1 : 2) * range->stride;
    int64_t to = state->positions[knob] + (draw(state, 2) ? step : -step);
    return to < range->low ? range->low : to > range->high ? range->high : to;
}

// One move by Metropolis's rule. Gives the rise in the merit.
static double wander(walk *state, double temperature)
{
    int knob = state->knobs[draw(state, state->knob_count)];
    const tb_knob_state *own = &state->balancer->knobs[knob];
    const tb_demand *shared = &state->balancer->problem->demands[own->links[draw(state, own->link_count)].demand];
    int partner = shared->knobs[draw(state, shared->knob_count)];
    int64_t from = state->positions[knob], partner_from = state->positions[partner];
    double rise = move(state, knob, draw_neighbour(state, knob));
    if (partner != knob)
        rise += move(state, partner, draw_neighbour(state, partner));
    if (rise < -1e-9 ||
        (rise < 10 * temperature && draw(state, 1 << 20) < (1 << 20) * tb_exponential(-rise / temperature)))
        return rise;
    if (partner != knob)
        move(state, partner, partner_from);
    move(state, knob, from);
    return 0;
}

static void descend(walk *state)
{
    for (state->work = 0; state->knob_count && state->work < DESCENT_WORK * state->links;)
        wander(state, 0);
}

// Ends at the best positions that it came across at the end of a temperature, which may be its first.
static void anneal(walk *state, double temperature, tb_arena *scratch)
{
    size_t count = (size_t)state->balancer->problem->knob_count;
    int64_t *best = tb_arena_copy(scratch, state->positions, count, sizeof *best);
    double excess = 0;
    for (int i = 0; i < TEMPERATURES; i++) {
        for (state->work = 0; state->work * TEMPERATURES < ANNEALING_WORK * state->links;)
            excess += wander(state, temperature);
        temperature *= cooling;
        if (excess < 0) {
            memcpy(best, state->positions, count * sizeof *best);
            excess = 0;
        }
    }
    for (int knob = 0; knob < (int)count; knob++)
        if (best[knob] != state->positions[knob])
            move(state, knob, best[knob]);
}

// Those that can move, or only those of them that bear on a missed demand. Moves reach their neighbours too.
static void choose_knobs(walk *state, bool only_missed)
{
    const tb_balancer *balancer = state->balancer;
    state->knob_count = 0;
    state->links = FEWEST_LINKS;
    for (int knob = 0; knob < balancer->problem->knob_count; knob++) {
        const tb_knob_state *own = &balancer->knobs[knob];
        bool is_wanted = !only_missed && state->positions[knob] != balancer->problem->knobs[knob].home;
        for (int i = 0; i < own->link_count && !is_wanted; i++) {
            int demand = own->links[i].demand;
            is_wanted =
                state->forecasts[demand].penalty > 0 && (!only_missed || balancer->surrogates[demand].weight == 1);
        }
        if (!is_wanted || state->windows[knob].low == state->windows[knob].high)
            continue;
        state->knobs[state->knob_count++] = knob;
        state->links += own->link_count;
    }
}

static window window_of(const tb_balancer *balancer, int knob, int64_t position)
{
    window range = {end_of_region(balancer, knob, -1), .high = end_of_region(balancer, knob, 1), .stride = 1};
    range.low = range.low > position ? position : range.low < position - WINDOW ? position - WINDOW : range.low;
    range.high = range.high < position ? position : range.high > position + WINDOW ? position + WINDOW : range.high;
    for (int64_t at = range.low; at <= range.high; at++)
        range.offsets[at - range.low] = tb_knob_offset(&balancer->problem->knobs[knob], at);
    return range;
}

static walk start_walk(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    walk state = {balancer, positions, TB_ARRAY(scratch, window, problem->knob_count),
                  TB_ARRAY(scratch, forecast, problem->demand_count),
                  .knobs = TB_ARRAY(scratch, int, problem->knob_count)};
    for (int knob = 0; knob < problem->knob_count; knob++)
        state.windows[knob] = window_of(balancer, knob, positions[knob]);
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_demand *own = &problem->demands[demand];
        forecast *expected = &state.forecasts[demand];
        if (balancer->surrogates[demand].weight == 0)
            continue;
        tb_predict(balancer, demand, positions, expected->heights);
        expected->key = tb_key_of_demand(balancer, demand, tb_current_trials(balancer, demand));
        for (int i = 0; i < own->knob_count; i++)
            expected->key += tb_key_of_position(own->knobs[i], positions[own->knobs[i]]);
        expected->penalty = penalty_of(&state, demand);
    }
    return state;
}

void tb_repair(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    walk state = start_walk(balancer, positions, scratch);
    choose_knobs(&state, false);
    descend(&state);
    choose_knobs(&state, true);
    if (state.knob_count == 0 || balancer->is_rough)
        return;
    anneal(&state, first_temperature, scratch);
    choose_knobs(&state, false);
    descend(&state);
}

static window wide_window_of(const tb_balancer *balancer, int knob, bool is_wanted, double spacing)
{
    const tb_knob *own = &balancer->problem->knobs[knob];
    int64_t position = balancer->positions[knob];
    int64_t stride = llabs(tb_knob_moved(own, position, position + 1 < own->count ? spacing : -spacing) - position);
    window range = {position, position, .stride = stride ? stride : 1};
    for (int i = 0; is_wanted && i < WINDOW; i++) {
        range.low -= range.low >= range.stride ? range.stride : 0;
        range.high += range.high + range.stride < own->count ? range.stride : 0;
    }
    for (int i = 0; range.low + i * range.stride <= range.high; i++)
        range.offsets[i] = tb_knob_offset(own, range.low + i * range.stride);
    return range;
}

static bool measure_profiles(walk *state, int knob, tb_arena *scratch)
{
    tb_balancer *balancer = state->balancer;
    const tb_knob_state *own = &balancer->knobs[knob];
    window *range = &state->windows[knob];
    range->profiles = tb_arena_allocate(scratch, (size_t)own->link_count, sizeof *range->profiles);
    for (int at = 0; range->low + at * range->stride <= range->high; at++) {
        state->positions[knob] = range->low + at * range->stride;
        for (int i = 0; i < own->link_count; i++) {
            int demand = own->links[i].demand, aims = balancer->problem->demands[demand].aim_count;
            if (aims == 0 || balancer->surrogates[demand].weight == 0)
                continue;
            const tb_observation *seen =
                tb_ask(balancer, demand, state->positions, tb_rough_trials(&balancer->problem->demands[demand]));
            if (!tb_measure_waiting(balancer))
                return false;
            for (int aim = 0; aim < aims; aim++)
                range->profiles[i][at][aim] = isnan(seen->heights[aim]) ? unusable_height : seen->heights[aim];
        }
    }
    state->positions[knob] = balancer->positions[knob];
    return true;
}

bool tb_propose_from_profiles(tb_balancer *balancer, double spacing, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    memcpy(positions, balancer->positions, (size_t)problem->knob_count * sizeof *positions);
    balancer->setbacks = 1;
    const bool *is_near = demands_to_centre(balancer, scratch);
    balancer->setbacks = 0;
    walk state = start_walk(balancer, positions, scratch);
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_observation *here = tb_recall(balancer, state.forecasts[demand].key);
        for (int aim = 0; here && aim < problem->demands[demand].aim_count; aim++)
            state.forecasts[demand].heights[aim] = isnan(here->heights[aim]) ? unusable_height : here->heights[aim];
        if (here)
            state.forecasts[demand].penalty = penalty_of(&state, demand);
    }
    state.links = FEWEST_LINKS;
    for (int knob = 0; knob < problem->knob_count; knob++) {
        const tb_knob_state *own = &balancer->knobs[knob];
        bool is_wanted = false;
        for (int i = 0; i < own->link_count; i++)
            is_wanted |= is_near[own->links[i].demand] && balancer->surrogates[own->links[i].demand].weight > 0;
        state.windows[knob] = wide_window_of(balancer, knob, is_wanted, spacing);
        if (!is_wanted)
            continue;
        if (!measure_profiles(&state, knob, scratch))
            return false;
        state.knobs[state.knob_count++] = knob;
        state.links += own->link_count;
    }
    for (int i = 0; state.knob_count && i < PROFILE_ANNEALINGS; i++)
        anneal(&state, PROFILE_HEAT * first_temperature, scratch);
    descend(&state);
    return true;
}
