// What follows from supposing a value, such as which unit is acting.
#include "ir/builder.h"

#include "ir/operation.h"

enum { MOST_VISITS = 256 };

typedef struct supposition {
    const tb_node *nodes;
    tb_ref subject;
    double value;
    int visits;
} supposition;

static tb_ref unassumed(const tb_node *nodes, tb_ref ref)
{
    while (nodes[ref].op == TB_OP_ASSUME)
        ref = nodes[ref].in[0];
    return ref;
}

// NaN if it does not follow.
static double value_of(supposition *given, tb_ref ref)
{
    ref = unassumed(given->nodes, ref);
    const tb_node *node = &given->nodes[ref];
    if (node->op == TB_OP_CONSTANT || ref == given->subject)
        return node->op == TB_OP_CONSTANT ? node->range.low : given->value;
    if (!tb_is_pure(node->op) || ++given->visits > MOST_VISITS)
        return NAN;
    double y = value_of(given, node->in[1]);
    if ((node->op == TB_OP_AND && y == 0) || (node->op == TB_OP_AND_NOT && y == 1))
        return 0;
    double x = value_of(given, node->in[0]), z = value_of(given, node->in[2]);
    if ((node->op == TB_OP_AND || node->op == TB_OP_AND_NOT) && x == 0)
        return 0;
    return isnan(x + y + z) ? NAN : tb_operate(node, x, y, z);
}

bool tb_may_be_live_for(tb_builder *builder, tb_ref index, double value)
{
    supposition given = {builder->program.nodes, unassumed(builder->program.nodes, index), value, 0};
    bool may = value_of(&given, builder->mask) != 0;
    tb_spend(builder, given.visits / 4.0);
    return may;
}
