// A balance descends on all its demands at once (descent.c), and then asks why any is still missed. That demand is met
// by itself, and those that this breaks are added to it, until the group either breaks no other, which is a way
// forward, or cannot be met. Members are then left out in turn, and stay out if the rest still cannot be met. This is
// Chinneck's additive method and deletion filter, and it leaves an irreducible group. One member is given up: it keeps
// a slight pull, so it comes as near as the others allow, and the rest of the game is tuned.
#include "search/balance/balancer.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "search/balance/descent.h"

enum { FIRST_TABLE_SIZE = 256, MOST_PASSES = 4, GROWN_SINGLY = 6 };
enum {
    SAMPLES_A_DEMAND = 100,
    SPARE_SAMPLES = 3000,
    WORK_A_DEMAND = 200000,
    SPARE_WORK = 30000000
}; // for explaining conflicts

static const double yielding_weight = 5e-4;

// Raises or lowers knobs until the orders hold. Lowering starts from where the search will; raising cannot then fail
// unless the bounds leave no way.
static bool put_in_order(tb_balancer *balancer)
{
    const tb_balance_problem *problem = balancer->problem;
    for (int raises = 0; raises < 2; raises++) {
        for (bool has_moved = true; has_moved;) {
            has_moved = false;
            for (int demand = 0; demand < problem->demand_count; demand++) {
                if (problem->demands[demand].aim_count || !tb_penalty_of_order(balancer, demand, balancer->positions))
                    continue;
                const int *pair = problem->demands[demand].knobs;
                const tb_knob *moved = &problem->knobs[pair[raises]];
                double other = tb_knob_value(&problem->knobs[pair[!raises]], balancer->positions[pair[!raises]]);
                int64_t to = tb_knob_at_least(moved, other);
                if (raises && to == moved->count)
                    return false;
                if (!raises && to > 0 && tb_knob_value(moved, to) > other)
                    to--;
                has_moved |= to != balancer->positions[pair[raises]];
                balancer->positions[pair[raises]] = to;
            }
        }
    }
    return true;
}

tb_balancer *tb_balancer_new(const tb_balance_problem *problem, tb_arena *arena)
{
    tb_balancer *balancer = TB_NEW(arena, tb_balancer);
    *balancer = (tb_balancer){problem,
                              arena,
                              TB_ARRAY(arena, int64_t, problem->knob_count),
                              TB_ARRAY(arena, tb_knob_state, problem->knob_count),
                              TB_ARRAY(arena, tb_surrogate, problem->demand_count),
                              .table = TB_ARRAY(arena, tb_observation *, FIRST_TABLE_SIZE),
                              .table_size = FIRST_TABLE_SIZE};
    for (int knob = 0; knob < problem->knob_count; knob++)
        balancer->positions[knob] = problem->knobs[knob].home;
    for (int demand = 0; demand < problem->demand_count; demand++) {
        const tb_demand *own = &problem->demands[demand];
        balancer->surrogates[demand].slopes = TB_ARRAY(arena, double, own->aim_count * own->knob_count);
        for (int i = 0; i < own->knob_count; i++) {
            tb_knob_state *state = &balancer->knobs[own->knobs[i]];
            *TB_PUSH(arena, state->links, state->link_count) = (tb_link){demand, i};
        }
    }
    return put_in_order(balancer) ? balancer : NULL;
}

void tb_balancer_forget(tb_balancer *balancer, int demand)
{
    tb_surrogate *model = &balancer->surrogates[demand];
    *model = (tb_surrogate){.sloped_at = model->sloped_at, .slopes = model->slopes, .era = model->era + 1};
}

typedef struct inquiry {
    tb_balancer *balancer;
    tb_balance_found *found;
    bool *is_given_up, *is_member, *was_met; // for each demand
    int64_t *start;                          // where the search stood when it began on this demand
    size_t most_observed;
    double most_work;
} inquiry;

static bool is_encounter(const inquiry *state, int demand)
{
    return state->balancer->problem->demands[demand].aim_count > 0;
}

static void weigh_all(const inquiry *state)
{
    for (int demand = 0; demand < state->balancer->problem->demand_count; demand++)
        state->balancer->surrogates[demand].weight = state->is_given_up[demand] ? yielding_weight : 1;
}

static void copy_positions(const inquiry *state, int64_t *to, const int64_t *from)
{
    memcpy(to, from, (size_t)state->balancer->problem->knob_count * sizeof *to);
}

static bool has_work_left(inquiry *state)
{
    bool is_spent = state->balancer->observed > state->most_observed || state->balancer->work > state->most_work;
    state->found->is_cut_short |= is_spent;
    return !is_spent && !tb_failed(state->balancer->problem->error);
}

// Leaves the search where it came nearest.
static bool can_meet_members(inquiry *state)
{
    tb_balancer *balancer = state->balancer;
    int count = balancer->problem->demand_count;
    copy_positions(state, balancer->positions, state->start);
    for (int demand = 0; demand < count; demand++)
        balancer->surrogates[demand].weight = state->is_member[demand] || !is_encounter(state, demand);
    bool is_met = tb_descend(balancer, TB_DESCEND_TO_MET);
    for (int demand = 0; demand < count && is_met; demand++)
        is_met = !state->is_member[demand] || !tb_is_missed(balancer, demand);
    weigh_all(state);
    return is_met;
}

// Adds the demands that the members' values have broken, or only the worst of them. Gives how many.
static int add_broken(inquiry *state, bool only_worst)
{
    tb_balancer *balancer = state->balancer;
    int worst = -1, added = 0;
    double most = 0;
    for (int demand = 0; demand < balancer->problem->demand_count; demand++) {
        if (!state->was_met[demand] || state->is_member[demand] || !tb_is_missed(balancer, demand))
            continue;
        double penalty = tb_penalty_at(balancer, demand, balancer->positions);
        worst = penalty > most ? demand : worst;
        most = penalty > most ? penalty : most;
        state->is_member[demand] = !only_worst;
        added++;
    }
    if (worst >= 0)
        state->is_member[worst] = true;
    return only_worst ? worst >= 0 : added;
}

static void name_conflict(inquiry *state, int missed)
{
    tb_arena *arena = state->balancer->arena;
    tb_conflict conflict = {.yielding = missed};
    for (int demand = 0; demand < state->balancer->problem->demand_count; demand++)
        if (state->is_member[demand])
            *TB_PUSH(arena, conflict.demands, conflict.count) = demand;
    *TB_PUSH(arena, state->found->conflicts, state->found->conflict_count) = conflict;
    state->is_given_up[missed] = true;
    weigh_all(state);
}

// The other members are met where the search stands, so the missed one is in every conflict among them.
static void explain(inquiry *state, int missed)
{
    tb_balancer *balancer = state->balancer;
    int count = balancer->problem->demand_count, members = 1;
    copy_positions(state, state->start, balancer->positions);
    for (int demand = 0; demand < count; demand++) {
        state->is_member[demand] = demand == missed;
        state->was_met[demand] =
            is_encounter(state, demand) && !state->is_given_up[demand] && !tb_is_missed(balancer, demand);
    }
    while (has_work_left(state) && can_meet_members(state)) {
        int added = add_broken(state, members < GROWN_SINGLY);
        if (added == 0)
            return;
        members += added;
    }
    for (int demand = 0; demand < count && members > 2; demand++) {
        if (!state->is_member[demand] || demand == missed || !has_work_left(state))
            continue;
        state->is_member[demand] = false;
        state->is_member[demand] = can_meet_members(state);
        members -= !state->is_member[demand];
    }
    copy_positions(state, balancer->positions, state->start);
    name_conflict(state, missed);
}

static bool explain_all(inquiry *state)
{
    bool is_any_missed = false;
    for (int demand = state->balancer->problem->demand_count - 1; demand >= 0; demand--) {
        if (state->is_given_up[demand] || !tb_is_missed(state->balancer, demand))
            continue;
        is_any_missed = true;
        explain(state, demand);
    }
    return is_any_missed;
}

// A demand that was given up may have been met after all.
static void drop_settled(const inquiry *state)
{
    tb_balance_found *found = state->found;
    int kept = 0;
    for (int i = 0; i < found->conflict_count; i++)
        if (tb_is_missed(state->balancer, found->conflicts[i].yielding))
            found->conflicts[kept++] = found->conflicts[i];
    found->conflict_count = kept;
    found->is_cut_short &= kept > 0;
}

bool tb_balancer_search(tb_balancer *balancer, tb_balance_found *found)
{
    const tb_balance_problem *problem = balancer->problem;
    tb_arena *arena = balancer->arena;
    int count = problem->demand_count;
    *found = (tb_balance_found){.positions = balancer->positions};
    inquiry state = {balancer,
                     found,
                     TB_ARRAY(arena, bool, count),
                     TB_ARRAY(arena, bool, count),
                     TB_ARRAY(arena, bool, count),
                     .start = TB_ARRAY(arena, int64_t, problem->knob_count)};
    weigh_all(&state);
    if ((!balancer->has_searched && !tb_descend(balancer, TB_DESCEND_ROUGHLY)) ||
        !tb_descend(balancer, TB_DESCEND_TO_LEAST))
        return false;
    balancer->has_searched = true;
    state.most_observed = balancer->observed + SPARE_SAMPLES + (size_t)count * SAMPLES_A_DEMAND;
    state.most_work = balancer->work + SPARE_WORK + (double)count * WORK_A_DEMAND;
    for (int pass = 0; explain_all(&state); pass++)
        if (pass < MOST_PASSES && !tb_descend(balancer, TB_DESCEND_TO_LEAST))
            return false;
    drop_settled(&state);
    return !tb_failed(problem->error);
}
