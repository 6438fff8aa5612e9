// An encounter's responses, on the scale in which a balance models them, and where they lie against their bands.
#ifndef TB_SEARCH_BALANCE_RESPONSE_H
#define TB_SEARCH_BALANCE_RESPONSE_H

#include "search/balance/state.h"

// The trials at which a constraint is measured for now, and those of a rough look.
double tb_current_trials(const tb_balancer *balancer, int constraint);
double tb_rough_trials(const tb_constraint *constraint);

double tb_scale_response(const tb_constraint *constraint, int response, double level);

// Scales the bands of the sample's constraint, with margins for the spreads that it shows.
void tb_set_bands(tb_balancer *balancer, const tb_design_point *sample);

// -1 below the response's band, 1 above it and 0 inside; 2 if the observation says nothing.
int tb_side_of(const tb_balancer *balancer, const tb_observation *seen, int response);
bool tb_is_met(const tb_balancer *balancer, const tb_observation *seen);

// -1 for a rate too near 0 to tell from it, 1 for one as near 1, and else 0.
int tb_censored_side(const tb_balancer *balancer, const tb_observation *seen, int response);

// Whether this response, or any, does not show how far off its band is: it has no value, or is censored beyond the
// band.
bool tb_is_lost_on(const tb_balancer *balancer, const tb_observation *seen, int response);
bool tb_is_lost(const tb_balancer *balancer, const tb_observation *seen);

#endif
