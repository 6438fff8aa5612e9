#include "games/contest/recipe.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "ir/operation.h"
#include "math/statistics.h"

static const double work_between_polls = 2e5;

tb_worktop tb_worktop_new(int nodes, int cells, const tb_runtime *runtime, tb_arena *arena)
{
    return (tb_worktop){.registers = TB_ARRAY(arena, double, nodes),
                        .cells = TB_ARRAY(arena, double, cells),
                        .faces = TB_ARRAY(arena, int, TB_MOST_REPEATS),
                        .runtime = runtime};
}

bool tb_count_work(tb_worktop *worktop, double steps)
{
    worktop->work += steps;
    if (worktop->work < work_between_polls)
        return !worktop->error->code[0];
    worktop->work = 0;
    return !tb_failed(worktop->error) && tb_may_continue(worktop->runtime, worktop->error);
}

double tb_liking(double taste)
{
    return taste == floor(taste) || fabs(taste) < 1e-11 || fabs(taste) >= 1e11 ? taste : tb_round_digits(taste);
}

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static double roll(tb_worktop *worktop, uint64_t random_key, int count, double sides, int keep)
{
    int *faces = worktop->faces;
    for (int die = 0; die < count; die++)
        faces[die] = 1 + (int)(tb_random_key_fraction(tb_derive(random_key, (uint64_t)die)) * sides);
    if (keep)
        qsort(faces, (size_t)count, sizeof *faces, ascending);
    double total = 0;
    for (int die = keep > 0 ? count - keep : 0; die < (keep < 0 ? -keep : count); die++)
        total += faces[die];
    worktop->work += count;
    return total;
}

static double draw(tb_worktop *worktop, const tb_node *node, uint64_t random_key)
{
    const double *registers = worktop->registers;
    double x = registers[node->in[1]];
    random_key = tb_derive(tb_derive(random_key, node->site), (uint32_t)(int32_t)registers[node->in[TB_STREAM_INPUT]]);
    switch (node->op) {
    case TB_OP_CHANCE:
        return tb_random_key_fraction(random_key) < x;
    case TB_OP_FRACTION:
        return tb_random_key_fraction(random_key);
    case TB_OP_BELOW:
        return floor(tb_random_key_fraction(random_key) * x);
    default:
        return roll(worktop, random_key, (int)x, registers[node->in[2]], node->count);
    }
}

// A formula's variables have one cell each.
static double *cell_of(const tb_program *program, const tb_worktop *worktop, const tb_node *node)
{
    return &worktop->cells[program->variables[node->variable].first_cell];
}

// Runs a node that is not pure, and gives the last node that it has dealt with.
static tb_ref take_effect(const tb_program *program, tb_worktop *worktop, tb_ref at, uint64_t random_key)
{
    const tb_node *node = &program->nodes[at];
    double *registers = worktop->registers;
    bool is_active = registers[node->in[0]] != 0;
    switch (node->op) {
    case TB_OP_LOAD:
        registers[at] = *cell_of(program, worktop, node);
        return at;
    case TB_OP_STORE:
        if (is_active)
            *cell_of(program, worktop, node) = registers[node->in[2]];
        return at;
    case TB_OP_FAIL:
        if (is_active)
            tb_raise(node->failure, registers[node->in[1]], worktop->error);
        return is_active ? program->node_count : at;
    case TB_OP_IF:
        return is_active ? at : node->partner;
    case TB_OP_LOOP:
        return *cell_of(program, worktop, node) != 0 ? at : node->partner;
    case TB_OP_AGAIN:
        return *cell_of(program, worktop, node) != 0 ? node->partner : at;
    default:
        registers[at] = is_active && tb_is_draw(node->op) ? draw(worktop, node, random_key) : node->range.low;
        return at;
    }
}

double tb_run_recipe(const tb_recipe *recipe, tb_worktop *worktop, uint64_t random_key)
{
    if (worktop->error->code[0])
        return 0;
    const tb_program *program = &recipe->program;
    double *registers = worktop->registers;
    int steps = 0;
    for (tb_ref at = 0; at < program->node_count; at++, steps++) {
        const tb_node *node = &program->nodes[at];
        if (tb_is_pure(node->op))
            registers[at] = tb_operate(node, registers[node->in[0]], registers[node->in[1]], registers[node->in[2]]);
        else
            at = take_effect(program, worktop, at, random_key);
    }
    return tb_count_work(worktop, steps) ? registers[program->outputs[0].value] : 0;
}
