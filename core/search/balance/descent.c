// Sequential quadratic programming with a trust region. Each round fits the models, proposes positions on them, and
// measures only the encounters whose variables would move. Moved variables that share no constraint do not affect each
// other, so each cluster of them is taken or refused by itself, and each variable has a radius of its own: one cliff
// does not hold up a whole game.
//
// Models are blind to the flat treads of a staircase, which fixed damage makes of a win rate. So a descent ends with
// line searches on measurements alone: out to a band that is still missed, and back towards each present value. If
// that leaves a band missed, the variables near it are profiled one by one, and searched together on those profiles.
#include "search/balance/descent.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "search/balance/fitting.h"
#include "search/balance/proposal.h"

enum { ROUGH_ROUNDS = 12, MOST_ROUNDS = 40, PATIENCE = 6, MOST_CYCLES = 3 };

static const double first_radius = 0.4, largest_radius = 1.5, smallest_radius = 1e-4;
static const double usual_rounds = 1.5;  // for the meter, counted at full trials
static const double rough_stride = 0.08; // once no step is longer, few trials have shown what they can
static const double least_sampled_gain = 0.01, least_exact_gain = 1e-4; // of a cluster's merit
static const double farthest_line = 1.5, finest_sampled_stride = 0.01;  // offsets

bool tb_is_missed(tb_balancer *balancer, int constraint)
{
    if (balancer->problem->constraints[constraint].response_count == 0)
        return false;
    const tb_observation *here = tb_observe(balancer, constraint, balancer->positions);
    return here && !tb_is_met(balancer, here);
}

static bool is_any_missed(tb_balancer *balancer)
{
    for (int constraint = 0; constraint < balancer->problem->constraint_count; constraint++)
        if (balancer->surrogates[constraint].weight == 1 && tb_is_missed(balancer, constraint))
            return true;
    return false;
}

// The moved variables of a proposal, joined by the constraints that they share (union-find).
typedef struct clusters {
    int64_t *proposed;
    int *parents;           // for each variable
    int *members;           // for each constraint, one of its moved variables or -1
    double *before, *after; // the merit of each cluster, at its root
} clusters;

static int root_of(const clusters *found, int variable)
{
    while (found->parents[variable] != variable)
        variable = found->parents[variable] = found->parents[found->parents[variable]];
    return variable;
}

static void find_clusters(const tb_balancer *balancer, clusters *found)
{
    const tb_balance_problem *problem = balancer->problem;
    for (int variable = 0; variable < problem->variable_count; variable++)
        found->parents[variable] = variable;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_constraint *own = &problem->constraints[constraint];
        found->members[constraint] = -1;
        for (int i = 0; balancer->surrogates[constraint].weight > 0 && i < own->variable_count; i++) {
            int variable = own->variables[i];
            if (found->proposed[variable] == balancer->positions[variable])
                continue;
            if (found->members[constraint] >= 0)
                found->parents[root_of(found, variable)] = root_of(found, found->members[constraint]);
            found->members[constraint] = variable;
        }
    }
}

static void weigh_clusters(const tb_balancer *balancer, clusters *found)
{
    const tb_balance_problem *problem = balancer->problem;
    find_clusters(balancer, found);
    for (int variable = 0; variable < problem->variable_count; variable++)
        found->before[variable] = found->after[variable] = 0;
    for (int variable = 0; variable < problem->variable_count; variable++) {
        const tb_decision_variable *own = &problem->variables[variable];
        found->before[root_of(found, variable)] +=
            tb_cost_of_offset(tb_position_offset(own, balancer->positions[variable]));
        found->after[root_of(found, variable)] += tb_cost_of_offset(tb_position_offset(own, found->proposed[variable]));
    }
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        if (found->members[constraint] < 0)
            continue;
        int root = root_of(found, found->members[constraint]);
        found->before[root] += tb_penalty_at(balancer, constraint, balancer->positions);
        found->after[root] += tb_penalty_at(balancer, constraint, found->proposed);
    }
}

static bool is_sampled(const tb_balancer *balancer, int variable)
{
    const tb_decision_variable_state *state = &balancer->variables[variable];
    for (int i = 0; i < state->link_count; i++)
        if (balancer->problem->constraints[state->links[i].constraint].trials > 0)
            return true;
    return false;
}

// Withdraws the clusters that promise too little. Gives whether any is left.
static bool keep_promising(const tb_balancer *balancer, clusters *found)
{
    weigh_clusters(balancer, found);
    bool is_left = false;
    for (int variable = 0; variable < balancer->problem->variable_count; variable++) {
        int root = root_of(found, variable);
        double least_gain = is_sampled(balancer, root) ? least_sampled_gain : least_exact_gain;
        if (!(found->before[root] - found->after[root] > least_gain * fmin(found->before[root], TB_MISS_PRICE)))
            found->proposed[variable] = balancer->positions[variable];
        is_left = is_left || found->proposed[variable] != balancer->positions[variable];
    }
    find_clusters(balancer, found);
    return is_left;
}

// Marks the constraints that came out worse than their models promised.
static bool measure_proposal(tb_balancer *balancer, const clusters *found, bool *has_misled, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    double *promised = TB_ARRAY(scratch, double, problem->constraint_count);
    const tb_observation **seen = TB_ARRAY(scratch, const tb_observation *, problem->constraint_count);
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        if (found->members[constraint] < 0 || problem->constraints[constraint].response_count == 0)
            continue;
        promised[constraint] = tb_penalty_at(balancer, constraint, found->proposed);
        seen[constraint] = tb_ask(balancer, constraint, found->proposed, tb_current_trials(balancer, constraint));
    }
    if (!tb_measure_waiting(balancer))
        return false;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        if (!seen[constraint])
            continue;
        has_misled[constraint] = tb_penalty_at(balancer, constraint, found->proposed) > promised[constraint];
        balancer->surrogates[constraint].has_misled |= has_misled[constraint];
        tb_learn(balancer, seen[constraint]);
    }
    return true;
}

typedef struct round_report {
    bool has_proposed;
    bool has_gained; // enough to be worth more rounds
    double longest;  // of the steps proposed
} round_report;

static void take_clusters(tb_balancer *balancer, clusters *found, const bool *has_misled, round_report *report)
{
    weigh_clusters(balancer, found);
    for (int variable = 0; variable < balancer->problem->variable_count; variable++) {
        const tb_decision_variable *own = &balancer->problem->variables[variable];
        tb_decision_variable_state *state = &balancer->variables[variable];
        double step = fabs(tb_position_offset(own, found->proposed[variable]) -
                           tb_position_offset(own, balancer->positions[variable]));
        double before = found->before[root_of(found, variable)], after = found->after[root_of(found, variable)];
        report->longest = fmax(report->longest, step);
        if (after < before) {
            balancer->positions[variable] = found->proposed[variable];
            state->radius = fmin(largest_radius, fmax(state->radius, 2 * step));
            report->has_gained |= before - after > least_sampled_gain * fmin(before, TB_MISS_PRICE);
            continue;
        }
        for (int i = 0; step > 0 && i < state->link_count; i++)
            if (has_misled[state->links[i].constraint])
                state->radius = fmax(smallest_radius, fmin(state->radius, step / 2));
    }
}

static bool play_round(tb_balancer *balancer, round_report *report, tb_arena *scratch)
{
    int variables = balancer->problem->variable_count, constraints = balancer->problem->constraint_count;
    clusters found = {TB_ARRAY(scratch, int64_t, variables), TB_ARRAY(scratch, int, variables),
                      TB_ARRAY(scratch, int, constraints), TB_ARRAY(scratch, double, variables),
                      TB_ARRAY(scratch, double, variables)};
    if (!tb_fit_surrogates(balancer))
        return false;
    tb_propose_rounded(balancer, found.proposed, scratch);
    tb_repair(balancer, found.proposed, scratch);
    keep_promising(balancer, &found);
    tb_repair(balancer, found.proposed, scratch); // where a cluster was withdrawn, from where the search stands
    report->has_proposed = keep_promising(balancer, &found);
    bool *has_misled = TB_ARRAY(scratch, bool, constraints);
    if (!measure_proposal(balancer, &found, has_misled, scratch))
        return false;
    take_clusters(balancer, &found, has_misled, report);
    return true;
}

static double total_penalty(const tb_balancer *balancer)
{
    double total = 0;
    for (int constraint = 0; constraint < balancer->problem->constraint_count; constraint++)
        if (tb_is_played(balancer, constraint) && balancer->surrogates[constraint].bands)
            total += tb_penalty_at(balancer, constraint, balancer->positions);
    return total;
}

// What is left is so many rounds on every encounter, and then the line search back of each moved variable from this one
// on.
static void expect(tb_balancer *balancer, double rounds, int first_variable)
{
    const tb_balance_problem *problem = balancer->problem;
    balancer->measurements_left = 0;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++)
        balancer->measurements_left += problem->constraints[constraint].response_count ? rounds : 0;
    for (int variable = first_variable; variable < problem->variable_count; variable++)
        if (balancer->positions[variable] != problem->variables[variable].home)
            balancer->measurements_left += balancer->variables[variable].link_count;
}

// The rounds left fall with the share of the largest penalty that is still to be removed. Any descent but that to the
// least change has such a one after it.
static void expect_rounds(tb_balancer *balancer, tb_descent_goal goal, double share_left)
{
    expect(balancer, usual_rounds * share_left + (goal != TB_DESCEND_TO_LEAST), 0);
}

static bool follow_models(tb_balancer *balancer, tb_descent_goal goal)
{
    for (int variable = 0; variable < balancer->problem->variable_count; variable++)
        balancer->variables[variable].radius = first_radius;
    balancer->setbacks = 0;
    double largest_penalty = TB_MISS_PRICE;
    expect_rounds(balancer, goal, balancer->is_rough ? 1 : 0.25);
    for (int round = 0, idle = 0; round < (balancer->is_rough ? ROUGH_ROUNDS : MOST_ROUNDS); round++) {
        round_report report = {0};
        tb_arena *scratch = tb_arena_new();
        bool played = play_round(balancer, &report, scratch);
        tb_arena_free(scratch);
        double penalty = played ? total_penalty(balancer) : 0;
        largest_penalty = fmax(largest_penalty, penalty);
        expect_rounds(balancer, goal, penalty / largest_penalty);
        idle = report.has_gained ? 0 : idle + 1;
        if (!played || idle >= PATIENCE || (balancer->is_rough && report.longest < rough_stride))
            break;
        bool is_missed = !balancer->is_rough && is_any_missed(balancer);
        if (!is_missed && (!report.has_proposed || goal == TB_DESCEND_TO_MET))
            break;
        balancer->setbacks = is_missed ? idle : 0;
        for (int variable = 0; balancer->setbacks && variable < balancer->problem->variable_count; variable++)
            balancer->variables[variable].radius =
                fmax(balancer->variables[variable].radius, report.has_proposed ? 0 : first_radius);
    }
    return !tb_failed(balancer->problem->error);
}

static bool try_position(tb_balancer *balancer, int variable, int64_t position)
{
    return position != balancer->positions[variable] && tb_try_positions(balancer, &variable, &position, 1);
}

static const tb_observation *observe_with(tb_balancer *balancer, int constraint, int variable, int64_t position)
{
    int64_t own = balancer->positions[variable];
    balancer->positions[variable] = position;
    const tb_observation *seen = tb_observe(balancer, constraint, balancer->positions);
    balancer->positions[variable] = own;
    return seen;
}

// Gallops along one variable until a missed response changes sides or falls back, bisects, and tries both sides of the
// change.
static bool reach_band(tb_balancer *balancer, const tb_observation *here, int response, int variable, int direction)
{
    const tb_decision_variable *own = &balancer->problem->variables[variable];
    int side = tb_side_of(balancer, here, response), constraint = here->sample.constraint;
    int64_t start = balancer->positions[variable], near = start, far = -1, best = start;
    int64_t end = tb_position_moved(own, start, direction * farthest_line);
    int64_t stride = llabs(tb_position_moved(own, start, direction * 4 * finest_sampled_stride) - start);
    double scaled_response = here->scaled_responses[response];
    for (; far < 0 ? near != end : llabs(far - near) > 1; stride *= 2) {
        int64_t next = far >= 0                     ? near + (far - near) / 2
                       : stride < llabs(end - near) ? near + direction * stride
                                                    : end;
        const tb_observation *seen = observe_with(balancer, constraint, variable, next);
        if (!seen || (far < 0 && side != 2 && side * (seen->scaled_responses[response] - scaled_response) > 0))
            break;
        if (tb_side_of(balancer, seen, response) != side) {
            far = next;
            continue;
        }
        near = next;
        best = side * (seen->scaled_responses[response] - scaled_response) < 0 ? next : best;
        scaled_response = seen->scaled_responses[response];
    }
    bool has_moved = try_position(balancer, variable, best);
    return (far >= 0 && try_position(balancer, variable, far)) || has_moved;
}

static bool reach_bands(tb_balancer *balancer, int constraint)
{
    const tb_constraint *own = &balancer->problem->constraints[constraint];
    bool has_moved = false;
    for (int line = 0; line < 2 * own->variable_count && tb_is_missed(balancer, constraint); line++) {
        const tb_observation *here = tb_observe(balancer, constraint, balancer->positions);
        int response = 0;
        while (here && tb_side_of(balancer, here, response) == 0)
            response++;
        has_moved |= here && reach_band(balancer, here, response, own->variables[line / 2], line % 2 ? 1 : -1);
    }
    return has_moved;
}

static bool is_expected_to_hold(tb_balancer *balancer, int variable, int64_t position)
{
    const tb_decision_variable_state *state = &balancer->variables[variable];
    int64_t own = balancer->positions[variable];
    double rise = 0;
    for (int i = 0; i < state->link_count; i++) {
        rise -= tb_penalty_at(balancer, state->links[i].constraint, balancer->positions);
        balancer->positions[variable] = position;
        rise += tb_penalty_at(balancer, state->links[i].constraint, balancer->positions);
        balancer->positions[variable] = own;
    }
    return rise < TB_MISS_PRICE / 10;
}

// Gallops back towards the present value for as long as that costs no constraint anything.
static bool draw_back(tb_balancer *balancer, int variable)
{
    const tb_decision_variable *own = &balancer->problem->variables[variable];
    int64_t *position = &balancer->positions[variable], start = *position, direction = own->home > start ? 1 : -1;
    if (start == own->home || !tb_is_movable(balancer, variable))
        return false;
    bool is_dear = is_sampled(balancer, variable), is_growing = true;
    if ((!is_dear || is_expected_to_hold(balancer, variable, own->home)) && try_position(balancer, variable, own->home))
        return true;
    int64_t finest =
        is_dear ? llabs(tb_position_moved(own, start, (double)direction * finest_sampled_stride) - start) : 1;
    for (int64_t stride = finest; stride >= finest && *position != own->home;
         stride = is_growing ? 2 * stride : stride / 2) {
        int64_t next = stride < llabs(own->home - *position) ? *position + direction * stride : own->home;
        is_growing &= try_position(balancer, variable, next);
    }
    return *position != start;
}

static void follow_profiles(tb_balancer *balancer)
{
    static const double spacings[] = {0.06, 0.1, 0.06, 0.04};
    int count = balancer->problem->variable_count;
    for (int i = 0, refused = 0; i < TB_COUNT(spacings) && refused < 2 && is_any_missed(balancer); i++) {
        tb_arena *scratch = tb_arena_new();
        int64_t *proposed = TB_ARRAY(scratch, int64_t, count);
        int *variables = TB_ARRAY(scratch, int, count);
        for (int variable = 0; variable < count; variable++)
            variables[variable] = variable;
        refused += !tb_propose_from_profiles(balancer, spacings[i], proposed, scratch) ||
                   !tb_try_positions(balancer, variables, proposed, count);
        tb_arena_free(scratch);
    }
}

bool tb_descend(tb_balancer *balancer, tb_descent_goal goal)
{
    const tb_balance_problem *problem = balancer->problem;
    balancer->is_rough = goal == TB_DESCEND_ROUGHLY;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++)
        balancer->surrogates[constraint].escapes = 0;
    bool has_moved = true;
    for (int cycle = 0; has_moved && cycle < MOST_CYCLES && follow_models(balancer, goal) && !balancer->is_rough;
         cycle++) {
        has_moved = false;
        for (int constraint = 0; constraint < problem->constraint_count; constraint++)
            if (balancer->surrogates[constraint].weight > 0)
                has_moved |= reach_bands(balancer, constraint);
        if (goal == TB_DESCEND_TO_MET && !is_any_missed(balancer))
            break;
    }
    balancer->is_rough = false;
    if (goal == TB_DESCEND_TO_LEAST)
        follow_profiles(balancer);
    has_moved = goal == TB_DESCEND_TO_LEAST;
    for (int cycle = 0; has_moved && cycle < MOST_CYCLES; cycle++) {
        has_moved = false;
        for (int variable = 0; variable < problem->variable_count; variable++) {
            if (balancer->positions[variable] != problem->variables[variable].home)
                expect(balancer, 0, variable);
            has_moved |= draw_back(balancer, variable);
        }
    }
    return !tb_failed(problem->error);
}
