// Interval arithmetic: the range of a pure node from those of its operands, with a flag for values known to be whole. A
// monotone operation is bounded by its values at the corners. A range may be too wide but never too narrow, since
// checks are dropped and states packed by it. Rounding never reverses an order, so a bound computed with the very
// operation that it bounds is safe as it stands.
#include "ir/range.h"

#include "ir/arithmetic.h"

#define ANYTHING ((tb_range){-INFINITY, INFINITY, false})

// exp, log and pow are right to one unit in the last place, which is not quite enough to keep their order.
static const double slack = 1e-12;

static double size_of(tb_range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

// For an operation that only rises or only falls with each operand.
static tb_range corners(const tb_node *node, tb_range x, tb_range y, bool whole)
{
    double values[] = {tb_operate(node, x.low, y.low, 0), tb_operate(node, x.low, y.high, 0),
                       tb_operate(node, x.high, y.low, 0), tb_operate(node, x.high, y.high, 0)};
    tb_range range = {INFINITY, -INFINITY, whole};
    for (int i = 0; i < 4; i++) {
        if (isnan(values[i]))
            return ANYTHING;
        range = tb_union(range, (tb_range){values[i], values[i], whole});
    }
    return range;
}

static tb_range padded(tb_range range)
{
    return (tb_range){range.low - fabs(range.low) * slack, range.high + fabs(range.high) * slack, false};
}

// A divisor of zero is caught by a check of its own, so the range need only hold for the others.
static tb_range quotient(const tb_node *node, tb_range x, tb_range y)
{
    if (y.whole && y.low == 0)
        y.low = 1;
    if (y.low > 0 || y.high < 0)
        return corners(node, x, y, false);
    return y.whole ? (tb_range){-size_of(x), size_of(x), false} : ANYTHING;
}

static tb_range rest(tb_range x, tb_range y)
{
    bool whole = x.whole && y.whole;
    double most = fmax(0, size_of(y) - whole);
    return (tb_range){fmin(0, fmax(x.low, -most)), fmax(0, fmin(x.high, most)), whole};
}

static tb_range power(const tb_node *node, tb_range x, tb_range y)
{
    bool defined = x.low > 0 || (x.low == 0 && y.low > 0);
    tb_range range = defined ? corners(node, x, y, false) : ANYTHING;
    return tb_within(range, TB_FINITE) ? padded(range) : ANYTHING;
}

static tb_range verdict(bool always, bool never)
{
    return tb_wholes(always, !never);
}

static tb_range comparison(tb_op op, tb_range x, tb_range y)
{
    bool apart = x.high < y.low || y.high < x.low;
    switch (op) {
    case TB_OP_LESS:
        return verdict(x.high < y.low, x.low >= y.high);
    case TB_OP_AT_MOST:
        return verdict(x.high <= y.low, x.low > y.high);
    case TB_OP_EQUAL:
        return verdict(false, apart);
    default:
        return verdict(apart, false);
    }
}

static tb_range listed(const tb_node *node)
{
    tb_range range = tb_point(node->list[0]);
    for (int i = 1; i < node->count; i++)
        range = tb_union(range, tb_point(node->list[i]));
    return range;
}

static tb_range arithmetic(const tb_node *node, tb_range x, tb_range y)
{
    switch (node->op) {
    case TB_OP_DIVIDE:
        return quotient(node, x, y);
    case TB_OP_REMAINDER:
        return rest(x, y);
    case TB_OP_POWER:
        return power(node, x, y);
    case TB_OP_ABS:
        return (tb_range){fmax(0, fmax(x.low, -x.high)), size_of(x), x.whole};
    case TB_OP_SQRT:
        return corners(node, x, y, false);
    case TB_OP_EXP:
    case TB_OP_LOG:
        x = corners(node, x, y, false);
        return tb_within(x, TB_FINITE) ? padded(x) : ANYTHING;
    case TB_OP_FLOOR:
    case TB_OP_ROUND:
        return corners(node, x, y, true);
    default:
        return corners(node, x, y, x.whole && y.whole);
    }
}

tb_range tb_range_of(const tb_node *node, tb_range x, tb_range y, tb_range z)
{
    bool finite = tb_within(x, TB_FINITE) && tb_within(y, TB_FINITE);
    switch (node->op) {
    case TB_OP_LESS:
    case TB_OP_AT_MOST:
    case TB_OP_EQUAL:
    case TB_OP_UNEQUAL:
        return finite ? comparison(node->op, x, y) : TB_TRUTH;
    case TB_OP_AND:
    case TB_OP_OR:
    case TB_OP_AND_NOT:
        return TB_TRUTH;
    case TB_OP_SELECT:
        return tb_union(y, z);
    case TB_OP_MIX:
        return tb_wholes(INT32_MIN, INT32_MAX);
    case TB_OP_LOOKUP:
        return listed(node);
    default:
        return finite ? arithmetic(node, x, y) : ANYTHING;
    }
}
