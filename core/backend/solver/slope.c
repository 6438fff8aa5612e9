// Arithmetic on values that still depend on an open fraction. It stays exact for as long as they are linear in one.
#include "backend/solver/path.h"
#include "ir/operation.h"

// A sliver this thin is an artefact of rounding at the very end of a span, and play never reaches it.
static const double thinnest_span = 1e-13;

typedef struct line {
    double base, slope;
    int fraction;
} line;

void tb_set_slope(tb_path *path, int target, tb_slope slope)
{
    if (slope.slope != 0 && path->slopes[target].slope == 0)
        path->sloped[path->sloped_count++] = target;
    path->slopes[target] = slope;
}

static line line_at(const tb_path *path, tb_ref ref)
{
    return (line){path->registers[ref], path->slopes[ref].slope, path->slopes[ref].fraction};
}

static line level(double value)
{
    return (line){value, 0, 0};
}

static line scaled(line x, double factor)
{
    return (line){x.base * factor, x.slope * factor, x.fraction};
}

static line sum(tb_path *path, line x, line y)
{
    if (x.slope != 0 && y.slope != 0 && x.fraction != y.fraction)
        return level(tb_path_not_linear(path));
    return (line){x.base + y.base, x.slope + y.slope, x.slope != 0 ? x.fraction : y.fraction};
}

static void extent(const tb_path *path, line x, double *low, double *high)
{
    double first = x.base + x.slope * path->spans[x.fraction].low;
    double last = x.base + x.slope * path->spans[x.fraction].high;
    *low = fmin(first, last);
    *high = fmax(first, last);
}

// Keeps the part of the fraction's span in which x lies between the two values.
static void confine(tb_path *path, line x, double low, double high)
{
    double first = (low - x.base) / x.slope, last = (high - x.base) / x.slope;
    double *from = &path->spans[x.fraction].low, *to = &path->spans[x.fraction].high, before = *to - *from;
    *from = fmax(*from, fmin(first, last));
    *to = fmin(*to, fmax(first, last));
    path->weight *= *to - *from > thinnest_span ? (*to - *from) / before : 0;
}

static bool is_negative(tb_path *path, line x)
{
    if (x.slope == 0)
        return x.base < 0;
    double low = 0, high = 0;
    extent(path, x, &low, &high);
    if (low >= 0 || high <= 0)
        return low < 0;
    bool negative = tb_path_fork(path, 2) != 0;
    confine(path, x, negative ? -INFINITY : 0, negative ? 0 : INFINITY);
    return negative;
}

// The forgiveness of rounding is left out: it is there for values meant to be whole, which have no width.
static double floor_of(tb_path *path, line x)
{
    double low = 0, high = 0;
    extent(path, x, &low, &high);
    double pieces = ceil(high) - floor(low);
    if (pieces <= 1)
        return floor(low);
    double piece = floor(low) + (double)tb_path_fork(path, pieces);
    confine(path, x, piece, piece + 1);
    return piece;
}

static line compare(tb_path *path, const tb_node *node, line x, line y)
{
    line gap = sum(path, x, scaled(y, -1));
    if (gap.slope == 0 && node->op != TB_OP_MIN && node->op != TB_OP_MAX)
        return level(tb_operate(node, x.base, y.base, 0));
    switch (node->op) {
    case TB_OP_MIN:
        return is_negative(path, gap) ? x : y;
    case TB_OP_MAX:
        return is_negative(path, gap) ? y : x;
    case TB_OP_LESS:
    case TB_OP_AT_MOST:
        return level(is_negative(path, gap));
    default:
        return level(node->op == TB_OP_UNEQUAL);
    }
}

static line remainder_of(tb_path *path, line x, double divisor)
{
    double step = is_negative(path, x) ? -fabs(divisor) : fabs(divisor);
    return sum(path, x, level(-step * floor_of(path, scaled(x, 1 / step))));
}

static line by_constant(tb_path *path, tb_op op, line x, line y)
{
    if (op == TB_OP_MULTIPLY && x.slope == 0)
        return scaled(y, x.base);
    if (y.slope != 0)
        return level(tb_path_not_linear(path));
    if (op == TB_OP_MULTIPLY)
        return scaled(x, y.base);
    if (y.base == 0) // in a branch not taken, or the check before this would have failed
        return level(0);
    return op == TB_OP_DIVIDE ? (line){x.base / y.base, x.slope / y.base, x.fraction} : remainder_of(path, x, y.base);
}

static line operate(tb_path *path, const tb_node *node)
{
    line x = line_at(path, node->in[0]), y = line_at(path, node->in[1]);
    switch (node->op) {
    case TB_OP_ASSUME:
        return node->range.whole ? level(0) : x; // a fraction is never whole, so this too is a branch not taken
    case TB_OP_ADD:
        return sum(path, x, y);
    case TB_OP_SUBTRACT:
        return sum(path, x, scaled(y, -1));
    case TB_OP_MULTIPLY:
    case TB_OP_DIVIDE:
    case TB_OP_REMAINDER:
        return by_constant(path, node->op, x, y);
    case TB_OP_ABS:
        return is_negative(path, x) ? scaled(x, -1) : x;
    case TB_OP_FLOOR:
    case TB_OP_ROUND:
        x.base += node->op == TB_OP_ROUND ? 0.5 : 0;
        return level(floor_of(path, x));
    case TB_OP_MIN:
    case TB_OP_MAX:
    case TB_OP_LESS:
    case TB_OP_AT_MOST:
    case TB_OP_EQUAL:
    case TB_OP_UNEQUAL:
        return compare(path, node, x, y);
    case TB_OP_SELECT:
        return x.base != 0 ? y : line_at(path, node->in[2]);
    default:
        return level(tb_path_not_linear(path));
    }
}

void tb_run_sloped(tb_path *path, tb_ref at)
{
    line result = operate(path, &path->program->nodes[at]);
    if (!isfinite(result.base + result.slope))
        result = level(tb_path_not_linear(path));
    path->registers[at] = result.base;
    tb_set_slope(path, at, (tb_slope){result.slope, result.fraction});
}
