#include "model/machine.h"

#include <string.h>

#include "base/memory.h"
#include "sampler/batch.h"
#include "solver/solver.h"

// A step takes a few nanoseconds. A fight with many units passes the quick limit on states within its first turns,
// which is what lets `auto` turn to sampling in milliseconds.
static const tb_budget budgets[] = {
    [TB_EFFORT_QUICK] = {.steps = 2e8, .states = 6e4, .bytes = 24e6},
    [TB_EFFORT_FULL] = {.steps = 2e9, .states = 2e6, .bytes = 150e6},
};

typedef struct counting {
    const tb_machine *machine;
    double *counters;
} counting;

static void count_note(void *context, int what, const double *figures, double weight)
{
    const counting *into = context;
    into->machine->count(into->machine->context, what, figures, weight, into->counters);
}

static tb_listener listener_for(counting *into)
{
    return (tb_listener){into->machine->count && into->counters ? count_note : NULL, into};
}

void tb_machine_release(tb_machine *machine)
{
    tb_builder_end(&machine->builder);
    tb_arena_free(machine->arena);
    machine->arena = NULL;
    machine->schedule = NULL;
}

tb_builder *tb_machine_begin(tb_machine *machine, tb_error *error)
{
    tb_machine_release(machine);
    machine->arena = tb_arena_new();
    tb_builder_begin(&machine->builder, machine->arena, error);
    return &machine->builder;
}

tb_figure tb_exact_figure(double chance, double sum, tb_measure_kind kind)
{
    double mean = chance >= TB_RAREST ? sum / chance : NAN;
    return (tb_figure){kind != TB_MEASURE_MEAN && mean > 1 ? 1 : mean, NAN, NAN, fmin(chance, 1)};
}

bool tb_machine_solve(const tb_machine *machine, tb_model *model, tb_effort effort, const tb_runtime *runtime,
                      tb_figure *figures, double *counters, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_program program = tb_prune(&machine->builder.program, (tb_pruning){.keep_notes = machine->count != NULL}, arena);
    counting into = {machine, counters};
    tb_solving solving = {budgets[effort], runtime, listener_for(&into),
                          .chances = TB_ARRAY(arena, double, model->measure_count)};
    solving.sums = TB_ARRAY(arena, double, model->measure_count);
    bool solved = tb_solve(tb_solver_new(&program, arena), &solving, error);
    for (int i = 0; solved && i < model->measure_count; i++)
        figures[i] = tb_exact_figure(solving.chances[i], solving.sums[i], model->measures[i].kind);
    model->work = budgets[effort].steps - solving.budget.steps;
    if (!solved && counters)
        memset(counters, 0, (size_t)model->counter_count * sizeof *counters);
    tb_arena_free(arena);
    return solved;
}

bool tb_machine_prepare(tb_machine *machine, tb_error *error)
{
    if (!machine->schedule) {
        tb_program program = tb_prune(&machine->builder.program, (tb_pruning){true, true}, machine->arena);
        machine->schedule = tb_make_schedule(&program, machine->arena, error);
    }
    return machine->schedule != NULL;
}

void *tb_machine_new_sampler(const tb_machine *machine, const tb_runtime *runtime, tb_arena *arena)
{
    return tb_batch_new(machine->schedule, runtime, arena);
}

bool tb_machine_sample(const tb_machine *machine, void *sampler, const tb_block *block, tb_error *error)
{
    counting into = {machine, block->counters};
    tb_trials trials = {block->seed,    block->first_trial, block->trials,      block->tallies,
                        block->watched, block->values,      listener_for(&into)};
    return tb_batch_run(sampler, &trials, error);
}
