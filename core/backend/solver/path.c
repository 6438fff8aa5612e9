// Enumerates the paths from one junction to the next, depth first, by running the scalar evaluator (ir/evaluate.h) once
// for each. Where the evaluator leaves a draw to its caller, the path forks and its weight is multiplied by the
// probability of the branch taken. The weights of all the paths from a state add up to that state's.
#include "backend/solver/path.h"

#include "base/fail.h"
#include "ir/evaluate.h"

bool tb_path_give_up(tb_path *path, const char *reason)
{
    path->weight = 0;
    return tb_fail(path->error, TB_ERROR_NOT_EXACT, "method", "%s", reason);
}

bool tb_path_too_long(tb_path *path)
{
    return tb_path_give_up(path, TB_PHRASE("there are too many ways for play to go to follow them all"));
}

bool tb_path_not_linear(tb_path *path)
{
    return tb_path_give_up(path,
                           TB_PHRASE("a `uniform` or `Math.random()` is combined with another, put through a curve, or "
                                     "kept without being rounded or compared"));
}

// Which of `count` branches this path takes.
static int64_t fork_path(tb_path *path, double count)
{
    if (path->depth < path->fork_count)
        return path->forks[path->depth++].taken;
    if (path->depth == TB_MOST_FORKS || !(count * 16 < path->steps_left)) // no path is shorter than that
        return tb_path_too_long(path);
    path->forks[path->depth].taken = 0;
    path->forks[path->depth++].count = (int64_t)count;
    path->fork_count++;
    return 0;
}

bool tb_path_next(tb_path *path)
{
    while (path->sloped_count)
        path->slopes[path->sloped[--path->sloped_count]].slope = 0;
    path->fraction_count = path->pending_count = path->depth = 0;
    for (; path->fork_count; path->fork_count--)
        if (++path->forks[path->fork_count - 1].taken < path->forks[path->fork_count - 1].count)
            return true;
    return false;
}

// Affine arithmetic. A uniform fraction is not drawn but left open, as the span in which it must lie, and each value
// that follows from it is a line in it. Comparing or rounding a line forks the path and narrows the span, and the
// weight shrinks in proportion. That is exact for as long as every value is linear in one fraction.

// A sliver this thin is an artefact of rounding at the very end of a span, and play never reaches it.
static const double thinnest_span = 1e-13;

typedef struct line {
    double base, slope;
    int fraction;
} line;

static void set_slope(tb_path *path, int target, tb_slope slope)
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
    bool negative = fork_path(path, 2) != 0;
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
    double piece = floor(low) + (double)fork_path(path, pieces);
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

static void run_sloped(tb_path *path, tb_ref at)
{
    line result = operate(path, &path->program->nodes[at]);
    if (!isfinite(result.base + result.slope))
        result = level(tb_path_not_linear(path));
    path->registers[at] = result.base;
    set_slope(path, at, (tb_slope){result.slope, result.fraction});
}

static double draw_chance(tb_path *path, double probability)
{
    if (probability <= 0 || probability >= 1)
        return probability > 0;
    bool came_up = fork_path(path, 2) != 0;
    path->weight *= came_up ? probability : 1 - probability;
    return came_up;
}

static double draw_fraction(tb_path *path, tb_ref at)
{
    if (path->fraction_count == TB_MOST_FRACTIONS)
        return tb_path_not_linear(path);
    path->spans[path->fraction_count].low = 0;
    path->spans[path->fraction_count].high = 1;
    set_slope(path, at, (tb_slope){1, path->fraction_count++});
    return 0;
}

static double draw_dice(tb_path *path, int count, int sides, int keep)
{
    const tb_dice_odds *odds = tb_dice_odds_of(&path->dice, count, sides, keep, &path->steps_left, path->arena);
    if (!odds)
        return tb_path_too_long(path);
    int64_t taken = fork_path(path, odds->count);
    path->weight *= odds->chances[taken];
    return (double)(odds->least + taken);
}

static double draw_from_table(tb_path *path, const tb_table *table)
{
    const tb_face *outcome = &table->outcomes[fork_path(path, table->count)];
    path->weight *= outcome->chance;
    path->proc_flags = outcome->proc_flags;
    return outcome->value;
}

static int choose(tb_path *path, uint32_t options)
{
    int64_t passed = path->plan == TB_EVERY_OPTION ? fork_path(path, __builtin_popcount(options)) : 0;
    while (passed--)
        options &= options - 1;
    return path->option = path->plan >= 0 ? path->plan : __builtin_ctz(options);
}

// The odds of a draw must be plain numbers.
static double number_at(tb_path *path, tb_ref ref)
{
    if (path->slopes[ref].slope != 0)
        tb_path_not_linear(path);
    return path->registers[ref];
}

static double draw(tb_path *path, const tb_node *node, tb_ref at)
{
    double x = number_at(path, node->in[1]), y = number_at(path, node->in[2]);
    switch (node->op) {
    case TB_OP_CHANCE:
        return draw_chance(path, x);
    case TB_OP_FRACTION:
        return draw_fraction(path, at);
    case TB_OP_BELOW:
        path->weight /= x;
        return (double)fork_path(path, x);
    case TB_OP_CHOICE:
        return choose(path, (uint32_t)x);
    case TB_OP_DICE:
        return draw_dice(path, (int)x, (int)y, node->count);
    default:
        return draw_from_table(path, &node->tables[tb_safe_index(x, node->count)]);
    }
}

static void keep_note(tb_path *path, const tb_node *node)
{
    tb_pending_note *pending = &path->pending[path->pending_count++];
    pending->what = node->count;
    pending->is_part = node->variable == TB_FOR_PARTS;
    for (int i = 0; i < TB_NOTE_FIGURES; i++)
        pending->figures[i] = number_at(path, node->in[i + 1]);
}

static bool has_slope(const tb_path *path, const tb_node *node)
{
    const tb_slope *slopes = path->slopes;
    return slopes[node->in[0]].slope != 0 || slopes[node->in[1]].slope != 0 || slopes[node->in[2]].slope != 0;
}

static void reach_failure(tb_path *path, const tb_node *node)
{
    tb_slope slope = path->slopes[node->in[1]];
    double middle = slope.slope != 0 ? (path->spans[slope.fraction].low + path->spans[slope.fraction].high) / 2 : 0;
    tb_raise(node->failure, path->registers[node->in[1]] + slope.slope * middle, path->error);
    path->weight = 0;
}

// A load or a store moves a value's slope with it.
static void copy_slope(tb_path *path, const tb_node *node, tb_ref at)
{
    if (node->op == TB_OP_LOAD)
        set_slope(path, at, path->slopes[tb_cell_register(path->program, path->registers, node)]);
    else if (node->op == TB_OP_STORE && path->registers[node->in[0]] != 0)
        set_slope(path, tb_cell_register(path->program, path->registers, node), path->slopes[node->in[2]]);
}

// Deals with a node that the evaluator leaves to its caller. False if it is a junction.
static bool take_effect(tb_path *path, const tb_node *node, tb_ref at)
{
    if (node->op == TB_OP_NOTE)
        keep_note(path, node);
    else if (node->op == TB_OP_FAIL)
        reach_failure(path, node);
    else if (node->op == TB_OP_TABLE_FLAGS)
        path->registers[at] = path->proc_flags;
    else
        return false;
    return true;
}

static tb_ref run_to_junction(tb_path *path, tb_ref at)
{
    const tb_program *program = path->program;
    const tb_node *nodes = program->nodes;
    double *registers = path->registers;
    int steps = 0;
    for (tb_ref end = program->node_count; at < end && path->weight > 0; at++, steps++) {
        const tb_node *node = &nodes[at];
        if (path->fraction_count) {
            if (tb_is_pure(node->op) && has_slope(path, node)) {
                run_sloped(path, at);
                continue;
            }
            copy_slope(path, node, at);
        }
        if (!tb_run_node(program, node, path->inputs, registers, &at) && !take_effect(path, node, at))
            break;
    }
    path->steps_left -= steps;
    return path->weight > 0 ? at : TB_PATH_LOST;
}

tb_ref tb_path_run(tb_path *path, tb_ref at)
{
    const tb_node *node = &path->program->nodes[at];
    if (node->op == TB_OP_AGAIN)
        at = path->is_last_pass ? at : node->partner;
    else if (tb_is_draw(node->op))
        path->registers[at] = draw(path, node, at);
    return run_to_junction(path, at + 1);
}
