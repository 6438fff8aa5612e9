// What each pure operation means, for one trial. The kernels give the same bits for many at once.
#ifndef TB_IR_ARITHMETIC_H
#define TB_IR_ARITHMETIC_H

#include "ir/program.h"
#include "math/number.h"
#include "math/random.h"

// An index is in range wherever it matters. Where it is masked off it may be anything, and must still be safe.
static inline int tb_safe_index(double index, int count)
{
    return index >= 0 && index < count ? (int)index : 0;
}

// The middle of one of 2^52 equal steps, so never 0 or 1.
static inline double tb_random_key_fraction(uint64_t random_key)
{
    return ((double)(int64_t)(random_key >> 12) + 0.5) * 0x1p-52;
}

static inline __attribute__((always_inline)) double tb_operate(const tb_node *node, double x, double y, double z)
{
    switch (node->op) {
    case TB_OP_ADD:
        return x + y;
    case TB_OP_SUBTRACT:
        return x - y;
    case TB_OP_MULTIPLY:
        return x * y;
    case TB_OP_DIVIDE:
        return x / y;
    case TB_OP_REMAINDER:
        return fmod(x, y);
    case TB_OP_POWER:
        return tb_power(x, y);
    case TB_OP_MIN:
        return x < y ? x : y;
    case TB_OP_MAX:
        return x > y ? x : y;
    case TB_OP_ABS:
        return fabs(x);
    case TB_OP_SQRT:
        return sqrt(x);
    case TB_OP_EXP:
        return tb_exponential(x);
    case TB_OP_LOG:
        return tb_logarithm(x);
    case TB_OP_FLOOR:
        return tb_floor(x);
    case TB_OP_ROUND:
        return tb_round(x);
    case TB_OP_LESS:
        return x < y;
    case TB_OP_AT_MOST:
        return x <= y;
    case TB_OP_EQUAL:
        return x == y;
    case TB_OP_UNEQUAL:
        return x != y;
    case TB_OP_AND:
        return (x != 0) & (y != 0);
    case TB_OP_OR:
        return (x != 0) | (y != 0);
    case TB_OP_AND_NOT:
        return (x != 0) & (y == 0);
    case TB_OP_SELECT:
        return x != 0 ? y : z;
    case TB_OP_MIX:
        return (int32_t)(((uint32_t)(int32_t)x + (uint32_t)(int32_t)y + 1) * TB_SPREAD);
    case TB_OP_LOOKUP:
        return node->list[tb_safe_index(x, node->count)];
    case TB_OP_CONSTANT:
        return node->range.low;
    default:
        return x;
    }
}

#endif
