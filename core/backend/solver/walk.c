#include "backend/solver/walk.h"

#include "backend/solver/strategy.h"
#include "base/fail.h"
#include "base/memory.h"

// Packing and finding a state costs about as much as this many nodes, and one more for each value in it.
static const double steps_an_arrival = 12, steps_between_polls = 1e5;

bool tb_too_many_states(tb_solver *solver)
{
    return tb_path_give_up(&solver->path, "play can be in too many different states to keep them all");
}

static tb_ref limited_loop_around(const tb_program *program, tb_ref at)
{
    for (tb_ref end = at; end < program->node_count; end++)
        if (program->nodes[end].op == TB_OP_AGAIN && program->nodes[end].count && program->nodes[end].partner < at)
            return end;
    return 0;
}

int tb_pass_at(const tb_solver *solver, tb_ref at)
{
    return solver->passes[solver->junctions[at]->loop];
}

static tb_junction *junction_at(tb_solver *solver, tb_ref at)
{
    if (!solver->junctions[at]) {
        tb_junction *junction = solver->junctions[at] = TB_NEW(solver->arena, tb_junction);
        junction->layout = tb_layout_at(&solver->liveness, at, solver->arena);
        junction->waiting.words = junction->known.words = junction->layout->words;
        junction->waiting.has_moments = true;
        junction->loop = solver->has_choices ? limited_loop_around(solver->program, at) : 0;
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

bool tb_take_steps(tb_solver *solver, double steps)
{
    tb_path *path = &solver->path;
    path->steps_left -= steps;
    if (path->steps_left < solver->next_poll) {
        solver->next_poll = path->steps_left > steps_between_polls ? path->steps_left - steps_between_polls : 0;
        if (path->steps_left < 0)
            tb_path_too_long(path);
        if (solver->solving->runtime)
            tb_may_continue(solver->solving->runtime, path->error);
    }
    return !path->error->code[0];
}

bool tb_walk(tb_solver *solver, tb_ref from, const uint64_t *key, double weight, tb_arrival *arrive)
{
    tb_path *path = &solver->path;
    bool fine = true;
    const tb_strategy *strategy = solver->solving->strategy;
    if (solver->program->nodes[from].op == TB_OP_CHOICE)
        path->plan = strategy ? tb_option_of(strategy, from, key, tb_pass_at(solver, from)) : TB_EVERY_OPTION;
    do {
        if (key)
            tb_unpack(solver->junctions[from]->layout, key, path->registers);
        path->weight = weight;
        tb_ref at = run_to_merge(solver, from);
        if (at != TB_PATH_LOST)
            arrive(solver, at);
        fine = tb_take_steps(solver, steps_an_arrival);
        path->fork_count *= fine;
    } while (tb_path_next(path));
    return fine;
}
