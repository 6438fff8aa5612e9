// The scalar evaluator: runs a pruned program for one trial. Its registers are one for each node, then one for each
// cell. tb_run_node is the meaning of every node that needs no decision. Around it, tb_evaluate_program draws at
// random, and the solver follows every outcome.
#ifndef TB_IR_EVALUATE_H
#define TB_IR_EVALUATE_H

#include "ir/arithmetic.h"
#include "tenbin/runtime.h"

static inline int tb_register_count(const tb_program *program)
{
    return program->node_count + program->cell_count;
}

// The register that a LOAD or a STORE means. Where it is masked off its index may be anything, and a cell outside
// `elements` may be left from another trial.
static inline int tb_cell_register(const tb_program *program, const double *registers, const tb_node *node)
{
    const tb_variable *variable = &program->variables[node->variable];
    int element = tb_safe_index(registers[node->in[node->op == TB_OP_STORE]], variable->count);
    element = node->elements >> element & 1 ? element : __builtin_ctzll(node->elements);
    return program->node_count + variable->first_cell + element;
}

static inline bool tb_loop_goes_on(const tb_program *program, const double *registers, const tb_node *node)
{
    return registers[program->node_count + program->variables[node->variable].first_cell] != 0;
}

// Runs the node at `*at`, and moves `*at` to the end of its region if that is skipped. False, with nothing done, for
// what is the caller's to decide: a draw, a FAIL or a NOTE whose mask is true, and an AGAIN whose loop goes on.
static inline __attribute__((always_inline)) bool tb_run_node(const tb_program *program, const tb_node *node,
                                                              const double *inputs, double *registers, tb_ref *at)
{
    double first = registers[node->in[0]];
    if (tb_is_pure(node->op)) {
        registers[*at] = tb_operate(node, first, registers[node->in[1]], registers[node->in[2]]);
        return true;
    }
    switch (node->op) {
    case TB_OP_INPUT:
        registers[*at] = inputs[node->count];
        return true;
    case TB_OP_LOAD:
        registers[*at] = registers[tb_cell_register(program, registers, node)];
        return true;
    case TB_OP_STORE:
        if (first != 0)
            registers[tb_cell_register(program, registers, node)] = registers[node->in[2]];
        return true;
    case TB_OP_IF:
        *at = first != 0 ? *at : node->partner;
        return true;
    case TB_OP_END:
        return true;
    case TB_OP_LOOP:
        *at = tb_loop_goes_on(program, registers, node) ? *at : node->partner;
        return true;
    case TB_OP_AGAIN:
        return !tb_loop_goes_on(program, registers, node);
    default:
        if (first != 0)
            return false;
        registers[*at] = node->range.low; // a draw that is masked off takes one value, so as not to split states
        return true;
    }
}

// How each draw of an evaluation gets its random number from the evaluation's key.
typedef enum tb_draw_keys {
    TB_KEYS_IN_SEQUENCE, // by how many came before it
    TB_KEYS_BY_SITE,     // by its site and stream, which pruning must have kept
} tb_draw_keys;

// One thread's means of evaluating programs.
typedef struct tb_evaluation_context {
    double *registers; // enough for the largest of them
    tb_draw_keys keys;
    const tb_runtime *runtime; // may be NULL
    tb_error *error;
    double steps, next_poll;
} tb_evaluation_context;

// Asks the runtime whether to stop, and leaves its answer in the error.
void tb_poll_runtime(tb_evaluation_context *context);

// Counts steps of a few nanoseconds. False after any failure, and once the runtime wants the work to stop.
static inline bool tb_count_steps(tb_evaluation_context *context, double steps)
{
    context->steps += steps;
    if (context->steps > context->next_poll)
        tb_poll_runtime(context);
    return !context->error->code[0];
}

// One evaluation, which follows from the inputs and `random_key` alone. Notes go unheard. The program was pruned with
// `constants_first`, and has no CHOICE, TABLE or limited loop. False, with the outputs of no use, after any failure.
bool tb_evaluate_program(tb_evaluation_context *context, const tb_program *program, const double *inputs,
                         uint64_t random_key, double *outputs);

#endif
