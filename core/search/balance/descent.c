// Sequential quadratic programming with a trust region. Each round fits the models, proposes positions on them, and
// measures only the encounters whose knobs would move. Moved knobs that share no demand do not affect each other, so
// each cluster of them is taken or refused by itself, and each knob has a radius of its own: one cliff does not hold
// up a whole game.
//
// Models are blind to the flat treads of a staircase, which fixed damage makes of a win rate. So a descent ends with
// line searches on measurements alone: out to a band that is still missed, and back towards each present value. If
// that leaves a band missed, the knobs near it are profiled one by one, and searched together on those profiles.
#include "search/balance/descent.h"

#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "search/balance/proposal.h"

enum { ROUGH_ROUNDS = 12, MOST_ROUNDS = 40, PATIENCE = 6, MOST_CYCLES = 3 };

static const double first_radius = 0.4, largest_radius = 1.5, smallest_radius = 1e-4;
static const double rough_stride = 0.08; // once no step is longer, few trials have shown what they can
static const double least_sampled_gain = 0.01, least_exact_gain = 1e-4; // of a cluster's merit
static const double farthest_line = 1.5, finest_sampled_stride = 0.01;  // offsets

bool tb_is_missed(tb_balancer *balancer, int demand)
{
    if (balancer->problem->demands[demand].aim_count == 0)
        return false;
    const tb_observation *here = tb_observe(balancer, demand, balancer->positions);
    return here && !tb_is_met(balancer, here);
}

static bool is_any_missed(tb_balancer *balancer)
{
    for (int demand = 0; demand < balancer->problem->demand_count; demand++)
        if (balancer->surrogates[demand].weight == 1 && tb_is_missed(balancer, demand))
            return true;
    return false;
}

// The moved knobs of a proposal, joined by the demands that they share (union-find).
typedef struct clusters {
    int64_t *proposed;
    int *parents;           // for each knob
    int *members;           // for each demand, one of its moved knobs or -1
    double *before, *after; // the merit of each cluster, at its root
} clusters;

static int root_of(const clusters *found, int knob)
{
    while (found->parents[knob] != knob)
        knob = found->parents[knob] = found->parents[found->parents[knob]];
    return knob;
}

static void find_clusters(const tb_balancer *balancer, clusters *found)
{
    const tb_balance_problem *problem = balancer->problem;
    for (int knob = 0; knob < problem->knob_count; knob++)
        found->parents[knob] = knob;
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_demand *own = &problem->demands[demand];
        found->members[demand] = -1;
        for (int i = 0; balancer->surrogates[demand].weight > 0 && i < own->knob_count; i++) {
            int knob = own->knobs[i];
            if (found->proposed[knob] == balancer->positions[knob])
                continue;
            if (found->members[demand] >= 0)
                found->parents[root_of(found, knob)] = root_of(found, found->members[demand]);
            found->members[demand] = knob;
        }
    }
}

static void weigh_clusters(const tb_balancer *balancer, clusters *found)
{
    const tb_balance_problem *problem = balancer->problem;
    find_clusters(balancer, found);
    for (int knob = 0; knob < problem->knob_count; knob++)
        found->before[knob] = found->after[knob] = 0;
    for (int knob = 0; knob < problem->knob_count; knob++) {
        const tb_knob *own = &problem->knobs[knob];
        found->before[root_of(found, knob)] += tb_cost_of_offset(tb_knob_offset(own, balancer->positions[knob]));
        found->after[root_of(found, knob)] += tb_cost_of_offset(tb_knob_offset(own, found->proposed[knob]));
    }
    for (int demand = 0; demand < problem->demand_count; demand++) {
        if (found->members[demand] < 0)
            continue;
        int root = root_of(found, found->members[demand]);
        found->before[root] += tb_penalty_at(balancer, demand, balancer->positions);
        found->after[root] += tb_penalty_at(balancer, demand, found->proposed);
    }
}

static bool is_sampled(const tb_balancer *balancer, int knob)
{
    const tb_knob_state *state = &balancer->knobs[knob];
    for (int i = 0; i < state->link_count; i++)
        if (balancer->problem->demands[state->links[i].demand].trials > 0)
            return true;
    return false;
}

// Withdraws the clusters that promise too little. Gives whether any is left.
static bool keep_promising(const tb_balancer *balancer, clusters *found)
{
    weigh_clusters(balancer, found);
    bool is_left = false;
    for (int knob = 0; knob < balancer->problem->knob_count; knob++) {
        int root = root_of(found, knob);
        double least_gain = is_sampled(balancer, root) ? least_sampled_gain : least_exact_gain;
        if (!(found->before[root] - found->after[root] > least_gain * fmin(found->before[root], TB_MISS_PRICE)))
            found->proposed[knob] = balancer->positions[knob];
        is_left = is_left || found->proposed[knob] != balancer->positions[knob];
    }
    find_clusters(balancer, found);
    return is_left;
}

// Marks the demands that came out worse than their models promised.
static bool measure_proposal(tb_balancer *balancer, const clusters *found, bool *has_misled, tb_arena *scratch)
{
    const tb_balance_problem *problem = balancer->problem;
    double *promised = TB_ARRAY(scratch, double, problem->demand_count);
    const tb_observation **seen = TB_ARRAY(scratch, const tb_observation *, problem->demand_count);
    for (int demand = 0; demand < problem->demand_count; demand++) {
        if (found->members[demand] < 0 || problem->demands[demand].aim_count == 0)
            continue;
        promised[demand] = tb_penalty_at(balancer, demand, found->proposed);
        seen[demand] = tb_ask(balancer, demand, found->proposed, tb_current_trials(balancer, demand));
    }
    if (!tb_measure_waiting(balancer))
        return false;
    for (int demand = 0; demand < problem->demand_count; demand++) {
        if (!seen[demand])
            continue;
        has_misled[demand] = tb_penalty_at(balancer, demand, found->proposed) > promised[demand];
        balancer->surrogates[demand].has_misled |= has_misled[demand];
        tb_learn(balancer, seen[demand]);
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
    for (int knob = 0; knob < balancer->problem->knob_count; knob++) {
        const tb_knob *own = &balancer->problem->knobs[knob];
        tb_knob_state *state = &balancer->knobs[knob];
        double step = fabs(tb_knob_offset(own, found->proposed[knob]) - tb_knob_offset(own, balancer->positions[knob]));
        double before = found->before[root_of(found, knob)], after = found->after[root_of(found, knob)];
        report->longest = fmax(report->longest, step);
        if (after < before) {
            balancer->positions[knob] = found->proposed[knob];
            state->radius = fmin(largest_radius, fmax(state->radius, 2 * step));
            report->has_gained |= before - after > least_sampled_gain * fmin(before, TB_MISS_PRICE);
            continue;
        }
        for (int i = 0; step > 0 && i < state->link_count; i++)
            if (has_misled[state->links[i].demand])
                state->radius = fmax(smallest_radius, fmin(state->radius, step / 2));
    }
}

static bool play_round(tb_balancer *balancer, round_report *report, tb_arena *scratch)
{
    int knobs = balancer->problem->knob_count, demands = balancer->problem->demand_count;
    clusters found = {TB_ARRAY(scratch, int64_t, knobs), TB_ARRAY(scratch, int, knobs), TB_ARRAY(scratch, int, demands),
                      TB_ARRAY(scratch, double, knobs), TB_ARRAY(scratch, double, knobs)};
    if (!tb_fit_surrogates(balancer))
        return false;
    tb_propose_rounded(balancer, found.proposed, scratch);
    tb_repair(balancer, found.proposed, scratch);
    keep_promising(balancer, &found);
    tb_repair(balancer, found.proposed, scratch); // where a cluster was withdrawn, from where the search stands
    report->has_proposed = keep_promising(balancer, &found);
    bool *has_misled = TB_ARRAY(scratch, bool, demands);
    if (!measure_proposal(balancer, &found, has_misled, scratch))
        return false;
    take_clusters(balancer, &found, has_misled, report);
    return true;
}

static bool follow_models(tb_balancer *balancer, tb_descent_goal goal)
{
    for (int knob = 0; knob < balancer->problem->knob_count; knob++)
        balancer->knobs[knob].radius = first_radius;
    balancer->setbacks = 0;
    for (int round = 0, idle = 0; round < (balancer->is_rough ? ROUGH_ROUNDS : MOST_ROUNDS); round++) {
        round_report report = {0};
        tb_arena *scratch = tb_arena_new();
        bool played = play_round(balancer, &report, scratch);
        tb_arena_free(scratch);
        idle = report.has_gained ? 0 : idle + 1;
        if (!played || idle >= PATIENCE || (balancer->is_rough && report.longest < rough_stride))
            break;
        bool is_missed = !balancer->is_rough && is_any_missed(balancer);
        if (!is_missed && (!report.has_proposed || goal == TB_DESCEND_TO_MET))
            break;
        balancer->setbacks = is_missed ? idle : 0;
        for (int knob = 0; balancer->setbacks && knob < balancer->problem->knob_count; knob++)
            balancer->knobs[knob].radius = fmax(balancer->knobs[knob].radius, report.has_proposed ? 0 : first_radius);
    }
    return !tb_failed(balancer->problem->error);
}

static bool try_position(tb_balancer *balancer, int knob, int64_t position)
{
    return position != balancer->positions[knob] && tb_try_positions(balancer, &knob, &position, 1);
}

static const tb_observation *observe_with(tb_balancer *balancer, int demand, int knob, int64_t position)
{
    int64_t own = balancer->positions[knob];
    balancer->positions[knob] = position;
    const tb_observation *seen = tb_observe(balancer, demand, balancer->positions);
    balancer->positions[knob] = own;
    return seen;
}

// Gallops along one knob until a missed aim changes sides or falls back, bisects, and tries both sides of the change.
static bool reach_band(tb_balancer *balancer, const tb_observation *here, int aim, int knob, int direction)
{
    const tb_knob *own = &balancer->problem->knobs[knob];
    int side = tb_side_of(balancer, here, aim), demand = here->sample.demand;
    int64_t start = balancer->positions[knob], near = start, far = -1, best = start;
    int64_t end = tb_knob_moved(own, start, direction * farthest_line);
    int64_t stride = llabs(tb_knob_moved(own, start, direction * 4 * finest_sampled_stride) - start);
    double height = here->heights[aim];
    for (; far < 0 ? near != end : llabs(far - near) > 1; stride *= 2) {
        int64_t next = far >= 0                     ? near + (far - near) / 2
                       : stride < llabs(end - near) ? near + direction * stride
                                                    : end;
        const tb_observation *seen = observe_with(balancer, demand, knob, next);
        if (!seen || (far < 0 && side != 2 && side * (seen->heights[aim] - height) > 0))
            break;
        if (tb_side_of(balancer, seen, aim) != side) {
            far = next;
            continue;
        }
        near = next;
        best = side * (seen->heights[aim] - height) < 0 ? next : best;
        height = seen->heights[aim];
    }
    bool has_moved = try_position(balancer, knob, best);
    return (far >= 0 && try_position(balancer, knob, far)) || has_moved;
}

static bool reach_bands(tb_balancer *balancer, int demand)
{
    const tb_demand *own = &balancer->problem->demands[demand];
    bool has_moved = false;
    for (int line = 0; line < 2 * own->knob_count && tb_is_missed(balancer, demand); line++) {
        const tb_observation *here = tb_observe(balancer, demand, balancer->positions);
        int aim = 0;
        while (here && tb_side_of(balancer, here, aim) == 0)
            aim++;
        has_moved |= here && reach_band(balancer, here, aim, own->knobs[line / 2], line % 2 ? 1 : -1);
    }
    return has_moved;
}

static bool is_expected_to_hold(tb_balancer *balancer, int knob, int64_t position)
{
    const tb_knob_state *state = &balancer->knobs[knob];
    int64_t own = balancer->positions[knob];
    double rise = 0;
    for (int i = 0; i < state->link_count; i++) {
        rise -= tb_penalty_at(balancer, state->links[i].demand, balancer->positions);
        balancer->positions[knob] = position;
        rise += tb_penalty_at(balancer, state->links[i].demand, balancer->positions);
        balancer->positions[knob] = own;
    }
    return rise < TB_MISS_PRICE / 10;
}

// Gallops back towards the present value for as long as that costs no demand anything.
static bool draw_back(tb_balancer *balancer, int knob)
{
    const tb_knob *own = &balancer->problem->knobs[knob];
    int64_t *position = &balancer->positions[knob], start = *position, direction = own->home > start ? 1 : -1;
    if (start == own->home || !tb_is_movable(balancer, knob))
        return false;
    bool is_dear = is_sampled(balancer, knob), is_growing = true;
    if ((!is_dear || is_expected_to_hold(balancer, knob, own->home)) && try_position(balancer, knob, own->home))
        return true;
    int64_t finest = is_dear ? llabs(tb_knob_moved(own, start, (double)direction * finest_sampled_stride) - start) : 1;
    for (int64_t stride = finest; stride >= finest && *position != own->home;
         stride = is_growing ? 2 * stride : stride / 2) {
        int64_t next = stride < llabs(own->home - *position) ? *position + direction * stride : own->home;
        is_growing &= try_position(balancer, knob, next);
    }
    return *position != start;
}

static void follow_profiles(tb_balancer *balancer)
{
    static const double spacings[] = {0.06, 0.1, 0.06, 0.04};
    int count = balancer->problem->knob_count;
    for (int i = 0, refused = 0; i < TB_COUNT(spacings) && refused < 2 && is_any_missed(balancer); i++) {
        tb_arena *scratch = tb_arena_new();
        int64_t *proposed = TB_ARRAY(scratch, int64_t, count);
        int *knobs = TB_ARRAY(scratch, int, count);
        for (int knob = 0; knob < count; knob++)
            knobs[knob] = knob;
        refused += !tb_propose_from_profiles(balancer, spacings[i], proposed, scratch) ||
                   !tb_try_positions(balancer, knobs, proposed, count);
        tb_arena_free(scratch);
    }
}

bool tb_descend(tb_balancer *balancer, tb_descent_goal goal)
{
    const tb_balance_problem *problem = balancer->problem;
    balancer->is_rough = goal == TB_DESCEND_ROUGHLY;
    for (int demand = 0; demand < problem->demand_count; demand++)
        balancer->surrogates[demand].escapes = 0;
    bool has_moved = true;
    for (int cycle = 0; has_moved && cycle < MOST_CYCLES && follow_models(balancer, goal) && !balancer->is_rough;
         cycle++) {
        has_moved = false;
        for (int demand = 0; demand < problem->demand_count; demand++)
            if (balancer->surrogates[demand].weight > 0)
                has_moved |= reach_bands(balancer, demand);
        if (goal == TB_DESCEND_TO_MET && !is_any_missed(balancer))
            break;
    }
    balancer->is_rough = false;
    if (goal == TB_DESCEND_TO_LEAST)
        follow_profiles(balancer);
    has_moved = goal == TB_DESCEND_TO_LEAST;
    for (int cycle = 0; has_moved && cycle < MOST_CYCLES; cycle++) {
        has_moved = false;
        for (int knob = 0; knob < problem->knob_count; knob++)
            has_moved |= draw_back(balancer, knob);
    }
    return !tb_failed(problem->error);
}
