// An exact penalty function: a miss costs in proportion to its size, at a price above that of any change. Whatever has
// been measured overrules the model, so a search never proposes a known failure twice.
#include "search/balance/merit.h"

#include <math.h>

#include "base/memory.h"

static const double least_miss = 0.05;        // so that no miss is small enough to be worth a smaller change
static const double least_margin_miss = 0.01; // the same, for the margin
static const double unknown_miss = 60;        // worse than a rate at the wrong end
static const double disorder_price = 1e9;     // above all other penalties together

double tb_cost_of_offset(double offset)
{
    return offset * offset;
}

double tb_penalty_of_scaled_responses(const tb_balancer *balancer, int constraint, const double *scaled_responses)
{
    const tb_surrogate *model = &balancer->surrogates[constraint];
    double penalty = 0;
    for (int response = 0; response < balancer->problem->constraints[constraint].response_count; response++) {
        const tb_scaled_band *band = &model->bands[response];
        double scaled_response = scaled_responses[response];
        if (scaled_response >= band->inner_low && scaled_response <= band->inner_high)
            continue;
        double miss =
            isnan(scaled_response) ? unknown_miss : fmax(band->low - scaled_response, scaled_response - band->high);
        penalty += miss > 0 ? TB_MISS_PRICE * (least_miss + miss) : 0;
        double short_by =
            isnan(scaled_response) ? 0 : fmax(band->inner_low - scaled_response, scaled_response - band->inner_high);
        penalty += TB_MARGIN_PRICE * (least_margin_miss + short_by);
    }
    return model->weight * penalty;
}

double tb_penalty_seen(const tb_balancer *balancer, const tb_observation *seen, const double *predicted)
{
    double scaled_responses[TB_MOST_GOALS] = {0};
    for (int response = 0; response < tb_constraint_of(balancer, seen)->response_count; response++) {
        int side = tb_side_of(balancer, seen, response);
        double beyond = side * (predicted[response] - seen->scaled_responses[response]);
        scaled_responses[response] = seen->scaled_responses[response];
        if (beyond > 0 && tb_is_lost_on(balancer, seen, response))
            scaled_responses[response] +=
                side * beyond / (1 + beyond / 10); // bounded, however steep a cliff has made the model
    }
    return tb_penalty_of_scaled_responses(balancer, seen->sample.constraint, scaled_responses);
}

double tb_penalty_of_order(const tb_balancer *balancer, int constraint, const int64_t *positions)
{
    const int *pair = balancer->problem->constraints[constraint].variables;
    const tb_decision_variable *variables = balancer->problem->variables;
    double first = tb_position_value(&variables[pair[0]], positions[pair[0]]);
    double second = tb_position_value(&variables[pair[1]], positions[pair[1]]);
    return first > second ? disorder_price * (1 + (first - second) / (fabs(first) + fabs(second))) : 0;
}

double tb_penalty_at(const tb_balancer *balancer, int constraint, const int64_t *positions)
{
    if (balancer->problem->constraints[constraint].response_count == 0)
        return tb_penalty_of_order(balancer, constraint, positions);
    if (balancer->surrogates[constraint].weight == 0)
        return 0;
    double scaled_responses[TB_MOST_GOALS] = {0};
    tb_predict(balancer, constraint, positions, scaled_responses);
    const tb_observation *seen =
        tb_recall(balancer, tb_key_at(balancer, constraint, positions, tb_current_trials(balancer, constraint)));
    return seen ? tb_penalty_seen(balancer, seen, scaled_responses)
                : tb_penalty_of_scaled_responses(balancer, constraint, scaled_responses);
}

static bool is_among(const int *items, int count, int item)
{
    for (int i = 0; i < count; i++)
        if (items[i] == item)
            return true;
    return false;
}

// The constraint that is expected to suffer most is measured first, since it alone often settles the matter.
static bool is_better(tb_balancer *balancer, const int *constraints, int count, double gain, tb_arena *scratch)
{
    double *expected = TB_ARRAY(scratch, double, count);
    for (int i = 0; i < count; i++)
        expected[i] = tb_penalty_at(balancer, constraints[i], balancer->positions);
    for (int done = 0; done < count && gain > 0; done++) {
        int worst = 0;
        for (int i = 1; i < count; i++)
            worst = expected[i] > expected[worst] ? i : worst;
        expected[worst] = -1;
        if (tb_is_played(balancer, constraints[worst]) &&
            !tb_observe(balancer, constraints[worst], balancer->positions))
            return false;
        gain -= tb_penalty_at(balancer, constraints[worst], balancer->positions);
    }
    return gain > 1e-12;
}

bool tb_try_positions(tb_balancer *balancer, const int *variables, const int64_t *wanted, int count)
{
    tb_arena *scratch = tb_arena_new();
    int64_t *before = TB_ARRAY(scratch, int64_t, count);
    int *constraints = NULL, constraint_count = 0;
    double gain = 0;
    for (int i = 0; i < count; i++) {
        const tb_decision_variable *variable = &balancer->problem->variables[variables[i]];
        const tb_decision_variable_state *state = &balancer->variables[variables[i]];
        before[i] = balancer->positions[variables[i]];
        gain += tb_cost_of_offset(tb_position_offset(variable, before[i])) -
                tb_cost_of_offset(tb_position_offset(variable, wanted[i]));
        for (int j = 0, earlier = constraint_count; before[i] != wanted[i] && j < state->link_count; j++) {
            int constraint = state->links[j].constraint;
            if (is_among(constraints, earlier, constraint))
                continue;
            *TB_PUSH(scratch, constraints, constraint_count) = constraint;
            gain += tb_penalty_at(balancer, constraint, balancer->positions);
        }
    }
    for (int i = 0; i < count; i++)
        balancer->positions[variables[i]] = wanted[i];
    bool is_taken = is_better(balancer, constraints, constraint_count, gain, scratch);
    for (int i = 0; i < count && !is_taken; i++)
        balancer->positions[variables[i]] = before[i];
    tb_arena_free(scratch);
    return is_taken;
}
