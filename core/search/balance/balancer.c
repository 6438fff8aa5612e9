// A balance descends on all its constraints at once (descent.c), and then asks why any is still missed. That constraint
// is met by itself, and those that this breaks are added to it, until the group either breaks no other, which is a way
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
    SAMPLES_A_CONSTRAINT = 100,
    SPARE_SAMPLES = 3000,
    WORK_A_CONSTRAINT = 200000,
    SPARE_WORK = 30000000
}; // for explaining conflicts

static const double yielding_weight = 5e-4;

// Raises or lowers variables until the orders hold. Lowering starts from where the search will; raising cannot then
// fail unless the bounds leave no way.
static bool put_in_order(tb_balancer *balancer)
{
    const tb_balance_problem *problem = balancer->problem;
    for (int raises = 0; raises < 2; raises++) {
        for (bool has_moved = true; has_moved;) {
            has_moved = false;
            for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
                if (problem->constraints[constraint].response_count ||
                    !tb_penalty_of_order(balancer, constraint, balancer->positions))
                    continue;
                const int *pair = problem->constraints[constraint].variables;
                const tb_decision_variable *moved = &problem->variables[pair[raises]];
                double other =
                    tb_position_value(&problem->variables[pair[!raises]], balancer->positions[pair[!raises]]);
                int64_t to = tb_position_at_least(moved, other);
                if (raises && to == moved->count)
                    return false;
                if (!raises && to > 0 && tb_position_value(moved, to) > other)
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
                              TB_ARRAY(arena, int64_t, problem->variable_count),
                              TB_ARRAY(arena, tb_decision_variable_state, problem->variable_count),
                              TB_ARRAY(arena, tb_surrogate, problem->constraint_count),
                              .table = TB_ARRAY(arena, tb_observation *, FIRST_TABLE_SIZE),
                              .table_size = FIRST_TABLE_SIZE};
    for (int variable = 0; variable < problem->variable_count; variable++)
        balancer->positions[variable] = problem->variables[variable].home;
    for (int constraint = 0; constraint < problem->constraint_count; constraint++) {
        const tb_constraint *own = &problem->constraints[constraint];
        balancer->surrogates[constraint].slopes = TB_ARRAY(arena, double, own->response_count * own->variable_count);
        for (int i = 0; i < own->variable_count; i++) {
            tb_decision_variable_state *state = &balancer->variables[own->variables[i]];
            *TB_PUSH(arena, state->links, state->link_count) = (tb_link){constraint, i};
        }
    }
    return put_in_order(balancer) ? balancer : NULL;
}

double tb_balancer_measurements_left(const tb_balancer *balancer)
{
    return balancer->measurements_left;
}

void tb_balancer_forget(tb_balancer *balancer, int constraint)
{
    tb_surrogate *model = &balancer->surrogates[constraint];
    *model = (tb_surrogate){.sloped_at = model->sloped_at, .slopes = model->slopes, .epoch = model->epoch + 1};
}

typedef struct conflict_search {
    tb_balancer *balancer;
    tb_balance_found *found;
    bool *is_given_up, *is_member, *was_met; // for each constraint
    int64_t *start;                          // where the search stood when it began on this constraint
    size_t most_observed;
    double most_work;
} conflict_search;

static bool is_encounter(const conflict_search *state, int constraint)
{
    return state->balancer->problem->constraints[constraint].response_count > 0;
}

static void weigh_all(const conflict_search *state)
{
    for (int constraint = 0; constraint < state->balancer->problem->constraint_count; constraint++)
        state->balancer->surrogates[constraint].weight = state->is_given_up[constraint] ? yielding_weight : 1;
}

static void copy_positions(const conflict_search *state, int64_t *to, const int64_t *from)
{
    memcpy(to, from, (size_t)state->balancer->problem->variable_count * sizeof *to);
}

static bool has_work_left(conflict_search *state)
{
    bool is_spent = state->balancer->observed > state->most_observed || state->balancer->work > state->most_work;
    state->found->is_cut_short |= is_spent;
    return !is_spent && !tb_failed(state->balancer->problem->error);
}

// Leaves the search where it came nearest.
static bool can_meet_members(conflict_search *state)
{
    tb_balancer *balancer = state->balancer;
    int count = balancer->problem->constraint_count;
    copy_positions(state, balancer->positions, state->start);
    for (int constraint = 0; constraint < count; constraint++)
        balancer->surrogates[constraint].weight = state->is_member[constraint] || !is_encounter(state, constraint);
    bool is_met = tb_descend(balancer, TB_DESCEND_TO_MET);
    for (int constraint = 0; constraint < count && is_met; constraint++)
        is_met = !state->is_member[constraint] || !tb_is_missed(balancer, constraint);
    weigh_all(state);
    return is_met;
}

// Adds the constraints that the members' values have broken, or only the worst of them. Gives how many.
static int add_broken(conflict_search *state, bool only_worst)
{
    tb_balancer *balancer = state->balancer;
    int worst = -1, added = 0;
    double most = 0;
    for (int constraint = 0; constraint < balancer->problem->constraint_count; constraint++) {
        if (!state->was_met[constraint] || state->is_member[constraint] || !tb_is_missed(balancer, constraint))
            continue;
        double penalty = tb_penalty_at(balancer, constraint, balancer->positions);
        worst = penalty > most ? constraint : worst;
        most = penalty > most ? penalty : most;
        state->is_member[constraint] = !only_worst;
        added++;
    }
    if (worst >= 0)
        state->is_member[worst] = true;
    return only_worst ? worst >= 0 : added;
}

static void name_conflict(conflict_search *state, int missed)
{
    tb_arena *arena = state->balancer->arena;
    tb_conflict conflict = {.yielding = missed};
    for (int constraint = 0; constraint < state->balancer->problem->constraint_count; constraint++)
        if (state->is_member[constraint])
            *TB_PUSH(arena, conflict.constraints, conflict.count) = constraint;
    *TB_PUSH(arena, state->found->conflicts, state->found->conflict_count) = conflict;
    state->is_given_up[missed] = true;
    weigh_all(state);
}

// The other members are met where the search stands, so the missed one is in every conflict among them.
static void explain(conflict_search *state, int missed)
{
    tb_balancer *balancer = state->balancer;
    int count = balancer->problem->constraint_count, members = 1;
    copy_positions(state, state->start, balancer->positions);
    for (int constraint = 0; constraint < count; constraint++) {
        state->is_member[constraint] = constraint == missed;
        state->was_met[constraint] =
            is_encounter(state, constraint) && !state->is_given_up[constraint] && !tb_is_missed(balancer, constraint);
    }
    while (has_work_left(state) && can_meet_members(state)) {
        int added = add_broken(state, members < GROWN_SINGLY);
        if (added == 0)
            return;
        members += added;
    }
    for (int constraint = 0; constraint < count && members > 2; constraint++) {
        if (!state->is_member[constraint] || constraint == missed || !has_work_left(state))
            continue;
        state->is_member[constraint] = false;
        state->is_member[constraint] = can_meet_members(state);
        members -= !state->is_member[constraint];
    }
    copy_positions(state, balancer->positions, state->start);
    name_conflict(state, missed);
}

static bool explain_all(conflict_search *state)
{
    bool is_any_missed = false;
    for (int constraint = state->balancer->problem->constraint_count - 1; constraint >= 0; constraint--) {
        if (state->is_given_up[constraint] || !tb_is_missed(state->balancer, constraint))
            continue;
        is_any_missed = true;
        explain(state, constraint);
    }
    return is_any_missed;
}

// A constraint that was given up may have been met after all.
static void drop_settled(const conflict_search *state)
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
    int count = problem->constraint_count;
    *found = (tb_balance_found){.positions = balancer->positions};
    conflict_search state = {balancer,
                             found,
                             TB_ARRAY(arena, bool, count),
                             TB_ARRAY(arena, bool, count),
                             TB_ARRAY(arena, bool, count),
                             .start = TB_ARRAY(arena, int64_t, problem->variable_count)};
    weigh_all(&state);
    if ((!balancer->has_searched && !tb_descend(balancer, TB_DESCEND_ROUGHLY)) ||
        !tb_descend(balancer, TB_DESCEND_TO_LEAST))
        return false;
    balancer->has_searched = true;
    state.most_observed = balancer->observed + SPARE_SAMPLES + (size_t)count * SAMPLES_A_CONSTRAINT;
    state.most_work = balancer->work + SPARE_WORK + (double)count * WORK_A_CONSTRAINT;
    for (int pass = 0; explain_all(&state); pass++)
        if (pass < MOST_PASSES && !tb_descend(balancer, TB_DESCEND_TO_LEAST))
            return false;
    drop_settled(&state);
    return !tb_failed(problem->error);
}
