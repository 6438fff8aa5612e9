#include "search/balance/response.h"

#include <math.h>

#include "math/number.h"

enum { ROUGH_SHARE = 8, FEWEST_ROUGH_TRIALS = 1024 };

static const double mean_gain = 4;      // makes a mean's scaled responses about as steep as a rate's
static const double exact_floor = 1e-6; // the rarest rate that an exact scaled response tells from none
static const double most_margin = 0.4;  // of a band's width, from each end

double tb_rough_trials(const tb_constraint *constraint)
{
    return fmin(constraint->trials, fmax(FEWEST_ROUGH_TRIALS, floor(constraint->margin_trials / ROUGH_SHARE)));
}

double tb_current_trials(const tb_balancer *balancer, int constraint)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    return balancer->is_rough ? tb_rough_trials(own) : own->trials;
}

static double rate_floor(const tb_constraint *constraint)
{
    return constraint->trials > 0 ? 0.5 / fmax(FEWEST_ROUGH_TRIALS, constraint->margin_trials / ROUGH_SHARE)
                                  : exact_floor;
}

double tb_scale_response(const tb_constraint *constraint, int response, double level)
{
    const tb_response *own = &constraint->responses[response];
    if (isnan(level))
        return NAN;
    if (own->is_rate)
        return tb_logarithm((level + rate_floor(constraint)) / (1 - level + rate_floor(constraint)));
    double low = fabs(own->low), high = fabs(own->high), size = low > 0 && high > 0 ? fmin(low, high) : low + high;
    return mean_gain * tb_signed_logarithm(level / (size > 0 ? size / 4 : 1));
}

// A rate cannot pass 0 or 1, so an edge there needs no margin.
void tb_set_bands(tb_balancer *balancer, const tb_design_point *sample)
{
    const tb_constraint *constraint = &balancer->problem->constraints[sample->constraint];
    for (int i = 0; i < constraint->response_count; i++) {
        const tb_response *response = &constraint->responses[i];
        double edges[] = {response->is_rate ? fmax(0, response->low) : response->low,
                          response->is_rate ? fmin(1, response->high) : response->high};
        double outer[2], inner[2];
        for (int side = 0; side < 2; side++) {
            double edge = edges[side], spread = response->is_rate ? sqrt(edge * (1 - edge)) : sample->spreads[i];
            double margin = constraint->trials > 0 && spread > 0 ? 2 * spread / sqrt(constraint->margin_trials) : 0;
            margin = fmin(margin, most_margin * (edges[1] - edges[0]));
            bool is_open = response->is_rate && edge == side;
            outer[side] = is_open ? (side ? INFINITY : -INFINITY) : tb_scale_response(constraint, i, edge);
            inner[side] =
                is_open ? outer[side] : tb_scale_response(constraint, i, side ? edge - margin : edge + margin);
        }
        balancer->surrogates[sample->constraint].bands[i] = (tb_scaled_band){outer[0], outer[1], inner[0], inner[1]};
    }
}

int tb_side_of(const tb_balancer *balancer, const tb_observation *seen, int response)
{
    const tb_scaled_band *band = &balancer->surrogates[seen->sample.constraint].bands[response];
    double scaled_response = seen->scaled_responses[response];
    return isnan(scaled_response) ? 2 : (scaled_response > band->high) - (scaled_response < band->low);
}

bool tb_is_met(const tb_balancer *balancer, const tb_observation *seen)
{
    for (int response = 0; response < tb_constraint_of(balancer, seen)->response_count; response++)
        if (tb_side_of(balancer, seen, response))
            return false;
    return true;
}

int tb_censored_side(const tb_balancer *balancer, const tb_observation *seen, int response)
{
    const tb_constraint *constraint = tb_constraint_of(balancer, seen);
    double level = seen->sample.levels[response];
    return constraint->responses[response].is_rate
               ? (level > 1 - rate_floor(constraint)) - (level < rate_floor(constraint))
               : 0;
}

bool tb_is_lost_on(const tb_balancer *balancer, const tb_observation *seen, int response)
{
    int side = tb_side_of(balancer, seen, response);
    return side == 2 || (side && side == tb_censored_side(balancer, seen, response));
}

bool tb_is_lost(const tb_balancer *balancer, const tb_observation *seen)
{
    for (int response = 0; response < tb_constraint_of(balancer, seen)->response_count; response++)
        if (tb_is_lost_on(balancer, seen, response))
            return true;
    return false;
}
