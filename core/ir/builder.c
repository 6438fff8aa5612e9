// The list of nodes, with common subexpressions shared by hash consing (value numbering). A pure node or an input is
// looked up by its operation and operands before it is added, and a load also by the last store that could affect it. A
// node in a region that has ended is not reused, since that region may have been skipped.
#include "ir/builder.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

enum { FIRST_CAPACITY = 256 };

static const double most_folding = 3e7; // steps of the solver, about a tenth of a second

static uint64_t hash_of(const tb_node *node)
{
    uint64_t hash = 0;
    if (node->op == TB_OP_CONSTANT)
        memcpy(&hash, &node->range.low, sizeof hash);
    else if (node->op == TB_OP_LOAD)
        hash = (uint64_t)node->version << 32 ^ (uint64_t)node->variable << 16;
    else if (node->op == TB_OP_LOOKUP)
        hash = node->site;
    else if (node->op == TB_OP_INPUT)
        hash = (uint64_t)node->count;
    hash ^= (uint64_t)node->in[0] << 40 ^ (uint64_t)node->in[1] << 20 ^ (uint64_t)node->in[2];
    hash = (hash ^ hash >> 32 ^ (uint64_t)node->op << 58) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

static bool same_node(const tb_node *x, const tb_node *y)
{
    if (x->op != y->op || x->in[0] != y->in[0] || x->in[1] != y->in[1] || x->in[2] != y->in[2])
        return false;
    switch (x->op) {
    case TB_OP_CONSTANT:
        return x->range.low == y->range.low;
    case TB_OP_ASSUME:
        return tb_within(x->range, y->range) && tb_within(y->range, x->range);
    case TB_OP_INPUT:
        return x->count == y->count;
    case TB_OP_LOAD:
        return x->variable == y->variable && x->version == y->version && x->elements == y->elements;
    case TB_OP_LOOKUP:
        return x->count == y->count && memcmp((const char *)x->list, y->list, (size_t)x->count * sizeof(double)) == 0;
    default:
        return true;
    }
}

// A slot holds a node's position plus one, so that 0 is empty.
static tb_ref *find_slot(const tb_builder *builder, const tb_node *node)
{
    size_t last = 2 * (size_t)builder->capacity - 1;
    for (size_t at = hash_of(node) & last;; at = (at + 1) & last)
        if (!builder->slots[at] || same_node(&builder->program.nodes[builder->slots[at] - 1], node))
            return &builder->slots[at];
}

static void *resized(void *memory, size_t bytes)
{
    memory = realloc(memory, bytes);
    if (!memory)
        abort(); // as the arena does, and for its reason
    return memory;
}

static void grow(tb_builder *builder, int capacity)
{
    builder->capacity = capacity;
    builder->program.nodes = resized(builder->program.nodes, (size_t)capacity * sizeof(tb_node));
    builder->closed = resized(builder->closed, (size_t)capacity);
    builder->slots = resized(builder->slots, 2 * (size_t)capacity * sizeof(tb_ref));
    memset(builder->slots, 0, 2 * (size_t)capacity * sizeof(tb_ref));
    for (tb_ref at = 0; at < builder->program.node_count; at++) {
        const tb_node *node = &builder->program.nodes[at];
        if (!builder->closed[at] && (tb_is_pure(node->op) || tb_is_in_class(node->op, TB_CLASS_READ)))
            *find_slot(builder, node) = at + 1;
    }
}

void tb_builder_begin(tb_builder *builder, tb_arena *arena, tb_error *error)
{
    *builder = (tb_builder){.arena = arena, .error = error, .mask = TB_TRUE, .folding = most_folding};
    grow(builder, FIRST_CAPACITY);
    for (tb_ref at = TB_FALSE; at <= TB_TRUE; at++) {
        builder->program.nodes[at] = (tb_node){.op = TB_OP_CONSTANT, .range = tb_point(at)};
        builder->closed[at] = false;
        *find_slot(builder, &builder->program.nodes[at]) = ++builder->program.node_count;
    }
}

static void drop_tables(tb_builder *builder)
{
    free(builder->closed);
    free(builder->slots);
    builder->closed = NULL;
    builder->slots = NULL;
}

void tb_builder_shrink(tb_builder *builder)
{
    tb_program *program = &builder->program;
    drop_tables(builder);
    tb_prune_in_place(program, (tb_pruning){.audience = ~TB_FOR_PARTS, .keep_naming = true});
    program->nodes = resized(program->nodes, (size_t)program->node_count * sizeof(tb_node));
}

void tb_builder_drop_nodes(tb_builder *builder)
{
    drop_tables(builder);
    free(builder->program.nodes);
    builder->program.nodes = NULL;
    builder->program.node_count = 0;
}

void tb_builder_end(tb_builder *builder)
{
    tb_builder_drop_nodes(builder);
    *builder = (tb_builder){0};
}

void tb_builder_reserve(tb_builder *builder, int nodes)
{
    int capacity = builder->capacity;
    while (capacity <= nodes)
        capacity *= 2;
    if (capacity > builder->capacity)
        grow(builder, capacity);
}

bool tb_refuse_effort(tb_builder *builder)
{
    return tb_fail(builder->error, "limit_exceeded", "scenario",
                   "the rules are too large to compile once written out for every unit, action and target; use "
                   "fewer of those, or shorter formulas");
}

tb_ref tb_emit(tb_builder *builder, tb_node node)
{
    if (!tb_spend(builder, builder->program.node_count < TB_MOST_NODES - 1 ? 1 : INFINITY))
        return TB_FALSE;
    tb_ref at = builder->program.node_count++;
    builder->program.nodes[at] = node;
    builder->closed[at] = false;
    if (builder->program.node_count == builder->capacity)
        grow(builder, 2 * builder->capacity);
    return at;
}

tb_ref tb_share(tb_builder *builder, tb_node node)
{
    size_t slot = (size_t)(find_slot(builder, &node) - builder->slots);
    tb_ref found = builder->slots[slot] - 1;
    if (found >= 0 && !builder->closed[found])
        return found;
    int capacity = builder->capacity;
    tb_ref at = tb_emit(builder, node);
    if (at != TB_FALSE && capacity == builder->capacity) // growing has entered it already
        builder->slots[slot] = at + 1;
    return at;
}
