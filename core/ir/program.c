// Dead code elimination, and the live ranges of values. Pruning marks backward from the outputs, the failures and the
// notes that someone hears. A store is live if a live load may read its cell, and since a loop can carry that against
// the direction of the walk, the walk repeats until nothing changes. The marked nodes are then copied in order.
#include "ir/program.h"

#include "base/fail.h"
#include "base/memory.h"

typedef struct pruner {
    const tb_program *program;
    tb_pruning pruning;
    bool *needed;
    uint64_t *read; // the elements of each variable that a needed node loads
    tb_ref *ends;   // a stack of the regions that the backward walk is in
    bool changed;
} pruner;

static int operands_of(const tb_node *node, tb_pruning pruning)
{
    return tb_is_draw(node->op) && !pruning.keep_naming ? TB_CLOCK_OPERAND : TB_OPERANDS;
}

static tb_output output_of(const pruner *state, int index)
{
    tb_output output = state->program->outputs[index];
    if (output.has_parts && state->pruning.audience & TB_FOR_PARTS)
        output.value = output.given = TB_FALSE;
    return output;
}

static bool is_needed_for_itself(const pruner *state, const tb_node *node)
{
    switch (node->op) {
    case TB_OP_STORE:
        return (state->read[node->variable] & node->elements) != 0;
    case TB_OP_NOTE:
        return (state->pruning.audience & node->variable) != 0;
    case TB_OP_FAIL:
    case TB_OP_STRATUM:
    case TB_OP_VALUE:
    case TB_OP_FEATURE:
    case TB_OP_LOOK:
    case TB_OP_OBSERVE:
        return true;
    default:
        return false;
    }
}

static void mark_operands(pruner *state, const tb_node *node)
{
    for (int i = 0; i < operands_of(node, state->pruning); i++)
        state->needed[node->in[i]] = true;
    if (node->op == TB_OP_LOAD || node->op == TB_OP_LOOP) {
        uint64_t elements = node->op == TB_OP_LOOP ? 1 : node->elements;
        state->changed |= (elements & ~state->read[node->variable]) != 0;
        state->read[node->variable] |= elements;
    }
}

// A region is needed if anything in it is.
static void mark_backward(pruner *state)
{
    int depth = 0;
    for (tb_ref at = state->program->node_count - 1; at > TB_TRUE; at--) {
        const tb_node *node = &state->program->nodes[at];
        if (node->op == TB_OP_END || node->op == TB_OP_AGAIN) {
            state->ends[depth++] = at;
            continue;
        }
        if (node->op == TB_OP_IF || node->op == TB_OP_LOOP)
            state->needed[at] = state->needed[state->ends[--depth]];
        state->needed[at] |= is_needed_for_itself(state, node);
        if (!state->needed[at])
            continue;
        mark_operands(state, node);
        if (depth && node->op != TB_OP_CONSTANT)
            state->needed[state->ends[depth - 1]] = true;
    }
}

static void pair_regions(tb_program *program, tb_ref *starts)
{
    int depth = 0;
    for (tb_ref at = 0; at < program->node_count; at++) {
        tb_node *node = &program->nodes[at];
        if (node->op == TB_OP_IF || node->op == TB_OP_LOOP) {
            starts[depth++] = at;
        } else if (node->op == TB_OP_END || node->op == TB_OP_AGAIN) {
            node->partner = starts[--depth];
            program->nodes[node->partner].partner = at;
        }
    }
}

// Gives each node its position in the copy, and returns how many there are.
static int number_needed(const pruner *state, tb_ref *moved)
{
    const tb_program *program = state->program;
    tb_ref next_early = 0, next = 0;
    for (tb_ref at = 0; state->pruning.constants_first && at < program->node_count; at++)
        next += state->needed[at] && program->nodes[at].op == TB_OP_CONSTANT;
    for (tb_ref at = 0; at < program->node_count; at++) {
        bool is_early = state->pruning.constants_first && program->nodes[at].op == TB_OP_CONSTANT;
        moved[at] = !state->needed[at] ? TB_FALSE : is_early ? next_early++ : next++;
    }
    return next;
}

// Without an arena the copy takes the place of the original, since no node moves later.
static tb_program copy_needed(const pruner *state, tb_arena *arena)
{
    const tb_program *program = state->program;
    tb_ref *moved = state->ends;
    tb_program copy = *program;
    copy.node_count = number_needed(state, moved);
    if (arena) {
        copy.nodes = tb_arena_take(arena, (size_t)copy.node_count, sizeof(tb_node));
        copy.outputs = TB_ARRAY(arena, tb_output, copy.output_count);
    }
    for (tb_ref at = 0; at < program->node_count; at++) {
        if (!state->needed[at])
            continue;
        tb_node *node = &copy.nodes[moved[at]];
        *node = program->nodes[at];
        for (int i = 0; i < TB_OPERANDS; i++)
            node->in[i] = i < operands_of(node, state->pruning) ? moved[node->in[i]] : TB_FALSE;
    }
    for (int i = 0; i < copy.output_count; i++) {
        tb_output output = output_of(state, i);
        copy.outputs[i] = (tb_output){moved[output.value], moved[output.given], .tie_break = output.tie_break};
    }
    return copy;
}

static tb_program prune(const tb_program *program, tb_pruning pruning, tb_arena *scratch, tb_arena *arena)
{
    pruner state = {
        .program = program,
        .pruning = pruning,
        .needed = TB_ARRAY(scratch, bool, program->node_count),
        .read = TB_ARRAY(scratch, uint64_t, program->variable_count),
        .ends = TB_ARRAY(scratch, tb_ref, program->node_count),
    };
    state.needed[TB_FALSE] = state.needed[TB_TRUE] = true;
    for (int i = 0; i < program->output_count; i++)
        state.needed[output_of(&state, i).value] = state.needed[output_of(&state, i).given] = true;
    do { // a load early in a loop needs the stores after it, which one backward walk has already passed
        state.changed = false;
        mark_backward(&state);
    } while (state.changed);
    tb_program pruned = copy_needed(&state, arena);
    pair_regions(&pruned, state.ends);
    return pruned;
}

tb_program tb_prune(const tb_program *program, tb_pruning pruning, tb_arena *arena)
{
    return prune(program, pruning, arena, arena);
}

void tb_prune_in_place(tb_program *program, tb_pruning pruning)
{
    tb_arena *scratch = tb_arena_new();
    *program = prune(program, pruning, scratch, NULL);
    tb_arena_free(scratch);
}

// A value from outside a loop is needed on every pass, so until the end of the outermost loop that it is outside of.
static tb_ref needed_until(const tb_program *program, const tb_ref *loops, int depth, tb_ref value, tb_ref use)
{
    for (int i = 0; i < depth; i++)
        if (loops[i] > value)
            return program->nodes[loops[i]].partner;
    return use;
}

tb_ref *tb_last_uses(const tb_program *program, tb_arena *arena)
{
    tb_ref *last = TB_ARRAY(arena, tb_ref, program->node_count);
    tb_ref *loops = TB_ARRAY(arena, tb_ref, program->node_count / 2);
    int depth = 0;
    for (tb_ref at = 0; at < program->node_count; at++) {
        const tb_node *node = &program->nodes[at];
        for (int i = 0; i < TB_OPERANDS; i++) {
            tb_ref until = needed_until(program, loops, depth, node->in[i], at);
            last[node->in[i]] = until > last[node->in[i]] ? until : last[node->in[i]];
        }
        if (node->op == TB_OP_LOOP)
            loops[depth++] = at;
        depth -= node->op == TB_OP_AGAIN;
    }
    for (int i = 0; i < program->output_count; i++)
        last[program->outputs[i].value] = last[program->outputs[i].given] = program->node_count;
    return last;
}

bool tb_contains(const tb_program *program, tb_op op)
{
    for (tb_ref at = 0; at < program->node_count; at++)
        if (program->nodes[at].op == op)
            return true;
    return false;
}

bool tb_raise(const tb_failure *failure, double value, tb_error *error)
{
    const char *code = failure->code ? failure->code : "formula_failed";
    if (!failure->after)
        return tb_fail(error, code, failure->path, "%s", failure->before);
    return tb_fail(error, code, failure->path, "%s%.12g%s", failure->before, value + 0.0, failure->after);
}
