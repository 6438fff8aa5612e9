// With linear models, the least change that meets the bands is a sparse quadratic program. Its constraints are elastic:
// each has a price at which it is broken, so there is always an answer. It is solved by Chambolle and Pock's
// primal-dual method with diagonal preconditioning, which only ever multiplies by the sparse rows.
//
// Rounding that answer may break a band, and a step is often as wide as one. So it is repaired on the lattice, by moves
// of one variable or of two that share a constraint: downhill, and by simulated annealing if some constraint is still
// missed.
#include "search/balance/proposal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "math/mix.h"
#include "math/number.h"

enum { SWEEPS = 1200, WINDOW = 3, WINDOW_SIZE = 2 * WINDOW + 1 };
enum { DESCENT_WORK = 150, ANNEALING_WORK = 1200, FEWEST_LINKS = 20, TEMPERATURES = 20 }; // work is in links visited

enum { PROFILE_ANNEALINGS = 4, PROFILE_HEAT = 4 };

static const double unusable_scaled_response = 1000;
static const double dual_step_size = 8;
static const double centring = 0.45, most_inset = 0.5; // of a band's width from each end, and as a scaled response
static const double most_miss_price = 100, most_margin_price = 10, order_price = 1000; // for rows of length 1
static const double first_temperature = 60, cooling = 0.68;

// low <= the sum of slopes times offsets <= high.
typedef struct row {
    const tb_constraint *constraint;
    double *slopes;
    double low, high, price, step_size, multiplier;
} row;

typedef struct program {
    row *rows;
    int count;
    tb_arena *arena;
} program;

bool tb_is_movable(const tb_balancer *balancer, int variable)
{
    const tb_decision_variable_state *state = &balancer->variables[variable];
    for (int i = 0; i < state->link_count; i++)
        if (balancer->surrogates[state->links[i].constraint].weight > 0)
            return true;
    return false;
}

static void add_row(program *to, row wanted, double most_price)
{
    int count = wanted.constraint->variable_count;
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
    *TB_PUSH(to->arena, to->rows, to->count) = (row){wanted.constraint,
                                                     slopes,
                                                     wanted.low / length,
                                                     wanted.high / length,
                                                     fmin(most_price, wanted.price * length),
                                                     .step_size = dual_step_size * length / sum};
}

static void add_order(const tb_balancer *balancer, const tb_constraint *constraint, program *to)
{
    double *slopes = TB_ARRAY(to->arena, double, 2), room = 0;
    for (int i = 0; i < 2; i++) {
        const tb_decision_variable *variable = &balancer->problem->variables[constraint->variables[i]];
        int64_t position = balancer->positions[constraint->variables[i]];
        double sign = i ? -1 : 1;
        slopes[i] = sign * tb_position_gradient(variable, position);
        room += slopes[i] * tb_position_offset(variable, position) - sign * tb_position_value(variable, position);
    }
    add_row(to, (row){constraint, slopes, -INFINITY, room, .price = INFINITY}, order_price);
}

static void add_bands(const tb_constraint *constraint, const tb_surrogate *model, bool is_centred, program *to)
{
    for (int response = 0; response < constraint->response_count; response++) {
        double *slopes = &model->slopes[(ptrdiff_t)response * constraint->variable_count],
               base = model->anchor->scaled_responses[response];
        for (int i = 0; i < constraint->variable_count; i++)
            base -= slopes[i] * model->anchor->offsets[i];
        const tb_scaled_band *band = &model->bands[response];
        add_row(to,
                (row){constraint, slopes, band->low - base, band->high - base, .price = model->weight * TB_MISS_PRICE},
                most_miss_price * (model->weight < 1 ? 0.03 : 1));
        double inset = is_centred ? fmin(most_inset, centring * (band->inner_high - band->inner_low)) : 0;
        if (is_centred || band->inner_low != band->low || band->inner_high != band->high)
            add_row(to,
                    (row){constraint, slopes, band->inner_low + inset - base, band->inner_high - inset - base,
                          .price = model->weight * TB_MARGIN_PRICE},
                    most_margin_price);
    }
}

typedef struct primal {
    double offset, ahead, low, high, step_size, force;
} primal;

static void sweep(const program *problem, primal *primals, int count)
{
    for (row *own = problem->rows; own < TB_END(problem->rows, problem->count); own++) {
        double reach = own->multiplier / own->step_size;
        for (int i = 0; i < own->constraint->variable_count; i++)
            reach += own->slopes[i] * primals[own->constraint->variables[i]].ahead;
        double pull = own->step_size * (reach > own->high  ? reach - own->high
                                        : reach < own->low ? reach - own->low
                                                           : 0);
        own->multiplier = pull > own->price ? own->price : pull < -own->price ? -own->price : pull;
        for (int i = 0; pull != 0 && i < own->constraint->variable_count; i++)
            primals[own->constraint->variables[i]].force += own->slopes[i] * own->multiplier;
    }
    for (primal *own = primals; own < TB_END(primals, count); own++) {
        double next = (own->offset - own->step_size * own->force) / (1 + 2 * own->step_size);
        next = next < own->low ? own->low : next > own->high ? own->high : next;
        own->ahead = 2 * next - own->offset;
        own->offset = next;
        own->force = 0;
    }
}

static int64_t end_of_region(const tb_balancer *balancer, int variable, double sign)
{
    double radius = tb_is_movable(balancer, variable) ? balancer->variables[variable].radius : 0;
    return tb_position_moved(&balancer->problem->variables[variable], balancer->positions[variable], sign * radius);
}

// The least change lies on the edges of bands, where rounding is likeliest to break them. So after each setback,
// constraints one step further from those that are missed head for their middles instead.
static const bool *constraints_to_centre(const tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    bool *is_centred = TB_ARRAY(scratch, bool, problem->constraint_count);
    bool *is_near = TB_ARRAY(scratch, bool, problem->variable_count);
    for (int constraint = 0; balancer->setbacks && constraint < problem->constraint_count; constraint++)
        is_centred[constraint] = balancer->surrogates[constraint].weight == 1 &&
                                 tb_penalty_at(balancer, constraint, balancer->positions) > TB_MARGIN_PRICE;
    for (int step = 0; step < balancer->setbacks; step++) {
        for (int variable = 0; variable < problem->variable_count; variable++)
            for (int i = 0; i < balancer->variables[variable].link_count; i++)
                is_near[variable] |= is_centred[balancer->variables[variable].links[i].constraint];
        for (int variable = 0; variable < problem->variable_count; variable++)
            for (int i = 0; is_near[variable] && i < balancer->variables[variable].link_count; i++)
                is_centred[balancer->variables[variable].links[i].constraint] = true;
    }
    return is_centred;
}

void tb_propose_rounded(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    const bool *is_centred = constraints_to_centre(balancer, scratch);
    balancer->work += SWEEPS / 10.0 * (problem->variable_count + problem->constraint_count);
    program rows = {.arena = scratch};
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_surrogate *model = &balancer->surrogates[constraint];
        if (problem->constraints[constraint].response_count == 0)
            add_order(balancer, &problem->constraints[constraint], &rows);
        else if (model->weight > 0)
            add_bands(&problem->constraints[constraint], model, is_centred[constraint], &rows);
    }
    primal *primals = TB_ARRAY(scratch, primal, problem->variable_count);
    for (const row *own = rows.rows; rows.count && own < rows.rows + rows.count; own++)
        for (int i = 0; i < own->constraint->variable_count; i++)
            primals[own->constraint->variables[i]].step_size += fabs(own->slopes[i]);
    for (int i = 0; i < problem->variable_count; i++) {
        const tb_decision_variable *variable = &problem->variables[i];
        double offset = tb_position_offset(variable, balancer->positions[i]);
        primals[i] = (primal){offset, offset, tb_position_offset(variable, end_of_region(balancer, i, -1)),
                              tb_position_offset(variable, end_of_region(balancer, i, 1)),
                              .step_size = 1 / (dual_step_size * fmax(primals[i].step_size, 0.1))};
    }
    for (int i = 0; i < SWEEPS; i++)
        sweep(&rows, primals, problem->variable_count);
    for (int i = 0; i < problem->variable_count; i++)
        positions[i] = tb_position_at(&problem->variables[i], primals[i].offset);
}

// The positions near its first that a variable may be moved to.
typedef struct window {
    int64_t low, high;
    double offsets[WINDOW_SIZE];
    int64_t stride;
    double (*profiles)[WINDOW_SIZE]
                      [TB_MOST_GOALS]; // unless NULL, each link's scaled responses as this variable alone moves
} window;

typedef struct forecast {
    double scaled_responses[TB_MOST_GOALS], penalty;
    uint64_t key;
} forecast;

typedef struct walk {
    tb_balancer *balancer;
    int64_t *positions;
    window *windows;
    forecast *forecasts;
    int *variables, variable_count; // those that are being moved
    double links, work;
} walk;

static double penalty_of(const walk *state, int constraint)
{
    const tb_balancer *balancer = state->balancer;
    const forecast *own = &state->forecasts[constraint];
    if (balancer->problem->constraints[constraint].response_count == 0)
        return tb_penalty_of_order(balancer, constraint, state->positions);
    const tb_observation *seen = tb_recall(balancer, own->key);
    return seen ? tb_penalty_seen(balancer, seen, own->scaled_responses)
                : tb_penalty_of_scaled_responses(balancer, constraint, own->scaled_responses);
}

// Gives the rise in the merit.
static double move(walk *state, int variable, int64_t to)
{
    const tb_balancer *balancer = state->balancer;
    const window *range = &state->windows[variable];
    int64_t from = state->positions[variable];
    int64_t left = (from - range->low) / range->stride, reached = (to - range->low) / range->stride;
    double before = range->offsets[left], after = range->offsets[reached];
    double rise = tb_cost_of_offset(after) - tb_cost_of_offset(before);
    uint64_t key_change = tb_key_of_position(variable, to) - tb_key_of_position(variable, from);
    state->positions[variable] = to;
    state->work += balancer->variables[variable].link_count;
    state->balancer->work += balancer->variables[variable].link_count;
    for (int i = 0; i < balancer->variables[variable].link_count; i++) {
        tb_link link = balancer->variables[variable].links[i];
        const tb_constraint *constraint = &balancer->problem->constraints[link.constraint];
        const tb_surrogate *model = &balancer->surrogates[link.constraint];
        forecast *own = &state->forecasts[link.constraint];
        if (model->weight == 0)
            continue;
        for (int response = 0; response < constraint->response_count; response++)
            own->scaled_responses[response] +=
                range->profiles ? range->profiles[i][reached][response] - range->profiles[i][left][response]
                                : model->slopes[response * constraint->variable_count + link.slot] * (after - before);
        own->key += key_change;
        double penalty = penalty_of(state, link.constraint);
        rise += penalty - own->penalty;
        own->penalty = penalty;
    }
    return rise;
}

static int draw(walk *state, int count)
{
    return (int)((tb_mix_bits(++state->balancer->draws) >> 32) * (uint64_t)count >> 32);
}

static int64_t draw_neighbour(walk *state, int variable)
{
    const window *range = &state->windows[variable];
    int64_t step = (draw(state, 4) ? 1 : 2) * range->stride;
    int64_t to = state->positions[variable] + (draw(state, 2) ? step : -step);
    return to < range->low ? range->low : to > range->high ? range->high : to;
}

// One move by Metropolis's rule. Gives the rise in the merit.
static double wander(walk *state, double temperature)
{
    int variable = state->variables[draw(state, state->variable_count)];
    const tb_decision_variable_state *own = &state->balancer->variables[variable];
    const tb_constraint *shared =
        &state->balancer->problem->constraints[own->links[draw(state, own->link_count)].constraint];
    int partner = shared->variables[draw(state, shared->variable_count)];
    int64_t from = state->positions[variable], partner_from = state->positions[partner];
    double rise = move(state, variable, draw_neighbour(state, variable));
    if (partner != variable)
        rise += move(state, partner, draw_neighbour(state, partner));
    if (rise < -1e-9 ||
        (rise < 10 * temperature && draw(state, 1 << 20) < (1 << 20) * tb_exponential(-rise / temperature)))
        return rise;
    if (partner != variable)
        move(state, partner, partner_from);
    move(state, variable, from);
    return 0;
}

static void descend(walk *state)
{
    for (state->work = 0; state->variable_count && state->work < DESCENT_WORK * state->links;)
        wander(state, 0);
}

// Ends at the best positions that it came across at the end of a temperature, which may be its first.
static void anneal(walk *state, double temperature, tb_arena *scratch)
{
    size_t count = (size_t)state->balancer->problem->variable_count;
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
    for (int variable = 0; variable < (int)count; variable++)
        if (best[variable] != state->positions[variable])
            move(state, variable, best[variable]);
}

// Those that can move, or only those of them that bear on a missed constraint. Moves reach their neighbours too.
static void choose_variables(walk *state, bool only_missed)
{
    const tb_balancer *balancer = state->balancer;
    state->variable_count = 0;
    state->links = FEWEST_LINKS;
    for (int variable = 0; variable < balancer->problem->variable_count; variable++) {
        const tb_decision_variable_state *own = &balancer->variables[variable];
        bool is_wanted = !only_missed && state->positions[variable] != balancer->problem->variables[variable].home;
        for (int i = 0; i < own->link_count && !is_wanted; i++) {
            int constraint = own->links[i].constraint;
            is_wanted = state->forecasts[constraint].penalty > 0 &&
                        (!only_missed || balancer->surrogates[constraint].weight == 1);
        }
        if (!is_wanted || state->windows[variable].low == state->windows[variable].high)
            continue;
        state->variables[state->variable_count++] = variable;
        state->links += own->link_count;
    }
}

static window window_of(const tb_balancer *balancer, int variable, int64_t position)
{
    window range = {end_of_region(balancer, variable, -1), .high = end_of_region(balancer, variable, 1), .stride = 1};
    range.low = range.low > position ? position : range.low < position - WINDOW ? position - WINDOW : range.low;
    range.high = range.high < position ? position : range.high > position + WINDOW ? position + WINDOW : range.high;
    for (int64_t at = range.low; at <= range.high; at++)
        range.offsets[at - range.low] = tb_position_offset(&balancer->problem->variables[variable], at);
    return range;
}

static walk start_walk(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    walk state = {balancer, positions, TB_ARRAY(scratch, window, problem->variable_count),
                  TB_ARRAY(scratch, forecast, problem->constraint_count),
                  .variables = TB_ARRAY(scratch, int, problem->variable_count)};
    for (int variable = 0; variable < problem->variable_count; variable++)
        state.windows[variable] = window_of(balancer, variable, positions[variable]);
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_constraint *own = &problem->constraints[constraint];
        forecast *expected = &state.forecasts[constraint];
        if (balancer->surrogates[constraint].weight == 0)
            continue;
        tb_predict(balancer, constraint, positions, expected->scaled_responses);
        expected->key = tb_key_of_constraint(balancer, constraint, tb_current_trials(balancer, constraint));
        for (int i = 0; i < own->variable_count; i++)
            expected->key += tb_key_of_position(own->variables[i], positions[own->variables[i]]);
        expected->penalty = penalty_of(&state, constraint);
    }
    return state;
}

void tb_repair(tb_balancer *balancer, int64_t *positions, tb_arena *scratch)
{
    walk state = start_walk(balancer, positions, scratch);
    choose_variables(&state, false);
    descend(&state);
    choose_variables(&state, true);
    if (state.variable_count == 0 || balancer->is_rough)
        return;
    anneal(&state, first_temperature, scratch);
    choose_variables(&state, false);
    descend(&state);
}

static window wide_window_of(const tb_balancer *balancer, int variable, bool is_wanted, double spacing)
{
    const tb_decision_variable *own = &balancer->problem->variables[variable];
    int64_t position = balancer->positions[variable];
    int64_t stride = llabs(tb_position_moved(own, position, position + 1 < own->count ? spacing : -spacing) - position);
    window range = {position, position, .stride = stride ? stride : 1};
    for (int i = 0; is_wanted && i < WINDOW; i++) {
        range.low -= range.low >= range.stride ? range.stride : 0;
        range.high += range.high + range.stride < own->count ? range.stride : 0;
    }
    for (int i = 0; range.low + i * range.stride <= range.high; i++)
        range.offsets[i] = tb_position_offset(own, range.low + i * range.stride);
    return range;
}

static bool measure_profiles(walk *state, int variable, tb_arena *scratch)
{
    tb_balancer *balancer = state->balancer;
    const tb_decision_variable_state *own = &balancer->variables[variable];
    window *range = &state->windows[variable];
    range->profiles = tb_arena_allocate(scratch, (size_t)own->link_count, sizeof *range->profiles);
    for (int at = 0; range->low + at * range->stride <= range->high; at++) {
        state->positions[variable] = range->low + at * range->stride;
        for (int i = 0; i < own->link_count; i++) {
            int constraint = own->links[i].constraint,
                responses = balancer->problem->constraints[constraint].response_count;
            if (responses == 0 || balancer->surrogates[constraint].weight == 0)
                continue;
            const tb_observation *seen = tb_ask(balancer, constraint, state->positions,
                                                tb_rough_trials(&balancer->problem->constraints[constraint]));
            if (!tb_measure_waiting(balancer))
                return false;
            for (int response = 0; response < responses; response++)
                range->profiles[i][at][response] = isnan(seen->scaled_responses[response])
                                                       ? unusable_scaled_response
                                                       : seen->scaled_responses[response];
        }
    }
    state->positions[variable] = balancer->positions[variable];
    return true;
}

bool tb_propose_from_profiles(tb_balancer *balancer, double spacing, int64_t *positions, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    memcpy(positions, balancer->positions, (size_t)problem->variable_count * sizeof *positions);
    balancer->setbacks = 1;
    const bool *is_near = constraints_to_centre(balancer, scratch);
    balancer->setbacks = 0;
    walk state = start_walk(balancer, positions, scratch);
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_observation *here = tb_recall(balancer, state.forecasts[constraint].key);
        for (int response = 0; here && response < problem->constraints[constraint].response_count; response++)
            state.forecasts[constraint].scaled_responses[response] =
                isnan(here->scaled_responses[response]) ? unusable_scaled_response : here->scaled_responses[response];
        if (here)
            state.forecasts[constraint].penalty = penalty_of(&state, constraint);
    }
    state.links = FEWEST_LINKS;
    for (int variable = 0; variable < problem->variable_count; variable++) {
        const tb_decision_variable_state *own = &balancer->variables[variable];
        bool is_wanted = false;
        for (int i = 0; i < own->link_count; i++)
            is_wanted |= is_near[own->links[i].constraint] && balancer->surrogates[own->links[i].constraint].weight > 0;
        state.windows[variable] = wide_window_of(balancer, variable, is_wanted, spacing);
        if (!is_wanted)
            continue;
        if (!measure_profiles(&state, variable, scratch))
            return false;
        state.variables[state.variable_count++] = variable;
        state.links += own->link_count;
    }
    for (int i = 0; state.variable_count && i < PROFILE_ANNEALINGS; i++)
        anneal(&state, PROFILE_HEAT * first_temperature, scratch);
    descend(&state);
    return true;
}
