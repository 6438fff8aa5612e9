// A model is anchored where the search stands, and its slopes are taken again once they are stale.
//
// A rate of 0 or 1 is a censored scaled response: the truth lies somewhere beyond it. Where a missed band has no slope
// to follow, the model is anchored instead at the nearest point off the plateau, found by rays and bisection, and what
// it says of the plateau stands in for the censored scaled response. Steps across the plateau then count as progress.
#include "search/balance/fitting.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"

enum { MOST_ESCAPES = 2, MOST_MIXED_RAYS = 16, MOST_BISECTIONS = 12 };

static const double ray_lengths[] = {0.3, 0.7, 1.5, 3, 4.6};

// Rays 0 and 1 move all the variables together, the next move one each, and the rest mix the directions.
static const tb_observation *ask_along(tb_balancer *balancer, const tb_observation *start, int ray, double length,
                                       int64_t *positions)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, start);
    int alone = ray / 2 - 1;
    for (int i = 0; i < constraint->variable_count; i++) {
        double sign = alone < 0 ? 1 : i == alone;
        if (alone >= constraint->variable_count)
            sign = tb_key_of_position(i, alone) & 1 ? 1 : -1;
        positions[constraint->variables[i]] =
            tb_position_moved(&balancer->problem->variables[constraint->variables[i]], start->sample.positions[i],
                              (ray % 2 ? -length : length) * sign);
    }
    return tb_ask(balancer, start->sample.constraint, positions, start->sample.trials);
}

// How far a scaled response has come from the start towards the band, or past it.
static double gain_towards_band(const tb_balancer *balancer, const tb_observation *start, const tb_observation *seen,
                                int response)
{
    int side = tb_side_of(balancer, start, response);
    if (isnan(seen->scaled_responses[response]))
        return 0;
    if (side == 2)
        return tb_is_met(balancer, seen) ? 3 : tb_is_lost(balancer, seen) ? 1 : 2;
    bool is_still_lost = tb_is_lost_on(balancer, seen, response) && tb_side_of(balancer, seen, response) == side;
    double gain = side * (start->scaled_responses[response] - seen->scaled_responses[response]);
    return is_still_lost || gain < 1e-6 ? 0 : gain;
}

// The ray that gains most at the shortest length at which any does; -1 if none does.
static int find_ray(tb_balancer *balancer, const tb_observation *start, int response, int64_t *positions,
                    double *length)
{
    int variables = tb_constraint_of(balancer, start)->variable_count, best = -1;
    int rays = 2 + 2 * variables + (variables > 1 ? (int)fmin(4 * variables, MOST_MIXED_RAYS) : 0);
    for (int i = 0; i < TB_COUNT(ray_lengths) && best < 0; i++) {
        *length = ray_lengths[i];
        double most = 0;
        for (int first = 0, end = 2; first < rays && best < 0; first = end, end = rays) {
            for (int ray = first; ray < end; ray++)
                ask_along(balancer, start, ray, *length, positions);
            if (!tb_measure_waiting(balancer))
                return -1;
            for (int ray = first; ray < end; ray++) {
                double gain =
                    gain_towards_band(balancer, start, ask_along(balancer, start, ray, *length, positions), response);
                best = gain > most ? ray : best;
                most = fmax(most, gain);
            }
        }
    }
    return best;
}

static bool escape(tb_balancer *balancer, int constraint, int response, int64_t *positions)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    tb_surrogate *model = &balancer->surrogates[constraint];
    const tb_observation *start = tb_ask(balancer, constraint, balancer->positions, tb_rough_trials(own)),
                         *near = start;
    if (!tb_measure_waiting(balancer))
        return false;
    if (tb_side_of(balancer, start, response) == 0)
        near = start = tb_observe(balancer, constraint, balancer->positions);
    double low = 0, high = 0;
    int ray = start ? find_ray(balancer, start, response, positions, &high) : -1;
    model->escapes = ray < 0 ? MOST_ESCAPES : model->escapes + 1;
    if (ray < 0)
        return !tb_failed(balancer->problem->error);
    const tb_observation *far = ask_along(balancer, start, ray, high, positions);
    for (int i = 0; i < MOST_BISECTIONS && (tb_censored_side(balancer, far, response) || i < 2); i++) {
        double middle = (low + high) / 2;
        const tb_observation *seen = ask_along(balancer, start, ray, middle, positions);
        if (!tb_measure_waiting(balancer))
            return false;
        bool has_left = gain_towards_band(balancer, start, seen, response) > 0;
        if (has_left && isnan(start->scaled_responses[response]) && tb_is_met(balancer, far) &&
            !tb_is_met(balancer, seen))
            break;
        *(has_left ? &high : &low) = middle;
        *(has_left ? &far : &near) = seen;
    }
    model->anchor = far;
    if (!tb_measure_slopes(balancer, &constraint, 1, positions))
        return false;
    tb_update_slopes(balancer, tb_is_lost(balancer, start) ? near : start, tb_is_lost(balancer, start) ? 0.05 : 0);
    for (int i = 0; i < own->variable_count; i++) {
        double *radius = &balancer->variables[own->variables[i]].radius;
        *radius = fmax(*radius, fmin(high, 1));
    }
    tb_try_positions(balancer, own->variables, far->sample.positions, own->variable_count);
    return !tb_failed(balancer->problem->error);
}

// A response that is missed and that the model knows no way to meet, or -1.
static int stranded_response(const tb_balancer *balancer, const tb_observation *here)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, here);
    const tb_surrogate *model = &balancer->surrogates[here->sample.constraint];
    int missing = -1;
    for (int response = 0; response < constraint->response_count; response++) {
        int side = tb_side_of(balancer, here, response);
        double steepest = 0;
        for (int i = 0; i < constraint->variable_count; i++)
            steepest = fmax(steepest, fabs(model->slopes[response * constraint->variable_count + i]));
        if (side == 2)
            missing = response;
        else if (side && steepest < 1e-6)
            return response;
    }
    return missing;
}

// Slopes are dear, so an encounter has none until one of its variables has moved or is wanted by a constraint that is
// not met.
static bool *variables_in_play(const tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    bool *in_play = TB_ARRAY(scratch, bool, problem->variable_count);
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_constraint *own = &problem->constraints[constraint];
        bool is_wanting = own->response_count == 0 || tb_penalty_at(balancer, constraint, balancer->positions) > 0;
        for (const int *variable = own->variables; variable < TB_END(own->variables, own->variable_count); variable++)
            in_play[*variable] = in_play[*variable] || is_wanting ||
                                 balancer->positions[*variable] != problem->variables[*variable].home;
    }
    return in_play;
}

static const tb_observation *ask_here(tb_balancer *balancer, int constraint)
{
    return tb_ask(balancer, constraint, balancer->positions, tb_current_trials(balancer, constraint));
}

// Lists the constraints whose slopes must be measured.
static int move_anchors(tb_balancer *balancer, int *stale, tb_arena *scratch)
{
    const bool *in_play = variables_in_play(balancer, scratch);
    int count = 0;
    for (int constraint = 0; constraint < balancer->problem->constraint_count; constraint++) {
        if (!tb_is_played(balancer, constraint))
            continue;
        const tb_constraint *own = &balancer->problem->constraints[constraint];
        tb_surrogate *model = &balancer->surrogates[constraint];
        const tb_observation *here = ask_here(balancer, constraint);
        if (model->anchor && tb_is_lost(balancer, here)) {
            tb_learn(balancer, here);
            continue;
        }
        model->anchor = here;
        bool matters = false;
        for (int i = 0; i < own->variable_count; i++)
            matters = matters || in_play[own->variables[i]];
        bool is_open = own->response_count == 1 && isinf(model->bands->low) && isinf(model->bands->high);
        if (matters && !is_open && tb_is_stale(balancer, here))
            stale[count++] = constraint;
    }
    return count;
}

static bool fit_surrogates(tb_balancer *balancer, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    int64_t *positions = TB_ARRAY(scratch, int64_t, problem->variable_count);
    int *stale = TB_ARRAY(scratch, int, problem->constraint_count);
    for (int constraint = 0; constraint < problem->constraint_count; constraint++)
        if (tb_is_played(balancer, constraint))
            ask_here(balancer, constraint);
    if (!tb_measure_waiting(balancer) ||
        !tb_measure_slopes(balancer, stale, move_anchors(balancer, stale, scratch), positions))
        return false;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        if (!tb_is_played(balancer, constraint) || balancer->surrogates[constraint].escapes >= MOST_ESCAPES)
            continue;
        const tb_observation *here = tb_observe(balancer, constraint, balancer->positions);
        int response = here ? stranded_response(balancer, here) : -1;
        if (!here || (response >= 0 && !escape(balancer, constraint, response, positions)))
            return false;
    }
    return true;
}

bool tb_fit_surrogates(tb_balancer *balancer)
{
    tb_arena *scratch = tb_arena_new();
    bool fitted = fit_surrogates(balancer, scratch);
    tb_arena_free(scratch);
    return fitted;
}
