// Two passes. The first merges a comparison with the mask that it is anded with, and drops assumptions that no longer
// matter. The second tiles the rest by maximal munch: from the last node back, each takes in the largest tree of
// kernel/fusions.h whose inner values nothing else uses.
#include "backend/sampler/fusion.h"

#include <string.h>

#include "base/memory.h"
#include "ir/range.h"

static bool is_bare_comparison(const tb_node *node)
{
    return tb_is_comparison(node->op) && node->in[2] == TB_TRUE;
}

// The values are finite wherever they matter, except in the check that they are, which is left as it is.
static bool can_be_negated(const tb_node *nodes, const tb_node *node)
{
    return tb_within(nodes[node->in[0]].range, TB_FINITE) && tb_within(nodes[node->in[1]].range, TB_FINITE);
}

static tb_node negated(tb_node node)
{
    static const tb_op opposites[] = {[TB_OP_LESS] = TB_OP_AT_MOST,
                                      [TB_OP_AT_MOST] = TB_OP_LESS,
                                      [TB_OP_EQUAL] = TB_OP_UNEQUAL,
                                      [TB_OP_UNEQUAL] = TB_OP_EQUAL};
    return (tb_node){.op = opposites[node.op], .in = {node.in[1], node.in[0]}, .range = TB_TRUTH};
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

static void fuse_masks(tb_program *program)
{
    tb_node *nodes = program->nodes;
    for (tb_node *node = nodes; node < TB_END(nodes, program->node_count); node++) {
        for (int i = 0; i < TB_OPERANDS; i++)
            node->in[i] = without_assumption(nodes, node->in[i]);
        if (tb_is_comparison(node->op))
            node->in[2] = TB_TRUE;
        else if (node->op == TB_OP_AND || node->op == TB_OP_AND_NOT)
            fuse_logic(nodes, node);
    }
    tb_prune_in_place(program, (tb_pruning){.audience = ~TB_FOR_PARTS, .keep_naming = true});
}

// A pattern is its tree in prefix order: operations, and these.
enum { OPERAND = TB_OP_COUNT, JUST_ONE, MOST_TOKENS = 10, MOST_INNER_NODES = 3 };

#define PATTERN_OPERATION(op, ...) TB_OP_##op, __VA_ARGS__
#define PATTERN_OPERAND(n) OPERAND
#define PATTERN(name, ...) {__VA_ARGS__},
static const uint8_t patterns[TB_FUSION_COUNT][MOST_TOKENS] = {
    TB_FUSIONS(PATTERN, PATTERN_OPERATION, PATTERN_OPERAND, JUST_ONE)};

typedef struct tiling {
    const tb_node *nodes;
    const int *uses;
    tb_ref run_start; // no work moves past an effect: a cell that it reads might then have to be copied
} tiling;

typedef struct match {
    const uint8_t *token;
    tb_ref operands[TB_OPERANDS], inner[MOST_INNER_NODES];
    int operand_count, inner_count;
} match;

static bool match_operands(const tiling *tiles, const tb_node *node, match *found);

static bool match_value(const tiling *tiles, tb_ref ref, match *found)
{
    const tb_node *node = &tiles->nodes[ref];
    int token = *found->token++;
    if (token == JUST_ONE)
        return ref == TB_TRUE;
    if (token == OPERAND) {
        found->operands[found->operand_count++] = ref;
        return tb_fits_integer(node->range);
    }
    if (token != (int)node->op || ref < tiles->run_start || tiles->uses[ref] != 1 || !tb_fits_integer(node->range))
        return false;
    found->inner[found->inner_count++] = ref;
    return match_operands(tiles, node, found);
}

static bool match_operands(const tiling *tiles, const tb_node *node, match *found)
{
    tb_op op = node->op;
    match before = *found;
    if (match_value(tiles, node->in[0], found) && match_value(tiles, node->in[op == TB_OP_STORE ? 2 : 1], found))
        return (op != TB_OP_SELECT && !tb_is_comparison(op)) || match_value(tiles, node->in[2], found);
    *found = before;
    bool commutes = op == TB_OP_ADD || op == TB_OP_MIN || op == TB_OP_MAX || op == TB_OP_AND;
    return commutes && match_value(tiles, node->in[1], found) && match_value(tiles, node->in[0], found);
}

static bool can_be_root(const tb_program *program, const tb_node *node)
{
    if (node->op == TB_OP_STORE)
        return tb_is_single(node->elements) && tb_fits_integer(program->variables[node->variable].range);
    return tb_is_pure(node->op) && node->op != TB_OP_CONSTANT && tb_fits_integer(node->range);
}

// Gives the code, or 0. The nodes that are taken in become constants, for which the scheduler does nothing.
static int fuse_tree(const tiling *tiles, tb_node *nodes, tb_node *root)
{
    for (int i = 0; i < TB_FUSION_COUNT; i++) {
        if (patterns[i][0] != root->op)
            continue;
        match found = {.token = patterns[i] + 1};
        if (!match_operands(tiles, root, &found))
            continue;
        memcpy(root->in, found.operands, sizeof root->in);
        for (int inner = 0; inner < found.inner_count; inner++)
            nodes[found.inner[inner]] = (tb_node){.op = TB_OP_CONSTANT};
        return TB_CODE_FUSED + i;
    }
    return 0;
}

static const int *count_uses(const tb_program *program, tb_arena *arena)
{
    int *uses = TB_ARRAY(arena, int, program->node_count);
    for (tb_ref at = 0; at < program->node_count; at++)
        for (int i = 0; i < TB_OPERANDS; i++)
            uses[program->nodes[at].in[i]]++;
    for (int i = 0; i < program->output_count; i++) {
        uses[program->outputs[i].value]++;
        uses[program->outputs[i].given]++;
    }
    return uses;
}

const int *tb_fuse(tb_program *pruned, tb_arena *arena)
{
    fuse_masks(pruned);
    tb_node *nodes = pruned->nodes;
    int *codes = TB_ARRAY(arena, int, pruned->node_count);
    tiling tiles = {nodes, count_uses(pruned, arena), pruned->node_count};
    for (tb_ref at = pruned->node_count - 1; at >= 0; at--) {
        if (at < tiles.run_start)
            for (tiles.run_start = at; tiles.run_start > 0 && tb_has_value(nodes[tiles.run_start - 1].op);)
                tiles.run_start--;
        if (can_be_root(pruned, &nodes[at]))
            codes[at] = fuse_tree(&tiles, nodes, &nodes[at]);
    }
    return codes;
}
