#include "backend/solver/path.h"

#include "base/fail.h"
#include "ir/operation.h"

bool tb_path_give_up(tb_path *path, const char *reason)
{
    path->weight = 0;
    return tb_fail(path->error, TB_ERROR_NOT_EXACT, "method", "%s", reason);
}

bool tb_path_too_long(tb_path *path)
{
    return tb_path_give_up(path, "there are too many ways for play to go to follow them all");
}

bool tb_path_not_linear(tb_path *path)
{
    return tb_path_give_up(path, "a `uniform` or `Math.random()` is combined with another, put through a curve, or "
                                 "kept without being rounded or compared");
}

int64_t tb_path_fork(tb_path *path, double count)
{
    if (path->depth < path->fork_count)
        return path->turns[path->depth++].taken;
    if (path->depth == TB_MOST_FORKS || !(count * 16 < path->steps_left)) // no way is shorter than that
        return tb_path_too_long(path);
    path->turns[path->depth].taken = 0;
    path->turns[path->depth++].count = (int64_t)count;
    path->fork_count++;
    return 0;
}

bool tb_path_next(tb_path *path)
{
    while (path->sloped_count)
        path->slopes[path->sloped[--path->sloped_count]].slope = 0;
    path->fraction_count = path->heard_count = path->depth = 0;
    for (; path->fork_count; path->fork_count--)
        if (++path->turns[path->fork_count - 1].taken < path->turns[path->fork_count - 1].count)
            return true;
    return false;
}

static double draw_chance(tb_path *path, double probability)
{
    if (probability <= 0 || probability >= 1)
        return probability > 0;
    bool came_up = tb_path_fork(path, 2) != 0;
    path->weight *= came_up ? probability : 1 - probability;
    return came_up;
}

static double draw_fraction(tb_path *path, tb_ref at)
{
    if (path->fraction_count == TB_MOST_FRACTIONS)
        return tb_path_not_linear(path);
    path->spans[path->fraction_count].low = 0;
    path->spans[path->fraction_count].high = 1;
    tb_set_slope(path, at, (tb_slope){1, path->fraction_count++});
    return 0;
}

static double draw_dice(tb_path *path, int count, int sides, int keep)
{
    const tb_dice_odds *odds = tb_dice_odds_of(&path->dice, count, sides, keep, &path->steps_left, path->arena);
    if (!odds)
        return tb_path_too_long(path);
    int64_t taken = tb_path_fork(path, odds->count);
    path->weight *= odds->chances[taken];
    return (double)(odds->least + taken);
}

static double draw_from_table(tb_path *path, const tb_table *table)
{
    const tb_face *outcome = &table->outcomes[tb_path_fork(path, table->count)];
    path->weight *= outcome->chance;
    path->random_key = outcome->random_key;
    return outcome->value;
}

static int choose(tb_path *path, uint32_t options)
{
    int64_t passed = path->plan == TB_EVERY_OPTION ? tb_path_fork(path, __builtin_popcount(options)) : 0;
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
        return (double)tb_path_fork(path, x);
    case TB_OP_CHOICE:
        return choose(path, (uint32_t)x);
    case TB_OP_DICE:
        return draw_dice(path, (int)x, (int)y, node->count);
    default:
        return draw_from_table(path, &node->tables[tb_safe_index(x, node->count)]);
    }
}

// Where it is masked off an index may be anything, and a cell outside `elements` may be left from another state.
static int cell_register(const tb_path *path, const tb_node *node, tb_ref index)
{
    const tb_variable *variable = &path->program->variables[node->variable];
    int element = tb_safe_index(path->registers[index], variable->count);
    element = node->elements >> element & 1 ? element : __builtin_ctzll(node->elements);
    return path->program->node_count + variable->first_cell + element;
}

static void copy(tb_path *path, int target, int source)
{
    path->registers[target] = path->registers[source];
    if (path->fraction_count)
        tb_set_slope(path, target, path->slopes[source]);
}

static void hear(tb_path *path, const tb_node *node)
{
    tb_heard *heard = &path->heard[path->heard_count++];
    heard->what = node->count;
    heard->is_part = node->variable == TB_FOR_PARTS;
    for (int i = 0; i < TB_NOTE_FIGURES; i++)
        heard->figures[i] = number_at(path, node->in[i + 1]);
}

static bool loop_goes_on(const tb_path *path, const tb_node *node)
{
    return path->registers[path->program->node_count + path->program->variables[node->variable].first_cell] != 0;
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

// Runs a node that is not pure, unless it is a junction. Gives the last node that it has dealt with.
static tb_ref take_effect(tb_path *path, const tb_node *node, tb_ref at)
{
    bool active = path->registers[node->in[0]] != 0;
    switch (node->op) {
    case TB_OP_LOAD:
        copy(path, at, cell_register(path, node, node->in[0]));
        return at;
    case TB_OP_STORE:
        if (active)
            copy(path, cell_register(path, node, node->in[1]), node->in[2]);
        return at;
    case TB_OP_FAIL:
        if (active)
            reach_failure(path, node);
        return at;
    case TB_OP_NOTE:
        if (active)
            hear(path, node);
        return at;
    case TB_OP_TABLE_KEY:
        path->registers[at] = active ? path->random_key : node->range.low;
        return at;
    case TB_OP_IF:
        return active ? at : node->partner;
    case TB_OP_LOOP:
        return loop_goes_on(path, node) ? at : node->partner;
    default: // the end of a region, or a draw that is masked off and takes one value so as not to split states
        path->registers[at] = node->range.low;
        return at;
    }
}

static bool is_junction(const tb_path *path, const tb_node *node)
{
    if (tb_is_draw(node->op))
        return path->registers[node->in[0]] != 0 && node->op != TB_OP_TABLE_KEY;
    return node->op == TB_OP_AGAIN && loop_goes_on(path, node);
}

static tb_ref run_to_junction(tb_path *path, tb_ref at)
{
    const tb_node *nodes = path->program->nodes;
    double *registers = path->registers;
    int steps = 0;
    for (tb_ref end = path->program->node_count; at < end && path->weight > 0; at++, steps++) {
        const tb_node *node = &nodes[at];
        if (!tb_is_pure(node->op)) {
            if (is_junction(path, node))
                break;
            at = take_effect(path, node, at);
        } else if (path->fraction_count && has_slope(path, node)) {
            tb_run_sloped(path, at);
        } else {
            registers[at] = tb_operate(node, registers[node->in[0]], registers[node->in[1]], registers[node->in[2]]);
        }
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
