#include "solver/walk.h"

#include "base/fail.h"
#include "base/memory.h"
#include "solver/strategy.h"

// Packing and finding a state costs about as much as this many nodes, and one more for each value in it.
static const double steps_an_arrival = 12, steps_between_polls = 1e5;

bool tb_too_many_states(tb_solver *solver)
{
    return tb_path_give_up(&solver->path, "play can be in too many different states to keep them all");
}

static tb_junction *junction_at(tb_solver *solver, tb_ref at)
{
    if (!solver->junctions[at]) {
        tb_junction *junction = solver->junctions[at] = TB_NEW(solver->arena, tb_junction);
        junction->layout = tb_layout_at(&solver->liveness, at, solver->arena);
        junction->waiting.words = junction->layout->words;
        solver->path.steps_left -= at + solver->program->cell_count;
        solver->bytes_left -= 4.0 * junction->layout->slot_count * sizeof(tb_slot);
    }
    return solver->junctions[at];
}

static bool holds_a_slope(const tb_path *path, const tb_layout *layout)
{
    for (int i = 0; path->fraction_count && i < layout->slot_count; i++)
        if (path->slopes[layout->slots[i].source].slope != 0)
            return true;
    return false;
}

// A state with an open fraction in it cannot be merged, so the way goes on until that has been rounded or compared.
static tb_ref run_to_merge(tb_solver *solver, tb_ref at)
{
    tb_path *path = &solver->path;
    for (;;) {
        at = tb_path_run(path, at);
        if (at == TB_PATH_LOST || at == solver->program->node_count)
            return at;
        const tb_layout *layout = junction_at(solver, at)->layout;
        if (!holds_a_slope(path, layout)) {
            path->steps_left -= layout->slot_count;
            tb_pack(layout, path->registers, solver->key);
            return at;
        }
        if (solver->program->nodes[at].op == TB_OP_AGAIN || solver->program->nodes[at].op == TB_OP_CHOICE)
            return tb_path_not_linear(path), TB_PATH_LOST;
    }
}

static bool may_go_on(tb_solver *solver)
{
    tb_path *path = &solver->path;
    path->steps_left -= steps_an_arrival;
    if (path->steps_left < solver->next_poll) {
        solver->next_poll = path->steps_left > steps_between_polls ? path->steps_left - steps_between_polls : 0;
        if (path->steps_left < 0)
            tb_path_too_long(path);
        if (solver->solving->runtime)
            tb_may_continue(solver->solving->runtime, path->error);
    }
    return !path->error->code[0];
}

static int planned_option(const tb_solver *solver, tb_ref at, const uint64_t *key)
{
    const tb_strategy *strategy = solver->solving->strategy;
    if (!strategy)
        return TB_EVERY_OPTION;
    int position = tb_states_find(&strategy->choices[at], key);
    return position < 0 ? TB_FIRST_OPTION : (int)strategy->choices[at].numbers[position];
}

bool tb_walk(tb_solver *solver, tb_ref from, const uint64_t *key, double weight, tb_arrival *arrive)
{
    tb_path *path = &solver->path;
    bool fine = true;
    if (solver->program->nodes[from].op == TB_OP_CHOICE)
        path->plan = planned_option(solver, from, key);
    do {
        if (key)
            tb_unpack(solver->junctions[from]->layout, key, path->registers);
        path->weight = weight;
        tb_ref at = run_to_merge(solver, from);
        if (at != TB_PATH_LOST)
            arrive(solver, at);
        fine = may_go_on(solver);
        path->fork_count *= fine;
    } while (tb_path_next(path));
    return fine;
}
