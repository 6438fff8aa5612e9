#include "games/adventure/routine.h"

#include <stdlib.h>

#include "backend/solver/solver.h"
#include "base/fail.h"
#include "base/memory.h"
#include "formula/syntax.h"
#include "ir/operation.h"

static const tb_budget budget_for_a_routine = {.steps = 1e7, .states = 5e4, .bytes = 16e6};
static const double steps_between_polls = 1e5, steps_to_start_a_solver = 1000;

typedef struct stream {
    uint64_t random_key;
    uint32_t drawn;
} stream;

bool tb_add_slots(tb_slot_set *set, const tb_slot_set *more)
{
    uint64_t added = 0;
    for (int i = 0; i < TB_COUNT(set->words); i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added != 0;
}

bool tb_share_a_slot(const tb_slot_set *left, const tb_slot_set *right)
{
    uint64_t shared = 0;
    for (int i = 0; i < TB_COUNT(left->words); i++)
        shared |= left->words[i] & right->words[i];
    return shared != 0;
}

bool tb_count_steps(tb_evaluation_context *runner, double steps)
{
    runner->steps += steps;
    if (runner->runtime && runner->steps > runner->next_poll) {
        runner->next_poll = runner->steps + steps_between_polls;
        tb_may_continue(runner->runtime, runner->error);
    }
    return !runner->error->code[0];
}

static double fraction(stream *from)
{
    return (double)(tb_random_bits(from->random_key, from->drawn++, 0) >> 11) * 0x1p-53;
}

static int rising(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static double roll_dice(stream *from, int count, double sides, int keep)
{
    int faces[TB_MOST_REPEATS];
    for (int i = 0; i < count; i++)
        faces[i] = 1 + (int)(fraction(from) * sides);
    if (keep)
        qsort(faces, (size_t)count, sizeof *faces, rising);
    double sum = 0;
    for (int i = 0; i < count; i++)
        if (!keep || (keep > 0 ? i >= count - keep : i < -keep))
            sum += faces[i];
    return sum;
}

// Routines are never folded and make no choices, so these are all their draws.
static double draw(stream *from, const tb_node *node, double x, double y)
{
    switch (node->op) {
    case TB_OP_CHANCE:
        return fraction(from) < x;
    case TB_OP_BELOW:
        return floor(fraction(from) * x);
    case TB_OP_DICE:
        return roll_dice(from, (int)x, y, node->count);
    default:
        return fraction(from);
    }
}

static double *cell_of(const tb_program *program, double *registers, const tb_node *node, double index)
{
    const tb_variable *variable = &program->variables[node->variable];
    return &registers[program->node_count + variable->first_cell + tb_safe_index(index, variable->count)];
}

// Runs a node that is not pure, and gives the last node that it has dealt with.
static tb_ref take_effect(tb_evaluation_context *runner, const tb_program *program, tb_ref at, stream *from)
{
    const tb_node *node = &program->nodes[at];
    double *registers = runner->registers;
    double first = registers[node->in[0]], x = registers[node->in[1]], y = registers[node->in[2]];
    switch (node->op) {
    case TB_OP_LOAD:
        registers[at] = *cell_of(program, registers, node, first);
        return at;
    case TB_OP_STORE:
        if (first != 0)
            *cell_of(program, registers, node, x) = y;
        return at;
    case TB_OP_FAIL:
        if (first != 0)
            tb_raise(node->failure, x, runner->error);
        return first != 0 ? program->node_count : at;
    case TB_OP_IF:
        return first != 0 ? at : node->partner;
    case TB_OP_LOOP:
        return *cell_of(program, registers, node, 0) != 0 ? at : node->partner;
    case TB_OP_AGAIN:
        return *cell_of(program, registers, node, 0) != 0 ? node->partner : at;
    default:
        registers[at] = tb_is_draw(node->op) && first != 0 ? draw(from, node, x, y) : node->range.low;
        return at;
    }
}

static bool is_input(const tb_node *node)
{
    return node->op == TB_OP_CONSTANT && node->count > 0;
}

bool tb_run_routine(tb_evaluation_context *runner, const tb_routine *routine, const double *inputs, uint64_t random_key,
                    double *outputs)
{
    const tb_program *program = &routine->program;
    double *registers = runner->registers;
    stream from = {random_key, 0};
    int steps = 0;
    for (tb_ref at = 0; at < program->node_count; at++) // some are used outside a region that is skipped
        if (program->nodes[at].op == TB_OP_CONSTANT)
            registers[at] =
                is_input(&program->nodes[at]) ? inputs[program->nodes[at].count - 1] : program->nodes[at].range.low;
    for (tb_ref at = 0; at < program->node_count; at++, steps++) {
        const tb_node *node = &program->nodes[at];
        if (!tb_is_pure(node->op))
            at = take_effect(runner, program, at, &from);
        else if (node->op != TB_OP_CONSTANT)
            registers[at] = tb_operate(node, registers[node->in[0]], registers[node->in[1]], registers[node->in[2]]);
    }
    for (int i = 0; i < program->output_count; i++)
        outputs[i] = registers[program->outputs[i].value];
    return tb_count_steps(runner, program->node_count + steps + 4.0 * from.drawn);
}

// Each call has a solver of its own, so whether a routine fits never depends on what its thread was asked before.
bool tb_list_endings(tb_evaluation_context *runner, const tb_routine *routine, const double *inputs,
                     tb_listener endings)
{
    if (!routine->draws) {
        double outputs[TB_MOST_SLOTS];
        if (!tb_run_routine(runner, routine, inputs, 0, outputs))
            return false;
        endings.hear(endings.context, 0, outputs, 1);
        return !tb_failed(runner->error);
    }
    tb_arena *arena = tb_arena_new();
    tb_program program = routine->program;
    program.nodes = tb_arena_copy(arena, program.nodes, (size_t)program.node_count, sizeof(tb_node));
    for (tb_node *node = program.nodes; node < program.nodes + program.node_count; node++)
        if (is_input(node))
            node->range.low = node->range.high = inputs[node->count - 1];
    tb_solving solving = {budget_for_a_routine, runner->runtime, .endings = endings};
    tb_solve(tb_solver_new(&program, arena), &solving, runner->error);
    tb_arena_free(arena);
    return tb_count_steps(runner, steps_to_start_a_solver + budget_for_a_routine.steps - solving.budget.steps);
}
