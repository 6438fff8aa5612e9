// Peephole simplification of pure nodes, done as each is built, so that its operands are already simple. In order:
// algebraic identities (x + 0, a min that the ranges decide, a mask that implies a test), strength reduction, constant
// folding, folding of arithmetic on look-ups by one index and on choices between them, and last a shared node. A
// rewrite must keep the value, so floating-point sums and products are never reassociated.
#include "ir/builder.h"

#include <string.h>

#include "base/memory.h"
#include "ir/arithmetic.h"

enum { NO_SHORTCUT = -1, LONGEST_MERGED_LIST = 64 };

static const tb_node *node_at(const tb_builder *builder, tb_ref ref)
{
    return &builder->program.nodes[ref];
}

// Whatever is not a number fails the same check as infinity does, and infinity compares sanely.
tb_ref tb_constant(tb_builder *builder, double value)
{
    if (value == 0 || value == 1)
        return (tb_ref)value;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    tb_ref *recent = &builder->recent_constants[(bits * 0x9e3779b97f4a7c15 >> 32) % TB_RECENT_CONSTANTS];
    if (tb_constant_at(builder, *recent) != value)
        *recent =
            tb_share(builder, (tb_node){.op = TB_OP_CONSTANT, .range = tb_point(isnan(value) ? INFINITY : value)});
    return *recent;
}

bool tb_is_part_of(const tb_builder *builder, tb_ref part, tb_ref conjunction)
{
    for (int depth = 0; depth < 8 && part != conjunction; depth++) {
        const tb_node *node = node_at(builder, conjunction);
        if (node->op == TB_OP_AND && node->in[1] == part)
            return true;
        if (node->op != TB_OP_AND && node->op != TB_OP_AND_NOT)
            return false;
        conjunction = node->in[0];
    }
    return part == conjunction;
}

static tb_ref logic_shortcut(const tb_builder *builder, tb_op op, tb_ref x, tb_ref y)
{
    if (op == TB_OP_AND_NOT) {
        const tb_node *negated = node_at(builder, y);
        if (x == TB_TRUE && negated->op == TB_OP_AND_NOT && negated->in[0] == TB_TRUE)
            return negated->in[1];
        if (y == TB_FALSE)
            return x;
        return x == TB_FALSE || y == TB_TRUE || tb_is_part_of(builder, y, x) ? TB_FALSE : NO_SHORTCUT;
    }
    if (x == TB_FALSE || y == TB_TRUE || tb_is_part_of(builder, y, x))
        return op == TB_OP_AND ? x : y;
    if (y == TB_FALSE || x == TB_TRUE || tb_is_part_of(builder, x, y))
        return op == TB_OP_AND ? y : x;
    return NO_SHORTCUT;
}

static tb_ref neutral_shortcut(tb_ref neutral, bool commutes, tb_ref x, tb_ref y)
{
    if (y == neutral)
        return x;
    return commutes && x == neutral ? y : NO_SHORTCUT;
}

static tb_ref extreme_shortcut(const tb_builder *builder, tb_op op, tb_ref x, tb_ref y)
{
    if (x == y || tb_range_at(builder, x).high <= tb_range_at(builder, y).low)
        return op == TB_OP_MIN ? x : y;
    if (tb_range_at(builder, y).high <= tb_range_at(builder, x).low)
        return op == TB_OP_MIN ? y : x;
    return NO_SHORTCUT;
}

static tb_ref shortcut(const tb_builder *builder, tb_op op, tb_ref x, tb_ref y)
{
    switch (op) {
    case TB_OP_ADD:
    case TB_OP_SUBTRACT:
        return neutral_shortcut(TB_FALSE, op == TB_OP_ADD, x, y);
    case TB_OP_MULTIPLY:
    case TB_OP_DIVIDE:
    case TB_OP_POWER:
        return neutral_shortcut(TB_TRUE, op == TB_OP_MULTIPLY, x, y);
    case TB_OP_MIN:
    case TB_OP_MAX:
        return extreme_shortcut(builder, op, x, y);
    case TB_OP_ABS:
        return tb_range_at(builder, x).low >= 0 ? x : NO_SHORTCUT;
    case TB_OP_FLOOR:
    case TB_OP_ROUND:
        return tb_range_at(builder, x).whole ? x : NO_SHORTCUT;
    case TB_OP_UNEQUAL:
        return y == TB_FALSE && tb_within(tb_range_at(builder, x), TB_TRUTH) ? x : NO_SHORTCUT;
    case TB_OP_LESS:
        return x == TB_FALSE && tb_within(tb_range_at(builder, y), TB_TRUTH) ? y : NO_SHORTCUT;
    case TB_OP_AND:
    case TB_OP_OR:
    case TB_OP_AND_NOT:
        return logic_shortcut(builder, op, x, y);
    default:
        return NO_SHORTCUT;
    }
}

// Arithmetic on the fixed stats of a unit that is picked in play becomes one look-up by that unit.
static tb_ref merged_lookup(tb_builder *builder, const tb_node *node)
{
    const tb_node *in[3], *model = NULL;
    for (int i = 0; i < 3; i++) {
        in[i] = node_at(builder, node->in[i]);
        if (in[i]->op == TB_OP_CONSTANT)
            continue;
        if (in[i]->op != TB_OP_LOOKUP || in[i]->count > LONGEST_MERGED_LIST ||
            (model && (model->in[0] != in[i]->in[0] || model->count != in[i]->count)))
            return NO_SHORTCUT;
        model = in[i];
    }
    if (!model)
        return tb_constant(builder, tb_operate(node, in[0]->range.low, in[1]->range.low, in[2]->range.low));
    double list[LONGEST_MERGED_LIST] = {0};
    for (int i = 0; i < model->count; i++) {
        list[i] = tb_operate(node, tb_operate(in[0], i, 0, 0), tb_operate(in[1], i, 0, 0), tb_operate(in[2], i, 0, 0));
        if (!isfinite(list[i]))
            return NO_SHORTCUT;
    }
    return tb_lookup(builder, list, model->count, model->in[0]);
}

static bool is_fixed(const tb_builder *builder, tb_ref ref)
{
    const tb_node *node = node_at(builder, ref);
    return (node->op == TB_OP_CONSTANT || (node->op == TB_OP_LOOKUP && node->count <= LONGEST_MERGED_LIST)) &&
           tb_within(node->range, TB_FINITE);
}

// Arithmetic on a choice between fixed values, such as a blow with and without its crit, is done on each beforehand.
static tb_ref distributed(tb_builder *builder, tb_op op, tb_ref x, tb_ref y)
{
    tb_ref condition = NO_SHORTCUT, arms[2][2] = {{x, x}, {y, y}};
    for (int i = 0; i < 2; i++) {
        const tb_node *node = node_at(builder, arms[i][0]);
        if (node->op == TB_OP_SELECT && (condition == NO_SHORTCUT || condition == node->in[0])) {
            condition = node->in[0];
            arms[i][0] = node->in[1];
            arms[i][1] = node->in[2];
        }
        if (!is_fixed(builder, arms[i][0]) || !is_fixed(builder, arms[i][1]))
            return NO_SHORTCUT;
    }
    if (condition == NO_SHORTCUT)
        return NO_SHORTCUT;
    tb_ref yes = tb_compute(builder, op, arms[0][0], arms[1][0]), no = tb_compute(builder, op, arms[0][1], arms[1][1]);
    return is_fixed(builder, yes) && is_fixed(builder, no) ? tb_select(builder, condition, yes, no) : NO_SHORTCUT;
}

static tb_ref make(tb_builder *builder, tb_node node)
{
    tb_ref simpler = node.op == TB_OP_LOOKUP ? NO_SHORTCUT : merged_lookup(builder, &node);
    if (simpler != NO_SHORTCUT)
        return simpler;
    node.range = tb_range_of(&node, tb_range_at(builder, node.in[0]), tb_range_at(builder, node.in[1]),
                             tb_range_at(builder, node.in[2]));
    return node.range.low == node.range.high ? tb_constant(builder, node.range.low) : tb_share(builder, node);
}

static bool is_power_of_two(const tb_builder *builder, tb_ref ref)
{
    int exponent = 0;
    return tb_is_constant(builder, ref) && frexp(tb_constant_at(builder, ref), &exponent) == 0.5 && exponent > -100 &&
           exponent < 100;
}

tb_ref tb_compute(tb_builder *builder, tb_op op, tb_ref x, tb_ref y)
{
    tb_ref simpler = shortcut(builder, op, x, y);
    if (simpler != NO_SHORTCUT)
        return simpler;
    if (op == TB_OP_DIVIDE && is_power_of_two(builder, y))
        return tb_multiply(builder, x, tb_constant(builder, 1 / tb_constant_at(builder, y)));
    if (op == TB_OP_POWER && tb_is_constant(builder, y) && tb_constant_at(builder, y) == 2)
        return tb_multiply(builder, x, x);
    const tb_node *second = node_at(builder, y);
    if (op == TB_OP_AND && second->op == TB_OP_AND_NOT && second->in[0] == TB_TRUE)
        return tb_and_not(builder, x, second->in[1]);
    bool has_choice = second->op == TB_OP_SELECT || node_at(builder, x)->op == TB_OP_SELECT;
    bool is_logic = op == TB_OP_AND || op == TB_OP_OR || op == TB_OP_AND_NOT;
    simpler = has_choice && !is_logic ? distributed(builder, op, x, y) : NO_SHORTCUT;
    return simpler != NO_SHORTCUT ? simpler : make(builder, (tb_node){.op = op, .in = {x, y}});
}

tb_ref tb_select(tb_builder *builder, tb_ref condition, tb_ref yes, tb_ref no)
{
    if (condition == TB_TRUE || yes == no)
        return yes;
    if (condition == TB_FALSE)
        return no;
    if (no == TB_FALSE && tb_within(tb_range_at(builder, yes), TB_TRUTH))
        return tb_and(builder, condition, yes);
    if (yes == TB_TRUE && tb_within(tb_range_at(builder, no), TB_TRUTH))
        return tb_or(builder, condition, no);
    return make(builder, (tb_node){.op = TB_OP_SELECT, .in = {condition, yes, no}});
}

static tb_ref composed_lookup(tb_builder *builder, const double *list, int count, const tb_node *inner)
{
    double composed[LONGEST_MERGED_LIST] = {0};
    for (int i = 0; i < inner->count; i++)
        composed[i] = list[tb_safe_index(inner->list[i], count)];
    return tb_lookup(builder, composed, inner->count, inner->in[0]);
}

static bool is_uniform(const double *list, int count)
{
    for (int i = 1; i < count; i++)
        if (list[i] != list[0])
            return false;
    return true;
}

tb_ref tb_lookup(tb_builder *builder, const double *list, int count, tb_ref index)
{
    const tb_node *inner = node_at(builder, index);
    if (inner->op == TB_OP_CONSTANT)
        return tb_constant(builder, list[tb_safe_index(inner->range.low, count)]);
    if (inner->op == TB_OP_LOOKUP && inner->count <= LONGEST_MERGED_LIST)
        return composed_lookup(builder, list, count, inner);
    if (!tb_spend(builder, count))
        return TB_FALSE;
    if (is_uniform(list, count))
        return tb_constant(builder, list[0]);
    tb_node node = {.op = TB_OP_LOOKUP, .in = {index}, .count = count};
    node.list = tb_arena_copy(builder->arena, list, (size_t)count, sizeof *list);
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &list[i], sizeof bits);
        node.site = tb_derive(node.site, bits);
    }
    return make(builder, node);
}

tb_ref tb_assume(tb_builder *builder, tb_ref x, tb_range range)
{
    tb_range known = tb_range_at(builder, x);
    if (tb_within(known, range))
        return x;
    tb_range both = {fmax(known.low, range.low), fmin(known.high, range.high), known.whole || range.whole};
    if (both.whole)
        both = tb_wholes(ceil(both.low), floor(both.high));
    if (both.low > both.high) // the check always fails, so any value that is harmless further on will do
        return tb_constant(builder, fmin(fmax(1, range.low), range.high));
    if (both.low == both.high)
        return tb_constant(builder, both.low);
    return tb_share(builder, (tb_node){.op = TB_OP_ASSUME, .in = {x}, .range = both});
}

tb_ref tb_truth(tb_builder *builder, tb_ref x)
{
    return tb_compute(builder, TB_OP_UNEQUAL, x, TB_FALSE);
}

// Constant propagation from one supposed value, such as which unit is acting.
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
