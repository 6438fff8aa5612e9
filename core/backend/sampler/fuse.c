#include "backend/sampler/fuse.h"

#include "base/memory.h"
#include "ir/range.h"

static bool is_comparison(const tb_node *node)
{
    return node->op >= TB_OP_LESS && node->op <= TB_OP_UNEQUAL;
}

static bool is_bare_comparison(const tb_node *node)
{
    return is_comparison(node) && node->in[2] == TB_TRUE;
}

// The values are finite wherever they matter, except in the check that they are, which is left as it is.
static bool can_be_negated(const tb_node *nodes, const tb_node *node)
{
    return tb_within(nodes[node->in[0]].range, TB_FINITE) && tb_within(nodes[node->in[1]].range, TB_FINITE);
}

static tb_node negated(tb_node node)
{
    static const tb_op opposites[] = {TB_OP_AT_MOST, TB_OP_LESS, TB_OP_UNEQUAL, TB_OP_EQUAL};
    return (tb_node){.op = opposites[node.op - TB_OP_LESS], .in = {node.in[1], node.in[0]}, .range = TB_TRUTH};
}

// A comparison costs the same with a mask as without, so it is repeated freely wherever it is anded.
static void fuse_logic(const tb_node *nodes, tb_node *node)
{
    tb_ref mask = node->in[0], test = node->in[1];
    if (node->op == TB_OP_AND && !is_bare_comparison(&nodes[test])) {
        mask = node->in[1];
        test = node->in[0];
    }
    if (!is_bare_comparison(&nodes[test]) || (node->op == TB_OP_AND_NOT && !can_be_negated(nodes, &nodes[test])))
        return;
    *node = node->op == TB_OP_AND ? nodes[test] : negated(nodes[test]);
    node->in[2] = mask;
}

// A narrower range that changes no column's type is of no more use.
static tb_ref without_assumption(const tb_node *nodes, tb_ref ref)
{
    const tb_node *node = &nodes[ref];
    bool idle = node->op == TB_OP_ASSUME && tb_within(nodes[node->in[0]].range, TB_FINITE) &&
                tb_fits_integer(node->range) == tb_fits_integer(nodes[node->in[0]].range);
    return idle ? node->in[0] : ref;
}

tb_program tb_fuse(const tb_program *program, tb_arena *arena)
{
    tb_program fused = *program;
    tb_node *nodes = fused.nodes = tb_arena_copy(arena, program->nodes, (size_t)program->node_count, sizeof(tb_node));
    for (tb_node *node = nodes; node < nodes + fused.node_count; node++) {
        for (int i = 0; i < TB_INPUTS; i++)
            node->in[i] = without_assumption(nodes, node->in[i]);
        if (is_comparison(node))
            node->in[2] = TB_TRUE;
        else if (node->op == TB_OP_AND || node->op == TB_OP_AND_NOT)
            fuse_logic(nodes, node);
    }
    return tb_prune(&fused, (tb_pruning){.audience = ~TB_FOR_PARTS, .keep_naming = true}, arena);
}
