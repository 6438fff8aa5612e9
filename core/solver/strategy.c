// Backward induction. A sweep that takes every option of every choice finds the states, and keeps each set of them as
// it leaves its junction. Sets lead only to later sets, so going through them in reverse gives each state its worth.
#include "solver/strategy.h"

#include "base/memory.h"
#include "solver/walk.h"

// Options this close are equal but for rounding.
static const double same_worth = 1e-12;

static void add_worth(tb_solver *solver, tb_ref at)
{
    const tb_path *path = &solver->path;
    double worth = path->registers[solver->program->outputs[0].value];
    if (at < solver->program->node_count) {
        const tb_states *valued = &solver->junctions[at]->waiting;
        int position = tb_states_find(valued, solver->key);
        worth = position < 0 ? 0 : valued->numbers[position];
    }
    solver->worths[path->option] += path->weight * worth;
    solver->options |= 1U << path->option;
}

static bool record(tb_solver *solver, tb_states *choices, const uint64_t *key, int option)
{
    int position = tb_states_add(choices, key, &solver->bytes_left);
    if (position >= 0)
        choices->numbers[position] = option;
    return position >= 0 || tb_too_many_states(solver);
}

static bool value_state(tb_solver *solver, tb_stage *stage, int position, tb_strategy *strategy)
{
    const uint64_t *key = tb_state_at(&stage->states, position);
    solver->options = 0;
    solver->path.option = 0;
    if (!tb_walk(solver, stage->at, key, 1, add_worth))
        return false;
    int best = solver->options ? __builtin_ctz(solver->options) : 0, first = best;
    TB_EACH_BIT (option, solver->options)
        best = solver->worths[option] > solver->worths[best] + same_worth ? option : best;
    stage->states.numbers[position] = solver->worths[best];
    TB_EACH_BIT (option, solver->options)
        solver->worths[option] = 0;
    // The first option is what a state with no entry takes.
    strategy->choices[stage->at].words = stage->states.words;
    return best == first || record(solver, &strategy->choices[stage->at], key, best);
}

// A junction's `waiting` now holds the set that was next to leave it, with worths for numbers.
static bool value_stage(tb_solver *solver, tb_stage *stage, tb_strategy *strategy)
{
    for (int i = 0; i < stage->states.count; i++)
        if (stage->states.numbers[i] > 0 && !value_state(solver, stage, i, strategy))
            return false;
    tb_states *valued = &solver->junctions[stage->at]->waiting;
    tb_states_clear(valued, &solver->bytes_left);
    *valued = stage->states;
    stage->states = (tb_states){0};
    return true;
}

bool tb_find_strategy(tb_solver *solver, tb_solving *solving, tb_strategy *strategy, tb_error *error)
{
    tb_solving exploring = {solving->budget, .runtime = solving->runtime};
    strategy->count = solver->program->node_count;
    strategy->choices = TB_ARRAY(solver->arena, tb_states, strategy->count);
    solver->keeps_stages = true;
    bool fine = tb_solve(solver, &exploring, error);
    solver->keeps_stages = false;
    for (; solver->stage_count; solver->stage_count--) {
        tb_stage *stage = &solver->stages[solver->stage_count - 1];
        fine = fine && value_stage(solver, stage, strategy);
        tb_states_clear(&stage->states, &solver->bytes_left);
    }
    solver->stages = NULL;
    solver->solving = solving;
    solving->budget.steps = solver->path.steps_left;
    tb_clear_junctions(solver);
    return fine;
}

void tb_release_strategy(tb_strategy *strategy)
{
    double bytes = 0;
    for (int i = 0; i < strategy->count; i++)
        tb_states_clear(&strategy->choices[i], &bytes);
    *strategy = (tb_strategy){0};
}
