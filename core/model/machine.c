#include "model/machine.h"

#include <string.h>

#include "backend/learner/agent.h"
#include "backend/sampler/batch.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/kind.h"

// A step takes a few nanoseconds.
static const tb_budget budgets[] = {
    [TB_EFFORT_QUICK] = {.steps = 2e8, .states = 6e4, .bytes = 64e6},
    [TB_EFFORT_FULL] = {.steps = 2e9, .states = 4e5, .bytes = 200e6},
};

// The lanes of the sampler play a trial of ordinary length in about this many steps for each node of the program.
static const double steps_a_sampled_node = 0.4;

// In multiples of the cost of sampling: what an exact answer is worth, and what is spent before asking whether it fits.
static const double worth_of_exactness = 4, first_look = 0.02;

typedef struct counting {
    const tb_machine *machine;
    double *counters;
} counting;

// What samples best play, in the place of a batch.
typedef struct player {
    tb_solver *solver;
    tb_solving solving;
} player;

// What samples a program with learned units.
typedef struct learned_batch {
    tb_batch *batch;
    tb_agent *agent;
} learned_batch;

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
    tb_release_strategy(&machine->strategy);
    tb_builder_end(&machine->builder);
    tb_arena_free(machine->arena);
    machine->arena = NULL;
    machine->schedule = NULL;
    machine->played = NULL;
    machine->network = NULL;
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

static tb_solving solving_for(const tb_program *program, tb_budget budget, const tb_runtime *runtime, tb_arena *arena)
{
    return (tb_solving){budget, runtime, .chances = TB_ARRAY(arena, double, program->output_count),
                        TB_ARRAY(arena, double, program->output_count)};
}

// Sampling is no way out here, so the failure must not be one that `auto` takes for a cue to try it.
static bool explain_need_of_exact(tb_error *error, tb_arena *arena)
{
    if (!tb_failed_with(error, TB_ERROR_NOT_EXACT))
        return false;
    const char *reason = tb_format(arena, "%s", error->message);
    *error = (tb_error){0};
    return tb_fail(error, TB_ERROR_OPTIMAL, "scenario.player",
                   "`optimal` play needs the exact solver, and this does not fit it: %s. Use less HP, fewer units, "
                   "a lower max_turns, or a policy of rules",
                   reason);
}

static bool solve_best_play(tb_solver *solver, tb_solving *solving, tb_arena *arena, tb_error *error)
{
    tb_strategy strategy = {0};
    bool solved = tb_solve_best_play(solver, solving, &strategy, error);
    solving->strategy = NULL;
    tb_release_strategy(&strategy);
    return solved || explain_need_of_exact(error, arena);
}

// The plain duel comes here only at odd values that the race cannot take, which must not cost a tune its exactness.
static void keep_within_allowance(const tb_model *model, const tb_program *program, tb_solving *solving)
{
    tb_work_allowance allowance = model->allowance;
    if (allowance.trials == 0)
        return;
    if (tb_model_plain_duel(model, &(tb_plain_duel){0}, &(tb_error){0}))
        allowance.work = INFINITY;
    double sampling = allowance.trials * program->node_count * steps_a_sampled_node;
    solving->budget.steps = floor(fmin(solving->budget.steps, fmax(allowance.work, worth_of_exactness * sampling)));
    solving->first_forecast = first_look * sampling;
}

bool tb_machine_solve(const tb_machine *machine, tb_model *model, tb_effort effort, const tb_runtime *runtime,
                      tb_figure *figures, double *counters, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_pruning pruning = {.audience = TB_FOR_PARTS | (machine->audience & TB_FOR_DETAIL)};
    tb_program program = tb_prune(&machine->builder.program, pruning, arena);
    bool chooses = tb_contains(&program, TB_OP_CHOICE);
    counting into = {machine, counters};
    tb_solving solving = solving_for(&program, budgets[chooses ? TB_EFFORT_FULL : effort], runtime, arena);
    if (!chooses && effort == TB_EFFORT_QUICK)
        keep_within_allowance(model, &program, &solving);
    double steps = solving.budget.steps;
    solving.notes = solving.passes = listener_for(&into);
    tb_solver *solver = tb_solver_new(&program, arena);
    bool solved = chooses ? solve_best_play(solver, &solving, arena, error) : tb_solve(solver, &solving, error);
    for (int i = 0; solved && i < model->measure_count; i++)
        figures[i] = tb_exact_figure(solving.chances[i], solving.sums[i], model->measures[i].kind);
    model->horizon.is_in_reach = solving.possible >> model->horizon.timeouts & 1;
    model->horizon.states = solving.states;
    model->work = steps - solving.budget.steps;
    if (!solved && counters)
        memset(counters, 0, (size_t)model->counter_count * sizeof *counters);
    tb_arena_free(arena);
    return solved;
}

// A replay's notes are kept whoever listens, since the draws that only they need shift the luck of the rest.
static bool prepare_best_play(tb_machine *machine, const tb_runtime *runtime, tb_error *error)
{
    tb_program *program = TB_NEW(machine->arena, tb_program);
    *program = tb_prune(&machine->builder.program,
                        (tb_pruning){.audience = TB_FOR_PARTS | TB_FOR_REPLAY | machine->audience}, machine->arena);
    tb_solving solving = {budgets[TB_EFFORT_FULL], .runtime = runtime};
    tb_release_strategy(&machine->strategy);
    if (!tb_solve_best_play(tb_solver_new(program, machine->arena), &solving, &machine->strategy, error))
        return explain_need_of_exact(error, machine->arena);
    machine->played = program;
    return true;
}

bool tb_machine_prepare(tb_machine *machine, const tb_runtime *runtime, tb_error *error)
{
    if (machine->schedule || machine->played)
        return true;
    if (tb_contains(&machine->builder.program, TB_OP_CHOICE))
        return prepare_best_play(machine, runtime, error);
    tb_arena *scratch = tb_arena_new();
    tb_program program =
        tb_prune(&machine->builder.program, (tb_pruning){machine->audience, .keep_naming = true}, scratch);
    machine->schedule = machine->is_for_training ? tb_make_training_schedule(&program, machine->arena, error)
                                                 : tb_make_schedule(&program, machine->arena, error);
    tb_arena_free(scratch);
    return machine->schedule != NULL;
}

void *tb_machine_new_sampler(const tb_machine *machine, const tb_runtime *runtime, tb_arena *arena)
{
    if (machine->network) {
        learned_batch *made = TB_NEW(arena, learned_batch);
        *made = (learned_batch){tb_batch_new(machine->schedule, runtime, arena),
                                tb_agent_new(machine->schedule->lanes, runtime->kernel, arena)};
        return made;
    }
    if (machine->schedule)
        return tb_batch_new(machine->schedule, runtime, arena);
    player *made = TB_NEW(arena, player);
    *made = (player){tb_solver_new(machine->played, arena),
                     solving_for(machine->played, (tb_budget){INFINITY, INFINITY, INFINITY}, runtime, arena)};
    made->solving.strategy = &machine->strategy;
    return made;
}

static bool play_best(const tb_machine *machine, player *best, const tb_trials *trials, tb_error *error)
{
    tb_solving *solving = &best->solving;
    solving->notes = trials->notes;
    solving->budget.steps = budgets[TB_EFFORT_FULL].steps;
    memset(trials->tallies, 0, (size_t)machine->played->output_count * sizeof *trials->tallies);
    for (int trial = 0; trial < trials->count; trial++) {
        if (!tb_may_continue(solving->runtime, error) ||
            !tb_play_out(best->solver, solving, trials->seed, trials->first + (uint64_t)trial, error))
            return false;
        for (int i = 0; i < machine->played->output_count; i++)
            tb_tally_merge(&trials->tallies[i], (tb_tally){solving->chances[i], solving->sums[i], 0});
        if (trials->values)
            trials->values[trial] = solving->chances[trials->watched] > 0 ? solving->sums[trials->watched] : NAN;
    }
    return true;
}

static bool play_learned(const tb_machine *machine, const learned_batch *sampler, tb_trials trials, tb_error *error)
{
    tb_player hooks = tb_agent_player(sampler->agent, machine->network, NULL);
    trials.player = &hooks;
    return tb_batch_run(sampler->batch, &trials, error);
}

static bool run_trials(const tb_machine *machine, void *sampler, const tb_trials *trials, tb_error *error)
{
    if (machine->network)
        return play_learned(machine, sampler, *trials, error);
    return machine->schedule ? tb_batch_run(sampler, trials, error) : play_best(machine, sampler, trials, error);
}

bool tb_machine_sample(const tb_machine *machine, void *sampler, const tb_block *block, tb_error *error)
{
    counting into = {machine, block->counters};
    tb_trials trials = {block->seed,   block->first_trial,          block->trials, block->tallies, block->watched,
                        block->values, .notes = listener_for(&into)};
    return run_trials(machine, sampler, &trials, error);
}

bool tb_machine_replay(const tb_machine *machine, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                       tb_listener notes, tb_error *error)
{
    tb_arena *arena = tb_arena_new();
    tb_trials one = {seed, trial, 1, TB_ARRAY(arena, tb_tally, machine->builder.program.output_count), .notes = notes};
    bool played = run_trials(machine, tb_machine_new_sampler(machine, runtime, arena), &one, error);
    tb_arena_free(arena);
    return played;
}
