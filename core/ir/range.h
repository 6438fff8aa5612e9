// Bounds on values. They remove checks that cannot fail, let whole numbers run as 32-bit lanes, and pack states.
#ifndef TB_IR_RANGE_H
#define TB_IR_RANGE_H

#include <float.h>
#include <math.h>

#include "ir/program.h"

#define TB_TRUTH ((tb_range){0, 1, true})
#define TB_FINITE ((tb_range){-DBL_MAX, DBL_MAX, false})

static inline tb_range tb_wholes(double low, double high)
{
    return (tb_range){low, high, true};
}

static inline tb_range tb_point(double value)
{
    return (tb_range){value, value, value == floor(value)};
}

static inline tb_range tb_union(tb_range x, tb_range y)
{
    return (tb_range){x.low < y.low ? x.low : y.low, x.high > y.high ? x.high : y.high, x.whole && y.whole};
}

static inline bool tb_within(tb_range inner, tb_range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high && (inner.whole || !outer.whole);
}

static inline bool tb_fits_integer(tb_range range)
{
    return tb_within(range, tb_wholes(INT32_MIN, INT32_MAX));
}

// The range of a pure node, from those of its operands.
tb_range tb_range_of(const tb_node *node, tb_range x, tb_range y, tb_range z);

#endif
