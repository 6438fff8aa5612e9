#include "ir/evaluate.h"

#include <stdlib.h>

#include "base/fail.h"

static const double steps_between_polls = 1e5, steps_a_random_number = 4;

// Where the random numbers of one evaluation come from.
typedef struct source {
    tb_draw_keys keys;
    uint64_t random_key;
    uint32_t drawn;
} source;

void tb_poll_runtime(tb_evaluation_context *context)
{
    context->next_poll = context->steps + steps_between_polls;
    if (context->runtime)
        tb_may_continue(context->runtime, context->error);
}

static double next_fraction(source *from, uint64_t key_of_site)
{
    uint32_t earlier = from->drawn++;
    if (from->keys == TB_KEYS_BY_SITE)
        return tb_random_key_fraction(key_of_site);
    return (double)(tb_random_bits(from->random_key, earlier, 0) >> 11) * 0x1p-53;
}

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static double roll_dice(source *from, uint64_t key_of_site, int count, double sides, int keep)
{
    int faces[TB_MOST_DICE];
    for (int die = 0; die < count; die++)
        faces[die] = 1 + (int)(next_fraction(from, tb_derive(key_of_site, (uint64_t)die)) * sides);
    if (keep)
        qsort(faces, (size_t)count, sizeof *faces, ascending);
    double total = 0;
    for (int die = 0; die < count; die++)
        if (!keep || (keep > 0 ? die >= count - keep : die < -keep))
            total += faces[die];
    return total;
}

static double draw(source *from, const tb_node *node, const double *registers)
{
    double x = registers[node->in[1]];
    uint64_t key = 0;
    if (from->keys == TB_KEYS_BY_SITE)
        key = tb_derive(tb_derive(from->random_key, node->site),
                        (uint32_t)(int32_t)registers[node->in[TB_STREAM_OPERAND]]);
    switch (node->op) {
    case TB_OP_CHANCE:
        return next_fraction(from, key) < x;
    case TB_OP_BELOW:
        return floor(next_fraction(from, key) * x);
    case TB_OP_DICE:
        return roll_dice(from, key, (int)x, registers[node->in[2]], node->count);
    default:
        return next_fraction(from, key);
    }
}

bool tb_evaluate_program(tb_evaluation_context *context, const tb_program *program, const double *inputs,
                         uint64_t random_key, double *outputs)
{
    if (context->error->code[0])
        return false;
    const tb_node *nodes = program->nodes;
    double *registers = context->registers;
    source from = {context->keys, random_key, 0};
    int steps = 0;
    tb_ref at = 0, end = program->node_count;
    for (; at < end && nodes[at].op == TB_OP_CONSTANT; at++, steps++)
        registers[at] = nodes[at].range.low;
    for (; at < end; at++, steps++) {
        const tb_node *node = &nodes[at];
        if (tb_run_node(program, node, inputs, registers, &at))
            continue;
        if (tb_is_draw(node->op))
            registers[at] = draw(&from, node, registers);
        else if (node->op == TB_OP_AGAIN)
            at = node->partner;
        else if (node->op == TB_OP_FAIL)
            return tb_raise(node->failure, registers[node->in[1]], context->error);
    }
    for (int i = 0; i < program->output_count; i++)
        outputs[i] = registers[program->outputs[i].value];
    return tb_count_steps(context, (double)end + steps + steps_a_random_number * from.drawn);
}
