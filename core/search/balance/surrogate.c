// Each encounter's scaled responses are modelled as linear in the offsets of its own few variables. Slopes are forward
// differences on common random numbers with few trials, and every later measurement corrects them along its own
// direction.
#include "search/balance/surrogate.h"

#include <math.h>

static const double difference = 0.12, stale_distance = 0.25; // offsets
static const double fewest_rare_outcomes = 40; // that rough trials must show, for their slopes to be of use

void tb_predict(const tb_balancer *balancer, int constraint, const int64_t *positions, double *scaled_responses)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    const tb_surrogate *model = &balancer->surrogates[constraint];
    for (int response = 0; response < own->response_count; response++)
        scaled_responses[response] = model->anchor ? model->anchor->scaled_responses[response] : NAN;
    for (int i = 0; model->anchor && i < own->variable_count; i++) {
        int variable = own->variables[i];
        if (positions[variable] == model->anchor->sample.positions[i])
            continue;
        double shift = tb_position_offset(&balancer->problem->variables[variable], positions[variable]) -
                       model->anchor->offsets[i];
        for (int response = 0; response < own->response_count; response++)
            scaled_responses[response] += model->slopes[response * own->variable_count + i] * shift;
    }
}

void tb_update_slopes(tb_balancer *balancer, const tb_observation *seen, double damping)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, seen);
    tb_surrogate *model = &balancer->surrogates[seen->sample.constraint];
    for (int response = 0; model->anchor && response < constraint->response_count; response++) {
        double *slopes = &model->slopes[(ptrdiff_t)response * constraint->variable_count];
        double surprise = seen->scaled_responses[response] - model->anchor->scaled_responses[response],
               length = damping * damping;
        for (int i = 0; i < constraint->variable_count; i++) {
            double shift = seen->offsets[i] - model->anchor->offsets[i];
            surprise -= slopes[i] * shift;
            length += shift * shift;
        }
        if (isnan(surprise) || length == 0 || surprise * tb_censored_side(balancer, seen, response) < 0)
            continue;
        for (int i = 0; i < constraint->variable_count; i++)
            slopes[i] += surprise * (seen->offsets[i] - model->anchor->offsets[i]) / length;
    }
}

void tb_learn(tb_balancer *balancer, const tb_observation *seen)
{
    tb_update_slopes(balancer, seen, seen->sample.trials > 0 ? 0.06 : 0.02);
}

static void copy_positions(const tb_balancer *balancer, const tb_observation *seen, int64_t *positions)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, seen);
    for (int i = 0; i < constraint->variable_count; i++)
        positions[constraint->variables[i]] = seen->sample.positions[i];
}

static double trials_for_slopes(const tb_balancer *balancer, const tb_observation *centre)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, centre);
    double rough = tb_rough_trials(constraint);
    for (int response = 0; response < constraint->response_count; response++) {
        double rarer = fmin(centre->sample.levels[response], 1 - centre->sample.levels[response]);
        if (constraint->responses[response].is_rate && rarer > 0 && rarer * rough < fewest_rare_outcomes)
            return fmin(centre->sample.trials, constraint->margin_trials);
    }
    return rough;
}

static bool shows_slope(const tb_balancer *balancer, const tb_observation *base, const tb_observation *beside)
{
    bool has_moved = false;
    for (int response = 0; response < tb_constraint_of(balancer, base)->response_count; response++) {
        if (isnan(beside->scaled_responses[response]) || tb_censored_side(balancer, beside, response))
            return false;
        has_moved = has_moved || beside->scaled_responses[response] != base->scaled_responses[response];
    }
    return has_moved;
}

// Pass 0 asks for a neighbour along each variable, pass 1 for the opposite one where that showed too little, and pass 2
// takes the slopes. `positions` is room for those of all the variables.
static void difference_pass(tb_balancer *balancer, int constraint, int pass, int64_t *positions)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    tb_surrogate *model = &balancer->surrogates[constraint];
    double trials = trials_for_slopes(balancer, model->anchor);
    copy_positions(balancer, model->anchor, positions);
    const tb_observation *base = tb_ask(balancer, constraint, positions, trials);
    for (int i = 0; i < own->variable_count; i++) {
        const tb_decision_variable *variable = &balancer->problem->variables[own->variables[i]];
        int64_t *position = &positions[own->variables[i]], centre = *position;
        double shift = centre > variable->home ? -difference : difference;
        *position = tb_position_moved(variable, centre, shift);
        const tb_observation *one = tb_ask(balancer, constraint, positions, trials), *other = base;
        *position = tb_position_moved(variable, centre, -shift);
        if (pass > 0 && !shows_slope(balancer, base, one))
            other = tb_ask(balancer, constraint, positions, trials);
        *position = centre;
        for (int response = 0; pass == 2 && response < own->response_count; response++) {
            const tb_observation *from = isnan(other->scaled_responses[response]) ? base : other;
            const tb_observation *to = isnan(one->scaled_responses[response]) ? base : one;
            if (tb_censored_side(balancer, to, response) && !tb_censored_side(balancer, from, response) && from != base)
                to = base;
            double slope = (to->scaled_responses[response] - from->scaled_responses[response]) /
                           (to->offsets[i] - from->offsets[i]);
            model->slopes[response * own->variable_count + i] = isfinite(slope) ? slope : 0;
        }
    }
}

bool tb_measure_slopes(tb_balancer *balancer, const int *constraints, int count, int64_t *positions)
{
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < count; i++)
            difference_pass(balancer, constraints[i], pass, positions);
        if (!tb_measure_waiting(balancer))
            return false;
    }
    for (int i = 0; i < count; i++) {
        tb_surrogate *model = &balancer->surrogates[constraints[i]];
        model->sloped_at = model->anchor;
        model->has_misled = false;
        tb_set_bands(balancer, &model->anchor->sample);
    }
    return true;
}

bool tb_is_stale(const tb_balancer *balancer, const tb_observation *here)
{
    const tb_surrogate *model = &balancer->surrogates[here->sample.constraint];
    for (int i = 0; model->sloped_at && i < tb_constraint_of(balancer, here)->variable_count; i++)
        if (fabs(here->offsets[i] - model->sloped_at->offsets[i]) > (model->has_misled ? difference : stale_distance))
            return true;
    return !model->sloped_at;
}
